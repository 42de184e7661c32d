"""What the layers above ask of a graph engine. Values always travel as parameters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import polars as pl

Row = dict[str, Any]


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[Row]


class Graph(Protocol):
    name: str
    """`embedded` or `neo4j`."""

    def rows(self, query: str, terms: Sequence[str], /, **parameters: Any) -> list[Row]:
        """Runs cypher/<query>.cypher for each term id in turn, keeping the order of terms and of rows."""

    def frame(self, query: str, lang: str, /, **parameters: Any) -> pl.DataFrame:
        """Runs cypher/<query>.cypher once, for all the terms of a language."""

    def read(self, cypher: str, parameters: Mapping[str, Any]) -> Table:
        """Runs a user's own Cypher, and refuses any that writes or touches a file.

        A node or an edge comes back as a dict of its properties, a path as a list of those.
        """

    def close(self) -> None: ...
