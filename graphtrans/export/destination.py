"""Where a result may be written. Call these before the work whose result it is."""

from collections.abc import Iterable
from pathlib import Path

from graphtrans.workspace.inputs import inputs
from graphtrans.workspace.manifest import MANIFEST
from graphtrans.workspace.snapshot import Snapshot
from graphtrans.workspace.verdicts import VERDICTS
from graphtrans_loaders.errors import UsageError


def check_destination(path: Path, extensions: Iterable[str]) -> None:
    if path.suffix.lower() not in extensions:
        raise UsageError(f"The format of {path} is not known. End its name in {', '.join(extensions)}.")
    if (path.exists() and not path.is_file()) or not path.parent.is_dir():
        raise unwritable(path)


def unwritable(path: Path) -> UsageError:
    return UsageError(f"{path} cannot be written. Give a file's name, in a folder that exists.")


def own_files(snapshot: Snapshot) -> list[Path]:
    """What a workspace cannot do without."""
    loaded = [Path(snapshot.meta(name)["path"]) for name in inputs(snapshot)]
    return [snapshot.root / MANIFEST, snapshot.root / VERDICTS, *loaded]


def refuse_to_overwrite(path: Path | None, *kept: str | Path | None) -> None:
    if path and any(_is_same(path, Path(file)) for file in kept if file):
        raise UsageError(f"{path} is one of your inputs, and would be lost. Choose another name.")


def _is_same(path: Path, other: Path) -> bool:
    if path.exists():
        return path.is_file() and other.is_file() and path.samefile(other)
    return path.resolve() == other.resolve()
