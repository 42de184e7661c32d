"""Finds a wiki's newest complete run in either of Wikimedia's layouts: classic dumps and content exports."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from graphtrans_loaders.wiki.mirror import DownloadError, Mirror

_EXPORTS = "other/mediawiki_content_current"
# The jobs that can give each kind of file, smallest first. On a split wiki these list its parts.
_JOBS = {
    "dump": (
        "articlesdump",
        "articlesmultistreamdump",
        "articlesdumprecombine",
        "articlesmultistreamdumprecombine",
    ),
    "siteinfo": ("namespacesv2", "namespaces"),
    "langlinks": ("langlinkstable",),
    "page": ("pagetable",),
    "redirect": ("redirecttable",),
    "sitelinks": ("wbitemspersitetable",),
}


@dataclass(frozen=True)
class Remote:
    folder: str
    name: str
    size: int
    algorithm: str
    digest: str
    """Empty if the server gives none."""

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.name}"


@dataclass(frozen=True)
class Dump:
    wiki: str
    date: str
    parts: list[Remote]
    """In the order of their pages."""


@dataclass
class Runs:
    """One wiki on one mirror. Dates are YYYYMMDD."""

    mirror: Mirror
    wiki: str
    _jobs_by_date: dict[str, dict[str, Any]] = field(default_factory=dict)

    def dump(self, date: str | None) -> Dump:
        """The pages of the given run, or of the newest that has them and is not still making our tables."""
        for day in [date] if date else sorted({*self._classic_dates, *self._export_dates}, reverse=True):
            parts = self._files(day, "dump") if date or not self._is_under_way(day) else []
            if parts := parts or self._export(day):
                return Dump(self.wiki, day, sorted(parts, key=_first_page))
        dates = ", ".join(sorted({*self._classic_dates, *self._export_dates})[-8:])
        if not dates:
            raise DownloadError(
                f"{self.mirror.url} has no dumps of {self.wiki}. Check the language and --mirror."
            )
        raise DownloadError(
            f"{self.mirror.url} has no complete dump of {self.wiki}{f' for {date}' if date else ''}. "
            f"It has begun runs for {dates}; choose another --date or --mirror."
        )

    def table(self, kind: str, near: str | None) -> list[Remote]:
        """From the classic run of that date, else an earlier one, else a later; exports have no tables."""
        days = sorted({*self._classic_dates, *filter(None, [near])}, reverse=True)
        for day in sorted(days, key=lambda day: day > (near or day)):
            if files := self._files(day, kind):
                return files
        return []

    @cached_property
    def _classic_dates(self) -> list[str]:
        return re.findall(r"""href=["'][^"']*?\b(\d{8})/?["']""", self.mirror.text(f"{self.wiki}/") or "")

    @cached_property
    def _export_dates(self) -> list[str]:
        listing = self.mirror.text(f"{_EXPORTS}/{self.wiki}/") or ""
        return [
            "".join(day) for day in re.findall(r"""href=["'][^"']*?(\d{4})-(\d\d)-(\d\d)/?["']""", listing)
        ]

    def _jobs(self, day: str) -> dict[str, Any]:
        if day not in self._jobs_by_date:
            try:
                jobs = json.loads(self.mirror.text(f"{self.wiki}/{day}/dumpstatus.json") or "")["jobs"]
                self._jobs_by_date[day] = {name: dict(job) for name, job in jobs.items()}
            except (ValueError, KeyError, TypeError, AttributeError):  # none yet, or being written
                self._jobs_by_date[day] = {}
        return self._jobs_by_date[day]

    def _is_under_way(self, day: str) -> bool:
        return any(
            self._jobs(day).get(job, {}).get("status") in ("waiting", "in-progress")
            and not self._files(day, kind)
            for kind in ("siteinfo", "langlinks")
            for job in _JOBS[kind]
        )

    def _files(self, day: str, kind: str) -> list[Remote]:
        folder = f"{self.wiki}/{day}"
        for job in (self._jobs(day).get(name, {}) for name in _JOBS[kind]):
            files = job.get("files") if job.get("status") == "done" else None
            if isinstance(files, dict) and (names := [name for name in files if "-index" not in name]):
                return [self._listed(folder, name, files[name]) for name in names]
        return []

    def _listed(self, folder: str, name: str, facts: object) -> Remote:
        facts = facts if isinstance(facts, dict) else {}
        algorithm = "sha1" if facts.get("sha1") else "md5"
        return self._remote(folder, name, facts.get("size"), algorithm, str(facts.get(algorithm) or ""))

    def _export(self, day: str) -> list[Remote]:
        """SHA256SUMS is written last, so it is also the sign that the export is complete."""
        folder = f"{_EXPORTS}/{self.wiki}/{day[:4]}-{day[4:6]}-{day[6:]}/xml/bzip2"
        sums = re.findall(
            r"(?m)^([0-9a-f]{64}) [ *](?:\./)?(\S+\.bz2)\s*$", self.mirror.text(f"{folder}/SHA256SUMS") or ""
        )
        return [self._remote(folder, name, None, "sha256", digest) for digest, name in sums]

    def _remote(self, folder: str, name: str, size: object, algorithm: str, digest: str) -> Remote:
        if not re.fullmatch(rf"{re.escape(self.wiki)}-[\w.-]{{1,200}}", name, re.ASCII):
            raise DownloadError(
                f"{self.mirror.url}/{folder} lists {name!r}, which is no file of {self.wiki}. Choose another --mirror."
            )
        size = size if isinstance(size, int) else self.mirror.size(f"{folder}/{name}")
        return Remote(folder, name, size, algorithm, digest.lower())


def _first_page(part: Remote) -> list[int]:
    return [int(number) for number in re.findall(r"-p(\d+)[pr]", part.name)]


def needed_tables(
    runs: list[Runs], dumps: list[Dump], date: str | None, *, is_sample: bool
) -> list[tuple[str, Remote]]:
    """Each wiki's siteinfo, and the smallest tables that link the wikis' articles, each with its kind.

    One wiki's langlinks join it to all the others, so the largest is left out. They name pages by id, so a
    sample, which lacks most pages, needs the page table too. Wikidata's huge table is the last resort.
    """

    def tables(run: Runs, dump: Dump, *kinds: str) -> list[tuple[str, Remote]]:
        return [(kind, file) for kind in kinds for file in run.table(kind, dump.date)]

    wikis = list(zip(runs, dumps, strict=True))
    needed = [table for run, dump in wikis for table in tables(run, dump, "siteinfo")]
    kinds = ("langlinks", "page") if is_sample else ("langlinks",)
    offers = [
        tables(run, dump, *kinds, *["redirect"] * is_sample)
        for run, dump in wikis
        if all(run.table(kind, dump.date) for kind in kinds)
    ]
    offers.sort(key=lambda offer: sum(file.size for _, file in offer))
    if len(offers) >= (enough := max(len(wikis) - 1, 1)):
        return needed + [table for offer in offers[:enough] for table in offer]
    mirror = runs[0].mirror
    if sitelinks := Runs(mirror, "wikidatawiki").table("sitelinks", date):
        return needed + [("sitelinks", file) for file in sitelinks]
    langlinks = [table for run, dump in wikis for table in tables(run, dump, "langlinks")]
    mirror.reporter.note(
        f"{mirror.url} lacks tables that link these wikis' articles, so translations will be few. "
        "Try another --date or --mirror."
    )
    return needed + langlinks
