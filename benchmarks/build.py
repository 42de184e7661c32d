"""`graphtrans build fr en` on the shared sample, from a loopback server that drops connections.

French is served as a content export and English as a classic dump, beside a newer run that is unfinished.
The first build is killed in mid-load, the second finishes, and the third should have nothing to do.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time

import harness
from dump_server import DumpServer

WORK = harness.WORK / "build"
DATE = "20261001"


def sample_files(wiki, pattern):
    paths = sorted((harness.DATA / "wikipedia").glob(f"{wiki}-sample-{pattern}"))
    return {path.name.removeprefix(f"{wiki}-sample-"): path.read_bytes() for path in paths}


def lay_out(server):
    french = {
        re.search(r"p\d+p\d+", name)[0]: data for name, data in sample_files("frwiki", "pages*").items()
    }
    server.export("frwiki", "2026-10-01", french)
    server.classic("frwiki", DATE, namespacesv2=sample_files("frwiki", "siteinfo*"))
    server.classic(
        "enwiki",
        DATE,
        articlesmultistreamdump=sample_files("enwiki", "pages*"),
        namespacesv2=sample_files("enwiki", "siteinfo*"),
    )
    server.classic("enwiki", "20261101", articlesmultistreamdump="in-progress")
    server.classic("wikidatawiki", DATE, wbitemspersitetable=sample_files("wikidatawiki", "*.sql.gz"))
    server.faults = {path.rpartition("/")[2]: ["drop", 503] for path in server.files if path.endswith(".bz2")}


def build(command, kill_at=None):
    """Seconds, and the numbers of steps that ran and that were skipped."""
    started, steps = time.monotonic(), []
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", env=environment) as process:
        for line in process.stderr:
            print(f"{time.monotonic() - started:6.0f} s  {line}", end="", file=sys.stderr)
            steps += [line] if line.startswith("Step") else []
            if kill_at and line.startswith(kill_at):
                time.sleep(3)
                process.kill()
    if process.returncode and not kill_at:
        sys.exit("The build failed.")
    skipped = sum("done already" in step for step in steps)
    return round(time.monotonic() - started), len(steps) - skipped, skipped


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", metavar="N", help="build from the first N pages")
    sample = parser.parse_args().sample
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    graphtrans = [sys.executable, "-m", "graphtrans", "--workspace", WORK / "workspace"]
    with DumpServer() as server:
        lay_out(server)
        command = [
            *graphtrans,
            "build",
            "fr",
            "en",
            "--mirror",
            server.url,
            *(["--sample", sample] if sample else []),
        ]
        runs = {
            "killed in mid-load": build(command, "Step 1"),
            "resumed": build(command),
            "again": build(command),
        }
    rows = [(name, *figures) for name, figures in runs.items()]
    harness.print_table(["build", "seconds", "steps begun", "steps skipped"], rows)

    gold, words, answers = harness.DATA / "gold" / "fr-en.test.tsv", WORK / "words.txt", WORK / "answers.tsv"
    distinct = dict.fromkeys(
        line.partition("\t")[0] for line in gold.read_text(encoding="utf-8").splitlines()
    )
    words.write_text("\n".join(["word", *distinct]), encoding="utf-8")
    options = ["--from", "fr", "--to", "en", "--input", words, "--output", answers]
    harness.graphtrans(WORK / "workspace", "translate", *options)
    scores = harness.score("words", gold, answers)
    harness.print_table(["XLING fr-en", "result"], scores.items())


if __name__ == "__main__":
    main()
