"""What every dictionary reader yields, and the table in which it is stored."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from graphtrans_loaders.grids import BROKEN
from graphtrans_loaders.limits import MAX_TERM_LENGTH
from graphtrans_loaders.terms import normalise_column

if TYPE_CHECKING:
    import polars as pl

BATCH_ROWS = 100_000
COLUMNS = (
    *("source_lang", "source", "source_spelling", "source_pos"),
    *("target_lang", "target", "target_spelling", "target_pos"),
    *("sense", "dictionary"),
)


@dataclass(frozen=True)
class DictionaryFile:
    path: Path
    kind: str
    name: str
    """Of the source: the same for two copies of it, so that their pairs count once."""
    licence: str = ""
    companions: tuple[Path, ...] = ()
    """Other files that belong to this one."""
    languages: tuple[str, ...] = ()
    """Source and target; empty for a file that names the languages of each pair."""


class Entry(NamedTuple):
    source_lang: str
    source_spelling: str
    source_pos: str
    target_lang: str
    target_spelling: str
    target_pos: str
    sense: str = ""


def batches(entries: Iterable[Entry]) -> Iterator[pl.DataFrame]:
    import polars as pl

    remaining = iter(entries)
    while batch := list(islice(remaining, BATCH_ROWS)):
        yield pl.DataFrame(dict(zip(Entry._fields, zip(*batch, strict=True), strict=True)))


def served_by(languages: Collection[str]) -> set[str]:
    """The dictionary languages that someone who asks for these can use."""
    return {*languages, "sh"} if {"sr", "hr", "bs"} & set(languages) else set(languages)


def write_entries(frames: Iterable[pl.DataFrame], name: str, out: Path) -> dict[str, Any]:
    """Stores frames with Entry's columns, and counts what was kept and skipped."""
    import polars as pl

    (out / "entries").mkdir(parents=True, exist_ok=True)
    found: dict[str, Any] = {"entries": 0, "languages": [], "examples": [], "broken_utf8": 0, "long_terms": 0}
    words = pl.col("source_spelling", "target_spelling")
    skipped = {
        "broken_utf8": pl.any_horizontal(words.str.contains(BROKEN, literal=True)),
        "long_terms": pl.any_horizontal(words.str.len_chars() > MAX_TERM_LENGTH),
    }
    for number, frame in enumerate(frames):
        tidy = pl.col("source_spelling", "target_spelling", "sense").str.replace_all(r"\s{2,}|[^\S ]", " ")
        frame = frame.with_columns(tidy.str.strip_chars().str.normalize("NFC"))
        frame = frame.filter(pl.all_horizontal(words != ""), pl.col("source_lang") != pl.col("target_lang"))
        for reason, is_bad in skipped.items():
            found[reason] += frame.select(is_bad.sum()).item()
            frame = frame.filter(~is_bad)
        if frame.is_empty():
            continue
        frame = _with_terms(frame.unique(maintain_order=True)).with_columns(dictionary=pl.lit(name))
        frame.select(COLUMNS).write_parquet(out / "entries" / f"{number:05}.parquet", compression="lz4")
        found["entries"] += frame.height
        spoken = {*found["languages"], *frame["source_lang"].unique(), *frame["target_lang"].unique()}
        found["languages"] = sorted(spoken)
        found["examples"] = found["examples"] or _examples(frame)
    return found


def _with_terms(frame: pl.DataFrame) -> pl.DataFrame:
    import polars as pl

    for side in ("source", "target"):
        parts = frame.with_row_index().partition_by(f"{side}_lang", as_dict=True)
        normalised = [
            part.with_columns(normalise_column(pl.col(f"{side}_spelling"), str(lang)).alias(side))
            for (lang,), part in parts.items()
        ]
        frame = pl.concat(normalised).sort("index").drop("index")
    return frame


def _examples(frame: pl.DataFrame) -> list[str]:
    """From the middle: a sorted list starts with affixes and numbers, which show no language."""
    rows = sorted({frame.height * quarter // 4 for quarter in (1, 2, 3)})
    if frame.height <= 3:
        rows = list(range(frame.height))
    pattern = "{source_spelling} ({source_lang}) = {target_spelling} ({target_lang})"
    return [pattern.format(**frame.row(row, named=True)) for row in rows]
