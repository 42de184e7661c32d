"""Joins sitelinks and language links into weighted edges between articles."""

from collections.abc import Mapping

import polars as pl

from graphtrans.graph.titles import Titles
from graphtrans.workspace.inputs import inputs, scan_input_table
from graphtrans.workspace.snapshot import Snapshot

# Each of these makes two articles less than equivalent, and multiplies the weight of their edge.
THROUGH_REDIRECT = 0.5
TO_SECTION = 0.25
DISAMBIGUATION = 0.3
AGAINST_WIKIDATA = 0.2


def counterparts(snapshot: Snapshot, titles: Mapping[str, Titles], one: str, other: str) -> pl.LazyFrame:
    """`one`, `other` (titles) and `weight`: each linked pair of articles once, from whichever side it came."""
    by_item = _sitelinks(snapshot, titles[one], one).join(
        _sitelinks(snapshot, titles[other], other), on="item"
    )
    edges = pl.concat(
        [
            by_item.select(one="title", other="title_right", weight=1.0, wikidata=True),
            _langlinks(snapshot, titles[one], one, other).select(
                one="own", other="title", weight="weight", wikidata=False
            ),
            _langlinks(snapshot, titles[other], other, one).select(
                one="title", other="own", weight="weight", wikidata=False
            ),
        ]
    )
    for column, lang in (("one", one), ("other", other)):
        marked = titles[lang].pages.filter("disambiguation").collect()["title"].implode()
        edges = titles[lang].resolve(edges, column)
        edges = edges.with_columns(
            pl.col("weight")
            * pl.when("to_section").then(TO_SECTION).when("redirected").then(THROUGH_REDIRECT).otherwise(1.0)
            * pl.when(pl.col(column).is_in(marked)).then(DISAMBIGUATION).otherwise(1.0)
        ).drop("redirected", "to_section")
    pairs = edges.group_by("one", "other").agg(pl.max("weight"), pl.any("wikidata"))
    listed = pl.col("wikidata")
    contradicted = ~listed & (listed.any().over("one") | listed.any().over("other"))
    weight = pl.col("weight") * pl.when(contradicted).then(AGAINST_WIKIDATA).otherwise(1.0)
    return pairs.select("one", "other", weight=weight)


def _sitelinks(snapshot: Snapshot, titles: Titles, lang: str) -> pl.LazyFrame:
    listed = scan_input_table(snapshot, inputs(snapshot), "sitelinks", item=int, lang=str, title=str)
    own = scan_input_table(snapshot, inputs(snapshot, lang=lang), "items", page_id=int, item=int)
    tables = [listed.filter(lang=lang), own.join(titles.pages, on="page_id")]
    return pl.concat(table.select("item", "title") for table in tables)


def _langlinks(snapshot: Snapshot, titles: Titles, lang: str, other: str) -> pl.LazyFrame:
    names = inputs(snapshot, lang=lang)
    links = scan_input_table(snapshot, names, "langlinks", page_id=int, lang=str, title=str, section=bool)
    return (
        links.filter(pl.col("lang") == other, pl.col("title") != "")
        .join(titles.pages.select("page_id", own="title"), on="page_id")
        .with_columns(weight=pl.when("section").then(TO_SECTION).otherwise(1.0))
    )
