"""What links mean on one wiki: from its siteinfo JSON if we have it, else from rules for its language."""

import json
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl
from mwconstants import WIKIPEDIA_LANGUAGES
from mwconstants.constants.c_namespaces import DEFAULT_NAMESPACES, NAMESPACE_ALIASES

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import long_line, open_bytes
from graphtrans_loaders.languages import dbname, fold
from graphtrans_loaders.limits import MAX_LINE_BYTES

FILE, CATEGORY, OTHER = 6, 14, -1

# Opened or closed since mwconstants was made, or else missing from it.
_MORE_WIKIPEDIAS = """aa ann anp bbc bdr bew btm cho dga dtp fat fon gpe guc gur ho hz iba igl ii kaj kge kj
    knc kr kus lrc mh mo mos mus ng nr nup ppl rki rsk shy syl tdd tig tly tok zgh"""
LANGUAGES = frozenset(fold(code) for code in [*WIKIPEDIA_LANGUAGES, *_MORE_WIKIPEDIAS.split()])

_OTHER_SITES = """b c d f m n q s v w mw wikt voy meta commons species wikibooks wikidata wikinews wikiquote
    wikisource wikispecies wikiversity wikivoyage wiktionary wikimedia wikilivres oldwikisource foundation wmf
    incubator metawiki metawikipedia mediawikiwiki outreach nost phab bugzilla toollabs toolforge tools
    translatewiki arxiv bibcode doi hdl issn jstor oclc oeis pmid rfc viaf iso639-3 ethnologue google
    gutenberg iarchive imdbname imdbtitle imdbcompany dmoz openlibrary osmwiki scores choralwiki wikia fandom
    memoryalpha wookieepedia meatball citizendium vikidia drae http https ftp mailto"""
OTHER_SITES = frozenset(_OTHER_SITES.split())

_CASE_SENSITIVE = frozenset({"jbo", "pwn", "szy", "tay", "tok"})
_NO_TRAIL = frozenset({"zh", "gan", "wuu", "ii", "za", "ami", "pwn", "szy", "tay", "trv"})
_TRAILS = {
    "en": "a-z",
    "simple": "a-z",
    "ja": "a-z",
    "ko": "a-z",
    "de": "a-zäöüß",
    "nl": "a-zäöüïëéèà",
    "fr": "a-zàâçéèêîôûäëïöüùÇÉÂÊÎÔÛÄËÏÖÜÀÈÙ",
    "ru": "a-zа-яё",
    "ar": r"a-zء-ي\p{M}",
    "he": "a-zא-ת",
}
_ARABIC_PREFIX = r"a-zA-Zء-ي\p{M}"


@dataclass(frozen=True)
class Site:
    lang: str
    namespaces: dict[str, int]
    """By lower-case name or alias."""
    first_letter: bool
    """Whether titles start with a capital, however a link spells them."""
    trail: str
    """A pattern for what joins a label after `]]`."""
    prefix: str
    """The same before `[[`."""
    redirect_words: tuple[str, ...] = ("#REDIRECT",)

    def names(self, *numbers: int) -> list[str]:
        return sorted(name for name, number in self.namespaces.items() if number in numbers)


@cache
def default_site(lang: str) -> Site:
    numbers = {"File": FILE, "Category": CATEGORY}
    local = NAMESPACE_ALIASES.get(dbname(lang).removesuffix("wiki").replace("_", "-"), {})
    groups = [(name, [name, *aliases]) for name, aliases in DEFAULT_NAMESPACES.items()]
    groups += [(entry.get("canonical"), [name, *entry.get("aliases", [])]) for name, entry in local.items()]
    return Site(
        lang,
        {
            name.lower(): numbers.get(canonical, OTHER)
            for canonical, names in groups
            for name in names
            if name
        },
        first_letter=lang not in _CASE_SENSITIVE,
        trail="" if lang in _NO_TRAIL else f"[{_TRAILS[lang]}]*" if lang in _TRAILS else r"[\p{Ll}\p{M}]*",
        prefix=f"[{_ARABIC_PREFIX}]*" if lang == "ar" else "",
    )


def with_namespaces(site: Site, namespaces: dict[str, int]) -> Site:
    more = {name.lower(): number for name, number in namespaces.items() if name and number}
    return replace(site, namespaces=site.namespaces | more)


def read_siteinfo(path: Path) -> dict[str, Any]:
    """The `query` of the API's reply, in format 1 or 2."""
    with open_bytes(path) as stream:
        content = stream.read(MAX_LINE_BYTES + 1)
    if len(content) > MAX_LINE_BYTES:
        raise long_line(path, 1)
    try:
        query: dict[str, Any] = json.loads(content)["query"]
        with_siteinfo(default_site("en"), query)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path} is not whole site information ({error!r}). Fetch it again, or load the dump without it."
        ) from error
    return query


def with_siteinfo(site: Site, query: dict[str, Any]) -> Site:
    entries = [*query["namespaces"].values(), *query.get("namespacealiases", [])]
    keys = ("*", "name", "alias", "canonical")
    site = with_namespaces(site, {entry.get(key): entry["id"] for entry in entries for key in keys})
    general = query.get("general", {})
    words = [word["aliases"] for word in query.get("magicwords", []) if word["name"] == "redirect"]
    prefix = general.get("linkprefixcharset")
    return replace(
        site,
        first_letter=general["case"] == "first-letter" if "case" in general else site.first_letter,
        trail=_trail(general["linktrail"], site.trail) if "linktrail" in general else site.trail,
        prefix=site.prefix if prefix is None else prefix and _usable(f"[{prefix}]*", site.prefix),
        redirect_words=tuple(words[0]) if words else site.redirect_words,
    )


def _trail(php: str, default: str) -> str:
    """Group 1 of a PHP pattern such as `/^([a-z]+)(.*)$/sD`."""
    found = re.match(r"/\^\((.*)\)\(\.\*\)\$/", php)
    if not found:
        return default
    # Catalan's "an apostrophe, but not two" needs a look-ahead, which polars lacks.
    group = found[1].replace("'(?!')", r"'\p{Ll}")
    return group and _usable(f"(?:{group})?", default)


def _usable(pattern: str, default: str) -> str:
    """The pattern if polars can run it."""
    return default if pl.Series([""]).str.contains(pattern, strict=False)[0] is None else pattern
