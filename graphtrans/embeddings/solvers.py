"""Three ways to bring paired vectors together. Each takes the seeds' rows and gives both sides' matrices."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from graphtrans.embeddings.arrays import Floats

Kind = Literal["least-squares", "orthogonal", "whitened"]


def least_squares(source: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Mikolov et al. 2013."""
    return np.linalg.lstsq(source, target, rcond=1e-5)[0], np.eye(target.shape[1])


def orthogonal(source: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Xing et al. 2015."""
    left, _, right = np.linalg.svd(source.T @ target, full_matrices=False)
    return left, right.T


def whitened(source: Floats, target: Floats) -> tuple[Floats, Floats]:
    """VecMap's steps (Artetxe et al. 2018): whiten, rotate, weight by correlation, and undo the whitening."""
    (source_white, source_back), (target_white, target_back) = _whitening(source), _whitening(target)
    left, correlations, right = np.linalg.svd(
        source_white @ (source.T @ target) @ target_white, full_matrices=False
    )
    weights = np.sqrt(correlations)
    return (
        source_white @ (left * weights) @ left.T @ source_back @ left,
        target_white @ (right.T * weights) @ right @ target_back @ right.T,
    )


def _whitening(rows: Floats) -> tuple[Floats, Floats]:
    """The matrix and its inverse. Where seeds are few for the dimensions, it shrinks towards doing nothing."""
    variances, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    spread = np.sqrt(np.abs(variances) + variances.mean() * rows.shape[1] / len(rows) + 1e-12)
    return (axes / spread) @ axes.T, (axes * spread) @ axes.T


SOLVERS: dict[Kind, Callable[[Floats, Floats], tuple[Floats, Floats]]] = {
    "least-squares": least_squares,
    "orthogonal": orthogonal,
    "whitened": whitened,
}
