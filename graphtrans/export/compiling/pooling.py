"""From the candidates of a headword's forms to its own: chat and chats vote together for cat and cats."""

import math
from dataclasses import replace

from graphtrans.export.compiling.headwords import Headword
from graphtrans.export.compiling.lexicon import Lexicon
from graphtrans.methods.candidates import Candidate, Proposals, best_first
from graphtrans_loaders.lemmas import listed_lemma
from graphtrans_loaders.terms import text_of

VOTING_FORMS = 3
MIN_SENSE_LINKS = 3
_VOTING_USES = 10  # a rarer form has too poor a vector to be worth its time
_OWN_VOTES = 2.0
_LEMMA_BONUS = 6.0
_NEGLIGIBLE = 0.01


def voters(headword: Headword, lexicon: Lexicon) -> dict[str, float]:
    """The headword and its commonest forms, each with the weight of its vote."""
    least = max(_VOTING_USES, 0.15 * max(lexicon[form].uses for form in headword.forms))
    forms = [headword.word, *(form for form in headword.forms[:VOTING_FORMS] if lexicon[form].uses >= least)]
    weights = {form: math.log(3 + lexicon[form].uses) for form in forms}
    return weights | {headword.word: weights[headword.word] * _OWN_VOTES}


def pooled(word: str, weights: dict[str, float], proposals: Proposals, targets: Lexicon) -> list[Candidate]:
    """A target's score is the chance that one of its forms is right, averaged over the forms that vote."""
    groups: dict[str, dict[str, list[Candidate]]] = {}
    voting = [form for form in weights if proposals.get(form)]
    if word in voting:  # a form that only borrows the headword's paths has nothing to add
        voting = [form for form in voting if form == word or "by_lemma" not in proposals[form][0].evidence]
    for form in voting:
        for candidate in proposals[form]:
            if candidate.score >= _NEGLIGIBLE or is_listed(word, candidate) or _is_attested(candidate):
                groups.setdefault(targets.headword(candidate.target), {}).setdefault(form, []).append(
                    candidate
                )
    total = sum(weights[form] for form in voting)
    found = []
    for base, by_form in groups.items():
        votes = {form: 1 - math.prod(1 - c.score for c in own) for form, own in by_form.items()}
        score = sum(weights[form] * vote for form, vote in votes.items()) / total
        shown = _shown(word, base, by_form, targets)
        found.append(replace(shown, score=max(score, shown.score) if is_listed(word, shown) else score))
    return best_first(found)


def is_listed(word: str, candidate: Candidate) -> bool:
    """Whether a dictionary has this very pair."""
    return any("dictionary" in path and text_of(path["source"]) == word for path in candidate.paths)


def _is_attested(candidate: Candidate) -> bool:
    """A rarer sense scores next to nothing beside a sure first answer, yet belongs in the entry."""
    return any(path.get("source_count", 0) >= MIN_SENSE_LINKS for path in candidate.paths[:1])


def _shown(word: str, base: str, by_form: dict[str, list[Candidate]], targets: Lexicon) -> Candidate:
    """The target's lemma, unless the headword itself clearly asks for a form of it: boisé is wooded."""
    best = max(
        by_form.get(word) or [candidate for own in by_form.values() for candidate in own],
        key=lambda c: (is_listed(word, c), c.score * (_LEMMA_BONUS if c.target == base else 1)),
    )
    if word not in by_form and best.target != base:
        return replace(best, target=base, spelling=targets.spelling(base))
    return replace(best, spelling=_spelling(word, best, targets))


def _spelling(word: str, candidate: Candidate, targets: Lexicon) -> str:
    """As on its path, unless the capital there comes from a title or from the start of a sentence."""
    spelling, path = candidate.spelling, candidate.paths[0] if candidate.paths else {}
    if not path.get("target_count", bool(path)):
        return targets.spelling(candidate.target)
    if spelling == candidate.target or candidate.target == word or "dictionary" in path:
        return spelling
    return candidate.target if listed_lemma(spelling, targets.lang) == candidate.target else spelling
