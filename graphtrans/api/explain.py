"""The verb `explain`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from graphtrans.api.checks import check_counts, check_words
from graphtrans.api.handle import Handle
from graphtrans.api.results import Rows
from graphtrans.evaluation.cases import Case, study
from graphtrans.evaluation.failures import Failure
from graphtrans.evaluation.reasons import Answer, Rejected, answers_of, rejected_triangles
from graphtrans.evaluation.runs import run_method
from graphtrans.export.destination import check_destination
from graphtrans.graph.browser import query_with
from graphtrans.ranking.answers import Method, Preset, preset_method
from graphtrans.ranking.verdicts import overrule
from graphtrans.workspace.scratch import replacing
from graphtrans_loaders.errors import UsageError
from graphtrans_loaders.terms import normalise

if TYPE_CHECKING:
    import networkx as nx
    from py2neo import Subgraph

DRAWINGS = (".svg", ".png", ".html", ".graphml")


@dataclass
class Explanation:
    word: str
    expected: str
    method: str
    answers: Rows[Answer]
    """The best few, and the expected word if it was proposed."""
    rejected: Rows[Rejected]
    failure: Failure | None
    """Why the first answer is not the expected word; None if it is, or if nothing was expected."""
    case: Case = field(repr=False)
    top: int = field(repr=False)

    @property
    def query(self) -> str:
        """Cypher that draws the same terms and articles, ready to paste into Neo4j Browser."""
        nodes = [node for _, node in self._graph.nodes(data=True)]
        terms, articles = (
            list({n["id"]: 0 for n in nodes if n["kind"] == kind}) for kind in ("Term", "Article")
        )
        query = query_with("explanation", terms=terms, articles=articles)
        return query[query.index("\nWITH ") + 1 :]

    def to_networkx(self) -> nx.DiGraph:
        """What the drawing shows. Nodes of `kind` Note and edges with an empty `type` are not in the stored graph."""
        return self._graph.copy()

    def to_py2neo(self) -> Subgraph:
        """The terms, articles and edges among them that are in the stored graph. Needs the py2neo extra."""
        from graphtrans.api.ogm import to_subgraph

        return to_subgraph(self._graph)

    def draw(self, path: str | Path) -> None:
        """In the format that the extension names: .svg, .png, .html or .graphml."""
        path = Path(path)
        check_destination(path, DRAWINGS)
        content = self._rendered(path.suffix.lower())
        with replacing(path) as scratch:
            scratch.write_bytes(content)

    def _repr_html_(self) -> str:
        return self._repr_svg_()

    def _repr_svg_(self) -> str:
        return self._rendered(".svg").decode()

    @cached_property
    def _graph(self) -> nx.DiGraph:
        from graphtrans.evaluation.subgraph import subgraph

        return subgraph(self.case, self.top, {triangle.target for triangle in self.rejected})

    def _rendered(self, suffix: str) -> bytes:
        from graphtrans.report.drawing import full_scene, to_graphml
        from graphtrans.report.svg import to_svg

        if suffix == ".graphml":
            return to_graphml(self._graph).encode()
        scene = full_scene(self.case, self._graph)
        if suffix == ".png":
            from graphtrans.report.png import to_png

            return to_png(scene, self.case.pair.reporter)
        if suffix == ".html":
            from graphtrans.report.pages import explanation_html

            return explanation_html(scene, self.answers, self.rejected, self.query).encode()
        return to_svg(scene).encode()


def explain(
    handle: Handle,
    word: str,
    expected: str | None = None,
    *,
    source: str,
    target: str,
    method: Method = "auto",
    top: int = 5,
    preset: Preset | None = None,
    neighbours: int = 10,
    via: Sequence[str] = (),
    draw: str | Path | None = None,
) -> Explanation:
    """Why a word gets its answers; with `expected`, also why that is not the first."""
    given = [word] if expected is None else [word, expected]
    check_words(given)
    check_counts(top=top, neighbours=neighbours)
    if not all(text.strip() for text in given):
        raise UsageError("There is nothing to explain: a word is empty.")
    if draw:
        check_destination(Path(draw), DRAWINGS)
    pair = handle.pair(
        source, target, top=top, preset=preset, neighbours=neighbours, via=handle.languages(via)
    )
    word = normalise(word, pair.source)
    gold = {word: [normalise(text, pair.target) for text in given[1:]]}
    run = run_method(pair, gold, preset_method(method, preset))
    proposals = overrule(pair, [word], run.proposals)
    case = replace(study(pair, run.method, proposals, gold)[0], spelling=" ".join(given[0].split()))
    answers, rejected = Rows(answers_of(case, top)), Rows(rejected_triangles(case))
    explanation = Explanation(word, case.expected, run.method, answers, rejected, case.failure, case, top)
    if draw:
        explanation.draw(draw)
    return explanation
