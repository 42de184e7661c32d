"""Sums and maxima within groups of rows, in numpy: one word must not wait for polars to be imported."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
K = TypeVar("K", bound=Hashable)


def numbered(keys: Iterable[K]) -> tuple[list[K], Array]:
    """The distinct keys in their order of appearance, and each row's place among them."""
    places: dict[K, int] = {}
    at = np.fromiter((places.setdefault(key, len(places)) for key in keys), np.int64)
    return list(places), at


def sums(groups: Array, values: Array, size: int = 0) -> Array:
    return np.bincount(groups, np.asarray(values, float), size).astype(float)


def maxima(groups: Array, values: Array, size: int = 0) -> Array:
    """NaN for a group without any number."""
    result = np.full(max(size, groups.max(initial=-1) + 1), np.nan)
    np.fmax.at(result, groups, np.asarray(values, float))
    return result


def ranks(groups: Array, values: Array) -> Array:
    """Each row's place in its group, from 0 for the highest value. Of equals the earlier row comes first."""
    order = np.lexsort((-values, groups))
    result = np.empty(len(groups), np.int64)
    result[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return result


def best_of_others(groups: Array, values: Array) -> Array:
    """For each row, the highest value among the other rows of its group; NaN if there is none."""
    is_best = ranks(groups, values) == 0
    best, second = maxima(groups, values), maxima(groups, np.where(is_best, np.nan, values))
    return np.where(is_best, second[groups], best[groups])


def rounded(values: Array) -> Array:
    """To single precision, because the engines add floats in different orders."""
    return values.astype(np.float32).astype(float)
