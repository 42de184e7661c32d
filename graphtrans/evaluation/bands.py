"""The thesis's four frequency bands."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import TYPE_CHECKING

from graphtrans.embeddings.vectors import has_vectors, open_vectors
from graphtrans.methods.candidates import Pair

if TYPE_CHECKING:
    import polars as pl

BANDS = ("top 1,000", "1,000 to 10,000", "10,000 to 100,000", "rarer or unseen")
LIMITS = (1_000, 10_000, 100_000)


def words_by_frequency(pair: Pair, most: int | None = None, min_uses: int = 1) -> "pl.Series":
    """The source language's words, commonest first: by its wiki, else by its vectors. Empty without either."""
    import polars as pl

    from graphtrans.graph.vocabulary import commonest_terms

    words = commonest_terms(pair.snapshot, pair.source, most, min_uses)["text"]
    if len(words) or not has_vectors(pair.snapshot, pair.source):
        return words
    vectors = open_vectors(pair.snapshot, pair.source)
    return pl.Series(vectors.words).filter((vectors.counts == 0) | (vectors.counts >= min_uses))[:most]


def band_at(place: int) -> str:
    return BANDS[bisect_right(LIMITS, place)]


def bands_of(pair: Pair, words: Iterable[str]) -> dict[str, str]:
    """A word that the corpus lacks is in the last band. Empty if there is no corpus."""
    places = {word: place for place, word in enumerate(words_by_frequency(pair, LIMITS[-1]))}
    return {word: band_at(places.get(word, LIMITS[-1])) for word in words} if places else {}
