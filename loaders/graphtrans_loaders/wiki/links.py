"""Finds the links in wikitext, and the title and label of each."""

import polars as pl

from graphtrans_loaders.tokens import unmarked
from graphtrans_loaders.wiki.columns import UNUSUAL, natively, normalised, unescaped, where
from graphtrans_loaders.wiki.markup import OPAQUE, unformatted
from graphtrans_loaders.wiki.site import Site
from graphtrans_loaders.wiki.titles import parse_targets


def link_pattern(site: Site) -> str:
    """A link without another inside, and the letters that join it. Any `[[` ends a search: time is linear."""
    return site.prefix + r"\[\[[^\[\]|\n]+(?:\|(?:[^\[\]]|\[[^\[\]]*\])*)?\]\]" + site.trail


def _plain(labels: pl.Series) -> pl.Series:
    labels = natively(unmarked)(unescaped(natively(unformatted)(labels)))
    return labels.str.replace_all(r"[\s_]+", " ").str.strip_chars(" ").str.normalize("NFC")


def parse_links(links: pl.Series, site: Site) -> pl.DataFrame:
    """For each match of `link_pattern`: `wiki`, `title` and `section` of its target, and its label.

    `spelling` is the label as a reader sees it. `text` is that label as a term; it is null unless the link
    leads to an article of this wiki and its label is known without expanding a template.
    """
    before, rest = links.str.splitn("[[", 2).struct.unnest()
    trail = rest.str.extract(r"[^\]]*$", 0)
    inside = rest.str.strip_suffix(trail).str.strip_suffix("]]")
    target, label = inside.str.splitn("|", 2).struct.unnest()
    spelling = before + label.fill_null(target.str.strip_chars_start(" :")) + trail
    spelling = where(spelling, f"''|[<&_]|  |^ | $|{UNUSUAL}", _plain)
    is_anchor = (
        (pl.col("wiki") == site.lang)
        & pl.col("title").is_not_null()
        & ~pl.col("spelling").str.contains(rf"^$|\{{\{{|{OPAQUE}")
    )
    parsed = parse_targets(target, site).with_columns(spelling=spelling, text=normalised(spelling, site.lang))
    return parsed.with_columns(text=pl.when(is_anchor).then("text"))
