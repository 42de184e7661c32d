"""Derives terms, articles, anchors and interwiki edges, with their weights, from all wiki inputs."""

from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from graphtrans.graph.interwiki import counterparts
from graphtrans.graph.shards import Shards, on_disk, size_of
from graphtrans.graph.tables import WIKIS, write_table
from graphtrans.graph.titles import Titles, name_of, read_titles
from graphtrans.workspace.change import Change
from graphtrans.workspace.inputs import inputs, scan_input_table, wiki_inputs, wiki_languages
from graphtrans_loaders.limits import MAX_TERM_LENGTH
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.wiki.columns import normalised

TITLE_WEIGHT = 0.5
"""An article's title counts as half a link."""

LOWER_CASE_VOTES = 3
"""Common words get a capital in lists and at the start of a sentence, while names seldom lose theirs."""

MIN_USES = 5
"""A word that is never an anchor becomes a term from this many uses in running text."""


def derive_wikis(change: Change, reporter: Reporter) -> None:
    """Besides the graph's tables, the part keeps `redirects/<lang>.parquet` (title, final, to_section)."""
    languages = wiki_languages(change)
    if not languages:
        change.remove(WIKIS)
        return
    folder = change.create(
        WIKIS, {"languages": languages, "interwiki": {}, "counts": {}}, wiki_inputs(change)
    )
    meta = change.meta(WIKIS)
    (folder / "redirects").mkdir()
    with (
        reporter.task("Weighing links", len(languages) + 1) as advance,
        TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as scratch,
    ):
        titles = {lang: read_titles(change, lang, Path(scratch, f"titles {lang}")) for lang in languages}
        linked: dict[str, list[pl.LazyFrame]] = {lang: [] for lang in languages}
        for one, other in combinations(languages, 2):
            pairs = on_disk(counterparts(change, titles, one, other), Path(scratch, f"pairs {one} {other}"))
            _write_interwiki(folder, pairs, one, other)
            meta["interwiki"][f"{one} {other}"] = size_of(pairs)
            linked[one].append(pairs.select(title="one"))
            linked[other].append(pairs.select(title="other"))
        advance(1)
        for lang in languages:
            meta["counts"][lang] = _write_language(
                change, folder, Path(scratch), lang, titles[lang], linked[lang]
            )
            advance(1)
    sizes = [f"{lang} {n['articles']:,} articles, {n['links']:,} links" for lang, n in meta["counts"].items()]
    meta["summary"] = "; ".join([*sizes, f"{sum(meta['interwiki'].values()):,} interwiki links"])


def _id(lang: str, column: str) -> pl.Expr:
    return pl.lit(f"{lang}:") + pl.col(column)


def _write_interwiki(folder: Path, pairs: pl.LazyFrame, one: str, other: str) -> None:
    edges = pairs.select("weight", start=_id(one, "one"), end=_id(other, "other"))
    write_table(folder, "INTERWIKI", edges, f"{one} {other}")
    write_table(folder, "INTERWIKI", edges.rename({"start": "end", "end": "start"}), f"{other} {one}")


