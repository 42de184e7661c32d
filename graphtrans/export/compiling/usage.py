"""What the workspace's tables say of each word of a language: how common it is, and how it is written."""

from typing import NamedTuple

import polars as pl

from graphtrans.embeddings.vectors import has_vectors, open_vectors
from graphtrans.graph.dictionaries import DICTIONARIES
from graphtrans.graph.tables import WIKIS
from graphtrans.graph.titles import name_of
from graphtrans.graph.vocabulary import commonest_terms, scan_part
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.terms import normalise_column

MIN_USES = 3


class Usage(NamedTuple):
    uses: int = 0
    links: int = 0
    """In running text, as all the counts below: lists and tables capitalise every word."""
    capitalised: int = 0
    """How many of those links have a capital."""
    inside: int = 0
    """Links with the word as one of several."""
    capitalised_inside: int = 0
    spelling: str = ""
    """The commonest among its links; else as its vector's file has it."""
    article: str = ""
    """The normalised name of the article that it links to most."""
    named: str = ""
    """The articles that it links to with a capital, with | between them."""
    listed: str = ""
    """Its spelling in the dictionaries, in lower case if any has that; empty if none has the word."""
    pos: str = ""
    """Its tags in the dictionaries, with spaces between them."""


def read_usage(snapshot: Snapshot, lang: str, most: int | None) -> dict[str, Usage]:
    """The words that are used a few times or are in a dictionary, commonest first."""
    words = commonest_terms(snapshot, lang, most, MIN_USES).lazy()
    for other in (_embedded(snapshot, lang), _listed(snapshot, lang)):
        words = words.join(other, on="text", how="full", coalesce=True)
    words = words.with_columns(uses=pl.max_horizontal("uses", "count").fill_null(0))
    words = words.sort(-pl.col("uses"), "row", -pl.col("entries"), "text", nulls_last=True)
    words = words.head(most or 2**31).collect().lazy()
    anchors = scan_part(snapshot, "ANCHOR", WIKIS).filter(_of(lang), pl.col("prose_count") > 0)
    own = anchors.select("end", "spelling", "prose_count", text=_text(lang)).join(
        words, on="text", how="semi"
    )
    for other in (_linked(_streamed(own), lang), _streamed(_inside(anchors, lang))):
        words = words.join(other, on="text", how="left", maintain_order="left")
    words = words.with_columns(spelling=pl.coalesce("spelling", "embedded"))
    columns = [pl.col(name).fill_null(default) for name, default in Usage._field_defaults.items()]
    return {row[0]: Usage(*row[1:]) for row in words.select("text", *columns).collect().iter_rows()}


def read_redirects(snapshot: Snapshot, lang: str, articles: set[str]) -> dict[str, list[str]]:
    """Each article's other names. A redirect to a section names something else."""
    path = snapshot.folder(WIKIS) / "redirects" / f"{lang}.parquet" if WIKIS in snapshot else None
    if not (path and path.exists() and articles):
        return {}
    redirects = pl.scan_parquet(path, glob=False).filter(
        ~pl.col("to_section"), pl.col("final").is_in(articles)
    )
    names = _streamed(redirects).group_by("final").agg(name_of(pl.col("title")).unique().sort())
    return dict(names.collect().iter_rows())


def _streamed(rows: pl.LazyFrame) -> pl.LazyFrame:
    """Worked out now, without ever holding all of a wiki's anchors."""
    return rows.collect(engine="streaming").lazy()


def _of(lang: str, column: str = "start") -> pl.Expr:
    return pl.col(column).str.starts_with(f"{lang}:")


def _text(lang: str, column: str = "start") -> pl.Expr:
    return pl.col(column).str.strip_prefix(f"{lang}:")


def _has_capital() -> pl.Expr:
    return pl.col("spelling").str.contains(r"\p{Lu}")


def _embedded(snapshot: Snapshot, lang: str) -> pl.LazyFrame:
    schema = {"text": pl.String, "count": pl.Int64, "embedded": pl.String}
    vectors = open_vectors(snapshot, lang) if has_vectors(snapshot, lang) else None
    columns = [vectors.words, vectors.counts, vectors.spellings] if vectors else None
    return pl.LazyFrame(columns, schema, orient="col").with_row_index("row")


def _listed(snapshot: Snapshot, lang: str) -> pl.LazyFrame:
    tags = pl.col("target_pos")
    return (
        scan_part(snapshot, "TRANSLATES", DICTIONARIES)
        .filter(pl.col("lang") == lang)
        .group_by(text=_text(lang, "end"))
        .agg(
            listed=pl.col("spelling").sort_by(_has_capital(), "spelling").first(),
            pos=tags.filter(tags != "").unique().sort(),
            entries=pl.len().cast(pl.Int64),
        )
        .with_columns(pl.col("pos").list.join(" "))
    )


def _linked(anchors: pl.LazyFrame, lang: str) -> pl.LazyFrame:
    links, named = pl.col("prose_count"), _text(lang, "end").filter(_has_capital())
    return (
        anchors.sort("prose_count", "end", descending=True)
        .with_columns(capitalised=links * _has_capital())
        .group_by("text")
        .agg(pl.sum("capitalised"), pl.first("spelling", "end"), links=links.sum(), named=named)
        .with_columns(
            pl.col("named").list.join("|"), article=normalise_column(name_of(_text(lang, "end")), lang)
        )
    )


def _inside(anchors: pl.LazyFrame, lang: str) -> pl.LazyFrame:
    """`Ernest Shackleton` shows how Shackleton is written, which is seldom linked alone."""
    return (
        anchors.filter(pl.col("spelling").str.contains(" ", literal=True))
        .select("prose_count", pl.col("spelling").str.split(" "))
        .explode("spelling")
        .group_by("spelling")
        .agg(inside=pl.sum("prose_count"))
        .with_columns(capitalised_inside=pl.col("inside") * _has_capital())
        .group_by(text=normalise_column(pl.col("spelling"), lang))
        .agg(pl.sum("inside", "capitalised_inside"))
    )
