"""The thesis's four frequency bands."""

from bisect import bisect_right
from collections.abc import Iterable

from graphtrans.embeddings.vectors import has_vectors, open_vectors
from graphtrans.graph.tables import WIKIS, scan_table
from graphtrans.methods.candidates import Pair

BANDS = ("top 1,000", "1,000 to 10,000", "10,000 to 100,000", "rarer or unseen")
LIMITS = (1_000, 10_000, 100_000)


def words_by_frequency(pair: Pair, min_uses: int = 1) -> list[str]:
    """The source language's words, commonest first: by its wiki, else by its vectors. Empty without either."""
    import polars as pl

    snapshot = pair.snapshot
    terms = scan_table(snapshot, "Term", [WIKIS] if WIKIS in snapshot else [])
    used = terms.filter(pl.col("lang") == pair.source, pl.col("uses") >= min_uses)
    words = used.sort(-pl.col("uses"), "text").select("text").collect()["text"].to_list()
    if words or not has_vectors(snapshot, pair.source):
        return words
    vectors = open_vectors(snapshot, pair.source)
    return [word for word, uses in zip(vectors.words, vectors.counts, strict=True) if not 0 < uses < min_uses]


def band_at(place: int) -> str:
    return BANDS[bisect_right(LIMITS, place)]


def bands_of(pair: Pair, words: Iterable[str]) -> dict[str, str]:
    """A word that the corpus lacks is in the last band. Empty if there is no corpus."""
    places = {word: place for place, word in enumerate(words_by_frequency(pair)[: LIMITS[-1]])}
    return {word: band_at(places.get(word, LIMITS[-1])) for word in words} if places else {}
