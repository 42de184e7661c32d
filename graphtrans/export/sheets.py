"""Tables for spreadsheets, in which a word that starts with =, +, - or @ stays text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from graphtrans.export.destination import check_destination
from graphtrans.workspace.scratch import replacing
from graphtrans_loaders.errors import GraphtransError, InputError
from graphtrans_loaders.formulas import guarded

Cell = str | float | None
SHEETS = (".xlsx", ".csv", ".tsv")

_MAX_XLSX_ROWS = 2**20 - 1
_VERDICT_HEADERS = ({"source", "target", "verdict"}, {"word", "translation", "verdict"})


def is_verdict_sheet(path: Path) -> bool:
    """Whether it has the header of a sheet from `review --export` or `evaluate --sample`."""
    from graphtrans_loaders.grids import grids_of, read_bytes
    from graphtrans_loaders.progress import Reporter

    if path.suffix.lower() not in SHEETS or not path.is_file():
        return False
    try:
        grids = grids_of(read_bytes(path, head_only=True), path, Reporter(), ())
    except InputError:
        return False
    rows = [{cell.lower() for cell in row.cells} for grid in grids for row in grid.head()]
    return any(header <= row for header in _VERDICT_HEADERS for row in rows)


def write_sheet(
    path: Path,
    columns: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    about: Sequence[str] = (),
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """By the path's extension. A workbook has `about` on a second sheet, and offers a column's `choices`."""
    check_destination(path, SHEETS)
    extension = path.suffix.lower()
    with replacing(path) as scratch:
        if extension == ".xlsx":
            _write_workbook(scratch, columns, rows, about, choices or {})
            return
        # Without the byte order mark Excel reads UTF-8 in the machine's old code page.
        with scratch.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, delimiter="," if extension == ".csv" else "\t")
            writer.writerow(columns)
            writer.writerows(map(guarded_row, rows))


def guarded_row(row: Iterable[Cell]) -> list[Cell]:
    return [guarded(cell) if isinstance(cell, str) else cell for cell in row]


def _write_workbook(
    path: Path,
    columns: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    about: Sequence[str],
    choices: Mapping[str, Sequence[str]],
) -> None:
    import xlsxwriter

    if len(rows) > _MAX_XLSX_ROWS:
        raise GraphtransError(f"{len(rows):,} rows do not fit a worksheet. Write a .csv file, or fewer rows.")
    content = io.BytesIO()
    # By default it has temporary files, which a kill or a full disk would leave behind.
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet, as_text = book.add_worksheet("Pairs"), book.add_format({"num_format": "@"})
        sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(columns) - 1)
        for column, name in enumerate(columns):
            cells = [row[column] for row in rows]
            is_text = not any(isinstance(cell, int | float) for cell in cells)
            width = max(len(str(cell)) for cell in [name, *cells[:500]])
            sheet.set_column(column, column, min(width, 50) + 3, as_text if is_text else None)
            if name in choices and rows:
                offer = {"validate": "list", "source": list(choices[name]), "show_error": False}
                sheet.data_validation(1, column, len(rows), column, offer)
            for number, cell in enumerate(cells, 1):
                if cell not in (None, ""):
                    (sheet.write_string if isinstance(cell, str) else sheet.write_number)(
                        number, column, cell
                    )
        if about:
            notes = book.add_worksheet("About")
            for number, line in enumerate(about):
                notes.write_string(number, 0, line)
    path.write_bytes(content.getvalue())
