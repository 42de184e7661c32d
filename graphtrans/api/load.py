"""The verbs `load` and `unload`."""

import difflib
from collections.abc import Iterable, Sequence
from pathlib import Path

from graphtrans.api.handle import Handle
from graphtrans.api.info import Holding, holdings
from graphtrans.api.results import Rows
from graphtrans.graph.tables import WIKIS
from graphtrans.workspace.change import Change
from graphtrans.workspace.inputs import DICTIONARY, INPUT, inputs, wiki_inputs, wiki_languages
from graphtrans_loaders.errors import GraphtransError, InputError, UsageError
from graphtrans_loaders.languages import language_code
from graphtrans_loaders.progress import Reporter


def load(
    handle: Handle,
    paths: str | Path | Iterable[str | Path],
    *,
    langs: str | Sequence[str] = (),
    source: str | None = None,
    target: str | None = None,
    max_pages: int | None = None,
    cluster: str | None = None,
) -> Rows[Holding]:
    """Reads files or folders of any supported kind, and returns the inputs that were read.

    `langs` adds languages that have titles but no dump, and limits dictionaries of many languages.
    `source` and `target` are a word list's languages; `max_pages` reads only the start of each dump.
    `cluster` is the address of a Dask scheduler whose workers share this file system.
    """
    from graphtrans.api.intake import Options, admit, find_files
    from graphtrans.api.reading import read_inputs
    from graphtrans_loaders.wiki.inputs import WikiFile

    if bool(source) != bool(target):
        raise UsageError("Give a word list's languages with both --from and --to.")
    options = Options(
        sorted(set(handle.languages(langs))),
        source and language_code(source),
        target and language_code(target),
        max_pages,
    )
    paths = [paths] if isinstance(paths, str | Path) else paths
    try:
        files = find_files(map(Path, paths), options, handle.path, handle.reporter)
        with handle.change() as change:
            admitted = admit(change, files, options, handle.reporter)
            names = read_inputs(change, admitted, handle.reporter, cluster)
            _derive(change, handle.reporter)
    except InputError as error:
        raise InputError(f"{error}\nNothing was changed.") from error
    if any(isinstance(file, WikiFile) for file in files):
        _note_missing_interwiki(handle)
    return holdings(handle.snapshot, names)


def unload(handle: Handle, name: str | Path) -> None:
    """Removes one input, by the name that `info` shows or by its path."""
    from graphtrans.api.reading import read_inputs

    name, path = str(name), Path(name).expanduser().resolve()
    with handle.change() as change:
        known = inputs(change)
        found = [INPUT + name] if INPUT + name in known else inputs(change, path=str(path))
        if not found:
            near = difflib.get_close_matches(name, [part.removeprefix(INPUT) for part in known], 3, 0.4)
            hint = f"Did you mean {' or '.join(near)}?" if near else "`graphtrans info` lists the inputs."
            raise GraphtransError(f"No input is called {name}. {hint}")
        change.remove(found[0])
        read_inputs(change, {}, handle.reporter)
        _derive(change, handle.reporter)


def _derive(change: Change, reporter: Reporter) -> None:
    from graphtrans.graph.dictionaries import DICTIONARIES, derive_dictionaries
    from graphtrans.graph.link_translations import derive_link_translations
    from graphtrans.graph.wikis import derive_wikis

    if not _made_from(change, WIKIS, wiki_inputs(change)) or change.meta(WIKIS)[
        "languages"
    ] != wiki_languages(change):
        derive_wikis(change, reporter)
    if not _made_from(change, DICTIONARIES, inputs(change, kind=DICTIONARY)):
        derive_dictionaries(change, reporter)
    derive_link_translations(change, reporter)


def _made_from(change: Change, part: str, names: list[str]) -> bool:
    return change.is_fresh(part) and sorted(change.manifest.parts[part].needs) == names


def _note_missing_interwiki(handle: Handle) -> None:
    snapshot = handle.snapshot
    if WIKIS not in snapshot:
        if wiki_inputs(snapshot):
            handle.reporter.note(
                "No wiki has titles yet: load a pages-articles dump, or name languages with --langs."
            )
        return
    meta = snapshot.meta(WIKIS)
    joined = {lang for pair, count in meta["interwiki"].items() if count for lang in pair.split()}
    if alone := [lang for lang in meta["languages"] if lang not in joined]:
        handle.reporter.note(
            f"No interwiki link joins {', '.join(alone)} to another language yet. To translate, load a second "
            "wiki (or name its language with --langs) and a langlinks or wb_items_per_site table."
        )
