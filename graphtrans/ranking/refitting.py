"""Fits the default ranker further to a user's pairs, as far as words held out from them show a gain."""

import random
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from graphtrans.embeddings.arrays import Floats
from graphtrans.methods.candidates import Pair
from graphtrans.ranking.model import Model, sigmoid
from graphtrans.ranking.ranker import WORDS_A_BATCH, default_model, only_dictionaries
from graphtrans.ranking.signals import gather
from graphtrans.ranking.training import Examples, first_answers, fit_ranker, joined, make_examples
from graphtrans_loaders.errors import GraphtransError

MIN_WORDS = 20
MAX_WORDS = 10_000
"""A larger file is sampled."""

_TREES = (0, 10, 25, 50, 100, 150)

Labels = Mapping[str, Collection[str]]


@dataclass(frozen=True)
class Training:
    words: int
    """Those that had a candidate to learn from."""
    held_out: int
    accuracy_before: float
    """Hit@1 of the default ranker on the held-out words."""
    accuracy_after: float
    trees_added: int

    @property
    def summary(self) -> str:
        return (
            f"trained on {self.words:,} words; hit@1 on {self.held_out:,} held out went from "
            f"{self.accuracy_before:.3f} to {self.accuracy_after:.3f}"
        )


def refit(pair: Pair, right: Labels, wrong: Labels, random_seed: int) -> tuple[Model, Training]:
    examples = _examples(pair, right, wrong, random_seed)
    words = np.unique(examples.word)
    is_held = np.isin(examples.word, words[::4])
    held, default = examples[is_held], default_model()
    fitted = _extend(default, examples[~is_held], max(_TREES))
    stages = {n: Model(fitted.trees[: len(default.trees) + 1 + n]).log_odds(held.columns) for n in _TREES}
    trees = min(stages, key=lambda n: _loss(stages[n], held))
    before, after = (_accuracy(scores, held) for scores in (default.log_odds(held.columns), stages[trees]))
    return _extend(default, examples, trees), Training(len(words), len(words[::4]), before, after, trees)


def _examples(pair: Pair, right: Labels, wrong: Labels, random_seed: int) -> Examples:
    words = sorted({*right, *wrong})
    words = random.Random(random_seed).sample(words, min(len(words), MAX_WORDS))
    batches = []
    with pair.reporter.task("Gathering evidence", len(words)) as advance:
        for start in range(0, len(words), WORDS_A_BATCH):
            batches.append(make_examples(gather(pair, words[start : start + WORDS_A_BATCH]), right, wrong))
            advance(WORDS_A_BATCH)
    examples = joined(batches)
    if examples.columns and only_dictionaries(examples.columns):
        raise GraphtransError(
            "The ranker weighs links and vectors, and the workspace has only dictionaries for these languages. "
            "Load their wikis, or run `graphtrans embed` and `graphtrans align`."
        )
    if (found := len(np.unique(examples.word[examples.right]))) < MIN_WORDS:
        raise GraphtransError(
            f"Only {found} of the {len(words):,} words have their translation among their candidates, and training "
            f"needs {MIN_WORDS}, better a thousand. Are the columns in the order {pair.source}, {pair.target}?"
        )
    return examples


def _extend(model: Model, examples: Examples, trees: int) -> Model:
    """First one shift that makes the probabilities add up to the right pairs, then more trees."""
    log_odds, shift = model.log_odds(examples.columns), 0.0
    for _ in range(20):
        expected = sigmoid(log_odds + shift)
        step = (examples.right.sum() - expected.sum()) / (1 + (expected * (1 - expected)).sum())
        shift += float(np.clip(step, -1, 1))
    shifted = Model([*model.trees, round(shift, 3)])
    return fit_ranker(examples, start=shifted, trees=trees, learning_rate=0.05) if trees else shifted


def _loss(log_odds: Floats, examples: Examples) -> float:
    return float(np.logaddexp(0, np.where(examples.right, -log_odds, log_odds)).sum())


def _accuracy(scores: Floats, examples: Examples) -> float:
    return float(examples.right[first_answers(examples, scores)].mean())
