"""Three ways to bring paired vectors together. Each takes the seeds' rows and gives both sides' matrices."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from graphtrans.embeddings.arrays import Floats

Kind = Literal["least-squares", "orthogonal", "whitened"]

_SHRINKAGE = 0.25


def least_squares(source: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Mikolov et al. 2013."""
    return np.linalg.lstsq(source, target, rcond=1e-5)[0], np.eye(target.shape[1])


def orthogonal(source: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Xing et al. 2015."""
    left, _, right = np.linalg.svd(source.T @ target, full_matrices=False)
    return left, right.T


def whitened(source: Floats, target: Floats) -> tuple[Floats, Floats]:
    """VecMap's steps (Artetxe et al. 2018): whiten, rotate, and weight each axis by how well the sides agree.

    Its last step, undoing the whitening, is left out: on our vectors that costs accuracy.
    """
    source_white, target_white = _whitening(source), _whitening(target)
    left, correlations, right = np.linalg.svd(
        source_white @ (source.T @ target) @ target_white, full_matrices=False
    )
    return source_white @ left * correlations, target_white @ right.T * correlations


def _whitening(rows: Floats) -> Floats:
    """It shrinks towards doing nothing, the more so where seeds are few for the dimensions."""
    variances, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    shrinkage = (_SHRINKAGE + rows.shape[1] / len(rows)) * variances.mean()
    matrix: Floats = (axes / np.sqrt(np.abs(variances) + shrinkage + 1e-12)) @ axes.T
    return matrix


SOLVERS: dict[Kind, Callable[[Floats, Floats], tuple[Floats, Floats]]] = {
    "least-squares": least_squares,
    "orthogonal": orthogonal,
    "whitened": whitened,
}
