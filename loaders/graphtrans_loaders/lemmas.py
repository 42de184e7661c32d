"""Dictionary forms, for the languages that simplemma covers."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from graphtrans_loaders.terms import normalise

if TYPE_CHECKING:
    from simplemma import Lemmatizer
    from simplemma.strategies import DictionaryLookupStrategy
    from simplemma.strategies.dictionaries import DictionaryFactory

_SIMPLEMMA_CODES = {"no": "nb", "sr": "hbs", "hr": "hbs", "bs": "hbs", "sh": "hbs", "simple": "en"}


@cache
def _word_lists() -> "DictionaryFactory":
    """As tries in the user's cache folder, which open in a millisecond where the packed lists take seconds."""
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    return TrieDictionaryFactory()


@cache
def _lemmatizer() -> "Lemmatizer":
    from simplemma import Lemmatizer
    from simplemma.strategies import DefaultStrategy

    strategy = DefaultStrategy(dictionary_factory=_word_lists())
    return Lemmatizer(cache_max_size=0, lemmatization_strategy=strategy)


@cache
def _look_up() -> "DictionaryLookupStrategy":
    from simplemma.strategies import DictionaryLookupStrategy

    return DictionaryLookupStrategy(_word_lists())


@lru_cache(maxsize=2**16)
def lemma(term: str, lang: str) -> str:
    """The lemma of a normalised word; a phrase, or a word of a language without rules, is its own."""
    code = _code(lang)
    if not term or " " in term or not code:
        return term
    if lang == "de" and listed_lemma(term.capitalize(), lang) == term.capitalize():
        return normalise(term, lang)  # in lower case the noun Dose would be taken for a form of dosen
    return normalise(_lemmatizer().lemmatize(term, code), lang)


def listed_lemma(word: str, lang: str) -> str | None:
    """The lemma in the lemmatiser's own word list, with its capitals; None if that lacks the word."""
    code = _code(lang)
    return _look_up().get_lemma(word, code) if word and code else None


@cache
def _code(lang: str) -> str | None:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _SIMPLEMMA_CODES.get(lang, lang)
    return code if code in SUPPORTED_LANGUAGES else None
