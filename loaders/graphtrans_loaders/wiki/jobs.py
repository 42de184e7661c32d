"""Reads several wiki files, one after another here, or side by side on a Dask cluster."""

from __future__ import annotations

import shutil
import uuid
from collections.abc import Collection, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from graphtrans_loaders.errors import GraphtransError, missing_extra
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.wiki.inputs import WikiFile, read_wiki_file

if TYPE_CHECKING:
    from distributed import Client

_WAIT_SECONDS = 10


@dataclass(frozen=True)
class Job:
    """The arguments of one `read_wiki_file`."""

    file: WikiFile
    out: Path
    siteinfo: Path | None = None
    languages: Collection[str] = ()
    skip_pages: pl.Series | None = None
    max_pages: int | None = None

    def run(self, reporter: Reporter) -> dict[str, int]:
        return read_wiki_file(**vars(self), reporter=reporter)


def run_jobs(jobs: Sequence[Job], reporter: Reporter, cluster: str | None = None) -> list[dict[str, int]]:
    """Each job's counts. `cluster` is a scheduler's address; its workers must see our files at our paths."""
    if cluster is None or not jobs:
        return [job.run(reporter) for job in jobs]
    with _connect(cluster) as client:
        return _run_on(client, cluster, [_absolute(job) for job in jobs], reporter)


def _connect(address: str) -> Client:
    try:
        from distributed import Client
    except ImportError as error:
        raise missing_extra("--cluster", "cluster") from error
    try:
        return Client(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise GraphtransError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that `dask scheduler` prints."
        ) from error


def _absolute(job: Job) -> Job:
    file = replace(job.file, path=job.file.path.absolute())
    return replace(job, file=file, out=job.out.absolute(), siteinfo=job.siteinfo and job.siteinfo.absolute())


def _attempt(job: Job) -> tuple[Path, dict[str, int]]:
    """Runs on a worker, in a folder of its own: one that was given up for dead may still be writing."""
    for path in (job.file.path, job.out):
        if not path.exists():
            raise GraphtransError(
                f"A worker cannot see {path}. The files and the workspace must be on a shared file system, "
                "at the same paths on every machine."
            )
    folder = job.out / f"attempt-{uuid.uuid4().hex}"
    return folder, replace(job, out=folder).run(Reporter())


def _keep(attempt: Path) -> None:
    for table in attempt.iterdir():
        table.rename(attempt.parent / table.name)
    for folder in attempt.parent.glob("attempt-*"):
        shutil.rmtree(folder, ignore_errors=True)


def _run_on(client: Client, address: str, jobs: list[Job], reporter: Reporter) -> list[dict[str, int]]:
    from distributed import KilledWorker, as_completed

    if not client.nthreads():
        reporter.note(
            f"The cluster has no workers yet. Start some with `dask worker {address} --nthreads 1`."
        )
    sizes, counts = {}, {}
    for job in jobs:
        job.out.mkdir(parents=True, exist_ok=True)
        size = job.file.path.stat().st_size
        sizes[client.submit(_attempt, job, pure=False, priority=size)] = size
    try:
        with reporter.task(f"Reading {len(jobs)} files on {address}", sum(sizes.values())) as advance:
            for future in as_completed(sizes, loop=client.loop):
                attempt, counts[future] = future.result()
                _keep(attempt)
                future.release()  # or Dask would run it again if its worker died
                advance(sizes[future])
        return [counts[future] for future in sizes]
    except (KilledWorker, CancelledError) as error:
        raise GraphtransError(
            f"The cluster at {address} gave up on a file ({error}). See its logs, or load without --cluster."
        ) from error
