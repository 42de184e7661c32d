"""The verbs `evaluate` and `sample`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graphtrans.api.checks import check_counts
from graphtrans.api.handle import Handle
from graphtrans.api.results import Rows
from graphtrans.evaluation.dictionary import DictionaryAccuracy, RankPrecision
from graphtrans.evaluation.experiment import run_experiment
from graphtrans.evaluation.failures import Cause
from graphtrans.evaluation.gold import gold_of, signature
from graphtrans.evaluation.metrics import DEPTH, Accuracy
from graphtrans.evaluation.runs import COPY, usable_methods
from graphtrans.evaluation.sample import SampleRow, draw_sample, score_sample
from graphtrans.evaluation.scores import CauseCount, Findings
from graphtrans.evaluation.thesis import LinkSteps, NeighbourCount
from graphtrans.export.destination import check_destination
from graphtrans.export.sheets import SHEETS
from graphtrans.methods.candidates import Pair
from graphtrans.ranking.answers import Preset, resolve_method
from graphtrans.workspace.scratch import replacing
from graphtrans_loaders.errors import UsageError
from graphtrans_loaders.terms import normalise

File = str | Path


@dataclass(frozen=True)
class MissedWord:
    source: str
    target: str
    """The first answer, if there was any."""
    expected: str
    cause: Cause
    detail: str


@dataclass(repr=False)
class Evaluation(Findings):
    def table(self, name: str) -> tuple[Rows[Any], type]:
        """One table's rows, and their type."""
        whole = [self.dictionary] if self.dictionary else []
        tables: dict[str, tuple[Iterable[Any], type]] = {
            "accuracy": (self.accuracy, Accuracy),
            "steps": (self.steps, LinkSteps),
            "neighbours": (self.neighbours, NeighbourCount),
            "causes": (self.causes, CauseCount),
            "failures": (self.failures, MissedWord),
            "dictionary": (whole, DictionaryAccuracy),
            "ranks": ((row for own in whole for row in own.by_rank), RankPrecision),
        }
        rows, kind = tables[name]
        return Rows(rows), kind

    @property
    def causes(self) -> Rows[CauseCount]:
        return Rows(super().causes)

    @property
    def failures(self) -> Rows[MissedWord]:
        return Rows(
            MissedWord(
                c.word,
                c.candidates[0].spelling if c.candidates else "",
                c.expected,
                c.failure.cause,
                c.failure.detail,
            )
            for c in self.missed
            if c.failure
        )

    def _repr_html_(self) -> str:
        from graphtrans.report.pages import tables_html

        return tables_html(self)


def evaluate(
    handle: Handle,
    gold: File | Iterable[tuple[str, str]],
    *,
    source: str,
    target: str,
    methods: Sequence[str] = (),
    pairs: File | Iterable[tuple[str, str, float]] | None = None,
    report: File | None = None,
    trace_pairs: bool = False,
    preset: Preset | None = None,
    neighbours: int = 10,
    via: Sequence[str] = (),
) -> Evaluation:
    """`gold` is pairs, a file of them, or a judged sheet from `sample`. `pairs` is a scored dictionary to judge.

    By default every method that the workspace can run is tried. The misses of the first are explained; those
    of `pairs` only for a report or with `trace_pairs`, since that needs all the triangles.
    """
    from graphtrans.export.sample_sheet import read_sample

    pair = _pair(handle, source, target, preset, neighbours, via)
    if report:
        check_destination(Path(report), (".html", ".htm"))
    if isinstance(gold, str | Path) and (judged := read_sample(Path(gold), pair)) is not None:
        if methods or pairs is not None:
            raise UsageError(
                f"{gold} is a judged sample, which has its own answers. Leave out --method and --pairs."
            )
        findings = score_sample(pair, judged)
    else:
        findings = _against_gold(pair, gold, methods, pairs, bool(report), trace_pairs)
    if report:
        from graphtrans.report.pages import report_html

        with replacing(Path(report)) as scratch:
            scratch.write_text(report_html(findings, handle.reporter), encoding="utf-8")
    rows: dict[str, Any] = {
        name: Rows(getattr(findings, name)) for name in ("accuracy", "steps", "neighbours")
    }
    return Evaluation(**vars(findings) | rows)


def sample(
    handle: Handle,
    sheet: File,
    size: int = 100,
    *,
    source: str,
    target: str,
    methods: Sequence[str] = (),
    top: int = 3,
    preset: Preset | None = None,
    neighbours: int = 10,
    via: Sequence[str] = (),
    random_seed: int | None = None,
) -> Rows[SampleRow]:
    """Writes `size` random words of each frequency band, with each method's `top` answers, for a person to judge."""
    from graphtrans.export.sample_sheet import write_sample

    pair, sheet = _pair(handle, source, target, preset, neighbours, via), Path(sheet)
    check_destination(sheet, SHEETS)
    if sheet.exists():
        raise UsageError(f"{sheet} exists, and may hold verdicts. Give another name, or delete it.")
    if size < 1 or not 1 <= top <= DEPTH:
        raise UsageError(f"--sample must be 1 or more, and --top between 1 and {DEPTH}.")
    usual = [
        method
        for at, method in enumerate(usable_methods(pair))
        if not at or method in ("links", "neighbours")
    ]
    rows = draw_sample(pair, size, _checked(pair, methods) or usual, top, random_seed)
    write_sample(sheet, pair, rows)
    return Rows(rows)


def _pair(
    handle: Handle, source: str, target: str, preset: Preset | None, neighbours: int, via: Sequence[str]
) -> Pair:
    check_counts(neighbours=neighbours)
    return handle.pair(source, target, preset=preset, neighbours=neighbours, via=handle.languages(via))


def _checked(pair: Pair, methods: Sequence[str]) -> list[str]:
    methods = [methods] if isinstance(methods, str) else methods
    return list(
        dict.fromkeys(method if method == COPY else resolve_method(pair, method) for method in methods)
    )


def _against_gold(
    pair: Pair,
    gold: File | Iterable[tuple[str, str]],
    methods: Sequence[str],
    pairs: File | Iterable[tuple[str, str, float]] | None,
    in_full: bool,
    trace_pairs: bool,
) -> Findings:
    from graphtrans_loaders.sheets import read_pairs, read_scored_pairs

    reading = pair.source, pair.target, pair.reporter
    right = gold_of(pair, read_pairs(gold, *reading) if isinstance(gold, str | Path) else gold)
    if not right:
        raise UsageError("There are no gold pairs. Give at least one word with its translation.")
    scored = None
    if pairs is not None:
        scored = _best_scores(
            pair, read_scored_pairs(pairs, *reading) if isinstance(pairs, str | Path) else pairs
        )
    methods = _checked(pair, methods) or (usable_methods(pair) if scored is None else [])
    settings = {"methods": ",".join(methods), "neighbours": pair.neighbours * ("neighbours" in methods)}
    findings = Findings(pair.source, pair.target, signature(pair, right, **settings))
    run_experiment(findings, pair, right, methods, scored, in_full, trace_pairs)
    return findings


def _best_scores(pair: Pair, rows: Iterable[tuple[str, str, float]]) -> dict[tuple[str, str], float]:
    best: dict[tuple[str, str], float] = {}
    for word, translation, score in rows:
        words = normalise(word, pair.source), normalise(translation, pair.target)
        best[words] = max(score, best.get(words, score))
    return best
