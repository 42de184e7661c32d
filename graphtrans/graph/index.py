"""Builds the embedded engine's file from the tables. It can always be deleted and built again."""

from __future__ import annotations

import json
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from graphtrans.graph.schema import EDGES, NODES, Columns
from graphtrans.graph.tables import fingerprint, graph_parts, scan_pieces, scan_table
from graphtrans.workspace.manifest import read_manifest
from graphtrans.workspace.scratch import PARTIAL, drop_abandoned, replacing
from graphtrans.workspace.seal import is_intact, seal
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.progress import Reporter

if TYPE_CHECKING:
    import ladybug
    import polars as pl

_TYPES = {str: "STRING", int: "INT64", float: "DOUBLE", bool: "BOOLEAN"}
_BATCH_ROWS = 2_000_000
_LARGE_BYTES = 2**26


def index_path(snapshot: Snapshot) -> Path:
    return snapshot.root / "index" / f"{fingerprint(snapshot)}.lbug"


def connect(path: Path, read_only: bool, pool_bytes: int = 0) -> tuple[ladybug.Database, ladybug.Connection]:
    import ladybug

    size = path.stat().st_size if read_only else 2**36
    database = ladybug.Database(
        path,
        read_only=read_only,
        buffer_pool_size=pool_bytes,
        max_num_threads=0 if read_only else 1,  # COPY deadlocks on two threads
        max_db_size=2 ** max(33, (2 * size).bit_length()),  # by default it maps 8 TiB
    )
    return database, ladybug.Connection(database)


def ensure_index(snapshot: Snapshot, reporter: Reporter) -> None:
    path = index_path(snapshot)
    if is_intact(path, _maker()):
        return
    if not graph_parts(snapshot):
        raise GraphtransError(
            f"{snapshot.root} holds no graph yet. Run `graphtrans load` or `graphtrans demo`."
        )
    import filelock

    path.parent.mkdir(exist_ok=True)
    with filelock.FileLock(path.parent / "builder.lock"):
        if is_intact(path, _maker()):
            return
        if path.exists():
            reporter.note("The embedded index is damaged or from another version; it is being built again.")
        _drop_partial_files(path.parent)
        try:
            with replacing(path) as scratch:
                _build(snapshot, scratch, reporter)
                seal(scratch, path, _maker())
        except RuntimeError as error:
            if "Interrupted" in str(error):
                raise KeyboardInterrupt from error
            raise GraphtransError(f"The embedded index could not be built: {error}") from error
        finally:
            _drop_partial_files(path.parent)
        folders = [snapshot.folder(name).name for name in graph_parts(snapshot)]
        path.with_suffix(".json").write_text(json.dumps(folders), encoding="utf-8")


def _maker() -> str:
    import ladybug

    return f"LadybugDB {ladybug.__version__}, schema {zlib.crc32(''.join(schema_statements()).encode()):08x}"


def _drop_partial_files(folder: Path) -> None:
    """With the write-ahead log that LadybugDB keeps beside a file."""
    for path in folder.glob(f"{PARTIAL}*.lbug*"):
        path.unlink()


def drop_unused_indexes(root: Path) -> None:
    """Keeps only the index of the committed state. A reader that has another one open goes on."""
    used = index_path(Snapshot(root, read_manifest(root)))
    drop_abandoned(used.parent, PARTIAL)
    for path in used.parent.glob("*.*"):
        if path.stem != used.stem and re.fullmatch("[0-9a-f]{16}", path.stem):
            with suppress(OSError):  # Windows keeps a file that is open
                path.unlink()


def _build(snapshot: Snapshot, path: Path, reporter: Reporter) -> None:
    parts = graph_parts(snapshot)
    held = _copy_earlier_index(snapshot, path)
    new = [name for name in parts if name not in held]
    sizes = {name: sum(f.stat().st_size for f in snapshot.folder(name).glob("graph/*/*")) for name in parts}
    is_large = sum(sizes[name] for name in new) > _LARGE_BYTES
    pool = max(2**30, 2 * sum(sizes.values()))  # a batch of TRANSLATES does not fit in 384 MiB
    statements = [] if held else schema_statements()
    with reporter.task("Indexing the graph", len(NODES) + len(EDGES)) as advance:
        # It keeps what it has written in memory until it is closed, so a large graph goes in a table at a time.
        for tables in [[table] for table in (*NODES, *EDGES)] if is_large else [[*NODES, *EDGES]]:
            database, connection = connect(path, read_only=False, pool_bytes=pool)
            with closing(database), closing(connection):
                while statements:
                    connection.execute(statements.pop(0))
                for table in tables:
                    for batch in _batches(snapshot, table, new, held):
                        connection.execute(f"COPY {table} FROM $rows", {"rows": batch})
                    advance(1)


def _batches(snapshot: Snapshot, table: str, new: list[str], held: list[str]) -> Iterator[pl.DataFrame]:
    """Few and large, since each COPY rewrites all the edges of the nodes that it touches."""
    for rows in scan_pieces(snapshot, table, new):
        if held and table in NODES:
            rows = rows.join(scan_table(snapshot, table, held).select("id"), on="id", how="anti")
        yield from (batch.rechunk() for batch in rows.collect_batches(chunk_size=_BATCH_ROWS) if len(batch))


def _copy_earlier_index(snapshot: Snapshot, path: Path) -> list[str]:
    """Starts from an index that lacks only some parts, if there is one, and names the parts it holds."""
    names = {snapshot.folder(name).name: name for name in graph_parts(snapshot)}
    for listing in path.parent.glob("*.json"):
        with suppress(OSError, ValueError):
            folders = json.loads(listing.read_bytes())
            is_start = set(folders) < set(names) and folders[0] == next(iter(names))
            if is_start and is_intact(listing.with_suffix(".lbug"), _maker()):
                shutil.copyfile(listing.with_suffix(".lbug"), path)
                return [names[folder] for folder in folders]
    return []


def schema_statements() -> list[str]:
    def declare(columns: Columns) -> list[str]:
        return [f"`{name}` {_TYPES[kind]}" for name, kind in columns.items()]

    nodes = {name: [*declare(columns), "PRIMARY KEY (id)"] for name, columns in NODES.items()}
    edges = {
        name: [f"FROM {edge.start} TO {edge.end}", *declare(edge.columns)] for name, edge in EDGES.items()
    }
    return [
        f"CREATE {kind} TABLE {name} ({', '.join(items)})"
        for kind, tables in (("NODE", nodes), ("REL", edges))
        for name, items in tables.items()
    ]
