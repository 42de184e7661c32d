"""Apertium's bilingual .dix files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from graphtrans_loaders.dictionaries.entries import LONGEST_TEXT, DictionaryFile, Entry
from graphtrans_loaders.dictionaries.pos import universal_pos
from graphtrans_loaders.dictionaries.sources import LICENCES, published_languages
from graphtrans_loaders.dictionaries.xml_stream import Element, elements
from graphtrans_loaders.progress import Advance

_MONOLINGUAL = re.compile(r"\.(post-)?[a-z]{2,3}\.(meta)?dix")


@dataclass
class _Side:
    text: str = ""
    tag: str = ""

    def add(self, text: str | None) -> None:
        if text and len(self.text) <= LONGEST_TEXT:
            self.text += text


def recognise(path: Path, root: Element, given: tuple[str, ...]) -> DictionaryFile | None:
    if _MONOLINGUAL.search(path.name) or root.find(".//e[@lm]") is not None:
        return None
    languages = published_languages(path, "", given)
    return DictionaryFile(path, "Apertium dix", "apertium", LICENCES["apertium"], (), languages)


def read(file: DictionaryFile, advance: Advance) -> Iterator[Entry]:
    source, target = file.languages
    # A paradigm that only adds tags gives its first entry's; one that adds text makes patterns, and is None.
    paradigms: dict[str, tuple[_Side, _Side] | None] = {}
    for entry in elements(file.path, advance, "e"):
        sides, parent = _sides(entry, paradigms), next(entry.iterancestors())
        if parent.tag == "pardef":
            if sides is None or sides[0].text or sides[1].text:
                paradigms[parent.get("n", "")] = None
            paradigms.setdefault(parent.get("n", ""), sides)
        elif sides and entry.get("i") != "yes" and all(re.search(r"\w", side.text) for side in sides):
            left, right = sides
            yield Entry(
                source, left.text, universal_pos(left.tag), target, right.text, universal_pos(right.tag)
            )


def _sides(entry: Element, paradigms: dict[str, tuple[_Side, _Side] | None]) -> tuple[_Side, _Side] | None:
    """Left and right, or None for a pattern."""
    left, right = _Side(), _Side()
    for piece in entry:
        if piece.tag == "re":
            return None
        if piece.tag == "par":
            if (tags := paradigms.get(piece.get("n", ""), (left, right))) is None:
                return None
            left.tag, right.tag = left.tag or tags[0].tag, right.tag or tags[1].tag
        for side, name in ((left, "l"), (right, "r")):
            for content in piece.iterfind(name) if piece.tag == "p" else [piece]:
                _add(content, side)
    return left, right


def _add(element: Element, side: _Side) -> None:
    if element.tag == "s":
        side.tag = side.tag or element.get("n", "")
    side.add(" " if element.tag in ("b", "j") else element.text)
    for child in element:
        _add(child, side)
        side.add(child.tail)
