"""The thesis's translation by embeddings: translate a word's neighbours by links, and go to their mean."""

from collections.abc import Sequence

import numpy as np

from graphtrans.embeddings.maps import has_map, open_map
from graphtrans.embeddings.vectors import open_vectors
from graphtrans.methods import links
from graphtrans.methods.candidates import Candidate, Pair, Proposals
from graphtrans.methods.links import has_links
from graphtrans_loaders.errors import GraphtransError


def propose(pair: Pair, words: Sequence[str]) -> Proposals:
    """The score is the cosine to the mean. A word none of whose neighbours can be translated has no answer."""
    target = open_vectors(pair.snapshot, pair.target)
    translated = {word: found for word, found in translated_neighbours(pair, words).items() if found}
    if not translated:
        return {}
    means = np.array([target.lookup(found).mean(axis=0) for found in translated.values()])
    rows, cosines = target.nearest(means, pair.top)
    return {
        word: [
            Candidate(target.words[row], target.spellings[row], cosine, evidence={"translatable": len(found)})
            for row, cosine in zip(best, scores, strict=True)
        ]
        for (word, found), best, scores in zip(
            translated.items(), rows.tolist(), cosines.tolist(), strict=True
        )
    }


def translated_neighbours(pair: Pair, words: Sequence[str]) -> dict[str, list[str]]:
    """For each word with a vector, the translations of its nearest words that have a vector too."""
    source, target = (open_vectors(pair.snapshot, lang) for lang in (pair.source, pair.target))
    known = [word for word in words if word in source]
    rows, _ = source.nearest(source.lookup(known), pair.neighbours + 1)
    neighbours = {
        word: [source.words[row] for row in found if source.words[row] != word][: pair.neighbours]
        for word, found in zip(known, rows.tolist(), strict=True)
    }
    lexicon = _lexicon(pair, sorted({word for near in neighbours.values() for word in near}))
    return {
        word: [lexicon[other] for other in near if other in lexicon and lexicon[other] in target]
        for word, near in neighbours.items()
    }


def _lexicon(pair: Pair, words: list[str]) -> dict[str, str]:
    """By `links`; in a workspace without them, by the seeds that `align` was given."""
    if has_links(pair):
        return {word: found[0].target for word, found in links.propose(pair, words).items()}
    if not has_map(pair.snapshot, pair.source, pair.target):
        raise GraphtransError(
            f"`neighbours` translates similar words by links, and none join {pair.source} and {pair.target}. Load both "
            f"wikis, or give a dictionary: `graphtrans align --from {pair.source} --to {pair.target} --seed FILE`."
        )
    seeds = open_map(pair.snapshot, pair.source, pair.target, pair.hidden).seeds
    return {seed.source: seed.target for seed in reversed(seeds) if seed.origin != "spelling"}
