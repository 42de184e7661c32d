"""Keeps an export from replacing a file that holds a person's work."""

from collections.abc import Iterable
from pathlib import Path

from graphtrans.export.sheets import SHEETS
from graphtrans.export.verdict_sheet import read_verdict_sheet
from graphtrans.methods.candidates import Pair
from graphtrans.workspace.inputs import inputs
from graphtrans.workspace.verdicts import VERDICTS, unrecorded
from graphtrans_loaders.errors import InputError, UsageError
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.sheets import read_sheet


def check_harmless(pair: Pair, path: Path, read: Iterable[Path] = ()) -> None:
    """`read` are the files that the command itself reads."""
    snapshot = pair.snapshot
    loaded = [Path(snapshot.meta(name)["path"]) for name in inputs(snapshot)]
    if path.resolve() in {file.resolve() for file in (snapshot.root / VERDICTS, *loaded, *read)}:
        raise UsageError(f"{path} is one of your inputs, and would be lost. Choose another name.")
    if path.exists() and path.suffix.lower() in SHEETS and _has_unimported_verdicts(pair, path):
        raise UsageError(
            f"{path} has verdicts that the workspace lacks, and they would be lost. Run `graphtrans review "
            f"--from {pair.source} --to {pair.target} --import` on it first, or choose another name."
        )


def _has_unimported_verdicts(pair: Pair, path: Path) -> bool:
    try:
        read_sheet(path, ["verdict"])
    except InputError:
        return False
    try:
        verdicts = read_verdict_sheet(path, pair.source, pair.target, Reporter())
    except InputError:
        return True
    return bool(unrecorded(pair.snapshot.root, pair.source, pair.target, verdicts))
