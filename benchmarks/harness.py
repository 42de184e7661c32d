"""What the benchmarks share: paths, timed runs of whole processes, score.py and Markdown tables."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
WORK = ROOT / "benchmarks" / "work"


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak resident memory of the largest process."""


def timed(*command, timeout=7200):
    """Runs a command with its stdout thrown away. Needs a POSIX system, for the memory figure."""
    started = time.perf_counter()
    with subprocess.Popen(
        ["timeout", str(timeout), *map(str, command)], stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Run(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def graphtrans(workspace, *arguments):
    return timed(sys.executable, "-m", "graphtrans", "--quiet", "--workspace", workspace, *arguments)


def score(mode, gold, predicted):
    command = [sys.executable, SHARED / "score.py", mode, gold, predicted]
    return json.loads(subprocess.run(command, check=True, capture_output=True, timeout=600).stdout)


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print(
            "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |"
        )
    print(flush=True)
