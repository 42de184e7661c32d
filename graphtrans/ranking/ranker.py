"""The method `auto`: pools all signals' candidates, and gives each the probability that it is right."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from graphtrans.embeddings.arrays import Floats, Ints
from graphtrans.methods.candidates import Candidate, Pair, Proposals, best_first
from graphtrans.ranking.answers import has_own_ranker
from graphtrans.ranking.calibration import terms
from graphtrans.ranking.features import DIRECT_ENTRY, Columns, by_dictionaries, features, only_dictionaries
from graphtrans.ranking.model import Model, logit, read_model, sigmoid
from graphtrans.ranking.pool import Pool, pool_candidates, proposed
from graphtrans.ranking.signals import Signals, gather
from graphtrans.workspace.parts import ranker_part

DEFAULT_MODEL = Path(__file__).with_name("words.json")
MODEL_FILE = "words.json"
PAIRS_FILE = "training-pairs.json"
"""The two files of a ranker that `train` made."""

SENSE_LINKS = 2
"""A word's links to an article make a sense of it from this many."""

WORDS_A_BATCH = 250


@cache
def default_model() -> Model:
    return read_model(DEFAULT_MODEL)


def open_model(pair: Pair) -> Model:
    """The user's own from `train`, unless what it was trained on has changed."""
    snapshot, part = pair.snapshot, ranker_part(pair.source, pair.target)
    if has_own_ranker(pair):
        return snapshot.cached(part, lambda: read_model(snapshot.folder(part) / MODEL_FILE))
    if part in snapshot:
        pair.reporter.note(
            "Your ranker is older than its data, so the default one answers. Run `graphtrans train`."
        )
    return default_model()


def propose(pair: Pair, words: Sequence[str]) -> Proposals:
    """While this thread asks the graph about one batch, two others rank the batches before it."""
    if len(words) <= WORDS_A_BATCH:
        return _rank(pair, gather(pair, words)) if words else {}
    from threadpoolctl import threadpool_limits

    pair = replace(pair, words_in_all=max(pair.words_in_all, len(words)))
    batches = [words[start : start + WORDS_A_BATCH] for start in range(0, len(words), WORDS_A_BATCH)]
    with threadpool_limits(max(1, (os.cpu_count() or 1) // 2)), ThreadPoolExecutor(2) as threads:
        _rank(pair, gather(pair, words[:1]))  # so that what is loaded on first use is loaded once
        proposals: Proposals = {}
        for ranked in [threads.submit(_rank, pair, gather(pair, batch)) for batch in batches]:
            proposals |= ranked.result()
    return proposals


def _rank(pair: Pair, signals: Signals) -> Proposals:
    pool = pool_candidates(signals)
    if not len(pool):
        return {}
    columns = features(signals, pool)
    return _best(signals, pool, columns, _probabilities(pair, columns, pool), pair.top)


def _probabilities(pair: Pair, columns: Columns, pool: Pool) -> Floats:
    """Without links to weigh against them, the triangles' own probabilities stand: they have seen the map."""
    model = open_model(pair)
    if only_dictionaries(columns) and model is default_model():
        return by_dictionaries(columns) if "dictionaries_score" in columns else np.zeros(len(pool))
    scores = probabilities(model, columns, pool.source_at)
    if "dictionaries_score" in columns and "paths_score" not in columns and not only_dictionaries(columns):
        scores = np.maximum(scores, by_dictionaries(columns))
    return scores


def probabilities(model: Model, columns: Columns, word: Ints, weights: Floats | float = 1.0) -> Floats:
    return sigmoid(terms(model.log_odds(columns), word, weights) @ model.about["calibration"])


def contributions(pair: Pair, candidate: Candidate) -> dict[str, float]:
    """The log odds that each signal added to a candidate of `propose`. With `base` they sum to its score's."""
    added: dict[str, float] = defaultdict(float)
    if has_own_ranker(pair) or not only_dictionaries(candidate.evidence):
        model = open_model(pair)
        slope, _, added["base"] = model.about["calibration"]
        for feature, value in model.contributions(candidate.evidence).items():
            added[feature.partition("_")[0]] += slope * value
    evidence = candidate.evidence
    is_entry = "direct_forward" in evidence or (
        evidence.get("dictionaries_any_form") and "paths_score" not in evidence
    )
    rest = float(logit(np.array(candidate.score))) - sum(added.values())
    added["dictionaries" if is_entry else "rivals"] += rest
    return dict(added)


def _best(signals: Signals, pool: Pool, columns: Columns, scores: Floats, top: int) -> Proposals:
    names, table = list(columns), np.column_stack(list(columns.values()))
    proposals: Proposals = {}
    for word, lemma, rows in zip(signals.words, signals.lemmas, pool.rows, strict=True):
        if not rows:
            continue
        first = next(iter(rows.values()))
        targets, own = list(rows), scores[first : first + len(rows)].copy()
        places = dict(zip(targets, range(len(targets)), strict=True))
        _lift_senses(own, places, proposed(signals.paths, word))
        _lift_entries(own, places, proposed(signals.direct, word))
        reasons = _reasons(signals, word, lemma)
        candidates = []
        for place in np.argsort(-own, kind="stable")[:top].tolist():
            values = zip(names, table[first + place].tolist(), strict=True)
            evidence = {name: value for name, value in values if value == value}  # NaN is absent
            target = targets[place]
            candidates.append(
                _candidate(signals, target, float(own[place]), evidence, reasons.get(target, []))
            )
        proposals[word] = best_first(candidates)
    return proposals


def _lift_senses(scores: Floats, places: dict[str, int], linked: list[Candidate]) -> None:
    """The gold had one answer a word, so the model takes a second sense for a beaten rival.

    The best answer of each further article gets at least its paths' score, short of the first answer's.
    """
    leaders: dict[str, Candidate] = {}
    for candidate in sorted(
        (c for c in linked if c.target in places), key=lambda c: -scores[places[c.target]]
    ):
        leaders.setdefault(candidate.sense, candidate)
    if leaders and scores[places[next(iter(leaders.values())).target]] == (top := scores.max()):
        for leader in leaders.values():
            if leader.paths[0]["source_count"] >= SENSE_LINKS:
                place = places[leader.target]
                scores[place] = max(scores[place], min(leader.score, 0.9 * top))


def _lift_entries(scores: Floats, places: dict[str, int], entries: list[Candidate]) -> None:
    """Puts the word's direct entries above all its other candidates, in the model's order."""
    if listed := [places[entry.target] for entry in entries]:
        floor = max(DIRECT_ENTRY, np.delete(scores, listed).max(initial=0))
        scores[listed] = floor + (1 - floor) * scores[listed]


def _reasons(signals: Signals, word: str, lemma: str) -> dict[str, list[Candidate]]:
    """The graph's candidates behind each target: those of the word's own form if it has any, else its lemma's."""
    reasons: dict[str, list[Candidate]] = {}
    for form in dict.fromkeys([lemma, word]):
        found = defaultdict(list)
        for proposals in (signals.direct, signals.paths, signals.pivots):
            for candidate in proposed(proposals, form):
                found[candidate.target].append(candidate)
        reasons |= found
    return reasons


def _candidate(
    signals: Signals, target: str, score: float, evidence: dict[str, float], reasons: list[Candidate]
) -> Candidate:
    if not reasons:
        return Candidate(target, signals.target.spelling(target), score, "", evidence)
    for reason in reasons:
        evidence = reason.evidence | evidence
    sense = next((reason.sense for reason in reasons if reason.sense), "")
    return Candidate(
        target, reasons[0].spelling, score, sense, evidence, [p for r in reasons for p in r.paths]
    )
