"""The fitted map between two languages' vectors, as a workspace stores it."""

import json
from collections import Counter
from collections.abc import Collection
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from graphtrans.embeddings.arrays import Ints
from graphtrans.embeddings.fitting import Fit, Recipe, Seed, fit_map, mutual_pairs
from graphtrans.embeddings.space import Projection, Side, Space
from graphtrans.embeddings.vectors import Vectors, has_vectors, load_array, open_vectors
from graphtrans.workspace.parts import map_parts
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.errors import GraphtransError

_MATCHED_WORDS = 20_000


class Map(Space):
    def __init__(self, source: Side, target: Side, folder: Path, meta: dict[str, Any]) -> None:
        super().__init__(source, target, meta["recipe"]["retrieval"])
        self.folder, self.meta = folder, meta
        self.is_reversed: bool = meta["languages"][0] != source.vectors.lang
        self.accuracy: float | None = meta["accuracy"]
        """Hit@1 on held-out seeds, in the direction that was fitted; None if there were too few."""

    @cached_property
    def seeds(self) -> list[Seed]:
        """The pairs that the map was fitted on, without those that self-learning added."""
        seeds = [Seed(*seed) for seed in json.loads((self.folder / "seeds.json").read_bytes())]
        return [seed.reversed() for seed in seeds] if self.is_reversed else seeds

    @cached_property
    def matches(self) -> Ints:
        """Source rows, and below them target rows, of the common words that are each other's best."""
        stored = self.folder / "matches.npy"
        if not stored.exists():
            return mutual_pairs(self, _MATCHED_WORDS).T
        return load_array(stored)[:: -1 if self.is_reversed else 1]

    def without(self, words: Collection[str]) -> "Map":
        """Refitted in memory, as if the dictionaries had no entries for these source words."""
        kept = [seed for seed in self.seeds if seed.origin != "direct" or seed.source not in words]
        if len(kept) == len(self.seeds):
            return self
        space = fit_map(self.source.vectors, self.target.vectors, kept, Recipe(**self.meta["recipe"])).space
        if self.target.stored is not None:
            space.measure()
        refitted = Map(space.source, space.target, self.folder, self.meta)
        refitted.seeds = kept
        return refitted


def save_map(folder: Path, fit: Fit, recipe: Recipe) -> dict[str, Any]:
    """Returns what belongs in the part's meta."""
    for side in (fit.space.source, fit.space.target):
        save_side(folder, side)
    if fit.space.retrieval == "csls":  # the other kinds leave the slow measuring to whoever needs it
        np.save(folder / "matches.npy", mutual_pairs(fit.space, _MATCHED_WORDS).T)
    (folder / "seeds.json").write_bytes(
        json.dumps([(s.source, s.target, s.origin) for s in fit.seeds]).encode()
    )
    origins = dict(Counter(seed.origin for seed in fit.seeds))
    return {"recipe": asdict(recipe), "origins": origins, "accuracy": fit.accuracy}


def save_side(folder: Path, side: Side) -> None:
    np.save(
        folder / f"{side.vectors.lang}.projection.npy", np.vstack([side.project.mean, side.project.matrix])
    )
    if side.stored is not None:
        np.save(folder / f"{side.vectors.lang}.words.npy", side.stored)
    elif side.leading is not None:
        np.save(folder / f"{side.vectors.lang}.leading.npy", side.leading)
    else:
        np.save(folder / f"{side.vectors.lang}.scale.npy", side.scale)


def load_side(folder: Path, vectors: Vectors) -> Side:
    projection, words, leading, scale = (
        folder / f"{vectors.lang}.{name}.npy" for name in ("projection", "words", "leading", "scale")
    )
    rows = load_array(projection)
    side = Side(vectors, Projection(rows[0], rows[1:]), load_array(words) if words.exists() else None)
    if leading.exists():
        side.leading = load_array(leading)
    if scale.exists():
        side.scale = load_array(scale)
    return side


def map_part(snapshot: Snapshot, source: str, target: str) -> str | None:
    """The fresh map that serves this direction: its own, else that of the reverse."""
    if not (has_vectors(snapshot, source) and has_vectors(snapshot, target)):
        return None
    return next(filter(snapshot.is_fresh, map_parts(source, target)), None)


def has_map(snapshot: Snapshot, source: str, target: str) -> bool:
    return map_part(snapshot, source, target) is not None


def open_map(snapshot: Snapshot, source: str, target: str, hidden: Collection[str] = ()) -> Map:
    """With `hidden` source words, it is refitted in memory if a dictionary gave seeds for any of them."""
    vectors = open_vectors(snapshot, source), open_vectors(snapshot, target)
    part = map_part(snapshot, source, target)
    if part is None:
        stale = any(name in snapshot for name in map_parts(source, target))
        problem = "is older than the data that it was fitted on" if stale else "has not been fitted"
        raise GraphtransError(
            f"The map from {source} to {target} {problem}. Run `graphtrans align --from {source} --to {target}`."
        )
    folder, meta = snapshot.folder(part), snapshot.meta(part)
    whole = snapshot.cached(
        ("map", source, target),
        lambda: Map(load_side(folder, vectors[0]), load_side(folder, vectors[1]), folder, meta),
    )
    if not hidden or not meta["origins"].get("direct"):
        return whole
    words = frozenset(hidden)
    return snapshot.cached(("map", source, target, words), lambda: whole.without(words))
