"""Nearest neighbours for very many queries: like queries form a cell, which is searched in a few rows only."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from graphtrans.embeddings.arrays import Floats, Ints, nearest, unit

FEWEST_CANDIDATES = 1024
_CANDIDATE_SHARE = 1 / 7
_QUERIES_A_CELL = 64
_MOST_CELLS = 384
_SAMPLED_A_CELL = 24
_ROUNDS = 2


def nearest_in_cells(queries: Floats, matrix: Floats, k: int) -> tuple[Ints, Floats]:
    """As `nearest`, for unit rows. The cosines are exact, but about one neighbour in twenty is missed."""
    from threadpoolctl import threadpool_limits

    if min(len(queries), len(matrix)) < 2 * FEWEST_CANDIDATES:
        return nearest(queries, matrix, k)
    size = max(FEWEST_CANDIDATES, int(_CANDIDATE_SHARE * len(matrix)))
    rows, cosines = np.empty((len(queries), k), np.int64), np.empty((len(queries), k), np.float32)

    def search(members: Ints, closeness: Floats) -> None:
        candidates = np.sort(np.argpartition(closeness, -size)[-size:])
        found, cosines[members] = nearest(queries[members], matrix[candidates], k)
        rows[members] = candidates[found]

    cells = _cells(queries)
    closeness = _centres(queries, cells) @ matrix.T
    # The products are too small for BLAS's own threads, which would also idle while the best are picked.
    with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as threads:
        list(threads.map(search, cells, closeness))
    return rows, cosines


def _cells(points: Floats) -> list[Ints]:
    """The members of each cell, by k-means on a sample."""
    count = min(_MOST_CELLS, len(points) // _QUERIES_A_CELL)
    sample = points[:: max(1, len(points) // (count * _SAMPLED_A_CELL))]
    centres = sample[:: len(sample) // count][:count]
    for _ in range(_ROUNDS):
        centres = _centres(sample, _assigned(sample, centres))
    return _assigned(points, centres)


def _assigned(points: Floats, centres: Floats) -> list[Ints]:
    cell = (points @ centres.T).argmax(axis=1)
    order = np.argsort(cell, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(cell[order])) + 1)


def _centres(points: Floats, cells: list[Ints]) -> Floats:
    return unit(np.array([points[members].sum(axis=0) for members in cells]))
