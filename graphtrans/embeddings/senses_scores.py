"""Sense vectors under the map."""

from collections.abc import Sequence

import numpy as np

from graphtrans.embeddings.arrays import Floats
from graphtrans.embeddings.senses import Senses
from graphtrans.embeddings.space import Side

MOST_SENSES = 5


def sense_points(side: Side, senses: Senses | None, words: Sequence[str]) -> Floats:
    """A word, a sense, a dimension: each word's commonest senses in the shared space.

    The first sense fills the places that are left. A word without senses, or any word if `senses` is None,
    has its own vector; one without a vector has zeros.
    """
    vectors = np.repeat(
        side.vectors.lookup(words, guess=False)[:, None], MOST_SENSES if senses else 1, axis=1
    )
    for place, word in enumerate(words if senses else ()):
        if senses and (rows := senses.rows(word)[:MOST_SENSES]):
            vectors[place] = senses.matrix[rows[0]]
            vectors[place, : len(rows)] = senses.matrix[rows.start : rows.stop]
    return side.project(vectors)
