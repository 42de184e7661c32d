"""What one wiki's inputs say about its titles: which page has which, and where redirects end."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from graphtrans.graph.shards import Shards, on_disk, size_of
from graphtrans.workspace.inputs import inputs, scan_input_table
from graphtrans.workspace.snapshot import Snapshot

BRACKETED = r"(.) \([^()]*\)$"
_DOUBLINGS = 5  # follows chains of 32 redirects; what still redirects after that is a loop


@dataclass(frozen=True)
class Titles:
    pages: pl.LazyFrame
    """page_id, title, disambiguation"""
    redirects: pl.LazyFrame
    """title, final (null in a loop), to_section"""
    shards: Shards | None = None
    """If there are too many redirects for one join."""

    def resolve(self, rows: pl.LazyFrame, column: str) -> pl.LazyFrame:
        """Replaces a column's titles by the articles they lead to, and adds `redirected` and `to_section`."""
        join = partial(pl.LazyFrame.join, on=column, how="left")
        tables = rows, self.redirects.rename({"title": column})
        return (
            (self.shards.apply(join, column, *tables) if self.shards else join(*tables))
            .with_columns(redirected=pl.col("to_section").is_not_null())
            .filter(~pl.col("redirected") | pl.col("final").is_not_null())
            .with_columns(pl.coalesce("final", column).alias(column), pl.col("to_section").fill_null(False))
            .drop("final")
        )


def name_of(title: pl.Expr) -> pl.Expr:
    """A title less its closing bracket: Slaap for Slaap (rust)."""
    return title.str.replace(BRACKETED, "${1}")


def read_titles(snapshot: Snapshot, lang: str, scratch: Path) -> Titles:
    """The tables stay on disk, in the new folder `scratch`: English has 18 million titles."""
    names = inputs(snapshot, lang=lang)

    def table(name: str, **columns: type) -> pl.LazyFrame:
        return scan_input_table(snapshot, names, name, page_id=int, **columns)

    dumped = table("pages", title=str, redirect=str, redirect_section=bool, disambiguation=bool)
    named = pl.concat([dumped.select("page_id", "title"), table("titles", title=str)])
    marked = pl.concat([dumped.filter("disambiguation").select("page_id"), table("disambiguations")])
    from_table = table("redirects", title=str, section=bool).select(
        "page_id", final="title", to_section="section"
    )
    from_dump = dumped.drop_nulls("redirect").select(
        "page_id", final="redirect", to_section="redirect_section"
    )

    shards = Shards(scratch, size_of(named))
    pages = shards.apply(_pages, "page_id", named, marked, pl.concat([from_table, from_dump]))
    hops = pages.drop_nulls("final").select("title", "final", pl.col("to_section").fill_null(False))
    hops = shards.apply(lambda shard: shard.unique("title", keep="first"), "title", hops)
    redirects = on_disk(_follow_chains(hops, shards), scratch / "redirects")
    joins = Shards(scratch / "joins", size_of(redirects))
    return Titles(
        on_disk(pages.drop("final", "to_section"), scratch / "pages"),
        redirects,
        joins if joins.count > 1 else None,
    )


def _pages(named: pl.LazyFrame, marked: pl.LazyFrame, redirects: pl.LazyFrame) -> pl.LazyFrame:
    """A row a page. Of two inputs that disagree, the first is right."""
    return (
        named.unique("page_id", keep="first")
        .join(marked.unique().with_columns(disambiguation=True), on="page_id", how="left")
        .with_columns(pl.col("disambiguation").fill_null(False))
        .join(redirects.unique("page_id", keep="first"), on="page_id", how="left")
    )


def _follow_chains(hops: pl.LazyFrame, shards: Shards) -> pl.LazyFrame:
    """Bots mend double redirects, so those that are left, with the ones they lead to, fit in memory."""
    onward = hops.select(final="title", further="final", further_section="to_section")
    doubles = shards.apply(lambda own, others: own.join(others, on="final"), "final", hops, onward).collect()
    seconds = doubles.select(title="final", final="further", to_section="further_section")
    chains = pl.concat([doubles.select("title", "final", "to_section"), seconds]).unique("title")
    return pl.concat([hops.join(chains.lazy(), on="title", how="anti"), _to_their_ends(chains).lazy()])


def _to_their_ends(hops: pl.DataFrame) -> pl.DataFrame:
    for _ in range(_DOUBLINGS):
        onward = hops.select(final="title", further="final", further_section="to_section")
        joined = hops.join(onward, on="final", how="left")
        if joined["further"].null_count() == len(joined):
            return hops
        hops = joined.select(
            "title",
            final=pl.coalesce("further", "final"),
            to_section=pl.col("to_section") | pl.col("further_section").fill_null(False),
        )
    return hops.with_columns(final=pl.when(~pl.col("final").is_in(hops["title"].implode())).then("final"))
