"""How long jobs tell the caller what they are doing, without printing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[float], None]


class Reporter:
    """Keeps notes and shows nothing; the command line has a subclass that draws."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        """Something the user should know. The same note is kept once."""
        if message not in self.notes:
            self.notes.append(message)
            self.show(message)

    def show(self, message: str) -> None:
        """Called with each new note."""

    def ask_password(self, prompt: str) -> str | None:
        """None where there is nobody to ask."""
        return None

    @contextmanager
    def task(self, label: str, total: float | None = None) -> Iterator[Advance]:
        """A step of `total` units; the function it yields takes the units done since its last call."""
        yield lambda _done: None
