"""Judges a scored dictionary as a whole."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field

import numpy as np

from graphtrans.evaluation.metrics import Bin, calibration, running_totals

WordPair = tuple[str, str]


@dataclass(frozen=True)
class RankPrecision:
    rank: int
    precision: float
    """Of the judged pairs down to this rank."""


@dataclass(frozen=True)
class DictionaryAccuracy:
    gold: int
    pairs: int
    judged: int
    """The pairs whose two words both occur in the gold file, which is silent about the rest."""
    recall: float
    average_precision: float
    best_f1: float
    recall_at_90: float
    """The most recall at which 90% of the judged pairs are right."""
    by_rank: list[RankPrecision] = field(metadata={"detail": True})
    """Among the best 10, 100, 1,000 ... judged pairs. A tie is kept whole, so a rank may be higher."""
    curve: list[tuple[float, float]] = field(metadata={"detail": True}, repr=False)
    """Recall and precision."""
    bins: list[Bin] = field(metadata={"detail": True}, repr=False)
    """Empty unless all scores lie between 0 and 1."""


def judge_dictionary(gold: Set[WordPair], scored: Mapping[WordPair, float]) -> DictionaryAccuracy:
    sources, targets = {source for source, _ in gold}, {target for _, target in gold}
    judged = [pair for pair in scored if pair[0] in sources and pair[1] in targets]
    scores, right = [scored[pair] for pair in judged], [pair in gold for pair in judged]
    kept, hits = running_totals(scores, right)
    precision, recall = hits / kept, hits / len(gold)
    cuts = [*(10**power for power in range(1, 9) if 10**power < len(judged)), *kept[-1:]]
    return DictionaryAccuracy(
        gold=len(gold),
        pairs=len(scored),
        judged=len(judged),
        recall=float(recall.max(initial=0)),
        average_precision=float(precision @ np.diff(recall, prepend=0)),
        best_f1=float((2 * hits / (kept + len(gold))).max(initial=0)),
        recall_at_90=float(recall[precision >= 0.9].max(initial=0)),
        by_rank=[
            RankPrecision(int(kept[at]), float(precision[at]))
            for at in np.unique(np.searchsorted(kept, cuts))
        ],
        curve=list(zip(recall.tolist(), precision.tolist(), strict=True)),
        bins=calibration(scores, right) if are_probabilities(scores) else [],
    )


def are_probabilities(scores: list[float]) -> bool:
    return all(0 <= score <= 1 for score in scores)
