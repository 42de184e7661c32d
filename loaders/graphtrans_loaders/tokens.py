"""The one tokeniser: sentences apart by line breaks, normalised tokens apart by single spaces.

It looks no further than the next white space, so a corpus can be tokenised one distinct word at a time.
The patterns mean the same to polars and to the `regex` package.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphtrans_loaders.terms import normalise, normalise_column

if TYPE_CHECKING:
    import polars as pl

_INVISIBLE = "[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
_STRESSED = "([аеёиоуыэюяіїєъАЕЁИОУЫЭЮЯІЇЄЪ])[\u0300\u0301]+"

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_LETTER = rf"[\p{{L}}\p{{N}}--[{_UNSPACED}]]"
_RUN = rf"{_LETTER}(?:{_LETTER}|[\p{{M}}\u200c\u200d])*"
_ABBREVIATION = r"(?:[\p{Ll}]\.)+|(?:mrs?|dr|st|jr|vs|ca|cf|av|apr|bzw|nr|vol|гг|вв|ул|им|св|см|др|тыс)\."
_NUMBER = r"[0-9]+(?:[.,][0-9]+)+"
STOP = "[.!?…。！？।؟։።\n]"
_BREAK = rf"(?: {STOP})+ "

_FRENCH = "[cdjlmnst]|(?:jus|lors|puis|quoi)?qu"
_ELIDED = {
    "fr": _FRENCH,
    "oc": _FRENCH,
    "ca": "[dlmnst]",
    "it": "[cdlmnstv]|un|(?:a|co|da|de|ne|que|su)ll|quest|sant|anch|tutt|senz",
}


def _token(lang: str) -> str:
    """The first alternative that fits wins."""
    # In English the s of a possessive comes off, while O'Brien and don't stay whole.
    word = rf"(?:[od]')?{_RUN}(?:[-_]{_RUN})*(?:'t)?" if lang == "en" else rf"{_RUN}(?:[-_'·]{_RUN})*"
    elided = [f"(?:{_ELIDED[lang]})'"] if lang in _ELIDED else []
    # Japanese changes script between words often enough; in Chinese each character is a token.
    han = r"\p{Han}+" if lang == "ja" else r"\p{Han}"
    kana = r"\p{Hiragana}+|[\p{Katakana}ー]+"
    return "|".join([*elided, _ABBREVIATION, _NUMBER, word, han, kana, STOP])


def unmarked(text: pl.Expr) -> pl.Expr:
    """Without invisible characters, and without the stress marks that Cyrillic headwords carry."""
    return text.str.replace_all(_INVISIBLE, "").str.replace_all(_STRESSED, "${1}")


def token_lists(text: pl.Expr, lang: str) -> pl.Expr:
    """Each text's tokens, with the punctuation that ends its sentences still among them."""
    return normalise_column(unmarked(text), lang).str.extract_all(_token(lang))


def sentences(tokens: pl.Expr) -> pl.Expr:
    """`token_lists`, joined by spaces, in their final form."""
    return (" " + tokens + " ").str.replace_all(_BREAK, "\n").str.strip_chars(" \n")


def tokenise_column(text: pl.Expr, lang: str) -> pl.Expr:
    """`tokenise` in native code."""
    return sentences(token_lists(text, lang).list.join(" "))


def tokenise(text: str, lang: str) -> str:
    """`L'eau bout. Déjà ?` gives `l' eau bout\\ndéjà`; `.split()` it for the tokens alone."""
    import regex

    text = regex.sub(_STRESSED, r"\1", regex.sub(_INVISIBLE, "", text))
    text = "\n".join(normalise(line, lang) for line in text.split("\n"))
    tokens = " ".join(regex.findall(_token(lang), text, flags=regex.V1))
    return regex.sub(_BREAK, "\n", f" {tokens} ").strip(" \n")
