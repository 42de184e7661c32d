"""What the benchmarks share: paths, timed runs of whole processes, score.py and Markdown tables."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
WORK = ROOT / "benchmarks" / "work"


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak resident memory of the process and its children together."""


def timed(*command, timeout=7200):
    """Runs a command with its stdout thrown away. Needs a POSIX system, for the memory figure."""
    started, ended, sums = time.perf_counter(), threading.Event(), [0]
    with subprocess.Popen(
        ["timeout", str(timeout), *map(str, command)], stdout=subprocess.DEVNULL
    ) as process:
        threading.Thread(target=_watch, args=(psutil.Process(process.pid), ended, sums), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        ended.set()
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    megabytes = max(usage.ru_maxrss / 2**10, max(sums) / 2**20)
    return Run(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def _watch(process, ended, sums):
    while not ended.wait(0.5):
        with suppress(psutil.Error):
            sums.append(sum(child.memory_info().rss for child in process.children(recursive=True)))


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
