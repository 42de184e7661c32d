"""Notes and progress bars, on stderr."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from graphtrans_loaders.progress import Advance, Reporter

if TYPE_CHECKING:
    from rich.progress import Progress


def printable(text: str) -> str:
    """Without the control characters by which a file's text could steer a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


class ConsoleReporter(Reporter):
    def __init__(self, quiet: bool) -> None:
        super().__init__()
        self.quiet = quiet
        self._bars: Progress | None = None

    def show(self, message: str) -> None:
        if not self.quiet:
            print(printable(message), file=sys.stderr)

    def ask_password(self, prompt: str) -> str | None:
        import getpass

        return getpass.getpass(prompt) if sys.stdin.isatty() else None

    @contextmanager
    def task(self, label: str, total: float | None = None) -> Iterator[Advance]:
        if self.quiet or not sys.stderr.isatty():
            yield lambda _done: None
            return
        bars = self._bars = self._bars or _new_bars()
        task = bars.add_task(printable(label), total=total)
        bars.start()
        try:
            yield lambda done: bars.advance(task, done)
        finally:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()


def _new_bars() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
