"""The graph as files for Neo4j's bulk importer, with a marker by which a load adopts the result."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from graphtrans.graph.neo4j_marker import LABEL, Marker
from graphtrans.graph.neo4j_shares import CAPTIONS, KEY, Share, shares_of
from graphtrans.graph.schema import EDGES, NODES, TABLES, columns_of
from graphtrans.workspace.scratch import replacing
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.progress import Advance, Reporter

FILES = {table: f"{table}.csv" for table in (*TABLES, LABEL)}

_BATCH_ROWS = 50_000
_TYPES = {str: "string", int: "long", float: "double", bool: "boolean"}


def write_dump(snapshot: Snapshot, folder: Path, reporter: Reporter) -> list[str]:
    """Returns the arguments that make `neo4j-admin`, run in that folder, import the files."""
    shares = shares_of(snapshot)
    for name in FILES.values():  # so that a dump which is cut off lacks its marker, and cannot be imported
        (folder / name).unlink(missing_ok=True)
    # Current releases refuse a bare file name, hence each "./".
    arguments = ["database", "import", "full", "neo4j", "--bad-tolerance=0"]
    is_multiline = False
    with reporter.task("Writing the import files", sum(share.size for share in shares)) as advance:
        for table in dict.fromkeys(share.table for share in shares):
            mine = [_with_header(share) for share in shares if share.table == table]
            is_multiline |= _write(mine, folder / FILES[table], advance)
            arguments.append(f"--{'nodes' if table in NODES else 'relationships'}={table}=./{FILES[table]}")
    marker = Marker(snapshot.manifest.id, {(share.table, share.key): share.size for share in shares})
    _write([pl.LazyFrame({f"id:ID({LABEL})": ["marker"], "state": [marker.text()]})], folder / FILES[LABEL])
    arguments.append(f"--nodes={LABEL}=./{FILES[LABEL]}")
    if is_multiline:  # the importer then reads on one thread
        arguments.append("--multiline-fields=true")
    return arguments


def _write(tables: Iterable[pl.LazyFrame], path: Path, advance: Advance = lambda _rows: None) -> bool:
    """Tells whether any text has a line break."""
    is_multiline = False
    breaks = pl.any_horizontal(False, pl.col(pl.String).str.contains("[\r\n]")).any()
    with replacing(path) as scratch, scratch.open("wb") as file:
        for table in tables:
            for rows in table.collect_batches(chunk_size=_BATCH_ROWS):
                text = rows.write_csv(include_header=not file.tell(), quote_style="non_numeric")
                file.write(text.encode())
                is_multiline |= rows.select(breaks).item()
                advance(len(rows))
    return is_multiline


def _with_header(share: Share) -> pl.LazyFrame:
    table = share.table
    header = {name: f"{name}:{_TYPES[kind]}" for name, kind in columns_of(table).items()}
    if table in NODES:
        header["id"] = f"id:ID({table})"
    else:
        header |= {"start": f":START_ID({EDGES[table].start})", "end": f":END_ID({EDGES[table].end})"}
    caption = [pl.col(CAPTIONS[table]).alias("name")] if table in CAPTIONS else []
    return share.rows.with_columns(*caption, pl.lit(share.key, pl.Int64).alias(f"{KEY}:long")).rename(header)
