"""Opens a file whatever its compression, and names the cause when it cannot be read."""

import bz2
import gzip
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.limits import MAX_LINE_BYTES
from graphtrans_loaders.progress import Advance

BLOCK_BYTES = 8 * 2**20


class CutShortError(InputError):
    """A file ends before it should."""

    @classmethod
    def of(cls, path: Path, where: str = "too early") -> "CutShortError":
        return cls(f"{path} ends {where}; the download was probably cut short. Fetch it again.")


class _ParallelBzip2(io.RawIOBase):
    """indexed_bzip2, failing with the same exceptions as the standard library's decompressors."""

    def __init__(self, path: Path) -> None:
        import indexed_bzip2

        self._file = indexed_bzip2.open(str(path), parallelization=os.cpu_count() or 1)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return int(self._file.raw.readinto(buffer))
        except (RuntimeError, ValueError) as error:
            is_cut = str(error).startswith(("End of file", "Truncated"))
            raise (EOFError if is_cut else OSError)(str(error)) from error

    def tell_compressed(self) -> int:
        return int(self._file.tell_compressed()) // 8

    def close(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()
        super().close()


@contextmanager
def _open(path: Path, parallel: bool) -> Iterator[tuple[io.BufferedIOBase, Callable[[], int]]]:
    """The content, and a function that tells how much of the file on disk has been read."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb"))
        except OSError as error:
            raise InputError(f"{path} cannot be opened: {error.strerror}. Check the path.") from error
        magic = file.peek(6)
        try:
            if magic.startswith(b"\x1f\x8b"):
                yield stack.enter_context(gzip.open(file)), file.tell
            elif magic.startswith(b"\xfd7zXZ"):
                yield stack.enter_context(lzma.open(file)), file.tell
            elif not magic.startswith(b"BZh"):
                yield file, file.tell
            elif parallel and path.stat().st_size > 2**20:
                raw = _ParallelBzip2(path)
                yield stack.enter_context(io.BufferedReader(raw)), raw.tell_compressed
            else:
                yield stack.enter_context(bz2.open(file)), file.tell
        except EOFError as error:
            raise CutShortError.of(path) from error
        except (zlib.error, lzma.LZMAError, OSError) as error:
            if getattr(error, "errno", None):  # from the system, such as a full disk, not from a decompressor
                raise
            raise InputError(f"{path} is a corrupt archive ({error}). Fetch it again.") from error


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The content of a plain, gz, xz or bz2 file, told by its first bytes."""
    with _open(path, parallel=True) as (stream, _):
        yield cast(IO[bytes], stream)


def head(path: Path, size: int = 2**16) -> bytes:
    """The content's first bytes. If the archive is cut among them, whoever reads on will be told."""
    content = b""
    try:
        with _open(path, parallel=False) as (stream, _):
            while len(content) < size and (more := stream.read1(size - len(content))):
                content += more
    except CutShortError:
        if not content:
            raise
    return content


def blocks(
    path: Path, end: bytes, advance: Advance, *, limit: int = MAX_LINE_BYTES, parallel: bool = True
) -> Iterator[bytes]:
    """The content in blocks of some megabytes that stop after `end`; the last is whatever follows.

    `advance` gets the bytes read from disk. Of a cut archive, what is whole comes before the error;
    with `parallel`, up to a megabyte less.
    """
    pending, whole, done = bytearray(), 0, 0
    with _open(path, parallel) as (stream, tell):
        try:
            while more := stream.read1(2**20):
                pending += more
                if len(pending) - whole > limit and pending.find(end, whole, whole + limit + len(end)) < 0:
                    raise InputError(
                        f"{path} has a page or line longer than the limit of 32 MiB. Is it the right file?"
                    )
                found = pending.rfind(end, max(whole, len(pending) - len(more) - len(end)))
                whole = whole if found < 0 else found + len(end)
                if whole >= BLOCK_BYTES:
                    yield bytes(memoryview(pending)[:whole])
                    pending, whole, before, done = pending[whole:], 0, done, tell()
                    advance(done - before)
        except EOFError:
            if whole:
                yield bytes(pending[:whole])
            raise
    if whole:
        yield bytes(memoryview(pending)[:whole])
    yield bytes(pending[whole:])
    advance(path.stat().st_size - done)


def lines(stream: IO[bytes], path: Path) -> Iterator[bytes]:
    """The stream's lines, with their ends; one past the limit is refused before it fills memory."""
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            raise long_line(path, number)
        yield line


def long_line(path: Path, number: int) -> InputError:
    return InputError(f"{path}, line {number:,}, is longer than the limit of 32 MiB. Is it the right file?")
