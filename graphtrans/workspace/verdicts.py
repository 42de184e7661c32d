"""verdicts.tsv: what people said of pairs. It is the one file of a workspace that cannot be rebuilt.

Lines are only ever added, and a pair's last line counts. The verdict ends a line, so a cut one is known as such.
"""

import csv
import io
import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, cast, get_args

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.formulas import guarded, unguarded
from graphtrans_loaders.terms import normalise

VERDICTS = "verdicts.tsv"
_HEADER = ["time", "from", "to", "source", "target", "verdict"]

Ruling = Literal["accepted", "rejected", "undone"]


@dataclass(frozen=True)
class Verdict:
    source: str
    target: str
    """Both as they are spelled."""
    verdict: Ruling

    @property
    def accepted(self) -> bool:
        return self.verdict == "accepted"


Verdicts = dict[str, dict[str, Verdict]]
"""By normalised source word, then by normalised target word."""


def read_verdicts(root: Path, source: str, target: str) -> Verdicts:
    """The verdicts that stand, in one direction."""
    path = root / VERDICTS
    found: Verdicts = {}
    lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
    for number, line in enumerate(lines, 1):
        cells = _cells(line)
        if cells is None and line.strip() and not _is_cut(line):
            raise InputError(
                f"{path}, line {number:,}, is no verdict. It needs {', '.join(_HEADER)}, in UTF-8 with tabs "
                f"between them, and its verdict is one of {', '.join(get_args(Ruling))}. Mend or remove the line."
            )
        if cells and cells[1:3] == [source, target]:
            verdict = Verdict(unguarded(cells[3]), unguarded(cells[4]), cast(Ruling, cells[5]))
            found.setdefault(normalise(verdict.source, source), {})[normalise(verdict.target, target)] = (
                verdict
            )
    standing = {word: {t: v for t, v in own.items() if v.verdict != "undone"} for word, own in found.items()}
    return {word: own for word, own in standing.items() if own}


def unrecorded(root: Path, source: str, target: str, verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Those of the verdicts that do not stand already."""
    standing = read_verdicts(root, source, target)
    return [
        v
        for v in verdicts
        if standing.get(normalise(v.source, source), {}).get(normalise(v.target, target)) != v
    ]


def add_verdicts(root: Path, source: str, target: str, verdicts: Iterable[Verdict]) -> None:
    """Returns once they are on disk."""
    import filelock

    time = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    rows = [[time, source, target, *map(_as_cell, (v.source, v.target)), v.verdict] for v in verdicts]
    with filelock.FileLock(root / "verdicts.lock"), (root / VERDICTS).open("ab+") as file:
        file.seek(0)
        held = file.read()
        last = held[max(held.rfind(b"\n"), held.rfind(b"\r")) + 1 :]
        text = io.StringIO()
        if last and _is_cut(last):
            file.truncate(len(held) - len(last))
            held = held.removesuffix(last)
        elif last:
            text.write("\n")
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows if held else [_HEADER, *rows])
        file.write(text.getvalue().encode())
        file.flush()
        os.fsync(file.fileno())


def _as_cell(text: str) -> str:
    return guarded(" ".join(text.split()))


def _cells(line: bytes) -> list[str] | None:
    """None for a line that is neither the header nor a verdict."""
    try:
        cells = [cell.strip() for cell in next(csv.reader([line.decode("utf-8-sig")], delimiter="\t"), [])]
    except (UnicodeDecodeError, csv.Error):
        return None
    whole = (
        len(cells) == len(_HEADER) and all(cells[1:]) and cells[-1].lower() in ("verdict", *get_args(Ruling))
    )
    return [*cells[:-1], cells[-1].lower()] if whole else None


def _is_cut(line: bytes) -> bool:
    """Whether a power cut ended the file in mid-line. A mistyped verdict does not look so."""
    cells = line.decode(errors="replace").split("\t")
    begun = len(cells) < len(_HEADER) or any(w.startswith(cells[-1]) for w in ("verdict", *get_args(Ruling)))
    return not line.endswith((b"\n", b"\r")) and _cells(line) is None and begun
