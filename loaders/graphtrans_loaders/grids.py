"""Turns a typed or saved file into rows of cells, whatever its encoding, separator or container."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from graphtrans_loaders.code_pages import code_pages
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import long_line, open_bytes
from graphtrans_loaders.formulas import unguarded
from graphtrans_loaders.limits import MAX_LINE_BYTES, MAX_SHEET_BYTES, MAX_SHEET_LINES
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.terms import visible
from graphtrans_loaders.workbooks import WORKBOOKS, read_workbook

HEAD_BYTES = 2**16
BROKEN = "\ufffd"
"""Stands in a text for bytes that are not UTF-8."""

_SEPARATORS = ("\t", ";", ",", "|", " = ", " - ", " – ")
_COMMENT = re.compile(r"^(# +\w[^\t\n]*|```\w*)\t*$", re.MULTILINE)
_HINT = re.compile(r'"?sep=(.)"?$', re.MULTILINE)


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    lines: list[str]
    """One for each of the file's lines, with tabs between the cells and no quoting."""
    separator: str
    """The file's own; a tab for a workbook, and empty where none was found."""

    def rows(self, after: int = 0) -> Iterator[Row]:
        """The rows that hold anything, below the given line."""
        for number, line in enumerate(islice(self.lines, after, None), after + 1):
            if line.strip():
                yield Row(number, [cell.strip() for cell in line.split("\t")])

    def head(self, count: int = 200, after: int = 0) -> list[Row]:
        return list(islice(self.rows(after), count))

    def has_gap_above(self, row: Row) -> bool:
        return row.line == 1 or not self.lines[row.line - 2].strip()


def read_bytes(path: Path, *, head_only: bool = False) -> bytes:
    """With `head_only`, enough whole lines to tell what the file is."""
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else open_bytes(path) as stream:
        data = stream.read(HEAD_BYTES)
        if head_only and not data.startswith(WORKBOOKS):
            if len(data) < HEAD_BYTES or b"\0" in data:
                return data
            data = data[: _last_line_end(data, 0, HEAD_BYTES)] or data + stream.readline(MAX_LINE_BYTES)
        else:
            data += stream.read(MAX_SHEET_BYTES + 1 - len(data))
    _check_size(data, path)
    return data


def _last_line_end(data: bytes, start: int, length: int) -> int:
    """The place after it, or 0 if there is none."""
    return max(data.rfind(end, start, start + length) for end in (b"\n", b"\r")) + 1


def _check_size(data: bytes, path: Path) -> None:
    at = 0
    while len(data) - at > MAX_LINE_BYTES and not data.startswith(WORKBOOKS):
        if not (end := _last_line_end(data, at, MAX_LINE_BYTES + 1)):
            raise long_line(path, data.count(b"\n", 0, at) + 1)
        at = end
    if len(data) > MAX_SHEET_BYTES or max(data.count(b"\n"), data.count(b"\r")) > MAX_SHEET_LINES:
        raise InputError(
            f"{path} is past the limit of {MAX_SHEET_BYTES >> 20} MiB or {MAX_SHEET_LINES:,} lines for a list "
            "or document. Split it into several files."
        )


def decode(data: bytes, path: Path, reporter: Reporter, languages: Sequence[str]) -> str:
    """The text, with plain line ends. UTF-8 with a few bad bytes stays UTF-8, and has BROKEN for them."""
    text = data.decode("utf-8", errors="replace")
    broken = text.count(BROKEN) - data.count(BROKEN.encode())
    is_wide = data.count(0) >= max(text.count("\n"), 2)
    if is_wide or (broken and 2 * broken >= len(text) - len(text.encode("ascii", "ignore"))):
        from charset_normalizer import from_bytes

        likely = ["utf_16_le", "utf_16_be"] if is_wide else code_pages(languages, data)
        match = from_bytes(data, cp_isolation=["utf_16", "utf_32", *likely], threshold=1).best()
        if match is None:
            raise InputError(f"{path} is not text in an encoding that we know. Save it as UTF-8 or xlsx.")
        if not match.bom:
            reporter.note(f"{path} was read as {match.encoding}. If letters look wrong, save it as UTF-8.")
        text = str(match)
    return _tidy(text.replace("\r\n", "\n").replace("\r", "\n"))


def _tidy(text: str) -> str:
    """Without the differences that nobody sees."""
    return unicodedata.normalize("NFC", visible(text).replace("\xa0", " ").replace("\u202f", " "))


def grids_of(data: bytes, path: Path, reporter: Reporter, languages: Sequence[str]) -> list[Grid]:
    """A text file's one grid, or a workbook's sheets with the fullest first."""
    if data.startswith(WORKBOOKS):
        return [
            Grid(["\t".join(map(_cell, row)) for row in rows], "\t")
            for rows in read_workbook(data, path) or [iter(())]
        ]
    text = decode(data, path, reporter, languages)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}, line {line:,}, has a NUL byte, so it is not text. Is it the right file?")
    if hint := _HINT.match(text):
        return [split(text[hint.end() :], hint[1])]
    if "# " in text or "```" in text:
        text = _COMMENT.sub("", text)
    return [split(text, _separator(text[:HEAD_BYTES]))]


def _cell(text: str | None) -> str:
    return unguarded(" ".join(_tidy(text).split())) if text else ""


def split(text: str, separator: str) -> Grid:
    has_quotes = '"' in text
    if has_quotes:
        text = _unquote(text, separator)
    if separator not in ("", "\t"):
        text = text.replace("\t", " ").replace(separator, "\t")
    text = unguarded(text)
    if not has_quotes:
        return Grid(text.split("\n"), separator)
    found = []
    for line in text.replace("\0", separator.strip("\t") or " ").split("\n"):
        found += [line.replace("\r", " "), *[""] * line.count("\r")]
    return Grid(found, separator)


def _unquote(text: str, separator: str) -> str:
    """Removes the quotes around whole cells, inside which a separator becomes NUL and a line break CR.

    Unlike the csv module, this leaves a stray quote as it is, and does not let it swallow the next rows.
    """

    def content(match: re.Match[str]) -> str:
        cell = match[1]
        spans_rows = "\n" in cell and ("\t" in cell or cell.startswith(("\n", separator)))
        if spans_rows or (cell.isspace() and separator in ("", "\t")):
            return match[0]
        return cell.replace('""', '"').replace(separator or "\t", "\0").replace("\n", "\r")

    edge = re.escape(separator or "\t")
    return re.sub(rf'(?m)(?:^|(?<={edge})) *+"((?:[^"]++|"")*+)" *+(?={edge}|$)', content, text)


def _separator(sample: str) -> str:
    """The mark that splits the most lines alike, if it splits at least half of them."""

    def evenness(separator: str) -> float:
        rows = split(sample, separator).head()
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        if not widths or 2 * widths.total() < len(rows):
            return 0
        return max(widths.values()) / len(rows)

    outside_quotes = re.sub(r'"[^"\t\n]+\t[^"\n]+"', "", sample)
    if "\t" in outside_quotes and evenness("\t"):
        return "\t"
    best = max((mark for mark in _SEPARATORS[1:] if mark in sample), key=evenness, default="")
    return best if best and evenness(best) else ""
