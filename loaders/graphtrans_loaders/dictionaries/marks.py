"""Marks of stress, tone and length, which dictionaries print and running text does not."""

import polars as pl

# Each pattern is for decomposed text; what its group matches is kept.
_BY_PATTERN = {
    "(?i)([аеиоуыэюяіє]\u0308?)[\u0300\u0301]": "ru uk be rue",
    "(?i)([аеиоуъюяр])\u0301": "bg mk",
    "(?i)([aeiourаеиоур])[\u0300\u0301\u0302\u0304\u030f\u0311]+": "sh sr hr bs",
    "(?i)([aeiour])[\u0300\u0301\u0302\u0304\u030f\u0311\u0323]+": "sl",
    "()[\u0300\u0301\u0303]": "lt",
    "()[\u0304\u0306]": "la grc",
    "()[\u0304\u0307]": "ang",
    "()[\u0300\u0301\u0302]": "tl",
    "()[\u064b-\u0652\u0670]": "ar arz ary",
    "()[\u064c-\u0652]": "fa ur ps",
    "()[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]": "he",
}
_MARKS = {lang: pattern for pattern, languages in _BY_PATTERN.items() for lang in languages.split()}


def without_marks(text: pl.Expr, lang: str) -> pl.Expr:
    """As the word is written in running text. FreeDict's ligature and typeset hyphen go too."""
    text = text.str.replace_many({"ĳ": "ij", "Ĳ": "IJ", "\u2010": "-"})
    if lang not in _MARKS:
        return text
    return text.str.normalize("NFD").str.replace_all(_MARKS[lang], "${1}").str.normalize("NFC")
