"""Translation by the map alone: Makrai's collection mode."""

from collections.abc import Sequence

import numpy as np

from graphtrans.embeddings.maps import open_map
from graphtrans.methods.candidates import Candidate, Pair, Proposals


def propose(pair: Pair, words: Sequence[str]) -> Proposals:
    """The score is what the map's retrieval sorts by: the cosine, CSLS, or 1 / the rank after `gc`."""
    space = open_map(pair.snapshot, pair.source, pair.target, pair.hidden)
    source, target = space.source, space.target.vectors
    vectors = source.vectors.lookup(words)
    known = np.flatnonzero(vectors.any(axis=1))
    words = [words[index] for index in known.tolist()]
    rows, cosines = space.retrieve(source.project(vectors[known]), pair.top)
    scores = cosines
    if space.retrieval == "csls":
        radii = space.target.radii_of(rows.ravel()).reshape(rows.shape)
        scores = 2 * cosines - radii - source.place(words).radius[:, None]
    elif space.retrieval == "gc":
        scores = np.broadcast_to(1 / np.arange(1, rows.shape[1] + 1), rows.shape)
    return {
        word: [
            Candidate(target.words[row], target.spellings[row], score, evidence={"cosine": cosine})
            for row, score, cosine in zip(*found, strict=True)
        ]
        for word, *found in zip(words, rows.tolist(), scores.tolist(), cosines.tolist(), strict=True)
    }
