"""Gets each method's answers to the test words."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from graphtrans.embeddings.maps import has_map
from graphtrans.embeddings.vectors import has_vectors
from graphtrans.evaluation.dictionary import WordPair, are_probabilities
from graphtrans.evaluation.gold import Gold
from graphtrans.evaluation.metrics import DEPTH
from graphtrans.methods.candidates import Candidate, Pair, Proposals
from graphtrans.methods.links import has_links
from graphtrans.methods.routes import pivots_add_evidence
from graphtrans.ranking.answers import answer, resolve_method

COPY = "copy"
PAIRS = "pairs"
_ALL_CANDIDATES = 1000
_WORDS_A_BATCH = 300


@dataclass(frozen=True)
class Run:
    method: str
    proposals: Proposals
    has_scores: bool = True
    has_probabilities: bool = False

    def answers(self, word: str) -> list[str]:
        return [candidate.target for candidate in self.proposals.get(word, [])[:DEPTH]]


def usable_methods(pair: Pair) -> list[str]:
    """All that this workspace can run, the default first."""
    snapshot, linked = pair.snapshot, has_links(pair)
    usable = {
        resolve_method(pair, "auto"): True,
        "links": linked,
        "paths": linked,
        "neighbours": linked and all(has_vectors(snapshot, lang) for lang in (pair.source, pair.target)),
        "map": has_map(snapshot, pair.source, pair.target),
        "pivot": pivots_add_evidence(pair),
    }
    return [method for method, can in usable.items() if can]


def run_method(pair: Pair, gold: Gold, method: str) -> Run:
    """The ranker is asked for all its candidates, so that an outranked one can be seen."""
    if method == COPY:
        return Run(COPY, {word: [Candidate(word, word, 1.0)] for word in gold}, has_scores=False)
    used, words, depth = resolve_method(pair, method), list(gold), max(pair.top, DEPTH)
    if used != "auto":
        return Run(used, answer(replace(pair, top=depth), words, method), has_probabilities=used == "pivot")
    proposals: Proposals = {}
    pair = replace(pair, top=_ALL_CANDIDATES, words_in_all=len(words))
    batches = max(1, len(words) // _WORDS_A_BATCH)
    for at in range(batches):
        for word, found in answer(pair, words[at::batches], method).items():
            # The evidence of every candidate of every word would take gigabytes.
            proposals[word] = [
                c if place < depth or c.target in gold[word] else replace(c, evidence={})
                for place, c in enumerate(found)
            ]
    return Run(used, proposals, has_probabilities=True)


def run_of_pairs(scored: Mapping[WordPair, float]) -> Run:
    """Of pairs with one score, the earlier comes first."""
    proposals: Proposals = defaultdict(list)
    for (word, translation), score in sorted(scored.items(), key=lambda item: -item[1]):
        proposals[word].append(Candidate(translation, translation, score))
    return Run(PAIRS, dict(proposals), has_probabilities=are_probabilities(list(scored.values())))
