"""A word with its answers and, if it was missed, the reason: what `explain` and `evaluate` both show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from graphtrans.embeddings.maps import has_map
from graphtrans.evaluation.causes import diagnose, lemma_of
from graphtrans.evaluation.failures import Failure, Miss
from graphtrans.evaluation.gold import Gold
from graphtrans.evaluation.routes import Route, routes_of
from graphtrans.evaluation.trails import Trail, follow_trails
from graphtrans.methods import paths
from graphtrans.methods.candidates import Candidate, Pair, Proposals
from graphtrans.methods.links import has_links
from graphtrans.ranking.verdicts import rejected_of, verdicts_of


@dataclass(frozen=True)
class Case:
    pair: Pair
    method: str
    word: str
    candidates: Sequence[Candidate]
    trail: Trail | None
    """None if the method does not follow links."""
    expected: str = ""
    failure: Failure | None = None
    spelling: str = ""
    """The word as it was typed, if that is known."""

    @property
    def headline(self) -> str:
        return f"{self.spelling or self.word} → {self.candidates[0].spelling if self.candidates else 'no answer'}"

    def shown(self, top: int) -> list[tuple[int, Candidate]]:
        """The best candidates and the expected one, with their ranks."""
        return [(n, c) for n, c in enumerate(self.candidates, 1) if n <= top or c.target == self.expected]

    def routes(self, candidate: Candidate) -> list[Route]:
        return routes_of(self.pair, self.word, candidate, self.method)


def study(
    pair: Pair, method: str, proposals: Proposals, gold: Gold, reachable: Proposals | None = None
) -> list[Case]:
    """A case for each word of `gold`; one without translations is described but not judged.

    `reachable` is what the graph leads to, where the proposals are a selection made elsewhere.
    """
    follows_links = method in ("auto", "links", "paths") and has_links(pair)
    trails = _trails(pair, list(gold), by_lemma=method != "links") if follows_links else {}
    cases = [Case(pair, method, word, proposals.get(word, []), trails.get(word)) for word in gold]
    expected = {case.word: _closest(case, gold[case.word]) for case in cases if gold[case.word]}
    missed = [
        c
        for c in cases
        if c.word in expected and expected[c.word] not in [x.target for x in c.candidates[:1]]
    ]
    reverse = replace(pair, source=pair.target, target=pair.source)
    back = follow_trails(reverse, [expected[case.word] for case in missed if follows_links])
    forms = list(dict.fromkeys(case.trail.word for case in missed if case.trail))
    linked = paths.follow(pair, forms) if forms else {}
    uses_vectors = method in ("map", "neighbours") or (
        method == "auto" and has_map(pair.snapshot, pair.source, pair.target)
    )
    failures, verdicts = {}, verdicts_of(pair)
    for case in missed:
        right = expected[case.word]
        own = linked.get(case.trail.word, []) if case.trail else (reachable or {}).get(case.word, [])
        theirs = back.get(right, Trail(right, 0, []))
        rejected = rejected_of(verdicts, case.word)
        failures[case.word] = diagnose(
            Miss(
                pair,
                method,
                case.word,
                right,
                case.candidates,
                own,
                case.trail,
                theirs,
                uses_vectors,
                rejected,
            )
        )
    return [
        replace(case, expected=expected.get(case.word, ""), failure=failures.get(case.word)) for case in cases
    ]


def _trails(pair: Pair, words: list[str], by_lemma: bool) -> dict[str, Trail]:
    """As in the methods, a word without articles borrows its lemma's."""
    trails = follow_trails(pair, words)
    lemmas = {
        word: lemma_of(pair, word, pair.source) for word in words if by_lemma and not trails[word].articles
    }
    borrowed = follow_trails(pair, [base for word, base in lemmas.items() if base != word])
    return trails | {
        word: borrowed[base] for word, base in lemmas.items() if base != word and borrowed[base].articles
    }


def _closest(case: Case, translations: Sequence[str]) -> str:
    """Of several right translations, the one that came nearest to winning."""
    targets, pair = [candidate.target for candidate in case.candidates], case.pair
    if len(translations) > 1 and targets and targets[0] not in translations:
        base = lemma_of(pair, targets[0], pair.target)
        targets = [word for word in translations if lemma_of(pair, word, pair.target) == base] + targets
    return next((target for target in targets if target in translations), translations[0])
