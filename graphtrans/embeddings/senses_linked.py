"""Linked senses: a prototype for each article, from the contexts of all links to it, whatever their label."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from graphtrans.embeddings.arrays import Floats, Ints, blocks, unit
from graphtrans.embeddings.senses import VIEWS
from graphtrans.embeddings.senses_contexts import REACH, Weighing, near, wide
from graphtrans.embeddings.senses_text import Block, Reservoir, rows_of, vocabulary, words_of
from graphtrans.graph.shards import Shards, size_of
from graphtrans.graph.titles import Titles, name_of
from graphtrans.graph.wikis import TITLE_WEIGHT
from graphtrans.workspace.inputs import inputs, scan_input_table
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.terms import normalise_column

MOST_SENSES_A_WORD = 20
MOST_SENSES = 300_000
MOST_LINKS = 2_000_000
_MOST_WINDOWS = 1_200_000
_WINDOWS_A_LABEL = 100
LOOSE_LINK_RATE = 0.002
"""The links of a word that is linked less often than this say little about its other uses."""


def count_links(seen: pl.LazyFrame, titles: Titles, scratch: Path) -> pl.DataFrame:
    """text, title, count, prose_count and `capitalised`, of the links in prose, from a dump's `anchors` rows.

    Of a large wiki's pairs of text and title, only the most linked are kept.
    """
    has_capital = pl.col("spelling").str.contains(r"^\p{Lu}")
    resolved = titles.resolve(seen, "title").join(
        titles.pages.filter("disambiguation"), on="title", how="anti"
    )
    rows = resolved.select(
        "text", "title", "count", "prose_count", capitalised=pl.col("prose_count") * has_capital
    )
    kept = rows.clear().collect()
    for (shard,) in Shards(scratch, size_of(seen)).split("text", rows):
        counted = shard.group_by("text", "title").sum().filter(pl.col("count") > 0)
        kept = pl.concat([kept, counted.collect()])
        if len(kept) > MOST_LINKS:
            kept = kept.top_k(MOST_LINKS, by=["count", "text", "title"])
    return kept


def scan_anchors(snapshot: Snapshot, lang: str) -> pl.LazyFrame:
    columns = {"text": str, "spelling": str, "title": str, "count": int, "prose_count": int}
    return scan_input_table(snapshot, inputs(snapshot, lang=lang), "anchors", **columns)


@dataclass(frozen=True)
class Linked:
    senses: pl.DataFrame
    """text, name, share, prototype, count, prose_count, capitalised, pages, article_links, is_name, and the
    bounds among `windows` of its own label's (first, last) and of all its article's
    (article_first, article_last)."""
    prototypes: Floats
    """An article, a view, a dimension."""
    windows: Ints


class LinkedSenses:
    """Give it every block of the wiki's text, then call `finish`."""

    def __init__(
        self, links: pl.DataFrame, titles: Titles, weighing: Weighing, random: np.random.Generator
    ) -> None:
        self.weighing = weighing
        senses = _inventory(links, weighing)
        self.articles = senses.select("title").unique().sort("title").with_row_index("prototype")
        self.senses = senses.join(self.articles, on="title", maintain_order="left")
        labels = links.join(self.articles, on="title").sort("prototype", "text").with_row_index("key")
        self.labels = labels.select("text", "title", "prototype", "key")
        self.reservoir = Reservoir(_room(labels["count"].to_numpy()), REACH, random)
        self.pages = np.zeros((len(self.articles), len(weighing.centre)), np.float32)
        self.linking_pages = np.zeros(len(self.labels), np.int64)
        self.own_pages = (
            titles.pages.join(self.articles.lazy(), on="title").select("page_id", "prototype").collect()
        )
        leading_here = titles.redirects.join(
            self.articles.lazy(), left_on="final", right_on="title", how="semi"
        )
        self.redirects = leading_here.collect().lazy()

    def add(self, block: Block) -> None:
        seen = block.links.lazy()
        # A join indexes its right side, and a block has far fewer links than the wiki has redirects.
        redirects = self.redirects.join(seen, on="title", how="semi")
        links = Titles(pl.LazyFrame(), redirects).resolve(seen, "title").collect()
        links = links.join(self.labels, on=["text", "title"]).sort("start")
        keys, starts, ends = (links[name].to_numpy() for name in ("key", "start", "end"))
        self.reservoir.add(keys, block, starts, ends)
        links = links.with_columns(page_id=block.page_ids[links["paragraph"].to_numpy()])
        self.linking_pages += np.bincount(links.unique(["key", "page_id"])["key"], minlength=len(self.labels))
        self._add_pages(block, links.select("page_id", "prototype"))

    def _add_pages(self, block: Block, linking: pl.DataFrame) -> None:
        """What the pages that link to an article are about, and its own page."""
        firsts = np.flatnonzero(np.diff(block.page_ids, prepend=-1))
        topics = self.weighing.runs(block.rows, np.append(block.bounds[firsts], len(block.rows)))
        pages = pl.DataFrame({"page_id": block.page_ids[firsts]}).with_row_index("page")
        pairs = (
            pl.concat([linking, self.own_pages]).join(pages, on="page_id").unique().sort("prototype", "page")
        )
        articles, at = np.unique(pairs["prototype"].to_numpy(), return_inverse=True)
        self.pages[articles] += _summed(topics[pairs["page"].to_numpy()], at, len(articles))

    def finish(self) -> Linked:
        windows, sizes = self.reservoir.of(np.arange(len(self.labels))), self.reservoir.sizes
        labels = self.labels.with_columns(
            first=np.cumsum(sizes) - sizes, last=np.cumsum(sizes), pages=self.linking_pages
        )
        spans = labels.group_by("prototype").agg(article_first=pl.min("first"), article_last=pl.max("last"))
        senses = (
            self.senses.join(
                labels.select("text", "title", "first", "last", "pages"), on=["text", "title"], how="left"
            )
            .join(spans, on="prototype")
            .with_columns(
                pl.col("first", "last").fill_null(pl.col("article_first")), pl.col("pages").fill_null(0)
            )
            .rename({"title": "name"})
        )
        owners = np.repeat(labels["prototype"].to_numpy(), sizes)
        prototypes = np.empty((len(self.articles), len(VIEWS), self.pages.shape[1]), np.float16)
        for view, profile in (("wide", wide), ("near", near)):
            prototypes[:, VIEWS.index(view)] = self._means(windows, owners, profile(2 * REACH))
        prototypes[:, VIEWS.index("page")] = unit(self.pages)
        vectors = self.weighing.vectors
        title_rows = rows_of(words_of(self.articles["title"], vectors.lang), vocabulary(vectors))
        prototypes[:, VIEWS.index("title")] = self.weighing.runs(*title_rows)
        return Linked(senses, prototypes, windows)

    def _means(self, windows: Ints, owners: Ints, profile: Floats) -> Floats:
        sums = np.zeros_like(self.pages)
        for block in blocks(len(windows), sums.shape[1]):
            articles, at = np.unique(owners[block], return_inverse=True)
            sums[articles] += _summed(self.weighing.many(windows[block], profile), at, len(articles))
        return unit(sums)


