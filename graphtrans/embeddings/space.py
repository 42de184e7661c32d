"""Two languages in one space: who is near whom, corrected for hubs (CSLS, Conneau et al. 2018)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from graphtrans.embeddings.arrays import Floats, Ints, blocks, lengths, nearest, top_columns, unit
from graphtrans.embeddings.cells import nearest_in_cells
from graphtrans.embeddings.vectors import Vectors

Retrieval = Literal["nn", "gc", "csls"]

REFERENCE_WORDS = 15_000
"""A word's surroundings are measured against this many of the other language's commonest words."""
CSLS_NEIGHBOURS = 10
SHORTLIST = 30
MANY_WORDS = 50_000
"""A smaller vocabulary is searched fast enough on all its axes."""
_LEADING_SHARE = 0.95
_SAMPLE_WORDS = 1000


@dataclass(frozen=True)
class Projection:
    mean: Floats
    matrix: Floats

    def __call__(self, vectors: Floats) -> Floats:
        """Unit points in the shared space. A row of zeros, which means no vector, stays so."""
        return unit((vectors - self.mean * vectors.any(axis=-1, keepdims=True)) @ self.matrix)


@dataclass(frozen=True)
class Placed:
    """Words or vectors in the shared space. One without a vector has a point of zeros, and NaN for the rest."""

    points: Floats
    radius: Floats
    """The mean cosine to the ten nearest words of the other language: high for a hub."""
    best: Floats
    """The highest CSLS with any of those ten."""

    def __getitem__(self, index: Ints | slice) -> "Placed":
        return Placed(self.points[index], self.radius[index], self.best[index])


@dataclass(frozen=True)
class Scores:
    """Arrays of one shape, a cell a pair; NaN where a word has no vector."""

    cosine: Floats
    csls: Floats
    source_best: Floats
    target_best: Floats
    """Where `csls` reaches this, the target translates back to the source."""


class Side:
    """One language's half of a shared space. What has not been stored is worked out on demand."""

    other: "Side"
    leading: Floats | None = None
    """What `abridge` gave."""

    def __init__(self, vectors: Vectors, project: Projection, stored: Floats | None = None) -> None:
        self.vectors = vectors
        self.project = project
        self.stored = stored
        """What `measure` gave."""

    def place(self, words: Sequence[str], guess: bool = True) -> Placed:
        rows = self.vectors.rows(words)
        points = self.project(self.vectors.lookup(words, guess))
        radius, best = np.full((2, len(words)), np.nan, np.float32)
        known = (rows >= 0) & (self.stored is not None)
        if self.stored is not None:
            radius[known], best[known] = self.stored[1:, rows[known]]
        if (rest := ~known & points.any(axis=1)).any():
            radius[rest], best[rest] = self._summarised(
                *nearest(points[rest], self.other.reference, CSLS_NEIGHBOURS)
            )
        return Placed(points, radius, best)

    def measure(self) -> Floats:
        """Three rows: each word's scale, radius and best CSLS. This is the slow part of `align`."""
        rest = self.vectors.matrix[REFERENCE_WORDS:]
        parts = [self._summarised(*self._surroundings(rest[block])) for block in blocks(*rest.shape)]
        return np.vstack([self.scale, np.hstack([self._summarised(*self._reference_neighbours), *parts])])

    def abridge(self) -> None:
        """Keeps every word's point on the first axes only, if those nearly decide a cosine, to search there."""
        matrix = self.vectors.matrix
        if len(matrix) < MANY_WORDS:
            return
        own, others = (side.project(side.vectors.matrix[:_SAMPLE_WORDS]) for side in (self, self.other))
        shares = np.cumsum(own.var(axis=0) * others.var(axis=0))
        axes = int(np.searchsorted(shares, _LEADING_SHARE * shares[-1])) + 1
        if axes <= len(shares) // 2:
            first = np.ascontiguousarray(self.project.matrix[:, :axes])
            self.leading = np.empty((len(matrix), axes), np.float32)
            for block in blocks(len(matrix), 16 * matrix.shape[1]):
                self.leading[block] = unit(matrix[block] @ first - self.project.mean @ first)

    def nearest(
        self, points: Floats, k: int, among: int | None = None, shift: Floats | None = None
    ) -> tuple[Ints, Floats]:
        """The k words with the highest cosine less shift."""
        if self.leading is not None and shift is None:
            shortlists = nearest(points[:, : self.leading.shape[1]], self.leading[:among], k + SHORTLIST)[0]
            return self._rescored(points, shortlists, k)
        scale = self.scale[:among]
        shift = None if shift is None else shift[:among]
        return nearest(self._pulled_back(points), self.vectors.matrix[:among], k, scale, shift)

    @cached_property
    def reference(self) -> Floats:
        return self.project(self.vectors.matrix[:REFERENCE_WORDS])

    @cached_property
    def scale(self) -> Floats:
        """What brings each word to length one after the projection."""
        if self.stored is not None:
            return np.asarray(self.stored[0])
        matrix, project = self.vectors.matrix, self.project
        parts = [lengths((matrix[block] - project.mean) @ project.matrix) for block in blocks(*matrix.shape)]
        return np.asarray(1 / np.maximum(np.concatenate(parts), np.float32(1e-12)))

    def radii_of(self, rows: Ints) -> Floats:
        if self.stored is not None:
            return np.asarray(self.stored[1, rows])
        return np.asarray(self._surroundings(self.vectors.matrix[rows])[1].mean(axis=1))

    @cached_property
    def _reference_neighbours(self) -> tuple[Ints, Floats]:
        return nearest_in_cells(self.reference, self.other.reference, CSLS_NEIGHBOURS)

    @cached_property
    def _reference_radii(self) -> Floats:
        if self.stored is not None:
            return np.asarray(self.stored[1, :REFERENCE_WORDS])
        return np.asarray(self._reference_neighbours[1].mean(axis=1))

    def _rescored(self, points: Floats, shortlists: Ints, k: int) -> tuple[Ints, Floats]:
        cosines = np.empty(shortlists.shape, np.float32)
        for block in blocks(len(points), 16 * shortlists.shape[1] * points.shape[1]):
            targets = self.project(self.vectors.matrix[shortlists[block].ravel()])
            cosines[block] = np.einsum(
                "ij,ikj->ik", points[block], targets.reshape(*shortlists[block].shape, -1)
            )
        order = top_columns(cosines, k)
        return np.take_along_axis(shortlists, order, 1), np.take_along_axis(cosines, order, 1)

    def _pulled_back(self, points: Floats) -> Floats:
        """Queries against the stored vectors, with offsets, so that no projected copy has to be kept."""
        queries = points @ self.project.matrix.T
        return np.column_stack([queries, -queries @ self.project.mean])

    def _surroundings(self, vectors: Floats) -> tuple[Ints, Floats]:
        return nearest_in_cells(self.project(vectors), self.other.reference, CSLS_NEIGHBOURS)

    def _summarised(self, rows: Ints, cosines: Floats) -> Floats:
        radius = cosines.mean(axis=1)
        return np.vstack([radius, (2 * cosines - self.other._reference_radii[rows]).max(axis=1) - radius])


