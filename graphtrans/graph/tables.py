"""The graph as Parquet: what the workspace's parts add up to, and what the engines are built from."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from graphtrans.graph.schema import NODES, columns_of
from graphtrans.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    import polars as pl

WIKIS = "wikis"
"""The part that is derived from all wiki inputs."""


def graph_parts(snapshot: Snapshot) -> list[str]:
    """The fresh parts that add to the graph. The wikis come first, because their terms carry the counts."""
    names = [n for n in snapshot.names() if (snapshot.folder(n) / "graph").is_dir() and snapshot.is_fresh(n)]
    return sorted(names, key=lambda name: name != WIKIS)


def has_only_unjoined_wikis(snapshot: Snapshot) -> bool:
    """Then nothing can be translated yet, and the next file will outdate an index: it can wait for a query."""
    return graph_parts(snapshot) == [WIKIS] and not any(snapshot.meta(WIKIS)["interwiki"].values())


def fingerprint(snapshot: Snapshot) -> str:
    """Changes exactly when the graph does; an engine that was built under another one is stale."""
    folders = [snapshot.folder(name).name for name in graph_parts(snapshot)]
    return hashlib.sha256("\n".join(folders).encode()).hexdigest()[:16]


def write_table(folder: Path, table: str, rows: pl.LazyFrame, name: str = "all") -> None:
    """Adds rows to the graph, in the folder of a part that is being built."""
    import polars as pl

    path = folder / "graph" / table / f"{name}.parquet"
    path.parent.mkdir(parents=True, exist_ok=True)
    typed = [pl.col(column).cast(kind) for column, kind in columns_of(table).items()]
    rows.select(typed).sink_parquet(path, compression="lz4")


def table_files(snapshot: Snapshot, part: str, table: str) -> list[Path]:
    return sorted((snapshot.folder(part) / "graph" / table).glob("*.parquet"))


def scan_table(snapshot: Snapshot, table: str, parts: Sequence[str] | None = None) -> pl.LazyFrame:
    """A node that several parts hold is the first one's."""
    import polars as pl

    frames: list[pl.LazyFrame] = []
    for name in graph_parts(snapshot) if parts is None else parts:
        if files := table_files(snapshot, name, table):
            rows = pl.scan_parquet(files, glob=False)
            frames.append(without_nodes(rows, pl.concat(frames)) if frames and table in NODES else rows)
    return pl.concat(frames or [pl.LazyFrame(schema=columns_of(table))])


def without_nodes(rows: pl.LazyFrame, held: pl.LazyFrame) -> pl.LazyFrame:
    """The rows, in their order, whose id is not held. Memory grows with `rows` only."""
    shared = held.select("id").join(rows.select("id"), on="id", how="semi")
    return rows.join(shared, on="id", how="anti", maintain_order="left")
