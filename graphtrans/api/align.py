"""The verb `align`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from graphtrans.api.handle import Handle
from graphtrans.methods.candidates import Pair
from graphtrans.workspace.parts import map_parts, vectors_part
from graphtrans_loaders.errors import GraphtransError, UsageError

if TYPE_CHECKING:
    from graphtrans.embeddings.fitting import Fit, Recipe, Seed

MapKind = Literal["least-squares", "orthogonal", "whitened"]
Retrieval = Literal["nn", "gc", "csls"]
Preset = Literal["makrai"]

WEAK = 0.15
"""Below this hit@1 on held-out seeds, a map is not to be trusted."""

_NO_SEEDS = {
    "auto": "no links, dictionaries or shared spellings join",
    "graph": "no sure link paths join",
    "direct": "no loaded dictionary joins",
    "triangles": "no pivot language joins",
}


@dataclass(frozen=True)
class Alignment:
    source: str
    target: str
    seeds: dict[str, int]
    """How many of each origin."""
    learnt: int
    """The pairs that self-learning added."""
    held_out: int
    accuracy: float | None
    """Hit@1 on the held-out seed words; None if there were too few to hold any out."""
    accuracy_at_5: float | None
    weak: bool
    summary: str


def align(
    handle: Handle,
    *,
    source: str,
    target: str,
    seed: str | Path | None = None,
    map: MapKind | None = None,
    retrieval: Retrieval | None = None,
    self_learning: bool | None = None,
    preset: Preset | None = None,
) -> Alignment:
    """Fits the map between two languages' vectors. It serves the reverse too, unless that has its own.

    `seed` is `auto`, `graph`, `direct`, `triangles`, or a file of pairs.
    """
    from graphtrans.embeddings.fitting import fit_map
    from graphtrans.embeddings.maps import save_map
    from graphtrans.embeddings.vectors import open_vectors
    from graphtrans.methods.seeds import parts_behind

    recipe = _recipe(map, retrieval, self_learning, preset)
    with handle.change() as change:
        pair = handle.pair(source, target)
        langs = [pair.source, pair.target]
        vectors = [open_vectors(change, lang) for lang in langs]
        seeds = _seeds(pair, seed or ("direct" if preset else "auto"))
        fit = fit_map(vectors[0], vectors[1], seeds, recipe, handle.reporter)
        with handle.reporter.task("Preparing each word for look-up"):
            fit.space.prepare()
        part = map_parts(*langs)[0]
        needs = [*(vectors_part(lang) for lang in langs), *parts_behind(pair, fit.seeds)]
        folder = change.create(part, {"languages": langs}, needs)
        meta = save_map(folder, fit, recipe)
        result = _result(pair, fit, recipe, meta["origins"])
        change.meta(part).update(meta, summary=result.summary)
    if result.weak:
        handle.reporter.note(
            f"The map from {pair.source} to {pair.target} is too weak to trust on its own. It needs vectors from "
            "more text (`graphtrans embed --corpus` or `--vectors`), or more seeds (`--seed FILE`)."
        )
    return result


def _recipe(
    kind: MapKind | None, retrieval: Retrieval | None, learning: bool | None, preset: Preset | None
) -> Recipe:
    from graphtrans.embeddings.fitting import Recipe

    for name, value, choices in (
        ("map", kind, MapKind),
        ("retrieval", retrieval, Retrieval),
        ("preset", preset, Preset),
    ):
        if value is not None and value not in get_args(choices):
            raise UsageError(f"There is no {name} {value!r}. Choose from {', '.join(get_args(choices))}.")
    usual = Recipe("least-squares", "nn", self_learning=False) if preset else Recipe()
    learning = usual.self_learning if learning is None else learning
    return Recipe(kind or usual.kind, retrieval or usual.retrieval, learning, preset)


def _seeds(pair: Pair, seed: str | Path) -> list[Seed]:
    from graphtrans.methods.seeds import find_seeds, given_seeds
    from graphtrans_loaders.sheets import read_pairs

    if seed not in _NO_SEEDS:
        if seed != "-" and not Path(seed).expanduser().exists():
            raise UsageError(f"--seed {seed} is neither a file nor one of {', '.join(_NO_SEEDS)}.")
        return given_seeds(pair, read_pairs(Path(seed).expanduser(), pair.source, pair.target, pair.reporter))
    with pair.reporter.task("Finding seed pairs"):
        seeds = find_seeds(pair, str(seed))
    if not seeds:
        raise GraphtransError(
            f"There are no seeds: {_NO_SEEDS[str(seed)]} words of {pair.source} and {pair.target} that have vectors. "
            "Run `graphtrans load` on both wikis or on a dictionary, or give `--seed FILE`."
        )
    return seeds


def _result(pair: Pair, fit: Fit, recipe: Recipe, origins: dict[str, int]) -> Alignment:
    seeds = ", ".join(f"{count:,} {origin}" for origin, count in origins.items())
    summary = f"{recipe.kind}, {recipe.retrieval}; seeds: {seeds}" + f", {fit.learnt:,} self-learnt" * bool(
        fit.learnt
    )
    if fit.accuracy is None:
        summary += "; too few sure seeds to test it"
    else:
        summary += (
            f"; on {fit.held_out:,} held-out words hit@1 {fit.accuracy:.3f}, hit@5 {fit.accuracy_at_5:.3f}"
        )
    weak = fit.accuracy is None or fit.accuracy < WEAK
    return Alignment(
        pair.source,
        pair.target,
        origins,
        fit.learnt,
        fit.held_out,
        fit.accuracy,
        fit.accuracy_at_5,
        weak,
        summary,
    )
