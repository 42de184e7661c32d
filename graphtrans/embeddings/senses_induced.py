"""Induced senses: clusters of a word's contexts (Huang et al. 2012).

As in Neelakantan et al. 2014, a threshold of similarity decides how many there are.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from graphtrans.embeddings.arrays import Floats, Ints, unit
from graphtrans.embeddings.senses_contexts import UNKNOWN, Weighing, wide
from graphtrans.embeddings.senses_text import Block, Reservoir

MOST_WORDS = 15_000
REACH = 16
MIN_CONTEXTS = 24
_CONTEXTS_A_WORD = 128
_MOST_CLUSTERS = 4
_ROUNDS = 5
_MIN_SHARE = 0.1
_MIN_MEMBERS = 8
ALIKE_FROM = 0.6
"""Clusters whose contexts have this cosine are one sense."""
_MIN_COHESION = 1.45
"""A sense's contexts must be this much more alike than the median word's, or else this alike:"""
_ENOUGH_COHESION = 0.25
_WORDS_AT_ONCE = 250


@dataclass(frozen=True)
class Cluster:
    share: float
    centre: Floats
    """The mean of its contexts' unit vectors."""
    size: int
    window: Ints
    """Its most typical context."""


class InducedSenses:
    """Give it every block of the text, then call `clusters`."""

    def __init__(self, weighing: Weighing, random: np.random.Generator) -> None:
        self.weighing = weighing
        commonest = np.argsort(-weighing.frequencies, kind="stable")[:MOST_WORDS]
        room = np.zeros(len(weighing.vectors), np.int64)
        room[commonest] = _CONTEXTS_A_WORD
        self.reservoir = Reservoir(room, REACH, random)

    def add(self, block: Block) -> None:
        places = np.flatnonzero((block.rows >= 0) & (self.reservoir.room[block.rows] > 0))
        self.reservoir.add(block.rows[places], block, places, places + 1)

    def clusters(self) -> Iterator[tuple[int, list[Cluster]]]:
        """Each word's row, and its clusters with the largest first."""
        rows = np.flatnonzero(self.reservoir.sizes)
        common = np.flatnonzero(self.reservoir.sizes >= MIN_CONTEXTS)
        sample = self._contexts(common[:: 1 + len(common) // _WORDS_AT_ONCE])
        usual = float(np.median([_cohesion(contexts) for _, contexts, _ in sample] or [0]))
        for row, contexts, windows in self._contexts(rows):
            found = cluster(contexts, min(_MIN_COHESION * usual, _ENOUGH_COHESION))
            yield row, [_described(contexts, members, windows) for members in found]

    def _contexts(self, rows: Ints) -> Iterator[tuple[int, Floats, Ints]]:
        sizes = self.reservoir.sizes
        for start in range(0, len(rows), _WORDS_AT_ONCE):
            some = rows[start : start + _WORDS_AT_ONCE]
            windows = self.reservoir.of(some)
            masked = np.where(windows == np.repeat(some, sizes[some])[:, None], UNKNOWN, windows)
            contexts, cuts = self.weighing.many(masked, wide(2 * REACH)), np.cumsum(sizes[some])[:-1]
            yield from zip(some.tolist(), np.split(contexts, cuts), np.split(windows, cuts), strict=True)


def _cohesion(contexts: Floats) -> float:
    """The mean cosine of two different contexts."""
    total, size = contexts.sum(axis=0), len(contexts)
    return float(total @ total - np.sum(contexts**2)) / (size * (size - 1))


def _described(contexts: Floats, members: Ints, windows: Ints) -> Cluster:
    centre = contexts[members].mean(axis=0)
    typical = members[np.argmax(contexts[members] @ centre)]
    return Cluster(len(members) / len(contexts), centre, len(members), windows[typical].copy())


def cluster(contexts: Floats, min_cohesion: float) -> list[Ints]:
    """The members of each sense, the largest first: too many clusters are made, and then merged."""
    if len(contexts) < MIN_CONTEXTS:
        return [np.arange(len(contexts))]
    cosines = contexts @ contexts.T
    np.fill_diagonal(cosines, 0)  # or each context would stay in the cluster that it is part of
    members = _k_means(cosines)
    while members.shape[1] > 1 and (pair := _to_merge(cosines, members, min_cohesion)):
        members[:, pair[0]] += members[:, pair[1]]
        members = np.delete(members, pair[1], axis=1)
    return sorted((np.flatnonzero(column) for column in members.T), key=len, reverse=True)


def _k_means(cosines: Floats) -> Floats:
    """A column of ones and zeros a cluster. It starts in dense places that are unlike each other."""
    close = np.maximum(cosines, 0) ** 2
    density, seeds = close.sum(axis=1), []
    profiles = unit(close)
    for _ in range(_MOST_CLUSTERS):
        seeds.append(int(density.argmax()))
        density = density * (1 - profiles @ profiles[seeds[-1]])
    members = close[:, seeds]
    for _ in range(_ROUNDS):
        pulls = cosines @ members
        pulls /= np.sqrt(np.maximum((members * (pulls + members)).sum(axis=0), 1e-9))
        members = np.eye(_MOST_CLUSTERS, dtype=np.float32)[pulls.argmax(axis=1)]
    return members[:, members.any(axis=0)]


def _to_merge(cosines: Floats, members: Floats, min_cohesion: float) -> tuple[int, int] | None:
    """Two clusters that are alike, or one that is too small or too loose to be a sense and its nearest."""
    sizes = members.sum(axis=0)
    means = members.T @ cosines @ members / np.maximum(np.outer(sizes, sizes) - np.diag(sizes), 1)
    cohesion = np.maximum(means.diagonal(), 1e-3)
    # The cosine that the centres would have without the noise of a small sample.
    alike = means / np.sqrt(np.outer(cohesion, cohesion))
    np.fill_diagonal(alike, -np.inf)
    one, other = np.unravel_index(alike.argmax(), alike.shape)
    if alike[one, other] >= ALIKE_FROM:
        return int(one), int(other)
    is_weak = (sizes < max(_MIN_MEMBERS, _MIN_SHARE * len(members))) | (cohesion < min_cohesion)
    weak = int(is_weak.argmax())
    return (int(alike[weak].argmax()), weak) if is_weak.any() else None
