"""The evidence for each pooled candidate, as columns. A name's first word is the signal that it belongs to."""

from collections.abc import Collection

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, JaroWinkler, Prefix

from graphtrans.embeddings.arrays import Floats
from graphtrans.embeddings.space import compare
from graphtrans.methods.candidates import Candidate, Proposals
from graphtrans.methods.groups import ranks
from graphtrans.methods.paths import LEMMA_DISCOUNT, link_rate
from graphtrans.ranking.endings import ENDINGS
from graphtrans.ranking.model import logit
from graphtrans.ranking.pool import Pool, proposed
from graphtrans.ranking.signals import Signals

Columns = dict[str, Floats]

DIRECT_ENTRY = 0.9
"""A dictionary's own entry is taken to be right at least this often."""

DICTIONARIES_LOG_ODDS = "dictionaries_log_odds"
"""Where there is no other signal, `train` starts from this feature."""

_COMPARED = ("paths_score", "paths_any_form", "dictionaries_any_form", "map_csls", "map_any_form", "encoder_csls",
             "encoder_any_form", "spelling_sounds", "inflection_inflection")  # fmt: skip
"""These are given again as the gap to the word's best candidate."""


def features(signals: Signals, pool: Pool) -> Columns:
    columns = _spelling(pool) | _words(pool) | _inflection(signals, pool)
    if signals.paths is not None:
        columns |= _paths(signals.paths, pool)
    if signals.pivots is not None or signals.direct is not None:
        columns |= _dictionaries(signals, pool)
    for name in signals.spaces:
        columns |= _space(name, signals, pool)
    if only_dictionaries(columns) and "dictionaries_score" in columns:
        columns[DICTIONARIES_LOG_ODDS] = logit(by_dictionaries(columns).clip(1e-3, 1 - 1e-3))
    if signals.map_accuracy is not None:
        columns["map_accuracy"] = np.full(len(pool), signals.map_accuracy)
    for name in filter(columns.__contains__, _COMPARED):
        columns[f"{name}_gap"] = columns[name] - pool.best_of_word(columns[name])
    return {name: values.astype(np.float32, copy=False) for name, values in columns.items()}


def only_dictionaries(names: Collection[str]) -> bool:
    return not any(name.startswith(("paths_", "map_", "encoder_")) for name in names)


def by_dictionaries(columns: Columns) -> Floats:
    """Each pair's probability by its entries and triangles alone."""
    by_lemma = LEMMA_DISCOUNT * columns["dictionaries_by_lemma"]
    return np.asarray(np.maximum(columns["dictionaries_score"], by_lemma))


def _located(proposals: Proposals, forms: list[str], pool: Pool) -> tuple[list[int], list[Candidate]]:
    """The rows that a method proposed for each word's given form, and its candidates there."""
    found = [
        (rows[candidate.target], candidate)
        for form, rows in zip(forms, pool.rows, strict=True)
        for candidate in proposed(proposals, form)
        if candidate.target in rows
    ]
    return [row for row, _ in found], [candidate for _, candidate in found]


def _column(pool: Pool, rows: list[int], values: list[float], otherwise: float = 0.0) -> Floats:
    column = np.full(len(pool), otherwise, np.float32)
    column[rows] = values
    return column


def _scores(name: str, proposals: Proposals, pool: Pool) -> Columns:
    own, by_lemma = (
        _column(pool, rows, [candidate.score for candidate in candidates])
        for forms in (pool.sources.texts, pool.sources.lemmas)
        for rows, candidates in [_located(proposals, forms, pool)]
    )
    any_form = pool.best_of_lemma(np.maximum(own, by_lemma))
    return {f"{name}_score": own, f"{name}_by_lemma": by_lemma, f"{name}_any_form": any_form}


def _dictionaries(signals: Signals, pool: Pool) -> Columns:
    """A direct entry counts as a triangle that is nearly sure."""
    triangles, entries = (
        _scores("dictionaries", found or {}, pool) for found in (signals.pivots, signals.direct)
    )
    return {
        name: np.maximum(values, DIRECT_ENTRY * (entries[name] > 0)) for name, values in triangles.items()
    }


