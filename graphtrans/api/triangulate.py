"""The verbs `triangulate` and `audit_pivots`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from heapq import merge
from math import isnan
from typing import TYPE_CHECKING, Literal, get_args

from graphtrans.api.checks import check_counts
from graphtrans.api.handle import Handle
from graphtrans.api.results import DETAIL, Rows
from graphtrans.methods.candidates import Pair
from graphtrans_loaders.errors import UsageError

if TYPE_CHECKING:
    from graphtrans.ranking.triangulation import Triangulation

Score = Literal["auto", "count", "otic", "walk", "map"]

_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class InferredPair:
    source: str
    target: str
    score: float
    pos: str
    """The pivot's, where both legs give one."""
    pivots: list[str]
    """Strongest first. A pair without a single pivot has one of its routes through two: `en:can > hu:tud`.

    A look-alike, which only spelling suggests, has none.
    """
    sense: str = field(default="", metadata=DETAIL)
    path_score: float | None = field(default=None, metadata=DETAIL)
    map_score: float | None = field(default=None, metadata=DETAIL)
    kept: bool = field(default=True, metadata=DETAIL)
    """Whether it is likelier right than wrong, or within the precision that was asked for."""
    accepted: bool = field(default=False, metadata=DETAIL)
    """By a person's verdict."""


@dataclass(frozen=True)
class HarmfulPivot:
    pivot: str
    rejected: int
    kept: int
    examples: list[str]
    """Its least likely triangles."""


def triangulate(
    handle: Handle,
    *,
    source: str,
    target: str,
    via: Sequence[str] = (),
    score: Score = "auto",
    precision: float | None = None,
    save: bool = False,
) -> Rows[InferredPair]:
    """The pairs that one or two pivots join, best first: all that have a score, unless `precision` cuts.

    `auto` adds look-alikes, with scores below 0.5. `save` also stores the others as
    INFERRED edges, those that were not kept included.
    """
    from graphtrans.ranking.triangulation import infer_dictionary, save_inferred

    _check(score, precision)
    with handle.change() if save else nullcontext() as change:
        pair = handle.pair(source, target, via=handle.languages(via))
        result = infer_dictionary(pair, score, precision, with_lookalikes=score == "auto")
        if change is not None:
            save_inferred(change, pair, result, score)
        ranked = merge(_rows(result), _lookalikes(result), key=lambda row: -row.score)
        rows = [row for row in ranked if row.kept or precision is None]
        rows = [*_accepted_elsewhere(pair, result, rows[0].score if rows else 1.0), *rows]
        _summarise(pair, result, score, precision)
    return Rows(rows)


def audit_pivots(
    handle: Handle, *, source: str, target: str, via: Sequence[str] = (), top: int = 20
) -> Rows[HarmfulPivot]:
    """The pivots with the most rejected triangles."""
    from graphtrans.ranking.triangulation import infer_dictionary

    check_counts(top=top)
    result = infer_dictionary(handle.pair(source, target, via=handle.languages(via)))
    paths, pair_at = result.triangles.one, result.triangles.one_at
    kept = Counter(paths["pivot"][result.kept[pair_at]])
    rejected: dict[str, list[int]] = defaultdict(list)
    order = result.scores[pair_at].argsort(kind="stable")
    for row in order[~result.kept[pair_at[order]]].tolist():
        rejected[paths["pivot"][row]].append(row)

    def example(row: int) -> str:
        return f"{paths['source_spelling'][row]} - {paths['spelling'][row]}"

    worst = sorted(rejected, key=lambda pivot: (-len(rejected[pivot]), pivot))[:top]
    return Rows(
        HarmfulPivot(
            pivot, len(rejected[pivot]), kept[pivot], list(map(example, rejected[pivot][:_EXAMPLES]))
        )
        for pivot in worst
    )


def _check(score: str, precision: float | None) -> None:
    from graphtrans.ranking.precision import check_precision

    if score not in get_args(Score):
        raise UsageError(f"There is no score {score!r}. Choose from {', '.join(get_args(Score))}.")
    if precision is not None:
        check_precision(precision)
        if score != "auto":
            raise UsageError(f"--precision needs probabilities, and `{score}` gives none. Use --score auto.")


def _rows(result: Triangulation) -> Iterator[InferredPair]:
    triangles = result.triangles
    order = (-result.scores).argsort(kind="stable")
    shown = order[(result.scores[order] == result.scores[order]) & (result.verdicts[order] != 0)]
    texts = (triangles.best(column) for column in ("source_spelling", "spelling", "pos", "sense"))
    numbers = result.scores, triangles.signals["walk"], result.cosines, result.kept, result.verdicts == 1
    columns = (column[shown].tolist() for column in (*texts, *numbers))
    pivots = triangles.pivots()
    for at, source, target, pos, sense, score, walk, cosine, kept, accepted in zip(
        shown, *columns, strict=True
    ):
        cosine = None if isnan(cosine) else cosine
        yield InferredPair(source, target, score, pos, pivots[at], sense, walk, cosine, kept, accepted)


def _lookalikes(result: Triangulation) -> Iterator[InferredPair]:
    for row in result.lookalikes.iter_rows(named=True):
        yield InferredPair(
            row["source_spelling"], row["target_spelling"], row["score"], row["pos"], [], kept=row["kept"]
        )


def _accepted_elsewhere(pair: Pair, result: Triangulation, best_score: float) -> list[InferredPair]:
    """The pairs that a person has accepted and no pivot gives."""
    from graphtrans.ranking.verdicts import verdicts_of

    accepted = result.verdicts == 1
    found = set(zip(result.triangles.sources[accepted], result.triangles.targets[accepted], strict=True))
    return [
        InferredPair(verdict.source, verdict.target, max(best_score, 1.0), "", [], accepted=True)
        for word, verdicts in sorted(verdicts_of(pair).items())
        for translation, verdict in sorted(verdicts.items())
        if verdict.accepted and (word, translation) not in found
    ]


def _summarise(pair: Pair, result: Triangulation, score: Score, precision: float | None) -> None:
    from graphtrans.ranking.triangulation import measured_precision

    note, total, kept = pair.reporter.note, len(result.kept), int(result.kept.sum())
    alike = result.lookalikes["kept"]
    if precision is not None:
        total, kept = total + len(alike), kept + int(alike.sum())
        note(
            f"Kept {kept:,} of {total:,} pairs. That {precision:.0%} of them are right is the ranker's estimate."
        )
        if measured := measured_precision(pair, result):
            note(
                f"Measured on the {measured[1]:,} that your direct entries can judge, {measured[0]:.0%} are right."
            )
    elif score == "auto":
        note(f"Pivots give {total:,} pairs, and {kept:,} are likelier right than wrong.")
    elif unscored := int((result.scores != result.scores).sum()):
        lack = "a word without a vector" if score == "map" else "only paths through two pivots"
        note(
            f"{unscored:,} of {total:,} pairs have {lack}, and are left out. `--score auto` scores them too."
        )
    if shown := len(alike) if precision is None else int(alike.sum()):
        note(f"{shown:,} pairs without a pivot are look-alikes: only their spelling suggests them.")
