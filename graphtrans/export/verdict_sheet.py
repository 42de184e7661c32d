"""The spreadsheet that goes out with doubtful pairs, and comes back with verdicts."""

from pathlib import Path

from graphtrans.export.credits import sources_of
from graphtrans.export.destination import own_files, refuse_to_overwrite
from graphtrans.export.dictionary import credit
from graphtrans.export.doubts import Doubt
from graphtrans.export.sheets import SHEETS, Cell, write_sheet
from graphtrans.methods.candidates import Pair
from graphtrans.workspace.verdicts import Verdict, unrecorded
from graphtrans_loaders.errors import InputError, UsageError
from graphtrans_loaders.limits import MAX_TERM_LENGTH
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.sheets import Record, read_sheet
from graphtrans_loaders.terms import normalise

# `x` is neither: some tick with it, and some cross out.
_YES = {"yes", "y", "accept", "accepted", "a", "ok", "right", "good", "true", "1", "✓", "✔"}
_NO = {"no", "n", "reject", "rejected", "r", "wrong", "bad", "false", "0", "✗", "✘"}
_OPEN = {"", "?", "skip", "s"}


def write_verdict_sheet(path: Path, pair: Pair, doubts: list[Doubt]) -> None:
    columns = ["source", "target", "score", "verdict", "correction", "sense", "uses", "evidence", "languages"]
    languages = f"{pair.source}-{pair.target}"
    rows: list[list[Cell]] = [
        [d.source, d.target, round(d.score, 2), "", "", d.sense, d.uses, "; ".join(d.evidence), languages]
        for d in doubts
    ]
    about = [
        "Write yes or no under verdict, or a better translation under correction. Other rows are left open.",
        "You may sort, delete and add rows. To read the sheet back:",
        f"graphtrans review --from {pair.source} --to {pair.target} --import FILE",
        credit(sources_of(pair)),
    ]
    write_sheet(path, columns, rows, about, {"verdict": ["yes", "no"]})


def check_harmless(pair: Pair, path: Path, *read: str | Path) -> None:
    """Refuses a destination that holds a person's work. `read` are the files that the command itself reads."""
    refuse_to_overwrite(path, *own_files(pair.snapshot), *read)
    if path.exists() and path.suffix.lower() in SHEETS and _has_unimported_verdicts(pair, path):
        raise UsageError(
            f"{path} has verdicts that the workspace lacks, and they would be lost. Run `graphtrans review "
            f"--from {pair.source} --to {pair.target} --import` on it first, or choose another name."
        )


def _has_unimported_verdicts(pair: Pair, path: Path) -> bool:
    try:
        read_sheet(path, ["verdict"])
    except InputError:
        return False
    try:
        verdicts = read_verdict_sheet(path, pair.source, pair.target, Reporter())
    except InputError:
        return True
    return bool(unrecorded(pair.snapshot.root, pair.source, pair.target, verdicts))


def typed_verdict(record: Record, path: Path, column: str = "verdict") -> bool | None:
    """True for yes, False for no, and None for a row that was left open."""
    typed = record[column].strip().lower().rstrip(".!")
    if typed not in _YES | _NO | _OPEN:
        raise InputError(
            f"{path}, line {record.line:,}: the {column} {record[column]!r} is not clear. Write yes or no, or "
            "leave it empty."
        )
    return None if typed in _OPEN else typed in _YES


def read_verdict_sheet(path: Path, source: str, target: str, reporter: Reporter) -> list[Verdict]:
    """Each pair once. A correction is accepted, and rejects the row's own target unless that has a yes."""
    found: dict[tuple[str, str], tuple[Verdict, int]] = {}
    required, optional = ("source", "target", "verdict"), ("correction", "languages")
    for record in read_sheet(path, required, optional, reporter, languages=[source, target]):
        verdicts = _verdicts(record, path, target)
        if verdicts and record["languages"].lower() not in ("", f"{source}-{target}"):
            raise InputError(
                f"{path}, line {record.line:,}, is for {record['languages']}, not {source}-{target}. "
                "Check --from and --to."
            )
        for verdict in verdicts:
            key = normalise(verdict.source, source), normalise(verdict.target, target)
            first, line = found.setdefault(key, (verdict, record.line))
            if first.verdict != verdict.verdict:
                raise InputError(
                    f"{path}, lines {line:,} and {record.line:,}: {verdict.source} = {verdict.target} is both "
                    "accepted and rejected. Keep one of the two."
                )
    return [verdict for verdict, _ in found.values()]


def _verdicts(record: Record, path: Path, lang: str) -> list[Verdict]:
    word, target, correction = (record[name] for name in ("source", "target", "correction"))
    is_right = typed_verdict(record, path)
    if is_right is None and not correction:
        return []
    if not word or not (target or correction) or max(map(len, (word, target, correction))) > MAX_TERM_LENGTH:
        raise InputError(
            f"{path}, line {record.line:,}, has a verdict but no pair. Give a source and a target, of at most "
            f"{MAX_TERM_LENGTH} characters each."
        )
    return judged(word, target, bool(is_right), correction, lang)


def judged(word: str, target: str, is_right: bool, correction: str, lang: str) -> list[Verdict]:
    """What one decision comes to. A correction that only changes capitals respells the target."""
    verdicts = [Verdict(word, correction, "accepted")] if correction else []
    if target and normalise(target, lang) != normalise(correction, lang):
        verdicts.insert(0, Verdict(word, target, "accepted" if is_right else "rejected"))
    return verdicts
