"""Reads files into their parts, and reads again those whose reading a later input has changed."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import polars as pl

from graphtrans.api.intake import File, reopen
from graphtrans.workspace.change import Change
from graphtrans.workspace.inputs import INPUT, inputs, scan_input_table, wiki_inputs, wiki_languages
from graphtrans_loaders.dictionaries.inputs import DictionaryFile, read_dictionary
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.wiki.inputs import WikiFile, read_wiki_file

_BY_LANGUAGE = ("sitelinks", "wikidata", "langlinks")
_SKIPPED = {
    "broken_utf8": "rows with broken UTF-8",
    "long_anchors": "anchors of more than 255 characters",
    "long_terms": "entries of more than 255 characters",
}


def read_inputs(change: Change, files: Mapping[str, File], reporter: Reporter) -> list[str]:
    """Returns the names of all inputs that were read."""
    wikis = {name: file for name, file in files.items() if isinstance(file, WikiFile) and name in change}
    for name in wiki_inputs(change):
        if name not in wikis and (why := _outdated(change, name)):
            wikis[name] = reopen(change, name, why)
    for name in sorted(wikis, key=lambda name: wikis[name].kind != "siteinfo"):
        _read_wiki(change, name, wikis[name], reporter)
    _count_pages_once(change, wikis, reporter)
    dictionaries = {name: file for name, file in files.items() if isinstance(file, DictionaryFile)}
    for name, file in dictionaries.items():
        _read_dictionary(change, name, file, reporter)
    names = sorted([*wikis, *dictionaries])
    skipped: Counter[str] = sum((Counter(change.meta(name)["counts"]) for name in names), Counter())
    if problems := [f"{skipped[key]:,} {what}" for key, what in _SKIPPED.items() if skipped[key]]:
        reporter.note(f"Skipped {' and '.join(problems)}.")
    return names


def _siteinfo(change: Change, name: str) -> str | None:
    meta = change.meta(name)
    found = inputs(change, kind="siteinfo", wiki=meta["wiki"])
    return found[0] if found and meta["kind"] == "dump" else None


def _outdated(change: Change, name: str) -> str | None:
    meta = change.meta(name)
    siteinfo = _siteinfo(change, name)
    if meta["siteinfo"] != (siteinfo and change.meta(siteinfo)["sha256"]):
        return f"the siteinfo of {meta['wiki']} has changed"
    if meta["kind"] in _BY_LANGUAGE and (new := sorted(set(wiki_languages(change)) - set(meta["kept"]))):
        return f"its rows for {', '.join(new)} are now needed"
    if any(not inputs(change, sha256=other) for other in meta["shares_pages_with"]):
        return "a file that held some of its pages is no longer loaded"
    return None


def _read_wiki(change: Change, name: str, file: WikiFile, reporter: Reporter, **extra: Any) -> None:
    siteinfo = _siteinfo(change, name)
    languages = wiki_languages(change)
    folder = change.create(name, change.meta(name))
    counts = read_wiki_file(
        file,
        folder,
        reporter,
        siteinfo=change.folder(siteinfo) / "siteinfo.json" if siteinfo else None,
        languages=languages or [file.lang or "none"],
        max_pages=change.meta(name)["max_pages"],
        **extra,
    )
    sizes = [f"{count:,} {what}" for what, count in counts.items() if what not in _SKIPPED]
    change.meta(name).update(
        counts=counts,
        languages=[file.lang] if file.lang else languages,
        siteinfo=siteinfo and change.meta(siteinfo)["sha256"],
        kept=languages,
        shares_pages_with=[],
        summary=", ".join([f"{file.wiki} {file.date}".strip(), *sizes]),
    )


def _count_pages_once(change: Change, fresh: Mapping[str, WikiFile], reporter: Reporter) -> None:
    """A new dump that overlaps others of its wiki, as a recombined file does its parts, leaves their pages out."""
    for wiki in {file.wiki for file in fresh.values() if file.kind == "dump"}:
        held: dict[str, pl.Series] = {}
        for name in sorted(inputs(change, kind="dump", wiki=wiki), key=lambda name: name in fresh):
            pages = _page_ids(change, name)
            shared = [other for other, ids in held.items() if name in fresh and _overlap(pages, ids)]
            if shared:
                _read_wiki(change, name, fresh[name], reporter, skip_pages=pl.concat(held[o] for o in shared))
                change.meta(name)["shares_pages_with"] = [change.meta(other)["sha256"] for other in shared]
                reporter.note(f"{name.removeprefix(INPUT)} shares pages with another file; they count once.")
            held[name] = _page_ids(change, name) if shared else pages


def _page_ids(change: Change, name: str) -> pl.Series:
    return scan_input_table(change, [name], "pages", page_id=int).collect().to_series()


def _overlap(pages: pl.Series, others: pl.Series) -> bool:
    return pages.is_in(others.implode()).any()


def _read_dictionary(change: Change, name: str, file: DictionaryFile, reporter: Reporter) -> None:
    meta = change.meta(name)
    found = read_dictionary(file, change.folder(name), reporter, languages=meta["langs"])
    languages = found["languages"]
    meta.update(
        counts={key: value for key, value in found.items() if isinstance(value, int)},
        languages=languages,
        summary=f"{found['entries']:,} entries in "
        + (", ".join(languages) if len(languages) < 6 else f"{len(languages)} languages")
        + f": {'; '.join(found['examples'])}",
    )
