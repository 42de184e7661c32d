"""Changes to a workspace: built beside the old state, then swapped in whole, one writer at a time."""

import errno
import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from graphtrans.workspace.manifest import MANIFEST, Part, read_manifest, write_manifest
from graphtrans.workspace.scratch import PARTIAL, drop_abandoned, flush_to_disk
from graphtrans.workspace.snapshot import PARTS, READERS, Snapshot
from graphtrans_loaders.errors import GraphtransError

LOCK = "writer.lock"
_OUR_FOLDER = re.compile(r"[\w.-]+-[0-9a-f]{12}")
_FULL_DISK = "|".join(
    [
        *(re.escape(os.strerror(code)) for code in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)),
        r"\d+ requested and \d+ written",  # numpy
        "Cannot write to file|checkpoint failed",  # LadybugDB
    ]
)


class Change(Snapshot):
    """The next state. It reads like any snapshot, with its new parts in place."""

    def create(self, name: str, meta: dict[str, Any] | None = None, needs: Iterable[str] = ()) -> Path:
        """An empty folder for a new or replaced part. `self.meta(name)` may be updated until the commit."""
        parts = self.manifest.parts
        folder = f"{re.sub(r'[^A-Za-z0-9.]+', '-', name)[:40]}-{uuid.uuid4().hex[:12]}"
        parts[name] = Part(folder, dict(meta or {}), {need: parts[need].folder for need in needs})
        self._cache.clear()
        self.folder(name).mkdir()
        return self.folder(name)

    def remove(self, name: str) -> None:
        self.manifest.parts.pop(name, None)
        self._cache.clear()


@contextmanager
def changing(root: Path, tidy: Callable[[Path], None] | None = None) -> Iterator[Change]:
    """Commits when the block ends; after an exception or a kill the old state is whole.

    `tidy` runs last, under the lock, whether or not the change was committed.
    """
    import filelock

    read_manifest(root)  # refuses what is no workspace before anything is written there
    existed = root.exists()
    for folder in (PARTS, READERS):
        (root / folder).mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(root / LOCK).acquire(timeout=0)
    except filelock.Timeout:
        raise GraphtransError(f"Another graphtrans is changing {root}. Try again when it is done.") from None
    try:
        with lock, _naming_a_full_disk(root):
            _sweep(root)
            try:
                change = Change(root, read_manifest(root))
                before = read_manifest(root).parts
                yield change
                if change.manifest.parts != before:
                    _commit(change, before)
            finally:
                _sweep(root)
                if tidy:
                    tidy(root)
    finally:
        if not existed and not (root / MANIFEST).exists():
            shutil.rmtree(root, ignore_errors=True)


@contextmanager
def _naming_a_full_disk(root: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if re.search(_FULL_DISK, str(error)):
            raise GraphtransError(
                f"The disk of {root} takes no more. Nothing was changed. Make room, and run the command again."
            ) from error
        raise


def _commit(change: Change, before: dict[str, Part]) -> None:
    for name, part in change.manifest.parts.items():
        if before.get(name) != part:
            for path in filter(Path.is_file, change.folder(name).rglob("*")):
                flush_to_disk(path)
    change.manifest.generation += 1
    write_manifest(change.root, change.manifest)


def _sweep(root: Path) -> None:
    """Removes the folders that neither the manifest nor a living reader names."""
    drop_abandoned(root, PARTIAL)
    keep = {part.folder for part in read_manifest(root).parts.values()}
    for lease in drop_abandoned(root / READERS):
        with suppress(OSError, ValueError):
            keep.update(lease.read_text(encoding="utf-8").splitlines())
    for folder in (root / PARTS).iterdir():
        if folder.name not in keep and _OUR_FOLDER.fullmatch(folder.name):
            shutil.rmtree(folder, ignore_errors=True)
