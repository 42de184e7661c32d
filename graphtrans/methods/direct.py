"""Translation by the entries of the loaded dictionaries."""

import math
from collections import defaultdict
from collections.abc import Sequence

from graphtrans.graph.dictionaries import DICTIONARIES
from graphtrans.graph.protocol import Row
from graphtrans.methods.candidates import Candidate, Pair, Proposals, best_first
from graphtrans_loaders.terms import text_of


def has_direct(pair: Pair) -> bool:
    snapshot, languages = pair.snapshot, " ".join(sorted([pair.source, pair.target]))
    return DICTIONARIES in snapshot and languages in snapshot.meta(DICTIONARIES)["pairs"]


def propose(pair: Pair, words: Sequence[str]) -> Proposals:
    """Scored by how much each side is the other's only translation. Hidden words get nothing."""
    if not has_direct(pair):
        return {}
    entries: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    visible = pair.ids(word for word in words if word not in pair.hidden)
    for row in pair.graph.rows("direct", visible, target=pair.target):
        entries[row["source"]][row["target"]].append(row)
    return {text_of(term): best_first(map(_candidate, rows.values())) for term, rows in entries.items()}


def direct_pairs(pair: Pair) -> list[tuple[str, str]]:
    """All the entries of the two languages but the hidden words', the least ambiguous first."""
    import polars as pl

    if not has_direct(pair):
        return []
    return (
        pair.graph.frame("direct", pair.source, target=pair.target)
        .with_columns(pl.col("source").str.strip_prefix(f"{pair.source}:"))
        .filter(~pl.col("source").is_in(sorted(pair.hidden)))
        .group_by("source", "target")
        .agg(weight=(pl.col("forward").sum() * pl.col("backward").sum()).round(9))
        .sort(-pl.col("weight"), "source", "target")
        .select("source", "target")
        .rows()
    )


def _candidate(entries: list[Row]) -> Candidate:
    best = entries[0]
    forward, backward = (min(sum(entry[way] for entry in entries), 1.0) for way in ("forward", "backward"))
    evidence = {
        "direct_forward": forward,
        "direct_backward": backward,
        "dictionaries": len({entry["dictionary"] for entry in entries}),
    }
    score = math.sqrt(forward * backward)
    return Candidate(best["target"], best["spelling"], score, best["sense"], evidence, entries)
