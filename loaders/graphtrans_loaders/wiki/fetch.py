"""Fetches files into a folder. A file has its name only once it is whole and its checksum is right."""

import hashlib
import os
from collections.abc import Generator
from pathlib import Path

from graphtrans_loaders.progress import Advance
from graphtrans_loaders.wiki.mirror import DownloadError, Mirror
from graphtrans_loaders.wiki.runs import Remote


def partial(path: Path) -> Path:
    """Hidden, so that `load` of the folder passes it over."""
    return path.with_name(f".{path.name}.partial")


def bytes_missing(remote: Remote, folder: Path) -> int:
    path = folder / remote.name
    held = max((file.stat().st_size for file in (path, partial(path)) if file.exists()), default=0)
    return remote.size - held if held <= remote.size else remote.size


def fetch(mirror: Mirror, remote: Remote, folder: Path, advance: Advance) -> Path:
    """`advance` hears of the bytes that come over the network."""
    path = folder / remote.name
    if path.exists():
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, remote.algorithm).hexdigest()
        if path.stat().st_size == remote.size and remote.digest in ("", digest):
            return path
        mirror.reporter.note(f"{path} is damaged, and is fetched again.")
        path.unlink()
    is_resumed = partial(path).exists()
    try:
        for _ in chunks(mirror, remote, folder, advance):
            pass
    except WrongChecksumError:
        if not is_resumed:
            raise
        return fetch(mirror, remote, folder, advance)  # the bytes from before may be to blame
    return path


class WrongChecksumError(DownloadError):
    """The bytes that came are gone again."""


def chunks(mirror: Mirror, remote: Remote, folder: Path, advance: Advance) -> Generator[bytes]:
    """The file from its start: what is on disk, then what is missing. A reader may stop at any point."""
    path = folder / remote.name
    if path.exists():
        with path.open("rb") as whole:
            yield from iter(lambda: whole.read(2**18), b"")
        return
    digest = hashlib.new(remote.algorithm, usedforsecurity=False)
    with partial(path).open("ab+") as file:
        if file.tell() > remote.size:
            file.truncate(0)
        file.seek(0)
        while chunk := file.read(2**18):
            digest.update(chunk)
            yield chunk
        for chunk in mirror.stream(remote.path, file.tell(), remote.size):
            file.write(chunk)
            file.flush()
            digest.update(chunk)
            advance(len(chunk))
            yield chunk
        os.fsync(file.fileno())
    if not remote.digest:
        mirror.reporter.note(f"The server has no checksum for {remote.name}: only its size was checked.")
    elif digest.hexdigest() != remote.digest:
        partial(path).unlink()
        raise WrongChecksumError(
            f"{mirror.url}/{remote.path} does not match its {remote.algorithm} checksum, and was deleted. "
            "Run the same command again, or choose another --mirror."
        )
    partial(path).replace(path)
