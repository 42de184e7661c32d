"""Expands the demo's source into files of the kinds that users load: dumps, SQL, word lists and a corpus."""

import json
from collections.abc import Sequence
from itertools import product
from xml.sax.saxutils import escape, quoteattr

from graphtrans.api.demo.source import (
    WIKI_LANGUAGES,
    Concept,
    Fact,
    read_pages,
    read_rows,
    read_source,
    read_world,
)
from graphtrans.api.demo.text import Writer

CORPUS = "hu-corpus.txt"
GOLD = "gold-nl-en.tsv"

_DATE = "20260101"
_FILE, _TEMPLATE, _CATEGORY = 6, 10, 14
_NAMESPACES = {
    "nl": {_FILE: "Bestand", _TEMPLATE: "Sjabloon", _CATEGORY: "Categorie"},
    "en": {_FILE: "File", _TEMPLATE: "Template", _CATEGORY: "Category"},
    "de": {_FILE: "Datei", _TEMPLATE: "Vorlage", _CATEGORY: "Kategorie"},
}
_TRAILS = {"nl": "a-zäöüïëéèà", "en": "a-z", "de": "a-zäöüß"}


def demo_inputs() -> dict[str, str]:
    """Each file's text by its relative path; the same on every run."""
    concepts, facts = read_world()
    things = [concept for concept in concepts if concept.titles]
    texts = {f"wikipedia/wikidatawiki-{_DATE}-wb_items_per_site.sql": _sitelinks(things)}
    for lang in WIKI_LANGUAGES:
        texts[f"wikipedia/{lang}wiki-{_DATE}-pages-articles.xml"] = _dump(lang, _pages(lang, things, facts))
        texts[f"wikipedia/{lang}wiki-{_DATE}-siteinfo-namespaces.json"] = _siteinfo(lang)
    for source, target in (("de", "en"), ("en", "hu")):
        texts[f"dictionaries/{source}-{target}.tsv"] = _word_list(source, target, concepts)
    hungarian = Writer("hu", facts)
    texts[CORPUS] = "".join(hungarian.article(thing) + "\n\n" for thing in things)
    texts[GOLD] = read_source(GOLD)
    return texts


def _pages(lang: str, things: Sequence[Concept], facts: Sequence[Fact]) -> dict[str, str]:
    pages = read_pages(lang)
    writer = Writer(lang, facts)
    for thing in things:
        category = f"[[{_NAMESPACES[lang][_CATEGORY]}:{thing.categories[lang]}]]"
        title = thing.titles[lang]
        pages[title] = f"{pages.get(title, '')}\n\n{writer.article(thing)}\n\n{category}".lstrip()
    return pages


def _dump(lang: str, pages: dict[str, str]) -> str:
    namespaces = "".join(
        f'      <namespace key="{key}" case="first-letter">{name}</namespace>\n'
        for key, name in {0: "", **_NAMESPACES[lang]}.items()
    )
    return f"""\
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="{lang}">
  <siteinfo>
    <sitename>A model-written wiki for the graphtrans demo</sitename>
    <dbname>{lang}wiki</dbname>
    <case>first-letter</case>
    <namespaces>
{namespaces}    </namespaces>
  </siteinfo>
{"".join(_page(lang, number, *page) for number, page in enumerate(pages.items(), 1))}</mediawiki>
"""


def _page(lang: str, number: int, title: str, text: str) -> str:
    namespace = _TEMPLATE if title.startswith(f"{_NAMESPACES[lang][_TEMPLATE]}:") else 0
    target = text.partition("[[")[2].partition("]]")[0]
    redirect = f"    <redirect title={quoteattr(target)} />\n" if text.startswith("#") else ""
    return f"""\
  <page>
    <title>{escape(title)}</title>
    <ns>{namespace}</ns>
    <id>{number}</id>
{redirect}    <revision>
      <id>{number}</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">{escape(text)}</text>
    </revision>
  </page>
"""


def _siteinfo(lang: str) -> str:
    general = {
        "wikiid": f"{lang}wiki",
        "lang": lang,
        "case": "first-letter",
        "linktrail": f"/^([{_TRAILS[lang]}]+)(.*)$/sDu",
    }
    namespaces = {key: {"id": key, "*": name} for key, name in _NAMESPACES[lang].items()}
    return json.dumps({"query": {"general": general, "namespaces": namespaces}}, ensure_ascii=False, indent=1)


def _sitelinks(things: Sequence[Concept]) -> str:
    special = [
        {(lang, title) for lang, title in zip(WIKI_LANGUAGES, row, strict=True) if title}
        for row in read_rows("sitelinks.txt")
    ]
    items = [set(thing.titles.items()).difference(*special) for thing in things] + special
    links = [(item, *link) for item, links in enumerate(items, 1) for link in sorted(links)]
    rows = ",\n".join(
        f"({row},{item},'{lang}wiki','{title}')" for row, (item, lang, title) in enumerate(links, 1)
    )
    return f"""\
-- MariaDB dump of a model-written table, for the graphtrans demo
--
-- Host: localhost    Database: wikidatawiki

CREATE TABLE `wb_items_per_site` (
  `ips_row_id` bigint(20) unsigned NOT NULL AUTO_INCREMENT,
  `ips_item_id` int(10) unsigned NOT NULL,
  `ips_site_id` varbinary(32) NOT NULL,
  `ips_site_page` varbinary(310) NOT NULL,
  PRIMARY KEY (`ips_row_id`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;

INSERT INTO `wb_items_per_site` VALUES
{rows};
"""


def _word_list(source: str, target: str, concepts: Sequence[Concept]) -> str:
    """Without POS or senses, so nothing in it tells the two meanings of `can` apart."""
    pairs = {
        (one.word, other.word)
        for concept in concepts
        for one, other in product(concept.names[source], concept.names[target])
    }
    return "".join(f"{one}\t{other}\n" for one, other in [(source, target), *sorted(pairs)])
