"""dictd's NAME.index and NAME.dict[.dz], with articles laid out as FreeDict's are."""

import re
import string
from collections.abc import Iterable, Iterator
from functools import reduce
from pathlib import Path

from graphtrans_loaders.dictionaries.entries import DictionaryFile, Entry, check_headwords, numbered_sense
from graphtrans_loaders.dictionaries.pos import universal_pos
from graphtrans_loaders.dictionaries.sources import licence_in, published_languages, source_name
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import CutShortError, head, lines, open_bytes
from graphtrans_loaders.limits import MAX_LINE_BYTES
from graphtrans_loaders.progress import Advance

_DIGITS = {
    ord(digit): value
    for value, digit in enumerate(f"{string.ascii_uppercase}{string.ascii_lowercase}0123456789+/")
}
_INDEX_LINE = re.compile(rb"([^\t]*)\t([A-Za-z0-9+/]{1,10})\t([A-Za-z0-9+/]{1,10})(?:\t|\s*$)")
_NAME = re.compile(r"(.+)\.(index|dict|dict\.dz)")
_NUMBER = re.compile(r"\d+\.(?: |$)")
_PRONUNCIATION = re.compile(r"(?<= )/[^/]+/(?=[ ,]|$)")
_LABEL = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}")
_WORD = re.compile(r"(?:\([^()]*\)|[^,(]++|\(|,(?! ))++")


def recognise(path: Path, given: tuple[str, ...]) -> DictionaryFile | None:
    """Either of the two files stands for the dictionary, whose path is that of its index."""
    if not (named := _NAME.fullmatch(path.name)):
        return None
    index = path.with_name(f"{named[1]}.index")
    bodies = [body for end in ("dict.dz", "dict") if (body := path.with_name(f"{named[1]}.{end}")).is_file()]
    has_index = index.is_file() and _INDEX_LINE.match(head(index).partition(b"\n")[0])
    if not has_index and named[2] != "dict.dz":
        return None
    if not has_index or not bodies:
        missing = f"{named[1]}.dict.dz" if has_index else index.name
        raise InputError(f"{path} is half of a dictd dictionary. Put {missing} beside it.")
    about = head(bodies[0], 2**14).decode(errors="replace")
    name = "freedict" if "freedict" in about.lower() else source_name(index)
    languages = published_languages(index, about[:200], given)
    return DictionaryFile(index, "dictd", name, licence_in(about), tuple(bodies), languages)


def read(file: DictionaryFile, advance: Advance) -> Iterator[Entry]:
    spans = sorted(set(_spans(file.path)))
    step = file.path.stat().st_size / max(len(spans), 1)
    with open_bytes(file.companions[0]) as stream:
        position = 0
        for offset, length in spans:
            if offset >= position:  # going back in a gzip file would mean unpacking it again
                stream.seek(offset)
                article, position = stream.read(length), offset + length
                if len(article) < length:
                    raise CutShortError.of(file.companions[0], "before its index does")
                yield from _entries(file, article.decode(errors="replace"))
            advance(step)


def _spans(index: Path) -> Iterator[tuple[int, int]]:
    with open_bytes(index) as stream:
        for number, line in enumerate(lines(stream, index), 1):
            found = _INDEX_LINE.match(line)
            if line.strip() and not found:
                raise InputError(f"{index}, line {number:,}, is not a line of a dictd index. Fetch it again.")
            if found and _decoded(found[3]) > MAX_LINE_BYTES:
                raise InputError(
                    f"{index}, line {number:,}: its article is longer than the limit of 32 MiB. Remove the line."
                )
            if found and not found[1].startswith((b"00database", b"00-database")):
                yield _decoded(found[2]), _decoded(found[3])


def _decoded(digits: bytes) -> int:
    return reduce(lambda number, digit: number * 64 + _DIGITS[digit], digits, 0)


def _entries(file: DictionaryFile, article: str) -> Iterator[Entry]:
    source, target = file.languages
    heading, *body = article.strip().splitlines() or [""]
    tags = ",".join(re.findall(r"<([^<>]*)>", heading)).split(",")
    pos = next(filter(None, map(universal_pos, tags)), "")
    headwords = _words(_PRONUNCIATION.sub("", heading).partition("  (")[0])
    check_headwords(file, headwords)
    senses = list(_senses(body))
    for number, (translations, definition) in enumerate(senses, 1):
        sense = definition or numbered_sense(file, number, len(senses))
        for word in _words(translations):
            for headword in headwords:
                yield Entry(source, headword, pos, target, word, pos, sense)


def _senses(body: list[str]) -> Iterable[tuple[str, str]]:
    """Each sense's line of translations, and the definition below it. Notes and examples are indented."""
    for at, line in enumerate(body):
        numbered = _NUMBER.match(line)
        if numbered or (at == 0 and not line.startswith(("  ", " see:"))):
            translations = re.sub(r" 2\.$", "", line[numbered.end() if numbered else 0 :])
            below = body[at + 1] if at + 1 < len(body) else ""
            if translations.strip():
                yield translations, "" if below.startswith(" ") or _NUMBER.match(below) else below


def _words(line: str) -> list[str]:
    """Without labels. An abbreviation comes with a pronunciation, which is no word."""
    words = (word.strip() for word in _WORD.findall(_LABEL.sub(" ", line)))
    return [word for word in words if word and not (word.startswith("/") and word.endswith("/"))]
