"""Lays an explanation's subgraph out as a scene: columns from the source to the target."""

import math
from collections import Counter
from itertools import accumulate
from typing import Any

import networkx as nx

from graphtrans.evaluation.failures import Cause
from graphtrans.evaluation.subgraph import FORM, LEMMA, ROLES, SOURCE, TARGET
from graphtrans.report.grid import Slot, Wire, arrange
from graphtrans.report.scene import (
    LANGUAGE_FILLS,
    Box,
    Line,
    Point,
    Scene,
    Text,
    shortened,
    text_width,
    wrapped,
)

MARGIN, ROW, GAP, WIDEST = 20, 50, 84, 210
HEADINGS = 26
_BEND = 56

BREAKS = {
    Cause.NEVER_LINKED: "not linked",
    Cause.NO_INTERWIKI: "no interwiki",
    Cause.CUT_DIFFERENTLY: "not tied",
    Cause.NEVER_CALLED: "never called that",
    Cause.OTHER_SENSE: "this sense lost",
    Cause.AMBIGUOUS_PIVOT: "wrong sense",
    Cause.NO_PIVOT: "no path",
    Cause.NO_VECTOR: "no vector",
    Cause.FAR_VECTORS: "too far",
    Cause.WRONG_FORM: "other form",
    Cause.OUTRANKED: "outranked",
    Cause.REJECTED: "rejected",
}
_BREAK_STYLE = "text small bold white"


