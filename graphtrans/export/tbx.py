"""TBX-Basic (ISO 30042:2008), for translators' tools. An entry there is a concept: one sense of a headword."""

from collections.abc import Iterator
from pathlib import Path

from graphtrans.export.dictionary import Dictionary, Equivalent
from graphtrans.export.xml_tree import Element, element, language_tag, write_xml

_POS = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb", "PROPN": "properNoun", "": ""}
_STATUS = {"accepted": "accepted in review", "listed": "from a source dictionary", "machine": "machine-made"}


def write_tbx(dictionary: Dictionary, path: Path) -> None:
    header = element(
        "martifHeader",
        element(
            "fileDesc",
            element("titleStmt", element("title", dictionary.title)),
            element("sourceDesc", *(element("p", line) for line in dictionary.about)),
        ),
        element("encodingDesc", element("p", "TBXBasicXCSV02.xcs", type="XCSURI")),
    )
    root = element("martif", header, type="TBX-Basic", xml_lang=language_tag(dictionary.source))
    write_xml(path, root, _concepts(dictionary))


def _concepts(dictionary: Dictionary) -> Iterator[Element]:
    for number, entry in enumerate(dictionary.entries, 1):
        for place, sense in enumerate(entry.senses, 1):
            first = sense[0]
            pos = _POS.get(first.pos, "other")
            term = element(
                "tig",
                element("term", entry.headword),
                element("termNote", pos, type="partOfSpeech") if pos else None,
                element("descrip", first.context, type="context") if first.context else None,
                element("note", f"Forms: {', '.join(entry.forms)}") if entry.forms else None,
            )
            yield element(
                "termEntry",
                element("note", f"Sense: {first.sense}") if first.sense else None,
                element("langSet", term, xml_lang=language_tag(dictionary.source)),
                element("langSet", *map(_target, sense), xml_lang=language_tag(dictionary.target)),
                id=f"c{number}.{place}",
            )


def _target(translation: Equivalent) -> Element:
    is_accepted = translation.status == "accepted"
    return element(
        "tig",
        element("term", translation.target),
        element("termNote", "preferredTerm-admn-sts", type="administrativeStatus") if is_accepted else None,
        element("note", f"{_STATUS[translation.status]}, score {translation.score:.2f}"),
    )
