"""Measures the senses on the Wikipedia sample. `disamb` needs Debian's dict-freedict-fra-eng."""

import argparse
import gzip
import shutil
from collections import defaultdict
from pathlib import Path

import harness
import numpy as np
import polars as pl
import sense_data as data
import sense_gains
from harness import DATA, print_table
from scipy.stats import spearmanr
from triangle_data import scorer

from graphtrans.api.align import align
from graphtrans.api.embed import embed
from graphtrans.embeddings.arrays import unit
from graphtrans.embeddings.maps import has_map
from graphtrans.embeddings.senses import open_senses
from graphtrans.embeddings.senses_building import wiki_paragraphs
from graphtrans.embeddings.senses_contexts import UNKNOWN, wide
from graphtrans.embeddings.senses_induced import InducedSenses
from graphtrans.embeddings.senses_text import read_block, vocabulary
from graphtrans.ranking.by_sense import SenseTranslator
from graphtrans.ranking.context import INDUCED_SHARPNESS, sense_probabilities
from graphtrans_loaders.dictionaries.inputs import read_dictionary, recognise
from graphtrans_loaders.progress import Reporter

CASES = DATA / "senses" / "fr-links.tsv"
FREEDICT = Path("/usr/share/dictd/freedict-fra-eng.index")
MIN_LINKS = 5


def links(handle):
    predicted = data.WORK / "predicted.tsv"
    translate = ["translate", "--from", "fr", "--to", "en", "--top", "1"]
    runs = {
        "the 2,000 cases": harness.graphtrans(
            handle.path, *translate, "--input", CASES, "--output", predicted
        ),
        "one word": harness.graphtrans(handle.path, *translate, "Neptune", "--context", "le dieu Neptune"),
    }
    scores = harness.score("senses", CASES, predicted)
    print_table(
        ["fr-links.tsv", "accuracy"], [["commonest", scores["commonest sense"]], ["ours", scores["accuracy"]]]
    )
    print_times(runs)


def print_times(runs):
    rows = [[name, run.seconds, run.cpu_seconds, round(run.megabytes)] for name, run in runs.items()]
    print_table(["whole process", "seconds", "CPU seconds", "MB"], rows)


def adjusted_rand(one, other):
    def pairs(counts):
        return np.sum(counts * (counts - 1) / 2)

    table = np.zeros((one.max() + 1, other.max() + 1))
    np.add.at(table, (one, other), 1)
    rows, columns = pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    chance = rows * columns / pairs(len(one))
    return (pairs(table) - chance) / ((rows + columns) / 2 - chance)


def with_interval(values, statistic=np.mean):
    """And its 95% bootstrap interval."""
    random, values = np.random.default_rng(0), np.asarray(values)
    draws = [statistic(values[random.integers(len(values), size=len(values))]) for _ in range(500)]
    return "{:.3f} ({:.3f} to {:.3f})".format(statistic(values), *np.percentile(draws, [2.5, 97.5]))


def induced(handle):
    """Clusters all uses of a word without its links, and then sorts its linked uses into those clusters.

    In English, because the thresholds were chosen on French.
    """
    stored, random = open_senses(handle.snapshot, "en"), np.random.default_rng(0)
    finder, known = InducedSenses(stored.weighing, random), vocabulary(stored.vectors)
    for paragraphs in wiki_paragraphs(handle.snapshot, "en", handle.reporter):
        finder.add(read_block(paragraphs, known, "en"))
    scores, keeps_one = [], []
    for row, clusters in finder.clusters():
        keeps_one.append(len(clusters) == 1)
        table = stored.table[stored.rows(stored.vectors.words[row])]
        table = table[table["last"] - table["first"] >= MIN_LINKS]
        if len(table) > 1:
            windows = np.concatenate([stored.windows[record["first"] : record["last"]] for record in table])
            contexts = stored.weighing.many(
                np.where(windows == row, UNKNOWN, windows), wide(windows.shape[1])
            )
            cosines = contexts @ unit(np.array([cluster.centre for cluster in clusters])).T
            chosen = (INDUCED_SHARPNESS * cosines + np.log([one.share for one in clusters])).argmax(axis=1)
            articles = np.repeat(np.arange(len(table)), table["last"] - table["first"])
            rivals = (chosen, np.zeros_like(chosen), random.permutation(chosen))
            scores.append([adjusted_rand(guess, articles) for guess in rivals])
    print_table(
        ["adjusted Rand: words", "induced", "one sense", "random", "of all words, keep one sense"],
        [[len(scores), *map(with_interval, np.transpose(scores)), float(np.mean(keeps_one))]],
    )


