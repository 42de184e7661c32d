"""Reads the French sample beside wikiextractor, which the benchmarks extra has. Run it on a quiet machine.

python benchmarks/load_peer.py
"""

import shutil
import sys

from harness import DATA, WORK, Run, graphtrans, print_table, timed

FRENCH = sorted((DATA / "wikipedia").glob("frwiki*"))
SCRATCH = WORK / "load_peer"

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


def together(runs):
    return Run(sum(r.seconds for r in runs), sum(r.cpu_seconds for r in runs), max(r.megabytes for r in runs))


def one_round():
    shutil.rmtree(SCRATCH, ignore_errors=True)
    SCRATCH.mkdir(parents=True)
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
    peer = [timed(*extractor, "-o", SCRATCH / dump.name, dump) for dump in FRENCH if ".xml" in dump.name]
    tables = timed(sys.executable, "-c", ONLY_TABLES, SCRATCH / "tables", *FRENCH)
    load = graphtrans(SCRATCH / "french", "load", *FRENCH)
    query = graphtrans(SCRATCH / "french", "query", "articles", "--param", "term=fr:avocat")
    return {
        "wikiextractor": together(peer),
        "to tables and text": tables,
        "the whole `load`": load,
        "`load`, and a first `query`, which indexes a wiki that is alone": together([load, query]),
    }


def main():
    rounds = [one_round() for _ in range(3)]
    runs = {job: sorted((own[job] for own in rounds), key=lambda run: run.seconds)[1] for job in rounds[0]}
    rows = [
        [
            job,
            f"{run.seconds:.1f}",
            f"{run.megabytes:,.0f}",
            f"{runs['wikiextractor'].seconds / run.seconds:.1f}",
        ]
        for job, run in runs.items()
    ]
    print_table(["French dump, median of three", "seconds", "peak MB", "times as fast"], rows)


if __name__ == "__main__":
    main()
