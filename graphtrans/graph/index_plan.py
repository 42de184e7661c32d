"""The statements that fill the embedded engine's file, from nothing or from an earlier file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import polars as pl

from graphtrans.graph.edge_order import ordered_files
from graphtrans.graph.ladybug_file import POOL_BYTES, Statement
from graphtrans.graph.schema import EDGES, NODES, TABLES, ladybug_table
from graphtrans.graph.shards import on_disk, size_of
from graphtrans.graph.tables import WIKIS, graph_parts, table_files, without_nodes
from graphtrans.workspace.snapshot import Snapshot

MANY_ROWS = 11_000_000
"""A COPY holds the keys of its nodes in memory, and the texts on its edges. Only edges' numbers spill to disk."""

_NODE_BYTES = 70
_TEXT_BYTES = 75


@dataclass(frozen=True)
class Sources:
    """What an index is made from, with paths relative to the workspace."""

    wikis: str
    files: dict[str, list[str]]


class Plan:
    def __init__(self, snapshot: Snapshot) -> None:
        self._root, parts = snapshot.root, graph_parts(snapshot)
        self._files = {
            table: self._relative([file for name in parts for file in table_files(snapshot, name, table)])
            for table in TABLES
        }
        self.sources = Sources(snapshot.folder(WIKIS).name if WIKIS in parts else "", self._files)

    def kept_tables(self, earlier: Sources) -> dict[str, list[str]]:
        """What can stay of an earlier index, with its files: nodes that are all still wanted, and the same edges."""
        if earlier.wikis != self.sources.wikis:
            return {}
        nodes = [table for table in NODES if self._only_grew(table, earlier.files[table])]
        edges = [
            table
            for table, edge in EDGES.items()
            if earlier.files[table] == self._files[table] and {edge.start, edge.end} <= set(nodes)
        ]
        return {table: earlier.files[table] for table in (*nodes, *edges)} if "Term" in nodes else {}

    def statements(self, kept: dict[str, list[str]], scratch: Path) -> Iterator[Statement]:
        """They are made as they are needed, with files in the folder `scratch`."""
        new = [table for table in TABLES if table not in kept]
        yield from (Statement(f"DROP TABLE {table}") for table in reversed(new) if kept)
        yield from (Statement(ladybug_table(table)) for table in new)
        for table in NODES:  # on one thread, because on two this COPY deadlocks
            for files in self._even_batches(self._new_nodes(table, kept.get(table, []), scratch)):
                yield Statement(_copy(table, files), False, _pool(self._size(files) * _NODE_BYTES))
        for table in [table for table in new if table in EDGES]:
            texts = list(EDGES[table].columns.values()).count(str)
            for number, files in enumerate(self._edge_batches(table)):
                pool = _pool(self._size(files) * texts * _TEXT_BYTES)
                yield Statement(
                    _copy(table, self._in_order(table, files, scratch / f"{table}{number}")), True, pool
                )

    def _only_grew(self, table: str, earlier: list[str]) -> bool:
        gone, added = sorted({*earlier} - {*self._files[table]}), sorted({*self._files[table]} - {*earlier})
        if not gone or not added or not all((self._root / file).exists() for file in gone):
            return not gone
        return not size_of(self._scan(gone).join(self._scan(added), on=list(NODES[table]), how="anti"))

    def _new_nodes(self, table: str, held: list[str], scratch: Path) -> list[str]:
        """The wikis' own files, and one with the nodes that other parts add to them."""
        files = [file for file in self._files[table] if file not in held]
        own = [file for file in files if self.sources.wikis in file.split("/")]
        if not (others := [file for file in files if file not in own]):
            return own
        rows = self._scan(others).unique("id", keep="first", maintain_order=True)
        path = scratch / f"{table}.parquet"
        on_disk(without_nodes(rows, self._scan(own + held)) if own or held else rows, path)
        return own + self._relative([path])

    def _even_batches(self, files: list[str]) -> list[list[str]]:
        """As few as can be, since each one rewrites the keys of those before it."""
        sizes = {file: size for file in files if (size := self._size([file]))}
        total, done = sum(sizes.values()), 0
        batches: dict[int, list[str]] = {}
        for file, size in sizes.items():
            batches.setdefault(done * -(-total // MANY_ROWS) // total, []).append(file)
            done += size
        return list(batches.values())

    def _edge_batches(self, table: str) -> list[list[str]]:
        """A second COPY rewrites the edges of the nodes that it touches. Only anchors fall apart, by language."""
        files = [file for file in self._files[table] if self._size([file])]
        if table == "ANCHOR" and self._size(files) > MANY_ROWS:
            return [list(own) for _, own in groupby(files, key=lambda file: Path(file).stem.split()[0])]
        return [files] if files else []

    def _in_order(self, table: str, files: list[str], folder: Path) -> list[str]:
        starts, ends = (self._size(self._files[nodes]) for nodes in (EDGES[table].start, EDGES[table].end))
        if starts + ends <= MANY_ROWS or self._size(files) * 20 < starts + ends:
            return files
        return self._relative(ordered_files(self._scan(files), starts, ends, folder))

    def _relative(self, paths: list[Path]) -> list[str]:
        return [path.relative_to(self._root).as_posix() for path in paths]

    def _scan(self, files: list[str]) -> pl.LazyFrame:
        return pl.scan_parquet([self._root / file for file in files], glob=False)

    def _size(self, files: list[str]) -> int:
        return size_of(self._scan(files)) if files else 0


def _copy(table: str, files: list[str]) -> str:
    return f"COPY {table} FROM {json.dumps(files)}"


def _pool(held_bytes: int) -> int:
    return POOL_BYTES + held_bytes // 2**26 * 2**26
