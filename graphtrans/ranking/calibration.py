"""The ranker's last step. The trees judge each pair alone; a pair is likelier right when it has no rival."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from graphtrans.embeddings.arrays import Floats, Ints
from graphtrans.ranking.model import sigmoid

_PULL = 5.0  # towards the starting weights, which keeps a fit on a few dozen words sane


def terms(log_odds: Floats, word: Ints, weights: Floats | float = 1.0) -> Floats:
    """For each row its log odds, the logarithm of its share of its word's odds, and 1."""
    odds = np.exp(log_odds)
    return np.column_stack(
        [log_odds, np.log(odds / np.bincount(word, odds * weights)[word]), np.ones(len(odds))]
    )


def fit_calibration(
    rows: Floats, right: NDArray[np.bool_], weights: Floats, start: Sequence[float]
) -> list[float]:
    """Logistic regression on `terms`. The two slopes stay positive, so a word's answers keep their order."""
    from scipy.optimize import minimize

    def loss(factors: Floats) -> tuple[float, Floats]:
        log_odds, moved = rows @ factors, factors - start
        value = weights @ np.logaddexp(0, np.where(right, -log_odds, log_odds)) + _PULL * moved @ moved
        return float(value), rows.T @ (weights * (sigmoid(log_odds) - right)) + 2 * _PULL * moved

    fitted = minimize(loss, start, jac=True, bounds=[(0.05, None), (0, None), (None, None)])
    return [round(float(factor), 4) for factor in fitted.x]
