"""TEI Lex-0, for lexicographers' tools. Each translation's `resp` says who answers for it."""

from datetime import date
from pathlib import Path

from graphtrans.export.dictionary import Dictionary, Entry, Equivalent, Source
from graphtrans.export.xml_tree import Element, element, language_tag, write_xml
from graphtrans_loaders.languages import language_name

_RESPONSIBLE = {
    "machine": ("machine-made, and not checked by a person", "graphtrans"),
    "listed": ("taken from a source dictionary", "the source dictionaries"),
    "accepted": ("accepted in review", "the reviewer"),
}


def write_tei(dictionary: Dictionary, path: Path) -> None:
    root = element(
        "TEI", _header(dictionary), xmlns="http://www.tei-c.org/ns/1.0", type="lex-0", xml_lang="en"
    )
    entries = (_entry(dictionary, entry, f"e{number}") for number, entry in enumerate(dictionary.entries, 1))
    write_xml(path, root, entries)


def _header(dictionary: Dictionary) -> Element:
    roles = (
        element("respStmt", element("resp", what), element("name", who), xml_id=status)
        for status, (what, who) in _RESPONSIBLE.items()
    )
    terms = f"The licences of its sources apply to this dictionary. {dictionary.credit}"
    lists = (
        element(
            "listBibl",
            *(_citation(source) for source in dictionary.sources if source.kind == kind),
            type=kind,
        )
        for kind in sorted({source.kind for source in dictionary.sources})
    )
    languages = (
        element("language", language_name(code), ident=language_tag(code), role=role)
        for code, role in ((dictionary.source, "sourceLanguage"), (dictionary.target, "targetLanguage"))
    )
    description = element(
        "fileDesc",
        element("titleStmt", element("title", dictionary.title, type="full"), *roles),
        element("extent", f"{len(dictionary.entries)} entries"),
        element(
            "publicationStmt",
            element("publisher", "Unpublished"),
            element("date", when=date.today().isoformat()),
            element("availability", element("licence", terms)),
        ),
        element("sourceDesc", *lists),
    )
    return element(
        "teiHeader",
        description,
        element("encodingDesc", element("projectDesc", *(element("p", line) for line in dictionary.about))),
        element("profileDesc", element("langUsage", *languages)),
    )


def _citation(source: Source) -> Element:
    book = element("monogr", element("title", source.name), element("imprint", element("date")))
    return element("biblStruct", book, element("note", source.licence or "not stated", type="licence"))


def _entry(dictionary: Dictionary, entry: Entry, key: str) -> Element:
    tags = {translation.pos for translation in entry.translations}
    senses = (
        element(
            "sense",
            _grammar(sense[0].pos) if len(tags) > 1 else None,
            element("gloss", sense[0].sense) if sense[0].sense else None,
            *(_translation(dictionary, translation) for translation in sense),
            element("cit", element("quote", sense[0].context), type="example") if sense[0].context else None,
            xml_id=f"{key}.{number}",
        )
        for number, sense in enumerate(entry.senses, 1)
    )
    return element(
        "entry",
        element("form", element("orth", entry.headword), type="lemma"),
        *(element("form", element("orth", form), type="inflected") for form in entry.forms),
        _grammar(*tags) if len(tags) == 1 else None,
        *senses,
        xml_id=key,
        xml_lang=language_tag(dictionary.source),
        type="mainEntry",
    )


def _grammar(pos: str) -> Element | None:
    return element("gramGrp", element("gram", pos.lower(), type="pos", norm=pos)) if pos else None


def _translation(dictionary: Dictionary, translation: Equivalent) -> Element:
    return element(
        "cit",
        element("form", element("orth", translation.target)),
        type="translationEquivalent",
        xml_lang=language_tag(dictionary.target),
        resp=f"#{translation.status}",
        cert=f"{translation.score:.3f}",
    )
