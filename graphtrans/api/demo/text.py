"""Tells the demo's facts in sentences. Each language makes its own choices, so the texts are not parallel."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from random import Random

from graphtrans.api.demo.source import Concept, Fact, capitalised, read_source

TELLINGS = 3
"""How often an article states each of its facts, in different words: embeddings learn by repetition."""

_SYNONYM_SHARE = 0.25
_RELINK_SHARE = 0.3
_SLOT = re.compile(r"\{([ab])(?::(\w+))?\}")


class Writer:
    def __init__(self, lang: str, facts: Iterable[Fact]) -> None:
        self.lang = lang
        self._grammar = tomllib.loads(read_source("sentences.toml"))[lang]
        self._random = Random(lang)
        self._facts: dict[Concept, list[Fact]] = {}
        self._linked: set[Concept] = set()
        for fact in facts:
            for concept in (fact.subject, fact.object):
                self._facts.setdefault(concept, []).append(fact)

    def article(self, topic: Concept) -> str:
        """The facts that name the topic, with links where the language has a wiki."""
        self._linked.clear()
        tellings = [
            [(fact, pattern) for pattern in self._patterns(fact.relation)] for fact in self._facts[topic]
        ]
        return "\n\n".join(
            " ".join(self._sentence(fact, pattern, topic) for fact, pattern in paragraph)
            for paragraph in zip(*tellings, strict=True)
        )

    def _patterns(self, relation: str) -> Sequence[str]:
        return self._random.sample(self._grammar["relations"][relation], TELLINGS)

    def _sentence(self, fact: Fact, pattern: str, topic: Concept) -> str:
        slots = {"a": fact.subject, "b": fact.object}
        text = _SLOT.sub(lambda slot: self._mention(slots[slot[1]], slot[2], topic), pattern)
        for long, short in self._grammar.get("contractions", {}).items():
            text = re.sub(rf"\b{long}\b", short, text)
        opening, word = re.findall(r"^(\[\[(?:[^|\]]+\|)?)?(.*)", text)[0]
        return f"{opening}{capitalised(word).replace('Ij', 'IJ')}."

    def _mention(self, concept: Concept, form: str | None, topic: Concept) -> str:
        names = concept.names[self.lang]
        name = names[-1] if self._random.random() < _SYNONYM_SHARE else names[0]
        determiner = self._grammar["forms"].get(form, {}).get(name.determiner, name.determiner)
        ending = name.ending if form in self._grammar.get("oblique", ()) else ""
        word = name.word if concept is topic else self._link(concept, name.word)
        return f"{determiner} {word}{ending}".lstrip()

    def _link(self, concept: Concept, word: str) -> str:
        """As on Wikipedia, the first mention is linked and later ones mostly are not."""
        title = concept.titles.get(self.lang)
        if not title or (concept in self._linked and self._random.random() > _RELINK_SHARE):
            return word
        self._linked.add(concept)
        return f"[[{word}]]" if capitalised(word) == title else f"[[{title}|{word}]]"
