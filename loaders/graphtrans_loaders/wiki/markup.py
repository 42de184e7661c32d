"""Takes the markup out of whole columns of wikitext.

No pattern here reads far ahead and then fails again and again: an element that is never closed runs to the
page's end, and brackets are matched to a fixed depth. That keeps time linear on any page.
"""

import polars as pl

from graphtrans_loaders.wiki.site import FILE, Site

OPAQUE = "\x7f"
"""Stands where a formula or the like stood. It ends a link's trail, and is illegal in a title."""

LINK = "\x01"
"""Holds a link's place among the words; XML cannot contain it."""

_WITHOUT_LINKS = """nowiki pre math chem ce source syntaxhighlight score hiero graph templatedata maplink
    mapframe"""
_ASIDES = "ref references gallery imagemap timeline table includeonly"


def _elements(names: str) -> str:
    tags = [f"(?i-u:{name})" for name in names.split()]
    return "|".join(rf"<{tag}(?:\s[^<>]*)?/ *>|<{tag}(?:\s[^<>]*)?>(?s:.*?)(?:</{tag} *>|\z)" for tag in tags)


def _nested(opening: str, closing: str, depth: int) -> str:
    """A pattern for what stands between a bracket and its partner."""
    inner = rf"|{opening}{_nested(opening, closing, depth - 1)}{closing}" if depth else ""
    return rf"(?:[^{opening}{closing}]{inner})*"


_BRACES = r"\{" + _nested(r"\{", r"\}", 15) + r"\}"
# Templates that only set off some words of a sentence. One with a link in it goes like any other.
_QUOTING = "citation citation.bloc quote blockquote cquote zitat citaat cita цитата nobr nowrap"
_QUOTATION = r"\{\{(?i:" + "|".join(_QUOTING.split()) + r") ?\|([^{}\[|=]*)(?:\|[^{}]*)?\}\}"
_URL = r"\[(?:https?:|ftp:)?//[^\s\[\]]*|https?://[^\s\[\]<]*"


def linkable(wikitext: pl.Expr) -> pl.Expr:
    """Without the parts in which `[[` is no link."""
    text = wikitext.str.replace_all(r"(?s)<!--.*?(?:-->|\z)", "").str.replace_all("{{'}}", "’", literal=True)
    return text.str.replace_all(_elements(_WITHOUT_LINKS), OPAQUE)


def running_text(text: pl.Expr, site: Site) -> pl.Expr:
    """`linkable` text less its references, templates, tables and pictures. Links and lists are still there."""
    names = "|".join(pl.escape_regex(name) for name in site.names(FILE))
    picture = rf"\[\[ *(?i:{names}) *:" + _nested(r"\[", r"\]", 4) + r"\]\]"
    text = text.str.replace_all(_elements(_ASIDES), " ").str.replace_all(_QUOTATION, " ${1} ")
    return text.str.replace_all(_BRACES, " ").str.replace_all(f"{picture}|{_URL}", " ")


def untagged(text: pl.Expr) -> pl.Expr:
    text = text.str.replace_all(rf"</?(?i-u:br|p|div|li|blockquote|center)(?:[\s/][^<>{LINK}]*)?>", " ")
    return text.str.replace_all(f"</?[a-zA-Z][^<>{LINK}]*>", "")


def unformatted(text: pl.Expr) -> pl.Expr:
    """Without tags, bold and italics. In `l'''eau''` the first of three apostrophes is a real one."""
    text = untagged(text).str.replace_all(r"((?:^|[ («])(?:[cdjlmnstCDJLMNST]|[qQ]u))'{3,}", "${1}’")
    return text.str.replace_all("''+", "")
