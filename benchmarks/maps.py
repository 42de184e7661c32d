"""The map's accuracy and speed.

python benchmarks/maps.py muse VECTORS      nl-en beside gensim's TranslationMatrix; VECTORS is get_vectors.py's folder
python benchmarks/maps.py xling WORKSPACE   `map` and `neighbours`, in a workspace with the sample embedded and aligned
python benchmarks/maps.py large             `align` with 500,000 made-up words a side, in 300 dimensions
"""

import argparse
import shutil
import time
from pathlib import Path

import numpy as np
from harness import DATA, WORK, graphtrans, print_table, score

from graphtrans.api.align import align
from graphtrans.api.embed import embed
from graphtrans.api.handle import Handle
from graphtrans.api.translate import translate

FOLDER = WORK / "maps"


def pairs_of(path):
    return [tuple(line.split()) for line in path.read_text(encoding="utf-8").splitlines()]


def words_of(gold):
    return list(dict.fromkeys(pair[0] for pair in pairs_of(gold)))


def judged(gold, rows):
    (FOLDER / "answers.tsv").write_text("".join(f"{s}\t{t}\t{x}\n" for s, t, x in rows), encoding="utf-8")
    figures = score("words", gold, FOLDER / "answers.tsv")
    return [figures[name] for name in ("coverage", "hit@1", "hit@5", "hit@1 not-copyable")]


def answers(handle, words, source, target, method):
    return [
        (r.source, r.target, r.score)
        for r in translate(handle, words, source=source, target=target, method=method)
    ]


def clocked(function, *arguments, **options):
    """The result, and the seconds of wall and of CPU time."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = function(*arguments, **options)
    return result, np.array([time.perf_counter() - wall, time.process_time() - cpu])


def translation_matrix(folder, seeds, words):
    """Reading the vectors is not timed, as `embed` is not for graphtrans."""
    from gensim.models import KeyedVectors, TranslationMatrix

    nl, en = (KeyedVectors.load_word2vec_format(folder / f"{lang}.bin", binary=True) for lang in ("nl", "en"))
    model, fit = clocked(
        TranslationMatrix, nl, en, [(s, t) for s, t in pairs_of(seeds) if s in nl and t in en]
    )
    known = [word for word in words if word in nl]
    found, use = clocked(model.translate, known, topn=5, source_lang_vec=nl, target_lang_vec=en)
    return [(word, target, -rank) for word in found for rank, target in enumerate(found[word])], fit, use


def our_map(folder, seeds, words, **options):
    with Handle(FOLDER / "muse") as handle:
        for lang in ("nl", "en"):
            embed(handle, lang, vectors=folder / f"{lang}.bin")
        _, fit = clocked(align, handle, source="nl", target="en", seed=seeds, **options)
        rows, use = clocked(answers, handle, words, "nl", "en", "map")
    return rows, fit, use


def muse(folder):
    seeds, gold = (DATA / "gold" / f"nl-en.muse-{part}.txt" for part in ("train", "test"))
    words = words_of(gold)
    runs = {
        "gensim": translation_matrix(folder, seeds, words),
        "--retrieval nn": our_map(folder, seeds, words, retrieval="nn"),
        "defaults": our_map(folder, seeds, words),
    }
    table = [["copy", *judged(gold, [(w, w, 1) for w in words]), "", "", ""]]
    for name, (rows, fit, use) in runs.items():
        times = (fit, use, sum(runs["gensim"][1:]) / (fit + use))
        table.append([name, *judged(gold, rows), *(f"{wall:.1f} ({cpu:.1f})" for wall, cpu in times)])
    speeds = ["fit, s (CPU)", "translate, s (CPU)", "times as fast as gensim (by CPU)"]
    print_table(["", "coverage", "hit@1", "hit@5", "not copyable", *speeds], table)


def xling(workspace):
    table = []
    with Handle(workspace) as handle:
        for source, target in (("fr", "en"), ("en", "fr"), ("ru", "en")):
            gold = DATA / "gold" / f"{source}-{target}.test.tsv"
            words = words_of(gold)
            table.append([f"{source}-{target}", "copy", *judged(gold, [(w, w, 1) for w in words])])
            for method in ("neighbours", "map"):
                table.append(["", method, *judged(gold, answers(handle, words, source, target, method))])
    print_table(["", "method", "coverage", "hit@1", "hit@5", "not copyable"], table)


def write_made_up(path, lang, size, dim, step=10_000):
    """Words of one number have like vectors, on other axes. This process stays small, or its children seem large."""
    meanings, noise = np.random.default_rng(0), np.random.default_rng(list(lang.encode()))
    axes = noise.permutation(dim)
    with path.open("wb") as file:
        file.write(f"{size} {dim}\n".encode())
        for start in range(0, size, step):
            rows = meanings.standard_normal((step, dim), np.float32)[:, axes]
            rows += noise.standard_normal((step, dim), np.float32)
            file.writelines(
                f"{lang}{n} ".encode() + row.tobytes() + b"\n" for n, row in enumerate(rows, start)
            )


def large(_path, size=500_000, dim=300):
    """The seeds are so few that self-learning runs too."""
    workspace, vectors, seeds = (FOLDER / name for name in ("large", "large.bin", "seeds.tsv"))
    shutil.rmtree(workspace, ignore_errors=True)
    runs = {}
    for lang in ("nl", "en"):
        write_made_up(vectors, lang, size, dim)
        runs[f"embed {lang} --vectors"] = graphtrans(
            workspace, "embed", lang, "--vectors", vectors, "--max-words", size
        )
    vectors.unlink()
    seeds.write_text("".join(f"nl{n}\ten{n}\n" for n in range(2500)), encoding="utf-8")
    direction = ("--from", "nl", "--to", "en")
    runs["align"] = graphtrans(workspace, "align", *direction, "--seed", seeds)
    for method in ("map", "auto"):
        runs[f"one word by {method}"] = graphtrans(
            workspace, "translate", "nl7", *direction, "--method", method
        )
    rows = [
        [name, f"{run.seconds:.1f}", f"{run.cpu_seconds:.1f}", round(run.megabytes)]
        for name, run in runs.items()
    ]
    print_table(["", "seconds", "CPU seconds", "MB"], rows)
    numbers = range(0, size, size // 200)
    with Handle(workspace) as handle:
        found = translate(handle, [f"nl{n}" for n in numbers], source="nl", target="en", method="map", top=1)
    print(
        f"{sum(row.target == f'en{n}' for row, n in zip(found, numbers, strict=True))} of 200 words are right."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=["muse", "xling", "large"])
    parser.add_argument("path", nargs="?", type=Path)
    arguments = parser.parse_args()
    FOLDER.mkdir(parents=True, exist_ok=True)
    {"muse": muse, "xling": xling, "large": large}[arguments.benchmark](arguments.path)
