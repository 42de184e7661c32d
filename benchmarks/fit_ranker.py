"""Fits the default word ranker, graphtrans/ranking/words.json.

    python benchmarks/fit_ranker.py WORKSPACE VECTORS [--without ru] [--output FILE]

WORKSPACE is the one that benchmarks/words.py builds, with the encoder. The gold pairs are XLING's training files,
less every word of its test files; French-English pairs that Apertium joins through Esperanto, which add rare words;
and pairs of titles, which add names and phrases. VECTORS is a folder with get_vectors.py's de.bin and en.bin, which
with Wiktionary's German-English pairs stand for a large corpus without counts. Each word is also seen with some of
its signals taken away or spoilt, so that one model serves every kind of workspace.
"""

import argparse
import os
import random
import shutil
import zlib
from collections import defaultdict
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path

import numpy as np
import polars as pl
from harness import DATA, WORK

import graphtrans
from graphtrans.embeddings.fitting import mutual_pairs
from graphtrans.embeddings.maps import open_map
from graphtrans.embeddings.space import Projection, Side, Space
from graphtrans.graph.tables import scan_table
from graphtrans.methods import paths
from graphtrans.ranking.lexicon import Lexicon
from graphtrans.ranking.model import Model
from graphtrans.ranking.ranker import DEFAULT_MODEL
from graphtrans.ranking.signals import agreement, gather
from graphtrans.ranking.training import Examples, fit_ranker, joined, make_examples
from graphtrans_loaders.sheets import read_pairs
from graphtrans_loaders.terms import normalise

DIRECTIONS = [("fr", "en"), ("en", "fr"), ("ru", "en"), ("en", "ru")]
APERTIUM = {"fr": "fra", "en": "eng"}

# The signals that are kept, and the share of the words that are seen that way.
REGIMES = {
    "paths map": 1.0,
    "paths map encoder": 0.5,
    "paths": 0.3,
    "map": 0.15,
    "paths encoder": 0.1,
    "encoder": 0.05,
    "paths weak-map": 0.2,
    "paths map pivots": 0.5,
    "paths pivots": 0.3,
    "map pivots": 0.3,
}
EASY_KEPT = 0.12
RAREST = 1200


def tested_words():
    words = set()
    for name in ("fr-en", "ru-en"):
        source, target = name.split("-")
        for pair in read_pairs(DATA / "gold" / f"{name}.test.tsv", source, target):
            words |= {
                (lang, normalise(word, lang)) for lang, word in zip((source, target), pair, strict=True)
            }
    return words


def as_gold(pairs, source, target, most=None):
    """A test word is never a source, and a word keeps all its translations."""
    tested, gold = tested_words(), defaultdict(set)
    for word, translation in pairs:
        if (source, normalise(word, source)) not in tested:
            gold[normalise(word, source)].add(normalise(translation, target))
    words = sorted(gold)
    random.Random(0).shuffle(words)
    return {word: gold[word] for word in words[:most]}


def xling(source, target):
    """All the pairs, and the rarest as a gold file of their own: a word has there only its rare translation."""
    pairs = read_pairs(DATA / "gold" / f"{source}-{target}.train.tsv", source, target)
    return as_gold(pairs, source, target), as_gold(pairs[-RAREST:], source, target)


def through_esperanto(source, target):
    sides = []
    for lang in (source, target):
        sides.append(defaultdict(set))
        for pivot, word in read_pairs(DATA / "apertium" / f"epo-{APERTIUM[lang]}.tsv.gz", "eo", lang):
            sides[-1][pivot].add(word)
    return [(s, t) for pivot, words in sides[0].items() for s in words for t in sides[1].get(pivot, ())]


def by_titles(pair):
    """Model-labelled: rarer terms and phrases that are the title and usual anchor of two linked articles."""
    terms = scan_table(pair.snapshot, "Term").filter(
        pl.col("links") >= 2, pl.col("uses") < 200, lang=pair.source
    )
    words = random.Random(0).sample(sorted(terms.collect()["text"]), 2500)
    pairs = []
    for word, (best, *_) in paths.follow(pair, words).items():
        titles = [
            normalise(best.paths[0][end].partition(" (")[0], lang)
            for end, lang in (("article", pair.source), ("counterpart", pair.target))
        ]
        if titles == [word, best.target] and best.score > 0.5 and not word.isdigit():
            pairs.append((word, best.target))
    return as_gold(pairs, pair.source, pair.target, 500)


