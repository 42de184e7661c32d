"""Rows as a table, TSV or JSONL, on stdout or in a file; a file may be a spreadsheet too."""

import csv
import json
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO

from graphtrans.api.results import cell, columns_of
from graphtrans.cli.console import printable
from graphtrans.cli.options import RowFormat
from graphtrans.workspace.scratch import replacing
from graphtrans_loaders.formulas import guarded


def chosen_format(form: RowFormat | None, output: Path | None) -> RowFormat:
    if form:
        return form
    if output:
        return "jsonl" if output.suffix.lower() == ".jsonl" else "tsv"
    return "table" if sys.stdout.isatty() else "tsv"


def emit(rows: Iterable[Any], row_type: type, form: RowFormat | None, output: Path | None) -> None:
    """Prints dataclasses of one type."""
    columns = columns_of(row_type)
    if chosen_format(form, output) == "jsonl":
        emit_records(map(asdict, rows), columns, form, output)
    else:
        emit_records(({name: getattr(row, name) for name in columns} for row in rows), columns, form, output)


def emit_records(
    records: Iterable[Mapping[str, Any]], columns: Sequence[str], form: RowFormat | None, output: Path | None
) -> None:
    """Prints dicts: JSONL has all their keys, the other formats the given columns."""
    if output and not form and output.suffix.lower() in (".csv", ".xlsx"):
        from graphtrans.export.sheets import write_sheet

        write_sheet(output, columns, [[_sheet_cell(record[name]) for name in columns] for record in records])
        return
    form = chosen_format(form, output)
    with destination(output) as file:
        if form == "jsonl":
            file.writelines(json.dumps(record, ensure_ascii=False, default=str) + "\n" for record in records)
        elif form == "tsv":
            writer = csv.writer(file, delimiter="\t", lineterminator="\n")
            writer.writerow(columns)
            text = _guarded_cell if output else cell  # a spreadsheet may open a file, but never a pipe
            writer.writerows([text(record[name]) for name in columns] for record in records)
        else:
            print_table(columns, ([record[name] for name in columns] for record in records), file)


def _guarded_cell(value: object) -> str:
    return cell(value) if isinstance(value, int | float) else guarded(cell(value))


def _sheet_cell(value: object) -> str | float:
    if isinstance(value, float) and math.isfinite(value):
        return float(cell(value))
    return value if type(value) is int else cell(value)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], file: TextIO | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in columns:
        table.add_column(printable(name), overflow="fold")
    for row in rows:
        table.add_row(
            *(f"{value:.3f}" if isinstance(value, float) else printable(cell(value)) for value in row)
        )
    Console(file=file, markup=False, emoji=False, highlight=False).print(table)


@contextmanager
def destination(output: Path | None) -> Iterator[TextIO]:
    if output is None:
        yield sys.stdout
    elif output.is_symlink() or (output.exists() and not output.is_file()):  # not ours to replace
        with output.open("w", encoding="utf-8", newline="") as file:
            yield file
    else:
        with replacing(output) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            yield file
