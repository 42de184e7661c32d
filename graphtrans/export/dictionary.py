"""A finished dictionary, as every format's writer takes it."""

from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from graphtrans_loaders.languages import language_name

Status = Literal["accepted", "listed", "machine"]
"""A person accepted the pair, a loaded dictionary has it, or neither."""


class Evidence(Mapping[str, float]):
    """The ranker's hundred numbers for a pair, in a tenth of a dict's memory."""

    def __init__(self, values: Mapping[str, float]) -> None:
        self._places, self._values = _places(tuple(values)), array("f", values.values())

    def __getitem__(self, name: str) -> float:
        return self._values[self._places[name]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._values)


@lru_cache(maxsize=4096)
def _places(names: tuple[str, ...]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}


@dataclass(slots=True)
class Equivalent:
    target: str
    score: float
    status: Status
    sense: str = ""
    """An article's title, a dictionary's gloss or a cluster's name; empty if nothing names the sense."""
    pos: str = ""
    """The headword's Universal POS in this sense; empty if no dictionary gives it."""
    context: str = ""
    """In a glossary, a sentence of the document that has this sense."""
    evidence: Mapping[str, float] = field(default_factory=dict, repr=False)
    paths: list[dict[str, Any]] = field(default_factory=list, repr=False)


@dataclass(slots=True)
class Entry:
    headword: str
    translations: list[Equivalent]
    """Best first."""
    forms: list[str] = field(default_factory=list)
    """Its other forms, commonest first."""
    uses: int = 0
    """Of all its forms, in the wiki or corpus."""
    redirects: list[str] = field(default_factory=list)
    """Other titles of the articles that it names."""

    @property
    def senses(self) -> list[list[Equivalent]]:
        """The translations of each sense and POS, the best translation's first."""
        groups: dict[tuple[str, str], list[Equivalent]] = {}
        for translation in self.translations:
            groups.setdefault((translation.pos, translation.sense), []).append(translation)
        return list(groups.values())


@dataclass(frozen=True)
class Source:
    name: str
    licence: str
    kind: Literal["dictionaries", "corpora"]

    def __str__(self) -> str:
        return f"{self.name} ({self.licence or 'licence not stated'})"


def credit(sources: list[Source]) -> str:
    return f"Sources: {'; '.join(map(str, sources))}."


@dataclass(frozen=True)
class Dictionary:
    source: str
    target: str
    entries: list[Entry] = field(repr=False)
    sources: list[Source]
    scores: str
    """A sentence or two on what the scores mean, and on the cut."""

    @property
    def title(self) -> str:
        return f"{language_name(self.source)}-{language_name(self.target)} dictionary"

    @property
    def pairs(self) -> int:
        return sum(len(entry.translations) for entry in self.entries)

    @property
    def credit(self) -> str:
        return credit(self.sources)

    @property
    def about(self) -> list[str]:
        made = (
            "Made with graphtrans. A machine-made pair is in no source dictionary, and nobody has checked it."
        )
        return [made, self.scores, self.credit]
