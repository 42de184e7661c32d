"""Opens a LadybugDB file. Run as a script, it writes one: each `Statement` is a line of JSON on stdin, then `null`.

Writing has a process of its own for two reasons. Only a COPY from files keeps memory bounded, and its paths cannot be
parameters, so they have to be relative to the workspace. And all the memory goes back to the system afterwards.
"""

from __future__ import annotations

import json
import os
import sys
import threading
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import ladybug

POOL_BYTES = 5 * 2**28

_THREADS = min(os.cpu_count() or 1, 4)
_SMALL_BYTES = 2**26


class Statement(NamedTuple):
    cypher: str
    in_parallel: bool = False
    pool_bytes: int = POOL_BYTES


def connect(path: Path, pool_bytes: int, *, read_only: bool) -> tuple[ladybug.Database, ladybug.Connection]:
    import ladybug

    size = path.stat().st_size if read_only else 2**37
    database = ladybug.Database(
        path,
        read_only=read_only,
        buffer_pool_size=pool_bytes,
        max_num_threads=0 if read_only else _THREADS,
        max_db_size=2 ** max(33, (2 * size).bit_length()),  # by default it maps 8 TiB
    )
    return database, ladybug.Connection(database)


def _write(path: Path, statements: SimpleQueue[Statement | None]) -> None:
    statement = statements.get()
    while statement:
        pool_bytes = statement.pool_bytes
        database, connection = connect(path, pool_bytes, read_only=False)
        with closing(database), closing(connection):
            while statement and statement.pool_bytes == pool_bytes:
                connection.set_max_threads_for_exec(_THREADS if statement.in_parallel else 1)
                connection.execute(statement.cypher)
                is_full = statement.cypher.startswith("COPY") and path.stat().st_size > _SMALL_BYTES
                statement = statements.get()
                if is_full:  # it keeps what it has written in memory until it is closed
                    break


def _listen(statements: SimpleQueue[Statement | None]) -> None:
    """Stdin ends early only if the process that started this one is gone."""
    with os.fdopen(os.dup(0), "rb") as lines:
        for line in lines:
            fields = json.loads(line)
            statements.put(fields and Statement(*fields))
    os._exit(1)


if __name__ == "__main__":
    import ladybug  # on Windows, loading a library waits for any read of stdin

    queue: SimpleQueue[Statement | None] = SimpleQueue()
    threading.Thread(target=_listen, args=[queue], daemon=True).start()
    try:
        _write(Path(sys.argv[1]), queue)
    except (RuntimeError, MemoryError) as error:
        sys.exit(str(error))
