"""Turns a stream of blocks into Parquet files, a few blocks at a time."""

import os
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import polars as pl

Block = TypeVar("Block")

# Each thread holds some 200 MB, and one decompressor cannot feed more of them.
_THREADS = min(os.cpu_count() or 1, 8)


@dataclass(frozen=True)
class Batch:
    tables: dict[str, pl.DataFrame]
    counts: dict[str, int]


def sound_rows(tables: dict[str, pl.DataFrame]) -> Batch:
    """Counts the rows, and leaves out those whose title had broken UTF-8."""
    is_sound = ~pl.col("title").str.contains("\ufffd", literal=True)
    sound = {name: rows.filter(is_sound) if "title" in rows else rows for name, rows in tables.items()}
    kept = sum(map(len, sound.values()))
    return Batch(sound, {"rows": kept, "broken_utf8": sum(map(len, tables.values())) - kept})


def write_batches(blocks: Iterable[Block], parse: Callable[[Block], Batch], out: Path) -> dict[str, int]:
    """Writes `out/<table>/<block number>.parquet`, and sums the counts. The parsers run outside the GIL."""

    def write(number: int, block: Block) -> dict[str, int]:
        batch = parse(block)
        for name, rows in batch.tables.items():
            if len(rows):
                (out / name).mkdir(exist_ok=True)
                rows.write_parquet(out / name / f"{number:06}.parquet", compression="lz4", statistics=False)
        return batch.counts

    out.mkdir(parents=True, exist_ok=True)
    counts: Counter[str] = Counter()
    running: deque[Future[dict[str, int]]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool, ExitStack() as stack:
        if isinstance(blocks, Generator):  # after an error, its decompressor's threads must not live on
            stack.callback(blocks.close)
        for number, block in enumerate(blocks):
            running.append(pool.submit(write, number, block))
            if len(running) > _THREADS:
                counts.update(running.popleft().result())
        for future in running:
            counts.update(future.result())
    return dict(counts)
