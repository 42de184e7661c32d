"""Opens a file whatever its compression, and names the cause when it cannot be read."""

import gzip
import io
import lzma
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.limits import MAX_LINE_BYTES


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The content of a plain, gz, xz or bz2 file, told by its first bytes."""
    with ExitStack() as stack:
        try:
            stream: IO[bytes] = stack.enter_context(path.open("rb"))
        except OSError as error:
            raise InputError(f"{path} cannot be opened: {error.strerror}. Check the path.") from error
        magic = cast(io.BufferedReader, stream).peek(6)
        if magic.startswith(b"\x1f\x8b"):
            stream = cast(IO[bytes], stack.enter_context(gzip.open(stream)))
        elif magic.startswith(b"\xfd7zXZ"):
            stream = stack.enter_context(lzma.open(stream))
        elif magic.startswith(b"BZh"):
            import indexed_bzip2

            stream = stack.enter_context(indexed_bzip2.open(str(path), parallelization=os.cpu_count() or 1))
        try:
            yield stream
        except EOFError as error:
            raise InputError(
                f"{path} ends too early; the download was probably cut short. Fetch it again."
            ) from error
        except (zlib.error, lzma.LZMAError, gzip.BadGzipFile) as error:
            raise InputError(f"{path} is a corrupt archive ({error}). Fetch it again.") from error


def lines(stream: IO[bytes], path: Path) -> Iterator[bytes]:
    """The stream's lines, with their ends; one past the limit is refused before it fills memory."""
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            raise InputError(
                f"{path}, line {number:,}, is longer than the limit of 32 MiB. Is it the right file?"
            )
        yield line
