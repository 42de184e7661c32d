"""Lays an explanation's subgraph out as a scene: columns from the source to the target."""

import math
from collections import Counter
from itertools import accumulate
from typing import Any

import networkx as nx

from graphtrans.evaluation.causes import Cause
from graphtrans.evaluation.subgraph import FORM, LEMMA, ROLES, SOURCE, TARGET
from graphtrans.report.grid import Slot, Wire, arrange
from graphtrans.report.scene import LANGUAGE_FILLS, Box, Line, Point, Scene, Text, shortened, text_width

MARGIN, ROW, GAP, WIDEST = 20, 50, 84, 210
HEADINGS = 26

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
        for wire in self.grid.wires:
            if wire.edge["broken"]:
                gaps[self.grid.column[wire.slots[-2]]] = GAP + 24 + text_width(self.break_label, _BREAK_STYLE)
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
        scene.shapes += [shape for wire in wires if wire.edge["broken"] for shape in self._break(wire)]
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

    def _texts(self, node: dict[str, Any]) -> tuple[str, str, str]:
        """The label, its style, and the small line below it."""
        if node["kind"] == "Note":
            return node["label"], "text small", ""
        style = "text bold" if node["column"] in (SOURCE, TARGET) and node["role"] != "other" else "text"
        is_pivot = self.languages.index(node["lang"]) > 1
        return (
            shortened(node["label"], WIDEST, style),
            style,
            node.get("remark", f"{node['lang']} pivot" * is_pivot),
        )

    def _width(self, node: dict[str, Any]) -> float:
        label, style, remark = self._texts(node)
        return math.ceil(max(text_width(label, style), text_width(remark, "text small"), 44)) + 24

    def _node(self, key: str, node: dict[str, Any]) -> list[Box | Text]:
        (x, y), (label, style, remark) = self.centre(key), self._texts(node)
        width, height = self.widths[self.grid.column[key]], 40 if remark else 30
        look = "box dashed" if node["kind"] == "Note" else f"box lang{self.fill(node['lang'])}"
        if node["role"] != "other" and node["kind"] != "Note" and node["column"] != SOURCE:
            look += f" {node['role']} thick"
        box = Box(x - width / 2, y - height / 2, width, height, 15 if node["kind"] == "Term" else 4, look)
        if not remark:
            return [box, Text(x, y + 4.5, label, style)]
        return [box, Text(x, y - 2, label, style), Text(x, y + 12.5, remark, "text small")]

    def _points(self, wire: Wire) -> list[Point]:
        points = []
        for slot in wire.slots:
            (x, y), half = self.centre(slot), self.widths[self.grid.column[slot]] / 2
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
            if wire.is_main:
                is_rising = points[-2][1] >= points[-1][1]
                texts.append(
                    Text(
                        points[-1][0] - 5,
                        points[-1][1] + (-7 if is_rising else 15),
                        label,
                        "text small right",
                    )
                )
            elif leaving[wire.slots[0]] == 1:
                is_falling = points[1][1] >= points[0][1]
                texts.append(
                    Text(
                        points[0][0] + 5, points[0][1] + (-7 if is_falling else 15), label, "text small left"
                    )
                )
        return _apart(texts)

    def _break(self, wire: Wire) -> list[Box | Text]:
        (x0, y0), (x1, y1) = self._points(wire)[-2:]
        x, y, width = (x0 + x1) / 2, (y0 + y1) / 2, text_width(self.break_label, _BREAK_STYLE) + 16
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