def scws(handle):
    stored, rows = open_senses(handle.snapshot, "en"), []
    with gzip.open(DATA / "senses" / "scws-ratings.txt.gz", "rt", encoding="utf-8") as lines:
        pairs = [line.split("\t") for line in lines]
    for cells in pairs:
        words = [cells[1].lower(), cells[3].lower()]
        single = stored.vectors.lookup(words)
        mixed, likeliest = single.copy(), single.copy()
        texts = [text.replace("<b> ", "").replace(" </b>", "") for text in cells[5:7]]
        for place, chances in enumerate(sense_probabilities(stored, list(zip(words, texts, strict=True)))):
            if chances is not None and stored.rows(words[place]):
                own = stored.vectors_of(stored.of(words[place]))
                mixed[place], likeliest[place] = chances @ own, own[chances.argmax()]
        rows.append(
            [float(cells[7]), *(round(float(one @ other), 4) for one, other in (single, mixed, likeliest))]
        )
    rows = np.array(rows)
    names = ["single vectors", "senses, weighed by context (AvgSimC)", "senses, the likeliest (MaxSimC)"]
    print_table(
        [f"SCWS, {len(rows):,} pairs", "Spearman"],
        [
            [name, with_interval(rows[:, [0, i]], lambda r: spearmanr(r).statistic)]
            for i, name in enumerate(names, 1)
        ],
    )


def several_translations():
    folder = data.WORK / "freedict"
    shutil.rmtree(folder, ignore_errors=True)
    read_dictionary(recognise(FREEDICT, None, None), folder, Reporter())
    pairs = set(pl.read_parquet(folder / "entries", columns=["source", "target"]).rows())
    gold = defaultdict(set)
    for source, target in pairs.union(*map(scorer.read_gold, DATA.glob("gold/fr-en.*.tsv"))):
        gold[source].add(target)
    return {word: targets for word, targets in gold.items() if len(targets) > 1}


def disamb(handle):
    """After Makrai and Lipp: for how many words two senses get different translations, both of them right.

    Settings were chosen on the words in even places, so the others have a table of their own.
    """
    pair, gold = handle.pair("fr", "en", top=2), several_translations()
    stored = open_senses(pair.snapshot, "fr")
    words = sorted(word for word in gold if len(stored.rows(word)) > 1)
    answers = {}
    for method in ("map", "auto"):
        translator = SenseTranslator(pair, stored, words, method)
        answers[f"{method}: the word's top two"] = {
            word: {c.target: float(not i) for i, c in enumerate(translator.usual.get(word, [])[:2])}
            for word in words
        }
        answers[f"{method}: each sense's best"] = {
            word: best_by_sense(translator.readings(word, stored.of(word))) for word in words
        }
    columns = ["the first two are right", "any two are right", "the best is right, by share"]
    for title, some in (("ambiguous words", words), ("of them, not tuned on", words[1::2])):
        rows = [[name, *disamb_scores(found, gold, some)] for name, found in answers.items()]
        print_table([f"{len(some):,} {title}", *columns], rows)


def best_by_sense(readings):
    """The senses' best translations, in order, each with the share of the senses that have it."""
    shares, total = defaultdict(float), sum(sense.share for r in readings for sense in r.senses)
    for reading in readings:
        if reading.candidates:
            shares[reading.candidates[0].target] += sum(sense.share for sense in reading.senses) / total
    return shares


def disamb_scores(found, gold, words):
    counts = [sum(len(gold[w].intersection(list(found[w])[:most])) > 1 for w in words) for most in (2, None)]
    right = [sum(share for target, share in found[w].items() if target in gold[w]) for w in words]
    return *counts, float(np.mean(right))


def times(handle):
    """Trains the French vectors again, in a copy."""
    copy = data.WORK / "timed"
    shutil.rmtree(copy, ignore_errors=True)
    harness.graphtrans(copy, "load", *data.SAMPLE.glob("frwiki-*"))
    runs = {"embed fr": harness.graphtrans(copy, "embed", "fr")}
    print_times(runs | {"then embed fr --senses": harness.graphtrans(copy, "embed", "fr", "--senses")})


JOBS = [links, induced, scws, disamb, sense_gains.words, sense_gains.triangles, times]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workspace", type=Path, help="one with the sample loaded; what it lacks is added")
    parser.add_argument("--only", nargs="+", choices=[job.__name__ for job in JOBS])
    arguments = parser.parse_args()
    data.WORK.mkdir(parents=True, exist_ok=True)
    handle = data.sample_workspace(arguments.workspace)
    data.add_vectors(handle, "fr", "en", "ru")
    embed(handle, ["fr", "en"], senses=True)
    for target in ("fr", "ru"):
        if not has_map(handle.snapshot, "en", target):
            align(handle, source="en", target=target)
    for job in JOBS:
        if job.__name__ in (arguments.only or [job.__name__]):
            job(handle)


if __name__ == "__main__":
    main()
