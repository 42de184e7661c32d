"""The verb behind `audit gaps`."""

from dataclasses import dataclass

from graphtrans.api.checks import check_counts
from graphtrans.api.handle import Handle
from graphtrans.api.results import Rows
from graphtrans.evaluation.trails import STRAY_LINK_RATE
from graphtrans.ranking.answers import resolve_method

_WORDS_SHOWN = 5
_COMMON_TERMS = 1_000_000
"""A large wiki's rarer terms are most of its graph, and add next to nothing to the costliest gaps."""


@dataclass(frozen=True)
class Gap:
    article: str
    """A source article without a counterpart in the target language."""
    uses: int
    """The uses of words in running text that a counterpart would give a path."""
    links: int
    words: list[str]
    """Those that gain the most uses."""


def audit_gaps(handle: Handle, *, source: str, target: str, top: int = 20) -> Rows[Gap]:
    """The missing interwiki links that cost most. A word's uses are shared among its articles as its links are."""
    import polars as pl

    from graphtrans.graph.vocabulary import uses_at_rank

    check_counts(top=top)
    pair = handle.pair(source, target)
    resolve_method(pair, "links")
    too_rare = uses_at_rank(pair.snapshot, pair.source, _COMMON_TERMS + 1)
    least = {"min_uses": too_rare + 1, "min_link_rate": STRAY_LINK_RATE}
    found = pair.graph.frame("gaps", pair.source, target=pair.target, **least)
    gaps = (
        found.sort(-pl.col("uses").round(6), "source")
        .group_by("article")
        .agg(
            pl.sum("uses").round(6).round().cast(pl.Int64),
            pl.sum("links"),
            words=pl.col("source").str.strip_prefix(f"{pair.source}:").head(_WORDS_SHOWN),
        )
        .sort(-pl.col("uses"), "article")
    )
    return Rows(Gap(*row) for row in gaps.head(top).rows())
