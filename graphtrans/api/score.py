"""The verb `score`: Makrai's scoring mode."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import isnan
from pathlib import Path

from graphtrans.api.handle import Handle
from graphtrans.api.results import Rows
from graphtrans_loaders.terms import normalise

_PAIRS_A_BATCH = 50_000


@dataclass(frozen=True)
class ScoredPair:
    source: str
    target: str
    score: float | None
    """The cosine under the map; None if a word has no vector."""
    csls: float | None
    """The same, corrected for words that are near everything."""


def score(
    handle: Handle, pairs: str | Path | Iterable[tuple[str, str]], *, source: str, target: str
) -> Rows[ScoredPair]:
    """Scores pairs, or a file of them, in their order."""
    from graphtrans.embeddings.maps import open_map

    pair = handle.pair(source, target)
    space = open_map(pair.snapshot, pair.source, pair.target)
    if isinstance(pairs, str | Path):
        from graphtrans_loaders.sheets import read_pairs

        pairs = read_pairs(pairs, pair.source, pair.target, handle.reporter)
    given = list(pairs)
    rows: Rows[ScoredPair] = Rows()
    for start in range(0, len(given), _PAIRS_A_BATCH):
        batch = given[start : start + _PAIRS_A_BATCH]
        sources, targets = (
            [normalise(s, pair.source) for s, _ in batch],
            [normalise(t, pair.target) for _, t in batch],
        )
        scores = space.score(sources, targets, guess_targets=True)
        for words, cosine, csls in zip(batch, scores.cosine.tolist(), scores.csls.tolist(), strict=True):
            rows.append(ScoredPair(*words, None, None) if isnan(cosine) else ScoredPair(*words, cosine, csls))
    if missing := sum(row.score is None for row in rows):
        handle.reporter.note(
            f"{missing:,} of {len(rows):,} pairs have no score, because a word has no vector."
        )
    return rows
