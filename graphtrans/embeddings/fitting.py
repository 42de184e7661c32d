"""Fits a map on seed pairs, lets it find more pairs by itself, and tests it on seeds that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphtrans.embeddings.arrays import Floats, Ints
from graphtrans.embeddings.cells import nearest_in_cells
from graphtrans.embeddings.solvers import SOLVERS, Kind
from graphtrans.embeddings.space import CSLS_NEIGHBOURS, REFERENCE_WORDS, Projection, Retrieval, Side, Space
from graphtrans.embeddings.vectors import Vectors
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.progress import Reporter

MIN_SEEDS = 10
_HELD_OUT = 400
_ENOUGH_TO_HOLD_OUT = 50
_MAKRAI_SEEDS, _MAKRAI_HELD_OUT = 5000, 1000
_MAX_SEEDS = 50_000
_LEARNING_WORDS = (4000, 4000, 6000, 6000, 8000)
_COMMON_WORDS = 5000
_MANY_GIVEN_SEEDS = 3000
_GOOD_ENOUGH = 0.7


@dataclass(frozen=True, slots=True)
class Seed:
    source: str
    target: str
    origin: str
    """`file` for a pair that the user gave; else `graph`, `direct`, `triangles` or `spelling`."""

    def reversed(self) -> "Seed":
        return Seed(self.target, self.source, self.origin)


@dataclass(frozen=True)
class Recipe:
    kind: Kind = "whitened"
    retrieval: Retrieval = "csls"
    self_learning: bool | None = None
    """None: unless thousands of pairs from a file or a dictionary give a good map without it."""
    preset: str | None = None
    """`makrai` fits on the commonest 5,000 seeds only, tests on the next 1,000, and does not centre."""


@dataclass(frozen=True)
class Fit:
    space: Space
    seeds: list[Seed]
    """Those that the map has learnt from."""
    learnt: int
    """How many pairs self-learning added."""
    held_out: int
    accuracy: float | None
    accuracy_at_5: float | None


def fit_map(
    source: Vectors, target: Vectors, seeds: Sequence[Seed], recipe: Recipe, reporter: Reporter | None = None
) -> Fit:
    """The space is not measured yet: call `prepare` on it before many queries."""
    seeds = _usable(source, target, seeds)
    is_makrai = recipe.preset == "makrai"
    fitted, tested = _split_as_makrai(seeds) if is_makrai else _split(seeds)
    solver = _Solver(source, target, recipe)
    learnt: Ints = np.empty((0, 2), np.int64)
    space = solver.solve(fitted, learnt)
    given = sum(seed.origin in ("file", "direct") for seed in seeds)
    hits = _accuracy(space, tested) if recipe.self_learning is None and given >= _MANY_GIVEN_SEEDS else None
    if recipe.self_learning is not False and not (hits and hits[0] >= _GOOD_ENOUGH):
        hits = None
        with (reporter or Reporter()).task("Self-learning", len(_LEARNING_WORDS)) as advance:
            for words in _LEARNING_WORDS:
                learnt = mutual_pairs(space, words)
                space = solver.solve(fitted, learnt)
                advance(1)
    at_1, at_5 = hits or _accuracy(space, tested) or (None, None)
    if not is_makrai:
        space, fitted = solver.solve(seeds, learnt), seeds
    return Fit(space, fitted, len(learnt), len({seed.source for seed in tested}), at_1, at_5)


class _Solver:
    def __init__(self, source: Vectors, target: Vectors, recipe: Recipe) -> None:
        self.sides, self.recipe = (source, target), recipe
        self.means = [
            side.matrix[:REFERENCE_WORDS].mean(axis=0) * (recipe.preset != "makrai") for side in self.sides
        ]

    def _rows(self, seeds: Sequence[Seed]) -> Ints:
        source, target = self.sides
        return np.column_stack(
            [source.rows([s.source for s in seeds]), target.rows([s.target for s in seeds])]
        )

    def solve(self, seeds: Sequence[Seed], learnt: Ints) -> Space:
        rows = np.vstack([self._rows(seeds), learnt])
        # Most of the graph's seeds are rare names, whose vectors are poor: they must not drown the rest.
        from_graph = np.flatnonzero([seed.origin == "graph" for seed in seeds])
        weights = np.ones((len(rows), 1), np.float32)
        weights[from_graph, 0] = np.sqrt(np.minimum(1, _COMMON_WORDS / (rows[from_graph].max(axis=1) + 1)))
        centred = [
            (side.matrix[at] - mean) * weights
            for side, at, mean in zip(self.sides, rows.T, self.means, strict=True)
        ]
        matrices = SOLVERS[self.recipe.kind](*centred)
        source, target = (
            Side(side, Projection(mean, matrix.astype(np.float32)))
            for side, mean, matrix in zip(self.sides, self.means, matrices, strict=True)
        )
        return Space(source, target, self.recipe.retrieval)


def _usable(source: Vectors, target: Vectors, seeds: Sequence[Seed]) -> list[Seed]:
    """Each pair with two vectors once, under its first origin, the commonest source words first."""
    first = {(s.source, s.target): s for s in reversed(seeds) if s.source in source and s.target in target}
    if len(first) < MIN_SEEDS:
        raise GraphtransError(
            f"Only {len(first)} of {len(seeds):,} seed pairs have a vector in both {source.lang} and "
            f"{target.lang}, and a map needs {MIN_SEEDS}, better thousands. Give more with `--seed FILE`."
        )
    in_order = list(first.values())[::-1]
    return sorted(in_order, key=lambda seed: source.row[seed.source])[:_MAX_SEEDS]


def _split(seeds: list[Seed]) -> tuple[list[Seed], list[Seed]]:
    """Holds out every fifth of the commonest source words that have a seed from better evidence than spelling."""
    words = list(dict.fromkeys(seed.source for seed in seeds if seed.origin != "spelling"))
    held = set(words[4::5][:_HELD_OUT]) if len(words) >= _ENOUGH_TO_HOLD_OUT else set()
    return [s for s in seeds if s.source not in held], [
        s for s in seeds if s.source in held and s.origin != "spelling"
    ]


def _split_as_makrai(seeds: list[Seed]) -> tuple[list[Seed], list[Seed]]:
    """One pair a word is fitted on. Too few seeds are split five to one as well."""
    firsts = list({seed.source: seed for seed in reversed(seeds)}.values())[::-1]
    cut = min(_MAKRAI_SEEDS, len(firsts) * 5 // 6)
    held = {seed.source for seed in firsts[cut : cut + _MAKRAI_HELD_OUT]}
    return firsts[:cut], [seed for seed in seeds if seed.source in held]


def mutual_pairs(space: Space, words: int) -> Ints:
    """Among the commonest words, the rows that are each other's best by CSLS."""
    left, right = (side.project(side.vectors.matrix[:words]) for side in (space.source, space.target))
    forward, forward_cosines = nearest_in_cells(left, right, CSLS_NEIGHBOURS)
    backward, backward_cosines = nearest_in_cells(right, left, CSLS_NEIGHBOURS)
    targets = _best_by_csls(forward, forward_cosines, backward_cosines.mean(axis=1))
    sources = _best_by_csls(backward, backward_cosines, forward_cosines.mean(axis=1))
    mutual = np.flatnonzero(sources[targets] == np.arange(len(left)))
    return np.column_stack([mutual, targets[mutual]])


def _best_by_csls(rows: Ints, cosines: Floats, radii: Floats) -> Ints:
    best: Ints = rows[np.arange(len(rows)), np.argmax(2 * cosines - radii[rows], axis=1)]
    return best


def _accuracy(space: Space, tested: list[Seed]) -> tuple[float, float] | None:
    """Hit@1 and hit@5 over the whole target vocabulary."""
    if not tested:
        return None
    source, target = space.source, space.target
    if space.retrieval != "csls":
        target.abridge()
    words = list(dict.fromkeys(seed.source for seed in tested))
    right = {(seed.source, target.vectors.row[seed.target]) for seed in tested}
    rows = space.retrieve(source.project(source.vectors.lookup(words)), 5)[0]
    hits = np.array(
        [[(word, row) in right for row in found] for word, found in zip(words, rows.tolist(), strict=True)]
    )
    return float(hits[:, 0].mean()), float(hits.any(axis=1).mean())
