"""Builds the embedded engine's file, from an earlier one where it can."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path

from graphtrans.graph import ladybug_file
from graphtrans.graph.index_plan import Plan, Sources, folder_of
from graphtrans.graph.ladybug_file import Session
from graphtrans.workspace.change import Change
from graphtrans.workspace.manifest import read_manifest
from graphtrans.workspace.scratch import patiently, replacing
from graphtrans.workspace.seal import SEAL, is_intact, seal
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.progress import Reporter

_FREE_LARGE_BLOCKS = {"MALLOC_MMAP_THRESHOLD_": str(2**18)}
"""Without this, glibc keeps the memory of edges that were spilled to disk."""


def build_index(snapshot: Snapshot, path: Path, maker: str, reporter: Reporter) -> None:
    """Leaves scratch files beside `path`. Its `.json` lists what it was made from."""
    plan = Plan(snapshot)
    with replacing(path) as scratch, reporter.task("Indexing the graph"):
        kept = _start_from_earlier_index(snapshot, plan, scratch, maker)
        _write(snapshot.root, scratch, plan.sessions(kept, scratch.with_name(f"{scratch.name}.rows")))
        seal(scratch, path, maker)
    path.with_suffix(".json").write_text(json.dumps(asdict(plan.sources)), encoding="utf-8")


def _start_from_earlier_index(
    snapshot: Snapshot, plan: Plan, scratch: Path, maker: str
) -> dict[str, list[str]]:
    """Puts an index of the same wikis at `scratch`, if there is one, and returns the tables that stay in it."""
    for listing in sorted(scratch.parent.glob("*.json"), key=lambda path: -path.stat().st_mtime):
        path = listing.with_suffix(".lbug")
        try:
            earlier = Sources(**json.loads(listing.read_bytes()))
        except (OSError, ValueError, TypeError):
            continue
        if path.with_suffix(SEAL).exists() and is_intact(path, maker) and (kept := plan.kept_tables(earlier)):
            if _is_ours_alone(snapshot, earlier):
                patiently(partial(path.rename, scratch))
            else:
                shutil.copyfile(path, scratch)
            return kept
    return {}


def _is_ours_alone(snapshot: Snapshot, earlier: Sources) -> bool:
    """No reader can have an index of parts that this writer has not committed yet."""
    ours, committed = (
        {part.folder for part in manifest.parts.values()}
        for manifest in (snapshot.manifest, read_manifest(snapshot.root))
    )
    used = {folder_of(file) for files in earlier.files.values() for file in files}
    return isinstance(snapshot, Change) and bool(used & ours - committed)


def _write(root: Path, path: Path, sessions: Iterator[Session]) -> None:
    """A process for each session."""
    command = [sys.executable, "-P", "-X", "utf8", ladybug_file.__file__, path.relative_to(root).as_posix()]
    settings, pipe = os.environ | _FREE_LARGE_BLOCKS, subprocess.PIPE
    session = next(sessions, None)
    while session:
        with subprocess.Popen(command, cwd=root, env=settings, stdin=pipe, stderr=pipe) as writer:
            assert writer.stdin and writer.stderr
            try:
                writer.stdin.write(json.dumps(session).encode() + b"\n")
                writer.stdin.flush()
                session = next(sessions, None)
                cause = writer.stderr.read().decode(errors="replace").strip()
                writer.wait()
            finally:
                writer.kill()
                writer.wait()
        if writer.returncode:
            cause = cause or "its process was killed, perhaps for lack of memory."
            raise GraphtransError(f"The embedded index could not be built: {cause}")
