"""From a headword's candidates to the translations that its entry shows, with their senses and POS."""

import re
from dataclasses import dataclass

from graphtrans.export.compiling.lexicon import Lexicon
from graphtrans.export.compiling.pooling import MIN_SENSE_LINKS, is_listed
from graphtrans.export.dictionary import Equivalent, Evidence, Status
from graphtrans.graph.titles import BRACKETED
from graphtrans.methods.candidates import Candidate
from graphtrans_loaders.terms import normalise, text_of

MIN_SCORE = 0.15
MIN_SHARE_OF_BEST = 0.4
MOST_TRANSLATIONS = 4

_PATHS_KEPT = 3


@dataclass(frozen=True)
class Chooser:
    sources: Lexicon
    targets: Lexicon
    numbers: bool
    evidence: bool

    def translations(self, word: str, candidates: list[Candidate], context: str = "") -> list[Equivalent]:
        """A machine-made pair must be likely, or be the best of a rarer sense that links attest."""
        guesses = [c.score for c in candidates if _status(word, c) == "machine"]
        least = max(MIN_SCORE, MIN_SHARE_OF_BEST * max(guesses, default=0))
        found: list[Equivalent] = []
        for place, candidate in enumerate(candidates):
            status = _status(word, candidate)
            if status == "machine":
                is_likely = place < MOST_TRANSLATIONS and candidate.score >= least
                is_number = not self.numbers and re.search(r"\d", candidate.target)
                if is_number or not (is_likely or self._opens_sense(word, candidate, found)):
                    continue
            sense, pos = self._sense(word, candidate, not found and not context), self._pos(word, candidate)
            found.append(Equivalent(candidate.spelling, candidate.score, status, sense, pos, context))
            if self.evidence:
                found[-1].evidence, found[-1].paths = (
                    Evidence(candidate.evidence),
                    candidate.paths[:_PATHS_KEPT],
                )
        return found

    def _sense(self, word: str, candidate: Candidate, is_main: bool) -> str:
        """An article names a sense only if one of the two words names it: Armée rouge is no sense of rouge."""
        for path in candidate.paths:
            if path.get("article") == candidate.sense:
                fits = _names(self.sources, word, path["article"]) or _names(
                    self.targets, candidate.target, path["counterpart"]
                )
                # A few links to Mesure (solfège) do not make music the sense of mesure = measure.
                least = 0.01 * path["source_uses"] if is_main and candidate.sense.endswith(")") else 0
                return candidate.sense if fits and path["source_count"] > least else ""
            if path.get("linked") and path.get("sense") == candidate.sense:
                return ""  # an article in the pivot's language
        return candidate.sense

    def _opens_sense(self, word: str, candidate: Candidate, found: list[Equivalent]) -> bool:
        path = candidate.paths[0] if candidate.paths else {}
        return (
            path.get("source_count", 0) >= max(MIN_SENSE_LINKS, 0.05 * path.get("source_links", 0))
            and text_of(path["source"]) == word
            and all(translation.sense != path["article"] for translation in found)
            and _names(self.sources, word, path["article"])
            and _names(self.targets, candidate.target, path["counterpart"])
            and not self.targets.is_capitalised(candidate.target)
        )

    def _pos(self, word: str, candidate: Candidate) -> str:
        own = self.sources[word].pos
        return next((path["pos"] for path in candidate.paths if path.get("pos")), "" if " " in own else own)


def article_name(title: str, lang: str) -> str:
    return normalise(re.sub(BRACKETED, r"\1", title), lang)


def _names(lexicon: Lexicon, word: str, title: str) -> bool:
    return lexicon.headword(article_name(title, lexicon.lang)) == lexicon.headword(word)


def _status(word: str, candidate: Candidate) -> Status:
    if "verdict" in candidate.evidence:
        return "accepted"
    return "listed" if is_listed(word, candidate) else "machine"
