"""The verb `build`: download, load, embed and align, each only as far as it is not done yet."""

import os
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations
from pathlib import Path

from graphtrans.api.download import DOWNLOADS, WIKTIONARY, Download, checked_languages, download, in_units
from graphtrans.api.handle import Handle
from graphtrans.api.info import Holding, holdings
from graphtrans.api.load import load, unload
from graphtrans.api.results import Rows
from graphtrans.workspace.inputs import INPUT, inputs
from graphtrans.workspace.parts import map_parts, vectors_part
from graphtrans_loaders.errors import UsageError
from graphtrans_loaders.languages import dbname

# Processor seconds, for the time left: per megabyte of a compressed dump, and per map.
_LOAD_COST, _EMBED_COST, _ALIGN_COST = 1.0, 15.0, 40.0
_DISK_PER_BYTE = 7


@dataclass(frozen=True)
class _Step:
    label: str
    cost: float
    run: Callable[[], object]
    part: str = ""
    """What the step makes; it is skipped while that is fresh."""


def build(
    handle: Handle,
    langs: str | Sequence[str],
    *,
    wiktionary: bool = False,
    via: Sequence[str] = (),
    date: str | None = None,
    mirror: str | None = None,
    sample: int | None = None,
) -> Rows[Holding]:
    """Takes the options of `download`, and returns what the workspace then holds.

    Each step is committed by itself, so the same call goes on from where a killed one stopped.
    """
    codes = checked_languages(langs, wiktionary, via)
    if sample:
        _refuse_to_shrink(handle, codes)
    files = download(handle, codes, wiktionary=wiktionary, via=via, date=date, mirror=mirror, sample=sample)
    kept = [*codes, "en", *handle.languages(via)]
    _run(handle, _load_steps(handle, files, kept), _later_steps(handle, files, codes))
    return holdings(handle.snapshot, handle.snapshot.names())


def _refuse_to_shrink(handle: Handle, codes: list[str]) -> None:
    from graphtrans_loaders.wiki.first_pages import SAMPLE_MARK

    for code in codes:
        if any(SAMPLE_MARK not in name for name in inputs(handle.snapshot, kind="dump", lang=code)):
            raise UsageError(
                f"{handle.path} has a dump of {dbname(code)} already, which a sample would only repeat. "
                "Leave --sample out, or choose another --workspace."
            )


def _megabytes(files: Sequence[Download]) -> float:
    return sum(file.size for file in files) / 1e6


def _load_steps(handle: Handle, files: Sequence[Download], kept: list[str]) -> list[_Step]:
    """Wiktionary is loaded apart: to the wikis' files, its languages would mean more Wikipedias."""
    loaded = {Path(handle.snapshot.meta(name)["path"]) for name in inputs(handle.snapshot)}
    new = [file for file in files if file.path.resolve() not in loaded]
    _warn_of_space(handle, new)
    steps = []
    for label, is_wiktionary in (("load Wiktionary", True), ("load", False)):
        if group := [file for file in files if (file.wiki == WIKTIONARY) == is_wiktionary]:
            cost = _LOAD_COST * _megabytes([file for file in group if file in new])
            steps.append(_Step(label, cost, partial(_load, handle, group, kept if is_wiktionary else [])))
    return steps


def _load(handle: Handle, files: list[Download], langs: list[str]) -> None:
    from graphtrans_loaders.wiki.first_pages import SAMPLE_MARK

    paths = [file.path.resolve() for file in files]
    wikis = {file.wiki for file in files}
    # `load` replaces a Wikipedia's older run by itself, but knows nothing of samples or Wiktionary's dates.
    for name in inputs(handle.snapshot):
        meta = handle.snapshot.meta(name)
        path = Path(meta["path"])
        wiki = path.name.partition("-")[0]
        is_ours = wiki in wikis and path.parent.name == DOWNLOADS and path.name not in {p.name for p in paths}
        if is_ours and (wiki == WIKTIONARY or SAMPLE_MARK in path.name):
            langs = sorted({*langs, *meta["langs"]})
            unload(handle, name.removeprefix(INPUT))
    for read in load(handle, paths, langs=langs):
        handle.reporter.note(f"Loaded {read.name}: {read.summary}")


def _later_steps(handle: Handle, files: Sequence[Download], codes: list[str]) -> list[_Step]:
    from graphtrans.api.align import align
    from graphtrans.api.embed import embed

    steps = []
    for code in codes:
        size = _megabytes([file for file in files if file.kind == "dump" and file.wiki == dbname(code)])
        steps.append(
            _Step(f"embed {code}", _EMBED_COST * size, partial(embed, handle, code), vectors_part(code))
        )
    for source, target in permutations(codes, 2):
        run = partial(align, handle, source=source, target=target)
        steps.append(_Step(f"align {source} to {target}", _ALIGN_COST, run, map_parts(source, target)[0]))
    return steps


def _run(handle: Handle, loads: list[_Step], later: list[_Step]) -> None:
    """The time left starts as a guess from the files' sizes, and is corrected by the steps that have run."""
    steps = loads + later
    expected = taken = 30.0  # the weight of the first guess
    for at, step in enumerate(steps):
        title = f"Step {at + 1} of {len(steps)}, {step.label}"
        if handle.snapshot.is_fresh(step.part):
            handle.reporter.note(f"{title}: done already.")
            continue
        is_all_new = any(load.cost for load in loads[at:])
        left = sum(rest.cost for rest in steps[at:] if is_all_new or not handle.snapshot.is_fresh(rest.part))
        cores = min(os.cpu_count() or 1, 8)
        handle.reporter.note(f"{title}: {_roughly(left / cores * taken / expected)} left in all.")
        started = time.monotonic()
        step.run()
        if step.cost:
            expected, taken = expected + step.cost / cores, taken + time.monotonic() - started


def _roughly(seconds: float) -> str:
    if seconds < 60:
        return "under a minute"
    return f"about {seconds / 60:.0f} min" if seconds < 7200 else f"about {seconds / 3600:.0f} h"


def _warn_of_space(handle: Handle, new: Sequence[Download]) -> None:
    needed = _DISK_PER_BYTE * sum(file.size for file in new if file.wiki != WIKTIONARY)
    if needed > (free := shutil.disk_usage(handle.path).free):
        handle.reporter.note(f"The build may need {in_units(needed)} of disk, and {in_units(free)} are free.")
