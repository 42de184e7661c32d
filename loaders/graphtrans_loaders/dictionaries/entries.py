"""What every dictionary reader yields, and the table in which it is stored."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from graphtrans_loaders.dictionaries.marks import without_marks
from graphtrans_loaders.dictionaries.sources import LICENCES
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.grids import BROKEN
from graphtrans_loaders.limits import MAX_HEADWORDS, MAX_TERM_LENGTH
from graphtrans_loaders.terms import normalise_column

BATCH_ROWS = 100_000
LONGEST_TEXT = 4 * MAX_TERM_LENGTH
"""A headword or a gloss is copied to each of its pairs, so it is cut; a word that long is skipped anyway."""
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
    remaining = iter(entries)
    while batch := list(islice(remaining, BATCH_ROWS)):
        yield pl.DataFrame(dict(zip(Entry._fields, map(_cut, zip(*batch, strict=True)), strict=True)))


def _cut(texts: Sequence[str]) -> Sequence[str]:
    return [text[:LONGEST_TEXT] for text in texts] if max(map(len, texts)) > LONGEST_TEXT else texts


def check_headwords(file: DictionaryFile, headwords: Sequence[str]) -> None:
    if len(headwords) > MAX_HEADWORDS:
        raise InputError(
            f"{file.path}: the entry {headwords[0][:60]!r} has {len(headwords):,} headwords, and the limit is "
            f"{MAX_HEADWORDS}. Split that entry, or remove it."
        )


def numbered_sense(file: DictionaryFile, number: int, count: int) -> str:
    """A name for a sense without a gloss. It has the languages, since sense 2 differs between dictionaries."""
    return f"{'-'.join(file.languages)} {number}" if count > 1 else ""


def write_entries(
    frames: Iterable[pl.DataFrame], name: str, out: Path, targets: Collection[str]
) -> dict[str, Any]:
    """Stores frames with Entry's columns, and counts what was kept and skipped. No targets means all."""
    (out / "entries").mkdir(parents=True, exist_ok=True)
    found: dict[str, Any] = {"entries": 0, "languages": [], "examples": [], "broken_utf8": 0, "long_terms": 0}
    for number, frame in enumerate(frames):
        frame = _sound(frame, found)
        if targets:
            frame = frame.filter(pl.col("target_lang").is_in(list(targets)))
        if frame.is_empty():
            continue
        frame = _with_terms(frame, is_published=name in LICENCES).with_columns(dictionary=pl.lit(name))
        frame.select(COLUMNS).write_parquet(out / "entries" / f"{number:05}.parquet", compression="lz4")
        found["entries"] += frame.height
        spoken = {*found["languages"], *frame["source_lang"].unique(), *frame["target_lang"].unique()}
        found["languages"] = sorted(spoken)
        found["examples"] = found["examples"] or _examples(frame)
    return found


def _sound(frame: pl.DataFrame, skipped: dict[str, Any]) -> pl.DataFrame:
    """The rows that are whole pairs, with tidy spaces."""
    words = pl.col("source_spelling", "target_spelling")
    texts = pl.col("source_spelling", "target_spelling", "sense")
    frame = frame.with_columns(
        texts.str.replace_all(r"[\s\p{Cc}]{2,}|[[\s\p{Cc}]--\x20]", " ").str.strip_chars()
    )
    frame = frame.filter(pl.all_horizontal(words != ""), pl.col("source_lang") != pl.col("target_lang"))
    for reason, is_bad in (
        ("broken_utf8", pl.any_horizontal(words.str.contains(BROKEN, literal=True))),
        ("long_terms", pl.any_horizontal(words.str.len_chars() > MAX_TERM_LENGTH)),
    ):
        skipped[reason] += frame.select(is_bad.sum()).item()
        frame = frame.filter(~is_bad)
    return frame


def _with_terms(frame: pl.DataFrame, is_published: bool) -> pl.DataFrame:
    """A user's own list keeps its marks of stress: she will ask for the words as she wrote them."""
    frame = frame.with_row_index()
    for side in ("source", "target"):
        parts = []
        for (lang,), part in frame.partition_by(f"{side}_lang", as_dict=True).items():
            spelling = pl.col(f"{side}_spelling")
            plain = without_marks(spelling, lang) if is_published else spelling
            part = part.with_columns(plain.str.normalize("NFC"))
            parts.append(part.with_columns(normalise_column(spelling, lang).alias(side)))
        frame = pl.concat(parts).filter(pl.col(side) != "")
    return frame.sort("index").drop("index").unique(maintain_order=True)


def _examples(frame: pl.DataFrame) -> list[str]:
    """From the middle: a sorted list starts with affixes and numbers, which show no language."""
    rows = sorted({frame.height * quarter // 4 for quarter in (1, 2, 3)})
    if frame.height <= 3:
        rows = list(range(frame.height))
    pattern = "{source_spelling} ({source_lang}) = {target_spelling} ({target_lang})"
    return [pattern.format(**frame.row(row, named=True)) for row in rows]
