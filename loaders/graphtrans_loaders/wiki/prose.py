"""Running text for the embeddings: paragraphs of tokens, in which an anchor is one token."""

import numpy as np
import polars as pl
import pyarrow as pa

from graphtrans_loaders.tokens import STOP, sentences, token_lists
from graphtrans_loaders.wiki.columns import natively, normalised, unescaped, where
from graphtrans_loaders.wiki.links import link_pattern
from graphtrans_loaders.wiki.markup import LINK, running_text, unformatted, untagged
from graphtrans_loaders.wiki.site import Site

_ANCHOR_TOKEN = pl.col("text").str.replace_all(" ", "_", literal=True)
_IS_WORD = ~pl.col("text").str.contains(f"^{STOP}?$")

_NOT_TEXT = r"^\s*(?:$|[|!={}]|----|__[A-Z])"
_LIST_ITEM = "^[*#:;]"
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
        links=text.str.extract_all(link), text=text.str.replace_all(link, f" {LINK} ")
    )
    item = pl.when("is_item").then(text)
    is_sentence = item.str.contains(_SENTENCE) & ~item.str.contains("]", literal=True)  # no external link
    return lines.filter(is_prose | is_sentence).with_columns(untagged(text))


def _tokens(words: pl.Series, lang: str) -> pl.Series:
    words = unescaped(where(words, "''|<", natively(unformatted)))
    return natively(lambda text: token_lists(text, lang).list.join(" "))(words)


def word_tokens(words: pl.Series, lang: str) -> pl.Series:
    """Each word's tokens, joined by spaces. Most are letters and a comma or stop, and need no tokeniser."""
    bare = words.str.strip_chars('(),;:"')
    rows = (~bare.str.contains(r"^[A-Za-zÀ-ÖØ-öø-ſЁА-яё]{4,}\.?$")).arg_true()
    plain = normalised(bare.clone().scatter(rows, ""), lang).str.replace(".", " .", literal=True)
    return plain.scatter(rows, _tokens(words.gather(rows), lang))


def _link_tokens(links: pl.DataFrame, lang: str) -> pl.Series:
    """An anchor is one token. Other links leave the words of their label, or nothing."""
    tokens = links.select(_ANCHOR_TOKEN).to_series()
    rows = (tokens.is_null() & links["wiki"].is_in([lang, "other"])).arg_true()
    return tokens.scatter(rows, _tokens(links["spelling"].gather(rows), lang)).fill_null("")


def _buffers(texts: pa.Array) -> tuple[np.ndarray, pa.Buffer]:
    """Arrow keeps texts end to end in one buffer, so cutting them anew takes only other offsets."""
    _, offsets, data = texts.buffers()
    return np.frombuffer(offsets, np.int64, len(texts) + 1), data


def _cut(offsets: np.ndarray, data: pa.Buffer) -> pa.Array:
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), data)


def _words(texts: pa.Array) -> tuple[pl.Series, np.ndarray, np.ndarray]:
    """The distinct words of texts that end in a space, the number of each word in turn, and each text's start.

    A word keeps the space after it.
    """
    offsets, data = _buffers(texts)
    bounds = np.append(0, np.flatnonzero(np.frombuffer(data, np.uint8, offsets[-1]) == ord(" ")) + 1)
    encoded = _cut(bounds, data).dictionary_encode()
    numbers = encoded.indices.to_numpy(zero_copy_only=False, writable=True)
    return pl.Series(encoded.dictionary).str.strip_suffix(" "), numbers, np.searchsorted(bounds, offsets)


def _uses(pieces: pa.Array, counts: np.ndarray) -> pl.DataFrame:
    """From how often each piece of text stands in the corpus to how often each of their tokens does."""
    tokens, numbers, starts = _words(pieces)
    uses = np.bincount(numbers, np.repeat(counts, np.diff(starts)), len(tokens)).astype(np.int64)
    rows = pl.DataFrame({"text": tokens, "uses": uses}).filter(pl.col("uses") > 0, _IS_WORD)
    return rows.with_columns(pl.col("text").str.replace_all("_", " ", literal=True))


def _paragraphs(lines: pl.DataFrame, starts: np.ndarray, pieces: pa.Array) -> pl.DataFrame:
    """Joins the text's pieces; `starts` has the place of each line's first among them."""
    firsts = lines["paragraph"].is_first_distinct().arg_true()
    offsets, data = _buffers(pieces)
    joined = _cut(offsets[np.append(starts[firsts.to_numpy()], len(pieces))], data)
    text = natively(sentences)(pl.Series(joined))
    return lines.select("paragraph", "page_id")[firsts].with_columns(text=text).filter(text != "")


def corpus_tables(lines: pl.DataFrame, links: pl.DataFrame, lang: str) -> dict[str, pl.DataFrame]:
    """`corpus` and `uses`. `links` has the parsed link for each place that the lines hold, in order.

    Only distinct words are tokenised, a seventh of all. The text is then put together from those pieces.
    """
    words, order, starts = _words((lines["text"] + " ").rechunk().to_arrow())
    tokens = pl.concat([word_tokens(words, lang), _link_tokens(links, lang)])
    pieces = (tokens + " ").zip_with(tokens != "", tokens).rechunk().to_arrow()
    if len(links):
        order[order == words.index_of(LINK)] = np.arange(len(words), len(pieces))

    anchors = links.filter(_IS_WORD).with_columns(anchors=_ANCHOR_TOKEN, titles="title")
    anchors = anchors.group_by("paragraph").agg("anchors", "titles")
    corpus = _paragraphs(lines, starts, pieces.take(order))
    corpus = corpus.join(anchors, on="paragraph", how="left", maintain_order="left").drop("paragraph")
    return {
        "corpus": corpus.with_columns(pl.col("anchors", "titles").fill_null([])),
        "uses": _uses(pieces, np.bincount(order, minlength=len(pieces))),
    }
