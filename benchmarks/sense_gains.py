"""What the sense-level map scores would add to the ranker, measured on XLING's training pairs only."""

from collections import defaultdict

import numpy as np
from harness import DATA, print_table
from triangle_data import scorer

from graphtrans.embeddings.arrays import blocks
from graphtrans.embeddings.maps import open_map
from graphtrans.embeddings.senses import open_senses
from graphtrans.embeddings.senses_scores import MOST_SENSES, sense_points
from graphtrans.methods.groups import maxima
from graphtrans.ranking.answers import answer
from graphtrans.ranking.triangles import judge_triangles

WORDS = 1500
WEIGHTS = [0, 0.5, 1, 2, 3, 5, 8, 12, 20]


def sense_cosines(space, senses, sources, targets):
    """For each pair and each sense of its source, the cosine to the nearest sense of its target."""
    (left, left_at), (right, right_at) = (
        np.unique(words, return_inverse=True) for words in (sources, targets)
    )
    source = sense_points(space.source, senses[0], left.tolist())
    target = sense_points(space.target, senses[1], right.tolist())
    cosines = np.empty((len(sources), source.shape[1]), np.float32)
    for block in blocks(len(cosines), 2 * MOST_SENSES * source.shape[2]):
        cosines[block] = (source[left_at[block]] @ target[right_at[block]].transpose(0, 2, 1)).max(axis=2)
    return cosines


def best_pivot_sense(spaces, senses, triangles):
    """For each source, pivot and target, how well the best single sense of the pivot fits its worse end.

    `spaces` lead from the pivot's language to the source's and to the target's, and `senses` are the pivot's.
    """
    sources, pivots, targets = zip(*triangles, strict=True)
    fits = [
        sense_cosines(space, (senses, None), pivots, ends)
        for space, ends in zip(spaces, (sources, targets), strict=True)
    ]
    return np.minimum(*fits).max(axis=1)


def training_gold(name):
    return scorer.read_gold(DATA / "gold" / f"{name}.train.tsv")


def log_odds(probabilities):
    clipped = np.clip(probabilities, 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


def hits(sources, right, scores, added):
    """Whether each word's best candidate is right, with the weight for `added` that suits the other half."""
    at = np.unique(sources, return_inverse=True)[1]
    tried = []
    for weight in WEIGHTS:
        order = np.lexsort((-(scores + weight * added), at))
        tried.append(right[order][np.diff(at[order], prepend=-1) > 0])
    tried, result = np.array(tried, float), np.empty(at.max() + 1)
    for half in (0, 1):
        result[half::2] = tried[tried[:, 1 - half :: 2].sum(axis=1).argmax(), half::2]
    return result


def compared(name, without, added):
    gains = added - without
    margin = 1.96 * gains.std() / np.sqrt(len(gains))
    return [
        name,
        len(gains),
        float(without.mean()),
        float(added.mean()),
        f"{gains.mean():+.3f} ± {margin:.3f}",
    ]


def words(handle):
    pair, gold = handle.pair("fr", "en"), training_gold("fr-en")
    space = open_map(pair.snapshot, "fr", "en")
    senses = open_senses(pair.snapshot, "fr"), open_senses(pair.snapshot, "en")
    asked = np.random.default_rng(0).permutation(sorted({word for word, _ in gold}))[:WORDS].tolist()
    rows = []
    for method, scale in (("map", lambda csls: 5 * np.array(csls)), ("auto", log_odds)):
        found = [(w, c.target, c.score) for w, own in answer(pair, asked, method).items() for c in own]
        sources, targets, scores = zip(*found, strict=True)
        right = np.array([words in gold for words in zip(sources, targets, strict=True)])
        single, best = (
            sense_cosines(space, used, sources, targets).max(axis=1) for used in ((None, None), senses)
        )
        both = (hits(sources, right, scale(scores), added) for added in (0 * best, best - single))
        rows.append(compared(f"fr-en, {method}", *both))
    print_table(["hit@1", "words", "as it is", "with the nearest senses' cosine", "gain"], rows)


def triangles(handle):
    """From French to Russian through English, by link paths. Words that share an English word are right."""
    pair, russian = handle.pair("fr", "ru", via=("en",)), defaultdict(set)
    for english, word in training_gold("en-ru"):
        russian[english].add(word)
    gold = {(word, other) for english, word in training_gold("en-fr") for other in russian[english]}
    judged = judge_triangles(pair, sorted({word for word, _ in gold}))
    found = judged.triangles
    right = np.array([words in gold for words in zip(found.sources, found.targets, strict=True)])
    can_win = np.isin(found.sources, found.sources[right])
    pivots = [pivot.removeprefix("en:") for pivot in found.one["pivot"]]
    corners = list(zip(found.sources[found.one_at], pivots, found.targets[found.one_at], strict=True))
    spaces = open_map(pair.snapshot, "en", "fr"), open_map(pair.snapshot, "en", "ru")
    results = []
    for senses in (None, open_senses(pair.snapshot, "en")):
        fit = maxima(found.one_at, best_pivot_sense(spaces, senses, corners))[can_win]
        scores = log_odds(judged.probability[can_win])
        results.append(hits(found.sources[can_win], right[can_win], scores, fit))
    plain = hits(found.sources[can_win], right[can_win], scores, 0 * fit)
    rows = [
        compared("the pivot's best sense, against no vectors", plain, results[1]),
        compared("the pivot's best sense, against its single vector", *results),
    ]
    print_table(["hit@1, fr-ru through en", "words", "before", "after", "gain"], rows)
