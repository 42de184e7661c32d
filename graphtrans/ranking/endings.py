"""Agreement in inflection: which endings go together, learnt from the pairs that the map is sure of."""

from collections.abc import Sequence

import numpy as np

from graphtrans.embeddings.arrays import Floats, Ints

_SMOOTHING = 1.0


def inflection(word: str, lemma: str) -> str:
    """The last two letters, and whether they are the lemma's."""
    return word[-2:] + ("=" if word == lemma else "+")


def change(word: str, lemma: str) -> str:
    """The end of what the form adds to its lemma's stem: `s` for cats, nothing for cat."""
    stem = next((i for i, (a, b) in enumerate(zip(word, lemma, strict=False)) if a != b), len(lemma))
    return word[stem:][-3:]


def suffix(word: str, lemma: str) -> str:
    """The lemma's end, which often tells its part of speech."""
    return lemma[-3:]


ENDINGS = {"inflection": inflection, "change": change, "suffix": suffix}


class Agreement:
    """How much more often two endings meet in the known pairs than by chance, as a logarithm."""

    def __init__(self, source_endings: Sequence[str], target_endings: Sequence[str]) -> None:
        self._numbers: tuple[dict[str, int], dict[str, int]] = ({}, {})
        left, right = (
            np.array([numbers.setdefault(ending, len(numbers)) for ending in endings], np.int64)
            for numbers, endings in zip(self._numbers, (source_endings, target_endings), strict=True)
        )
        # One more slot on each side stands for an ending that was never seen.
        self._totals = [np.append(np.bincount(side), 0) for side in (left, right)]
        self._width = len(self._totals[1])
        cells, counts = np.unique(left * self._width + right, return_counts=True)
        self._cells, self._counts = np.append(cells, np.iinfo(np.int64).max), np.append(counts, 0)
        self._size = max(len(left), 1)

    def between(
        self, sources: Sequence[str], targets: Sequence[str], source_at: Ints, target_at: Ints
    ) -> Floats:
        left, right = (
            np.array([numbers.get(ending, len(numbers)) for ending in endings], np.int64)[at]
            for numbers, endings, at in zip(
                self._numbers, (sources, targets), (source_at, target_at), strict=True
            )
        )
        cells = left * self._width + right
        places = np.searchsorted(self._cells, cells)
        seen = np.where(self._cells[places] == cells, self._counts[places], 0)
        expected = self._totals[0][left] * self._totals[1][right] / self._size
        return np.asarray(np.log((seen + _SMOOTHING) / (expected + _SMOOTHING)))
