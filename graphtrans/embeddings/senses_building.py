"""Finds a language's linked and induced senses in one pass over its text, and stores them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from graphtrans.embeddings.corpus import corpus_files, dumps
from graphtrans.embeddings.senses_contexts import Weighing
from graphtrans.embeddings.senses_induced import InducedSenses
from graphtrans.embeddings.senses_linked import LinkedSenses, count_links, scan_anchors
from graphtrans.embeddings.senses_storing import store_senses
from graphtrans.embeddings.senses_text import as_paragraphs, read_block, vocabulary
from graphtrans.embeddings.vectors import Vectors, open_vectors
from graphtrans.graph.tables import WIKIS, write_table
from graphtrans.graph.titles import read_titles
from graphtrans.workspace.change import Change
from graphtrans.workspace.parts import senses_part, vectors_part
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.progress import Reporter


def make_senses(
    change: Change, lang: str, corpus: Iterable[str] | None, seed: int | None, reporter: Reporter
) -> None:
    """Linked senses come from the wiki, if there is one. Induced ones come from `corpus`, or else the wiki."""
    weighing, random = Weighing(open_vectors(change, lang)), np.random.default_rng(seed or 0)
    part, known = senses_part(lang), vocabulary(weighing.vectors)
    folder = change.create(
        part, {"languages": [lang]}, [vectors_part(lang), *[WIKIS] * bool(dumps(change, lang))]
    )
    with (
        reporter.task(f"Counting {lang} links"),
        TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as scratch,
    ):
        titles = read_titles(change, lang, Path(scratch, "titles"))
        links = count_links(scan_anchors(change, lang), titles, Path(scratch))
        linked = LinkedSenses(links, titles, weighing, random)
        del titles, links
    induced = InducedSenses(weighing, random)
    for paragraphs in wiki_paragraphs(change, lang, reporter):
        block = read_block(paragraphs, known, lang)
        linked.add(block)
        if corpus is None:
            induced.add(block)
    for paragraphs in as_paragraphs(corpus or ()):
        induced.add(read_block(paragraphs, known, lang))
    with reporter.task(f"Finding {lang} senses"):
        clusters, found = dict(induced.clusters()), linked.finish()
        del induced, linked
        senses = store_senses(folder, weighing, found, clusters)
        _write_graph(folder, senses, weighing.vectors)
    change.meta(part).update(_sizes(senses), dim=len(weighing.centre))


def wiki_paragraphs(snapshot: Snapshot, lang: str, reporter: Reporter) -> Iterator[pl.DataFrame]:
    files = corpus_files(snapshot, lang)
    with reporter.task(f"Collecting {lang} contexts", len(files)) as advance:
        for file in files:
            if len(paragraphs := pl.read_parquet(file, glob=False)):
                yield paragraphs
            advance(1)


def _write_graph(folder: Path, senses: pl.DataFrame, vectors: Vectors) -> None:
    prefix, text = pl.lit(f"{vectors.lang}:"), pl.col("text")
    rows = senses.lazy().with_columns(
        term=prefix + text, sense=prefix + text + "#" + text.cum_count().over("text").cast(pl.String)
    )
    uses = pl.LazyFrame({"text": vectors.words, "uses": vectors.counts})
    terms = rows.filter(~pl.col("is_linked")).select("text", id="term").unique().join(uses, on="text")
    write_table(folder, "Term", terms.with_columns(lang=pl.lit(vectors.lang), links=0))
    write_table(folder, "Sense", rows.with_columns(id="sense"))
    write_table(folder, "HAS_SENSE", rows.with_columns(start="term", end="sense"))
    write_table(
        folder, "ABOUT", rows.filter("is_linked").with_columns(start="sense", end=prefix + pl.col("name"))
    )


def _sizes(senses: pl.DataFrame) -> dict[str, int | str]:
    kinds = []
    for kind, is_linked in (("linked", True), ("induced", False)):
        counts = senses.filter(pl.col("is_linked") == is_linked)["text"].unique_counts()
        kinds.append(f"{kind} for {len(counts):,} words, of which {(counts > 1).sum():,} have several")
    return {"words": senses["text"].n_unique(), "summary": f"{len(senses):,} senses: {'; '.join(kinds)}"}
