"""Accuracy of ranked answers, with intervals, and how far their scores can be trusted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

DEPTH = 10
"""Answers below this rank do not count, as in the thesis."""
UNANSWERED = -1
RESAMPLES = 2000

_RANKS = np.arange(UNANSWERED, DEPTH + 1)
_MEASURES = {
    "coverage": _RANKS != UNANSWERED,
    **{f"hit_at_{k}": (_RANKS >= 1) & (k >= _RANKS) for k in (1, 5, DEPTH)},
    "mrr": (_RANKS >= 1) / np.maximum(_RANKS, 1),
}


@dataclass(frozen=True)
class Accuracy:
    method: str
    group: str
    """Which gold words: `all`, a frequency band, and so on."""
    match: str
    """`exact`, `lemma` (another form of the right word is right too) or `judged`."""
    words: int
    coverage: float
    hit_at_1: float
    low: float
    high: float
    """The 95% bootstrap interval of `hit_at_1`."""
    hit_at_5: float
    hit_at_10: float
    mrr: float
    calibration_error: float | None
    """None where the method's scores are no probabilities."""
    intervals: dict[str, tuple[float, float]] = field(metadata={"detail": True}, repr=False)


@dataclass(frozen=True)
class Bin:
    """First answers with about the same score."""

    answers: int
    score: float
    right: float


def rank_of(answers: Sequence[str], right: Collection[str]) -> int:
    """From 1; 0 if no answer down to `DEPTH` is right."""
    return next(
        (n for n, answer in enumerate(answers[:DEPTH], 1) if answer in right), 0 if answers else UNANSWERED
    )


def accuracy(
    method: str, group: str, match: str, ranks: Sequence[int], error: float | None = None
) -> Accuracy:
    """Resampling words only changes how many have each rank, so those counts are drawn directly."""
    size = len(ranks)
    shares = np.bincount(np.asarray(ranks) - UNANSWERED, minlength=len(_RANKS)) / size
    resampled = np.random.default_rng(0).multinomial(size, shares, RESAMPLES) / size
    values = {name: float(shares @ worth) for name, worth in _MEASURES.items()}
    bounds = np.quantile(resampled @ np.column_stack(list(_MEASURES.values())), [0.025, 0.975], axis=0)
    intervals = {name: (low, high) for name, (low, high) in zip(_MEASURES, bounds.T.tolist(), strict=True)}
    low, high = intervals["hit_at_1"]
    return Accuracy(
        method, group, match, size, low=low, high=high, calibration_error=error, intervals=intervals, **values
    )


def calibration(scores: Sequence[float], right: Sequence[bool]) -> list[Bin]:
    """Ten bins of equal width, without the empty ones."""
    values, verdicts = np.asarray(scores, float), np.asarray(right, float)
    places = np.minimum((values * 10).astype(int), 9)
    return [
        Bin(
            int((places == at).sum()),
            float(values[places == at].mean()),
            float(verdicts[places == at].mean()),
        )
        for at in np.unique(places)
    ]


def calibration_error(bins: Sequence[Bin]) -> float | None:
    """The expected calibration error: how far, on average, a score is from the share that is right."""
    total = sum(part.answers for part in bins)
    return sum(part.answers * abs(part.score - part.right) for part in bins) / total if total else None


def running_totals(scores: Sequence[float], right: Sequence[bool]) -> tuple[np.ndarray, np.ndarray]:
    """How many are kept, and how many of those are right, at each threshold from the highest score down."""
    values = np.asarray(scores, float)
    order = np.argsort(-values, kind="stable")
    last_of_ties = np.flatnonzero(np.diff(values[order], append=-np.inf))
    return last_of_ties + 1, np.cumsum(np.asarray(right, int)[order])[last_of_ties]
