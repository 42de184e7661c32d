"""Where `--precision` cuts a scored dictionary."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graphtrans_loaders.errors import UsageError


def check_precision(precision: float) -> None:
    if not 0 < precision <= 1:
        raise UsageError(
            f"A precision of {precision:g} is impossible. Give a share between 0 and 1, such as 0.9."
        )


def kept_at(probabilities: ArrayLike, precision: float) -> NDArray[np.bool_]:
    """Marks the longest run of best pairs whose mean probability is at least `precision`."""
    check_precision(precision)
    values = np.asarray(probabilities, np.float64)
    order = np.argsort(-values, kind="stable")
    kept = np.zeros(len(values), bool)
    kept[order] = np.cumsum(values[order] - precision) >= -1e-9
    return kept
