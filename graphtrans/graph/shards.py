"""Work on tables that are larger than memory, a shard at a time."""

import shutil
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import polars as pl

SHARD_ROWS = 3_000_000


class Shards:
    """Splits tables by a key, through files in `folder`. Tables of a single shard never touch the disk."""

    def __init__(self, folder: Path, rows: int) -> None:
        self.count = max(1, -(-rows // SHARD_ROWS))
        self._paths = (folder / str(number) for number in count())

    def split(self, key: str, *tables: pl.LazyFrame) -> Iterator[list[pl.LazyFrame]]:
        """Each shard of all the tables. Rows with the same key are in the same shard."""
        if self.count == 1:
            yield list(tables)
            return
        folders = {next(self._paths): table for table in tables}
        files = [partition(table, pl.col(key).hash() % self.count, path) for path, table in folders.items()]
        for shard in range(self.count):
            yield [
                _scan(own[shard]) if shard in own else table.clear()
                for own, table in zip(files, tables, strict=True)
            ]
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)

    def apply(self, work: Callable[..., pl.LazyFrame], key: str, *tables: pl.LazyFrame) -> pl.LazyFrame:
        """For work, such as a join, that never needs two rows with different keys together."""
        return pl.concat([self.keep(work(*shard)) for shard in self.split(key, *tables)])

    def keep(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        """Works the rows out now, and holds them for later."""
        return rows.collect().lazy() if self.count == 1 else on_disk(rows, next(self._paths))


def on_disk(rows: pl.LazyFrame, path: Path) -> pl.LazyFrame:
    rows.sink_parquet(path, compression="lz4", statistics=False, mkdir=True)
    return _scan([path])


def partition(rows: pl.LazyFrame, number: pl.Expr, folder: Path) -> dict[int, list[Path]]:
    """Writes the rows of each number to files of their own."""
    files = pl.PartitionBy(folder, key="shard", include_key=False)
    rows.with_columns(shard=number).sink_parquet(
        files, compression="lz4", statistics=False, row_group_size=2**14, mkdir=True
    )
    return {int(own.name.removeprefix("shard=")): sorted(own.iterdir()) for own in folder.glob("shard=*")}


def size_of(rows: pl.LazyFrame) -> int:
    return int(rows.select(pl.len()).collect().item())


def _scan(files: list[Path]) -> pl.LazyFrame:
    return pl.scan_parquet(files, glob=False, hive_partitioning=False)
