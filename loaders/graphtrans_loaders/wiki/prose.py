"""Running text for the embeddings: paragraphs of tokens, in which an anchor is one token."""

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from graphtrans_loaders.tokens import STOP, sentences, token_lists
from graphtrans_loaders.wiki.links import link_pattern
from graphtrans_loaders.wiki.markup import running_text, unformatted, untagged
from graphtrans_loaders.wiki.site import Site
from graphtrans_loaders.wiki.titles import unescaped, where

_LINK = "\x01"
"""Holds a link's place among the words; XML cannot contain it."""

_NOT_TEXT = r"^\s*(?:$|[|!={}]|----|__[A-Z])"
_LIST_ITEM = r"^\s*[*#:;]"
# Most list items are names, dates or references. One with a run of plain lower-case words is a sentence.
_SENTENCE = r"(?:\s\p{Ll}[\p{Ll}'’]*,?){5}"


def text_lines(articles: pl.DataFrame, site: Site) -> pl.DataFrame:
    """The lines of `linkable` text that are read as text: page_id, paragraph, is_prose, links, text."""
    text, is_prose, link = pl.col("text"), pl.col("is_prose"), link_pattern(site)
    lines = articles.select("page_id", running_text(text, site).str.split("\n")).explode("text")
    lines = lines.with_columns(is_item=text.str.contains(_LIST_ITEM))
    lines = lines.with_columns(is_prose=~pl.col("is_item") & ~text.str.contains(_NOT_TEXT))
    goes_on = is_prose & is_prose.shift(1) & (pl.col("page_id") == pl.col("page_id").shift(1))
    lines = lines.with_columns(paragraph=(~goes_on.fill_null(False)).cum_sum())
    lines = lines.filter(is_prose | pl.col("is_item")).with_columns(
        links=text.str.extract_all(link), text=text.str.replace_all(link, f" {_LINK} ")
    )
    is_sentence = pl.when("is_item").then(text).str.contains(_SENTENCE)
    return lines.filter(is_prose | is_sentence).with_columns(untagged(text))


def _tokens(words: pl.Series, lang: str) -> pl.Series:
    words = where(words, "''|<", lambda some: pl.select(unformatted(pl.lit(some))).to_series())
    return pl.select(token_lists(pl.lit(unescaped(words)), lang).list.join(" ")).to_series()


def _link_tokens(links: pl.DataFrame, lang: str) -> pl.Series:
    """An anchor is one token. Other links leave the words of their label, or nothing."""
    tokens = links["text"].str.replace_all(" ", "_", literal=True)
    rows = (tokens.is_null() & links["wiki"].is_in([lang, "other"])).arg_true()
    return tokens.scatter(rows, _tokens(links["spelling"].gather(rows), lang)).fill_null("")


def _uses(pieces: pl.Series, counts: np.ndarray) -> pl.DataFrame:
    text = pl.col("text")
    tokens = pl.DataFrame({"text": pieces.str.split(" "), "uses": counts}).filter(pl.col("uses") > 0)
    uses = tokens.explode("text").group_by(text.str.replace_all("_", " ", literal=True)).sum()
    return uses.filter(~text.str.contains(f"^{STOP}?$"))


def corpus_tables(lines: pl.DataFrame, links: pl.DataFrame, lang: str) -> dict[str, pl.DataFrame]:
    """`corpus` and `uses`. `links` has the parsed link for each place that the lines hold, in order.

    Only distinct words are tokenised: they are a seventh of all.
    """
    split = pc.ascii_split_whitespace(lines["text"].rechunk().to_arrow())
    encoded = split.values.dictionary_encode()
    words = pl.Series(encoded.dictionary)
    pieces = pl.concat([_tokens(words, lang), _link_tokens(links, lang)], rechunk=True)
    order = encoded.indices.to_numpy(zero_copy_only=False, writable=True)
    if len(links):
        order[order == words.index_of(_LINK)] = np.arange(len(words), len(pieces))

    firsts = lines["paragraph"].is_first_distinct().arg_true()
    offsets = np.append(split.offsets.to_numpy()[firsts.to_numpy()], len(order))
    spaced = pl.select(pl.when(pieces != "").then(pieces + " ").otherwise(pl.lit(""))).to_series().to_arrow()
    joined = pc.binary_join(
        pa.LargeListArray.from_arrays(offsets, spaced.take(order)), pa.scalar("", spaced.type)
    )
    paragraphs = lines[firsts].select("paragraph", "page_id", text=sentences(pl.lit(pl.Series(joined))))

    anchors = links.drop_nulls("text").group_by("paragraph", maintain_order=True)
    anchors = anchors.agg(anchors=pl.col("text").str.replace_all(" ", "_", literal=True), titles="title")
    corpus = paragraphs.join(anchors, on="paragraph", how="left", maintain_order="left").drop("paragraph")
    return {
        "corpus": corpus.filter(pl.col("text") != "").with_columns(pl.col("anchors", "titles").fill_null([])),
        "uses": _uses(pieces, np.bincount(order, minlength=len(pieces))),
    }
