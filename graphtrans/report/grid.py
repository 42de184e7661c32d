"""Gives each node of an explanation a column and a row, so that nothing has to cross a node."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import networkx as nx

from graphtrans.evaluation.subgraph import ROLES

Slot = str | tuple[str, str, int]
"""A node's key, or the place where an edge passes through a column."""


@dataclass
class Wire:
    """An edge from left to right, with a slot in each column that it passes."""

    slots: list[Slot]
    edge: dict[str, Any]
    is_main: bool = False
    """Whether it is the most important one to reach its last node."""


@dataclass
class Grid:
    columns: list[int]
    """Those of the subgraph's columns that are in use."""
    column: dict[Slot, int]
    wires: list[Wire]
    row: dict[Slot, float] = field(default_factory=dict)
    rows: float = 0


def arrange(graph: nx.DiGraph) -> Grid:
    """Each node hangs from its most important edge. In the tree that this makes, every leaf has its own row."""
    drawn = [key for key, role in graph.nodes(data="role") if role != "folded"]
    columns = sorted({graph.nodes[key]["column"] for key in drawn})
    column: dict[Slot, int] = {key: columns.index(graph.nodes[key]["column"]) for key in drawn}
    grid = Grid(columns, column, [_wire(column, *edge) for edge in graph.edges(data=True)])
    order = {key: at for at, key in enumerate(graph)}
    children: dict[Slot, list[Slot]] = defaultdict(list)
    for key in drawn:
        if arriving := [wire for wire in grid.wires if wire.slots[-1] == key]:
            max(
                arriving, key=lambda wire: (ROLES.index(wire.edge["role"]), wire.edge["weight"])
            ).is_main = True
    for wire in sorted(grid.wires, key=lambda wire: order[wire.slots[-1]]):
        for parent, child in pairwise(wire.slots if wire.is_main else wire.slots[:-1]):
            children[parent].append(child)
    _place(grid, drawn[0], children)
    return grid


def _wire(column: dict[Slot, int], one: str, other: str, edge: dict[str, Any]) -> Wire:
    left, right = sorted([one, other], key=column.__getitem__)
    passes = [(left, right, at) for at in range(column[left] + 1, column[right])]
    column.update({slot: slot[2] for slot in passes})
    return Wire([left, *passes, right], edge)


def _place(grid: Grid, slot: Slot, children: dict[Slot, list[Slot]]) -> None:
    for child in children[slot]:
        _place(grid, child, children)
    if below := children[slot]:
        grid.row[slot] = (grid.row[below[0]] + grid.row[below[-1]]) / 2
    else:
        grid.row[slot] = grid.rows
        grid.rows += 1
