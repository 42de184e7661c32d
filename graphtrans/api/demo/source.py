"""Reads the demo's compact source in data/: things and words in four languages, and facts about them."""

import re
from dataclasses import dataclass
from importlib.resources import files

WIKI_LANGUAGES = ("nl", "en", "de")
LANGUAGES = (*WIKI_LANGUAGES, "hu")

_NAME = re.compile(r"(?:(de|het|an?|the|der|die|das|az) )?([^+\[]+?)(?:\+(\w+))?(?: \[(.+)\])?")


@dataclass(frozen=True)
class Name:
    determiner: str
    word: str
    ending: str
    """What a weak German noun takes outside the nominative."""


@dataclass(frozen=True, eq=False)
class Concept:
    names: dict[str, list[Name]]
    """By language, the commonest first."""
    titles: dict[str, str]
    """By language; empty for a word that has no article."""
    categories: dict[str, str]


@dataclass(frozen=True)
class Fact:
    subject: Concept
    relation: str
    object: Concept


def read_source(name: str) -> str:
    return (files("graphtrans.api.demo") / "data" / name).read_text(encoding="utf-8")


def read_rows(name: str) -> list[list[str]]:
    lines = [line for line in read_source(name).splitlines() if line and not line.startswith("#")]
    return [[cell.strip() for cell in line.split("|")] for line in lines]


def read_pages(lang: str) -> dict[str, str]:
    """The wikitext that is written out, by title."""
    pages = [page.partition("\n") for page in read_source(f"{lang}.wiki").split("\n@ ")[1:]]
    return {title: text.strip() for title, _, text in pages}


def read_world() -> tuple[list[Concept], list[Fact]]:
    concepts: dict[str, Concept] = {}
    stated: list[tuple[Concept, str]] = []
    categories: dict[str, str] = {}
    for row in read_rows("things.txt"):
        if row[0].startswith("=="):
            categories = dict(zip(WIKI_LANGUAGES, [row[0].lstrip("= "), *row[1:]], strict=True))
            continue
        titles = {lang: _title(cell) for lang, cell in zip(WIKI_LANGUAGES, row, strict=False)}
        thing = concepts[titles["en"]] = Concept(_names(row), titles, categories)
        stated += [(thing, part) for part in row[-1].split("; ")]
    concepts |= {row[1]: Concept(_names(row), {}, {}) for row in read_rows("words.txt")}
    facts = [
        Fact(thing, relation, concepts[other])
        for thing, part in stated
        for relation, others in [part.split(": ")]
        for other in others.split(", ")
    ]
    return list(concepts.values()), facts


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _names(row: list[str]) -> dict[str, list[Name]]:
    return {
        lang: [Name(*_parts(synonym)[:3]) for synonym in cell.split(" / ")]
        for lang, cell in zip(LANGUAGES, row, strict=False)
    }


def _title(cell: str) -> str:
    _, word, _, title = _parts(cell.split(" / ")[0])
    return title or capitalised(word)


def _parts(name: str) -> tuple[str, ...]:
    found = _NAME.fullmatch(name)
    assert found, name
    return found.groups("")
