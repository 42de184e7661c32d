"""kaikki.org's JSONL, which wiktextract makes from any edition of Wiktionary."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graphtrans_loaders.dictionaries.entries import LONGEST_TEXT, DictionaryFile, Entry
from graphtrans_loaders.dictionaries.pos import universal_pos
from graphtrans_loaders.dictionaries.sources import LICENCES, wiktionary_language
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import blocks
from graphtrans_loaders.progress import Advance

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def recognise(path: Path, head: bytes) -> DictionaryFile | None:
    if b'"senses"' not in head and b'"lang_code"' not in head:
        return None
    return DictionaryFile(path, "kaikki JSONL", "wiktionary", LICENCES["wiktionary"])


def read(file: DictionaryFile, advance: Advance) -> Iterator[Entry]:
    lines = (line for block in blocks(file.path, b"\n", advance) for line in block.splitlines())
    for number, line in enumerate(lines, 1):
        # Most words have no translations, and are not worth parsing; a cut line is, for its error.
        if b'"translations"' in line or (line.strip() and not line.endswith(b"}")):
            try:
                yield from _entries(json.loads(line.decode("utf-8-sig", errors="replace")))
            except (ValueError, TypeError, AttributeError, RecursionError) as error:
                raise InputError(
                    f"{file.path}, line {number:,}, is not a word of kaikki's JSONL ({error}). "
                    "If the download was cut short, fetch it again."
                ) from error


def _entries(word: dict[str, Any]) -> Iterator[Entry]:
    source, pos = wiktionary_language(word.get("lang_code") or ""), universal_pos(word.get("pos") or "")
    headword = (word.get("word") or "").removesuffix("/translations")
    for holder in (word, *(word.get("senses") or ())):
        for item in holder.get("translations") or ():
            target = wiktionary_language(item.get("lang_code") or item.get("code") or "")
            sense = item.get("sense") or (holder.get("glosses") or [""])[-1]
            if sense == "Translations to be checked":
                sense = ""
            if source and target and item.get("word"):
                yield Entry(source, _text(headword), pos, target, _text(item["word"]), pos, _text(sense))


def _text(value: str) -> str:
    """JSON can spell half of a surrogate pair, which counts as broken UTF-8."""
    return _SURROGATE.sub("\ufffd", value[:LONGEST_TEXT].strip())
