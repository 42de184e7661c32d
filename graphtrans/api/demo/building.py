"""The verb `demo`: a small model-written wiki and two word lists, taken through the real pipeline."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from graphtrans.api.align import align
from graphtrans.api.embed import embed
from graphtrans.api.handle import Handle
from graphtrans.api.load import load
from graphtrans.api.triangulate import triangulate
from graphtrans.workspace.demo_files import FILES, NOTICE, NOTICE_TEXT, has_notice
from graphtrans.workspace.inputs import INPUT, inputs
from graphtrans.workspace.parts import inferred_part, map_parts, senses_part, vectors_part
from graphtrans.workspace.scratch import replacing
from graphtrans_loaders.errors import GraphtransError

_SEED = 0


def build_demo(handle: Handle) -> Path:
    """Builds whatever the demo still lacks, and returns the folder of its input files."""
    from graphtrans.api.demo.inputs import CORPUS, demo_inputs

    folder = handle.path / FILES
    texts = {NOTICE: NOTICE_TEXT, **demo_inputs()}
    _refuse_other_data(handle, texts)
    changed = [name for name, text in texts.items() if _write(folder / name, text.encode())]
    if not _is_loaded(handle, [folder / name for name in texts if "/" in name]):
        handle.reporter.note("Loading the demo's wikis and word lists, then training its vectors and maps.")
        load(handle, [folder / "wikipedia", folder / "dictionaries"])
    for lang in ("nl", "en", "de"):
        if not handle.snapshot.is_fresh(vectors_part(lang)):
            embed(handle, lang, random_seed=_SEED)
    if CORPUS in changed or not handle.snapshot.is_fresh(vectors_part("hu")):
        embed(handle, "hu", corpus=folder / CORPUS, random_seed=_SEED)
    for lang in ("nl", "en"):
        if not handle.snapshot.is_fresh(senses_part(lang)):
            embed(handle, lang, senses=True, random_seed=_SEED)
    for source, target in (("nl", "en"), ("de", "hu")):
        if not handle.snapshot.is_fresh(map_parts(source, target)[0]):
            align(handle, source=source, target=target)
    if not handle.snapshot.is_fresh(inferred_part("de", "hu")):
        triangulate(handle, source="de", target="hu", save=True)
    return folder


def _is_loaded(handle: Handle, paths: list[Path]) -> bool:
    return all(inputs(handle.snapshot, sha256=sha256(path.read_bytes()).hexdigest()) for path in paths)


def _refuse_other_data(handle: Handle, names: Iterable[str]) -> None:
    snapshot, folder = handle.snapshot, handle.path / FILES
    ours = tuple(str(Path(FILES, name)) for name in names)
    others = [name for name in inputs(snapshot) if not snapshot.meta(name)["path"].endswith(ours)]
    if not has_notice(folder):
        others += [*snapshot.names(), *(f"{FILES}/{path.name}" for path in sorted(folder.glob("[!.]*")))]
    if others:
        raise GraphtransError(
            f"{handle.path} holds {others[0].removeprefix(INPUT)}, which is not the demo's, so nothing was "
            "changed. Give the demo a folder of its own: graphtrans --workspace NEW_FOLDER demo"
        )


def _write(path: Path, content: bytes) -> bool:
    """Whether the file had to be written."""
    if path.is_file() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(content)
    return True
