"""What TBX and TEI share: a file that is written an entry at a time, in which any text stays text."""

import re
from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from graphtrans.workspace.scratch import replacing

Element = etree._Element

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_XML = "{http://www.w3.org/XML/1998/namespace}"
_LANGUAGE_TAGS = {"simple": "en-simple", "roa-tara": "nap-x-tara", "map-bms": "jv-x-bms", "eml": "egl"}


def element(tag: str, *content: Element | str | None, **attributes: str) -> Element:
    """Leaves out empty content and attributes. `xml_lang` stands for `xml:lang`."""
    node = etree.Element(
        tag, {name.replace("xml_", _XML): value for name, value in attributes.items() if value}
    )
    node.text = _NOT_IN_XML.sub("", "".join(part for part in content if isinstance(part, str))) or None
    node.extend(part for part in content if isinstance(part, Element))
    return node


def language_tag(code: str) -> str:
    """BCP 47, from which a few wikis' codes differ."""
    return _LANGUAGE_TAGS.get(code, code)


def write_xml(path: Path, root: Element, entries: Iterable[Element]) -> None:
    """`root` holds the header. The entries follow it, in text/body."""
    root.append(element("text", element("body", "ENTRIES")))
    etree.indent(root)
    before, _, after = etree.tostring(root, encoding="UTF-8", xml_declaration=True).rpartition(b"ENTRIES")
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(before)
        for entry in entries:
            etree.indent(entry, level=3)
            file.write(b"\n      " + etree.tostring(entry, encoding="UTF-8"))
        file.write(b"\n    " + after + b"\n")
