"""The sheets of an xlsx, xls or ods file, as rows of text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.limits import MAX_SHEET_BYTES, MAX_SHEET_LINES

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""How one starts."""

_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,20})([0-9]{1,20})["'][^<>/]*+>""")
_MAX_COLUMNS = 2**14
"""Excel's own limit. The reader's time grows with the square of their number."""


def read_workbook(data: bytes, path: Path) -> list[Iterator[tuple[str | None, ...]]]:
    """The visible sheets, the fullest first."""
    import fastexcel

    try:
        if data.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(data)), path)
        book = fastexcel.read_excel(data)
        sheets = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in book.sheet_names
        ]
        frames = [sheet.to_polars() for sheet in sheets if sheet.visible == "visible"]
    except (
        fastexcel.FastExcelError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        EOFError,
        ValueError,
    ) as error:
        raise InputError(
            f"{path} is not a workbook that we can read. Unpack it if it is an archive, "
            "or save it again as xlsx without a password."
        ) from error
    frames.sort(key=lambda frame: frame.height * frame.width, reverse=True)
    return [frame.iter_rows() for frame in frames]


def _check_size(archive: zipfile.ZipFile, path: Path) -> None:
    """The reader takes memory for every cell up to the farthest, and aborts the process if it gets none."""
    if sum(member.file_size for member in archive.infolist()) > MAX_SHEET_BYTES:
        raise InputError(
            f"{path} unpacks to more than the limit of {MAX_SHEET_BYTES >> 20} MiB. "
            "Unpack it if it is an archive, or split it if it is a workbook."
        )
    cells = 0
    for name in archive.namelist():
        if "worksheets/" in name and (filled := _FILLED_CELL.findall(archive.read(name))):
            letters = max({column.upper() for column, _ in filled}, key=lambda column: (len(column), column))
            columns = reduce(lambda number, letter: number * 26 + letter - ord("@"), letters, 0)
            rows = max(int(row) for _, row in filled)
            cells += rows * columns
            if cells > MAX_SHEET_LINES or columns > _MAX_COLUMNS:
                raise InputError(
                    f"{path} reaches to column {letters.decode()} and row {rows:,}, past the limit of "
                    f"{MAX_SHEET_LINES:,} cells or column XFD. Delete any stray cell out there, or save it as CSV."
                )
