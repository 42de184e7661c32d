"""The one form in which a word or phrase is stored and looked up."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

INVISIBLE = "[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
"""Soft hyphens, zero-width spaces and marks of direction. Joiners are not among them: they change a spelling."""

_DOTLESS_I = frozenset({"tr", "az", "crh", "gag"})
_SERBO_CROATIAN = frozenset({"sr", "hr", "bs", "sh"})
_LATIN = dict(
    zip(
        "абвгдђежзијклљмнњопрстћуфхцчџш",
        "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š".split(),  # noqa: SIM905
        strict=True,
    )
)
_TO_LATIN = str.maketrans(_LATIN)
# Tones sit on vowels and syllabic r only: the accent of ć is part of the letter.
_TONE = "([aeiourаеиоур])[\u0300\u0301\u0302\u0304\u030f\u0311]+"


def visible(text: str) -> str:
    return text if text.isascii() else re.sub(INVISIBLE, "", text)


def normalise(text: str, lang: str) -> str:
    """NFC and lower case, with single spaces, plain apostrophes and nothing invisible.

    Serbian is put in toneless Latin script.
    """
    text = " ".join(visible(text).replace("\0", " ").split())
    text = unicodedata.normalize("NFC", text).replace("’", "'").replace("İ", "i")
    if lang in _DOTLESS_I:
        text = text.replace("I", "ı")
    text = text.lower()
    if lang in _SERBO_CROATIAN:
        text = re.sub(_TONE, r"\1", unicodedata.normalize("NFD", text))
        text = unicodedata.normalize("NFC", text).translate(_TO_LATIN)
    return unicodedata.normalize("NFC", text)


def normalise_column(text: pl.Expr, lang: str) -> pl.Expr:
    """`normalise` in native code, for text whose white space is tidy already. Line breaks are kept."""
    text = text.str.replace_all(INVISIBLE, "").str.replace_all("  +", " ").str.strip_chars(" ")
    text = text.str.normalize("NFC").str.replace_many(["’", "İ"], ["'", "i"])
    if lang in _DOTLESS_I:
        text = text.str.replace_all("I", "ı", literal=True)
    text = text.str.to_lowercase()
    if lang in _SERBO_CROATIAN:
        text = text.str.normalize("NFD").str.replace_all(_TONE, "${1}")
        text = text.str.normalize("NFC").str.replace_many(_LATIN)
    return text


def term_id(text: str, lang: str) -> str:
    return f"{lang}:{normalise(text, lang)}"


def text_of(node_id: str) -> str:
    """A term's text or an article's title, from its id."""
    return node_id.partition(":")[2]
