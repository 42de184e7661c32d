"""Text corpora of any size: plain text, vertical files and CoNLL-U."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import polars as pl

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import BLOCK_BYTES, blocks, head
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.tokens import tokenise_column

Unit = Literal["word", "lemma"]

_TAG = r"^<[/?!]?[A-Za-z][^\t]*>$"
_SENTENCE_END = r"^(?:</?(?:s|p|doc|text)(?:\s[^\t]*)?/?>)?$"
_POS_SUFFIX = r"-[a-z]$"


@dataclass(frozen=True)
class _Columns:
    """The layout of a file with one token a line."""

    word: int
    lemma: int | None
    is_conllu: bool = False
    is_lempos: bool = False
    """Lemmas end in a part of speech, as Sketch Engine's do: dog-n."""


def read_corpus(path: Path, lang: str, by: Unit, reporter: Reporter) -> Iterator[str]:
    """Tokenised text in blocks of some megabytes, a line a sentence."""
    columns = _layout(path)
    if by == "lemma":
        if columns is None or columns.lemma is None:
            raise InputError(f"{path} has no column of lemmas. Leave out `--by lemma`.")
        reporter.note(f"{path.name}: lemmas are read from column {columns.lemma + 1}.")
    with reporter.task(f"Reading {path.name}", path.stat().st_size) as advance:
        # Plain text may be one long line, as text8 is.
        is_one_line = columns is None and b"\n" not in head(path) and path.stat().st_size > BLOCK_BYTES
        for block in blocks(path, b" " if is_one_line else b"\n", advance):
            lines = pl.DataFrame({"line": _decode(block, path).splitlines()}, {"line": pl.String})
            if columns:
                lines = _sentences(lines, columns, by)
            text = lines.select(tokenise_column(pl.col("line"), lang)).to_series()
            yield text.filter(text != "").str.join("\n").item()


def _decode(block: bytes, path: Path) -> str:
    """A crawl has a few broken characters; a file in another encoding has many."""
    text = block.decode("utf-8-sig", errors="replace")
    if text.count("\ufffd") + text.count("\0") > len(text) / 500:
        raise InputError(f"{path} is not UTF-8 text. Convert it first, for example with iconv.")
    return text


def _layout(path: Path) -> _Columns | None:
    """None for plain text."""
    lines = [line.strip() for line in head(path).decode("utf-8-sig", errors="replace").splitlines()]
    if lines and lines[0].startswith("<mediawiki"):
        raise InputError(f"{path} is a wiki dump. Run `graphtrans load` on it, then embed without --corpus.")
    rows = [line.split("\t") for line in lines if line and not re.match(f"{_TAG}|# ", line)]
    if _mostly([len(row) == 10 and row[0][0].isdigit() for row in rows]):
        return _Columns(word=1, lemma=2, is_conllu=True)
    # A number before a sentence, as in the Leipzig corpora, is no token's line.
    if not _mostly([" " not in row[0] and not (row[0].isdigit() and " " in row[-1]) for row in rows]):
        return None
    if not _mostly([len(row[0]) < 20 for row in rows]):  # a script without spaces
        return None
    lemma = _lemma_column(rows)
    is_lempos = lemma is not None and _mostly(
        [bool(re.search(_POS_SUFFIX, row[lemma])) for row in rows if len(row) > lemma]
    )
    return _Columns(word=0, lemma=lemma, is_lempos=is_lempos)


def _mostly(facts: list[bool]) -> bool:
    return sum(facts) > 0.8 * len(facts)


def _lemma_column(rows: list[list[str]]) -> int | None:
    """Of the columns that start as the word does, the one that differs most often: others are spellings."""
    width = len(rows[0])
    words = [[cell.lower() for cell in row] for row in rows if len(row) == width and row[0].isalpha()]
    changes = {
        column: sum(row[column] != row[0] for row in words)
        for column in range(1, width)
        if sum(row[column][:1] == row[0][:1] for row in words) > 0.6 * len(words)
    }
    return max(changes, key=changes.__getitem__, default=None)


def _sentences(lines: pl.DataFrame, columns: _Columns, by: Unit) -> pl.DataFrame:
    line = pl.col("line").str.strip_chars()
    cells = line.str.split("\t").list
    token = word = cells.get(columns.word, null_on_oob=True)
    if by == "lemma" and columns.lemma is not None:
        lemma = cells.get(columns.lemma, null_on_oob=True)
        lemma = lemma.str.replace(_POS_SUFFIX, "") if columns.is_lempos else lemma
        token = pl.when(lemma.is_in(["_", "", "<unknown>"]) | lemma.is_null()).then(word).otherwise(lemma)
    # CoNLL-U's other lines are comments, empty nodes (8.1) and the spans of contractions (3-4).
    is_token = line.str.contains(r"^\d+\t") if columns.is_conllu else ~line.str.contains(_TAG) & (line != "")
    return (
        lines.select(token=token, sentence=line.str.contains(_SENTENCE_END).cum_sum(), is_token=is_token)
        .filter("is_token")
        .group_by("sentence", maintain_order=True)
        .agg(line=pl.col("token").str.join(" "))
    )
