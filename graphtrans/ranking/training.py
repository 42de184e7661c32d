"""Turns gold pairs into examples, and fits the ranker on them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphtrans.embeddings.arrays import Floats, Ints
from graphtrans.ranking.calibration import fit_calibration, terms
from graphtrans.ranking.features import Columns, features
from graphtrans.ranking.model import Model, fit_model
from graphtrans.ranking.pool import pool_candidates
from graphtrans.ranking.signals import Signals

_RISING = ("score", "by_lemma", "any_form", "gap", "forward", "backward", "cosine", "csls", "back", "sounds",
           "letters", "consonants", "jaro", "inflection", "change", "suffix")  # fmt: skip
"""More of a feature with such a name can only help, which keeps the model sane on data unlike its own."""


@dataclass(frozen=True)
class Examples:
    columns: Columns
    right: NDArray[np.bool_]
    word: Ints
    """The number of each row's source word."""
    weights: Floats

    def __getitem__(self, rows: NDArray[Any]) -> "Examples":
        columns = {name: values[rows] for name, values in self.columns.items()}
        return Examples(columns, self.right[rows], self.word[rows], self.weights[rows])


def make_examples(
    signals: Signals, gold: Mapping[str, Collection[str]], wrong: Mapping[str, Collection[str]] | None = None
) -> Examples:
    """A word without gold gives only its `wrong` pairs. Gold that lists no phrase cannot judge one."""
    pool = pool_candidates(signals)
    has_phrases = any(" " in target for targets in gold.values() for target in targets)
    pairs = [(word, target) for word, rows in zip(signals.words, pool.rows, strict=True) for target in rows]
    right = np.array([target in gold.get(word, ()) for word, target in pairs], bool)
    judged = [
        (word in gold and (has_phrases or " " not in target)) or target in (wrong or {}).get(word, ())
        for word, target in pairs
    ]
    columns = features(signals, pool) if pairs else {}
    return Examples(columns, right, pool.source_at, np.ones(len(pool), np.float32))[np.array(judged, bool)]


def joined(sets: Sequence[Examples]) -> Examples:
    names = sorted({name for examples in sets for name in examples.columns})
    offsets = np.cumsum([0, *(examples.word.max(initial=-1) + 1 for examples in sets)])
    return Examples(
        {
            name: np.concatenate(
                [e.columns.get(name, np.full(len(e.right), np.nan, np.float32)) for e in sets]
            )
            for name in names
        },
        np.concatenate([examples.right for examples in sets]),
        np.concatenate([examples.word + offset for examples, offset in zip(sets, offsets, strict=False)]),
        np.concatenate([examples.weights for examples in sets]),
    )


def fit_ranker(examples: Examples, trees: int, start: Model | None = None, **settings: Any) -> Model:
    """Adds trees to `start`, or fits them from nothing, and calibrates the whole."""
    rising = {name: 1 for name in examples.columns if name.endswith(tuple(f"_{end}" for end in _RISING))}
    columns, right, weights = examples.columns, examples.right, examples.weights
    model = start
    if trees or model is None:
        model = fit_model(
            columns, right, weights=weights, monotone=rising, start=start, trees=trees, **settings
        )
    rows = terms(model.log_odds(columns), examples.word, weights)
    factors = fit_calibration(rows, right, weights, start.about["calibration"] if start else [1.0, 0.0, 0.0])
    kept = {name: value for name, value in model.about.items() if name == "start"}
    return Model(model.trees, kept | {"calibration": factors})


def first_answers(examples: Examples, scores: Floats) -> Ints:
    """The row of each word's best candidate."""
    order = np.lexsort((-scores, examples.word))
    return order[np.unique(examples.word[order], return_index=True)[1]]
