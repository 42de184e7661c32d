"""The part of the graph that explains a case, with its long tails folded."""

from collections.abc import Collection
from typing import Any

import networkx as nx

from graphtrans.evaluation.cases import Case
from graphtrans.evaluation.routes import Route, Stop, article, note, term
from graphtrans.methods.candidates import Candidate

ROLES = ("other", "expected", "chosen")
"""Where routes share a node or an edge, the later role wins."""
ROUTES_OF_BEST = 3
DEAD_ENDS = 2
REJECTED_TRIANGLES = 3
LEAST_SCORE = 0.005

SOURCE, LEMMA, LEFT, RIGHT, FORM, TARGET = range(6)
"""The columns. A lemma or another form stands between a word and a path that it borrowed."""


def subgraph(case: Case, top: int, rejected: Collection[str] = ()) -> nx.DiGraph:
    """Edges point as they do in the stored graph. Nodes of kind `Note` and edges without a type are only drawn."""
    pair, failure = case.pair, case.failure
    graph = nx.DiGraph(word=case.word, source=pair.source, target=pair.target, method=case.method)
    start = _add_stop(graph, term(pair.source, case.word, case.spelling), SOURCE, "other")
    if case.trail and case.trail.word == case.word and case.trail.uses:
        graph.nodes[start]["remark"] = f"{_count(case.trail.uses, 'use')}, {_count(case.trail.links, 'link')}"
    shown = _drawn(case, top, rejected)
    for place, candidate in shown:
        _add_answer(graph, case, place, candidate, candidate.spelling in rejected)
    if failure:
        _add_route(graph, failure.route, "expected")
        graph.nodes[_key(failure.route.stops[-1], TARGET)].setdefault("remark", "expected, not proposed")
        graph.graph["cause"] = failure.cause.name.lower()
        _mark_broken(graph, case)
    _add_dead_ends(graph, case)
    if folded := len(case.candidates) - len(shown):
        _add_stop(graph, note(f"+ {_count(folded, 'weaker answer')}"), TARGET, "folded")
    return graph


def _drawn(case: Case, top: int, rejected: Collection[str]) -> list[tuple[int, Candidate]]:
    """A hopeless guess without a path gives way to the triangles that were rejected."""
    drawn = {
        place: c
        for place, c in case.shown(top)
        if place == 1 or c.target == case.expected or c.paths or abs(c.score) >= LEAST_SCORE
    }
    triangles = [
        (place, c) for place, c in enumerate(case.candidates, 1) if c.spelling in rejected and c.paths
    ]
    return sorted((drawn | dict(triangles[:REJECTED_TRIANGLES])).items())


def _add_answer(graph: nx.DiGraph, case: Case, place: int, candidate: Candidate, is_rejected: bool) -> None:
    role = "expected" if candidate.target == case.expected else "chosen" if place == 1 else "other"
    routes = case.routes(candidate)
    kept = [
        route
        for route in routes[: ROUTES_OF_BEST if place == 1 else 1]
        if route.weight >= routes[0].weight / 20 and len(route.pivots) == len(routes[0].pivots)
    ]
    if role == "expected" and case.failure and not routes[0].is_stored:
        kept = [case.failure.route]
    for at, route in enumerate(kept):
        _add_route(graph, route, "other" if at else role)
    remarks = [f"#{place}", f"{candidate.score:.2f}" if abs(candidate.score) >= LEAST_SCORE else "< 0.01"]
    if is_rejected:
        remarks.append("triangle rejected")
    elif more := len(routes) - len(kept):
        remarks.append(f"+{_count(more, 'path')}")
    graph.nodes[_key(routes[0].stops[-1], TARGET)].update(
        rank=place, score=candidate.score, remark=" · ".join(remarks)
    )


def _add_route(graph: nx.DiGraph, route: Route, role: str) -> None:
    keys = [_add_stop(graph, stop, at, role) for stop, at in zip(route.stops, _columns(route), strict=True)]
    for at, (kind, count) in enumerate(zip(route.types, route.counts, strict=True)):
        ends = keys[at], keys[at + 1]
        if kind == "ANCHOR" and route.stops[at].kind == "Article":
            ends = ends[::-1]
        if not graph.has_edge(*ends):
            graph.add_edge(*ends, type=kind, weight=0.0, role=role, broken=False)
        edge = graph.edges[ends]
        edge.update(weight=max(edge["weight"], route.weight), role=max(edge["role"], role, key=ROLES.index))
        if count is not None:
            edge["count"] = count


def _columns(route: Route) -> list[int]:
    first, *middle, last = route.stops
    inner = iter((LEFT, RIGHT))
    own = {first.lang: LEMMA, last.lang: FORM}
    return [
        SOURCE,
        *(own[s.lang] if s.kind == "Term" and s.lang in own else next(inner) for s in middle),
        TARGET,
    ]


def _key(stop: Stop, column: int) -> str:
    """A term is there twice if it is both a first and a second pivot, or both an answer and the way to one."""
    again = "'" if stop.kind == "Term" and column in (RIGHT, FORM) else ""
    return f"{stop.kind}{again} {stop.id if stop.lang else stop.text}"


def _add_stop(graph: nx.DiGraph, stop: Stop, column: int, role: str) -> str:
    key = _key(stop, column)
    if key not in graph:
        node_id = stop.id if stop.lang else ""
        graph.add_node(
            key, kind=stop.kind, id=node_id, lang=stop.lang, label=stop.label, column=column, role=role
        )
    elif role in ROLES:
        graph.nodes[key]["role"] = max(graph.nodes[key]["role"], role, key=ROLES.index)
    return key


def _mark_broken(graph: nx.DiGraph, case: Case) -> None:
    assert case.failure
    wanted = {(stop.kind, stop.lang, stop.id if stop.lang else stop.text) for stop in case.failure.broken}
    for *ends, edge in graph.edges(data=True):
        nodes: list[dict[str, Any]] = [graph.nodes[key] for key in ends]
        stops = {(node["kind"], node["lang"], node["id"] or node["label"]) for node in nodes}
        if stops == wanted and edge["role"] != "other":
            edge["broken"] = True
            return


def _add_dead_ends(graph: nx.DiGraph, case: Case) -> None:
    """The word's commonest articles that have no counterpart, and a count of all that are not shown."""
    if not case.trail or case.trail.word != case.word:
        return
    start, rows = term(case.pair.source, case.word), case.trail.articles
    for row in [row for row in rows[:DEAD_ENDS] if not row["counterpart"]]:
        stop = article(case.pair.source, row["article"])
        if _key(stop, LEFT) not in graph:
            key = _add_stop(graph, stop, LEFT, "other")
            graph.nodes[key]["remark"] = "no interwiki link"
            graph.add_edge(
                _key(start, SOURCE),
                key,
                type="ANCHOR",
                weight=0.0,
                role="other",
                broken=False,
                count=row["links"],
            )
    if folded := sum(_key(article(case.pair.source, row["article"]), LEFT) not in graph for row in rows):
        _add_stop(graph, note(f"+ {_count(folded, 'other article')}"), LEFT, "folded")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
