"""The one reader for files that people type or save: word lists, pairs, sheets and documents.

A path may be `-`, for stdin. A reporter, if given, hears of each guess: an encoding, a header, a title.
The codes of a file's `languages` help to tell its encoding, where that is not Unicode.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.grids import BROKEN, Grid, Row, decode, grids_of, read_bytes
from graphtrans_loaders.languages import find_language
from graphtrans_loaders.pair_columns import (
    PairColumns,
    column_name,
    find_pairs,
    is_number,
    languages_in_name,
    unsplit_line,
)
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.workbooks import WORKBOOKS

_WORD_COLUMNS = ("word", "words", "term", "headword", "source")


@dataclass(frozen=True)
class Word:
    word: str
    context: str = ""


@dataclass(frozen=True)
class Record:
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells[column]


def read_text(path: str | Path, reporter: Reporter | None = None, *, languages: Sequence[str] = ()) -> str:
    path = Path(path)
    data = read_bytes(path)
    if data.startswith((*WORKBOOKS, b"%PDF-", b"{\\rtf")):
        raise InputError(f"{path} is an office document or a PDF. Save it as plain text.")
    return decode(data, path, reporter or Reporter(), languages)


def read_sheet(
    path: str | Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    reporter: Reporter | None = None,
    *,
    languages: Sequence[str] = (),
) -> list[Record]:
    """The rows below the header that has the required columns; an absent optional column is empty."""
    path = Path(path)
    for grid in _grids(path, reporter, languages):
        for header in grid.head(20):
            names = [column_name(cell) for cell in header.cells]
            if all(column_name(name) in names for name in required):
                return _records(grid, header, [*required, *optional])
    raise InputError(
        f"{path} has no header with the columns {', '.join(required)}. Put their names above the rows."
    )


def _records(grid: Grid, header: Row, wanted: Sequence[str]) -> list[Record]:
    names = {column_name(cell): column for column, cell in reversed(list(enumerate(header.cells)))}
    columns = {name: names.get(column_name(name)) for name in wanted}
    return [
        Record(row.line, {name: row.cell(column) for name, column in columns.items()})
        for row in grid.rows(header.line)
    ]


def read_words(
    path: str | Path, reporter: Reporter | None = None, *, languages: Sequence[str] = ()
) -> list[Word]:
    """One word or phrase a line, or a table with `word` and maybe `context`; in order, with duplicates."""
    path = Path(path)
    grids = _grids(path, reporter, languages)
    for grid in grids:
        if header := _word_header(grid):
            if reporter and len(header.filled) == 1:
                reporter.note(f"{path}, line {header.line}: {header.filled[0]!r} was read as a header.")
            words = _words_below(header, grid)
            break
    else:
        words = _plain_words(grids[0], path)
    if not words:
        raise InputError(f"{path} has no words. Give one word or phrase a line.")
    return words


def _word_header(grid: Grid) -> Row | None:
    head = grid.head(5)
    for row in head:
        names = [column_name(cell) for cell in row.filled]
        if len(names) > 1 and any(name in _WORD_COLUMNS for name in names):
            return row
        if names == ["word"] and grid.has_gap_above(row) and row is not head[-1]:
            return row
    return None


def _words_below(header: Row, grid: Grid) -> list[Word]:
    names = [column_name(cell) for cell in header.cells]
    word = next(names.index(name) for name in _WORD_COLUMNS if name in names)
    context = names.index("context") if "context" in names else None
    words = []
    for row in grid.rows(header.line):
        text = row.cell(context)
        if context == len(names) - 1:  # a typed sentence may hold the separator, without quotes
            text = f"{grid.separator.strip()} ".join(cell for cell in row.cells[context:] if cell)
        if row.cell(word):
            words.append(Word(row.cell(word), text))
    return words


def _plain_words(grid: Grid, path: Path) -> list[Word]:
    rows = list(grid.rows())
    wide = [row for row in rows if len(row.filled) > 1]
    if wide and (grid.separator in ("", "\t") or len(wide) == len(rows) > 2):
        raise InputError(
            f"{path}, line {wide[0].line:,}, has several columns, and there is no header. "
            "Write `word` above the words, and `context` above their contexts if there are any."
        )
    lines = (grid.lines[row.line - 1].strip() for row in rows)
    return [Word(line.replace("\t", grid.separator)) for line in lines]


def read_pairs(
    path: str | Path, source: str, target: str, reporter: Reporter | None = None
) -> list[tuple[str, str]]:
    """Source and target words, as spelled and in order. The languages are codes."""
    return [(word, translation) for _, word, translation, _ in _pairs(Path(path), source, target, reporter)]


def read_scored_pairs(
    path: str | Path, source: str, target: str, reporter: Reporter | None = None
) -> list[tuple[str, str, float]]:
    """As `read_pairs`, with each pair's number from a `score` column, or else from the third."""
    scored = []
    for line, word, translation, score in _pairs(Path(path), source, target, reporter):
        if not is_number(score):
            problem = f"the score {score!r} is not a number" if score else "the pair has no score"
            raise InputError(f"{path}, line {line:,}: {problem}. Give source, target and score on each row.")
        scored.append((word, translation, float(score.replace(",", "."))))
    return scored


