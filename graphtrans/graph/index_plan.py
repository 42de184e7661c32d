"""The statements that fill the embedded engine's file, from nothing or from an earlier file."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from graphtrans.graph.edge_order import ordered_files
from graphtrans.graph.ladybug_file import Session
from graphtrans.graph.schema import EDGES, NODES, TABLES, ladybug_table
from graphtrans.graph.shards import on_disk, size_of
from graphtrans.graph.tables import WIKIS, graph_parts, table_files, without_nodes
from graphtrans.workspace.snapshot import Snapshot

MANY_NODES = 11_000_000
"""The keys of more than this do not fit in memory."""

_FEW_ROWS = 2_000_000
_POOL_BYTES = 2**30


@dataclass(frozen=True)
class _Copy:
    table: str
    files: list[str]
    rows: int

    @property
    def held_bytes(self) -> int:
        """What cannot spill to disk: the keys of nodes, and the texts on edges."""
        texts = list(EDGES[self.table].columns.values()).count(str) if self.table in EDGES else 1
        return 75 * texts * self.rows


@dataclass(frozen=True)
class Sources:
    """What an index is made from, with paths relative to the workspace."""

    wikis: str
    files: dict[str, list[str]]


def folder_of(file: str) -> str:
    """The folder of the part that a source file belongs to."""
    return file.split("/")[1]


class Plan:
    def __init__(self, snapshot: Snapshot) -> None:
        self._root, parts = snapshot.root, graph_parts(snapshot)
        self._files = {
            table: self._relative([file for name in parts for file in table_files(snapshot, name, table)])
            for table in TABLES
        }
        self.sources = Sources(snapshot.folder(WIKIS).name if WIKIS in parts else "", self._files)
        self._added_by_files: dict[tuple[str, ...], pl.DataFrame] = {}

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

    def sessions(self, kept: dict[str, list[str]], scratch: Path) -> Iterator[Session]:
        """Only small tables share one. The later ones are prepared, in the folder `scratch`, as the first runs."""
        new = [table for table in TABLES if table not in kept]
        schema = [f"DROP TABLE {table}" for table in reversed(new) if kept] + list(map(ladybug_table, new))
        copies = [
            _Copy(table, files, self._size(files))
            for table in NODES
            for files in self._even_batches(self._new_nodes(table, kept.get(table, []), scratch))
        ]
        # A table's edges go in at once: a second COPY would rewrite the first, in three times the memory.
        edges = {
            table: [file for file in self._files[table] if self._size([file])]
            for table in new
            if table in EDGES
        }
        copies += [_Copy(table, files, self._size(files)) for table, files in edges.items() if files]
        groups: list[list[_Copy]] = [[]]
        for copy in copies:
            if groups[-1] and sum(other.rows for other in [*groups[-1], copy]) > _FEW_ROWS:
                groups.append([])
            groups[-1].append(copy)
        yield _session(schema, [self._in_order(copy, scratch) for copy in groups[0]])
        yield from [_session([], [self._in_order(copy, scratch) for copy in group]) for group in groups[1:]]

    def _only_grew(self, table: str, earlier: list[str]) -> bool:
        if not all((self._root / file).exists() for file in earlier):
            return False
        return earlier == self._files[table] or self._lacking(table, earlier, self._files[table]).is_empty()

    def _new_nodes(self, table: str, held: list[str], scratch: Path) -> list[str]:
        """The wikis' own files, and one with the nodes that other parts add to them."""
        own = [file for file in self._files[table] if self._is_the_wikis(file) and file not in held]
        if held == self._files[table] or (rows := self._lacking(table, self._files[table], held)).is_empty():
            return own
        on_disk(rows.lazy(), scratch / f"{table}.parquet")
        return own + self._relative([scratch / f"{table}.parquet"])

    def _lacking(self, table: str, files: list[str], others: list[str]) -> pl.DataFrame:
        """What these files add to the wikis' nodes, and the others do not."""
        return self._added(table, files).join(self._added(table, others), on=list(NODES[table]), how="anti")

    def _added(self, table: str, files: list[str]) -> pl.DataFrame:
        added = tuple(file for file in files if not self._is_the_wikis(file))
        if not added:
            return pl.DataFrame(schema=NODES[table])
        if added not in self._added_by_files:
            rows = self._scan(added).unique("id", keep="first", maintain_order=True)
            own = [file for file in self._files[table] if self._is_the_wikis(file)]
            self._added_by_files[added] = (without_nodes(rows, self._scan(own)) if own else rows).collect()
        return self._added_by_files[added]

    def _is_the_wikis(self, file: str) -> bool:
        return folder_of(file) == self.sources.wikis

    def _even_batches(self, files: list[str]) -> list[list[str]]:
        """As few as can be, since each one rewrites the keys of those before it."""
        sizes = {file: size for file in files if (size := self._size([file]))}
        total, done = sum(sizes.values()), 0
        batches: dict[int, list[str]] = {}
        for file, size in sizes.items():
            batches.setdefault(done * -(-total // MANY_NODES) // total, []).append(file)
            done += size
        return list(batches.values())

    def _in_order(self, copy: _Copy, scratch: Path) -> _Copy:
        if edge := EDGES.get(copy.table):
            starts, ends = self._size(self._files[edge.start]), self._size(self._files[edge.end])
            if MANY_NODES < starts + ends < 20 * copy.rows:
                files = ordered_files(self._scan(copy.files), starts, ends, scratch / copy.table)
                return replace(copy, files=self._relative(files))
        return copy

    def _relative(self, paths: list[Path]) -> list[str]:
        return [path.relative_to(self._root).as_posix() for path in paths]

    def _scan(self, files: Sequence[str]) -> pl.LazyFrame:
        return pl.scan_parquet([self._root / file for file in files], glob=False)

    def _size(self, files: list[str]) -> int:
        return size_of(self._scan(files)) if files else 0


def _session(schema: list[str], copies: list[_Copy]) -> Session:
    """Nodes go in on one thread, because on two their COPY deadlocks."""
    held = sum(copy.held_bytes for copy in copies) // 2**20 * 2**20
    statements = [
        (f"COPY {copy.table} FROM {json.dumps(copy.files)}", copy.table in EDGES) for copy in copies
    ]
    return Session(_POOL_BYTES + held, [(cypher, False) for cypher in schema] + statements)
