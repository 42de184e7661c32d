"""fastText's binary models, read as a stream: gensim's reader needs them whole in memory, gigabytes as a rule."""

import struct
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import CutShortError
from graphtrans_loaders.limits import MAX_DIMENSIONS, MAX_LINE_BYTES

MAGIC = struct.pack("<i", 793712314)

_BLOCK_BYTES = 2**27


def read_model(stream: IO[bytes], path: Path, max_words: int) -> tuple[list[bytes], NDArray[np.float32]]:
    """The first words, each with the mean of its own vector and its n-grams'."""
    header = struct.unpack("<14id3i2q", _read(stream, struct.calcsize("<14id3i2q"), path))
    dim, (buckets, shortest, longest), (entries, size) = header[2], header[10:13], header[15:17]
    is_sane = 0 < dim <= MAX_DIMENSIONS and 0 < size <= entries and buckets >= 0 and longest < 100
    if not is_sane or header[-1] > 0:
        raise _unreadable(path)
    words = [_word(stream, path) for _ in range(entries)][: min(size, max_words)]
    if struct.unpack("<?2q", _read(stream, 17, path)) != (False, size + buckets, dim):
        raise _unreadable(path)
    means = _means(words, size, buckets, shortest, longest)
    matrix = np.zeros((len(words), dim), np.float32)
    step = _BLOCK_BYTES // (4 * dim)
    for start in range(0, size + buckets, step):
        block = means[:, start : start + step]
        matrix += block @ np.frombuffer(_read(stream, 4 * dim * block.shape[1], path), "<f4").reshape(-1, dim)
    return words, matrix


def _means(words: list[bytes], size: int, buckets: int, shortest: int, longest: int) -> Any:
    """The sparse matrix that turns the model's rows into the words' vectors."""
    from gensim.models.fasttext import ft_ngram_hashes
    from scipy import sparse

    columns = []
    for row, word in enumerate(words):
        hashes = ft_ngram_hashes(word.decode(errors="replace"), shortest, longest, buckets) if buckets else []
        columns.append(np.append(size + np.array(hashes, np.int64), row))
    counts = np.array([len(rows) for rows in columns])
    weights = np.repeat(1 / counts, counts).astype(np.float32)
    shape = (len(words), size + buckets)
    return sparse.csr_array((weights, np.concatenate(columns), np.append(0, counts.cumsum())), shape).tocsc()


def _word(stream: IO[bytes], path: Path) -> bytes:
    word = bytearray()
    while (byte := _read(stream, 1, path)) != b"\0":
        word += byte
        if len(word) > MAX_LINE_BYTES:
            raise _unreadable(path)
    _read(stream, 9, path)  # its count and its kind
    return bytes(word)


def _read(stream: IO[bytes], size: int, path: Path) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise CutShortError.of(path)
    return data


def _unreadable(path: Path) -> InputError:
    return InputError(f"{path} is a fastText model that is quantised or damaged. Give its .vec file instead.")
