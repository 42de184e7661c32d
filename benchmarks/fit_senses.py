"""Fits graphtrans/ranking/senses.json, which chooses among linked senses, on held-out pages of the French sample."""

import argparse
from pathlib import Path

import numpy as np
import sense_data as data
from harness import print_table

from graphtrans.embeddings.senses_contexts import read_context
from graphtrans.embeddings.senses_evidence import Evidence
from graphtrans.ranking.context import WEIGHTS, against_rivals
from graphtrans.ranking.model import Model, fit_model

RISING = ("cosine", "_word", "best_window", "title_in", "capital", "share")


def examples(handle, lang):
    """For each link whose word has two senses of two links or more: its page, features and right sense."""
    senses = data.without_held_out(handle, lang)
    for (word,), cases in data.ambiguous_cases(handle, lang, senses).group_by("word", maintain_order=True):
        evidence = Evidence(senses, senses.of(word))
        if (evidence.table["count"] > 1).sum() > 1:
            for page, text, right in cases.select("page_id", "context", "right").iter_rows():
                yield page, evidence.of(read_context(word, text, senses.vectors)), right


def table(cases):
    rows = [against_rivals(features) for _, features, _ in cases]
    right = np.concatenate([np.arange(len(features["share"])) == place for _, features, place in cases])
    return {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}, right


def fit(cases):
    columns, right = table(cases)
    monotone = {
        name: 1 for name in columns if any(part in name for part in RISING) and "title_words" not in name
    }
    return fit_model(
        columns, right, monotone=monotone, trees=250, learning_rate=0.07, feature_fraction=0.25, max_bin=31
    )


def accuracy(model, cases):
    cuts = np.cumsum([len(features["share"]) for _, features, _ in cases])[:-1]
    chosen = [scores.argmax() for scores in np.split(model.log_odds(table(cases)[0]), cuts)]
    right = np.array([place for _, _, place in cases])
    return [len(cases), float(np.mean(right == 0)), float(np.mean(right == chosen))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workspace", type=Path, help="one that has the Wikipedia sample loaded")
    handle = data.sample_workspace(parser.parse_args().workspace)
    data.add_vectors(handle, "fr", "ru")
    model = fit(list(examples(handle, "fr")))
    Model(model.trees, {"script": "benchmarks/fit_senses.py"}).write(WEIGHTS)
    unseen = accuracy(model, list(examples(handle, "ru")))
    print_table(
        ["held-out pages", "links", "commonest", "accuracy"], [["ru, which it was not fitted on", *unseen]]
    )


if __name__ == "__main__":
    main()
