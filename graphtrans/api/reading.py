"""Reads files into their parts, and reads again those whose reading a later input has changed."""

from collections import Counter
from collections.abc import Mapping

import polars as pl

from graphtrans.api.intake import File, reopen
from graphtrans.workspace.change import Change
from graphtrans.workspace.inputs import INPUT, inputs, scan_input_table, wiki_inputs, wiki_languages
from graphtrans_loaders.dictionaries.inputs import DictionaryFile, read_dictionary
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.wiki.inputs import WikiFile
from graphtrans_loaders.wiki.jobs import Job, run_jobs

_BY_LANGUAGE = ("sitelinks", "wikidata", "langlinks")
_SKIPPED = {
    "broken_utf8": "rows with broken UTF-8",
    "long_anchors": "anchors of more than 255 characters",
    "long_terms": "entries of more than 255 characters",
}


def read_inputs(
    change: Change, files: Mapping[str, File], reporter: Reporter, cluster: str | None = None
) -> list[str]:
    """Returns the names of all inputs that were read."""
    wikis = {name: file for name, file in files.items() if isinstance(file, WikiFile) and name in change}
    for name in wiki_inputs(change):
        if name not in wikis and (why := _outdated(change, name)):
            wikis[name] = reopen(change, name, why)
    first = {name: _job(change, name, file) for name, file in wikis.items() if file.kind == "siteinfo"}
    _run(change, first, reporter)
    _run(
        change,
        {name: _job(change, name, wikis[name]) for name in wikis if name not in first},
        reporter,
        cluster,
    )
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


def _job(change: Change, name: str, file: WikiFile, skip_pages: pl.Series | None = None) -> Job:
    """Gives the input an empty part, and records the settings that it is read under."""
    siteinfo = _siteinfo(change, name)
    languages = wiki_languages(change)
    settings = {
        "languages": [file.lang] if file.lang else languages,
        "siteinfo": siteinfo and change.meta(siteinfo)["sha256"],
        "kept": languages,
        "shares_pages_with": [],
    }
    return Job(
        file,
        change.create(name, change.meta(name) | settings),
        siteinfo=change.folder(siteinfo) / "siteinfo.json" if siteinfo else None,
        languages=languages or [file.lang or "none"],  # no languages would mean all
        skip_pages=skip_pages,
        max_pages=change.meta(name)["max_pages"],
    )


def _run(change: Change, jobs: Mapping[str, Job], reporter: Reporter, cluster: str | None = None) -> None:
    for (name, job), counts in zip(
        jobs.items(), run_jobs(list(jobs.values()), reporter, cluster), strict=True
    ):
        sizes = [f"{count:,} {what}" for what, count in counts.items() if what not in _SKIPPED]
        change.meta(name).update(
            counts=counts, summary=", ".join([f"{job.file.wiki} {job.file.date}".strip(), *sizes])
        )


def _count_pages_once(change: Change, fresh: Mapping[str, WikiFile], reporter: Reporter) -> None:
    """A new dump that overlaps others of its wiki, as a recombined file does its parts, leaves their pages out."""
    for wiki in {file.wiki for file in fresh.values() if file.kind == "dump"}:
        held: dict[str, pl.Series] = {}
        for name in sorted(inputs(change, kind="dump", wiki=wiki), key=lambda name: name in fresh):
            pages = _page_ids(change, name)
            shared = [other for other, ids in held.items() if name in fresh and _overlap(pages, ids)]
            if shared:
                taken = pl.concat(held[other] for other in shared)
                _run(change, {name: _job(change, name, fresh[name], taken)}, reporter)
                change.meta(name)["shares_pages_with"] = [change.meta(other)["sha256"] for other in shared]
                own, *others = (part.removeprefix(INPUT) for part in (name, *shared))
                reporter.note(
                    f"{own} shares pages with {', '.join(others)}, whose text of them is kept. If it is a newer "
                    f"dump, run `graphtrans unload {others[0]}`."
                )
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
