"""One language's word vectors as a workspace stores them. Opening them needs numpy only."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphtrans.embeddings.arrays import Floats, Ints, nearest, unit
from graphtrans.embeddings.pieces import piece_keys
from graphtrans.workspace.inputs import inputs
from graphtrans.workspace.parts import vectors_part
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.lemmas import lemma


class Vectors:
    """All lists and arrays are in the order of `words`, and each is read when it is first used."""

    def __init__(self, folder: Path, lang: str) -> None:
        self.folder = folder
        self.lang = lang

    def __len__(self) -> int:
        return len(self.matrix)

    def __contains__(self, word: str) -> bool:
        return word in self.row

    @cached_property
    def words(self) -> list[str]:
        """Normalised terms, commonest first; imported ones are in their file's order."""
        return self._lines("words")

    @cached_property
    def row(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def matrix(self) -> Floats:
        """Rows of length one, memory mapped."""
        return self._array("matrix")

    @cached_property
    def counts(self) -> Ints:
        """Uses in the corpus; 0 if unknown."""
        return self._array("counts")

    @cached_property
    def lemmas(self) -> list[str]:
        return self._lines("lemmas")

    @cached_property
    def spellings(self) -> list[str]:
        """As each word is usually written."""
        return self._lines("spellings")

    @cached_property
    def ascii(self) -> list[str]:
        """Transliterated, in lower case."""
        return self._lines("ascii")

    def rows(self, words: Sequence[str]) -> Ints:
        """-1 for a word that is not in the vocabulary."""
        row = self.row
        return np.fromiter((row.get(word, -1) for word in words), np.int64, len(words))

    def lemma(self, word: str) -> str:
        """Only a word outside the vocabulary has to wait for the lemmatiser's data."""
        return self.lemmas[self.row[word]] if word in self.row else lemma(word, self.lang)

    def lookup(self, words: Sequence[str], guess: bool = True) -> Floats:
        """A unit vector a word, or zeros. With `guess`, an unknown word's comes from its pieces or lemma."""
        rows = self.rows(words)
        found: Floats = self.matrix[rows] * (rows >= 0)[:, None]
        unknown = np.flatnonzero(rows < 0).tolist()
        if guess and unknown:
            found[unknown] = self._guess([words[index] for index in unknown])
        return found

    def nearest(self, queries: Floats, k: int, among: int | None = None) -> tuple[Ints, Floats]:
        """The rows and cosines of each query's k nearest words, of all or of the `among` commonest."""
        return nearest(unit(queries), self.matrix[:among], k)

    def _guess(self, words: Sequence[str]) -> Floats:
        lemmas = [lemma(word, self.lang) for word in words]
        guessed = self.lookup(lemmas, guess=False)
        if (self.folder / "pieces.npy").exists():
            keys, pieces = self._array("piece_keys"), self._array("pieces")
            for index, word in enumerate(words):
                wanted = np.array(piece_keys(word, lemmas[index]), keys.dtype)
                places = np.searchsorted(keys, wanted) % len(keys)
                known = places[keys[places] == wanted]
                # A start and an ending alone say nothing about a word.
                if len(known) > 2 and 2 * len(known) >= len(wanted):
                    guessed[index] = pieces[known].sum(axis=0, dtype=np.float32)
        return unit(guessed)

    def _lines(self, name: str) -> list[str]:
        return (self.folder / f"{name}.txt").read_bytes().decode().split("\n")

    def _array(self, name: str) -> NDArray[Any]:
        return load_array(self.folder / f"{name}.npy")


def load_array(path: Path) -> NDArray[Any]:
    return np.asarray(np.load(path, mmap_mode="r"))


def has_vectors(snapshot: Snapshot, lang: str) -> bool:
    """Whether they are there and fresh. One more part of the dump that they were trained on makes them stale."""
    part = vectors_part(lang)
    if not snapshot.is_fresh(part):
        return False
    needs = snapshot.manifest.parts[part].needs
    return not needs or set(needs) == set(inputs(snapshot, kind="dump", lang=lang))


def open_vectors(snapshot: Snapshot, lang: str) -> Vectors:
    part = vectors_part(lang)
    if part not in snapshot:
        raise GraphtransError(
            f"The workspace has no vectors for {lang}. Run `graphtrans embed {lang}` to train them on its "
            "wiki, or add `--corpus FILE` or `--vectors FILE`."
        )
    if not has_vectors(snapshot, lang):
        raise GraphtransError(
            f"The {lang} wiki has changed since its vectors were trained. Run `graphtrans embed {lang}`."
        )
    return snapshot.cached(part, lambda: Vectors(snapshot.folder(part), lang))
