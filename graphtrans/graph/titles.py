"""What one wiki's inputs say about its titles: which page has which, and where redirects end."""

from dataclasses import dataclass

import polars as pl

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

    def resolve(self, rows: pl.LazyFrame, column: str) -> pl.LazyFrame:
        """Replaces a column's titles by the articles they lead to, and adds `redirected` and `to_section`."""
        return (
            rows.join(self.redirects, left_on=column, right_on="title", how="left")
            .with_columns(redirected=pl.col("to_section").is_not_null())
            .filter(~pl.col("redirected") | pl.col("final").is_not_null())
            .with_columns(pl.coalesce("final", column).alias(column), pl.col("to_section").fill_null(False))
            .drop("final")
        )


def name_of(title: pl.Expr) -> pl.Expr:
    """A title less its closing bracket: Slaap for Slaap (rust)."""
    return title.str.replace(BRACKETED, "${1}")


def read_titles(snapshot: Snapshot, lang: str) -> Titles:
    names = inputs(snapshot, lang=lang)

    def table(name: str, **columns: type) -> pl.LazyFrame:
        return scan_input_table(snapshot, names, name, page_id=int, **columns)

    dumped = table("pages", title=str, redirect=str, redirect_section=bool, disambiguation=bool)
    pages = pl.concat([dumped.select("page_id", "title"), table("titles", title=str)])
    marked = pl.concat([dumped.filter("disambiguation").select("page_id"), table("disambiguations")])
    pages = (
        pages.unique("page_id", keep="first")
        .join(marked.unique().with_columns(disambiguation=True), on="page_id", how="left")
        .with_columns(pl.col("disambiguation").fill_null(False))
        .collect()
        .lazy()
    )
    from_table = table("redirects", title=str, section=bool).select(
        "page_id", final="title", to_section="section"
    )
    from_dump = dumped.drop_nulls("redirect").select(
        "page_id", final="redirect", to_section="redirect_section"
    )
    redirects = pl.concat([from_table, from_dump]).join(pages, on="page_id", maintain_order="left")
    hops = redirects.select("title", "final", pl.col("to_section").fill_null(False)).unique(
        "title", keep="first"
    )
    return Titles(pages, _follow_chains(hops.collect()).lazy())


def _follow_chains(hops: pl.DataFrame) -> pl.DataFrame:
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
