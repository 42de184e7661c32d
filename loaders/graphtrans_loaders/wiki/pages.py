"""Streams the pages of a MediaWiki XML dump, of any schema from 0.3 on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from lxml import etree

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import CutShortError, blocks, head
from graphtrans_loaders.limits import MAX_LINE_BYTES
from graphtrans_loaders.progress import Advance

_SCHEMA = {"page_id": pl.Int64, "ns": pl.Int64, "title": pl.String, "redirect": pl.String, "text": pl.String}
# XML's escapes make a page longer than its text, which is what has the limit.
_MAX_PAGE_BYTES = 2 * MAX_LINE_BYTES

_ESCAPES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}
_USUAL_START = (
    r"^\s*<page>\s*<title>(?<title>[^<]*)</title>\s*<ns>(?<ns>-?[0-9]{1,9})</ns>\s*"
    r'<id>(?<page_id>[0-9]{1,18})</id>\s*(?:<redirect title="(?<redirect>[^<"]*)" ?/>\s*)?<revision>'
)


@dataclass(frozen=True)
class Header:
    dbname: str
    """Empty in old dumps, as `base` can be in small exports."""
    base: str
    lang: str
    case: str
    namespaces: dict[str, int]


def _parse(xml: bytes) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True)
    return etree.fromstring(xml, parser)


def read_header(path: Path) -> Header | None:
    """What the dump says of its wiki, or None if the file is no MediaWiki dump."""
    start = head(path)
    prolog = rb"(?:\xef\xbb\xbf)?(?:\s|<\?.*?\?>|<!--.*?-->)*+"
    if re.match(prolog + rb"<!DOCTYPE(?=.*mediawiki).*<!ENTITY", start, re.DOTALL):
        raise InputError(f"{path} has a DOCTYPE that defines entities, as no real dump does. It is not read.")
    found = re.match(prolog + rb"(?:<!DOCTYPE[^>]*>\s*)?(<mediawiki[\s>].*)", start, re.DOTALL)
    if not found:
        return None
    xml, *rest = re.split(rb"<page>|</mediawiki>|(?<=</siteinfo>)", found[1], maxsplit=1)
    if not rest:
        raise CutShortError.of(path, "in its header")
    try:
        root = _parse(xml + b"</mediawiki>")
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path} has a broken XML header ({error.msg}). Fetch it again.") from error
    keys = {space.text: space.get("key", "") for space in root.iterfind(".//{*}namespace") if space.text}
    return Header(
        dbname=root.findtext(".//{*}dbname", ""),
        base=root.findtext(".//{*}base", ""),
        lang=root.get("{http://www.w3.org/XML/1998/namespace}lang", ""),
        case=root.findtext(".//{*}case", ""),
        namespaces={name: int(key) for name, key in keys.items() if re.fullmatch("-?[0-9]{1,9}", key)},
    )


def dump_header(path: Path) -> Header:
    if header := read_header(path):
        return header
    raise InputError(f"{path} is not a MediaWiki XML dump. Is it the right file?")


def page_blocks(path: Path, advance: Advance, *, parallel: bool = True) -> Iterator[bytes]:
    """The XML of some megabytes of whole pages at a time, for `parse_pages`."""
    last, rest = b"", b""
    try:
        for block in blocks(path, b"</page>", advance, limit=_MAX_PAGE_BYTES, parallel=parallel):
            if block.endswith(b"</page>"):
                yield (last := block)
            else:
                rest = block
    except CutShortError:
        rest = b""
    if b"</mediawiki>" not in rest or b"<page>" in rest:
        if title := _last_title(rest):
            raise CutShortError.of(path, f'in the middle of the page "{title}"')
        title = _last_title(last)
        raise CutShortError.of(path, f'after the page "{title}"' if title else "before its first page")


def _last_title(xml: bytes) -> str:
    _, found, rest = xml.rpartition(b"<title>")
    return rest[:255].partition(b"<")[0].decode(errors="replace") if found else ""


def parse_pages(block: bytes, path: Path, header: Header) -> tuple[pl.DataFrame, int]:
    """The pages (page_id, ns, title, redirect, text), and how many were skipped for broken UTF-8.

    `redirect` is null for an ordinary page, and empty where an old dump does not name the target.
    """
    xml = found = block.split(b"</page>")[:-1]
    try:
        pages = _usual_pages(xml)
    except pl.exceptions.ComputeError:
        xml = [page for page in found if page.decode(errors="ignore").encode() == page]
        pages = _usual_pages(xml)
    others = pages["page_id"].is_null().arg_true()
    if len(others):
        rows = [(row, *_any_page(xml[row], path, header)) for row in others]
        parsed = pl.DataFrame(rows, schema={"index": pl.get_index_type(), **_SCHEMA}, orient="row")
        pages = pl.concat([pages.with_row_index().drop_nulls("page_id"), parsed]).sort("index").drop("index")
    for title in pages.filter(pl.col("text").str.len_bytes() > MAX_LINE_BYTES)["title"]:
        raise InputError(f'{path}: the page "{title}" is longer than the limit of 32 MiB. Remove that page.')
    return pages, len(found) - len(xml)


def _around_text(page: bytes) -> tuple[bytes, bytes, bytes]:
    first = page.find(b">", page.find(b"<text ")) + 1
    last = page.find(b"<", first)
    return page[:first], page[first:last], page[last:]


def _usual_pages(xml: list[bytes]) -> pl.DataFrame:
    """Pages laid out just as MediaWiki writes them, many times as fast as by lxml. Others get no page_id."""
    pieces = list(map(_around_text, xml))
    start, text, end = (
        pl.Series([piece[place] for piece in pieces], dtype=pl.Binary).cast(pl.String) for place in range(3)
    )
    is_usual = (
        start.str.contains("<text [^>]*[^/>]>$")
        & end.str.contains(r"^</text>\s*(?:<sha1>\w*</sha1>|<sha1 ?/>)?\s*</revision>\s*$")
        & ~text.str.contains(r"&#|[\x00\x01\r]")
        & ~start.str.contains("&#", literal=True)
    )
    fields = start.str.extract_groups(_USUAL_START).struct.unnest()
    return fields.with_columns(text=text).select(
        pl.when(is_usual).then(pl.col("page_id", "ns").cast(pl.Int64)),
        pl.col("title", "redirect", "text").str.replace_many(_ESCAPES),
    )


def _any_page(xml: bytes, path: Path, header: Header) -> tuple[int, int, str, str | None, str]:
    try:
        page = _parse(xml[max(xml.find(b"<page>"), 0) :] + b"</page>")
        title, redirect = page.findtext("title", ""), page.find("redirect")
        prefix, colon, _ = title.partition(":")
        ns = int(page.findtext("ns") or (header.namespaces.get(prefix, 0) if colon else 0))
        page_id = int(page.findtext("id", ""))
        if max(abs(page_id), abs(ns)) >= 2**63:
            raise ValueError("its id is too large")
    except (etree.XMLSyntaxError, ValueError) as error:
        raise InputError(
            f'{path} has broken XML in the page "{_last_title(xml)}" ({error}). Fetch it again.'
        ) from error
    target = None if redirect is None else redirect.get("title", "")
    return page_id, ns, title, target, page.findtext("revision[last()]/text", "")


def read_pages(path: Path, advance: Advance) -> Iterator[tuple[pl.DataFrame, int]]:
    """`parse_pages` of each block in turn. `advance` gets the bytes read from disk."""
    header = dump_header(path)
    for block in page_blocks(path, advance):
        yield parse_pages(block, path, header)
