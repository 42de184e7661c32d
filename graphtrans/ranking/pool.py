"""The candidates of a batch of words, pooled from all signals into the rows of one table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Indel

from graphtrans.embeddings.arrays import Floats, Ints
from graphtrans.embeddings.space import Placed
from graphtrans.methods.candidates import Candidate, Proposals
from graphtrans.methods.groups import maxima, numbered
from graphtrans.methods.spelling import most_alike
from graphtrans.ranking.lexicon import Words
from graphtrans.ranking.signals import Signals
from graphtrans_loaders.lemmas import listed_lemma

COMMON_WORDS = 25_000
NEAREST = {"map": 24, "encoder": 12}
"""How many common words a space proposes. Half as many come from all its words, and for the word's lemma."""
BY_PATHS = 10
BY_PIVOTS = 20
BY_SPELLING = 6
OTHER_FORMS = 5
"""Of each signal's first few candidates, since the right lemma often comes in the wrong form."""

LEAST_LIKENESS = 0.6
STRANGERS_LIKENESS = 0.85
"""Any string sounds a little like some word. One that nothing knows as a word must nearly have its letters."""


@dataclass(frozen=True)
class Pool:
    """Row i pairs `sources.texts[source_at[i]]` with `targets.texts[target_at[i]]`. A word's rows are adjacent."""

    sources: Words
    targets: Words
    source_at: Ints
    target_at: Ints
    rows: list[dict[str, int]]
    """For each source word, the row of each of its targets."""
    placed: dict[str, tuple[Placed, Placed]]
    """The source words and their lemmas in each space."""

    def __len__(self) -> int:
        return len(self.source_at)

    def best_of_word(self, values: Floats) -> Floats:
        return maxima(self.source_at, values).astype(values.dtype)[self.source_at]

    def best_of_lemma(self, values: Floats) -> Floats:
        """The best among the word's candidates that share this one's lemma."""
        return maxima(self._families, values).astype(values.dtype)[self._families]

    @cached_property
    def _families(self) -> Ints:
        lemmas, family = numbered(self.targets.lemmas)
        return np.unique(self.source_at * len(lemmas) + family[self.target_at], return_inverse=True)[1]


def pool_candidates(signals: Signals) -> Pool:
    sources = signals.source.describe(signals.words, signals.lemmas)
    placed = {
        name: (space.source.place(signals.words), space.source.place(signals.lemmas))
        for name, space in signals.spaces.items()
    }
    lists = [*_from_graph(signals), *_from_spaces(signals, placed)]
    is_known = [
        any(found) or _is_word(signals, word) for word, *found in zip(signals.words, *lists, strict=True)
    ]
    lists += _from_spelling(signals, sources, is_known)
    rows: list[dict[str, int]] = []
    size = 0
    for found in zip(*lists, strict=True):
        targets = [target for proposed in found for target in proposed]
        for leader in dict.fromkeys(target for proposed in found for target in proposed[:2]):
            targets += signals.target.forms(leader, OTHER_FORMS)
        distinct = dict.fromkeys(targets)
        rows.append(dict(zip(distinct, range(size, size + len(distinct)), strict=True)))
        size += len(distinct)
    texts, target_at = numbered(target for own in rows for target in own)
    source_at = np.repeat(np.arange(len(rows)), [len(own) for own in rows])
    return Pool(sources, signals.target.describe(texts), source_at, target_at, rows, placed)


def proposed(proposals: Proposals | None, word: str) -> list[Candidate]:
    return proposals.get(word, []) if proposals else []


def _from_graph(signals: Signals) -> Iterable[list[list[str]]]:
    for proposals, most in ((signals.paths, BY_PATHS), (signals.pivots, BY_PIVOTS), (signals.direct, None)):
        for forms in (signals.words, signals.lemmas):
            yield [[candidate.target for candidate in proposed(proposals, form)[:most]] for form in forms]


def _from_spaces(signals: Signals, placed: dict[str, tuple[Placed, Placed]]) -> Iterable[list[list[str]]]:
    inflected = np.flatnonzero([a != b for a, b in zip(signals.words, signals.lemmas, strict=True)])
    for name, space in signals.spaces.items():
        words, lemmas = placed[name]
        by_lemma = np.full((len(signals.words), min(NEAREST[name] // 2, len(space.target.vectors))), -1)
        by_lemma[inflected] = space.top(lemmas[inflected], by_lemma.shape[1], COMMON_WORDS)
        vocabulary = space.target.vectors.words
        common, any_word = space.top(words, NEAREST[name], COMMON_WORDS), space.top(words, NEAREST[name] // 2)
        for found in (common, any_word, by_lemma):
            yield [[vocabulary[row] for row in rows if row >= 0] for rows in found.tolist()]


def _is_word(signals: Signals, word: str) -> bool:
    vectors = signals.source.vectors
    return bool(vectors and word in vectors) or listed_lemma(word, signals.lang) is not None


def _from_spelling(signals: Signals, sources: Words, is_known: list[bool]) -> Iterable[list[list[str]]]:
    if not (vectors := signals.target.vectors):
        return
    heard = signals.target.sounds
    found = most_alike(sources.spellings["sounds"], heard, BY_SPELLING, LEAST_LIKENESS)
    yield [
        [vectors.words[row] for row in rows if row >= 0 and (known or _is_close(letters, vectors.ascii[row]))]
        for rows, known, letters in zip(found.tolist(), is_known, sources.spellings["letters"], strict=True)
    ]
    yield [[word] if word in vectors else [] for word in signals.words]


def _is_close(letters: str, other: str) -> bool:
    return Indel.normalized_similarity(letters, other) >= STRANGERS_LIKENESS
