"""From a batch of pages to its rows of the tables pages, anchors, langlinks, uses and corpus."""

import polars as pl

from graphtrans_loaders.limits import MAX_TERM_LENGTH
from graphtrans_loaders.wiki.links import link_pattern, parse_links
from graphtrans_loaders.wiki.markup import linkable
from graphtrans_loaders.wiki.prose import corpus_tables, text_lines
from graphtrans_loaders.wiki.site import Site
from graphtrans_loaders.wiki.tables import Batch
from graphtrans_loaders.wiki.titles import foreign_articles, parse_targets

# The magic word normally sits in a template, so without page_props we go by the templates' usual names.
_DISAMBIGUATION_TEMPLATES = {
    "ca": "desambiguació",
    "cs": "rozcestník(?: - [^{}|]*)?",
    "da": "flertydig",
    "de": "begriffsklärung",
    "en": "dab|disamb|geodis|hndis|(?:place name|human name|school|airport|species latin name) disambiguation",
    "eo": "apartigilo",
    "es": "desambiguación|des",
    "fi": "täsmennyssivu",
    "fr": "homonymie(?: de [^{}|]*)?|patronymie|toponymie",
    "hr": "razdvojba",
    "hu": "egyért",
    "it": "disambigua",
    "ja": "aimai|曖昧さ回避",
    "nl": "dp|dpintro",
    "no": "peker",
    "pl": "ujednoznacznienie",
    "pt": "desambiguação",
    "ro": "dezambiguizare",
    "ru": "неоднозначность|многозначность|список однофамильцев",
    "sl": "razločitev",
    "sr": "вишезначна одредница",
    "sv": "förgrening|gren",
    "tr": "anlam ayrımı",
    "uk": "неоднозначність",
}


def _disambiguation(lang: str) -> str:
    local = _DISAMBIGUATION_TEMPLATES.get(lang, "disambig")
    return rf"__DISAMBIG__|\{{\{{\s*(?i:disambig|disambiguation|{local})\s*[|}}]"


def redirects_resolved(pages: pl.DataFrame, site: Site) -> pl.DataFrame:
    """The pages with `redirect` a title or null, less the redirects that leave this wiki's articles."""
    text, named = pl.col("text"), pl.col("redirect")
    words = "|".join(pl.escape_regex(word) for word in site.redirect_words)
    is_redirect = named.is_not_null() | text.str.contains(rf"^\s*(?i:{words})\s*:?\s*\[\[")
    linked = pl.when(is_redirect).then(text).str.extract(r"\[\[([^\[\]|\n]+)")
    found = pages.select(
        is_redirect=is_redirect, target=pl.coalesce(named.replace("", None), linked), link=linked
    )
    targets = parse_targets(found["target"], site)
    return pages.with_columns(
        redirect=targets["title"], redirect_section=found["link"].str.contains("#.").fill_null(False)
    ).filter(~found["is_redirect"] | ((targets["wiki"] == site.lang) & targets["title"].is_not_null()))


def _anchors(links: pl.DataFrame) -> pl.DataFrame:
    anchors = links.drop_nulls("text").group_by("text", "spelling", "title")
    return anchors.agg(pl.col("count", "prose_count").sum().cast(pl.Int64))


def _langlinks(found: pl.DataFrame, links: pl.DataFrame, site: Site) -> pl.DataFrame:
    foreign = links.filter(~pl.col("wiki").is_in([site.lang, "hidden", "other"]))
    rows = found.join(foreign, on="link", maintain_order="left").select(
        "page_id", "title", "section", lang="wiki"
    )
    rows = foreign_articles(rows).unique(["page_id", "lang"], keep="first", maintain_order=True)
    return rows.select("page_id", "lang", "title", "section")


def _distinct_links(found: pl.DataFrame, placed: pl.DataFrame, site: Site) -> pl.DataFrame:
    """Each distinct link, parsed and counted."""
    both = [
        found.select("link", count=1, prose_count=0),
        placed.select("link", count=0, prose_count="is_prose"),
    ]
    links = pl.concat(both, how="vertical_relaxed").group_by("link", maintain_order=True).sum()
    return links.hstack(parse_links(links["link"], site)).with_columns(
        # A link that is seen only once the templates are gone had one in it.
        text=pl.when(pl.col("count") > 0).then("text"),
        prose_count=pl.min_horizontal("count", "prose_count"),
    )


def article_tables(pages: pl.DataFrame, site: Site) -> Batch:
    """`pages` are those of the article namespace, from `redirects_resolved`."""
    text = pl.col("text")
    pages = pages.with_columns(
        linkable(pl.when(pl.col("redirect").is_null()).then(text).otherwise(pl.lit("")))
    )
    found = (
        pages.select("page_id", link=text.str.extract_all(link_pattern(site))).explode("link").drop_nulls()
    )
    lines = text_lines(pages, site)
    placed = lines.select("paragraph", "is_prose", link="links").explode("link").drop_nulls()
    links = _distinct_links(found, placed, site)
    is_too_long = text.str.len_chars() > MAX_TERM_LENGTH
    too_long = links.filter(is_too_long)["count"].sum()
    links = links.with_columns(text=pl.when(~is_too_long).then(text))
    tables = {
        "pages": pages.select(
            "page_id",
            "title",
            "redirect",
            "redirect_section",
            disambiguation=text.str.contains(_disambiguation(site.lang)),
        ),
        "anchors": _anchors(links),
        "langlinks": _langlinks(found, links, site),
        **corpus_tables(lines, placed.join(links, on="link", maintain_order="left"), site.lang),
    }
    redirects = pages["redirect"].count()
    counts = {
        "pages": len(pages) - redirects,
        "redirects": redirects,
        "links": int(tables["anchors"]["count"].sum()),
        "langlinks": len(tables["langlinks"]),
        "tokens": int(tables["uses"]["uses"].sum()),
        "long_anchors": int(too_long),
    }
    return Batch(tables, counts)
