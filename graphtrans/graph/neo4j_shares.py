"""The graph cut into shares, one for each table of each part, so that a server can be updated by the share.

In Neo4j every node and edge carries its share's key. That is how ours are told from anybody else's.
"""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphtrans.graph.schema import EDGES, NODES, TABLES
from graphtrans.graph.tables import graph_parts, scan_table, without_nodes
from graphtrans.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    import polars as pl

KEY = "_share"

CAPTIONS = {"Term": "text"}
"""Columns that are stored again as `name`, which is what Browser shows when it has no style sheet."""


@dataclass(frozen=True)
class Share:
    table: str
    key: int
    rows: pl.LazyFrame
    """Always in the same order, so that a load can go on from a row's number."""
    size: int


def shares_of(snapshot: Snapshot) -> list[Share]:
    """Nodes come first."""
    import polars as pl

    shares = []
    for table in TABLES:
        parts = [name for name in graph_parts(snapshot) if (snapshot.folder(name) / "graph" / table).is_dir()]
        for place, name in enumerate(parts):
            rows = scan_table(snapshot, table, [name])
            earlier = parts[:place] if table in NODES else []
            if earlier:
                rows = without_nodes(rows, scan_table(snapshot, table, earlier))
            folders = "\n".join(snapshot.folder(part).name for part in [*earlier, name])
            if size := rows.select(pl.len()).collect().item():
                shares.append(Share(table, zlib.crc32(folders.encode()), rows, size))
    return shares


def pattern(table: str) -> str:
    """Matches a table's rows as `x`, in a form that Neo4j counts without a scan."""
    return f"(x:{table})" if table in NODES else f"(:{EDGES[table].start})-[x:{table}]->()"
