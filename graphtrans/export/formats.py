"""The writer for each file extension."""

from collections.abc import Callable
from pathlib import Path

from graphtrans.export.dictionary import Dictionary
from graphtrans.export.rows import write_jsonl, write_spreadsheet, write_tsv
from graphtrans.export.stardict import write_stardict
from graphtrans.export.tbx import write_tbx
from graphtrans.export.tei import write_tei

WRITERS: dict[str, Callable[[Dictionary, Path], None]] = {
    ".tsv": write_tsv,
    ".jsonl": write_jsonl,
    ".csv": write_spreadsheet,
    ".xlsx": write_spreadsheet,
    ".ifo": write_stardict,
    ".tbx": write_tbx,
    ".tei": write_tei,
    ".xml": write_tei,
}
