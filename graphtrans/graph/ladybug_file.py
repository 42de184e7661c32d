"""Opens a LadybugDB file. Run as a script, it writes one: a `Session` comes as a line of JSON on stdin.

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
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import ladybug

_THREADS = min(os.cpu_count() or 1, 4)


class Session(NamedTuple):
    pool_bytes: int
    statements: list[tuple[str, bool]]
    """Each with whether it may run in parallel."""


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


def _write(path: Path, session: Session) -> None:
    database, connection = connect(path, session.pool_bytes, read_only=False)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    with closing(database), closing(connection):
        for cypher, in_parallel in session.statements:
            connection.set_max_threads_for_exec(_THREADS if in_parallel else 1)
            connection.execute(cypher)
        connection.execute("CHECKPOINT")  # closing does this too, but keeps quiet if it fails


def _end_with_the_parent() -> None:
    """Stdin ends early only if the process that started this one is gone."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    try:
        _write(Path(sys.argv[1]), Session(*json.loads(sys.stdin.buffer.readline())))
    except (RuntimeError, MemoryError) as error:
        sys.exit(str(error))
