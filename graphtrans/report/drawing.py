"""A case's drawing with its caption and its key, and the same as GraphML."""

from dataclasses import replace

import networkx as nx

from graphtrans.evaluation.cases import Case
from graphtrans.report.layout import MARGIN, Layout
from graphtrans.report.scene import (
    LANGUAGE_FILLS,
    Box,
    Line,
    Scene,
    Text,
    legal,
    shortened,
    text_width,
    wrapped,
)

NARROWEST = 620


def bare_scene(case: Case, graph: nx.DiGraph) -> Scene:
    return Layout(graph).scene(case.headline)


def full_scene(case: Case, graph: nx.DiGraph) -> Scene:
    body = bare_scene(case, graph)
    scene = Scene(max(body.width, NARROWEST), 34, body.description)
    room = scene.width - 2 * MARGIN
    scene.shapes.append(
        Text(MARGIN, scene.height, shortened(case.headline, room, "title"), "text left title")
    )
    for text, style in _caption(case):
        for line in wrapped(text, room, style):
            scene.height += 19
            scene.shapes.append(Text(MARGIN, scene.height + 4, line, style))
    scene.height += 18
    scene.shapes += [_moved(shape, (scene.width - body.width) / 2, scene.height) for shape in body.shapes]
    scene.height += body.height + 20
    scene.shapes += _key(graph, scene.height)
    scene.height += MARGIN
    return scene


def _caption(case: Case) -> list[tuple[str, str]]:
    if case.failure:
        return [
            (f"Expected “{case.expected}”: {case.failure.cause}.", "text left bold red"),
            (case.failure.detail, "text left muted"),
        ]
    about = f"From {case.pair.source} to {case.pair.target}, by the method {case.method}."
    return [("As expected.", "text left bold green")] * bool(case.expected) + [(about, "text left muted")]


def _moved(shape: Box | Line | Text, right: float, down: float) -> Box | Line | Text:
    if isinstance(shape, Line):
        return replace(shape, points=[(x + right, y + down) for x, y in shape.points])
    return replace(shape, x=shape.x + right, y=shape.y + down)


def _key(graph: nx.DiGraph, y: float) -> list[Line | Text]:
    """Only what this drawing has."""
    edges = [edge for *_, edge in graph.edges(data=True)]
    entries = [
        ("chosen", "chosen", any(edge["role"] == "chosen" and not edge["broken"] for edge in edges)),
        ("expected", "expected", any(role == "expected" for _, role in graph.nodes(data="role"))),
        ("broken", "where it fails", any(edge["broken"] for edge in edges)),
        ("dashed", "no such edge", any(not edge["type"] for edge in edges)),
    ]
    shapes: list[Line | Text] = []
    x: float = MARGIN
    for style, label, _ in filter(lambda entry: entry[2], entries):
        shapes += [
            Line([(x, y - 4), (x + 23, y - 4)], 2.5, f"line {style}"),
            Text(x + 29, y, label, "text small left"),
        ]
        x += 45 + text_width(label, "text small")
    if any(edge["type"] for edge in edges):
        counted = any("count" in edge for edge in edges)
        shapes.append(Text(x, y, "width: weight" + " · 3×: links" * counted, "text small left"))
    return shapes


def to_graphml(graph: nx.DiGraph) -> str:
    """With the drawing's positions and colours, under the names that Gephi reads."""
    layout, placed = Layout(graph), graph.copy()
    for key, node in placed.nodes(data=True):
        x, y = layout.centre(key) if key in layout.grid.row else (0, 0)
        node.update(x=float(x), y=-float(y))
        node["color"] = LANGUAGE_FILLS[layout.fill(node["lang"])] if node["lang"] else "#ffffff"
    return legal("\n".join(nx.generate_graphml(placed)))
