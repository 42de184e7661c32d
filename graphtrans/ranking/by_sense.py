"""Translations of one sense of a word: for each sense, or for the one that a context chooses."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from graphtrans.embeddings.arrays import Floats
from graphtrans.embeddings.maps import Map, has_map, open_map
from graphtrans.embeddings.senses import Sense, Senses, has_senses, open_senses
from graphtrans.embeddings.senses_scores import sense_points
from graphtrans.methods import paths
from graphtrans.methods.candidates import Candidate, Pair, best_first
from graphtrans.methods.links import has_links
from graphtrans.ranking.answers import answer, resolve_method
from graphtrans.ranking.context import sense_probabilities
from graphtrans.ranking.verdicts import overrule, rejected_of, verdicts_of
from graphtrans_loaders.errors import UsageError

_METHODS = ("auto", "paths", "map")
_CANDIDATES = 25
_MAPPED_WORDS = 30_000
_MAP_SHARPNESS = 20.0
_UNTESTED_MAP_ACCURACY = 0.2
_MIN_LIFT = 0.5
_MAP_WEIGHT_IN_AUTO = 0.25
"""At its full weight, the map's guess for a sense displaces better answers that the ranker has for the word."""


class Reading(NamedTuple):
    """A sense, and after it the induced ones that translate alike."""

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
        for (word, _), probabilities in zip(cases, sense_probabilities(senses, cases), strict=True)
    ]


