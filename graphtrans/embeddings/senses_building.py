"""Finds a language's linked and induced senses in one pass over its text, and stores them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from graphtrans.embeddings.arrays import Floats, Ints, blocks, unit
from graphtrans.embeddings.corpus import dumps
from graphtrans.embeddings.senses import VIEWS, Texts, nearest_words, senses_part
from graphtrans.embeddings.senses_contexts import OUTSIDE, REACH, UNKNOWN, Weighing, wide
from graphtrans.embeddings.senses_induced import Cluster, InducedSenses
from graphtrans.embeddings.senses_linked import Linked, LinkedSenses, count_links, scan_anchors
from graphtrans.embeddings.senses_text import as_paragraphs, read_block, vocabulary
from graphtrans.embeddings.vectors import Vectors, open_vectors, vectors_part
from graphtrans.graph.tables import WIKIS, write_table
from graphtrans.graph.titles import read_titles
from graphtrans.workspace.change import Change
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.progress import Reporter

SHIFT = 1.0
"""How far a sense's vector lies from its word's, as a multiple of what their contexts suggest."""
_HALF_TRUSTED_CONTEXTS = 2
_NAMING_WORDS = 3
_EXAMPLES_TRIED = 6


def make_senses(
    change: Change, lang: str, corpus: Iterable[str] | None, seed: int | None, reporter: Reporter
) -> None:
    """Linked senses come from the wiki, if there is one. Induced ones come from `corpus`, or else the wiki."""
    weighing, random = Weighing(open_vectors(change, lang)), np.random.default_rng(seed or 0)
    known, titles = vocabulary(weighing.vectors), read_titles(change, lang)
    linked = LinkedSenses(count_links(scan_anchors(change, lang), titles), titles, weighing, random)
    induced = InducedSenses(weighing, random)
    for paragraphs in wiki_paragraphs(change, lang, reporter):
        block = read_block(paragraphs, known, lang)
        linked.add(block)
        if corpus is None:
            induced.add(block)
    for paragraphs in as_paragraphs(corpus or ()):
        induced.add(read_block(paragraphs, known, lang))
    part = senses_part(lang)
    folder = change.create(
        part, {"languages": [lang]}, [vectors_part(lang), *[WIKIS] * bool(dumps(change, lang))]
    )
    with reporter.task(f"Finding {lang} senses"):
        clusters = dict(induced.clusters())
        del induced
        senses = store_senses(folder, weighing, linked.finish(), clusters)
        _write_graph(folder, senses, weighing.vectors)
    change.meta(part).update(_sizes(senses), dim=len(weighing.centre))


def wiki_paragraphs(snapshot: Snapshot, lang: str, reporter: Reporter) -> Iterator[pl.DataFrame]:
    files = [
        file
        for name in dumps(snapshot, lang)
        for file in sorted(snapshot.folder(name).glob("corpus/*.parquet"))
    ]
    with reporter.task(f"Collecting {lang} contexts", len(files)) as advance:
        for file in files:
            if len(paragraphs := pl.read_parquet(file, glob=False)):
                yield paragraphs
            advance(1)


def store_senses(
    folder: Path, weighing: Weighing, linked: Linked, clusters: dict[int, list[Cluster]]
) -> pl.DataFrame:
    """Writes what `Senses` reads. A word with linked senses gets no induced ones."""
    vectors, taken = weighing.vectors, set(linked.senses["text"])
    kept = [
        (vectors.words[row], one)
        for row, own in clusters.items()
        for one in own
        if vectors.words[row] not in taken
    ]
    numbers = np.arange(len(kept))
    induced = pl.DataFrame(
        [(word, one.share, one.size) for word, one in kept],
        {"text": str, "share": float, "contexts": int},
        orient="row",
    ).with_columns(prototype=len(linked.prototypes) + numbers, example=len(linked.windows) + numbers)
    prototypes = np.zeros((len(kept), *linked.prototypes.shape[1:]), np.float16)
    windows = np.full((len(kept), 2 * REACH), OUTSIDE, np.int32)
    for number, (_, one) in enumerate(kept):
        prototypes[number, VIEWS.index("wide")] = unit(one.centre)
        windows[number, REACH - len(one.window) // 2 :][: len(one.window)] = one.window
    prototypes = np.concatenate([linked.prototypes, prototypes])
    named = linked.senses.with_columns(
        is_linked=True,
        contexts=pl.col("article_last") - pl.col("article_first"),
        example=_examples(linked, weighing),
    )
    senses = pl.concat([named, induced], how="diagonal_relaxed").with_columns(
        pl.col(pl.Boolean).fill_null(False)
    )
    senses = senses.fill_null(0).sort("text", "share", "prototype", descending=[False, True, False])
    matrix = _sense_vectors(senses, prototypes[:, VIEWS.index("wide")], _to_words(clusters, vectors), vectors)
    senses = _with_names(senses, matrix, vectors)
    Texts.write(folder / "words", senses["text"].to_list())
    Texts.write(folder / "names", senses["name"].to_list())
    arrays = {
        "table": senses.drop("text", "name").to_numpy(structured=True),
        "matrix": matrix,
        "prototypes": prototypes,
        "windows": np.concatenate([linked.windows, windows]),
        "centre": weighing.centre,
    }
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    return senses


def _examples(linked: Linked, weighing: Weighing) -> Ints:
    """Of each sense's first few windows, the one that is most typical and readable; -1 if it has none."""
    first, last, prototype = (linked.senses[name].to_numpy() for name in ("first", "last", "prototype"))
    chosen, best = np.where(last > first, first, -1), np.full(len(first), -np.inf)
    profile = wide(2 * REACH) * (np.abs(np.arange(2 * REACH) - REACH + 0.5) < 8)
    for step in range(_EXAMPLES_TRIED):
        at = np.flatnonzero(last - first > max(step, 1))
        windows = linked.windows[first[at] + step]
        fit = (weighing.many(windows, profile) * linked.prototypes[prototype[at], VIEWS.index("wide")]).sum(
            axis=1
        )
        fit -= 0.1 * (windows[:, profile > 0] == UNKNOWN).sum(axis=1)
        better = at[fit > best[at]]
        chosen[better], best[at] = first[better] + step, np.maximum(fit, best[at])
    return chosen


