"""FreeDict's TEI."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from graphtrans_loaders.dictionaries.entries import DictionaryFile, Entry, check_headwords, numbered_sense
from graphtrans_loaders.dictionaries.pos import universal_pos
from graphtrans_loaders.dictionaries.sources import licence_in, published_languages, source_name
from graphtrans_loaders.dictionaries.xml_stream import Element, elements, text_in
from graphtrans_loaders.progress import Advance

_TRANSLATIONS = ("trans", "translation", "translationEquivalent")


def recognise(path: Path, root: Element, given: tuple[str, ...]) -> DictionaryFile:
    header = root.find("{*}teiHeader")
    title = text_in(root.find("{*}teiHeader//{*}title"))
    name = "freedict" if "freedict" in text_in(header).lower() else source_name(path)
    licence = licence_in(text_in(root.find("{*}teiHeader//{*}availability")))
    return DictionaryFile(path, "TEI", name, licence, (), published_languages(path, title, given))


def read(file: DictionaryFile, advance: Advance) -> Iterator[Entry]:
    source, target = file.languages
    for entry in elements(file.path, advance, "entry"):
        headwords = [
            text_in(orth)
            for form in entry.iterfind("{*}form")
            if not form.get("type", "").startswith("infl")
            for orth in form.iterfind("{*}orth")
        ]
        check_headwords(file, headwords)
        senses = list(_senses(entry, _pos(entry) or _pos(entry.find("{*}form"))))
        for number, (sense, pos) in enumerate(senses, 1):
            label = text_in(sense.find(".//{*}def")) or numbered_sense(file, number, len(senses))
            for cit in sense.iterfind("{*}cit"):
                if cit.get("type") in _TRANSLATIONS:
                    words, own_pos = [*cit.iterfind("{*}quote"), *cit.iterfind("{*}form/{*}orth")], _pos(cit)
                    for word, headword in product(map(text_in, words), headwords):
                        yield Entry(source, headword, pos, target, word, own_pos or pos, label)


def _senses(element: Element, pos: str) -> Iterator[tuple[Element, str]]:
    """The element and the senses below it that have translations, each with its nearest POS."""
    if any(cit.get("type") in _TRANSLATIONS for cit in element.iterfind("{*}cit")):
        yield element, pos
    for sense in element.iterchildren("{*}sense", "{*}hom"):
        yield from _senses(sense, _pos(sense) or pos)


def _pos(element: Element | None) -> str:
    if element is None or (group := element.find("{*}gramGrp")) is None:
        return ""
    return universal_pos(group.findtext("{*}pos") or group.findtext("{*}gram[@type='pos']") or "")
