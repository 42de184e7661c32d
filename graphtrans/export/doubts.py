"""The pairs most worth a person's time: those of common words, on which the ranker is least sure."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from graphtrans.export.dictionary import Entry, Equivalent


@dataclass(frozen=True)
class Doubt:
    source: str
    target: str
    score: float
    sense: str
    uses: int
    evidence: list[str]
    """In words, a line each."""
    others: list[str]
    """The headword's other translations."""


def most_doubtful(entries: Iterable[Entry]) -> list[Doubt]:
    """Only machine-made pairs. Frequency counts by its logarithm, or a few function words would fill the day."""
    doubts = [
        Doubt(
            entry.headword, own.target, own.score, own.sense, entry.uses, list(_evidence(own)),
            [other.target for other in entry.translations if other is not own],
        )
        for entry in entries
        for own in entry.translations
        if own.status == "machine"
    ]  # fmt: skip
    return sorted(doubts, key=lambda d: -math.log(2 + d.uses) * d.score * (1 - d.score))


def _evidence(translation: Equivalent) -> Iterator[str]:
    for path in translation.paths:
        if "counterpart" in path:
            counts = f"{path['source_count']:,} and {path['target_count']:,} links"
            yield f"articles {path['article']} = {path['counterpart']}, {counts}"
        elif pivots := path.get("pivot") or path.get("pivots"):
            yield f"through {pivots}"
    cosine = translation.evidence.get("map_cosine", math.nan)
    if not math.isnan(cosine):
        yield f"vectors' cosine {cosine:.2f}"
    if not translation.paths:
        yield "no link or dictionary path"
