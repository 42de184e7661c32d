"""Times every command and its Python form, on both engines, on the shared sample and on ten times as much.

    python benchmarks/speed.py [--size sample|tenfold] [--form cli|python] [--engine embedded|neo4j] [--only TEXT]

All of it takes some hours on two cores, and 50 GB of disk; run it on a quiet machine. A figure is kept in
benchmarks/work/speed until its job is run again, and the table shows all that are there. The French and English vectors
are those of the workspace that words.py builds. build.py times `download` and `build`, and neo4j_speed.py `connect`.
"""

import argparse
import json
import statistics
import sys
import time
from itertools import product
from pathlib import Path

from harness import DATA, WORK, graphtrans, print_table, timed
from speed_jobs import SCRATCH, jobs, prepare
from tenfold import tenfold

from graphtrans import open as open_workspace

SIZES = {"sample": lambda: DATA / "wikipedia", "tenfold": tenfold}
FORMS = ("cli", "python")
ENGINES = ("embedded", "neo4j")
RESULTS, CALL = SCRATCH / "results.json", SCRATCH / "call.txt"


def by_command(job, size, engine):
    runs = [
        graphtrans(SCRATCH / size, "--engine", engine, *job.command)
        for _ in range(3 if job.kind == "quick" else 1)
    ]
    return statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs)


def from_python(job, size, engine):
    """The call alone, in a process of its own, whose memory is measured."""
    run = timed(sys.executable, __file__, "--call", job.label, "--size", size, "--engine", engine)
    return float(CALL.read_text(encoding="utf-8")), run.megabytes


def call(label, size, engine):
    job = next(job for job in jobs(SIZES[size]()) if job.label == label)
    seconds = []
    with open_workspace(SCRATCH / size, engine=engine) as workspace:
        for _ in range(5 if job.kind == "quick" else 1):
            started = time.perf_counter()
            job.call(workspace)
            seconds.append(time.perf_counter() - started)
    CALL.write_text(str(statistics.median(seconds)), encoding="utf-8")


def engines_of(job, wanted):
    own = {"setup": ["embedded"], "server": ["neo4j"]}.get(job.kind, ENGINES)
    return [engine for engine in own if engine in wanted]


def measure(arguments, results):
    for size, form in product(arguments.size or SIZES, arguments.form or FORMS):
        for job in jobs(SIZES[size]()):
            named = [text in f"{job.label} {job.kind}" for text in arguments.only or [""]]
            for engine in engines_of(job, arguments.engine or ENGINES) if any(named) else ():
                job.before(SCRATCH / size)
                figures = (by_command if form == "cli" else from_python)(job, size, engine)
                results[key := f"{job.label}|{engine}|{size}|{form}"] = figures
                RESULTS.write_text(json.dumps(results, indent=1), encoding="utf-8")
                print(key, *(f"{figure:.3f}" for figure in figures), file=sys.stderr, flush=True)


def duration(seconds):
    return f"{seconds * 1000:.2g} ms" if seconds < 0.0995 else f"{seconds:.{2 if seconds < 9.95 else 3}g} s"


def row(job, results):
    """For each engine and size: the command's time, the call's, and the larger of their peaks of memory."""
    cells = []
    for engine, size in product(ENGINES, SIZES):
        found = [results.get(f"{job.label}|{engine}|{size}|{form}") for form in FORMS]
        times = " / ".join(duration(figures[0]) if figures else "–" for figures in found)
        peaks = [figures[1] for figures in found if figures]
        cells.append(f"{times}, {max(peaks) / 1024:.1f} GB" if peaks else "")
    return [job.label, *cells]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name, choices in (("size", SIZES), ("form", FORMS), ("engine", ENGINES)):
        parser.add_argument(f"--{name}", choices=choices, action="append")
    parser.add_argument("--only", action="append", help="jobs with this in their label, or of this kind")
    parser.add_argument("--workspace", type=Path, default=WORK / "sample", help="the one with the vectors")
    parser.add_argument("--call", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.call:
        return call(arguments.call, arguments.size[0], arguments.engine[0])
    prepare(arguments.workspace)
    results = json.loads(RESULTS.read_bytes()) if RESULTS.exists() else {}
    measure(arguments, results)
    header = [
        "command / Python call, peak memory",
        *(f"{engine}, {size}" for engine, size in product(ENGINES, SIZES)),
    ]
    return print_table(header, [row(job, results) for job in jobs(None)])


if __name__ == "__main__":
    main()
