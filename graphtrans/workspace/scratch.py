"""Files that are whole or absent, and the clearing up of what a killed process left."""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

PARTIAL = ".partial-"

_CLOCK_SLACK_SECONDS = 60
_WAITS_SECONDS = (0.01, 0.05, 0.25, 1)

T = TypeVar("T")


def own_name(prefix: str = "") -> str:
    """A new name for a file, which tells the process that made it."""
    return f"{prefix}{os.getpid()}-{os.urandom(4).hex()}"


def drop_abandoned(folder: Path, prefix: str = "") -> list[Path]:
    """Removes the files and folders with an `own_name` whose process has ended, and returns those of living ones."""
    living = []
    for path in folder.glob(f"{prefix}[0-9]*"):
        if named := re.fullmatch(r"([0-9]{1,9})-[0-9a-f]{8}(\..+)?", path.name.removeprefix(prefix)):
            with suppress(OSError):
                if _was_running(int(named[1]), path.stat().st_mtime):
                    living.append(path)
                elif path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()
    return living


def _was_running(pid: int, when: float) -> bool:
    """Whether the process lives, and is not a later one of that number, as each run in a container is."""
    import psutil

    try:
        return psutil.Process(pid).create_time() < when + _CLOCK_SLACK_SECONDS
    except psutil.Error:
        return psutil.pid_exists(pid)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only once it is whole and on disk."""
    drop_abandoned(path.parent, PARTIAL)
    scratch = path.with_name(own_name(PARTIAL) + path.suffix)
    try:
        yield scratch
        flush_to_disk(scratch)
        patiently(lambda: scratch.replace(path))
    except OSError as error:
        if error.errno and str(error.filename or scratch) == str(scratch):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        with suppress(OSError):
            scratch.unlink()


def patiently(action: Callable[[], T]) -> T:
    """Windows refuses to replace a file while it is being read, and to read it while it is being replaced."""
    for seconds in _WAITS_SECONDS:
        with suppress(PermissionError):
            return action()
        time.sleep(seconds)
    return action()


def flush_to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
