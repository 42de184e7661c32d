"""Writes what `Vectors` reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from anyascii import anyascii

from graphtrans.embeddings.arrays import Floats, Ints, blocks, unit


@dataclass
class Embedded:
    """A vocabulary, commonest first, with its vectors."""

    words: list[str]
    lemmas: list[str]
    matrix: Floats
    counts: Ints
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Of the words that are not written as they are stored."""
    pieces: tuple[Ints, Floats] | None = None
    """Sorted keys, and their vectors."""


def write_vectors(folder: Path, embedded: Embedded) -> None:
    words, matrix = embedded.words, embedded.matrix
    for block in blocks(*matrix.shape):
        matrix[block] = unit(matrix[block])
    np.save(folder / "matrix.npy", matrix)
    np.save(folder / "counts.npy", embedded.counts)
    _write_lines(folder / "words.txt", words)
    _write_lines(folder / "lemmas.txt", embedded.lemmas)
    _write_lines(folder / "spellings.txt", [embedded.spellings.get(word, word) for word in words])
    _write_lines(folder / "ascii.txt", [anyascii(word).lower() for word in words])
    if embedded.pieces and len(embedded.pieces[0]):
        np.save(folder / "piece_keys.npy", embedded.pieces[0])
        np.save(folder / "pieces.npy", embedded.pieces[1].astype(np.float16))


def _write_lines(path: Path, lines: Sequence[str]) -> None:
    path.write_bytes("\n".join(line.replace("\n", " ") for line in lines).encode())
