"""A table's rows as the parameters of Bolt transactions, and the statements that write and remove them."""

from __future__ import annotations

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from graphtrans.graph.neo4j_client import Client
from graphtrans.graph.neo4j_shares import CAPTIONS, KEY, Share
from graphtrans.graph.schema import EDGES, NODES, columns_of

if TYPE_CHECKING:
    import polars as pl

BATCH_ROWS = 10_000

Batch = tuple[int, dict[str, Any]]
"""A number of rows, and one list for each column, which is far less to pack than a map for each row."""


def batches(client: Client, share: Share, done: int) -> Generator[Batch]:
    """From row `done` on. Each is made, and its edges' ends are looked up, while the one before is written."""
    frames = share.rows.slice(done).collect_batches(chunk_size=BATCH_ROWS)
    made = ((len(frame), _parameters(client, share, frame)) for frame in frames)
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(lambda: next(made, None))
        while batch := coming.result():
            coming = thread.submit(lambda: next(made, None))
            yield batch


def _parameters(client: Client, share: Share, rows: pl.DataFrame) -> dict[str, Any]:
    if edge := EDGES.get(share.table):
        rows = rows.with_columns(
            start_element=_element_ids(client, edge.start, rows["start"]),
            end_element=_element_ids(client, edge.end, rows["end"]),
        )
    return {"key": share.key, **rows.to_dict(as_series=False)}


def _element_ids(client: Client, label: str, ids: pl.Series) -> pl.Series:
    """A read takes no locks, and so can run beside a write."""
    wanted = ids.unique().sort()
    cypher = f"UNWIND $ids AS id MATCH (x:{label} {{id: id}}) RETURN collect(id), collect(elementId(x))"
    [(found, elements)] = client.read(cypher, {"ids": wanted.to_list()})
    return ids.replace_strict(found, elements, default="", return_dtype=ids.dtype)


def insertion(table: str, may_exist: bool = False) -> str:
    columns = {name: name for name in (NODES[table] if table in NODES else EDGES[table].columns)}
    if table in CAPTIONS:
        columns["name"] = CAPTIONS[table]
    values = ", ".join([f"{KEY}: $key", *(f"`{name}`: $`{column}`[i]" for name, column in columns.items())])
    each = f"UNWIND range(0, size(${next(iter(columns_of(table)))}) - 1) AS i"
    if table in EDGES:
        # Neo4j may give an element id to another node once the transaction that read it has ended.
        ends = (
            f"MATCH ({node}) WHERE elementId({node}) = ${end}_element[i] AND {node}.id = ${end}[i]"
            for node, end in (("a", "start"), ("b", "end"))
        )
        return f"{each} {' '.join(ends)} CREATE (a)-[:{table} {{{values}}}]->(b)"
    if may_exist:
        return f"{each} MERGE (x:{table} {{id: $id[i]}}) SET x += {{{values}}}"
    return f"{each} CREATE (:{table} {{{values}}})"


def removal(table: str) -> str:
    """The server cuts this into transactions itself, so that it scans the table once.

    With a label on an edge's end, it would first hold all the edges in memory. No DETACH: an edge that is
    left on a node is somebody else's.
    """
    rows = f"(x:{table})" if table in NODES else f"()-[x:{table}]->()"
    return f"MATCH {rows} WHERE x.{KEY} = $key CALL (x) {{ DELETE x }} IN TRANSACTIONS OF {BATCH_ROWS} ROWS"
