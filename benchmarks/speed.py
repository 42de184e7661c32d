"""Times the main jobs on the shared sample, as whole processes and from Python. Run it on a quiet machine.

    python benchmarks/speed.py [load] [translate] [neo4j] [explain] [--workspace DIR]

`load` builds its own workspaces, and needs the benchmarks extra for its peer. The others use the workspace that
words.py builds, and words from XLING's training file.
"""

import argparse
import shutil
import statistics
import sys
import time
from pathlib import Path

from harness import DATA, WORK, Run, graphtrans, print_table, timed

from graphtrans import open as open_workspace
from graphtrans_loaders.sheets import read_pairs

FRENCH = sorted((DATA / "wikipedia").glob("frwiki*"))
FR_EN = ["--from", "fr", "--to", "en"]
SCRATCH = WORK / "speed"

ONLY_TABLES = """
import sys
from pathlib import Path
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.wiki.inputs import read_wiki_file, recognise
out, *dumps, siteinfo = map(Path, sys.argv[1:])
read_wiki_file(recognise(siteinfo), out, Reporter())
for number, dump in enumerate(dumps):
    (out / str(number)).mkdir()
    read_wiki_file(recognise(dump), out / str(number), Reporter(), siteinfo=out / "siteinfo.json")
"""


def row(job, run, remark=""):
    return [job, f"{run.seconds:.2f}", f"{run.megabytes:,.0f}", remark]


def median_of(times, *command):
    return sorted((graphtrans(*command) for _ in range(times)), key=lambda run: run.seconds)[times // 2]


def french_words():
    words = list(
        dict.fromkeys(word.lower() for word, _ in read_pairs(DATA / "gold" / "fr-en.train.tsv", "fr", "en"))
    )
    (SCRATCH / "words.txt").write_text("\n".join(words[::2][:2000]), encoding="utf-8")
    return words[::2][:2000]


def load(_workspace):
    extractor = [
        sys.executable,
        "-m",
        "wikiextractor.WikiExtractor",
        "-q",
        "--no-templates",
        "-l",
        "--processes",
        2,
    ]
    parts = [timed(*extractor, "-o", SCRATCH / dump.name, dump) for dump in FRENCH if ".xml" in dump.name]
    peer = Run(sum(run.seconds for run in parts), 0, max(run.megabytes for run in parts))
    yield row("French dump: wikiextractor", peer)
    (SCRATCH / "tables").mkdir()
    tables = timed(sys.executable, "-c", ONLY_TABLES, SCRATCH / "tables", *FRENCH)
    whole = graphtrans(SCRATCH / "french", "load", *FRENCH)
    for job, run in (("French dump: to tables and text", tables), ("French dump: the whole `load`", whole)):
        yield row(job, run, f"{peer.seconds / run.seconds:.1f} times as fast")
    yield row("`load` of the three wikis", graphtrans(SCRATCH / "all", "load", DATA / "wikipedia"))


def translate(workspace, engine="embedded"):
    words = french_words()
    for method in ("paths", "auto"):
        command = [workspace, "--engine", engine, "translate", *FR_EN, "--method", method]
        with open_workspace(workspace, engine=engine) as opened:
            seconds = []
            for word in words[::10]:
                started = time.perf_counter()
                opened.translate(word, source="fr", target="en", method=method)
                seconds.append(time.perf_counter() - started)
        warm = f"{1000 * statistics.median(seconds):.1f} ms from Python, warm"
        yield row(f"`{method}`, one word, {engine}", median_of(5, *command, "avocat"), warm)
        yield row(
            f"`{method}`, 2,000 words, {engine}", median_of(3, *command, "--input", SCRATCH / "words.txt")
        )


def neo4j(workspace):
    try:
        yield row("`neo4j start`, with the import", graphtrans(workspace, "neo4j", "start"))
        yield from translate(workspace, "neo4j")
    finally:
        graphtrans(workspace, "neo4j", "stop")


def explain(workspace):
    drawn = median_of(3, workspace, "explain", "avocat", "avocado", *FR_EN, "--draw", SCRATCH / "drawing.png")
    yield row("`explain` with a drawing", drawn)
    report = SCRATCH / "report.html"
    run = graphtrans(workspace, "evaluate", DATA / "gold" / "fr-en.test.tsv", *FR_EN, "--report", report)
    yield row("`evaluate --report`, 2,000 pairs", run, f"{report.stat().st_size / 1e6:.1f} MB")


def main():
    jobs = {job.__name__: job for job in (load, translate, neo4j, explain)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("jobs", nargs="*", default=list(jobs))
    parser.add_argument("--workspace", type=Path, default=WORK / "sample")
    arguments = parser.parse_args()
    shutil.rmtree(SCRATCH, ignore_errors=True)
    SCRATCH.mkdir(parents=True)
    for name in arguments.jobs:
        print_table([name, "seconds", "peak MB", ""], list(jobs[name](arguments.workspace)))


if __name__ == "__main__":
    main()
