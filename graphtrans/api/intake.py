"""Decides what `load` has to read: which files are new, which inputs they replace, which must be read again."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graphtrans.workspace.change import Change
from graphtrans.workspace.inputs import DICTIONARY, INPUT, inputs
from graphtrans_loaders.dictionaries import inputs as dictionary_files
from graphtrans_loaders.dictionaries.inputs import DictionaryFile
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.wiki import inputs as wiki_files
from graphtrans_loaders.wiki.inputs import WikiFile

File = WikiFile | DictionaryFile


@dataclass(frozen=True)
class Options:
    """The user's choices that change how a file is read."""

    langs: Sequence[str] = ()
    source: str | None = None
    target: str | None = None
    max_pages: int | None = None


def find_files(paths: Iterable[Path], options: Options, workspace: Path, reporter: Reporter) -> list[File]:
    """A folder may hold other files too; a file that the user names must be of a known kind."""
    found: dict[Path, File | None] = {}
    named = set()
    for path in (path.expanduser().resolve() for path in paths):
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        named.add(path)
        for file in _walk(path, workspace.resolve()) if path.is_dir() else [path]:
            found[file] = wiki_files.recognise(file) or dictionary_files.recognise(
                file, options.source, options.target
            )
    files = [file for file in found.values() if file]
    companions = {other for file in files if isinstance(file, DictionaryFile) for other in file.companions}
    unknown = [path for path, file in found.items() if not file and path not in companions]
    if refused := [path for path in unknown if path in named] or ([] if files else sorted(named)):
        raise InputError(
            f"{refused[0]} {'holds' if refused[0].is_dir() else 'is'} no dump, SQL table, siteinfo or dictionary "
            "of a kind that we read. `graphtrans load --help` lists the kinds."
        )
    if unknown:
        more = f" and {len(unknown) - 5} more" if len(unknown) > 5 else ""
        reporter.note(
            f"Passed over, as no kind of input: {', '.join(path.name for path in unknown[:5])}{more}."
        )
    return files


def _walk(folder: Path, workspace: Path) -> list[Path]:
    def wanted(path: Path) -> bool:
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        ours = path.is_relative_to(workspace) and path.relative_to(workspace).parts[:1] in (
            ("parts",),
            ("index",),
        )
        return path.is_file() and not hidden and not ours

    return sorted(filter(wanted, folder.rglob("*")))


def checksum(file: File) -> str:
    digest = hashlib.sha256()
    for path in (file.path, *(file.companions if isinstance(file, DictionaryFile) else ())):
        with path.open("rb") as stream:
            hashlib.file_digest(stream, lambda: digest)
    return digest.hexdigest()


def admit(change: Change, files: Sequence[File], options: Options, reporter: Reporter) -> dict[str, File]:
    """Gives each new or changed file an empty part, drops what it outdates, and returns them by part name."""
    admitted: dict[str, File] = {}
    # The newest first, so that an older run in the same folder is never read.
    for file in sorted(files, key=lambda file: file.date if isinstance(file, WikiFile) else "", reverse=True):
        meta = _describe(file, options)
        twin = _twin(change, meta)
        for earlier in set(inputs(change, path=meta["path"])) - {twin} if twin else ():
            change.remove(earlier)
        if twin and _absorb(change, twin, meta):
            if twin not in admitted:
                alias = "" if twin == INPUT + file.path.name else f", as {twin.removeprefix(INPUT)}"
                reporter.note(f"{file.path.name} is loaded already{alias}.")
            continue
        if isinstance(file, WikiFile):
            meta["langs"] = _with_earlier_langs(change, file, meta["langs"])
            if not _make_way(change, file, reporter):
                continue
        name = twin or _name_for(change, meta, files)
        change.create(name, meta)
        admitted[name] = file
    return admitted


def _twin(change: Change, meta: dict[str, Any]) -> str | None:
    """The input with the same bytes, unless that is another file, which is read in other languages."""
    for name in inputs(change, sha256=meta["sha256"], lang=meta["lang"], date=meta["date"]):
        held = change.meta(name)
        is_this_file = held["path"] == meta["path"] or not Path(held["path"]).exists()
        if is_this_file or held.get("direction") == meta.get("direction"):
            return name
    return None


