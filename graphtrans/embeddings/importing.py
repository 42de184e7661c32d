"""Someone else's vectors, brought to one row a term, commonest first."""

from collections.abc import Callable, Mapping

import numpy as np

from graphtrans.embeddings.arrays import lengths
from graphtrans.embeddings.storing import Embedded
from graphtrans_loaders.lemmas import lemma
from graphtrans_loaders.limits import MAX_TERM_LENGTH
from graphtrans_loaders.terms import normalise
from graphtrans_loaders.vector_files import VectorTable

_ENOUGH_TO_JUDGE_ORDER = 2000


def import_vectors(
    table: VectorTable, lang: str, count: Callable[[list[str]], Mapping[str, int]]
) -> Embedded:
    """`count` gives words' uses in the language's wiki, if one is loaded."""
    is_ordered = _is_by_frequency(table.words)
    rows: dict[str, int] = {}
    spellings: dict[str, str] = {}
    for row in np.flatnonzero(lengths(table.matrix)).tolist():
        spelling = " ".join(table.words[row].replace("_", " ").split())
        word = normalise(spelling, lang)
        if not word or word == "</s>" or len(word) > MAX_TERM_LENGTH:
            continue
        # Of house, House and HOUSE the commonest stands for all; if that is unknown, the plainest.
        if word not in rows or (not is_ordered and _capitals(spelling) < _capitals(spellings[word])):
            rows[word], spellings[word] = row, spelling
    words = list(rows)
    uses = count(words)
    if not is_ordered:
        words.sort(key=lambda word: (-uses.get(word, 0), _oddness(spellings[word])))
    return Embedded(
        words,
        [lemma(word, lang) for word in words],
        table.matrix[[rows[word] for word in words]],
        np.array([uses.get(word, 0) for word in words], np.int64),
        spellings,
    )


def _is_by_frequency(words: list[str]) -> bool:
    """Common words are short, so in such a file the first rows are clearly shorter than the last."""
    if len(words) < _ENOUGH_TO_JUDGE_ORDER:
        return True
    sizes = np.fromiter(map(len, words), np.int64, len(words))
    return bool(sizes[:500].mean() < 0.85 * sizes[len(words) // 2 :].mean())


def _capitals(spelling: str) -> int:
    return sum(map(str.isupper, spelling))


def _oddness(spelling: str) -> tuple[bool, int, int]:
    """Ordinary words first, then names, then numbers and codes."""
    return not spelling.isalpha(), min(_capitals(spelling), 2), len(spelling)
