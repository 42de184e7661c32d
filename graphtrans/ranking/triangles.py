"""The ranker's triangle stage: the probability that a pair found through pivots is right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from graphtrans.embeddings.maps import has_map, open_map
from graphtrans.embeddings.space import Space, compare
from graphtrans.methods.candidates import Pair, Proposals
from graphtrans.methods.groups import Array, best_of_others, maxima, rounded, sums
from graphtrans.methods.pivot import Triangles, find_triangles
from graphtrans.methods.routes import first_legs, has_pivots
from graphtrans.methods.spelling import transliterate
from graphtrans.ranking.model import Model, logit, read_model, sigmoid

WEIGHTS = Path(__file__).with_name("triangles.json")

KEPT_FROM = 0.5
"""A triangle with a lower probability is rejected, unless the user asks for a precision."""

SAME_SENSE_LOG_ODDS = 2.0
"""Set, not fitted: the dictionaries that have senses are also where the training's answers come from."""

TRUSTED_MAP_ACCURACY = 0.3

FULL_DICTIONARY = 2000
"""In pairs. The trees were fitted on larger ones, where a pair without a stronger rival is nearly sure."""
_SURE_PIVOT = 0.9

_REASONS = {
    "map": "the two words are far apart under the map",
    "rivals": "other pairs of these words have stronger paths",
    "pivots": "its pivots are few or ambiguous",
}

T = TypeVar("T")


@dataclass(frozen=True)
class Judged:
    triangles: Triangles
    features: dict[str, Array]
    probability: Array


@cache
def triangle_model() -> Model:
    return read_model(WEIGHTS)


def score_triangles(pair: Pair, words: Sequence[str]) -> Proposals:
    """The candidates through pivots, with probabilities as scores and the model's features as evidence."""
    if not has_pivots(pair):
        return {}
    judged = judge_triangles(pair, words)
    return judged.triangles.proposals(words, judged.probability, judged.features)


def judge_triangles(pair: Pair, words: Sequence[str] | None = None) -> Judged:
    triangles = find_triangles(pair, words)
    ends = pair.snapshot, pair.source, pair.target
    space = open_map(*ends, hidden=pair.hidden) if has_map(*ends) else None
    features = triangle_features(triangles, space)
    log_odds = np.zeros(len(triangles))
    trust = 0.0 if space is None else _trust(space.accuracy)
    if trust > 0:
        log_odds += trust * triangle_model().log_odds(features)
        features["map_trust"] = np.full(len(triangles), trust)
    if trust < 1:
        log_odds += (1 - trust) * triangle_model().log_odds(_without_map(features))
    fullness = min(first_legs(pair, lang) for lang in (pair.source, pair.target)) / FULL_DICTIONARY
    if fullness < 1:
        features["few_entries"] = _doubt(features, log_odds, fullness, trust)
        log_odds += features["few_entries"]
    log_odds += SAME_SENSE_LOG_ODDS * np.nan_to_num(features["same_sense"])
    return Judged(triangles, features, rounded(sigmoid(log_odds)))


def _doubt(features: dict[str, Array], log_odds: Array, fullness: float, trust: float) -> Array:
    """The log odds to add. In short lists that no map vouches for, a pair is no surer than a walk's choice of it."""
    chance = _SURE_PIVOT * np.minimum(features["walk_forward"], features["walk_backward"]).clip(max=1)
    excess = np.maximum(log_odds - logit(chance + (1 - chance) * fullness), 0)
    vouched = trust * ~np.isnan(features["map_cosine"]) if trust else 0.0
    return np.asarray(-excess * (1 - vouched))


def triangle_contributions(evidence: Mapping[str, float]) -> dict[str, float]:
    """What each kind of evidence added to a candidate's log odds. With `base` they sum to it."""
    added = dict.fromkeys(["base", *_REASONS, "spelling"], 0.0)
    trust = evidence.get("map_trust", 0.0)
    for share, row in ((trust, evidence), (1 - trust, _without_map(evidence))):
        for name, value in triangle_model().contributions(row).items():
            added[_kind_of(name, row)] += share * value
    added["pivots"] += evidence.get("few_entries", 0.0)
    return added | {"sense": SAME_SENSE_LOG_ODDS * evidence.get("same_sense", 0.0)}


