"""The Neo4j engine: runs the queries of cypher/ on a server whose marker matches the workspace."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

import neo4j
from neo4j.graph import Entity, Node, Path

from graphtrans.graph.neo4j_client import Client
from graphtrans.graph.neo4j_marker import MARKER_TEXT, Marker
from graphtrans.graph.neo4j_shares import CAPTIONS, KEY
from graphtrans.graph.protocol import Graph, Row, Table
from graphtrans.graph.queries import WHOLE_LANGUAGE, starting_with
from graphtrans_loaders.errors import GraphtransError

if TYPE_CHECKING:
    import polars as pl

T = TypeVar("T")
Columns = dict[str, list[Any]]

_CHUNK_TERMS = 5000
_THREADS = 4
_PAST_THE_GRAPH = re.compile("LoadCSV|ProcedureCall|Terminate|AdministrationCommand")
_SCHEMA_PROCEDURE = re.compile(r"db\.(labels|relationshipTypes|propertyKeys|schema\.\w+)\(")


class _OutdatedError(Exception):
    """A load began after this graph was opened."""


class Neo4jGraph:
    name = "neo4j"

    def __init__(self, client: Client, marker: Marker, fall_back: Callable[[], Graph]) -> None:
        """`fall_back` opens the engine that goes on with the same tables if a writer moves the server on."""
        self._client, self._marker, self._fall_back = client, marker.text(), fall_back
        self._stand_in: Graph | None = None
        self._columns: dict[str, list[str]] = {}

    def rows(self, query: str, terms: Sequence[str], /, **parameters: Any) -> list[Row]:
        def ask() -> list[Row]:
            return [
                dict(zip(chunk, values, strict=True))
                for chunk in self._chunks(query, terms, parameters)
                for values in zip(*chunk.values(), strict=True)
            ]

        return self._answer(ask, lambda graph: graph.rows(query, terms, **parameters))

    def frame(self, query: str, lang: str, /, **parameters: Any) -> pl.DataFrame:
        import polars as pl

        def ask() -> pl.DataFrame:
            [terms] = self._checked(
                "MATCH (s:Term) WHERE s.id STARTS WITH $prefix WITH s.id AS id ORDER BY id "
                "WITH collect(id) AS ids",
                ["ids"],
                {"prefix": f"{lang}:"},
            )
            empty = _empty_frame(query, {**parameters, "source": lang})
            chunks = self._chunks(query, terms, {**parameters, "source": lang})
            frames = [pl.DataFrame(chunk, schema=empty.schema, strict=False) for chunk in chunks]
            return pl.concat([empty, *frames], rechunk=True)

        return self._answer(ask, lambda graph: graph.frame(query, lang, **parameters))

    def read(self, cypher: str, parameters: Mapping[str, Any]) -> Table:
        def work(transaction: neo4j.ManagedTransaction) -> Table:
            summary = transaction.run(f"EXPLAIN {cypher}", dict(parameters)).consume()
            if summary.query_type != "r" or not summary.plan or _reaches_outside(summary.plan):
                raise GraphtransError("Only one query that reads the graph is allowed: MATCH ... RETURN ...")
            result = transaction.run(cypher, dict(parameters))
            table = Table(list(result.keys()), [_plain(dict(record)) for record in result])
            if transaction.run(f"RETURN {MARKER_TEXT}").value() != [self._marker]:
                raise _OutdatedError
            return table

        return self._answer(lambda: self._client.reading(work), lambda graph: graph.read(cypher, parameters))

    def close(self) -> None:
        self._client.close()
        if self._stand_in:
            self._stand_in.close()

    def _answer(self, ask: Callable[[], T], ask_instead: Callable[[Graph], T]) -> T:
        if self._stand_in is None:
            try:
                return ask()
            except _OutdatedError:
                self._stand_in = self._fall_back()
                self.name = self._stand_in.name
        return ask_instead(self._stand_in)

    def _chunks(self, query: str, terms: Sequence[str], parameters: dict[str, Any]) -> Iterator[Columns]:
        """Each chunk of terms is answered by one record of columns: a record for each row is far slower."""
        if query not in self._columns:
            explain = f"EXPLAIN {starting_with(query)}"
            self._columns[query] = self._client.reading(
                lambda transaction: list(transaction.run(explain, {**parameters, "term": ""}).keys())
            )
        names = self._columns[query]
        each = starting_with(query, "MATCH (s:Term {id: _term})")
        cypher = (
            f"UNWIND CASE WHEN {MARKER_TEXT} = $_marker THEN $_terms ELSE [] END AS _term "
            f"CALL (_term) {{ {each}\n}} WITH collect([{', '.join(f'`{name}`' for name in names)}]) AS _rows"
        )
        columns = [f"[row IN _rows | row[{place}]]" for place in range(len(names))]

        def fetch(start: int) -> Columns:
            chunk = list(terms[start : start + _CHUNK_TERMS])
            values = self._checked(cypher, columns, {**parameters, "_terms": chunk, "_marker": self._marker})
            return dict(zip(names, values, strict=True))

        starts = range(0, len(terms), _CHUNK_TERMS)
        with ThreadPoolExecutor(_THREADS) as pool:
            yield from pool.map(fetch, starts) if len(starts) > 1 else map(fetch, starts)

    def _checked(self, cypher: str, results: list[str], parameters: dict[str, Any]) -> list[Any]:
        """Ends a query that has collected its rows by reading the marker, which a writer changes first."""
        [(marker, *values)] = self._client.read(
            f"{cypher} RETURN {MARKER_TEXT}, {', '.join(results)}", parameters
        )
        if marker != self._marker:
            raise _OutdatedError
        return values


def _empty_frame(query: str, parameters: dict[str, Any]) -> pl.DataFrame:
    """Bolt has no column types. An empty embedded graph gives the very ones that the other engine would."""
    import ladybug
    import polars as pl

    from graphtrans.graph.schema import TABLES, ladybug_table

    with (
        ladybug.Database(buffer_pool_size=2**27, max_num_threads=1, max_db_size=2**30) as database,
        ladybug.Connection(database) as connection,
    ):
        for table in TABLES:
            connection.execute(ladybug_table(table))
        result: Any = connection.execute(starting_with(query, WHOLE_LANGUAGE), parameters)
        frame: pl.DataFrame = result.get_as_pl()
    return frame.clear().with_columns(pl.selectors.decimal().cast(pl.Int64))


def _reaches_outside(plan: Mapping[str, Any]) -> bool:
    """A read transaction still lets a query fetch a URL, call a procedure or end another's work."""
    details = plan.get("args", {}).get("Details", "")
    if _PAST_THE_GRAPH.match(plan["operatorType"]) and not _SCHEMA_PROCEDURE.match(details):
        return True
    return any(map(_reaches_outside, plan.get("children", ())))


def _plain(value: Any) -> Any:
    if isinstance(value, Path):
        steps: list[Any] = [None] * (2 * len(value) + 1)
        steps[::2], steps[1::2] = value.nodes, value.relationships
        return _plain(steps)
    if isinstance(value, Entity):
        captioned = isinstance(value, Node) and not value.labels.isdisjoint(CAPTIONS)
        return {
            name: item for name, item in value.items() if name != KEY and (name != "name" or not captioned)
        }
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value