def spoilt(space, seed):
    """The map with so much noise that it is nearly useless, as one from too little text is."""
    side, noise = space.source, np.random.default_rng(seed)
    matrix = side.project.matrix
    blurred = matrix + noise.normal(0, 2.2 * matrix.std(), matrix.shape).astype(np.float32)
    weak = Space(
        Side(side.vectors, Projection(side.project.mean, blurred)),
        Side(space.target.vectors, space.target.project),
    )
    seeds = [seed for seed in space.seeds[:5000:10] if seed.origin != "spelling"]
    words = [seed.source for seed in seeds]
    best = weak.top(weak.source.place(words), 1)[:, 0]
    accuracy = float(np.mean(best == space.target.vectors.rows([seed.target for seed in seeds])))
    return {
        "spaces": {"map": weak},
        "map_accuracy": accuracy,
        "agreement": agreement(weak, mutual_pairs(weak, 10_000).T),
    }


def restricted(signals, regime, weak, words):
    kept = regime.split()
    lemmas = dict(zip(signals.words, signals.lemmas, strict=True))
    signals = replace(signals, words=words, lemmas=[lemmas[word] for word in words], direct=None)
    spaces = {name: space for name, space in signals.spaces.items() if name in kept}
    signals = replace(
        signals, spaces=spaces, **{name: None for name in ("paths", "pivots") if name not in kept}
    )
    if "weak-map" in kept:
        return replace(signals, **weak)
    if "map" not in kept:
        signals = replace(signals, map_accuracy=None, agreement={})
    return signals if spaces else replace(signals, source=Lexicon(None), target=Lexicon(None))


def thinned(examples):
    """Most wrong candidates are hopeless by every signal. A weighted few of those say as much as all."""
    columns = examples.columns
    hard = examples.right | (columns["spelling_sounds"] > 0.75)
    for name, least in (
        ("paths_any_form", 0.05),
        ("dictionaries_any_form", 0.05),
        ("map_csls_gap", -0.1),
        ("encoder_csls_gap", -0.1),
    ):
        hard |= columns.get(name, np.nan) > least
    kept = hard | (np.random.default_rng(0).random(len(hard)) < EASY_KEPT)
    return replace(examples, weights=np.where(hard, 1, 1 / EASY_KEPT).astype(np.float32))[kept]


def examples_of(name, pair, regimes, gold, rarest=None):
    """Sets of examples, each with the mask of its held-out words. Those of `rarest` are all held out."""
    signals = gather(pair, list(gold))
    weak = spoilt(signals.spaces["map"], 0) if any("weak-map" in regime for regime in regimes) else None
    for regime, share in regimes.items():
        words = random.Random(regime).sample(signals.words, int(share * len(gold)))
        examples = make_examples(restricted(signals, regime, weak, words), gold)
        held = np.array([word in (rarest or ()) for word in words])
        yield name, regime, thinned(examples), held
        if rare := list(compress(words, held)):
            examples = make_examples(restricted(signals, regime, weak, rare), rarest)
            yield f"{name} rarest", regime, thinned(examples), np.ones(len(rare), bool)


