"""The formats with a row a pair: TSV, JSONL, CSV and xlsx."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graphtrans.export.dictionary import Dictionary, Entry, Equivalent
from graphtrans.export.sheets import Cell, guarded_row, write_sheet
from graphtrans.workspace.scratch import replacing


def write_tsv(dictionary: Dictionary, path: Path) -> None:
    columns = _columns(dictionary)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(
            [columns, *map(guarded_row, _cells(dictionary, columns))]
        )


def write_spreadsheet(dictionary: Dictionary, path: Path) -> None:
    columns = _columns(dictionary)
    write_sheet(path, columns, _cells(dictionary, columns), [dictionary.title, *dictionary.about])


def write_jsonl(dictionary: Dictionary, path: Path) -> None:
    sources = list(map(str, dictionary.sources))
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        for entry, translation in _pairs(dictionary):
            evidence = {name: float(f"{v:.6g}") for name, v in translation.evidence.items() if v == v}
            more = {"redirects": entry.redirects, "evidence": evidence, "paths": translation.paths}
            record = _record(entry, translation) | more | {"sources": sources}
            file.write(json.dumps(record, ensure_ascii=False) + "\n")


def _pairs(dictionary: Dictionary) -> Iterator[tuple[Entry, Equivalent]]:
    return ((entry, t) for entry in dictionary.entries for sense in entry.senses for t in sense)


def _columns(dictionary: Dictionary) -> list[str]:
    has_contexts = any(translation.context for _, translation in _pairs(dictionary))
    return ["source", "target", "score", "pos", "sense", "status", "forms", *["context"] * has_contexts]


def _record(entry: Entry, translation: Equivalent) -> dict[str, Any]:
    return {
        "source": entry.headword,
        "target": translation.target,
        "score": round(translation.score, 4),
        **{name: getattr(translation, name) for name in ("pos", "sense", "status", "context")},
        "forms": entry.forms,
        "uses": entry.uses,
    }


def _cells(dictionary: Dictionary, columns: list[str]) -> list[list[Cell]]:
    records = (_record(entry, t) | {"forms": ", ".join(entry.forms)} for entry, t in _pairs(dictionary))
    return [[record[name] for name in columns] for record in records]
