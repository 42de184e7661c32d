"""Tells whether a file that was written once is still as it was, without reading it each time."""

import json
import zlib
from contextlib import suppress
from pathlib import Path

from graphtrans.workspace.scratch import replacing

SEAL = ".seal"


def seal(scratch: Path, path: Path, maker: str) -> None:
    """Records the file that is about to become `path`. `maker` is whatever decides its layout."""
    _write(path, {"maker": maker, "stamp": _stamp(scratch), "crc32": _checksum(scratch)})


def is_intact(path: Path, maker: str) -> bool:
    """Only a file with another size or time is read, as after a copy. One that has lost its seal is trusted."""
    try:
        stamp = _stamp(path)
    except FileNotFoundError:
        return False
    try:
        sealed = json.loads(path.with_suffix(SEAL).read_bytes())
        if sealed["maker"] != maker or (sealed["stamp"] != stamp and sealed["crc32"] != _checksum(path)):
            return False
    except FileNotFoundError:
        return path.exists()
    except (ValueError, KeyError, TypeError):
        return False
    if sealed["stamp"] != stamp:
        with suppress(OSError):  # a read-only workspace
            _write(path, sealed | {"stamp": stamp})
    return True


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _checksum(path: Path) -> int:
    value = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            value = zlib.crc32(block, value)
    return value


def _write(path: Path, sealed: dict[str, object]) -> None:
    with replacing(path.with_suffix(SEAL)) as scratch:
        scratch.write_text(json.dumps(sealed), encoding="utf-8")
