"""Translates headwords and writes their entries."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

from graphtrans.export.compiling.equivalents import Chooser
from graphtrans.export.compiling.glossary import Use, senses_used
from graphtrans.export.compiling.headwords import Headword
from graphtrans.export.compiling.lexicon import CAPITALISED_NOUNS, Lexicon
from graphtrans.export.compiling.misfits import without_misfits, without_names
from graphtrans.export.compiling.pooling import pooled, voters
from graphtrans.export.dictionary import Entry
from graphtrans.methods.candidates import Candidate, Pair, Proposals
from graphtrans.ranking.ranker import propose
from graphtrans.ranking.verdicts import overrule, rejected_of, verdicts_of
from graphtrans.workspace.verdicts import Verdicts
from graphtrans_loaders.lemmas import listed_lemma

_HEADWORDS_A_BATCH = 2500  # one core idles at the start and the end of each
_COMMON_WORDS = 400_000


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
        wanted = (headword for headword in headwords if self._may_be_wanted(headword.word))
        first = list(islice(wanted, most))
        waiting, left = chain(first, wanted), len(first)
        pair = replace(self.pair, words_in_all=left)
        with self.pair.reporter.task("Translating", left) as advance:
            while batch := list(islice(waiting, min(left, _HEADWORDS_A_BATCH))):
                found = self._candidates(pair, batch)
                batch = [
                    headword for headword in batch if self._is_wanted(headword.word, found[headword.word])
                ]
                uses = senses_used(self.pair, batch)
                done = [self._entry(h, found[h.word], uses.get(h.word, [])) for h in batch]
                yield from done
                left -= len(done)
                advance(len(done))

    def _candidates(self, pair: Pair, batch: list[Headword]) -> Proposals:
        weights = {headword.word: voters(headword, self.sources) for headword in batch}
        proposals = propose(pair, list(dict.fromkeys(chain(*weights.values()))))
        proposals = {form: self._unrejected(form, own) for form, own in proposals.items()}
        found = {}
        for word, own in weights.items():
            candidates = self._unrejected(word, pooled(word, own, proposals, self.targets))
            candidates = without_misfits(word, candidates, self.sources, self.targets)
            found[word] = (
                candidates if self.names else without_names(word, candidates, self.sources, self.targets)
            )
        return overrule(self.pair, list(found), found)

    def _unrejected(self, word: str, candidates: list[Candidate]) -> list[Candidate]:
        """Who rejects cat does not want cats in its place."""
        rejected = rejected_of(self.verdicts, word)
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
        is_name = capitals_tell and self.sources.is_capitalised(word)
        return bool(usage.pos) or not is_name or listed_lemma(word, self.pair.source) == word

    def _is_wanted(self, word: str, candidates: list[Candidate]) -> bool:
        """Haus and January are no names, because the other language writes them in lower case."""
        if self.names or word in self.accepted or self.sources[word].pos or not candidates:
            return True
        best, spelling = candidates[0].spelling, self.sources.spelling(word)
        if best.lower() == word and not self.sources.is_attested(word):
            return False
        usage = self.sources[word]
        case_is_unknown = word == word.upper() or (best.lower() == word and usage.links == usage.capitalised)
        is_name = (case_is_unknown or not spelling.islower()) and best != best.lower()
        if self.pair.target in CAPITALISED_NOUNS and not self.sources.is_capitalised(word):
            is_name = False
        return not is_name and not re.search(r"\d", best)

    def _entry(self, headword: Headword, candidates: list[Candidate], uses: list[Use]) -> Entry:
        word, lexicon = headword.word, self.sources
        chooser = Chooser(lexicon, self.targets, self.names, self.evidence)
        if uses:
            used = [
                t
                for use in uses
                for t in chooser.translations(word, self._as_used(word, candidates, use), use.sentence)
            ]
            translations = list({t.target: t for t in sorted(used, key=lambda t: t.score)}.values())
            translations.sort(key=lambda t: -t.score)
        else:
            translations = chooser.translations(word, candidates)
        spelling = lexicon.spelling(word)
        forms = [form for form in headword.forms if form != word]
        if spelling[:1].isupper():
            forms = [form[:1].upper() + form[1:] for form in forms]
        return Entry(spelling, translations, forms, sum(lexicon[form].uses for form in headword.forms))

    def _as_used(self, word: str, usual: list[Candidate], use: Use) -> list[Candidate]:
        """An accepted translation of another sense does not belong here; one without a known sense does."""
        if use.candidates is None:
            return [c for c in usual if c.sense == usual[0].sense or not _has_article(c)]
        own = self._unrejected(word, pooled(word, {use.form: 1}, {use.form: use.candidates}, self.targets))
        targets = {candidate.target for candidate in own}
        accepted = {
            c.target: c for c in usual if "verdict" in c.evidence and (c.target in targets or not c.sense)
        }
        return [*accepted.values(), *(c for c in own if c.target not in accepted)]


def _has_article(candidate: Candidate) -> bool:
    return any(path.get("article") == candidate.sense for path in candidate.paths)
