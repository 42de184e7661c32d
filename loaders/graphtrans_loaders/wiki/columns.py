"""Columns of short texts, changed cheaply where most of them need little or nothing done."""

import html
import re
from collections.abc import Callable
from functools import cache

import polars as pl

from graphtrans_loaders.terms import normalise, normalise_column

UNUSUAL = r"[^\x20-\x7e\xa1-\xac\xae-\u02ff\u0388-\u0482–—’]"
"""Text without such a character is NFC already, and has no odd space or invisible mark."""

_ENTITY = re.compile(r"&#?[0-9A-Za-z]{1,32};")

Change = Callable[[pl.Series], pl.Series]


def lines_of(block: bytes) -> pl.Series:
    """Broken UTF-8 becomes U+FFFD, which no title has."""
    try:
        text = pl.Series([block]).cast(pl.String)
    except pl.exceptions.ComputeError:
        text = pl.Series([block.decode(errors="replace")])
    return text.str.split("\n").explode()


def where(values: pl.Series, pattern: str, change: Change, otherwise: pl.Series | None = None) -> pl.Series:
    """Spends a slow change only on the values that have the pattern."""
    rows = values.str.contains(pattern).arg_true()
    rest = values if otherwise is None else otherwise
    return rest.clone().scatter(rows, change(values.gather(rows))) if len(rows) else rest


def each(change: Callable[[str], str]) -> Change:
    return lambda values: pl.Series([change(value) for value in values], dtype=pl.String)


def natively(change: Callable[[pl.Expr], pl.Expr]) -> Change:
    return lambda values: values.to_frame().select(change(pl.first())).to_series()


def unescaped(values: pl.Series) -> pl.Series:
    """With HTML entities decoded. Unlike a browser, MediaWiki wants their semicolon."""
    decode = each(lambda text: _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
    return where(values, _ENTITY.pattern, decode)


@cache
def _not_just_lowered(lang: str) -> str:
    usual = [letter for letter in map(chr, range(0x2020)) if not re.match(f"{UNUSUAL}| ", letter)]
    return f"{UNUSUAL}|[{''.join(letter for letter in usual if normalise(letter, lang) != letter.lower())}]"


def normalised(values: pl.Series, lang: str) -> pl.Series:
    """The same as `normalise_column`, in a third of the time."""
    change = natively(lambda text: normalise_column(text, lang))
    return where(values, _not_just_lowered(lang), change, otherwise=values.str.to_lowercase())
