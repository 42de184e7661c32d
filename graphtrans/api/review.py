"""The verbs `review` and `import_verdicts`."""

from pathlib import Path

from graphtrans.api.checks import check_counts, check_words
from graphtrans.api.handle import Handle
from graphtrans.api.results import Rows
from graphtrans.export.destination import check_destination
from graphtrans.export.doubts import Doubt, most_doubtful
from graphtrans.export.sheets import SHEETS
from graphtrans.methods.candidates import Pair
from graphtrans.workspace.verdicts import Verdict, add_verdicts, read_verdicts, unrecorded
from graphtrans_loaders.errors import GraphtransError, InputError, UsageError
from graphtrans_loaders.terms import normalise

REVIEWED_WORDS = 2000


class Review:
    """A sitting. Each of its methods returns once the verdict is on disk, and moves on to the next pair."""

    def __init__(self, pair: Pair, pairs: list[Doubt]) -> None:
        self.pairs = Rows(pairs)
        """The most worth a person's time first."""
        self.position = 0
        self._where = pair.snapshot.root, pair.source, pair.target
        self._standing = {
            self._key(v.source, v.target): v
            for own in read_verdicts(*self._where).values()
            for v in own.values()
        }
        self._history: list[tuple[int, list[Verdict]]] = []

    @property
    def current(self) -> Doubt | None:
        return self.pairs[self.position] if self.position < len(self.pairs) else None

    @property
    def judged(self) -> int:
        """How many pairs this sitting has settled."""
        return sum(bool(undoing) for _, undoing in self._history)

    def accept(self) -> None:
        self._decide(True)

    def reject(self) -> None:
        self._decide(False)

    def correct(self, translation: str) -> None:
        """Rejects the pair, and accepts this translation in its place."""
        translation = " ".join(translation.split())
        if not translation:
            raise UsageError("The correction is empty. Give the right translation.")
        check_words([translation])
        self._decide(False, translation)

    def skip(self) -> None:
        self._move_on([])

    def undo(self) -> bool:
        """Goes back one step of this sitting, and withdraws its verdict. False at the start."""
        if not self._history:
            return False
        self._record(self._history[-1][1])
        self.position, _ = self._history.pop()
        return True

    def _decide(self, is_right: bool, correction: str = "") -> None:
        from graphtrans.export.verdict_sheet import judged

        if not self.current:
            raise UsageError("No pair is left to review.")
        verdicts = judged(self.current.source, self.current.target, is_right, correction, self._where[2])
        undoing = [
            self._standing.get(self._key(v.source, v.target)) or Verdict(v.source, v.target, "undone")
            for v in verdicts
        ]
        self._record(verdicts)
        self._move_on(undoing)

    def _record(self, verdicts: list[Verdict]) -> None:
        if verdicts:
            add_verdicts(*self._where, verdicts)
        self._standing |= {self._key(v.source, v.target): v for v in verdicts}

    def _move_on(self, undoing: list[Verdict]) -> None:
        self._history.append((self.position, undoing))
        self.position += 1
        while self.current and self._is_settled(self.current):
            self.position += 1

    def _is_settled(self, doubt: Doubt) -> bool:
        verdict = self._standing.get(self._key(doubt.source, doubt.target))
        return verdict is not None and verdict.verdict != "undone"

    def _key(self, word: str, translation: str) -> tuple[str, str]:
        return normalise(word, self._where[1]), normalise(translation, self._where[2])

    def _repr_html_(self) -> str:
        return self.pairs._repr_html_()


def review(
    handle: Handle,
    *,
    source: str,
    target: str,
    words: int = REVIEWED_WORDS,
    names: bool = False,
    export: str | Path | None = None,
) -> Review:
    """The doubtful pairs of the commonest headwords. `export` also writes them as a sheet to fill in."""
    from graphtrans.export.compiling.entries import Compiler
    from graphtrans.export.compiling.headwords import whole_vocabulary
    from graphtrans.export.verdict_sheet import check_harmless, write_verdict_sheet
    from graphtrans.ranking.answers import resolve_method

    check_counts(words=words)
    pair = handle.pair(source, target)
    path = None if export is None else Path(export).expanduser()
    if path:
        check_destination(path, SHEETS)
        check_harmless(pair, path)
    resolve_method(pair, "auto")
    compiler = Compiler(pair, names, evidence=True, size=words)
    doubts = most_doubtful(compiler.entries(whole_vocabulary(compiler.sources, compiler.accepted), words))
    if path:
        write_verdict_sheet(path, pair, doubts)
    return Review(pair, doubts)


def import_verdicts(handle: Handle, path: str | Path, *, source: str, target: str) -> Rows[Verdict]:
    """Records a sheet's verdicts, all or none, and returns those that were new or changed."""
    from graphtrans.export.verdict_sheet import read_verdict_sheet

    pair = handle.pair(source, target)
    if not pair.snapshot.names():
        raise GraphtransError(f"{handle.path} holds no data, so nothing was imported. Check --workspace.")
    try:
        verdicts = read_verdict_sheet(Path(path).expanduser(), pair.source, pair.target, handle.reporter)
    except InputError as error:
        raise InputError(f"{error}\nNothing was imported.") from error
    if not verdicts:
        raise InputError(f"{path} has no verdicts. Write yes or no in its verdict column, and save it.")
    if new := unrecorded(handle.path, pair.source, pair.target, verdicts):
        add_verdicts(handle.path, pair.source, pair.target, new)
    return Rows(new)
