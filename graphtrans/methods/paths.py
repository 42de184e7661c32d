"""Translation by all link paths, weighted in both directions."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from graphtrans.graph.protocol import Row
from graphtrans.methods.candidates import Candidate, Pair, Proposals, best_first
from graphtrans_loaders.lemmas import lemma
from graphtrans_loaders.terms import text_of

LOOSE_LINK_RATE = 0.002
"""A word that is linked this often when used counts for half: its few links are likely to be loose ones."""

LEMMA_DISCOUNT = 0.5


def propose(pair: Pair, words: Sequence[str]) -> Proposals:
    """A word without a path of its own borrows its lemma's."""
    found = follow(pair, words)
    lemmas = {
        word: base for word in words if word not in found and (base := lemma(word, pair.source)) != word
    }
    known = found | follow(pair, sorted(set(lemmas.values()) - set(words)))
    for word, base in lemmas.items():
        if base in known:
            found[word] = [
                replace(c, score=c.score * LEMMA_DISCOUNT, evidence=c.evidence | {"by_lemma": 1.0})
                for c in known[base]
            ]
    return found


def follow(pair: Pair, words: Sequence[str]) -> Proposals:
    """The candidates of exactly these forms."""
    paths: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in pair.graph.rows("paths", pair.ids(words), target=pair.target):
        paths[row["source"]][row["target"]].append(row)
    return {text_of(term): best_first(map(_candidate, rows.values())) for term, rows in paths.items()}


def link_rate(evidence: dict[str, float], side: str) -> float:
    """How often the `source` or the `target` is linked when it is used."""
    return (evidence[f"{side}_links"] + 0.5) / (evidence[f"{side}_uses"] + 1)


def _candidate(paths: list[Row]) -> Candidate:
    best = paths[0]
    evidence = {
        "forward": sum(path["forward"] for path in paths),
        "backward": sum(path["backward"] for path in paths),
        **{name: best[name] for name in ("source_links", "source_uses", "target_links", "target_uses")},
    }
    rate = link_rate(evidence, "source")
    trust = rate / (rate + LOOSE_LINK_RATE)
    score = trust * math.sqrt(min(evidence["forward"], 1) * min(evidence["backward"], 1))
    return Candidate(best["target"], best["spelling"], score, best["article"], evidence, paths)