def _write_language(
    change: Change, folder: Path, scratch: Path, lang: str, titles: Titles, linked: list[pl.LazyFrame]
) -> dict[str, int]:
    """In two rounds: what needs all of an article's anchors, and then what needs all of a term's."""
    names = inputs(change, lang=lang)
    seen = scan_input_table(
        change, names, "anchors", text=str, spelling=str, title=str, count=int, prose_count=int
    )
    uses = scan_input_table(change, names, "uses", text=str, uses=int)
    pages = (
        titles.resolve(titles.pages, "title").filter(~pl.col("redirected")).select("title", "disambiguation")
    )
    named = pl.concat([pages, *(rows.with_columns(disambiguation=False) for rows in linked)])
    shards = Shards(scratch / f"shards {lang}", size_of(seen) + size_of(named))
    own, counts, weighed = {"lang": pl.lit(lang)}, {"articles": 0, "links": 0}, []

    resolved = titles.resolve(seen, "title").drop("redirected", "to_section")
    for number, (links, articles) in enumerate(shards.split("title", resolved, named)):
        links = _count_links(links).collect().lazy()
        articles = pl.concat([articles, links.select("title", disambiguation=False)])
        articles = articles.group_by("title").agg(pl.max("disambiguation")).collect().lazy()
        write_table(
            folder, "Article", articles.with_columns(id=_id(lang, "title"), **own), f"{lang} {number:04}"
        )
        weighed.append(shards.keep(_weigh(links, articles.select("title"), lang)))
        counts["articles"] += size_of(articles)
        counts["links"] += links.select(pl.sum("count")).collect().item()

    for number, (anchors, used) in enumerate(shards.split("text", pl.concat(weighed), uses)):
        terms = _terms(anchors, used).with_columns(id=_id(lang, "text"), **own)
        write_table(folder, "Term", terms, f"{lang} {number:04}")
        share = pl.col("weight") / pl.sum("weight").over("text")
        edges = anchors.with_columns(start=_id(lang, "text"), end=_id(lang, "title"), p_article=share)
        write_table(folder, "ANCHOR", edges, f"{lang} {number:04}")
    titles.redirects.drop_nulls("final").sink_parquet(folder / "redirects" / f"{lang}.parquet")
    return counts


def _count_links(seen: pl.LazyFrame) -> pl.LazyFrame:
    """A row a term and article, spelled as most of those links are, with a bias towards lower case."""
    counts = pl.sum("count", "prose_count")
    votes = pl.col("count") * pl.when(pl.col("spelling") == pl.col("text")).then(LOWER_CASE_VOTES).otherwise(
        1
    )
    spelled = seen.group_by("text", "title", "spelling").agg(counts).sort(votes, "spelling", descending=True)
    return spelled.group_by("text", "title").agg(counts, pl.first("spelling"))


def _weigh(links: pl.LazyFrame, articles: pl.LazyFrame, lang: str) -> pl.LazyFrame:
    """Adds the titles as weak anchors, and each anchor's share of its article and its rank there."""
    titles = articles.select("title", name=name_of(pl.col("title"))).collect()
    names = titles.with_columns(text=normalised(titles["name"], lang)).lazy()
    names = names.filter(pl.col("text").str.len_chars() <= MAX_TERM_LENGTH)
    weight = pl.col("count") + TITLE_WEIGHT * pl.col("name").is_not_null()
    place = pl.int_range(pl.len())
    first = pl.when(pl.col("title").ne_missing(pl.col("title").shift())).then(place).forward_fill()
    return (
        links.join(names, on=["text", "title"], how="full", coalesce=True)
        .with_columns(pl.col("count", "prose_count").fill_null(0), spelling=pl.coalesce("spelling", "name"))
        .with_columns(weight=weight)
        .sort("title", "weight", "text", descending=[False, True, False])
        .with_columns(place=place, first=first)
        .with_columns(
            p_term=pl.col("weight") / pl.sum("weight").over("first"),
            rank=pl.col("place") - pl.col("first") + 1,
        )
        .drop("name", "place", "first")
    )


def _terms(anchors: pl.LazyFrame, uses: pl.LazyFrame) -> pl.LazyFrame:
    """An anchor with punctuation is no token of the text, but is used at least as often as it is linked there."""
    linked = anchors.select("text", "prose_count", links="count", is_anchor=True)
    return (
        pl.concat([linked, uses], how="diagonal")
        .group_by("text")
        .agg(pl.sum("links", "prose_count", "uses"), pl.any("is_anchor"))
        .filter(pl.col("is_anchor") | (pl.col("uses") >= MIN_USES))
        .filter(pl.col("text").str.len_chars() <= MAX_TERM_LENGTH)
        .select("text", "links", uses=pl.max_horizontal("uses", "prose_count"))
    )
