"""Fits graphtrans/ranking/triangles.json, the ranker's triangle stage.

It infers known dictionaries from others and learns which pairs were right. No test dictionary is loaded or
used as an answer: not Apertium's eng-spa, eng-cat or fra-spa, and nothing with Dutch or Hungarian.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import triangle_data as data
from harness import DATA, print_table

from graphtrans.api.align import align
from graphtrans.api.handle import Handle
from graphtrans.api.load import load
from graphtrans.embeddings.maps import has_map, open_map
from graphtrans.methods.groups import ranks
from graphtrans.methods.pivot import RIVALS_SOUGHT, find_triangles
from graphtrans.ranking.model import MAX_LEAVES, Model, Tree, fit_model, sigmoid
from graphtrans.ranking.triangles import WEIGHTS, triangle_features

Examples = dict[str, np.ndarray]

ROWS_A_TASK = 20_000
MAX_WORDS = 60_000
RISING = ("walk", "pivots", "pivot_languages", "two_pivot_paths", "otic", "best_pivot", "forward", "backward")
RISING += ("_share", "_lead", "_part", "_gap", "map_cosine", "map_csls", "spelling_similarity")
UNUSED = ("same_sense",)
GAPS = ("map_source_gap", "map_target_gap")
STEP = 0.07


@dataclass(frozen=True)
class Task:
    workspace: str
    pair: str
    via: str = ""
    vectors: bool = False

    @property
    def name(self) -> str:
        return f"{self.workspace} {self.pair}" + f" via {self.via}" * bool(self.via)


TASKS = [
    *(Task("apertium", pair) for pair in ("epo-eng", "eng-glg", "eus-eng", "eus-spa", "epo-spa", "epo-fra")),
    *(Task("apertium", pair) for pair in ("epo-cat", "oci-spa", "oci-fra", "oci-cat", "spa-glg", "spa-por")),
    *(Task("apertium", pair, vectors=True) for pair in ("spa-ita", "ron-cat", "fra-cat", "spa-cat")),
    Task("apertium", "spa-ita", "ca", vectors=True),
    Task("apertium", "ron-cat", "es", vectors=True),
    Task("apertium", "fra-cat", "eo", vectors=True),
    *(Task(lists, "ro-de", vectors=True) for lists in ("tagged", "untagged")),
    Task("untagged", "de-ro", vectors=True),
    *(Task(lists, pair) for lists in ("tagged", "untagged") for pair in ("de-cs", "sh-de", "cs-ro", "cs-sh")),
    *(Task("wikipedia", pair) for pair in ("fr-en", "ru-en")),
]


@cache
def workspace(name: str, wikipedia: Path | None) -> Handle:
    folder = data.WORK / f"fit-{name}"
    if name == "wikipedia":
        handle, files = Handle(wikipedia or folder), [] if wikipedia else [DATA / "wikipedia"]
    elif name == "apertium":
        handle, files = Handle(folder), data.apertium_without(*data.APERTIUM_TESTS)
    else:
        lists = data.without_senses(["cs", "de", "ro", "sh"], data.WORK / f"{name}-lists", name == "tagged")
        handle, files = Handle(folder), lists
    if not handle.snapshot.names():
        load(handle, files)
    return handle


def gold_of(task: Task) -> set[tuple[str, str]]:
    if task.workspace == "apertium":
        return data.scorer.read_gold(data.apertium(task.pair))
    if task.workspace == "wikipedia":
        return data.scorer.read_gold(DATA / "gold" / f"{task.pair}.train.tsv")
    return data.sense_gold(*task.pair.split("-"))


def examples_of(task: Task, handle: Handle, vectors: Path) -> Examples:
    """The pairs that the gold can judge. A map is seeded by triangles, since the direct pairs are the answers."""
    source, target = data.languages_of(task.pair)
    if task.vectors and not has_map(handle.snapshot, source, target):
        data.import_vectors(handle, vectors, [source, target], MAX_WORDS)
        align(handle, source=source, target=target, seed="triangles")
    pair = handle.pair(source, target, via=tuple(task.via.split()))
    triangles = find_triangles(pair)
    features = triangle_features(triangles, open_map(pair.snapshot, source, target) if task.vectors else None)
    gold = gold_of(task)
    sources, targets = map(set, zip(*gold, strict=True))
    pairs = list(zip(triangles.sources, triangles.targets, strict=True))
    judged = np.array([s in sources and t in targets for s, t in pairs])
    features["right"] = np.array([words in gold for words in pairs])
    features["in_tail"] = ranks(triangles.source_at, features["walk"]) >= RIVALS_SOUGHT
    handle.close()
    return {name: values[judged].astype(np.float32) for name, values in features.items()}


def cached_examples(task: Task, arguments: argparse.Namespace) -> Examples:
    path = data.WORK / "examples" / f"{task.name}.npz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, **examples_of(task, workspace(task.workspace, arguments.workspace), arguments.vectors))
    return dict(np.load(path))


def as_users_meet_them(examples: Examples, random: np.random.Generator) -> Iterator[Examples]:
    """A sample with the map and one without. For one word, the rivals of its weakest targets are not sought."""
    without_map = {name: values for name, values in examples.items() if "map_" not in name}
    for version in [examples, without_map] if "map_cosine" in examples else [examples]:
        rows = random.permutation(len(version["right"]))[:ROWS_A_TASK]
        unsought = (version["in_tail"][rows] > 0) & (random.random(len(rows)) < 0.3)
        yield {
            name: np.where(unsought & name.startswith("target_"), np.nan, values[rows])
            for name, values in version.items()
        }


def fit(tasks: list[Examples]) -> Model:
    random = np.random.default_rng(0)
    samples = [sample for examples in tasks for sample in as_users_meet_them(examples, random)]
    columns = {
        name: np.concatenate([sample.get(name, np.full(len(sample["right"]), np.nan)) for sample in samples])
        for name in sorted(set().union(*samples) - {"in_tail", *UNUSED})
    }
    right = columns.pop("right") > 0
    monotone = {name: 1 for name in columns if name.endswith(RISING) and name != "word_count_gap"}
    settings = {"monotone": monotone, "leaves": 16, "learning_rate": 0.12, "feature_fraction": 0.5}
    return fit_model(columns, right, start=map_slope(columns, right), trees=150, **settings)


def map_slope(columns: Examples, right: np.ndarray) -> Model:
    """Log odds that fall in a straight line with the map's gaps, by logistic regression on the walk and them.

    Trees alone stay flat past the gaps that they have seen, and a better map than these gives wider ones.
    """
    mapped = ~np.isnan(columns["map_cosine"])
    gap = sum(np.minimum(columns[name][mapped], 0) for name in GAPS)
    x = np.column_stack([gap, np.log(columns["walk"][mapped]), np.ones(len(gap))])
    weights = np.zeros(3)
    for _ in range(8):  # Newton's method
        p = sigmoid(x @ weights)
        weights += np.linalg.solve(x.T * (p * (1 - p)) @ x, x.T @ (right[mapped] - p))
    return Model([staircase(name, float(weights[0])) for name in GAPS])


def staircase(feature: str, slope: float) -> Tree:
    """A line below zero as a tree. A word without a vector is at the top."""
    tree: Tree = round(-slope * STEP * (MAX_LEAVES - 1), 3)
    for step in range(MAX_LEAVES - 2, -1, -1):
        tree = [feature, round(-STEP * (step + 0.5), 3), "high", 0.0, tree, round(-slope * STEP * step, 3)]
    return tree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path, help="get_vectors.py's folder, with ca, de, es, fr, it and ro")
    parser.add_argument("--workspace", type=Path, help="one that has the Wikipedia sample loaded")
    arguments = parser.parse_args()
    examples = {task.name: cached_examples(task, arguments) for task in TASKS}
    model = fit(list(examples.values()))
    Model(model.trees, {"script": "benchmarks/fit_triangles.py", "fitted on": list(examples)}).write(WEIGHTS)
    rows = [
        [name, len(features["right"]), float(features["right"].mean()), model.probability(features).mean()]
        for name, features in examples.items()
    ]
    print_table(["inferred", "judged pairs", "right", "mean probability"], rows)


if __name__ == "__main__":
    main()
