"""Exports the 50,000 commonest French headwords at --precision 0.8, and judges them by XLING's fr-en words.

A gold word has an entry if it is a headword or one of its forms. The entry is right if its first translation
has the lemma of a gold one. score.py gets both sides as lemmas.
"""

import argparse
import csv
from pathlib import Path

from harness import DATA, WORK, graphtrans, print_table, score

from graphtrans_loaders.lemmas import lemma
from graphtrans_loaders.terms import normalise


def build(workspace):
    graphtrans(workspace, "load", DATA / "wikipedia")
    graphtrans(workspace, "embed", "fr", "en")
    graphtrans(workspace, "align", "--from", "fr", "--to", "en")


def first_translations(path):
    """By headword and by form; a word's own entry wins. Also the numbers of headwords and of pairs."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))[::-1]
    by_form = {normalise(form, "fr"): row["target"] for row in rows for form in row["forms"].split(", ")}
    by_headword = {normalise(row["source"], "fr"): row["target"] for row in rows}
    return by_form | by_headword, len(by_headword), len(rows)


def judge(first, gold, folder):
    """The share of gold words with an entry, and of those entries that are right; also for a mere copy."""
    pairs = [line.split("\t") for line in gold.read_text(encoding="utf-8").splitlines()]
    covered = {word: first[word] for word, _ in pairs if word in first}
    files = {
        "gold": pairs,
        "export": covered.items(),
        "copy": [(word, word) for word in covered],
    }
    for name, rows in files.items():
        ending = "\n" if name == "gold" else "\t1\n"
        lines = (f"{word}\t{lemma(normalise(target, 'en'), 'en')}{ending}" for word, target in rows)
        (folder / f"{name}.tsv").write_text("".join(lines), encoding="utf-8")
    ours, copy = (score("words", folder / "gold.tsv", folder / f"{name}.tsv") for name in ("export", "copy"))
    return ours["coverage"], ours["hit@1"] / ours["coverage"], copy["hit@1"] / ours["coverage"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--workspace", type=Path, help="one with the shared sample, its vectors and a fr-en map"
    )
    parser.add_argument("--gold", choices=["test", "train"], default="test")
    options = parser.parse_args()
    folder = WORK / "export"
    folder.mkdir(parents=True, exist_ok=True)
    workspace = options.workspace or folder / "workspace"
    if not options.workspace:
        build(workspace)
    path = folder / "fr-en.tsv"
    run = graphtrans(
        workspace, "export", path, "--from", "fr", "--to", "en", "--words", 50_000, "--precision", 0.8
    )
    first, headwords, pairs = first_translations(path)
    figures = judge(first, DATA / "gold" / f"fr-en.{options.gold}.tsv", folder)
    print_table(
        [
            "headwords",
            "pairs",
            f"{options.gold} words with an entry",
            "right by lemma",
            "copy",
            "s",
            "CPU s",
            "MB",
        ],
        [[headwords, pairs, *figures, *map(round, (run.seconds, run.cpu_seconds, run.megabytes))]],
    )


if __name__ == "__main__":
    main()
