"""The parts that hold what was read from users' files: one a file, each with its own tables."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from graphtrans.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    import polars as pl

INPUT = "input/"
DICTIONARY = "dictionary"


def inputs(snapshot: Snapshot, **wanted: Any) -> list[str]:
    """The names of the inputs whose meta has these values, such as `kind="dump", lang="nl"`."""
    return [name for name in snapshot.names(INPUT) if wanted.items() <= snapshot.meta(name).items()]


def wiki_inputs(snapshot: Snapshot) -> list[str]:
    return [name for name in inputs(snapshot) if snapshot.meta(name)["kind"] != DICTIONARY]


def wiki_languages(snapshot: Snapshot) -> list[str]:
    """Those with a dump or a page table, and those that were asked for by `--langs`."""
    metas = [snapshot.meta(name) for name in wiki_inputs(snapshot)]
    own = {meta["lang"] for meta in metas if meta["kind"] in ("dump", "page")}
    return sorted(own.union(*(meta["langs"] for meta in metas)))


def scan_input_table(
    snapshot: Snapshot, names: Iterable[str], table: str, /, **columns: type
) -> pl.LazyFrame:
    """The given columns of one table over several inputs; it is empty where none of them has it."""
    import polars as pl

    files = [file for name in names for file in sorted((snapshot.folder(name) / table).glob("*.parquet"))]
    if not files:
        return pl.LazyFrame(schema=columns)
    return pl.scan_parquet(files, glob=False).select(
        pl.col(name).cast(kind) for name, kind in columns.items()
    )
