"""How likely each sense of a word is in a context."""

import numpy as np

from graphtrans.embeddings.arrays import Floats
from graphtrans.embeddings.senses import VIEWS, Senses
from graphtrans.embeddings.senses_contexts import REACH, read_context, wide

_SHARPNESS = 10.0


def sense_probabilities(senses: Senses, cases: list[tuple[str, str]]) -> list[Floats | None]:
    """For each normalised word and raw text, a probability a sense; None if the text says nothing."""
    found: list[Floats | None] = []
    for word, text in cases:
        table = senses.table[senses.rows(senses.form_with_senses(word))]
        window = read_context(word, text, senses.vectors).window
        if len(table) < 2 or not senses.weighing.says_something(window):
            found.append(None)
            continue
        cosines = senses.prototypes[table["prototype"], VIEWS.index("wide")] @ senses.weighing.one(
            window, wide(2 * REACH)
        )
        odds = table["share"] * np.exp(_SHARPNESS * cosines)
        found.append(odds / odds.sum())
    return found