def _summed(vectors: Floats, groups: Ints, size: int) -> Floats:
    ones = np.ones(len(groups), np.float32)
    sums: Floats = sparse.csr_array((ones, (groups, np.arange(len(groups)))), (size, len(groups))) @ vectors
    return sums


def _inventory(links: pl.DataFrame, weighing: Weighing) -> pl.DataFrame:
    """The senses of the words that lead to several articles, or that have a vector and are often linked to one."""
    vectors, text = weighing.vectors, pl.col("text")
    articles = links.group_by("title").agg(article_links=pl.sum("count"))
    names = articles.filter(pl.col("article_links") > 1).select(
        "title",
        text=normalise_column(name_of(pl.col("title")), vectors.lang),
        is_name=True,
    )
    uses = pl.DataFrame({"text": vectors.words, "uses": vectors.counts})
    weight = pl.col("count") + TITLE_WEIGHT * pl.col("is_name")
    is_ambiguous = (pl.col("count") > 0).sum().over("text") > 1
    return (
        links.join(names, on=["text", "title"], how="full", coalesce=True)
        .with_columns(
            pl.col("count", "prose_count", "capitalised").fill_null(0), pl.col("is_name").fill_null(False)
        )
        .join(uses, on="text", how="left")
        .with_columns(links=pl.sum("count").over("text"))
        .filter(is_ambiguous | (pl.col("links") > LOOSE_LINK_RATE * pl.col("uses")))
        .join(articles, on="title")
        .with_columns(share=weight / weight.sum().over("text"))
        .sort("links", "text", "share", "title", descending=[True, False, True, False])
        .filter(text.cum_count().over("text") <= MOST_SENSES_A_WORD)
        .head(MOST_SENSES)
        .drop("uses", "links")
    )


def _room(counts: Ints) -> Ints:
    """How many windows to keep of each label and article. In a large wiki the rarest labels get none."""
    most = _WINDOWS_A_LABEL
    while most > 8 and np.minimum(counts, most).sum() > _MOST_WINDOWS:
        most //= 2
    room: Ints = np.minimum(counts, most)
    order = np.argsort(-counts, kind="stable")
    room[order[np.cumsum(room[order]) > _MOST_WINDOWS]] = 0
    return room
