"""Word lists: two columns with optional POS and sense, Apertium's six columns, and wikt2dict's output."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

from graphtrans_loaders.dictionaries.entries import BATCH_ROWS, DictionaryFile
from graphtrans_loaders.dictionaries.pos import universal_pos
from graphtrans_loaders.dictionaries.sources import LICENCES, list_languages, source_name
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.grids import Grid, grids_of, read_bytes
from graphtrans_loaders.languages import find_language
from graphtrans_loaders.pair_columns import PairColumns, find_pairs, languages_in_name, unsplit_line
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.sheets import note_titles

_SUFFIXES = (".tsv", ".csv", ".xlsx")
# A checksum and its file; a line of a multistream index.
_NO_PAIR = re.compile(r"[0-9a-f]{32,}\s|\d+:\d+:")


def recognise(path: Path, given: tuple[str, ...]) -> DictionaryFile | None:
    named = languages_in_name(path)
    expected = given or named or ()
    try:
        found = find_pairs(grids_of(read_bytes(path, head_only=True), path, Reporter(), expected), expected)
    except InputError:
        if named or path.suffix.lower() in _SUFFIXES:
            raise
        return None
    if found is None and named and path.suffix.lower() in _SUFFIXES:
        raise InputError(f"{path} has no pairs. Give a word and its translation on each line.")
    if found is None or (not named and not found[1].has_header and _is_other_text(*found)):
        return None
    columns = found[1]
    name = source_name(path)
    languages: tuple[str, ...] = columns.languages or ()
    if columns.source_lang is None or columns.target_lang is None:
        languages = languages or list_languages(path, given)
    elif not columns.has_header:
        name = "apertium" if columns.source == 0 else "wiktionary"
    return DictionaryFile(path, "word list", name, LICENCES.get(name, ""), (), languages)


def _is_other_text(grid: Grid, columns: PairColumns) -> bool:
    """Prose with commas, and other files that lie beside dumps, have columns too."""
    rows = grid.head(after=columns.after)
    sentences = sum(len(" ".join(row.cells[:2]).split()) > 8 for row in rows)
    return 2 * sentences > len(rows) or any(_NO_PAIR.match(line) for line in grid.lines[:3])


def read(file: DictionaryFile, reporter: Reporter) -> Iterator[pl.DataFrame]:
    found = find_pairs(grids_of(read_bytes(file.path), file.path, reporter, file.languages), file.languages)
    if found is None:
        return
    grid, columns = found
    note_titles(grid, columns, file.path, reporter)
    for start in range(columns.after, len(grid.lines), BATCH_ROWS):
        yield _entries(file, grid, columns, start)


def _entries(file: DictionaryFile, grid: Grid, columns: PairColumns, start: int) -> pl.DataFrame:
    lines = pl.Series(grid.lines[start : start + BATCH_ROWS], dtype=pl.String)
    cells = lines.str.split("\t")
    unsplit = ((cells.list.len() == 1) & (lines.str.strip_chars() != "")).arg_true()
    if len(unsplit):
        raise unsplit_line(file.path, start + unsplit[0] + 1, lines[unsplit[0]])

    def column(number: int | None) -> pl.Series:
        if number is None:
            return pl.repeat("", len(lines), eager=True)
        return cells.list.get(number, null_on_oob=True).fill_null("")

    def mapped(number: int | None, convert: Callable[[str], str | None]) -> pl.Series:
        values = column(number)
        mapping = {value: convert(value.strip()) if value.strip() else "" for value in values.unique()}
        return values.replace_strict(mapping, return_dtype=pl.String)

    frame = pl.DataFrame(
        {
            "source_lang": file.languages[0]
            if file.languages
            else mapped(columns.source_lang, find_language),
            "source_spelling": column(columns.source),
            "source_pos": mapped(columns.source_pos, universal_pos),
            "target_lang": file.languages[1]
            if file.languages
            else mapped(columns.target_lang, find_language),
            "target_spelling": column(columns.target),
            "target_pos": mapped(columns.target_pos, universal_pos),
            "sense": column(columns.sense).str.replace(r"^\s*\((.*)\)\s*$", "${1}"),
        }
    )
    return frame.filter(pl.all_horizontal(pl.col("source_lang", "target_lang") != ""))