class SenseTranslator:
    """Divides each word's usual candidates among its senses, and adds what the map finds for each sense."""

    def __init__(self, pair: Pair, senses: Senses, words: Sequence[str], method: str = "auto") -> None:
        snapshot, words = pair.snapshot, list(dict.fromkeys(words))
        self.pair, self.senses, self.method = pair, senses, resolve_method(pair, method)
        proposals = answer(replace(pair, top=max(pair.top, _CANDIDATES)), words, method)
        self.usual, self.verdicts = overrule(pair, words, proposals), verdicts_of(pair)
        # The ranker sees only a word's strongest paths, and those of a rare sense may not be among them.
        self.by_paths = paths.follow(pair, words) if self.method == "auto" and has_links(pair) else {}
        ends = snapshot, pair.source, pair.target
        self.map = open_map(*ends, pair.hidden) if self.method != "paths" and has_map(*ends) else None
        self.target_senses = open_senses(snapshot, pair.target) if has_senses(snapshot, pair.target) else None
        self._found: dict[tuple[str, Sense], list[Candidate]] = {}

    def choose(self, word: str, probabilities: Floats | None) -> Choice:
        usual = self.usual.get(word, [])
        if probabilities is None:
            return Choice("", usual)
        own = self.senses.of(self.senses.form_with_senses(word))
        likeliest = own[int(probabilities.argmax())]
        adds_nothing = likeliest is own[0] and probabilities[0] <= likeliest.share
        if adds_nothing and usual and usual[0].sense == likeliest.name:
            return Choice("", usual)
        readings = self.readings(word, [sense for sense in own if sense is likeliest or not sense.is_linked])
        chances = [sum(probabilities[own.index(sense)] for sense in reading.senses) for reading in readings]
        chance, reading = float(max(chances)), readings[int(np.argmax(chances))]
        candidates = [
            replace(c, score=c.score * chance, evidence=c.evidence | {"sense_probability": chance})
            for c in reading.candidates
        ]
        return Choice(reading.senses[0].name, candidates)

    def readings(self, word: str, wanted: Sequence[Sense]) -> list[Reading]:
        """Only a map can tell how an induced sense translates, so without one nothing is merged."""
        readings: list[Reading] = []
        by_best: dict[str, Reading] = {}
        for sense in sorted(wanted, key=lambda sense: not sense.is_linked):
            if (word, sense) not in self._found:
                self._found[word, sense] = self._translations(word, sense)
            found = self._found[word, sense]
            if self.map and found and not sense.is_linked and found[0].target in by_best:
                by_best[found[0].target].senses.append(sense)
                continue
            readings.append(Reading([sense], found))
            if found:
                by_best.setdefault(found[0].target, readings[-1])
        return readings

    def _translations(self, word: str, sense: Sense) -> list[Candidate]:
        """Scored as if the sense were certain."""
        own = self.senses.of(self.senses.words[sense.row])
        found = {} if self.method == "map" else self._divided(word, sense, own)
        has_paths = any(_part_through(candidate, sense) for candidate in found.values())
        if self.map and (self.method == "map" or (len(own) > 1 and not has_paths)):
            weight = _MAP_WEIGHT_IN_AUTO if found else 1.0
            for candidate in self._mapped(self.map, sense):
                guess = replace(candidate, score=weight * candidate.score)
                known = found.get(guess.target, guess)
                found[guess.target] = replace(known, score=max(known.score, guess.score))
        rejected = rejected_of(self.verdicts, word)
        return best_first(replace(c, sense=sense.name) for c in found.values() if c.target not in rejected)

    def _divided(self, word: str, sense: Sense, own: list[Sense]) -> dict[str, Candidate]:
        """By Bayes's rule, but no surer than the word's best answer."""
        by_paths = {candidate.target: candidate for candidate in self.by_paths.get(word, [])}
        usual = by_paths | {candidate.target: candidate for candidate in self.usual.get(word, [])}
        parts = [_part_through(candidate, sense) for candidate in usual.values()]
        has_paths, ceiling = any(parts), max((c.score for c in usual.values()), default=0.0)
        share = sense.share / sum(other.share for other in own if other.is_linked == sense.is_linked)
        lifts, found = self._lifts(sense, own, list(usual)), []
        for candidate, part, lift in zip(usual.values(), parts, lifts, strict=True):
            if part:
                rows = [path for path in candidate.paths if path.get("article") == sense.name]
                # The ranker has learnt to doubt a rarer sense's translations, so the paths' own score is a floor.
                plain = by_paths[candidate.target].score if candidate.target in by_paths else 0.0
                score = max(candidate.score, ceiling * plain**2) * part / share
                found.append(replace(candidate, spelling=rows[0]["spelling"], score=score, paths=rows))
            elif not has_paths and candidate.target == word and self.senses.is_capitalised(sense):
                found.append(candidate)  # a name stays as it is, though the map knows only others of its kind
            # A candidate that links give to another article is this one's only if the map can say so.
            elif lift >= _MIN_LIFT and (part is None or (self.map and not has_paths)):
                score = candidate.score * (min(lift, 1.0) if has_paths else lift)
                found.append(replace(candidate, score=score))
        highest = max((candidate.score for candidate in found), default=0.0)
        scale = ceiling / highest if highest > ceiling else 1.0
        return {candidate.target: replace(candidate, score=candidate.score * scale) for candidate in found}

    def _lifts(self, sense: Sense, own: list[Sense], targets: list[str]) -> list[float]:
        """By the map, how much likelier each target is in this sense than it is for the word; else 1."""
        if self.map is None or not targets:
            return [1.0] * len(targets)
        odds = np.exp(_MAP_SHARPNESS * self._cosines(self.map, own, targets))
        usual = np.average(odds, axis=1, weights=[other.share for other in own])
        return list((odds[:, own.index(sense)] / usual).tolist())

    def _cosines(self, fitted: Map, senses: list[Sense], targets: list[str]) -> Floats:
        """A row a target, with the cosine of its nearest sense to each of these."""
        points = fitted.source.project(self.senses.vectors_of(senses))
        cosines: Floats = (sense_points(fitted.target, self.target_senses, targets) @ points.T).max(axis=1)
        return cosines

    def _mapped(self, fitted: Map, sense: Sense) -> list[Candidate]:
        """The words nearest to the sense's vector. The first is taken to be right as often as the map is."""
        point = fitted.source.project(self.senses.vectors_of([sense]))
        if not point.any():
            return []
        rows = fitted.retrieve(point, max(self.pair.top, _CANDIDATES), among=_MAPPED_WORDS)[0][0]
        vectors, accuracy = fitted.target.vectors, fitted.accuracy or _UNTESTED_MAP_ACCURACY
        cosines = self._cosines(fitted, [sense], [vectors.words[row] for row in rows])[:, 0]
        order = np.argsort(fitted.target.radii_of(rows) - 2 * cosines, kind="stable")[: self.pair.top]
        return [
            Candidate(
                vectors.words[row], vectors.spellings[row], accuracy / rank**2, "", {"sense_cosine": cosine}
            )
            for rank, (row, cosine) in enumerate(
                zip(rows[order].tolist(), cosines[order].tolist(), strict=True), 1
            )
        ]


def _part_through(candidate: Candidate, sense: Sense) -> float | None:
    """How much of the candidate's link paths goes through the sense's article. None if links cannot tell."""
    rows = [path for path in candidate.paths if "article" in path]
    if not (rows and sense.is_linked):
        return None
    through = sum(path["forward"] for path in rows if path["article"] == sense.name)
    return float(through / sum(path["forward"] for path in rows))
