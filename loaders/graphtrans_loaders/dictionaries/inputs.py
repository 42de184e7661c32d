"""Tells which kind of dictionary a file is, and reads it into the table of entries."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from graphtrans_loaders.dictionaries import word_list
from graphtrans_loaders.dictionaries.entries import DictionaryFile, write_entries
from graphtrans_loaders.errors import InputError, UsageError
from graphtrans_loaders.grids import read_bytes
from graphtrans_loaders.languages import language_code
from graphtrans_loaders.progress import Reporter

__all__ = ["DictionaryFile", "read_dictionary", "recognise"]

_PAPERWORK = re.compile(
    r"(readme|licen[cs]e|copying|authors|changelog)\b|.*\.(md|rst|html|py|sh)$", re.IGNORECASE
)


def recognise(path: Path, source: str | None = None, target: str | None = None) -> DictionaryFile | None:
    """None for a file that is no dictionary. The languages serve a file that does not name its own."""
    if bool(source) != bool(target):
        raise UsageError("Give both --from and --to, or neither.")
    given = tuple(language_code(name) for name in (source, target) if name)
    if len(set(given)) == 1:
        raise UsageError(f"--from and --to are both {given[0]}. Give two different languages.")
    if _PAPERWORK.match(path.name):
        return None
    head = read_bytes(path, head_only=True)
    return word_list.recognise(path, head, given)


def read_dictionary(
    file: DictionaryFile, out: Path, reporter: Reporter, *, languages: Collection[str] = ()
) -> dict[str, Any]:
    """Writes `out/entries/*.parquet`. `languages`, if given, limits a source that has many."""
    found = write_entries(word_list.read(file, reporter, languages), file.name, out)
    if not found["entries"]:
        raise InputError(f"{file.path} has no pairs. Is it the right file?")
    return found
