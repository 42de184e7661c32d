"""The map on sense vectors: two words are as near as their nearest senses."""

from collections.abc import Sequence

import numpy as np

from graphtrans.embeddings.arrays import Floats, blocks
from graphtrans.embeddings.senses import Senses
from graphtrans.embeddings.space import Side, Space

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


def sense_cosines(
    space: Space, senses: tuple[Senses | None, Senses | None], sources: Sequence[str], targets: Sequence[str]
) -> Floats:
    """For each pair and each sense of its source, the cosine to the nearest sense of its target."""
    (left, left_at), (right, right_at) = (
        np.unique(words, return_inverse=True) for words in (sources, targets)
    )
    source = sense_points(space.source, senses[0], left.tolist())
    target = sense_points(space.target, senses[1], right.tolist())
    cosines = np.empty((len(sources), source.shape[1]), np.float32)
    for block in blocks(len(cosines), 2 * MOST_SENSES * source.shape[2]):
        cosines[block] = (source[left_at[block]] @ target[right_at[block]].transpose(0, 2, 1)).max(axis=2)
    return cosines


def best_pivot_sense(
    spaces: tuple[Space, Space], senses: Senses | None, triangles: Sequence[tuple[str, str, str]]
) -> Floats:
    """For each source, pivot and target, how well the best single sense of the pivot fits its worse end.

    `spaces` lead from the pivot's language to the source's and to the target's, and `senses` are the pivot's.
    """
    sources, pivots, targets = zip(*triangles, strict=True)
    fits = [
        sense_cosines(space, (senses, None), pivots, ends)
        for space, ends in zip(spaces, (sources, targets), strict=True)
    ]
    best: Floats = np.minimum(*fits).max(axis=1)
    return best
