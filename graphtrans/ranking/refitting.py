"""Fits the default ranker further to a user's pairs, as far as words held out from them show a gain."""

import random
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from graphtrans.embeddings.arrays import Floats
from graphtrans.methods.candidates import Pair
from graphtrans.methods.links import has_links
from graphtrans.methods.routes import has_pivots
from graphtrans.ranking.answers import has_space
from graphtrans.ranking.features import DICTIONARIES_LOG_ODDS
from graphtrans.ranking.model import Model
from graphtrans.ranking.ranker import WORDS_A_BATCH, default_model, probabilities
from graphtrans.ranking.signals import gather
from graphtrans.ranking.training import Examples, first_answers, fit_ranker, joined, make_examples
from graphtrans_loaders.errors import GraphtransError

MIN_WORDS = 20
MAX_WORDS = 10_000
"""A larger file is sampled."""

_TREES = (0, 30, 120)
_DICTIONARIES_ALONE = Model([0.0], {"start": DICTIONARIES_LOG_ODDS, "calibration": [1.0, 0.0, 0.0]})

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
    held = examples[is_held]
    default = _DICTIONARIES_ALONE if DICTIONARIES_LOG_ODDS in examples.columns else default_model()
    tried = {trees: _scores(_extend(default, examples[~is_held], trees), held) for trees in _TREES}
    trees = min(tried, key=lambda trees: _loss(tried[trees], held))
    before, after = (_accuracy(scores, held) for scores in (_scores(default, held), tried[trees]))
    return _extend(default, examples, trees), Training(len(words), len(words[::4]), before, after, trees)


def _examples(pair: Pair, right: Labels, wrong: Labels, random_seed: int) -> Examples:
    if not (has_links(pair) or has_space(pair) or has_pivots(pair)):
        raise GraphtransError(
            f"No links, map or pivots join {pair.source} and {pair.target}, so there is nothing to weigh: direct "
            "entries stand as they are. Load the two wikis, or dictionaries into a third language."
        )
    words = sorted({*right, *wrong})
    words = random.Random(random_seed).sample(words, min(len(words), MAX_WORDS))
    pair, batches = replace(pair, words_in_all=len(words)), []
    with pair.reporter.task("Gathering evidence", len(words)) as advance:
        for start in range(0, len(words), WORDS_A_BATCH):
            batches.append(make_examples(gather(pair, words[start : start + WORDS_A_BATCH]), right, wrong))
            advance(WORDS_A_BATCH)
    examples = joined(batches)
    if (found := len(np.unique(examples.word[examples.right]))) < MIN_WORDS:
        raise GraphtransError(
            f"Only {found} of the {len(words):,} words have their translation among their candidates, and training "
            f"needs {MIN_WORDS}, better a thousand. Are the columns in the order {pair.source}, {pair.target}?"
        )
    return examples


def _extend(model: Model, examples: Examples, trees: int) -> Model:
    return fit_ranker(examples, trees, start=model, learning_rate=0.05, feature_fraction=0.5)


def _scores(model: Model, examples: Examples) -> Floats:
    return probabilities(model, examples.columns, examples.word)


def _loss(scores: Floats, examples: Examples) -> float:
    return float(-np.log(np.where(examples.right, scores, 1 - scores) + 1e-9).sum())


def _accuracy(scores: Floats, examples: Examples) -> float:
    return float(examples.right[first_answers(examples, scores)].mean())
