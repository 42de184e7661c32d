"""Neo4j on the shared Wikipedia sample: the bulk import, translating on both engines, and a load over Bolt."""

import argparse
import os
import shutil
import statistics
import time
from pathlib import Path

from harness import DATA, WORK, graphtrans, print_table

from graphtrans.api.handle import Handle
from graphtrans.api.neo4j import neo4j_status
from graphtrans.api.translate import translate
from graphtrans_loaders.sheets import read_pairs

FOLDER = WORK / "neo4j"
ENGINES = ("neo4j", "embedded")


def seconds(run):
    return f"{run.seconds:.1f} s"


def translating(workspace):
    """Neo4j's first run is on a cold JVM."""
    gold = DATA / "gold" / "fr-en.test.tsv"
    words = list(dict.fromkeys(source for source, _target in read_pairs(gold, "fr", "en")))[:2000]
    (FOLDER / "words.txt").write_text("\n".join(words), encoding="utf-8")
    command = [
        "translate",
        "--input",
        FOLDER / "words.txt",
        "--from",
        "fr",
        "--to",
        "en",
        "--method",
        "paths",
    ]
    graphtrans(workspace, "--engine", "embedded", "info")
    for engine in ENGINES:
        runs = [graphtrans(workspace, "--engine", engine, *command) for _ in range(3)]
        yield f"`translate` of {len(words):,} words, {engine}, three runs", ", ".join(map(seconds, runs))
        times = []
        with Handle(workspace, engine) as handle:
            for word in words:
                started = time.perf_counter()
                translate(handle, [word], source="fr", target="en", method="paths")
                times.append(time.perf_counter() - started)
        yield f"one word from Python, warm, {engine}", f"{statistics.median(times[1000:]) * 1000:.1f} ms"


def bulk_import(workspace):
    try:
        yield "`neo4j start`, the first time", seconds(graphtrans(workspace, "neo4j", "start"))
        yield from translating(workspace)
        yield "`neo4j stop`", seconds(graphtrans(workspace, "neo4j", "stop"))
        yield "`neo4j start` again", seconds(graphtrans(workspace, "neo4j", "start"))
    finally:
        graphtrans(workspace, "neo4j", "stop")


def bolt_load(workspace):
    """Into a server that has just started, whose one dictionary entry is replaced."""
    host = FOLDER / "host"
    (FOLDER / "nl-en.tsv").write_text("slaap\tsleep\n", encoding="utf-8")
    graphtrans(host, "load", FOLDER / "nl-en.tsv")
    try:
        graphtrans(host, "neo4j", "start")
        server = neo4j_status(Handle(host))
        os.environ["NEO4J_PASSWORD"] = server.password_file.read_text(encoding="utf-8").strip()
        run = graphtrans(workspace, "neo4j", "connect", server.uri, "--replace")
        loaded = neo4j_status(Handle(workspace))
        rows = loaded.nodes + loaded.edges
        yield f"`neo4j connect`, {rows:,} rows", f"{seconds(run)}, {rows / run.seconds:,.0f} rows a second"
    finally:
        graphtrans(host, "neo4j", "stop")


def main():
    jobs = {"import": bulk_import, "bolt": bolt_load}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workspace", type=Path, help="one with the sample loaded; it is only read")
    parser.add_argument("--only", choices=jobs)
    options = parser.parse_args()
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    workspace = FOLDER / "sample"
    if options.workspace:
        shutil.copytree(options.workspace, workspace, ignore=shutil.ignore_patterns("neo4j", "*.lock"))
    else:
        graphtrans(workspace, "load", DATA / "wikipedia")
    rows = [row for name, job in jobs.items() if options.only in (None, name) for row in job(workspace)]
    print_table(["job", "time"], rows)


if __name__ == "__main__":
    main()
