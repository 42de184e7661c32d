"""The verb `train`: fits the ranker to the user's own pairs."""

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from graphtrans.api.handle import Handle
from graphtrans.methods.candidates import Pair
from graphtrans.ranking.answers import evidence_parts, resolve_method
from graphtrans.ranking.verdicts import verdicts_of
from graphtrans.workspace.parts import ranker_part
from graphtrans_loaders.errors import UsageError
from graphtrans_loaders.terms import normalise

if TYPE_CHECKING:
    from graphtrans.ranking.refitting import Training


def train(
    handle: Handle,
    gold: str | Path | None = None,
    *,
    source: str,
    target: str,
    random_seed: int | None = None,
) -> "Training":
    """Learns from a file of right pairs and from the verdicts of `review`; `auto` then uses the result."""
    from graphtrans.ranking.ranker import MODEL_FILE, PAIRS_FILE
    from graphtrans.ranking.refitting import refit

    with handle.change() as change:
        pair = handle.pair(source, target)
        resolve_method(pair, "auto")
        right, wrong = _labels(pair, gold)
        # The words' own dictionary entries would give their answers away.
        model, training = refit(
            replace(pair, hidden=frozenset({*right, *wrong})), right, wrong, random_seed or 0
        )
        meta = {"languages": [pair.source, pair.target], "summary": training.summary}
        folder = change.create(ranker_part(pair.source, pair.target), meta, evidence_parts(pair))
        model.write(folder / MODEL_FILE)
        pairs = sorted([word, translation] for word, found in right.items() for translation in found)
        (folder / PAIRS_FILE).write_text(json.dumps(pairs), encoding="utf-8")
    return training


def _labels(pair: Pair, gold: str | Path | None) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """Each word's right and wrong translations. A verdict overrules the file."""
    from graphtrans_loaders.sheets import read_pairs

    right: dict[str, set[str]] = defaultdict(set)
    wrong: dict[str, set[str]] = defaultdict(set)
    for word, translation in read_pairs(gold, pair.source, pair.target, pair.reporter) if gold else ():
        right[normalise(word, pair.source)].add(normalise(translation, pair.target))
    for word, verdicts in verdicts_of(pair).items():
        for translation, verdict in verdicts.items():
            (right if verdict.accepted else wrong)[word].add(translation)
    if not right and not wrong:
        raise UsageError(
            "There is nothing to learn from. Give a file of right pairs, or run `graphtrans review`."
        )
    kept = {word: left for word, found in right.items() if (left := found - wrong.get(word, set()))}
    return kept, dict(wrong)