def _pairs(
    path: Path, source: str, target: str, reporter: Reporter | None
) -> list[tuple[int, str, str, str]]:
    reporter = reporter or Reporter()
    found = find_pairs(_grids(path, reporter, (source, target)), (source, target))
    pairs = list(_oriented(*found, path, (source, target), reporter)) if found else []
    if not pairs:
        raise InputError(
            f"{path} has no {source}-{target} pairs. "
            "Give a word and its translation on each line, with a tab, comma or semicolon between them."
        )
    return pairs


def _oriented(
    grid: Grid, columns: PairColumns, path: Path, wanted: tuple[str, str], reporter: Reporter
) -> Iterator[tuple[int, str, str, str]]:
    languages: tuple[str | None, ...] = columns.languages or wanted
    if set(languages) != set(wanted):
        raise InputError(
            f"{path}, line {columns.after}: the header says {languages[0]} and {languages[1]}, "
            f"not {wanted[0]} and {wanted[1]}. Check --from and --to."
        )
    if not columns.has_header and columns.source_lang is None and languages_in_name(path) == wanted[::-1]:
        languages = wanted[::-1]
        reporter.note(f"Going by its name, {path} has {wanted[1]} first and {wanted[0]} second.")
    note_titles(grid, columns, path, reporter)
    for row in grid.rows(columns.after):
        if len(row.cells) == 1:
            raise unsplit_line(path, row.line, row.cells[0])
        if columns.source_lang is not None:
            languages = tuple(
                find_language(row.cell(at)) for at in (columns.source_lang, columns.target_lang)
            )
        words = row.cell(columns.source), row.cell(columns.target)
        if all(words) and languages in (wanted, wanted[::-1]):
            word, translation = words if languages == wanted else words[::-1]
            yield row.line, word, translation, row.cell(columns.score)


def note_titles(grid: Grid, columns: PairColumns, path: Path, reporter: Reporter) -> None:
    """Without a header, a skipped title could be a mistyped pair."""
    first = grid.head(1)[0]
    if not columns.has_header and first.line <= columns.after:
        reporter.note(f"{path}, line {first.line}: {first.filled[0][:60]!r} was read as a title, not a pair.")


def _grids(path: Path, reporter: Reporter | None, languages: Sequence[str]) -> list[Grid]:
    grids = grids_of(read_bytes(path), path, reporter or Reporter(), languages)
    for number, line in enumerate(grids[0].lines, 1):
        if BROKEN in line:
            raise InputError(
                f"{path}, line {number:,}, has damaged letters: {line[:60]!r}. Mend them, and save it as UTF-8."
            )
    return grids
