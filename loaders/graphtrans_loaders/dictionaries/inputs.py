"""Tells which kind of dictionary a file is, and reads it into the table of entries."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from graphtrans_loaders.dictionaries import dictd, dix, kaikki, tei, wiktionary, word_list
from graphtrans_loaders.dictionaries.entries import DictionaryFile, batches, write_entries
from graphtrans_loaders.dictionaries.xml_stream import root_of
from graphtrans_loaders.errors import InputError, UsageError
from graphtrans_loaders.files import head
from graphtrans_loaders.languages import language_code
from graphtrans_loaders.progress import Reporter

__all__ = ["DictionaryFile", "read_dictionary", "recognise"]

_PAPERWORK = re.compile(r"(?i)(readme|licen[cs]e|copying|authors|changelog)(\.\w+)?$|.*\.(md|rst|py)$|[.~]")
_STREAMED = {
    "Wiktionary XML": wiktionary.read,
    "kaikki JSONL": kaikki.read,
    "TEI": tei.read,
    "dictd": dictd.read,
    "Apertium dix": dix.read,
}


def recognise(path: Path, source: str | None = None, target: str | None = None) -> DictionaryFile | None:
    """None for a file that is no dictionary. The languages serve a file that does not name its own."""
    if bool(source) != bool(target):
        raise UsageError("Give both --from and --to, or neither.")
    given = tuple(language_code(name) for name in (source, target) if name)
    if len(set(given)) == 1:
        raise UsageError(f"--from and --to are both {given[0]}. Give two different languages.")
    if _PAPERWORK.match(path.name):
        return None
    start = head(path)
    if file := dictd.recognise(path, given):
        return file
    if re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', start):
        return kaikki.recognise(path, start)
    root = root_of(start, path)
    name = "" if root is None else str(root.tag).rpartition("}")[2]
    if root is not None and name in ("TEI", "TEI.2"):
        return tei.recognise(path, root, given)
    if root is not None and name == "dictionary":
        return dix.recognise(path, root, given)
    if name == "mediawiki" or b"<?xml" in start[:8]:
        return wiktionary.recognise(path)
    return word_list.recognise(path, given)


def read_dictionary(
    file: DictionaryFile, out: Path, reporter: Reporter, *, languages: Collection[str] = ()
) -> dict[str, Any]:
    """Writes `out/entries/*.parquet`. Of a Wiktionary, `languages` keeps only the translations into them."""
    wanted = set(languages) if file.name == "wiktionary" and not file.languages else set()
    wanted |= {"sh"} if wanted & {"sr", "hr", "bs"} else set()
    with reporter.task(f"Reading {file.path.name}", file.path.stat().st_size) as advance:
        read = _STREAMED.get(file.kind)
        frames = batches(read(file, advance)) if read else word_list.read(file, reporter)
        try:
            found = write_entries(frames, file.name, out, wanted)
        except RecursionError as error:
            raise InputError(f"{file.path} has an entry nested hundreds deep. Remove that entry.") from error
    # One part of a Wiktionary dump may well have no translations.
    if not found["entries"] and file.kind != "Wiktionary XML":
        what = f"translations into {', '.join(sorted(wanted))}" if wanted else "translations"
        raise InputError(f"{file.path} ({file.kind}) has no {what}. Is it the right file?")
    return found
