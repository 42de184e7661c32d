"""Puts edges in the order in which LadybugDB finds their ends fastest.

It looks each end up in one of 256 hash tables, chosen by the top byte of the id's hash. Once those tables outgrow
its memory, edges in any other order cost a read from disk each.
"""

from pathlib import Path
from typing import Any

import ladybug
import polars as pl

from graphtrans.graph.shards import partition

# A node takes 75 bytes of a hash table. The starts' block stays in memory while the ends' blocks pass by.
STARTS_A_BLOCK = 3_500_000
ENDS_A_BLOCK = 1_500_000


def ordered_files(edges: pl.LazyFrame, starts: int, ends: int, folder: Path) -> list[Path]:
    """`starts` and `ends` are the sizes of the two node tables."""
    with ladybug.Database(buffer_pool_size=2**29, max_num_threads=1, max_db_size=2**30) as database:

        def hashes(ids: pl.Series) -> pl.Series:
            with ladybug.Connection(database) as connection:  # one that lives on keeps every result
                result: Any = connection.execute(
                    "LOAD FROM $ids RETURN hash(id)", {"ids": ids.to_frame("id")}
                )
                return pl.Series(result.get_as_pl().to_series())

        def block(column: str, blocks: int) -> pl.Expr:
            table = pl.col(column).map_batches(hashes, pl.UInt64, is_elementwise=True) // 2**56
            return table * blocks // 256

        cell = block("start", -(-starts // STARTS_A_BLOCK)) * 256 + block("end", -(-ends // ENDS_A_BLOCK))
        cells = partition(edges, cell, folder)
    return [file for number in sorted(cells) for file in cells[number]]