def _with_earlier_langs(change: Change, file: WikiFile, langs: list[str]) -> list[str]:
    """A newer file keeps the languages that `--langs` added to the one before it."""
    earlier = inputs(change, kind=file.kind, wiki=file.wiki)
    return sorted(set(langs).union(*(change.meta(name)["langs"] for name in earlier)))


def _describe(file: File, options: Options) -> dict[str, Any]:
    meta: dict[str, Any] = {"path": str(file.path), "sha256": checksum(file), "langs": sorted(options.langs)}
    if isinstance(file, WikiFile):
        pages = options.max_pages if file.kind == "dump" else None
        return meta | {
            "kind": file.kind,
            "wiki": file.wiki,
            "lang": file.lang,
            "date": file.date,
            "max_pages": pages,
        }
    return meta | {
        "kind": DICTIONARY,
        "lang": "",
        "date": "",
        "dictionary": file.name,
        "licence": file.licence,
        "direction": list(file.languages),
    }


def _absorb(change: Change, name: str, meta: dict[str, Any]) -> bool:
    """Whether a loaded copy of the same file serves as it is. It learns the new path and languages."""
    held = change.meta(name)
    wider = sorted({*held["langs"], *meta["langs"]})
    if meta["kind"] == DICTIONARY:
        other_direction = meta["direction"] != held.get("direction")
        if other_direction or (held["langs"] and wider != held["langs"]):
            meta["langs"] = wider
            return False
        if not Path(held["path"]).exists():  # else this is a copy, which may be edited into a list of its own
            held["path"] = meta["path"]
        return True
    if meta["max_pages"] != held["max_pages"]:
        meta["langs"] = wider
        return False
    held.update(langs=wider, path=meta["path"])
    return True


def _make_way(change: Change, file: WikiFile, reporter: Reporter) -> bool:
    """Drops the files of an earlier run. False if this file is itself of an earlier one."""
    if file.kind == "dump" and (others := set(inputs(change, kind="dump", lang=file.lang))):
        wiki = change.meta(min(others))["wiki"]
        if wiki != file.wiki:
            raise InputError(
                f"{file.path} is from {file.wiki}, but the workspace has {wiki} for {file.lang}, and two wikis "
                "cannot share a language. Unload that one, or use another workspace."
            )
    for name in inputs(change, kind=file.kind, wiki=file.wiki):
        date = change.meta(name)["date"]
        if date and file.date and file.date < date:
            reporter.note(
                f"{file.path.name} is passed over: the workspace has {file.wiki} of {date}, which is later."
            )
            return False
        if (date and date < file.date) or file.kind == "siteinfo":
            reporter.note(f"{file.path.name} replaces {name.removeprefix(INPUT)}.")
            change.remove(name)
    return True


def _name_for(change: Change, meta: dict[str, Any], loading: Sequence[File]) -> str:
    """The file's name, with as many of its folders as it takes to tell it from other inputs.

    A wiki's file takes the place of its namesake from an earlier load, since that is how `latest` is renewed.
    """
    if same_place := inputs(change, path=meta["path"]):
        return same_place[0]
    parts = Path(meta["path"]).parts
    for length in range(1, len(parts) + 1):
        name = INPUT + "/".join(parts[-length:])
        if name not in change:
            break
        held = change.meta(name)
        is_named_too = any(str(file.path) == held["path"] for file in loading)
        if meta["kind"] != DICTIONARY and held.get("wiki") == meta["wiki"] and not is_named_too:
            break
    return name


def reopen(change: Change, name: str, why: str) -> WikiFile:
    """The file of an input that has to be read again, if it is still where and what it was."""
    path = Path(change.meta(name)["path"])
    file = wiki_files.recognise(path) if path.is_file() else None
    if not file or checksum(file) != change.meta(name)["sha256"]:
        raise InputError(
            f"{name.removeprefix(INPUT)} has to be read again, because {why}, but {path} is gone or changed. "
            "Name it in the same `graphtrans load`, or unload it."
        )
    return file
