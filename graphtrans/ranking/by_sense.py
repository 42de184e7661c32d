"""Translations of one sense of a word: for each sense, or for the one that a context chooses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from graphtrans.embeddings.arrays import Floats
from graphtrans.embeddings.maps import Map, has_map, open_map
from graphtrans.embeddings.senses import Sense, Senses, open_senses
from graphtrans.methods import paths
from graphtrans.methods.candidates import Candidate, Pair, best_first
from graphtrans.methods.links import has_links
from graphtrans.ranking.answers import answer, resolve_method
from graphtrans.ranking.context import sense_probabilities
from graphtrans.ranking.verdicts import overrule, verdicts_of
from graphtrans_loaders.errors import UsageError

_METHODS = ("auto", "paths", "map")
_CANDIDATES = 60
_MAP_SHARPNESS = 20.0
_UNTESTED_MAP_ACCURACY = 0.2
_MIN_LIFT = 0.5
_MAPPED_WORDS = 30_000


@dataclass(frozen=True)
class Reading:
    """A sense, or several induced ones that translate alike, with the largest first."""

    senses: list[Sense]
    candidates: list[Candidate]


class Choice(NamedTuple):
    sense: str
    """Empty if the context chose none, and the candidates are the usual ones."""
    candidates: list[Candidate]


def in_context(pair: Pair, cases: Sequence[tuple[str, str]], method: str = "auto") -> list[Choice]:
    """For each normalised word and raw text, the likeliest sense and its translations, best first."""
    senses = open_senses(pair.snapshot, pair.source)
    if method not in _METHODS:
        raise UsageError(f"--method {method} cannot use a context. Choose from {', '.join(_METHODS)}.")
    translator = SenseTranslator(pair, senses, [word for word, _ in cases], method)
    return [
        translator.choose(word, probabilities)
        for (word, _), probabilities in zip(cases, sense_probabilities(senses, list(cases)), strict=True)
    ]


class SenseTranslator:
    """Divides each word's usual candidates among its senses, and adds what the map finds for each sense."""

    def __init__(self, pair: Pair, senses: Senses, words: Sequence[str], method: str = "auto") -> None:
        self.pair, self.senses, self.method = pair, senses, resolve_method(pair, method)
        ends = pair.snapshot, pair.source, pair.target
        self.map: Map | None = open_map(*ends, pair.hidden) if method != "paths" and has_map(*ends) else None
        words = list(dict.fromkeys(words))
        proposals = answer(replace(pair, top=max(pair.top, _CANDIDATES)), words, method)
        self.usual, self.verdicts = overrule(pair, words, proposals), verdicts_of(pair)
        # The ranker sees only a word's strongest paths, and those of a rare sense may not be among them.
        self.by_paths = paths.follow(pair, words) if self.method == "auto" and has_links(pair) else {}

    def choose(self, word: str, probabilities: Floats | None) -> Choice:
        usual = self.usual.get(word, [])
        if probabilities is None:
            return Choice("", usual)
        own = self.senses.of(self.senses.form_with_senses(word))
        likeliest = int(probabilities.argmax())
        if likeliest == 0 and probabilities[0] <= own[0].share and usual and usual[0].sense == own[0].name:
            return Choice("", usual)
        readings = self.readings(word, [likeliest] if own[0].is_linked else None)
        chances = [sum(probabilities[own.index(sense)] for sense in reading.senses) for reading in readings]
        chance, reading = float(max(chances)), readings[int(np.argmax(chances))]
        scale = 1.0 if self.method == "map" else chance
        candidates = [
            replace(c, score=c.score * scale, evidence=c.evidence | {"sense_probability": chance})
            for c in reading.candidates
        ]
        return Choice(reading.senses[0].name, candidates)

    def readings(self, word: str, wanted: Sequence[int] | None = None) -> list[Reading]:
        """Of all the word's senses, or of those at the wanted places among them."""
        own = self.senses.of(self.senses.form_with_senses(word))
        usual = list(self.usual.get(word, []))
        ranked = {candidate.target for candidate in usual}
        usual += [candidate for candidate in self.by_paths.get(word, []) if candidate.target not in ranked]
        rejected = {target for target, verdict in self.verdicts.get(word, {}).items() if not verdict.accepted}
        lifts = self._lifts(own, usual) if own else np.empty(0)
        readings: dict[object, Reading] = {}
        for place in range(len(own)) if wanted is None else wanted:
            sense = own[place]
            found = self._translations(sense, usual, lifts[place], len(own) > 1)
            found = [candidate for candidate in found if candidate.target not in rejected]
            key = found[0].target if found and not sense.is_linked else sense
            named = [replace(c, sense=sense.name) for c in found]
            readings.setdefault(key, Reading([], named)).senses.append(sense)
        return list(readings.values())

    def _lifts(self, own: list[Sense], usual: list[Candidate]) -> Floats:
        """By the map, how much likelier each candidate is in each sense than it is for the word; else 1."""
        if self.map is None:
            return np.ones((len(own), len(usual)))
        source, target = self.map.source, self.map.target
        targets = target.project(target.vectors.lookup([c.target for c in usual], guess=False))
        odds = np.exp(_MAP_SHARPNESS * source.project(self.senses.vectors_of(own)) @ targets.T)
        lifts: Floats = odds / np.average(odds, axis=0, weights=[sense.share for sense in own])
        return lifts

    def _translations(
        self, sense: Sense, usual: list[Candidate], lifts: Floats, has_rivals: bool
    ) -> list[Candidate]:
        if self.method == "map":
            return self._mapped(sense)
        parts = [_part_through(c, sense) for c in usual]
        has_paths = any(parts)
        found = {}
        for candidate, part, lift in zip(usual, parts, lifts.tolist(), strict=True):
            if part:
                rows = [path for path in candidate.paths if path.get("article") == sense.name]
                through = replace(candidate, spelling=rows[0]["spelling"], paths=rows)
                found[candidate.target] = _lifted(through, part / sense.share)
            # A candidate that links give to another article is this one's only if the map can say so.
            elif lift >= _MIN_LIFT and (part is None or (self.map and not has_paths)):
                found[candidate.target] = _lifted(candidate, min(lift, 1.0) if has_paths else lift)
        if self.map and has_rivals and not has_paths:
            accuracy = self.map.accuracy or _UNTESTED_MAP_ACCURACY
            for rank, candidate in enumerate(self._mapped(sense), 1):
                known = found.get(candidate.target, replace(candidate, score=0.0))
                found[candidate.target] = replace(known, score=max(known.score, accuracy / rank**2))
        return best_first(found.values())

    def _mapped(self, sense: Sense) -> list[Candidate]:
        """The target words nearest to the sense's own vector, with their cosines as evidence."""
        assert self.map is not None
        point = self.map.source.project(self.senses.vectors_of([sense]))
        rows, cosines = self.map.retrieve(point, self.pair.top, among=_MAPPED_WORDS)
        words = self.map.target.vectors
        return [
            Candidate(words.words[row], words.spellings[row], 1 / rank, evidence={"sense_cosine": cosine})
            for rank, (row, cosine) in enumerate(zip(rows[0].tolist(), cosines[0].tolist(), strict=True), 1)
            if row >= 0
        ]


def _part_through(candidate: Candidate, sense: Sense) -> float | None:
    """How much of the candidate's link paths goes through the sense's article. None if links cannot tell."""
    rows = [path for path in candidate.paths if "article" in path]
    if not (rows and sense.is_linked):
        return None
    through = sum(path["forward"] for path in rows if path["article"] == sense.name)
    return float(through / sum(path["forward"] for path in rows))


def _lifted(candidate: Candidate, lift: float) -> Candidate:
    """With its odds multiplied."""
    score = candidate.score
    return replace(candidate, score=score * lift / (1 - score + score * lift))