def why_rejected(evidence: Mapping[str, float]) -> str:
    """The evidence that spoke most against a candidate. Unlike spelling is normal, and so no reason."""
    added = triangle_contributions(evidence)
    return _REASONS[min(_REASONS, key=added.__getitem__)]


def _kind_of(feature: str, row: Mapping[str, float]) -> str:
    if "map_" in feature:
        return "map" if "map_cosine" in row else "base"
    if "spelling" in feature or "length" in feature or "word_count" in feature:
        return "spelling"
    return (
        "rivals" if feature.startswith(("source_", "target_")) else "base" if feature == "base" else "pivots"
    )


def _without_map(features: Mapping[str, T]) -> dict[str, T]:
    return {name: values for name, values in features.items() if "map_" not in name}


def _trust(accuracy: float | None) -> float:
    """A weak map counts for less, and one with too few seeds to be tested for half."""
    return 0.5 if accuracy is None else min(accuracy / TRUSTED_MAP_ACCURACY, 1.0)


def triangle_features(triangles: Triangles, space: Space | None) -> dict[str, Array]:
    """Those whose names start with `target_` compare a pair with its rivals for the same target."""
    features = triangles.signals | _spelling(triangles)
    if space is not None:
        features |= _map(triangles, space)
    for side, at, way in (
        ("source", triangles.source_at, "forward"),
        ("target", triangles.target_at, "backward"),
    ):
        compared = _against_rivals(features, at, way)
        known = triangles.rivals_known | (side == "source")
        features |= {f"{side}_{name}": np.where(known, values, np.nan) for name, values in compared.items()}
    features["target_mutual_share"] = features["source_walk_share"] * features["target_walk_share"]
    return features


def _against_rivals(features: dict[str, Array], at: Array, way: str) -> dict[str, Array]:
    walk, weight = features["walk"], features[f"walk_{way}"]
    compared = {
        "candidates": np.bincount(at)[at],
        "walk_share": walk / maxima(at, walk)[at],
        "walk_lead": walk / best_of_others(at, walk),
        "weight_share": weight / maxima(at, weight)[at],
        "weight_part": weight / sums(at, weight)[at],
        "weight_total": sums(at, weight)[at],
    }
    for name in ("pivots", "pivot_languages", "two_pivot_paths"):
        compared[f"{name}_share"] = (features[name] + 0.5) / (maxima(at, features[name])[at] + 0.5)
    for name in ("spelling_similarity", "map_csls"):
        if name in features:
            compared[f"{name}_lead"] = features[name] - best_of_others(at, features[name])
    return compared


def _spelling(triangles: Triangles) -> dict[str, Array]:
    """The similarities have a floor, below which one differs from another only by chance."""
    from rapidfuzz.distance import Indel, JaroWinkler
    from rapidfuzz.process import cpdist

    ends = (triangles.source_words, triangles.source_at), (triangles.target_words, triangles.target_at)
    plain = [np.array(transliterate(words.tolist()), object)[at] for words, at in ends]
    letters = [np.array([len(word) for word in words], float)[at] for words, at in ends]
    spaces = [np.array([word.count(" ") for word in words], float)[at] for words, at in ends]
    return {
        "spelling_similarity": cpdist(*plain, scorer=Indel.normalized_similarity).clip(0.4),
        "spelling_start": cpdist(*plain, scorer=JaroWinkler.normalized_similarity).clip(0.6),
        "shorter_length": np.minimum(*letters),
        "length_ratio": np.minimum(*letters) / np.maximum(*letters),
        "word_count_gap": np.abs(spaces[0] - spaces[1]),
    }


def _map(triangles: Triangles, space: Space) -> dict[str, Array]:
    sources = space.source.place(triangles.source_words.tolist(), guess=False)
    targets = space.target.place(triangles.target_words.tolist(), guess=False)
    scores = compare(sources, targets, triangles.source_at, triangles.target_at)
    return {
        "map_cosine": scores.cosine,
        "map_csls": scores.csls,
        "map_source_best": scores.source_best,
        "map_target_best": scores.target_best,
        "map_source_gap": scores.csls - scores.source_best,
        "map_target_gap": scores.csls - scores.target_best,
    }
