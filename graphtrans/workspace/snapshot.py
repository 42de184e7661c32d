"""One state of a workspace, which stays readable while a writer commits the next."""

import weakref
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from graphtrans.workspace.manifest import Manifest, read_manifest
from graphtrans.workspace.scratch import own_name

PARTS = "parts"
READERS = "readers"

T = TypeVar("T")


class Snapshot:
    """Parts are known by names such as `input/nlwiki.xml.bz2`, `wikis`, `vectors/nl` and `map/nl-en`."""

    def __init__(self, root: Path, manifest: Manifest) -> None:
        self.root = root
        self.manifest = manifest
        self._cache: dict[Hashable, Any] = {}
        self.release: Callable[[], object] = lambda: None
        """Lets writers remove this state's parts now, rather than when the object is gone."""

    def __contains__(self, name: str) -> bool:
        return name in self.manifest.parts

    def names(self, prefix: str = "") -> list[str]:
        return sorted(name for name in self.manifest.parts if name.startswith(prefix))

    def folder(self, name: str) -> Path:
        return self.root / PARTS / self.manifest.parts[name].folder

    def meta(self, name: str) -> dict[str, Any]:
        return self.manifest.parts[name].meta

    def is_fresh(self, name: str) -> bool:
        """Whether the part exists and all that it was made from is still as it was."""
        parts = self.manifest.parts
        return name in parts and all(
            need in parts and parts[need].folder == folder and self.is_fresh(need)
            for need, folder in parts[name].needs.items()
        )

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """Keeps what is slow to open, such as a vocabulary, for as long as this state is current."""
        if key not in self._cache:
            self._cache[key] = make()
        return cast(T, self._cache[key])


def open_snapshot(root: Path) -> Snapshot:
    """The current state. A lease file names its folders, so that no writer removes them while it lives."""
    lease = root / READERS / own_name()
    manifest = read_manifest(root)
    while manifest.generation:
        with suppress(OSError):  # a read-only workspace has no writer to fear
            lease.parent.mkdir(exist_ok=True)  # an archive of the workspace may lack empty folders
            lease.write_text("\n".join(part.folder for part in manifest.parts.values()), encoding="utf-8")
        leased, manifest = manifest, read_manifest(root)
        if leased.generation == manifest.generation:
            break
    snapshot = Snapshot(root, manifest)
    snapshot.release = weakref.finalize(snapshot, _release, lease)
    return snapshot


def _release(lease: Path) -> None:
    with suppress(OSError):
        lease.unlink()