def _paths(proposals: Proposals, pool: Pool) -> Columns:
    rows, candidates = _located(proposals, pool.sources.texts, pool)
    values = {
        "forward": [c.evidence["forward"] for c in candidates],
        "backward": [c.evidence["backward"] for c in candidates],
        "source_count": [min(c.paths[0]["source_count"], 20) for c in candidates],
        "target_count": [min(c.paths[0]["target_count"], 20) for c in candidates],
        "target_link_rate": [_link_rate(c, "target") for c in candidates],
    }
    columns = {f"paths_{name}": _column(pool, rows, found, -1.0) for name, found in values.items()}
    source_rate = _column(pool, rows, [_link_rate(c, "source") for c in candidates], -1.0)
    return (
        columns
        | _scores("paths", proposals, pool)
        | {"paths_source_link_rate": pool.best_of_word(source_rate)}
    )


def _link_rate(candidate: Candidate, side: str) -> float:
    return min(1.0, link_rate(candidate.evidence, side))


def _space(name: str, signals: Signals, pool: Pool) -> Columns:
    side = signals.spaces[name].target
    words, lemmas = pool.placed[name]
    targets, target_lemmas = (
        side.place(forms, guess=False) for forms in (pool.targets.texts, pool.targets.lemmas)
    )
    own = compare(words, targets, pool.source_at, pool.target_at)
    by_lemma = compare(lemmas, target_lemmas, pool.source_at, pool.target_at).csls
    return {
        f"{name}_cosine": own.cosine,
        f"{name}_csls": own.csls,
        f"{name}_back": own.csls - own.target_best,
        f"{name}_place": np.where(np.isnan(own.csls), np.nan, ranks(pool.source_at, own.csls)),
        f"{name}_by_lemma": by_lemma - pool.best_of_word(by_lemma),
        f"{name}_any_form": pool.best_of_lemma(own.csls),
        f"{name}_within_lemma": own.csls - pool.best_of_lemma(own.csls),
    }


def _spelling(pool: Pool) -> Columns:
    columns: Columns = {}
    for name, spelled in pool.sources.spellings.items():
        left = np.array(spelled, object)[pool.source_at].tolist()
        right = np.array(pool.targets.spellings[name], object)[pool.target_at].tolist()
        columns[f"spelling_{name}"] = process.cpdist(left, right, scorer=Indel.normalized_similarity)
        if name == "sounds":
            columns["spelling_start"] = process.cpdist(left, right, scorer=Prefix.similarity)
            columns["spelling_jaro"] = process.cpdist(left, right, scorer=JaroWinkler.similarity)
    same = [rows[word] for word, rows in zip(pool.sources.texts, pool.rows, strict=True) if word in rows]
    columns["spelling_same"] = _column(pool, same, [1.0] * len(same))
    columns["spelling_any_form"] = pool.best_of_lemma(columns["spelling_sounds"])
    return columns


def _words(pool: Pool) -> Columns:
    source = {name: values[pool.source_at] for name, values in pool.sources.numbers.items()}
    target = {name: values[pool.target_at] for name, values in pool.targets.numbers.items()}
    columns = {
        "spelling_length": source["length"],
        "spelling_length_ratio": target["length"] / np.maximum(source["length"], 1),
        "spelling_source_words": source["words"],
        "spelling_words_difference": target["words"] - source["words"],
        "spelling_source_capital": source["capital"],
        "spelling_target_capital": target["capital"],
        "inflection_of_source": source["inflected"],
        "inflection_of_target": target["inflected"],
    }
    for name in ("frequency", "lemma_frequency", "row", "form_share"):
        if name in source and name in target:
            columns[f"frequency_{name}_difference"] = target[name] - source[name]
    for side, numbers in (("source", source), ("target", target)):
        columns |= {
            f"frequency_{side}_{name}": numbers[name] for name in ("count", "form_share") if name in numbers
        }
    return columns


def _inflection(signals: Signals, pool: Pool) -> Columns:
    return {
        f"inflection_{name}": agreement.between(
            list(map(ENDINGS[name], pool.sources.texts, pool.sources.lemmas)),
            list(map(ENDINGS[name], pool.targets.texts, pool.targets.lemmas)),
            pool.source_at,
            pool.target_at,
        )
        for name, agreement in signals.agreement.items()
    }
