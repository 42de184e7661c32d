"""The one tokeniser: sentences apart by line breaks, normalised tokens apart by single spaces.

It looks no further than the next white space, so a corpus can be tokenised one distinct word at a time.
The patterns mean the same to polars and to `re`.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from graphtrans_loaders.terms import INVISIBLE, normalise, normalise_column

if TYPE_CHECKING:
    import polars as pl

_STRESSED = "([аеёиоуыэюяіїєъАЕЁИОУЫЭЮЯІЇЄЪ])[\u0300\u0301]+"

# A word is made of whatever is not listed here. Ranges run four times as fast as Unicode's classes.
_NOT_IN_WORDS = (
    r"\x00-\x2f\x3a-\x60\x7b-\xa9\xab-\xb4\xb6-\xb9\xbb-\xbf×÷"  # Latin punctuation
    r"\u0387\u055a-\u055f։־،؛؟\u066a-\u066d۔।॥\u0f0b-\u0f14၊။\u1361-\u1368\u1680\u17d4-\u17da"  # other scripts'
    r"\u2000-\u200b\u200e-\u2bff\u2e00-\u9fff\ue000-\ufaff\ufe00-\ufe6f\uff00-\uffff"  # symbols, Han and kana
    r"\U0001f000-\U0010ffff"
)
_RUN = f"[^{_NOT_IN_WORDS}]+"
_HAN = r"[々\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_KANA = "[ぁ-ゟ]+|[ァ-ヺー]+"
_ABBREVIATION = r"(?:[a-zß-öø-ſα-ωа-џ]\.)+|(?:mrs?|dr|st|jr|vs|ca|cf|av|apr|bzw|nr|гг|вв|ул|св|др|тыс)\."
_NUMBER = r"[0-9]+(?:[.,][0-9]+)+"
STOP = "[.!?…。！？।؟۔։።\n]"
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
    han = _HAN + "+" if lang == "ja" else _HAN
    return "|".join([*elided, _ABBREVIATION, _NUMBER, word, han, _KANA, STOP])


def unmarked(text: pl.Expr) -> pl.Expr:
    """Without invisible characters, and without the stress marks that Cyrillic headwords carry."""
    return text.str.replace_all(INVISIBLE, "").str.replace_all(_STRESSED, "${1}")


def token_lists(text: pl.Expr, lang: str) -> pl.Expr:
    """Each text's tokens, with the punctuation that ends its sentences still among them."""
    return normalise_column(text.str.replace_all(_STRESSED, "${1}"), lang).str.extract_all(_token(lang))


def sentences(tokens: pl.Expr) -> pl.Expr:
    """`token_lists`, joined by spaces, in their final form."""
    return (" " + tokens + " ").str.replace_all(_BREAK, "\n").str.strip_chars(" \n")


def tokenise_column(text: pl.Expr, lang: str) -> pl.Expr:
    """`tokenise` in native code."""
    return sentences(token_lists(text, lang).list.join(" "))


def tokenise(text: str, lang: str) -> str:
    """`L'eau bout. Déjà ?` gives `l' eau bout\\ndéjà`; `.split()` it for the tokens alone."""
    text = re.sub(_STRESSED, r"\1", text)
    text = "\n".join(normalise(line, lang) for line in text.split("\n"))
    tokens = " ".join(re.findall(_token(lang), text))
    return re.sub(_BREAK, "\n", f" {tokens} ").strip(" \n")
