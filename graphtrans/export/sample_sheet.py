"""The sheet that `evaluate --sample` writes and `evaluate` reads back."""

import re
from collections.abc import Sequence
from pathlib import Path

from graphtrans.evaluation.bands import BANDS
from graphtrans.evaluation.sample import SampleRow
from graphtrans.export.sheets import write_sheet
from graphtrans.export.verdict_sheet import typed_verdict
from graphtrans.methods.candidates import Pair
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.sheets import Record, read_sheet

_COLUMNS = ("word", "translation", "verdict", "band", "ranks", "languages")
_ABOUT = (
    "Write yes or no in the column `verdict`. Another form of the right word counts as right: book for boeken.",
    "Rows without a translation need no verdict. Leave the other columns as they are.",
)


def write_sample(path: Path, pair: Pair, rows: Sequence[SampleRow]) -> None:
    languages = f"{pair.source}-{pair.target}"
    cells = [
        [
            row.word,
            row.translation,
            "",
            row.band,
            " ".join(f"{m}:{n}" for m, n in row.ranks.items()),
            languages,
        ]
        for row in rows
    ]
    write_sheet(path, _COLUMNS, cells, _ABOUT, {"verdict": ["yes", "no"]})


def read_sample(path: Path, pair: Pair) -> list[SampleRow] | None:
    """None if the file is no such sheet."""
    languages = [pair.source, pair.target]
    if not path.is_file():  # a pipe can be read only once
        return None
    try:
        read_sheet(path, ("translation", "verdict", "band"), languages=languages)
    except InputError:
        return None
    records = read_sheet(path, _COLUMNS, reporter=pair.reporter, languages=languages)
    return [_row(record, path, pair) for record in records if record["word"]]


def _row(record: Record, path: Path, pair: Pair) -> SampleRow:
    where, ranks = f"{path}, line {record.line:,}", record["ranks"]
    if record["band"].lower() not in BANDS or not re.fullmatch(r"(\s*[a-zA-Z]+:\d{1,3})+\s*", ranks):
        raise InputError(
            f"{where}: its band or its ranks are not as they were written. Restore or delete the row."
        )
    if record["languages"].lower() != f"{pair.source}-{pair.target}":
        raise InputError(
            f"{where}, is for {record['languages']}, not {pair.source}-{pair.target}. Check --from and --to."
        )
    places = {method.lower(): int(rank) for method, rank in re.findall(r"([a-zA-Z]+):(\d+)", ranks)}
    word, translation = record["word"], record["translation"]
    verdict = typed_verdict(record, path) if translation else None
    return SampleRow(word, translation, verdict, record["band"].lower(), places)
