"""How likely each sense of a word is in a context."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from graphtrans.embeddings.arrays import Floats
from graphtrans.embeddings.senses import VIEWS, Sense, Senses
from graphtrans.embeddings.senses_contexts import REACH, Context, read_context, wide
from graphtrans.embeddings.senses_evidence import Evidence
from graphtrans.ranking.model import Model, read_model, sigmoid

WEIGHTS = Path(__file__).with_name("senses.json")

INDUCED_SHARPNESS = 10.0
"""The log odds that a cosine of 1 to its contexts adds to an induced sense."""
_ENOUGH_WORDS = 3
"""A context with fewer content words moves the shares only part of the way."""

Columns = dict[str, Floats]


@cache
def sense_model() -> Model:
    return read_model(WEIGHTS)


def sense_probabilities(senses: Senses, cases: Sequence[tuple[str, str]]) -> list[Floats | None]:
    """For each normalised word and raw text, a probability a sense.

    None if the word has no choice of senses, or the text says nothing.
    """
    found: list[Floats | None] = [None] * len(cases)
    by_word: dict[str, list[int]] = {}
    for number, (word, _) in enumerate(cases):
        by_word.setdefault(word, []).append(number)
    for word, numbers in by_word.items():
        if len(own := senses.of(senses.form_with_senses(word))) < 2:
            continue
        linked = [sense for sense in own if sense.is_linked]
        evidence = Evidence(senses, linked) if len(linked) > 1 else None
        for number in numbers:
            context = read_context(word, cases[number][1], senses.vectors)
            if trust := min(senses.weighing.content_words(context.window) / _ENOUGH_WORDS, 1.0):
                shares = np.array([sense.share for sense in own])
                odds = shares ** (1 - trust) * _odds(senses, own, evidence, context) ** trust
                found[number] = odds / odds.sum()
    return found


def _odds(senses: Senses, own: list[Sense], evidence: Evidence | None, context: Context) -> Floats:
    """Shares and prototypes say how likely the word is to be in a linked sense at all, and the model in which."""
    prototypes = senses.prototypes[
        senses.table["prototype"][[sense.row for sense in own]], VIEWS.index("wide")
    ]
    cosines = prototypes @ senses.weighing.few(context.window[None], wide(2 * REACH)[None])[0, 0]
    odds: Floats = np.array([sense.share for sense in own]) * np.exp(INDUCED_SHARPNESS * cosines)
    if evidence:
        is_linked = np.array([sense.is_linked for sense in own])
        chances = sigmoid(sense_model().log_odds(against_rivals(evidence.of(context))))
        odds[is_linked] = odds[is_linked].sum() * chances / chances.sum()
    return odds


def against_rivals(features: Columns) -> Columns:
    """Adds how far each sense is above the word's average link, and below its best sense, in each feature."""
    table = np.array(list(features.values()), np.float32)
    lifts = table - table @ np.exp(features["share"])[:, None]
    gaps = table - table.max(axis=1, keepdims=True)
    names = [f"{name}{ending}" for ending in ("", "_lift", "_gap") for name in features]
    return dict(zip(names, np.vstack([table, lifts, gaps]), strict=True))
