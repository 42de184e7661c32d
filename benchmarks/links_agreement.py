"""Compares the links that the loader finds with those that mwparserfromhell finds on the same pages.

A link agrees if both find it on the same page with the same title and the same label. mwparserfromhell only
parses, so MediaWiki's rules for titles and labels are applied to its links here, by code of their own.
"""

import argparse
import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import mwparserfromhell
import polars as pl
from mwparserfromhell.nodes import Comment, Tag, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from graphtrans_loaders.languages import fold
from graphtrans_loaders.wiki.dump import site_of
from graphtrans_loaders.wiki.links import link_pattern, parse_links
from graphtrans_loaders.wiki.markup import linkable
from graphtrans_loaders.wiki.pages import read_header, read_pages
from graphtrans_loaders.wiki.site import LANGUAGES, OTHER_SITES, Site

SAMPLE = Path(__file__).parents[2] / "shared" / "data" / "wikipedia"
UNPARSED = ("gallery", "imagemap", "timeline")
"""Tags whose content mwparserfromhell leaves as text."""

Link = tuple[str, str]


def our_links(pages: pl.DataFrame, site: Site) -> dict[int, Counter[Link]]:
    links = linkable(pl.col("text")).str.extract_all(link_pattern(site))
    found = pages.select("page_id", link=links).explode("link").drop_nulls()
    parsed = found.hstack(parse_links(found["link"], site)).drop_nulls("text")
    by_page: dict[int, Counter[Link]] = {page_id: Counter() for page_id in pages["page_id"]}
    for page_id, title, label in parsed.select("page_id", "title", "spelling").iter_rows():
        by_page[page_id][title, label] += 1
    return by_page


def tidy(text: str) -> str:
    text = re.sub("[\u200e\u200f\u202a-\u202e]", "", text).replace("_", " ")
    return unicodedata.normalize("NFC", " ".join(text.split()))


def article_title(target: str, site: Site) -> str | None:
    title = tidy(html.unescape(unquote(target))).removeprefix(":").strip()
    title = re.sub(rf"(?i)^(?:{site.lang}{'|w' * (site.lang == 'en')}) ?: ?", "", title).split("#")[0].strip()
    prefix = title.split(":")[0].strip().lower() if ":" in title else ""
    if prefix in site.namespaces or prefix in OTHER_SITES or fold(prefix) in LANGUAGES:
        return None
    if not title or re.search(r"[<>\[\]{}|\n]", title):
        return None
    return title if title[0] == "ß" else title[0].title() + title[1:]


def label_of(link: Wikilink, after: str, site: Site) -> str | None:
    """None if the label is blank, or needs a template or a formula."""
    code = link.title if link.text is None else link.text
    if code.filter_templates() or code.filter_tags(matches=lambda tag: tag.tag in ("math", "chem")):
        return None
    label = code.strip_code(collapse=False)
    if link.text is None:
        label = label.lstrip(" :")
    trail = re.match(site.trail, after)
    label = re.sub("''+|[\u00ad\u200b]", "", label + (trail[0] if trail else ""))
    return tidy(re.sub("(?<=[аеёиоуыэюяАЕИОУЭЮЯ])[\u0300\u0301]", "", label)) or None


def wikilinks(code: Wikicode) -> Iterator[tuple[Wikilink, str]]:
    """Each link at any depth, with the text that follows it."""
    nodes = [node for node in code.nodes if not isinstance(node, Comment)]
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        if isinstance(node, Wikilink):
            yield node, following.value if isinstance(following, Text) else ""
        for child in node.__children__():
            yield from wikilinks(child)


def their_links(code: Wikicode, site: Site) -> Counter[Link]:
    links: Counter[Link] = Counter()
    for link, after in wikilinks(code):
        target = "".join(str(node) for node in link.title.nodes if not isinstance(node, Comment))
        if (title := article_title(target, site)) and (label := label_of(link, after, site)):
            links[title, label] += 1
    return links


def kind_of(link: Link, finder: str, other: Counter[Link], code: Wikicode) -> str:
    """Why only one of the two found this link."""
    title, label = link
    if any(title == other_title for other_title, _ in other):
        return "same title, another label"
    if any(label == other_label for _, other_label in other):
        return "same label, another title"
    for tag in code.ifilter_tags(matches=lambda tag: isinstance(tag, Tag) and not tag.wiki_markup):
        if str(tag.tag).lower() in UNPARSED and title[1:] in str(tag):
            return f"only {finder}: inside `<{str(tag.tag).lower()}>`"
    return f"only {finder}: other"


def compare(lang: str, every: int) -> tuple[int, int, Counter[str], dict[str, list[str]]]:
    """The numbers of pages and of links that agree; the differences by kind, and examples."""
    siteinfo = next(SAMPLE.glob(f"{lang}wiki*siteinfo*"))
    count, agreed, kinds, examples = 0, 0, Counter[str](), dict[str, list[str]]()
    for dump in sorted(SAMPLE.glob(f"{lang}wiki*.bz2")):
        site = site_of(read_header(dump), lang, siteinfo)
        for batch, _ in read_pages(dump, lambda _: None):
            pages = batch.filter(pl.col("page_id") % every == 0, pl.col("redirect").is_null())
            found = our_links(pages, site)
            for page_id, text in pages.select("page_id", "text").iter_rows():
                code = mwparserfromhell.parse(text, skip_style_tags=True)
                ours, theirs = found[page_id], their_links(code, site)
                count, agreed = count + 1, agreed + (ours & theirs).total()
                sides = {"ours": ours - theirs, "theirs": theirs - ours}
                for finder, other in (("ours", "theirs"), ("theirs", "ours")):
                    for link in sides[finder].elements():
                        kinds[kind := kind_of(link, finder, sides[other], code)] += 1
                        examples.setdefault(kind, []).append(f"{lang} page {page_id}, {finder}: {link}")
    return count, agreed, kinds, examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=29, help="take the pages whose id is a multiple of this")
    parser.add_argument("--examples", type=int, default=0, help="show so many of each kind of difference")
    options = parser.parse_args()
    results = {lang: compare(lang, options.every) for lang in ("en", "fr", "ru")}
    rows = {
        "pages": [f"{pages:,}" for pages, *_ in results.values()],
        "links that both find": [f"{agreed:,}" for _, agreed, *_ in results.values()],
        "**share of the links that either finds**": [
            f"**{agreed / (agreed + kinds.total()):.2%}**" for _, agreed, kinds, _ in results.values()
        ],
    }
    for kind in sorted({kind for _, _, kinds, _ in results.values() for kind in kinds}):
        rows[kind] = [str(kinds[kind]) for _, _, kinds, _ in results.values()]
    print("| | " + " | ".join(results) + " |\n|---|---|---|---|")
    for name, cells in rows.items():
        print(f"| {name} | " + " | ".join(cells) + " |")
    for *_, examples in results.values():
        for kind, found in examples.items():
            for example in found[:: max(1, len(found) // max(1, options.examples))][: options.examples]:
                print(f"{kind}: {example}")


if __name__ == "__main__":
    main()
