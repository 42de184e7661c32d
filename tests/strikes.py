"""Runs the command line in a process of its own, and makes a fault strike it at a chosen write."""

import multiprocessing
import os
import resource
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from graphtrans.cli.main import main

# Each run starts as a copy of one process that has the libraries loaded, which saves seconds a run.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [
        "pytest",
        "polars",
        "pyarrow",
        "ladybug",
        "gensim.models",
        "langcodes.data_dicts",
        "graphtrans.api.workspace",
    ]
)
_WRITES = ("os.mkdir", "os.rename", "os.remove", "shutil.rmtree")


@dataclass(frozen=True)
class Strike:
    """The signal comes `delay` seconds after write number `step` begins; `room` limits the size of files."""

    number: int = 0
    step: int = 0
    delay: float = 0
    room: int = resource.RLIM_INFINITY


@dataclass(frozen=True)
class Ending:
    status: int
    err: str
    writes: list[str]
    """The files that it opened for writing, made, renamed to or removed, and the programs that it ran."""


def run(folder, arguments, strike):
    """Only writes under `folder` count. Fails if a process, or a file in the system's temp folder, is left."""
    with tempfile.TemporaryDirectory() as temp:
        (log, log_end), (err, err_end) = _PROCESSES.Pipe(False), _PROCESSES.Pipe(False)
        command = list(map(str, arguments))
        process = _PROCESSES.Process(
            target=_main, args=(str(folder), command, strike, temp, log_end, err_end)
        )
        process.start()
        log_end.close()
        err_end.close()
        writes, said = _read(log), _read(err)
        process.join()
        _await_children(process.pid)
        assert [path for path in Path(temp).rglob("*") if path.is_file()] == []
    assert "Traceback" not in said, said
    return Ending(process.exitcode, said, writes.splitlines())


def _await_children(session):
    deadline = time.monotonic() + 30
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            while os.getsid(process.pid) == session and process.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, f"{process.cmdline()} was left running"
                time.sleep(0.01)


def _read(pipe):
    with pipe, os.fdopen(pipe.fileno(), encoding="utf-8", closefd=False) as stream:
        return stream.read()


def _main(folder, arguments, strike, temp, log, err):
    os.setsid()
    os.environ["TMPDIR"] = tempfile.tempdir = temp
    os.dup2(err.fileno(), 2)
    sys.stderr = os.fdopen(2, "w", buffering=1, encoding="utf-8", closefd=False)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.dont_write_bytecode = True
    resource.setrlimit(resource.RLIMIT_FSIZE, (strike.room, strike.room))
    steps = 0

    def fire():
        (os.killpg if strike.number == signal.SIGINT else os.kill)(
            os.getpid(), strike.number
        )  # as a terminal does

    def watch(event, details):
        nonlocal steps
        opens = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if event == "subprocess.Popen" or ((opens or event in _WRITES) and folder in str(details[0])):
            os.write(log.fileno(), f"{details[event == 'os.rename']}\n".encode())
            if (steps := steps + 1) == strike.step and strike.delay:
                timer.start()
            elif steps == strike.step:
                fire()

    timer = threading.Timer(strike.delay, fire)
    sys.addaudithook(watch)
    try:
        main(arguments)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        timer.cancel()
