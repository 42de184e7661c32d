"""Links held out from the Wikipedia sample, a whole page at a time, and senses that have not seen those pages."""

import html
import re
from pathlib import Path

import harness
import numpy as np
import polars as pl

from graphtrans.api.embed import embed
from graphtrans.api.handle import Handle
from graphtrans.api.load import load
from graphtrans.embeddings.senses import Senses
from graphtrans.embeddings.senses_building import wiki_paragraphs
from graphtrans.embeddings.senses_contexts import REACH, Weighing
from graphtrans.embeddings.senses_linked import LinkedSenses, count_links, scan_anchors
from graphtrans.embeddings.senses_storing import store_senses
from graphtrans.embeddings.senses_text import read_block, vocabulary
from graphtrans.embeddings.vectors import open_vectors
from graphtrans.graph.titles import read_titles
from graphtrans_loaders.wiki.articles import article_tables, redirects_resolved
from graphtrans_loaders.wiki.dump import site_of
from graphtrans_loaders.wiki.links import parse_links
from graphtrans_loaders.wiki.markup import LINK, linkable
from graphtrans_loaders.wiki.pages import dump_header, read_pages
from graphtrans_loaders.wiki.prose import text_lines

WORK = harness.WORK / "senses"
SAMPLE = harness.DATA / "wikipedia"

IS_HELD_OUT = pl.col("page_id") % 5 == 0
CASES_A_WORD = 8


def sample_workspace(path: Path | None) -> Handle:
    handle = Handle(path or WORK / "sample")
    if not handle.snapshot.names():
        load(handle, [SAMPLE])
    return handle


def add_vectors(handle: Handle, *langs: str) -> None:
    for lang in langs:
        if f"vectors/{lang}" not in handle.snapshot:
            embed(handle, lang)


def held_out(lang: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The held-out pages' rows of `anchors`, and their links in prose: page_id, word, context, title."""
    paths = [WORK / f"{lang}-{name}.parquet" for name in ("anchors", "links")]
    if not paths[1].exists():
        WORK.mkdir(parents=True, exist_ok=True)
        anchors, links = [], []
        for dump in sorted(SAMPLE.glob(f"{lang}wiki-*pages-articles*.xml*")):
            site = site_of(dump_header(dump), lang, next(SAMPLE.glob(f"{lang}wiki-*siteinfo*")))
            pages = [batch.filter(IS_HELD_OUT, ns=0) for batch, _ in read_pages(dump, lambda _: None)]
            pages = redirects_resolved(pl.concat(pages), site).filter(pl.col("redirect").is_null())
            anchors.append(article_tables(pages, site).tables["anchors"])
            links += _links_in_context(pages, site)
        pl.concat(anchors).write_parquet(paths[0])
        pl.DataFrame(links, ["page_id", "word", "context", "title"], orient="row").write_parquet(paths[1])
    return pl.read_parquet(paths[0]), pl.read_parquet(paths[1])


def _links_in_context(pages, site):
    lines = text_lines(pages.with_columns(linkable(pl.col("text"))), site).filter("is_prose")
    parsed = parse_links(lines["links"].explode().drop_nulls(), site).iter_rows(named=True)
    for page_id, text, links in lines.select("page_id", "text", "links").iter_rows():
        own = [next(parsed) for _ in links]
        pieces = html.unescape(re.sub("''+", "", text)).split(LINK)
        if len(pieces) != len(own) + 1:
            continue
        words, places = pieces[0].split(), []
        for link, piece in zip(own, pieces[1:], strict=True):
            places.append(len(words))
            words += [*(link["spelling"].split() if link["text"] else ()), *piece.split()]
        for link, place in zip(own, places, strict=True):
            if link["text"] and link["text"].isalpha():
                context = " ".join(words[max(place - REACH, 0) : place + REACH + 1])
                yield page_id, link["text"], context, link["title"]


def without_held_out(handle: Handle, lang: str) -> Senses:
    """Linked senses from the other pages alone."""
    snapshot, vectors = handle.snapshot, open_vectors(handle.snapshot, lang)
    folder = WORK / f"{snapshot.folder(f'vectors/{lang}').name}-held-out"
    if not (folder / "centre.npy").exists():
        folder.mkdir(parents=True, exist_ok=True)
        taken_off = held_out(lang)[0].with_columns(-pl.col("count", "prose_count"))
        titles, weighing, known = (
            read_titles(snapshot, lang, folder / "titles"),
            Weighing(vectors),
            vocabulary(vectors),
        )
        links = count_links(
            pl.concat([scan_anchors(snapshot, lang), taken_off.lazy()]), titles, folder / "shards"
        )
        linked = LinkedSenses(links, titles, weighing, np.random.default_rng(0))
        for paragraphs in wiki_paragraphs(snapshot, lang, handle.reporter):
            linked.add(read_block(paragraphs.filter(~IS_HELD_OUT), known, lang))
        store_senses(folder, weighing, linked.finish(), {})
    return Senses(folder, vectors)


def ambiguous_cases(handle: Handle, lang: str, senses: Senses) -> pl.DataFrame:
    """The held-out links to one of a word's several senses, with `right`, that sense's place."""
    links = (
        read_titles(handle.snapshot, lang, WORK / f"titles {lang}")
        .resolve(held_out(lang)[1].lazy(), "title")
        .collect()
    )
    known = [
        (word, sense.name, place)
        for word in links["word"].unique()
        if len(own := senses.of(word)) > 1
        for place, sense in enumerate(own)
    ]
    cases = links.join(pl.DataFrame(known, ["word", "title", "right"], orient="row"), on=["word", "title"])
    cases = cases.sort("word", "page_id", "context").sample(fraction=1, shuffle=True, seed=0)
    return cases.filter(pl.col("word").cum_count().over("word") <= CASES_A_WORD).sort(
        "word", "page_id", "context"
    )