def from_the_sample(folder):
    """In a copy of the workspace, with two dictionaries that give French and English a pivot."""
    copy = WORK / "ranker-sample"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(folder, copy, copy_function=os.link, ignore=shutil.ignore_patterns("*.lock", "neo4j*"))
    with graphtrans.open(copy) as workspace:
        plain = {regime: share for regime, share in REGIMES.items() if "pivots" not in regime}
        for source, target in DIRECTIONS:
            pair = workspace.pair(source, target)
            yield from examples_of(f"{source}-{target}", pair, plain, *xling(source, target))
            linked = {
                regime: share
                for regime, share in plain.items()
                if regime.startswith("paths") and "weak" not in regime
            }
            yield from examples_of(f"{source}-{target} titles", pair, linked, by_titles(pair))
            if "fr" in (source, target):
                silver = as_gold(through_esperanto(source, target), source, target, 1200)
                sound = {regime: share for regime, share in plain.items() if "weak" not in regime}
                yield from examples_of(f"{source}-{target} Apertium", pair, sound, silver)
        workspace.load([DATA / "apertium" / f"epo-{name}.tsv.gz" for name in APERTIUM.values()])
        with_pivots = {regime: share for regime, share in REGIMES.items() if regime not in plain}
        for source, target in DIRECTIONS[:2]:
            pair = workspace.pair(source, target, via=("eo",))
            yield from examples_of(f"{source}-{target}", pair, with_pivots, *xling(source, target))


def from_imported_vectors(folder):
    """A third of the German words seed the map, and others are the gold."""
    pairs = read_pairs(DATA / "wiktionary" / "en-de.tsv.gz", "de", "en")
    seeds = WORK / "ranker-seeds.tsv"
    lines = [f"{de}\t{en}\n" for de, en in pairs if zlib.crc32(de.lower().encode()) % 3 == 0]
    seeds.write_text("de\ten\n" + "".join(lines), encoding="utf-8")
    with graphtrans.open(WORK / "ranker-imported") as workspace:
        for lang in ("de", "en"):
            workspace.embed(lang, vectors=folder / f"{lang}.bin")
        if not workspace.snapshot.is_fresh("map/de-en"):
            workspace.align(source="de", target="en", seed=seeds)
        for source, target, step in (("de", "en", 1), ("en", "de", -1)):
            pair = workspace.pair(source, target)
            fitted = open_map(pair.snapshot, source, target)
            unseen = set(fitted.source.vectors.words) - {seed.source for seed in fitted.seeds}
            known = [found[::step] for found in pairs if found[::step][0].lower() in unseen]
            gold = as_gold(known, source, target, 1200)
            yield from examples_of(f"{source}-{target} Wiktionary", pair, {"map": 1.0}, gold)


def cached(arguments):
    """Gathering takes minutes and fitting seconds, so the examples are kept until their folder is removed."""
    folder = WORK / "ranker-examples"
    if not (folder / "done").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for name, regime, examples, held in chain(
            from_the_sample(arguments.workspace), from_imported_vectors(arguments.vectors)
        ):
            arrays = {
                "right": examples.right,
                "word": examples.word,
                "weights": examples.weights,
                "held": held,
            }
            np.savez(folder / f"{name},{regime}.npz", **arrays, **examples.columns)
        (folder / "done").touch()
    for path in sorted(folder.glob("*.npz")):
        columns = dict(np.load(path))
        right, word, weights, held = (columns.pop(name) for name in ("right", "word", "weights", "held"))
        yield *path.stem.split(","), Examples(columns, right, word, weights), held


def fit(sets):
    """The last trees and the calibration come from the rarest words, which the first trees have not seen."""
    rarest = [examples for name, _, examples, _ in sets if name.endswith("rarest")]
    common = [
        examples[~held[examples.word]] for name, _, examples, held in sets if not name.endswith("rarest")
    ]
    shared = {"feature_fraction": 0.4, "min_data_in_leaf": 100}
    first = fit_ranker(joined(common), trees=240, leaves=24, learning_rate=0.1, **shared)
    model = fit_ranker(joined(rarest), trees=80, start=first, leaves=8, learning_rate=0.06, **shared)
    about = {"fitted by": "benchmarks/fit_ranker.py", "gold": sorted({name for name, *_ in sets})}
    return Model(model.trees, about | model.about)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workspace")
    parser.add_argument("vectors", type=Path)
    parser.add_argument("--without", help="a language to leave out")
    parser.add_argument("--output", type=Path, default=DEFAULT_MODEL)
    arguments = parser.parse_args()
    sets = [found for found in cached(arguments) if arguments.without not in found[0].split()[0].split("-")]
    fit(sets).write(arguments.output)


if __name__ == "__main__":
    main()
