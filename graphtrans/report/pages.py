"""The HTML: the report, an explanation's page, and a notebook's tables."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from graphtrans.evaluation.cases import Case
from graphtrans.evaluation.reasons import Answer, Rejected
from graphtrans.evaluation.scores import CauseCount, Findings
from graphtrans.evaluation.subgraph import subgraph
from graphtrans.report import charts
from graphtrans.report.drawing import bare_scene
from graphtrans.report.scene import Scene, legal
from graphtrans.report.svg import style_sheet, to_svg
from graphtrans.report.tables import tables_of
from graphtrans.report.wording import describe
from graphtrans_loaders.progress import Reporter

MOST_DRAWINGS = 2000
_ANSWERS_DRAWN = 3


@dataclass(frozen=True)
class Shelf:
    """The gallery's part for one cause."""

    count: CauseCount
    drawn: list[tuple[Case, Markup]]


def report_html(findings: Findings, reporter: Reporter) -> str:
    script = _file("report.js")
    return _render(
        "report.html",
        findings=findings,
        best=findings.figure(findings.methods[0]),
        tables=tables_of(findings),
        charts={name: _inline(scene) for name, scene in _charts(findings).items() if scene},
        neighbours=[
            _inline(charts.neighbours_chart(list(counts)))
            for _, counts in groupby(findings.neighbours, lambda count: count.neighbours)
        ],
        shelves=list(_shelves(findings, reporter)),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def explanation_html(
    scene: Scene, answers: Sequence[Answer], rejected: Sequence[Rejected], query: str
) -> str:
    return _render(
        "explanation.html",
        title=scene.description,
        drawing=_inline(scene),
        answers=[(answer, describe(answer)) for answer in answers],
        rejected=rejected,
        query=query,
        script_hash=None,
    )


def tables_html(findings: Findings) -> str:
    return _render("notebook.html", tables=tables_of(findings), findings=findings)


def _charts(findings: Findings) -> dict[str, Scene | None]:
    colours, whole = charts.colours(findings), findings.dictionary
    found = {"methods": charts.methods_chart(findings), "bands": charts.bands_chart(findings)}
    if findings.curves:
        found["coverage"] = charts.curves_chart(findings.curves, colours, "coverage")
    if findings.bins:
        found["calibration"] = charts.calibration_chart(findings.bins, colours)
    if whole and whole.curve:
        found["recall"] = charts.curves_chart({"pairs": whole.curve}, colours, "recall")
    if whole and whole.bins:
        found["pair_calibration"] = charts.calibration_chart({"pairs": whole.bins}, colours)
    return found


def _shelves(findings: Findings, reporter: Reporter) -> Iterator[Shelf]:
    """Of very many misses, each cause shows an even spread of its own."""
    with reporter.task("Drawing the failures", len(findings.missed)) as advance:
        for count in findings.causes:
            cases = findings.missed_by(count.cause)
            room = min(len(cases), max(20, round(MOST_DRAWINGS * count.share)))
            chosen = [cases[at * len(cases) // room] for at in range(room)]
            yield Shelf(
                count, [(case, _inline(bare_scene(case, subgraph(case, _ANSWERS_DRAWN)))) for case in chosen]
            )
            advance(len(cases))


def _inline(scene: Scene) -> Markup:
    return Markup(to_svg(scene, standalone=False))


def _file(name: str) -> str:
    return resources.files("graphtrans.report").joinpath("templates", name).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    loader = PackageLoader("graphtrans.report")
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def _render(template: str, **values: Any) -> str:
    styles = Markup(_file("page.css") + style_sheet())
    return legal(_environment().get_template(template).render(styles=styles, **values))
