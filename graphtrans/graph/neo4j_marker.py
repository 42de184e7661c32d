"""The marker node, which says whose graph a database holds, how much of it, and whether it may answer."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Literal

from graphtrans.graph.neo4j_shares import pattern
from graphtrans.graph.schema import TABLES
from graphtrans.graph.tables import fingerprint
from graphtrans.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from graphtrans.graph.neo4j_client import Client

LABEL = "Graphtrans"

Holdings = dict[tuple[str, int], int]
"""The number of rows for each table and share key."""

Condition = Literal["up to date", "empty", "another workspace's", "half loaded", "stale", "altered"]


@dataclass(frozen=True)
class Marker:
    workspace: str
    holdings: Holdings = field(default_factory=dict)
    graph: str = ""
    """The fingerprint of the tables. It is cleared before anything else is touched, and written last."""
    generation: int = 0
    loader: str = ""
    """Differs for each run of a load, so that no two of them leave the same marker."""

    def text(self) -> str:
        holdings = sorted([*share, rows] for share, rows in self.holdings.items())
        return json.dumps(asdict(self) | {"holdings": holdings})

    @classmethod
    def parse(cls, text: str) -> Marker:
        stored = json.loads(text)
        return cls(**stored | {"holdings": {(table, key): rows for table, key, rows in stored["holdings"]}})


@dataclass(frozen=True)
class Contents:
    """What a database holds now."""

    marker: Marker | None
    counts: dict[str, int]
    others: int
    """Nodes and edges outside our tables."""

    @property
    def adds_up(self) -> bool:
        """Whether each table has as many rows as the marker says."""
        holdings = self.marker.holdings if self.marker else {}
        return all(
            count == sum(rows for (name, _key), rows in holdings.items() if name == table)
            for table, count in self.counts.items()
        )

    def condition(self, snapshot: Snapshot) -> Condition:
        if self.marker is None:
            return "empty"
        if self.marker.workspace != snapshot.manifest.id:
            return "another workspace's"
        if self.marker.graph != fingerprint(snapshot):
            return "stale" if self.marker.graph else "half loaded"
        return "up to date" if self.adds_up else "altered"


MARKER_TEXT = f"head(COLLECT {{ MATCH (m:{LABEL}) RETURN m.state }})"


def read_contents(client: Client) -> Contents:
    """Takes the same short time on any size of graph."""
    patterns = [*map(pattern, TABLES), "(x)", "()-[x]->()"]
    counting = "".join(f"CALL () {{ MATCH {p} RETURN count(x) AS n{i} }} " for i, p in enumerate(patterns))
    names = ", ".join(f"n{i}" for i in range(len(patterns)))
    [(text, *counts, nodes, edges)] = client.read(f"{counting} RETURN {MARKER_TEXT} AS marker, {names}")
    others = nodes + edges - sum(counts) - bool(text)
    return Contents(Marker.parse(text) if text else None, dict(zip(TABLES, counts, strict=True)), others)
