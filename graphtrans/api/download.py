"""The verb `download`: the fewest of Wikimedia's files that some languages need."""

from __future__ import annotations

import re
import shutil
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from graphtrans.api.handle import Handle
from graphtrans.api.results import Rows
from graphtrans.workspace.manifest import read_manifest
from graphtrans_loaders.errors import GraphtransError, UsageError
from graphtrans_loaders.languages import dbname, language_code

if TYPE_CHECKING:
    from graphtrans_loaders.wiki.mirror import Mirror
    from graphtrans_loaders.wiki.runs import Dump, Remote

DOWNLOADS = "downloads"
WIKTIONARY = "enwiktionary"
_BYTES_A_PAGE = 30_000  # fetched and saved again; a wiki's first articles are among its longest


@dataclass(frozen=True)
class Download:
    wiki: str
    kind: str
    """`dump`, or a table's name."""
    size: int
    path: Path


def download(
    handle: Handle,
    langs: str | Sequence[str],
    *,
    wiktionary: bool = False,
    via: Sequence[str] = (),
    date: str | None = None,
    mirror: str | None = None,
    sample: int | None = None,
) -> Rows[Download]:
    """Fetches into the workspace's `downloads` folder, and returns the files to load.

    `wiktionary` adds the English Wiktionary, which holds the `via` languages too. `sample` is the number of
    articles to take from the start of each dump.
    """
    from graphtrans_loaders.wiki.mirror import Mirror
    from graphtrans_loaders.wiki.runs import Runs, needed_tables

    wikis = [dbname(code) for code in checked_languages(langs, wiktionary, via)]
    if sample is not None and sample < 1:
        raise UsageError("--sample is a number of pages, 1 or more.")
    if date is not None and not re.fullmatch(r"20\d\d-?[01]\d-?[0-3]\d", date):
        raise UsageError(f"{date!r} is not a date. Give the day of a run, as in --date 2026-11-01.")
    day = date and date.replace("-", "")
    read_manifest(handle.path)  # refuses what is no workspace before anything is written there
    with closing(Mirror(mirror, handle.reporter)) as server:
        runs = [Runs(server, wiki) for wiki in [*wikis, *[WIKTIONARY] * wiktionary]]
        dumps = [run.dump(day) for run in runs]
        tables = needed_tables(runs[: len(wikis)], dumps[: len(wikis)], day, is_sample=sample is not None)
        return _fetch_all(server, dumps, tables, sample, handle.path / DOWNLOADS)


def checked_languages(langs: str | Sequence[str], wiktionary: bool, via: Sequence[str]) -> list[str]:
    codes = list(dict.fromkeys(map(language_code, [langs] if isinstance(langs, str) else langs)))
    if not codes:
        raise UsageError("Name the languages, as in `graphtrans build nl en`.")
    if via and not wiktionary:
        raise UsageError("--via names the pivots to keep from the English Wiktionary. Add --wiktionary.")
    for pivot in [via] if isinstance(via, str) else via:
        language_code(pivot)
    return codes


def in_units(size: float) -> str:
    power = sum(size >= 1000**step for step in (1, 2, 3))
    return f"{size / 1000**power:,.{min(power, 1)}f} {('bytes', 'kB', 'MB', 'GB')[power]}"


def _fetch_all(
    server: Mirror, dumps: list[Dump], tables: list[tuple[str, Remote]], sample: int | None, folder: Path
) -> Rows[Download]:
    import filelock

    from graphtrans_loaders.wiki.fetch import bytes_missing, fetch
    from graphtrans_loaders.wiki.first_pages import fetch_sample, sample_path

    files = tables + [("dump", part) for dump in dumps for part in dump.parts if not sample]
    missing = sum(bytes_missing(remote, folder) for _, remote in files)
    sampled = [dump for dump in dumps if sample and not sample_path(dump, sample, folder).exists()]
    guess = sum(
        min(2 * sum(part.size for part in dump.parts), (sample or 0) * _BYTES_A_PAGE) for dump in sampled
    )
    _announce(server, dumps, files, sample, missing)
    _check_space(folder, missing + guess)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / ".lock").acquire(timeout=0)
    except filelock.Timeout:
        raise GraphtransError(f"Another graphtrans is downloading into {folder}. Wait for it.") from None
    with lock:
        with server.reporter.task("Downloading", missing) as advance:
            paths = [(kind, fetch(server, remote, folder, advance)) for kind, remote in files]
        for dump in dumps if sample else ():
            with server.reporter.task(f"Downloading pages of {dump.wiki}", sample) as advance:
                paths.append(("dump", fetch_sample(server, dump, sample or 0, folder, advance)))
    return Rows(
        Download(path.name.partition("-")[0], kind, path.stat().st_size, path) for kind, path in paths
    )


def _announce(
    server: Mirror, dumps: list[Dump], files: list[tuple[str, Remote]], sample: int | None, missing: int
) -> None:
    for dump in dumps:
        pages = in_units(sum(part.size for part in dump.parts))
        sizes = [f"the first {sample:,} pages of {pages}" if sample else f"pages {pages}"]
        own = [(kind, remote) for kind, remote in files if remote.name.startswith(f"{dump.wiki}-")]
        sizes += [f"{kind} {in_units(remote.size)}" for kind, remote in own if kind != "dump"]
        server.reporter.note(f"{dump.wiki} of {dump.date}: {', '.join(sizes)}.")
    if missing:
        server.reporter.note(f"To fetch: {in_units(missing)}{', and the first pages' if sample else ''}.")


def _check_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(next(place for place in (folder, *folder.parents) if place.exists())).free
    if needed > free:
        raise GraphtransError(
            f"The download needs {in_units(needed)}, but the disk of {folder} has {in_units(free)} free. "
            "Make room, choose another --workspace, or try --sample 10000."
        )
