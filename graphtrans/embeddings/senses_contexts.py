"""A context is a window of vocabulary rows around a word, without the word. This turns windows into vectors."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphtrans.embeddings.arrays import Floats, Ints, blocks, unit
from graphtrans.embeddings.vectors import Vectors
from graphtrans_loaders.tokens import tokenise

REACH = 40
"""Tokens on each side of the word."""
OUTSIDE, BREAK, UNKNOWN = -1, -2, -3
"""What stands for a row beyond the paragraph, between sentences, and for a word without a vector."""

_HALF_WEIGHT_FREQUENCY = 3e-4
_FUNCTION_WORDS_SHARE = 0.45
_LONGEST_EXAMPLE = 9


@dataclass(frozen=True)
class Context:
    window: Ints
    capitalised: bool | None
    """None where the word opens a sentence or is not in the text."""


def distances(width: int) -> Ints:
    """How far each place of a window is from the word."""
    half = np.arange(1, width // 2 + 1)
    return np.concatenate([half[::-1], half])


def wide(width: int) -> Floats:
    return (1 / (1 + distances(width) / 16)).astype(np.float32)


def near(width: int) -> Floats:
    return np.maximum(0, 1 - distances(width) / 6).astype(np.float32)


class Weighing:
    """Frequent words count for little (Arora et al. 2017), and what all contexts share is taken off."""

    def __init__(self, vectors: Vectors, centre: Floats | None = None) -> None:
        self.vectors = vectors
        counts = vectors.counts + 1.0 if vectors.counts.any() else 1 / np.arange(1, len(vectors) + 1)
        self.frequencies: Floats = counts / counts.sum()
        half = max(_HALF_WEIGHT_FREQUENCY, 2 / len(vectors))
        self.weights: Floats = np.append(half / (half + self.frequencies), [0, 0, 0]).astype(np.float32)
        """Also by the three negative rows, which weigh nothing."""
        if centre is None:
            mass = (self.frequencies * self.weights[:-3]).astype(np.float32)
            centre = mass @ vectors.matrix / mass.sum()
        self.centre: Floats = centre

    def few(self, windows: Ints, profiles: Floats) -> Floats:
        """A window, a profile, a dimension: unit vectors. Unlike `many`, it does not wait for scipy to load."""
        weights = self.weights[windows][:, None] * profiles
        return unit(weights @ self.vectors.matrix[windows] - weights.sum(axis=2, keepdims=True) * self.centre)

    def many(self, windows: Ints, profile: Floats) -> Floats:
        """A unit vector a window."""
        used = np.flatnonzero(profile)
        result = np.empty((len(windows), len(self.centre)), np.float32)
        for block in blocks(len(windows), 4 * len(self.centre)):
            rows = windows[block][:, used]
            result[block] = self.runs(rows.ravel(), np.arange(len(rows) + 1) * len(used), profile[used])
        return result

    def runs(self, rows: Ints, bounds: Ints, profile: Floats | None = None) -> Floats:
        """A unit vector for each run `rows[bounds[i]:bounds[i + 1]]`."""
        from scipy import sparse

        weights = self.weights[rows]
        if profile is not None:
            weights = (weights.reshape(-1, len(profile)) * profile).ravel()
        bags = sparse.csr_array((weights, np.maximum(rows, 0), bounds), (len(bounds) - 1, len(self.vectors)))
        bags.eliminate_zeros()
        return unit(bags @ self.vectors.matrix - bags.sum(axis=1)[:, None] * self.centre)

    def content_words(self, window: Ints) -> int:
        """How many known words it has other than the commonest ones, which any sense may stand beside."""
        return int((self.frequencies[window[window >= 0]] < self._function_word_frequency).sum())

    @cached_property
    def _function_word_frequency(self) -> float:
        falling = -np.sort(-self.frequencies)
        return float(falling[np.searchsorted(np.cumsum(falling), _FUNCTION_WORDS_SHARE)])


def read_context(word: str, text: str, vectors: Vectors) -> Context:
    """Of several uses of the normalised word, the one nearest the middle counts."""
    text = " ".join(text.split())
    tokens = re.findall(r"\n|\S+", tokenise(text, vectors.lang))
    own = tokenise(word, vectors.lang).split()
    start, end = _place(own, tokens)
    rows = [BREAK if t == "\n" else UNKNOWN if t == word else vectors.row.get(t, UNKNOWN) for t in tokens]
    if start == end:  # so that no word seems to stand beside it
        start = end = min(len(rows) // 2, REACH)
        rows[start:start] = [UNKNOWN] * 4
        start = end = start + 2
    padding = [OUTSIDE] * REACH
    window = (padding + rows[:start])[-REACH:] + (rows[end:] + padding)[:REACH]
    return Context(np.array(window, np.int32), _is_capitalised(word, text))


def _place(own: list[str], tokens: list[str]) -> tuple[int, int]:
    """Where the word's tokens stand; failing that, where a form with a short ending does."""
    size, phrase = len(own), " ".join(own)
    forms = [" ".join(tokens[start : start + size]) for start in range(len(tokens))]
    starts = [start for start, form in enumerate(forms) if form == phrase] or [
        start for start, form in enumerate(forms) if form.startswith(phrase) and len(form) < 1.6 * len(phrase)
    ]
    if not own or not starts:
        return 0, 0
    start = min(starts, key=lambda start: abs(2 * start - len(tokens)))
    return start, start + size


def _is_capitalised(word: str, text: str) -> bool | None:
    uses = re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE)
    use = min(uses, key=lambda use: abs(2 * use.start() - len(text)), default=None)
    if use is None or text.islower() or text.isupper():
        return None
    opens = text[: use.start()].rstrip(' "“«(')[-1:] in ("", ".", "!", "?")
    return None if opens and use[0][0].isupper() else use[0][0].isupper()


def example(word: str, window: Ints, vectors: Vectors) -> str:
    """The word in its sentence, as far as the window has it."""
    half = len(window) // 2
    sides = []
    for side in (window[:half][::-1], window[half:]):
        rows = side[:_LONGEST_EXAMPLE].tolist()
        ends = [place for place, row in enumerate(rows) if row in (OUTSIDE, BREAK)]
        shown = [vectors.spellings[row] if row >= 0 else "…" for row in rows[: min(ends, default=None)]]
        sides.append(shown if ends else [*shown, "…"])
    return re.sub("…( …)+", "…", " ".join([*sides[0][::-1], word, *sides[1]]).replace("' ", "'"))
