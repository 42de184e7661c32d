"""The verb behind `audit gaps`."""

from dataclasses import dataclass

from graphtrans.api.handle import Handle
from graphtrans.api.results import Rows
from graphtrans.evaluation.trails import STRAY_LINK_RATE
from graphtrans.ranking.answers import resolve_method
from graphtrans_loaders.errors import UsageError

_WORDS_SHOWN = 5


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

    if top < 1:
        raise UsageError("--top must be 1 or more.")
    pair = handle.pair(source, target)
    resolve_method(pair, "links")
    found = pair.graph.frame("gaps", pair.source, target=pair.target, min_link_rate=STRAY_LINK_RATE)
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
