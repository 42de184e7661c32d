"""A whole dictionary through pivots: every pair's score, and which pairs are kept."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from graphtrans.embeddings.maps import map_part, open_map
from graphtrans.graph.dictionaries import DICTIONARIES, report_oversized
from graphtrans.graph.link_translations import LINK_TRANSLATIONS
from graphtrans.graph.tables import write_table
from graphtrans.methods.candidates import Pair
from graphtrans.methods.direct import direct_pairs
from graphtrans.methods.groups import Array
from graphtrans.methods.pivot import Triangles
from graphtrans.methods.routes import require_pivots
from graphtrans.ranking.answers import has_space
from graphtrans.ranking.lookalikes import as_table, judge_lookalikes
from graphtrans.ranking.precision import kept_at
from graphtrans.ranking.triangles import KEPT_FROM, judge_triangles
from graphtrans.ranking.verdicts import verdicts_of
from graphtrans.workspace.change import Change
from graphtrans.workspace.parts import inferred_part

_ENOUGH_TO_MEASURE = 100


@dataclass(frozen=True)
class Triangulation:
    """Each array has a cell for each pair of `triangles`."""

    triangles: Triangles
    scores: Array
    """NaN for a pair that the chosen score says nothing about."""
    cosines: Array
    kept: Array
    verdicts: Array
    """1 accepted, 0 rejected, NaN not reviewed."""
    lookalikes: pl.DataFrame
    """Further pairs that no pivot joins, if they were asked for, each with its `score` and `kept`."""


def infer_dictionary(
    pair: Pair, score: str = "auto", precision: float | None = None, with_lookalikes: bool = False
) -> Triangulation:
    require_pivots(pair)
    if score == "map":
        open_map(pair.snapshot, pair.source, pair.target)  # refuses before the slow part
    elif score == "auto":
        has_space(pair)  # tells of vectors that are there but cannot be used
    report_oversized(pair.snapshot, pair.reporter)
    with pair.reporter.task("Following pivots"):
        judged = judge_triangles(pair)
    triangles, verdicts = judged.triangles, _verdicts(pair, judged.triangles)
    probability = np.where(np.isnan(verdicts), judged.probability, verdicts)
    alike = pl.DataFrame(schema={"score": float})
    if with_lookalikes:
        alike = judge_lookalikes(pair, as_table(triangles, probability))
    both = np.concatenate([probability, alike["score"].to_numpy()])
    kept, kept_alike = np.split(
        both >= KEPT_FROM if precision is None else kept_at(both, precision), [len(triangles)]
    )
    cosines = judged.features.get("map_cosine", np.full(len(triangles), np.nan)).astype(float)
    counted = np.where(triangles.signals["pivots"] > 0, 1.0, np.nan)
    scores = {
        "auto": probability,
        "count": counted * triangles.signals["pivots"],
        "otic": counted * triangles.signals["otic"],
        "walk": triangles.signals["walk"],
        "map": cosines,
    }[score]
    scores = np.where(verdicts == 1, np.nanmax(scores, initial=1.0), scores)
    return Triangulation(
        triangles, scores, cosines, kept & (verdicts != 0), verdicts, alike.with_columns(kept=kept_alike)
    )


def measured_precision(pair: Pair, result: Triangulation) -> tuple[float, int] | None:
    """Of the kept pairs whose two words the user's direct entries know: the share that they list, and how many."""
    entries = set(direct_pairs(pair))
    sources, targets = {source for source, _ in entries}, {target for _, target in entries}
    kept = zip(result.triangles.sources[result.kept], result.triangles.targets[result.kept], strict=True)
    right = [
        (source, target) in entries for source, target in kept if source in sources and target in targets
    ]
    return (sum(right) / len(right), len(right)) if len(right) >= _ENOUGH_TO_MEASURE else None


def save_inferred(change: Change, pair: Pair, result: Triangulation, score: str) -> None:
    """Rejected pairs are saved too, so that Browser can show both kinds."""
    made_from = DICTIONARIES, LINK_TRANSLATIONS, map_part(change, pair.source, pair.target)
    scored = ~np.isnan(result.scores)
    meta = {
        "languages": [pair.source, pair.target],
        "summary": f"{scored.sum():,} pairs through pivots, scored by {score}; {result.kept[scored].sum():,} kept",
    }
    needs = [part for part in made_from if part and part in change]
    _write_edges(change.create(inferred_part(pair.source, pair.target), meta, needs), pair, result)


def _write_edges(folder: Path, pair: Pair, result: Triangulation) -> None:
    triangles = result.triangles
    edges = {
        "start": pair.ids(triangles.sources),
        "end": [f"{pair.target}:{word}" for word in triangles.targets],
        "score": result.scores,
        "path_score": triangles.signals["walk"],
        "map_score": np.nan_to_num(result.cosines),
        "pivots": [", ".join(pivots) for pivots in triangles.pivots()],
        "kept": result.kept,
    }
    write_table(folder, "INFERRED", pl.LazyFrame(edges).filter(pl.col("score").is_not_nan()))


def _verdicts(pair: Pair, triangles: Triangles) -> Array:
    given, verdicts = verdicts_of(pair), np.full(len(triangles), np.nan)
    reviewed = np.array([word in given for word in triangles.source_words], bool)[triangles.source_at]
    for at in np.flatnonzero(reviewed):
        if verdict := given[triangles.sources[at]].get(triangles.targets[at]):
            verdicts[at] = verdict.accepted
    return verdicts
