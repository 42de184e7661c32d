"""Boosted trees: fitted by LightGBM, kept as JSON that a person can read, and run by numpy alone."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Features = Mapping[str, Floats]
"""A column for each feature's name. NaN, or no column, stands for a signal that is absent."""

Tree = float | list[Any]
"""A leaf's log odds, or [feature, threshold, "low" or "high" for a missing value, mean, low tree, high tree]."""

MAX_LEAVES = 32
_CELLS_A_BLOCK = 400_000


def sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def logit(probability: Floats) -> Floats:
    """The inverse of `sigmoid`, and finite."""
    clipped = np.clip(np.asarray(probability, float), 1e-9, 1 - 1e-9)
    return np.asarray(np.log(clipped / (1 - clipped)))


@dataclass(frozen=True)
class Model:
    trees: list[Tree]
    about: dict[str, Any] = field(default_factory=dict)
    """Whatever else belongs to the model, such as what it was fitted on.

    Its `start`, if it has one, names a feature with the log odds that the trees add to.
    """

    def probability(self, features: Features) -> Floats:
        return sigmoid(self.log_odds(features))

    def log_odds(self, features: Features) -> Floats:
        """Tries every split at once. Each one that goes high rules out its low leaves; the first leaf left wins."""
        names, columns, thresholds, ruled_out, leaves = self._arrays
        size = len(next(iter(features.values())))
        absent = np.full(size, np.nan, np.float32)
        starts = np.arange(len(leaves))[:, None] * MAX_LEAVES
        step = max(16, _CELLS_A_BLOCK // len(columns))
        result = np.empty(size)
        for chunk in range(0, size, 256 * step):
            values = [features.get(name, absent)[chunk : chunk + 256 * step] for name in names]
            known = np.array(values, np.float32)
            both = np.concatenate([np.fmax(known, -np.inf), np.fmin(known, np.inf)])
            for start in range(0, both.shape[1], step):
                high = both[:, start : start + step][columns] > thresholds
                gone = np.bitwise_or.reduce(
                    (high * ruled_out).reshape(len(leaves), -1, high.shape[1]), axis=1
                )
                first_left = np.bitwise_count(gone & ~(gone + np.uint32(1)))
                result[chunk + start : chunk + start + high.shape[1]] = leaves.take(starts + first_left).sum(
                    axis=0
                )
        return result + features[self.about["start"]] if "start" in self.about else result

    def contributions(self, row: Mapping[str, float]) -> dict[str, float]:
        """What each feature added to one row's log odds, on its way down the trees. With `base` they sum to it."""
        added: dict[str, float] = defaultdict(float)
        if start := self.about.get("start"):
            added[start] = row[start]
        for tree in self.trees:
            added["base"] += _mean(tree)
            while isinstance(tree, list):
                name, threshold, missing, mean, low, high = tree
                value = np.float32(row.get(name, np.nan))
                goes_high = missing == "high" if np.isnan(value) else value > np.float32(threshold)
                tree = high if goes_high else low
                added[name] += _mean(tree) - mean
        return dict(added)

    @cached_property
    def _arrays(self) -> tuple[list[str], NDArray[np.intp], Floats, NDArray[np.uint32], Floats]:
        flat = [_flatten(tree) for tree in self.trees]
        names = sorted({split[0] for splits, _ in flat for split in splits}) or [""]
        column = {(name, missing): i + (missing == "high") * len(names)
                  for i, name in enumerate(names) for missing in ("low", "high")}  # fmt: skip
        width = max(1, *(len(splits) for splits, _ in flat))
        padded = [
            s for splits, _ in flat for s in splits + [(names[0], "low", 0.0, 0)] * (width - len(splits))
        ]
        return (
            names,
            np.array([column[split[:2]] for split in padded]),
            np.array([split[2] for split in padded], np.float32)[:, None],
            np.array([split[3] for split in padded], np.uint32)[:, None],
            np.array([leaves + [0.0] * (MAX_LEAVES - len(leaves)) for _, leaves in flat]),
        )

    def write(self, path: Path) -> None:
        trees = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in self.trees)
        about = json.dumps(self.about, indent=1, ensure_ascii=False)
        path.write_text(f'{{"about": {about},\n"trees": [\n{trees}\n]}}\n', encoding="utf-8")


def read_model(path: Path) -> Model:
    return Model(**json.loads(path.read_bytes()))


def fit_model(
    features: Features,
    right: NDArray[np.bool_],
    *,
    weights: Floats | None = None,
    monotone: Mapping[str, int] | None = None,
    start: Model | None = None,
    trees: int = 200,
    leaves: int = 16,
    **settings: Any,
) -> Model:
    """`monotone` gives +1 or -1 for features that may push only one way; `start` is a model to add trees to."""
    import lightgbm

    names = sorted(features)
    data = lightgbm.Dataset(
        np.stack([features[name] for name in names], axis=1, dtype=np.float32),
        right,
        weight=weights,
        init_score=start.log_odds(features) if start else None,
    )
    parameters = {
        "objective": "binary",
        "num_leaves": min(leaves, MAX_LEAVES),
        "learning_rate": 0.08,
        "min_data_in_leaf": 50,
        "lambda_l2": 10.0,
        "max_bin": 63,
        "monotone_constraints": [(monotone or {}).get(name, 0) for name in names],
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    fitted = lightgbm.train(parameters | settings, data, trees).dump_model()["tree_info"]
    added = [_convert(tree["tree_structure"], names) for tree in fitted]
    return Model([*start.trees, *added], start.about) if start else Model(added)


def _convert(node: dict[str, Any], names: list[str]) -> Tree:
    if "leaf_value" in node:
        return round(float(node["leaf_value"]), 3)
    threshold = float(f"{np.clip(node['threshold'], -1e30, 1e30):.4g}")
    # A feature that was never missing in training is read as zero when it is.
    missing_low = node["default_left"] if node["missing_type"] == "NaN" else threshold >= 0
    low, high = _convert(node["left_child"], names), _convert(node["right_child"], names)
    mean = round(node["internal_value"], 3)
    return [names[node["split_feature"]], threshold, "low" if missing_low else "high", mean, low, high]


def _mean(tree: Tree) -> float:
    return float(tree[3] if isinstance(tree, list) else tree)


def _flatten(root: Tree) -> tuple[list[tuple[str, str, float, int]], list[float]]:
    """The splits, each with a bit for every leaf on its low side, and the leaves from low to high."""
    splits: list[tuple[str, str, float, int]] = []
    leaves: list[float] = []

    def visit(tree: Tree) -> None:
        if not isinstance(tree, list):
            leaves.append(tree)
            return
        first = len(leaves)
        visit(tree[4])
        splits.append((tree[0], tree[2], tree[1], (1 << len(leaves)) - (1 << first)))
        visit(tree[5])

    visit(root)
    return splits, leaves
