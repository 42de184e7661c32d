"""The verb `demo`: a small model-written wiki and two word lists, taken through the real pipeline."""

from pathlib import Path

from graphtrans.api.handle import Handle
from graphtrans.api.load import load
from graphtrans.workspace.inputs import INPUT, inputs
from graphtrans.workspace.manifest import replacing
from graphtrans_loaders.errors import GraphtransError

FILES = "files"

_NOTICE = "README.txt"
_NOTICE_TEXT = """\
`graphtrans demo` wrote these files, and writes them again if they change. They are model-written: made-up
wikis, word lists and a corpus in the real formats. No accuracy figure may be taken from them.
"""


def build_demo(handle: Handle) -> Path:
    """Builds whatever the demo still lacks, and returns the folder of its input files."""
    from graphtrans.api.demo_inputs import demo_inputs

    folder = handle.path / FILES
    texts = {_NOTICE: _NOTICE_TEXT, **demo_inputs()}
    _refuse_other_data(handle, {Path(name).name for name in texts})
    for name, text in texts.items():
        _write(folder / name, text.encode())
    load(handle, [folder / "wikipedia", folder / "dictionaries"])
    return folder


def _refuse_other_data(handle: Handle, ours: set[str]) -> None:
    snapshot, folder = handle.snapshot, handle.path / FILES
    notice = folder / _NOTICE
    if notice.is_file() and notice.read_bytes().startswith(b"`graphtrans demo`"):
        others = [name for name in inputs(snapshot) if name.removeprefix(INPUT) not in ours]
    else:
        others = snapshot.names() or [f"{FILES}/{path.name}" for path in sorted(folder.glob("[!.]*"))]
    if others:
        raise GraphtransError(
            f"{handle.path} holds {others[0].removeprefix(INPUT)}, which is not the demo's, so nothing was "
            "changed. Give the demo a folder of its own: graphtrans --workspace NEW_FOLDER demo"
        )


def _write(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(content)
