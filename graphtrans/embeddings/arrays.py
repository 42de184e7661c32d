"""Row-wise arithmetic on matrices that may be too large to multiply at once."""

from collections.abc import Iterator
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

BLOCK_CELLS = 2**24
_QUERIES_AT_ONCE = 256


def unit(matrix: Floats) -> Floats:
    """The rows at length one; a row of zeros stays so."""
    scaled: Floats = matrix / np.maximum(lengths(matrix), 1e-12)[..., None]
    return scaled.astype(np.float32, copy=False)


def lengths(matrix: Floats) -> Floats:
    result: Floats = np.sqrt(np.einsum("...i,...i->...", matrix, matrix))
    return result


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Runs of rows, each small enough to hold at this width."""
    step = max(1, BLOCK_CELLS // max(width, 1))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def top_columns(scores: Floats, k: int) -> Ints:
    """Each row's k highest columns, best first."""
    rows, width = scores.shape
    size = isqrt(width // max(k, 1))
    if size < 4:
        return np.argsort(-scores, axis=1, kind="stable")[:, :k]
    # The k best cells lie in the k groups with the highest maxima, and a maximum is much cheaper than a sort.
    groups = width // size
    maxima = scores[:, : groups * size].reshape(rows, size, groups).max(axis=1)
    best = np.argpartition(maxima, -k, axis=1)[:, -k:]
    grouped = (best[:, None, :] + groups * np.arange(size)[:, None]).reshape(rows, k * size)
    rest = np.broadcast_to(np.arange(groups * size, width), (rows, width % size))
    columns = np.hstack([grouped, rest])
    chosen = np.argpartition(np.take_along_axis(scores, columns, axis=1), -k, axis=1)[:, -k:]
    columns = np.sort(np.take_along_axis(columns, chosen, axis=1), axis=1)
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1)


def _queries_at_once(rows: int) -> int:
    return max(1, min(_QUERIES_AT_ONCE, 4 * BLOCK_CELLS // max(rows, 1)))


def nearest(
    queries: Floats, matrix: Floats, k: int, scale: Floats | None = None, shift: Floats | None = None
) -> tuple[Ints, Floats]:
    """For each query the k rows with the highest `(query . row + its offset) * scale - shift`, and those scores.

    A query that is one longer than the matrix's rows has its offset last.
    """
    width = matrix.shape[1]
    k = min(k, len(matrix))
    rows, values = np.empty((len(queries), k), np.int64), np.empty((len(queries), k), np.float32)
    # One buffer serves all the blocks: fresh memory would take a fifth of the time.
    buffer = np.empty((min(len(queries), _queries_at_once(len(matrix))), len(matrix)), np.float32)
    for start in range(0, len(queries), max(len(buffer), 1)):
        block = slice(start, start + len(buffer))
        scores = np.matmul(queries[block, :width], matrix.T, out=buffer[: len(queries[block])])
        if queries.shape[1] > width:
            scores += queries[block, width:]
        if scale is not None:
            scores *= scale
        if shift is not None:
            scores -= shift
        rows[block] = top_columns(scores, k)
        values[block] = np.take_along_axis(scores, rows[block], axis=1)
    return rows, values
