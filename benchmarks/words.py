"""Word translation on XLING's test words, scored by score.py.

    python benchmarks/words.py [--workspace DIR] [--encoder] [--ranker FILE]

Builds the workspace from the shared sample with default settings, as far as it is not built yet: about 20 minutes
on two cores. `--encoder` needs the extra of that name. `--ranker` tries a file from fit_ranker.py.
"""

import argparse
from pathlib import Path

import numpy as np
from harness import DATA, WORK, print_table, score

import graphtrans
from graphtrans.api.translate import Translation
from graphtrans.cli.output import emit
from graphtrans.ranking import ranker
from graphtrans_loaders.sheets import read_pairs

DIRECTIONS = [("fr", "en"), ("en", "fr"), ("ru", "en")]
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def build(workspace, encoder):
    if "wikis" not in workspace.snapshot:
        workspace.load(DATA / "wikipedia")
    workspace.embed(["en", "fr", "ru"])
    for lang in ("fr", "ru"):
        if not any(map(workspace.snapshot.is_fresh, (f"map/{lang}-en", f"map/en-{lang}"))):
            workspace.align(source=lang, target="en")
    if encoder:
        workspace.embed(["en", "fr", "ru"], encoder=ENCODER)


def calibration_error(rows, pairs):
    """Of each word's first answer, over ten equal bins of its score."""
    gold = {(word.lower(), translation.lower()) for word, translation in pairs}
    firsts = [row for row in {row.source: row for row in reversed(rows)}.values() if row.target]
    scores = np.array([row.score for row in firsts])
    right = np.array([(row.source, row.target.lower()) in gold for row in firsts])
    bins = np.minimum(scores * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, scores - right)).sum() / len(firsts))


def measure(workspace, source, target, method):
    gold, predicted = DATA / "gold" / f"{source}-{target}.test.tsv", WORK / "predicted.tsv"
    pairs = read_pairs(gold, source, target)
    words = list(dict.fromkeys(word.lower() for word, _ in pairs))
    if method == "copy":
        rows = [Translation(word, word, 1.0, method, "") for word in words]
    else:
        rows = workspace.translate(words, source=source, target=target, method=method, top=10)
    emit(rows, Translation, "tsv", predicted)
    figures = score("words", gold, predicted)
    shown = [figures[name] for name in ("coverage", "hit@1", "hit@5", "mrr", "hit@1 not-copyable")]
    return [f"{source}-{target}", method, *shown, calibration_error(rows, pairs) if method == "auto" else ""]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--workspace", type=Path, default=WORK / "sample")
    parser.add_argument("--encoder", action="store_true")
    parser.add_argument("--ranker", type=Path, default=ranker.DEFAULT_MODEL)
    parser.add_argument("--methods", default="copy,links,paths,auto")
    arguments = parser.parse_args()
    ranker.DEFAULT_MODEL = arguments.ranker
    WORK.mkdir(exist_ok=True)
    with graphtrans.open(arguments.workspace) as workspace:
        build(workspace, arguments.encoder)
        rows = [
            measure(workspace, *pair, method)
            for pair in DIRECTIONS
            for method in arguments.methods.split(",")
        ]
    print_table(
        ["pair", "method", "coverage", "hit@1", "hit@5", "MRR", "hit@1, not copyable", "calibration error"],
        rows,
    )


if __name__ == "__main__":
    main()
