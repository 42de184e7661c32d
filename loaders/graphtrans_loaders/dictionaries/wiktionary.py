"""The translation tables in a dump of the English Wiktionary."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from graphtrans_loaders.dictionaries.entries import DictionaryFile, Entry
from graphtrans_loaders.dictionaries.pos import universal_pos
from graphtrans_loaders.dictionaries.sources import LICENCES, wiktionary_language
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.grids import BROKEN
from graphtrans_loaders.progress import Advance
from graphtrans_loaders.wiki.markup import linkable
from graphtrans_loaders.wiki.pages import page_blocks, parse_pages, read_header

_TOKEN = re.compile(
    r"^(?P<level>={2,6}+)(?P<heading>[^=\n]++)="
    r"|\{\{ *+(?P<name>tt?[-+ø]?(?:check)?|t-simple|(?:check)?trans-(?:top(?:-also|-see)?|bottom)) *+"
    r"(?:\|(?P<arguments>(?:[^{}]++|\{\{[^{}]*+\}\})*+))?\}\}",
    re.MULTILINE,
)
_WITHOUT_CLASS = re.compile(
    r"etymology|phrase|proverb|idiom|fix\b|letter|contraction|abbreviation|initialism|acronym", re.IGNORECASE
)
_LINK = re.compile(r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]")
_TEMPLATE = re.compile(r"\{\{([^{}]*+)\}\}")


def recognise(path: Path) -> DictionaryFile | None:
    header = read_header(path)
    if header is None or "wiktionary" not in header.dbname + header.base:
        return None
    if header.dbname != "enwiktionary" and "//en.wiktionary" not in header.base:
        raise InputError(
            f"{path} is a Wiktionary, but not the English one, whose layout alone we read. "
            "Load this edition's JSONL from kaikki.org instead."
        )
    return DictionaryFile(path, "Wiktionary XML", "wiktionary", LICENCES["wiktionary"])


def read(file: DictionaryFile, advance: Advance) -> Iterator[Entry]:
    header = read_header(file.path)
    assert header is not None
    for block in page_blocks(file.path, advance):
        # Few pages have translations, and the others are not worth parsing.
        kept = [page for page in block.split(b"</page>") if b"Translations" in page or b"trans-top" in page]
        pages, broken = parse_pages(b"".join(page + b"</page>" for page in kept), file.path, header)
        yield from [Entry("en", BROKEN, "", "und", BROKEN, "")] * broken  # to be counted as skipped
        for title, text in pages.filter(ns=0).select("title", linkable(pl.col("text"))).iter_rows():
            yield from page_entries(title, text)


def page_entries(title: str, wikitext: str) -> Iterator[Entry]:
    headword = title.removesuffix("/translations")
    is_english, in_section, pos = True, False, ""
    sense: str | None = None  # outside a table
    for token in _TOKEN.finditer(wikitext):
        if name := token["name"]:
            if "trans-" in name:
                gloss = "" if name.startswith("check") else _positional(token["arguments"] or "")[0]
                sense = None if name.endswith("bottom") else gloss
            elif is_english and (in_section or sense is not None):
                code, word, *_ = *_positional(token["arguments"] or ""), ""
                if word and (language := wiktionary_language(code)):
                    yield Entry(
                        "en", headword, pos, language, word, pos, "" if "check" in name else sense or ""
                    )
            continue
        heading, sense = token["heading"].strip(), None
        in_section = heading.startswith("Translations")
        if token["level"] == "==" and not in_section and not universal_pos(heading):
            is_english, pos = heading == "English", ""
        elif universal_pos(heading) or _WITHOUT_CLASS.search(heading):
            pos = universal_pos(heading)


def _positional(arguments: str) -> list[str]:
    """A template's unnamed arguments as plain text; at least one."""
    if "[" in arguments:
        arguments = _LINK.sub(r"\1", arguments)
    if "{" in arguments:
        arguments = _TEMPLATE.sub(_shown, arguments)
    if "<" in arguments or "''" in arguments:
        arguments = re.sub(r"<[^<>]*+>|''+", "", arguments)
    return [html.unescape(part.strip()) for part in arguments.split("|") if "=" not in part] or [""]


def _shown(template: re.Match[str]) -> str:
    """The word that a linking template shows; labels and the like show nothing."""
    name, *parts = template[1].split("|")
    arguments = [part for part in parts if part and "=" not in part]
    if name in ("l", "m", "ll"):
        return arguments[1:3][-1] if arguments[1:] else ""
    if name == "w":
        return arguments[:2][-1] if arguments else ""
    return arguments[0] if arguments and name in ("taxlink", "taxfmt", "vern", "term") else ""
