"""Streams the elements of an XML dictionary, without entities and without fetching anything."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, cast

from lxml import etree

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import blocks
from graphtrans_loaders.limits import MAX_LINE_BYTES
from graphtrans_loaders.progress import Advance

Element = etree._Element


def _parser(event: Literal["start", "end"], tags: tuple[str, ...] | None = None) -> Any:
    return etree.XMLPullParser(
        [event], tag=tags, resolve_entities=False, remove_comments=True, huge_tree=True
    )


def root_of(head: bytes, path: Path) -> Element | None:
    """As much of the document as its first bytes hold, or None if it is not XML."""
    parser = _parser("start")
    with suppress(etree.XMLSyntaxError):
        parser.feed(head)
    for _, root in parser.read_events():
        doctype = root.getroottree().docinfo.internalDTD
        if doctype is not None and doctype.entities():
            raise InputError(f"{path} has a DOCTYPE that defines entities, and is not read. Spell them out.")
        return cast(Element, root)
    return None


def elements(path: Path, advance: Advance, *names: str) -> Iterator[Element]:
    """Each element of these names, whole. It is dropped when the next is asked for."""
    parser = _parser("end", tuple(f"{{*}}{name}" for name in names))
    unfinished = 0
    try:
        for block in blocks(path, b">", advance):
            for start in range(0, len(block), 2**16):
                parser.feed(block[start : start + 2**16])
                if unfinished > MAX_LINE_BYTES:
                    raise InputError(
                        f"{path} has an entry longer than the limit of 32 MiB. Remove that entry."
                    )
                unfinished += min(2**16, len(block) - start)
                for _, element in parser.read_events():
                    unfinished = 0
                    yield element
                    element.clear()
                    while (previous := element.getprevious()) is not None and previous.tag == element.tag:
                        element.getparent().remove(previous)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path} has broken XML: {error.msg}. Mend it, or fetch it again.") from error


def text_in(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(map(str, element.itertext())).split())
