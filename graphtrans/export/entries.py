"""Translates headwords and writes their entries."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from graphtrans.export.dictionary import Entry, Equivalent, Status
from graphtrans.export.headwords import Headword
from graphtrans.export.lexicon import CAPITALISED_NOUNS, Lexicon
from graphtrans.export.pooling import is_listed, pooled, voters
from graphtrans.methods.candidates import Candidate, Pair
from graphtrans.ranking.ranker import propose
from graphtrans.ranking.verdicts import overrule, verdicts_of
from graphtrans.workspace.verdicts import Verdicts
from graphtrans_loaders.terms import normalise

MIN_SCORE = 0.1
MOST_TRANSLATIONS = 5
"""Both apply to machine-made pairs only."""

_HEADWORDS_A_BATCH = 1000
_COMMON_WORDS = 400_000
_PATHS_KEPT = 3


@dataclass(frozen=True)
class Compiler:
    pair: Pair
    names: bool = False
    """Whether names and numbers get entries."""
    evidence: bool = False
    """Whether translations keep their evidence, which is most of their size."""
    size: int | None = 0
    """How many of the commonest headwords are needed; None for all."""

    @cached_property
    def sources(self) -> Lexicon:
        most = None if self.size is None else max(_COMMON_WORDS, 8 * self.size)
        return Lexicon(self.pair.snapshot, self.pair.source, most)

    @cached_property
    def targets(self) -> Lexicon:
        return Lexicon(self.pair.snapshot, self.pair.target, _COMMON_WORDS)

    @cached_property
    def verdicts(self) -> Verdicts:
        return verdicts_of(self.pair)

    @cached_property
    def accepted(self) -> set[str]:
        return {word for word, own in self.verdicts.items() if any(v.accepted for v in own.values())}

    def entries(self, headwords: Iterable[Headword], most: int | None = None) -> Iterator[Entry]:
        """An entry for each of the first `most` headwords that are wanted; it may have no translations."""
        wanted = [headword for headword in headwords if self._may_be_wanted(headword.word)]
        waiting, left = iter(wanted), min(most or len(wanted), len(wanted))
        with self.pair.reporter.task("Translating", left) as advance:
            while batch := list(islice(waiting, min(left, _HEADWORDS_A_BATCH))):
                weights = [voters(headword, self.sources) for headword in batch]
                proposals = propose(self.pair, list({form: 0 for own in weights for form in own}))
                proposals = {word: self._unrejected(word, own) for word, own in proposals.items()}
                found = {
                    h.word: self._unrejected(h.word, pooled(h.word, own, proposals, self.targets))
                    for h, own in zip(batch, weights, strict=True)
                }
                found = overrule(self.pair, list(found), found)
                done = [
                    self._entry(h, found[h.word]) for h in batch if self._is_wanted(h.word, found[h.word])
                ]
                yield from done
                left -= len(done)
                advance(len(done))

    def _unrejected(self, word: str, candidates: list[Candidate]) -> list[Candidate]:
        """Who rejects cat does not want cats in its place."""
        rejected = {target for target, verdict in self.verdicts.get(word, {}).items() if not verdict.accepted}
        if not rejected:
            return candidates
        return [c for c in candidates if not rejected & {c.target, self.targets.headword(c.target)}]

    def _may_be_wanted(self, word: str) -> bool:
        """Rules out what can be known for a name or a number before it is translated."""
        if self.names or word in self.accepted:
            return True
        usage = self.sources[word]
        if usage.pos == "PROPN" or not self.sources.is_word(word):
            return False
        capitals_tell = self.pair.source not in {"en", *CAPITALISED_NOUNS} or " " in word
        return bool(usage.pos) or not (capitals_tell and self.sources.is_capitalised(word))

    def _is_wanted(self, word: str, candidates: list[Candidate]) -> bool:
        """Haus and January are no names, because the other language writes them in lower case."""
        if self.names or word in self.accepted or self.sources[word].pos or not candidates:
            return True
        best, spelling = candidates[0].spelling, self.sources.spelling(word)
        if best.lower() == word and not self.sources.is_attested(word):
            return False
        has_no_capitals = word == word.upper()
        is_name = (has_no_capitals or not spelling.islower()) and best != best.lower()
        if self.pair.target in CAPITALISED_NOUNS and not self.sources.is_capitalised(word):
            is_name = False
        return not is_name and not re.search(r"\d", best)

    def _entry(self, headword: Headword, candidates: list[Candidate]) -> Entry:
        word, lexicon = headword.word, self.sources
        translations = [self._equivalent(word, c) for c in self._worth_showing(word, candidates)]
        spelling = lexicon.spelling(word)
        forms = [form for form in headword.forms if form != word]
        if spelling[:1].isupper():
            forms = [form[:1].upper() + form[1:] for form in forms]
        return Entry(spelling, translations, forms, sum(lexicon[form].uses for form in headword.forms))

    def _worth_showing(self, word: str, candidates: list[Candidate]) -> list[Candidate]:
        return [
            candidate
            for place, candidate in enumerate(candidates)
            if _status(word, candidate) != "machine"
            or (
                place < MOST_TRANSLATIONS
                and candidate.score >= MIN_SCORE
                and (self.names or not re.search(r"\d", candidate.target))
            )
        ]

    def _equivalent(self, word: str, candidate: Candidate) -> Equivalent:
        tags = [path["pos"] for path in candidate.paths if path.get("pos")] or self.sources[word].pos.split()
        pos = tags[0] if len(set(tags)) == 1 or any(path.get("pos") for path in candidate.paths) else ""
        found = Equivalent(
            candidate.spelling, candidate.score, _status(word, candidate), self._sense(word, candidate), pos
        )
        if self.evidence:
            return replace(found, evidence=candidate.evidence, paths=candidate.paths[:_PATHS_KEPT])
        return found

    def _sense(self, word: str, candidate: Candidate) -> str:
        """An article names a sense only if one of the two words names it: Armée rouge is no sense of rouge."""
        for path in candidate.paths:
            if path.get("article") == candidate.sense:
                names = (
                    article_name(path["article"], self.pair.source),
                    article_name(path["counterpart"], self.pair.target),
                )
                fits = (
                    self.sources.headword(names[0]) == word
                    or self.targets.headword(names[1]) == candidate.target
                )
                return candidate.sense if fits else ""
        return candidate.sense


def article_name(title: str, lang: str) -> str:
    return normalise(re.sub(r"(.) \([^()]*\)$", r"\1", title), lang)


def _status(word: str, candidate: Candidate) -> Status:
    return (
        "accepted"
        if "verdict" in candidate.evidence
        else "listed"
        if is_listed(word, candidate)
        else "machine"
    )
