"""Dictionary forms, for the languages that simplemma covers."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from graphtrans_loaders.terms import normalise

if TYPE_CHECKING:
    from simplemma import Lemmatizer

_SIMPLEMMA_CODES = {"no": "nb", "sr": "hbs", "hr": "hbs", "bs": "hbs", "sh": "hbs", "simple": "en"}


@cache
def _lemmatizer() -> "Lemmatizer":
    from simplemma import Lemmatizer

    return Lemmatizer(cache_max_size=0)


@lru_cache(maxsize=2**16)
def lemma(term: str, lang: str) -> str:
    """The lemma of a normalised word; a phrase, or a word of a language without rules, is its own."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _SIMPLEMMA_CODES.get(lang, lang)
    if not term or " " in term or code not in SUPPORTED_LANGUAGES:
        return term
    return normalise(_lemmatizer().lemmatize(term, code), lang)