class Layout:
    def __init__(self, graph: nx.DiGraph) -> None:
        self.graph, self.grid = graph, arrange(graph)
        own = [graph.graph["source"], graph.graph["target"]]
        self.languages = list(dict.fromkeys([*own, *(lang for _, lang in graph.nodes(data="lang") if lang)]))
        self.break_label = (
            "× " + BREAKS[Cause[graph.graph["cause"].upper()]] if "cause" in graph.graph else ""
        )
        places = range(len(self.grid.columns))
        self.widths = [max(self._width(node) for node in self._nodes_in(at)) for at in places]
        gaps = [GAP if {SOURCE, TARGET} & {*self.grid.columns[at : at + 2]} else GAP * 0.7 for at in places]
        self.broken = next((wire for wire in self.grid.wires if wire.edge["broken"]), None)
        if self.broken:
            gaps[self.grid.column[self.broken.slots[-2]]] = (
                _BEND + 56 + text_width(self.break_label, _BREAK_STYLE)
            )
        self.lefts = list(
            accumulate((w + gap for w, gap in zip(self.widths, gaps, strict=True)), initial=MARGIN)
        )

    def centre(self, slot: Slot) -> Point:
        at = self.grid.column[slot]
        return self.lefts[at] + self.widths[at] / 2, HEADINGS + ROW * (self.grid.row[slot] + 0.5)

    def fill(self, lang: str) -> int:
        at = self.languages.index(lang)
        return at if at < 2 else 2 + (at - 2) % (len(LANGUAGE_FILLS) - 2)

    def scene(self, description: str) -> Scene:
        scene = Scene(
            self.lefts[-2] + self.widths[-1] + MARGIN, HEADINGS + ROW * self.grid.rows + 4, description
        )
        wires = sorted(
            self.grid.wires, key=lambda wire: (wire.edge["broken"], ROLES.index(wire.edge["role"]))
        )
        scene.shapes += map(self._line, wires)
        scene.shapes += self._counts()
        for at, left in enumerate(self.lefts[:-1]):
            scene.shapes.append(Text(left + self.widths[at] / 2, 16, self._heading(at), "text small"))
        for key, node in self.graph.nodes(data=True):
            if key in self.grid.row:
                scene.shapes += self._node(key, node)
        scene.shapes += self._break(self.broken) if self.broken else []
        self._add_folded(scene)
        return scene

    def _nodes_in(self, at: int) -> list[dict[str, Any]]:
        return [node for _, node in self.graph.nodes(data=True) if node["column"] == self.grid.columns[at]]

    def _heading(self, at: int) -> str:
        column, graph = self.grid.columns[at], self.graph.graph
        fixed = {SOURCE: graph["source"], LEMMA: "lemma", FORM: "other form", TARGET: graph["target"]}
        kinds = {node["kind"]: node["lang"] for node in self._nodes_in(at)}
        middle = f"{kinds['Article']} article" if "Article" in kinds else "pivot" * ("Term" in kinds)
        return str(fixed.get(column, middle))

    def _texts(self, node: dict[str, Any]) -> list[tuple[str, str]]:
        """One or two lines, each with its style."""
        if node["kind"] == "Note":
            return [(node["label"], "text small")]
        style = "text bold" if node["column"] in (SOURCE, TARGET) and node["role"] != "other" else "text"
        is_pivot = self.languages.index(node["lang"]) > 1
        if remark := node.get("remark", f"{node['lang']} pivot" * is_pivot):
            return [(shortened(node["label"], WIDEST, style), style), (remark, "text small")]
        first, *rest = wrapped(node["label"], WIDEST, style) or [""]
        return [(line, style) for line in [first, *[shortened(" ".join(rest), WIDEST, style)] * bool(rest)]]

    def _width(self, node: dict[str, Any]) -> float:
        return math.ceil(max(44, *(text_width(*line) for line in self._texts(node)))) + 24

    def _node(self, key: str, node: dict[str, Any]) -> list[Box | Text]:
        (x, y), lines = self.centre(key), self._texts(node)
        width, height = self.widths[self.grid.column[key]], 20 + 10 * len(lines)
        look = "box dashed" if node["kind"] == "Note" else f"box lang{self.fill(node['lang'])}"
        if node["role"] != "other" and node["kind"] != "Note" and node["column"] != SOURCE:
            look += f" {node['role']} thick"
        box = Box(x - width / 2, y - height / 2, width, height, 15 if node["kind"] == "Term" else 4, look)
        baselines = (y - 2.5, y + 12.5) if lines[1:] else (y + 4.5,)
        return [box, *(Text(x, baseline, *line) for baseline, line in zip(baselines, lines, strict=True))]

    def _points(self, wire: Wire) -> list[Point]:
        """In the gap with the broken hop all edges bend early or late, which leaves its label a clear stretch."""
        points: list[Point] = []
        for slot in wire.slots:
            (x, y), half = self.centre(slot), self.widths[self.grid.column[slot]] / 2
            if points and self.broken and self.grid.column[slot] == self.grid.column[self.broken.slots[-1]]:
                late = x - half - _BEND, points[-1][1]
                points.append((points[-1][0] + _BEND, y) if self.broken.is_main else late)
            points += [(x - half, y), (x + half, y)]
        return points[1:-1]

    def _line(self, wire: Wire) -> Line:
        edge = wire.edge
        style = "line" + " dashed" * (not edge["type"])
        style += " broken" if edge["broken"] else "" if edge["role"] == "other" else f" {edge['role']}"
        thinnest = 1.0 if edge["role"] == "other" else 1.6
        width = thinnest + 4.5 * math.sqrt(min(edge["weight"], 1)) * bool(edge["type"])
        return Line(self._points(wire), width, style, flowing=True)

    def _counts(self) -> list[Text]:
        """Each stands where its edge is alone: before the node that hangs from it, else after a node with no other."""
        leaving = Counter(wire.slots[0] for wire in self.grid.wires)
        texts = []
        for wire in self.grid.wires:
            if "count" not in wire.edge:
                continue
            count, points = wire.edge["count"], self._points(wire)
            label = "title" if not count else f"{count}×" if count < 1000 else f"{count / 1000:.0f}k×"
            (_, start), (_, end) = self.centre(wire.slots[-2]), self.centre(wire.slots[-1])
            if wire.is_main:
                texts.append(
                    Text(points[-1][0] - 5, end + (-7 if start >= end else 15), label, "text small right")
                )
            elif leaving[wire.slots[0]] == 1:
                above = points[-1][1] >= points[0][1]
                texts.append(
                    Text(points[0][0] + 5, points[0][1] + (-7 if above else 15), label, "text small left")
                )
        return _apart(texts)

    def _break(self, wire: Wire) -> list[Box | Text]:
        start, bend, end = self._points(wire)[-3:]
        width = text_width(self.break_label, _BREAK_STYLE) + 16
        x, y = (bend[0] + width / 2 + 2, bend[1]) if wire.is_main else (bend[0] - width / 2 - 2, bend[1])
        if start[1] == end[1]:
            x = (start[0] + end[0]) / 2
        return [
            Box(x - width / 2, y - 10, width, 20, 10, "red"),
            Text(x, y + 3.8, self.break_label, _BREAK_STYLE),
        ]

    def _add_folded(self, scene: Scene) -> None:
        folded = [node for _, node in self.graph.nodes(data=True) if node["role"] == "folded"]
        for node in folded:
            at = self.grid.columns.index(node["column"])
            scene.shapes.append(
                Text(self.lefts[at] + self.widths[at] / 2, scene.height + 9, node["label"], "text small")
            )
        scene.height += 18 * bool(folded)


def _apart(texts: list[Text]) -> list[Text]:
    kept: list[Text] = []
    for text in texts:
        left, top, right, bottom = text.bounds
        if not any(
            b[0] < right and left < b[2] and b[1] < bottom and top < b[3] for b in (t.bounds for t in kept)
        ):
            kept.append(text)
    return kept
