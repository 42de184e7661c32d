"""The embedded engine's file: an index of the tables, which can always be deleted and built again."""

import re
import shutil
import zlib
from contextlib import suppress
from pathlib import Path

from graphtrans.graph.schema import TABLES, ladybug_table
from graphtrans.graph.tables import fingerprint, graph_parts
from graphtrans.workspace.manifest import read_manifest
from graphtrans.workspace.scratch import PARTIAL, drop_abandoned
from graphtrans.workspace.seal import is_intact
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.progress import Reporter


def index_path(snapshot: Snapshot) -> Path:
    return snapshot.root / "index" / f"{fingerprint(snapshot)}.lbug"


def ensure_index(snapshot: Snapshot, reporter: Reporter) -> None:
    path = index_path(snapshot)
    if is_intact(path, _maker()):
        return
    if not graph_parts(snapshot):
        raise GraphtransError(
            f"{snapshot.root} holds no graph yet. Run `graphtrans load` or `graphtrans demo`."
        )
    import filelock

    from graphtrans.graph.index_build import build_index

    path.parent.mkdir(exist_ok=True)
    with filelock.FileLock(path.parent / "builder.lock"):
        if is_intact(path, _maker()):
            return
        if path.exists():
            reporter.note("The embedded index is damaged or from another version; it is being built again.")
        _drop_partial_files(path.parent)
        try:
            build_index(snapshot, path, _maker(), reporter)
        finally:
            _drop_partial_files(path.parent)


def _maker() -> str:
    import ladybug

    schema = "".join(map(ladybug_table, TABLES))
    return f"LadybugDB {ladybug.__version__}, schema {zlib.crc32(schema.encode()):08x}"


def _drop_partial_files(folder: Path) -> None:
    """With the logs that LadybugDB keeps beside a file, and the folder of rows on their way into it."""
    for path in folder.glob(f"{PARTIAL}*.lbug*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def drop_unused_indexes(root: Path) -> None:
    """Keeps only the index of the committed state. A reader that has another one open goes on."""
    used = index_path(Snapshot(root, read_manifest(root)))
    drop_abandoned(used.parent, PARTIAL)
    for path in used.parent.glob("*.*"):
        if path.stem != used.stem and re.fullmatch("[0-9a-f]{16}", path.stem):
            with suppress(OSError):  # Windows keeps a file that is open
                path.unlink()
