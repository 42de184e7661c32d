"""One language's senses, linked and induced, as a workspace stores them. Opening them needs numpy only."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphtrans.embeddings.arrays import Floats, Ints
from graphtrans.embeddings.senses_contexts import Weighing, example
from graphtrans.embeddings.vectors import Vectors, has_vectors, load_array, open_vectors
from graphtrans.workspace.parts import senses_part
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.errors import GraphtransError

VIEWS = ("wide", "near", "page", "title")
"""A prototype's vectors: of its contexts at two widths, of the pages that have them, and of its title."""


@dataclass(frozen=True)
class Sense:
    row: int
    name: str
    """An article's title, or a cluster's nearest words."""
    share: float
    is_linked: bool


class Texts:
    """A list of texts on disk, of which one can be read without the rest."""

    def __init__(self, path: Path) -> None:
        self.bytes, self.bounds = (
            load_array(path.with_suffix(".npy")),
            load_array(path.with_suffix(".bounds.npy")),
        )

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, index: int) -> str:
        return self.bytes[self.bounds[index] : self.bounds[index + 1]].tobytes().decode()

    @staticmethod
    def write(path: Path, texts: Sequence[str]) -> None:
        encoded = [text.encode() for text in texts]
        np.save(path.with_suffix(".npy"), np.frombuffer(b"".join(encoded), np.uint8))
        np.save(path.with_suffix(".bounds.npy"), np.array([0, *accumulate(map(len, encoded))], np.int64))


class Senses:
    """A row a sense, in the order of their words and then with the commonest first."""

    def __init__(self, folder: Path, vectors: Vectors) -> None:
        self.vectors = vectors
        self.words, self.names = Texts(folder / "words"), Texts(folder / "names")
        self.table: NDArray[Any] = load_array(folder / "table.npy")
        """Records with the numbers that `Linked.senses` describes, `is_linked` and `example`, a window."""
        self.matrix: Floats = load_array(folder / "matrix.npy")
        """Unit vectors in the words' own space, so that whatever takes a word's vector takes a sense's."""
        self.prototypes: Floats = load_array(folder / "prototypes.npy")
        self.windows: Ints = load_array(folder / "windows.npy")
        self._centre = load_array(folder / "centre.npy")

    @cached_property
    def weighing(self) -> Weighing:
        return Weighing(self.vectors, self._centre)

    def rows(self, word: str) -> range:
        first = last = bisect_left(self.words, word)
        while last < len(self.words) and self.words[last] == word:
            last += 1
        return range(first, last)

    def of(self, word: str) -> list[Sense]:
        """A normalised word's senses; none if it is too rare."""
        table = self.table
        return [
            Sense(row, self.names[row], float(table["share"][row]), bool(table["is_linked"][row]))
            for row in self.rows(word)
        ]

    def form_with_senses(self, word: str) -> str:
        """The word, or its lemma if only that has senses."""
        return word if self.rows(word) else self.vectors.lemma(word)

    def vectors_of(self, senses: Sequence[Sense]) -> Floats:
        return self.matrix[[sense.row for sense in senses]].astype(np.float32)

    def is_capitalised(self, sense: Sense) -> bool:
        """Whether the word is nearly always linked with a capital in this sense."""
        record = self.table[sense.row]
        return bool(record["capitalised"] > 0.9 * record["prose_count"])

    def example(self, sense: Sense) -> str:
        """A typical use; empty if no running text has this word in this sense."""
        window = int(self.table["example"][sense.row])
        return example(self.words[sense.row], self.windows[window], self.vectors) if window >= 0 else ""


def nearest_words(vectors: Vectors, words: Sequence[str], points: Floats, k: int) -> list[list[str]]:
    """For each sense of a word, the nearest common words that are not that word in another form or in a phrase."""
    rows, _ = vectors.nearest(points, 8 * k, among=30_000)
    found = []
    for word, point, near in zip(words, points, rows.tolist(), strict=True):
        stem = word[: max(4, len(word) - 2)]
        others = {vectors.lemmas[row]: row for row in reversed(near) if stem not in vectors.words[row]}
        found.append(
            [vectors.spellings[row] for row in sorted(others.values(), key=near.index)[: k * point.any()]]
        )
    return found


def has_senses(snapshot: Snapshot, lang: str) -> bool:
    return snapshot.is_fresh(senses_part(lang)) and has_vectors(snapshot, lang)


def open_senses(snapshot: Snapshot, lang: str) -> Senses:
    part = senses_part(lang)
    if not has_senses(snapshot, lang):
        problem = (
            f"The {lang} sense vectors are older than the data that they were made from"
            if part in snapshot
            else f"The workspace has no sense vectors for {lang}"
        )
        raise GraphtransError(f"{problem}. Run `graphtrans embed {lang} --senses`.")
    return snapshot.cached(part, lambda: Senses(snapshot.folder(part), open_vectors(snapshot, lang)))