class Space:
    """A direction of translation through a shared space."""

    def __init__(self, source: Side, target: Side, retrieval: Retrieval = "csls") -> None:
        self.source, self.target, self.retrieval = source, target, retrieval
        source.other, target.other = target, source

    def measure(self) -> None:
        """Works out every word's surroundings now, so that each later query is a look-up."""
        for side in (self.source, self.target):
            side.stored = side.measure()

    def prepare(self) -> None:
        """Does beforehand what this space's retrieval would need at every query."""
        if self.retrieval == "csls":
            self.measure()
        else:
            self.source.abridge()
            self.target.abridge()

    def top(self, sources: Placed, k: int, among: int | None = None) -> Ints:
        """Each source's k best target rows, of all or of the `among` commonest. -1 if it has no vector."""
        return self.retrieve(sources.points, k, among)[0]

    def retrieve(self, points: Floats, k: int, among: int | None = None) -> tuple[Ints, Floats]:
        """Target rows, best first by this space's retrieval, and their cosines."""
        if self.retrieval == "nn":
            rows, cosines = self.target.nearest(points, k, among)
        elif self.retrieval == "csls" and self.target.stored is not None:
            shift = self.target.stored[1] / 2
            rows, values = self.target.nearest(points, k, among, shift)
            cosines = values + shift[rows]
        else:
            rows, cosines = self._reranked(points, k, among)
        return np.where(points.any(axis=1, keepdims=True), rows, -1), cosines

    def _reranked(self, points: Floats, k: int, among: int | None) -> tuple[Ints, Floats]:
        """Corrects the order of the nearest few, which is much cheaper than measuring every target."""
        rows, cosines = self.target.nearest(points, max(k, SHORTLIST), among)
        if self.retrieval == "gc":
            costs = self.ranks_from_target(rows, cosines) - cosines
        else:
            targets, places = np.unique(rows, return_inverse=True)
            costs = self.target.radii_of(targets)[places.reshape(rows.shape)] - 2 * cosines
        order = np.argsort(costs, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(rows, order, 1), np.take_along_axis(cosines, order, 1)

    def ranks_from_target(self, rows: Ints, cosines: Floats) -> Ints:
        """How many reference words are nearer to each target than its source is (Dinu et al. 2015)."""
        ranks = np.empty(rows.size, np.int64)
        by_target = np.argsort(rows, axis=None)
        for block in blocks(rows.size, REFERENCE_WORDS):
            cells = by_target[block]
            targets, places = np.unique(rows.flat[cells], return_inverse=True)
            rivals = self.target.project(self.target.vectors.matrix[targets]) @ self.source.reference.T
            ranks[cells] = np.count_nonzero(rivals[places] > cosines.flat[cells][:, None] + 1e-5, axis=1)
        return ranks.reshape(rows.shape)

    def score(self, sources: Sequence[str], targets: Sequence[str], guess_targets: bool = False) -> Scores:
        """For pairs of normalised words. Guessing an unknown word's vector loads the lemmatiser."""
        (left, left_at), (right, right_at) = _distinct(sources), _distinct(targets)
        return compare(self.source.place(left), self.target.place(right, guess_targets), left_at, right_at)


def compare(sources: Placed, targets: Placed, source_at: Ints, target_at: Ints) -> Scores:
    """Scores the pairs `sources[source_at[i]]`, `targets[target_at[i]]`."""
    cosine = np.empty(len(source_at), np.float32)
    for block in blocks(len(cosine), 8 * sources.points.shape[1]):
        cosine[block] = np.einsum(
            "ij,ij->i", sources.points[source_at[block]], targets.points[target_at[block]]
        )
    csls = 2 * cosine - sources.radius[source_at] - targets.radius[target_at]
    cosine[np.isnan(csls)] = np.nan
    return Scores(cosine, csls, sources.best[source_at], targets.best[target_at])


def _distinct(words: Sequence[str]) -> tuple[list[str], Ints]:
    places: dict[str, int] = {}
    at = np.array([places.setdefault(word, len(places)) for word in words], np.int64)
    return list(places), at
