"""The pairs that a map is fitted on, from whatever the workspace holds."""

from collections.abc import Iterable

import polars as pl

from graphtrans.embeddings.fitting import Seed
from graphtrans.embeddings.vectors import open_vectors
from graphtrans.graph.dictionaries import DICTIONARIES
from graphtrans.graph.link_translations import LINK_TRANSLATIONS
from graphtrans.graph.tables import WIKIS
from graphtrans.graph.vocabulary import uses_at_rank
from graphtrans.methods.candidates import Pair
from graphtrans.methods.direct import direct_pairs
from graphtrans.methods.links import has_links
from graphtrans.methods.pivot import triangle_pairs
from graphtrans_loaders.terms import normalise

_ORIGIN_PARTS = {
    "graph": [WIKIS],
    "direct": [DICTIONARIES],
    "triangles": [DICTIONARIES, LINK_TRANSLATIONS],
}
_ENOUGH = 5000
_MOST_TERMS = 150_000
_MIN_WEIGHT = 0.2
_MIN_LINKS_PER_USE = 0.005


def find_seeds(pair: Pair, origin: str) -> list[Seed]:
    """`auto` takes dictionaries and links, and while those give few pairs, triangles and equal spellings."""
    finders = {"direct": direct_pairs, "graph": graph_pairs, "triangles": triangle_pairs}
    if origin != "auto":
        return [Seed(*words, origin) for words in finders[origin](pair)]
    source, target = (open_vectors(pair.snapshot, lang) for lang in (pair.source, pair.target))
    seeds: list[Seed] = []
    for name, find in (finders | {"spelling": _spelled_alike}).items():
        if name in ("direct", "graph") or len(seeds) < _ENOUGH:
            taken = {seed.source for seed in seeds}
            seeds += [
                Seed(s, t, name) for s, t in find(pair) if s in source and t in target and s not in taken
            ]
    return seeds


def parts_behind(pair: Pair, seeds: Iterable[Seed]) -> list[str]:
    """The parts whose change makes these seeds stale."""
    parts = {part for origin in {seed.origin for seed in seeds} for part in _ORIGIN_PARTS.get(origin, ())}
    return sorted(filter(pair.snapshot.is_fresh, parts))


def given_seeds(pair: Pair, pairs: Iterable[tuple[str, str]]) -> list[Seed]:
    return [Seed(normalise(s, pair.source), normalise(t, pair.target), "file") for s, t in pairs]


def graph_pairs(pair: Pair) -> list[tuple[str, str]]:
    """The terms that are each other's best by link paths, and are not just linked by accident."""
    if not has_links(pair):
        return []
    weight = pl.col("weight")
    linked = [
        pl.col(f"{end}_links") >= _MIN_LINKS_PER_USE * pl.col(f"{end}_uses") for end in ("source", "target")
    ]
    return (
        pair.graph.frame("path_pairs", pair.source, target=pair.target, min_uses=_min_uses(pair))
        .with_columns(weight=(pl.col("forward") * pl.col("backward")).sqrt().round(9))
        .filter(weight == weight.max().over("source"), weight == weight.max().over("target"))
        .filter(weight >= _MIN_WEIGHT, *linked)
        .sort("weight", "source", "target", descending=[True, False, False])
        .select(pl.col("source").str.strip_prefix(f"{pair.source}:"), "target")
        .rows()
    )


def _min_uses(pair: Pair) -> int:
    """Only the commonest terms are asked about, so that the rows do not grow with the wiki."""
    return max(2, uses_at_rank(pair.snapshot, pair.source, _MOST_TERMS))


def _spelled_alike(pair: Pair) -> list[tuple[str, str]]:
    """Names, numbers and loans. Short words are mostly false friends."""
    source, target = (open_vectors(pair.snapshot, lang) for lang in (pair.source, pair.target))
    return [
        (word, word)
        for word in source.words[: 4 * _ENOUGH]
        if word in target and (len(word) > 4 or word.isdigit())
    ]
