"""Puts linked and induced senses into one table, gives each a vector, a name and an example, and writes them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from graphtrans.embeddings.arrays import Floats, Ints, blocks, unit
from graphtrans.embeddings.senses import VIEWS, Texts, nearest_words
from graphtrans.embeddings.senses_contexts import OUTSIDE, REACH, UNKNOWN, Weighing, wide
from graphtrans.embeddings.senses_induced import MIN_CONTEXTS, Cluster
from graphtrans.embeddings.senses_linked import LOOSE_LINK_RATE, Linked
from graphtrans.embeddings.vectors import Vectors

SHIFT = 1.0
"""How far a sense's vector lies from its word's, as a multiple of what their contexts suggest."""
_HALF_TRUSTED_CONTEXTS = 2
_NAMING_WORDS = 3
_EXAMPLES_TRIED = 6
_MIN_LINKED_SHARE = 0.1
_CONTEXTS_TO_COMPARE = 3
_APART_BELOW = 0.5


def store_senses(
    folder: Path, weighing: Weighing, linked: Linked, clusters: dict[int, list[Cluster]]
) -> pl.DataFrame:
    """Writes what `Senses` reads, and returns its table with `text` and `name`."""
    vectors = weighing.vectors
    kept = list(_unlinked(linked, clusters, vectors))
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
    named = linked.senses.with_columns(
        is_linked=True,
        contexts=pl.col("article_last") - pl.col("article_first"),
        example=_examples(linked, weighing),
    )
    rest = induced.group_by("text").agg(rest=pl.sum("share"))
    named = named.join(rest, on="text", how="left")
    named = named.with_columns(pl.col("share") * (1 - pl.col("rest").fill_null(0))).drop("rest")
    senses = pl.concat([named, induced], how="diagonal_relaxed").with_columns(
        pl.col(pl.Boolean).fill_null(False)
    )
    senses = senses.fill_null(0).sort("text", "share", "prototype", descending=[False, True, False])
    prototypes = np.concatenate([linked.prototypes, prototypes])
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


def _unlinked(
    linked: Linked, clusters: dict[int, list[Cluster]], vectors: Vectors
) -> Iterator[tuple[str, Cluster]]:
    """The clusters that are senses of their own: `can` is linked to the tin, but is mostly a verb."""
    by_word = linked.senses.group_by("text").agg(
        pl.len(), pl.sum("count"), pl.first("prototype"), pl.first("article_last") - pl.first("article_first")
    )
    links = {word: rest for word, *rest in by_word.iter_rows()}
    for row, own in clusters.items():
        word, uses = vectors.words[row], max(int(vectors.counts[row]), 1)
        articles, count, prototype, contexts = links.get(word, (0, 0, 0, 0))
        if articles and count >= LOOSE_LINK_RATE * uses:
            article = linked.prototypes[prototype, VIEWS.index("wide")]
            own = [one for one in own if articles == 1 and _is_apart(one, article, contexts)]
        room = min(1 - count / uses, 1 - _MIN_LINKED_SHARE) if articles else 1.0
        if own and room > 0:
            scale = min(1.0, room / sum(one.share for one in own))
            yield from ((word, replace(one, share=one.share * scale)) for one in own)


def _is_apart(cluster: Cluster, article: Floats, contexts: int) -> bool:
    """Whether the two are much further apart than that many contexts of the cluster's own would be."""
    if contexts < _CONTEXTS_TO_COMPARE or cluster.size < MIN_CONTEXTS // 2:
        return False
    cohesion = float(cluster.centre @ cluster.centre)
    expected = np.sqrt(cohesion * contexts / (1 + cohesion * (contexts - 1)))
    return bool(unit(cluster.centre) @ article < _APART_BELOW * expected)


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
