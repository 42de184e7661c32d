"""Files of word vectors: word2vec's text and binary formats, GloVe's, and fastText's .vec and .bin."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.fasttext_models import MAGIC, read_model
from graphtrans_loaders.files import CutShortError, head, lines, open_bytes
from graphtrans_loaders.limits import MAX_DIMENSIONS
from graphtrans_loaders.progress import Reporter

Vector = NDArray[np.float32]
Entry = tuple[bytes, Vector]

_BOM = b"\xef\xbb\xbf"
_LONGEST_WORD_BYTES = 2**16


@dataclass(frozen=True)
class VectorTable:
    words: list[str]
    """As the file spells them."""
    matrix: Vector


def read_vectors(path: Path, max_words: int, reporter: Reporter) -> VectorTable:
    """The file's first `max_words` rows; the rest is not read."""
    words: list[str] = []
    values = bytearray()
    with open_bytes(path) as stream, reporter.task(f"Reading {path.name}"), np.errstate(over="ignore"):
        entries = _entries(stream, path, max_words + 1)
        for word, vector in islice(entries, max_words):
            words.append(word.decode(errors="replace"))
            values += vector.data
        if next(entries, None):
            reporter.note(f"Only the first {max_words:,} words of {path.name} were read; see --max-words.")
    if not words:
        raise InputError(f"{path} holds no vectors. Is it the right file?")
    return VectorTable(words, np.frombuffer(values, "<f4").reshape(len(words), -1))


def _entries(stream: IO[bytes], path: Path, max_words: int) -> Iterator[Entry]:
    start = head(path).removeprefix(_BOM)
    if start.startswith(MAGIC):
        return _fasttext(stream, path, max_words)
    header = re.match(rb"[ \t]*(\d{1,12})[ \t]+(\d{1,12})[ \t\r]*\n", start)
    if header is None:
        return _text(stream, path, None, _width_of_first_line(start, path))
    count, width = map(int, header.groups())
    if not 0 < width <= MAX_DIMENSIONS:
        raise InputError(
            f"{path}, line 1: the header gives {width:,} dimensions, and the limit is {MAX_DIMENSIONS:,}. "
            "It should hold the number of words, then that of dimensions."
        )
    is_binary = re.search(rb"[\x00-\x08\x0e-\x1a]", start[header.end() :][: 64 * width])
    return (_binary if is_binary else _text)(stream, path, count, width)


def _width_of_first_line(start: bytes, path: Path) -> int:
    numbers = start.lstrip().partition(b"\n")[0].split()[1:]
    if len(numbers) < 2 or not re.fullmatch(rb"[-+.\deEnaNifI]+", b"".join(numbers)):
        raise InputError(
            f"{path}, line 1, is neither a header such as `20000 300` nor a word and its numbers. "
            "Give a word2vec, GloVe or fastText file; text must be UTF-8."
        )
    return len(numbers)


def _text(stream: IO[bytes], path: Path, count: int | None, width: int) -> Iterator[Entry]:
    seen = number = 0
    for number, line in enumerate(lines(stream, path), 1):
        fields = line.removeprefix(_BOM).split()
        if not fields or (number == 1 and count is not None):
            continue
        where, seen = f"line {number:,}", seen + 1
        if len(fields) <= width and not line.endswith(b"\n"):
            raise CutShortError.of(path, f"in the middle of {where}")
        # GloVe has a few words with spaces, and fastText a word that is a space.
        is_blank = len(fields) == width and line[:1] == b" "
        if not is_blank and (
            len(fields) <= width or (len(fields) > width + 1 and _is_number(fields[-width - 1]))
        ):
            raise InputError(
                f"{path}, {where}, has {len(fields) - 1:,} numbers, but line 1 promises {width:,}. "
                "Mend the header or the line."
            )
        try:
            vector = np.array(fields[-width:], "<f4")
        except ValueError:
            raise InputError(f"{path}, {where}, has a value that is not a number. Mend the line.") from None
        if count is not None and seen > count:
            raise _too_many(path, where, count)
        yield b" ".join(fields[:-width]), _finite(vector, path, where)
    if count is not None and seen < count:
        raise CutShortError.of(path, f"at line {number:,}, with {seen:,} of its header's {count:,} words")


def _binary(stream: IO[bytes], path: Path, count: int, width: int) -> Iterator[Entry]:
    stream.readline()
    data, at, size = b"", 0, 4 * width
    for number in range(1, count + 1):
        where = f"line {number + 1:,}"
        if len(data) - at < _LONGEST_WORD_BYTES + size:
            data, at = data[at:] + stream.read(2**22), 0
        space = data.find(b" ", at, at + _LONGEST_WORD_BYTES)
        word = data[at:space].lstrip(b"\n")
        if space < 0 or space + 1 + size > len(data):
            raise CutShortError.of(path, f"at {where}, with {number - 1:,} of its header's {count:,} words")
        # Most writers end each vector with a line break, which shows a wrong width at once.
        if number == 2 and (b"\n" in word or re.search(rb"[\x00-\x08]", word) or len(word) > 1000):
            raise InputError(
                f"{path}, {where}, does not start with a word. Are the header's dimensions right?"
            )
        yield word, _finite(np.frombuffer(data, "<f4", width, space + 1), path, where)
        at = space + 1 + size
    if (data[at:] + stream.read(2**10)).strip():
        raise _too_many(path, f"line {count + 2:,}", count)


def _fasttext(stream: IO[bytes], path: Path, max_words: int) -> Iterator[Entry]:
    for number, (word, vector) in enumerate(zip(*read_model(stream, path, max_words), strict=True), 1):
        yield word, _finite(vector, path, f"word {number:,}")


def _finite(vector: Vector, path: Path, where: str) -> Vector:
    if not np.isfinite(vector).all():
        raise InputError(f"{path}, {where}, has a NaN or an infinite value. Remove the line, or train again.")
    return vector


def _is_number(field: bytes) -> bool:
    return re.fullmatch(rb"-?\d+(\.\d*)?([eE][-+]?\d+)?", field) is not None


def _too_many(path: Path, where: str, count: int) -> InputError:
    return InputError(f"{path} goes on at {where}, after its header's {count:,} words. Mend the header.")
