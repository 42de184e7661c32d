"""Infers dictionaries that were left out, scores them with score.py, and times the commands."""

import argparse
import shutil
import statistics
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import triangle_data as data
from harness import DATA, Run, graphtrans, print_table, score

from graphtrans.api.align import align
from graphtrans.api.handle import Handle
from graphtrans.api.load import load
from graphtrans.api.translate import translate
from graphtrans.api.triangulate import InferredPair, triangulate
from graphtrans_loaders.terms import normalise

GRAPH_SCORES = ("count", "otic", "walk", "auto")
PRECISION = 0.9
WORDS_TIMED = 50


class Results:
    def __init__(self) -> None:
        self.accuracy: list[list[object]] = []
        self.cuts: list[list[object]] = []
        self.times: list[list[object]] = []

    def judge(
        self, name: str, handle: Handle, langs: tuple[str, str], gold: Path, scores: Iterable[str]
    ) -> None:
        ends = {"source": langs[0], "target": langs[1]}
        for chosen in scores:
            figures = score("pairs", gold, written(triangulate(handle, **ends, score=chosen), name))
            self.accuracy.append([name, chosen, figures["ap"], figures["f1"], figures["recall@p90"]])
        kept = triangulate(handle, **ends, precision=PRECISION)
        figures = score("pairs", gold, written(kept, name))
        right = figures["recall"] * figures["gold"] / figures["judged"]
        self.cuts.append([name, len(kept), figures["judged"], right, figures["recall"]])

    def time(self, name: str, run: Run) -> None:
        self.times.append(
            [name, f"{run.seconds:.1f} s", f"{run.cpu_seconds:.1f} s", f"{run.megabytes:.0f} MB"]
        )

    def print(self) -> None:
        print_table(["inferred", "score", "AP", "best F1", "recall at 90%"], self.accuracy)
        print_table([f"--precision {PRECISION}", "kept", "judged", "right", "recall"], self.cuts)
        print_table(["job", "wall time", "CPU time", "memory"], self.times)


def written(rows: list[InferredPair], name: str) -> Path:
    """Serbo-Croatian is written as its terms are, since score.py does not fold its two scripts."""
    path = data.WORK / f"{name}.inferred.tsv"
    sources = (normalise(row.source, "sh") if name == "sh-hu" else row.source for row in rows)
    lines = (f"{source}\t{row.target}\t{row.score}\n" for source, row in zip(sources, rows, strict=True))
    path.write_text("".join(lines), encoding="utf-8")
    return path


def emptied(name: str) -> Path:
    shutil.rmtree(data.WORK / name, ignore_errors=True)
    return data.WORK / name


def word_times(handle: Handle, langs: tuple[str, str], gold: Path) -> Iterator[tuple[float, float]]:
    """Wall and CPU time for words spread over the gold, after one to warm up."""
    words = sorted({word for word, _ in data.scorer.read_gold(gold)})
    for index, word in enumerate(words[:: len(words) // WORDS_TIMED]):
        started = time.perf_counter(), time.process_time()
        translate(handle, word, source=langs[0], target=langs[1], method="pivot")
        if index:
            yield time.perf_counter() - started[0], time.process_time() - started[1]


def time_commands(results: Results, name: str, workspace: Path, engine: str) -> None:
    langs = data.languages_of(name)
    command = ["--engine", engine, "triangulate", "--from", langs[0], "--to", langs[1]]
    results.time(f"triangulate {name}, {engine}", graphtrans(workspace, *command))
    with Handle(workspace, engine) as handle:
        times = zip(*word_times(handle, langs, data.apertium(name)), strict=True)
        cells = [f"{1000 * statistics.median(spans):.0f}, {1000 * max(spans):.0f} ms" for spans in times]
    results.times.append([f"one word of {name}, {engine}: median, slowest", *cells, ""])


def apertium(results: Results, name: str, neo4j: bool) -> None:
    workspace = emptied(name)
    results.time(f"load all but {name}", graphtrans(workspace, "load", *data.apertium_without(name)))
    time_commands(results, name, workspace, "embedded")
    with Handle(workspace) as handle:
        results.judge(name, handle, data.languages_of(name), data.apertium(name), GRAPH_SCORES)
    if neo4j:
        try:
            graphtrans(workspace, "neo4j", "start")
            time_commands(results, name, workspace, "neo4j")
        finally:
            graphtrans(workspace, "neo4j", "stop")


def triangles(results: Results, vectors: Path | None) -> None:
    folder = DATA / "triangles"
    with Handle(emptied("nl-de")) as handle:
        load(handle, [folder / "en-nl.tsv", folder / "en-de.tsv"])
        results.judge("nl-de", handle, ("nl", "de"), folder / "nl-de.gold.tsv", GRAPH_SCORES)
        if vectors:
            data.import_vectors(handle, vectors, ["nl", "de"])
            align(handle, source="nl", target="de")
            results.judge("nl-de, vectors", handle, ("nl", "de"), folder / "nl-de.gold.tsv", ["map", "auto"])


def wiktionary(results: Results) -> None:
    with Handle(emptied("hu")) as handle:
        load(handle, data.without_senses(["de", "cs", "sh", "hu"], data.WORK / "hu-lists"))
        for lang in ("de", "cs", "sh"):
            gold = data.WORK / f"{lang}-hu.gold.tsv"
            gold.write_text("".join(f"{s}\t{t}\n" for s, t in data.sense_gold(lang, "hu")), encoding="utf-8")
            results.judge(f"{lang}-hu", handle, (lang, "hu"), gold, GRAPH_SCORES)


def main() -> None:
    sets = [*data.APERTIUM_TESTS, "triangles", "wiktionary"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=sets, default=sets)
    parser.add_argument("--vectors", type=Path, help="get_vectors.py's folder, with nl and de")
    parser.add_argument("--neo4j", action="store_true", help="time the Apertium pairs on a local Neo4j too")
    arguments = parser.parse_args()
    data.WORK.mkdir(parents=True, exist_ok=True)
    results = Results()
    for name in arguments.only:
        if name == "triangles":
            triangles(results, arguments.vectors)
        elif name == "wiktionary":
            wiktionary(results)
        else:
            apertium(results, name, arguments.neo4j)
    results.print()


if __name__ == "__main__":
    main()