def _to_words(clusters: dict[int, list[Cluster]], vectors: Vectors) -> Floats:
    """The linear map from a word's mean context to its vector (Khodak et al. 2018)."""
    dim = vectors.matrix.shape[1]
    means = [np.sum([one.share * one.centre for one in own], axis=0) for own in clusters.values()]
    contexts, words = unit(np.array(means, np.float32).reshape(-1, dim)), vectors.matrix[list(clusters)]
    ridge = (1 + 0.05 * len(contexts) / dim) * np.eye(dim, dtype=np.float32)
    return np.linalg.solve(contexts.T @ contexts + ridge, contexts.T @ (words - vectors.matrix.mean(axis=0)))


def _sense_vectors(senses: pl.DataFrame, contexts: Floats, to_words: Floats, vectors: Vectors) -> Floats:
    """The word's vector, moved by how the sense's contexts differ from those of all the word's senses."""
    matrix = np.empty((len(senses), len(to_words)), np.float16)
    firsts = np.append(senses["text"].is_first_distinct().arg_true().to_numpy(), len(senses)).astype(np.int64)
    for block in blocks(len(firsts) - 1, 8 * len(to_words)):
        rows = slice(firsts[block.start], firsts[block.stop])
        some, starts = senses[rows], firsts[block] - firsts[block.start]
        sizes = np.diff(starts, append=len(some))
        own = contexts[some["prototype"].to_numpy()].astype(np.float32) @ to_words
        shares, seen = (some[name].to_numpy().astype(np.float32)[:, None] for name in ("share", "contexts"))
        usual = np.repeat(
            np.add.reduceat(own * shares, starts) / np.add.reduceat(shares, starts), sizes, axis=0
        )
        words = vectors.lookup(some["text"].to_list(), guess=False)
        moved = words + SHIFT * seen / (seen + _HALF_TRUSTED_CONTEXTS) * (own - usual)
        matrix[rows] = unit(np.where(words.any(axis=1, keepdims=True), moved, own))
    return matrix


def _with_names(senses: pl.DataFrame, matrix: Floats, vectors: Vectors) -> pl.DataFrame:
    rows = senses["name"].is_null().arg_true()
    words = senses["text"].gather(rows).to_list()
    near = nearest_words(vectors, words, matrix[rows.to_numpy()].astype(np.float32), _NAMING_WORDS)
    names = [", ".join(others) or word for word, others in zip(words, near, strict=True)]
    return senses.with_columns(senses["name"].clone().scatter(rows, pl.Series(names, dtype=pl.String)))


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
