"""What the ranker knows about one language's words: lemmas, related forms, frequency and spelling."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphtrans.embeddings.arrays import Floats, Ints
from graphtrans.embeddings.vectors import Vectors
from graphtrans.methods.spelling import consonants, sounds, transliterate

SPELLED_WORDS = 60_000
"""Look-alikes are sought among this many of the commonest words."""


@dataclass(frozen=True)
class Words:
    """Facts about some distinct words, each list or array in their order. NaN is unknown."""

    texts: list[str]
    lemmas: list[str]
    spellings: dict[str, list[str]]
    """Ever rougher forms: `letters`, `sounds`, `consonants`, and `lemma_sounds`."""
    numbers: dict[str, Floats]


class Lexicon:
    """Without vectors it knows no word, and every word is its own lemma."""

    def __init__(self, vectors: Vectors | None) -> None:
        self.vectors = vectors

    def lemma(self, word: str) -> str:
        vectors = self.vectors
        return vectors.lemmas[vectors.row[word]] if vectors and word in vectors else word

    def spelling(self, word: str) -> str:
        vectors = self.vectors
        return vectors.spellings[vectors.row[word]] if vectors and word in vectors else word

    def forms(self, word: str, k: int) -> list[str]:
        """The k commonest words with this word's lemma."""
        if not self.vectors or word not in self.vectors:
            return []
        order, starts = self._by_family
        family = self._families[self.vectors.row[word]]
        return [self.vectors.words[row] for row in order[starts[family] : starts[family + 1]][:k].tolist()]

    def describe(self, texts: list[str], lemmas: Sequence[str] | None = None) -> Words:
        lemmas = list(lemmas or map(self.lemma, texts))
        letters = transliterate(texts)
        heard = sounds(letters)
        spellings = {
            "letters": letters,
            "sounds": heard,
            "consonants": consonants(heard),
            "lemma_sounds": sounds(transliterate(lemmas)),
        }
        numbers = {
            "length": np.array([len(text) for text in letters], np.float32),
            "words": np.array([text.count(" ") + 1 for text in texts], np.float32),
            "inflected": np.array([a != b for a, b in zip(texts, lemmas, strict=True)], np.float32),
            "capital": np.array([self.spelling(text) != text for text in texts], np.float32),
        }
        return Words(texts, lemmas, spellings, numbers | self._frequencies(texts))

    def _frequencies(self, texts: list[str]) -> dict[str, Floats]:
        """Logarithms. An imported file has no counts, and its order is kept apart, as the weak hint it is."""
        if not self.vectors:
            return {}
        rows = self.vectors.rows(texts)
        if not self._total:
            return {"row": np.log10(np.where(rows < 0, len(self.vectors), rows) + 10)}
        counts = np.where(rows < 0, 0, self.vectors.counts[rows]) + 1
        family = np.where(rows < 0, 0, self._family_counts[self._families[rows]]) + 1
        return {
            "count": np.log10(np.minimum(counts, 300)),  # past this a vector is about as good as it gets
            "frequency": np.log10(counts / self._total * 1e9),
            "lemma_frequency": np.log10(family / self._total * 1e9),
            "form_share": np.log10(counts / family),
        }

    @cached_property
    def sounds(self) -> list[str]:
        return sounds(self.vectors.ascii[:SPELLED_WORDS]) if self.vectors else []

    @cached_property
    def _total(self) -> int:
        return int(self.vectors.counts.sum()) if self.vectors else 0

    @cached_property
    def _families(self) -> Ints:
        numbers: dict[str, int] = {}
        lemmas = self.vectors.lemmas if self.vectors else []
        return np.fromiter(map(numbers.setdefault, lemmas, range(len(lemmas))), np.int64, len(lemmas))

    @cached_property
    def _family_counts(self) -> Floats:
        return np.bincount(self._families, self.vectors.counts if self.vectors else None).astype(np.float64)

    @cached_property
    def _by_family(self) -> tuple[Ints, Ints]:
        sizes = np.bincount(self._families)
        return np.argsort(self._families, kind="stable"), np.concatenate([[0], np.cumsum(sizes)])
