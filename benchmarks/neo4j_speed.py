"""Loads a graph over Bolt into a Neo4j that has just started, on this machine (about a minute).

The graph is made up, with the Wikipedia sample's proportions and lengths of text. A tenth of its anchors lead to
twenty hub articles. Rows are nodes and edges, and the time is that of the whole `neo4j connect`.
"""

import argparse
import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import WORK, graphtrans, print_table

from graphtrans.api.handle import Handle
from graphtrans.api.neo4j import neo4j_status
from graphtrans.graph.neo4j_java import running
from graphtrans.graph.tables import WIKIS, write_table

FOLDER = WORK / "neo4j"
HUBS = 20


def tables(rows):
    """Each table's rows name their nodes in no order, so that an index is read all over."""
    import polars as pl

    terms, articles, anchors, interwiki = (rows * percent // 100 for percent in (27, 22, 30, 21))
    n = pl.col("n")

    def numbered(count):
        return pl.select(n=pl.int_range(count)).lazy()

    def text(number):
        return number.cast(pl.Int64).hash().cast(pl.String)

    def node(number):
        return "nl:" + text(number)

    def any_of(count, seed):
        return n.hash(seed) % count

    linked = pl.when(n % 10 == 0).then(any_of(HUBS, 1)).otherwise(any_of(articles, 2))
    weights = {
        "count": n % 7,
        "prose_count": n % 5,
        "p_article": 1 / (n + 1),
        "p_term": 1 / (n + 2),
        "rank": n % 9,
    }
    return {
        "Term": numbered(terms).select(id=node(n), lang=pl.lit("nl"), text=text(n), uses=n % 99, links=n % 7),
        "Article": numbered(articles).select(
            id=node(n), lang=pl.lit("nl"), title=text(n), disambiguation=False
        ),
        "ANCHOR": numbered(anchors).select(
            start=node(any_of(terms, 3)), end=node(linked), spelling=text(n), **weights
        ),
        "INTERWIKI": numbered(interwiki).select(
            start=node(any_of(articles, 4)), end=node(any_of(articles, 5)), weight=1.0
        ),
    }


def make_graph(workspace, rows):
    with Handle(workspace) as handle, handle.change() as change:
        folder = change.create(WIKIS, {"interwiki": {}})
        for table, frame in tables(rows).items():
            write_table(folder, table, frame)


def bolt_load(workspace):
    """The server is that of another workspace, whose few rows are replaced."""
    host = FOLDER / "host"
    (FOLDER / "nl-en.tsv").write_text("slaap\tsleep\n", encoding="utf-8")
    graphtrans(host, "load", FOLDER / "nl-en.tsv")
    try:
        graphtrans(host, "neo4j", "start")
        status = neo4j_status(Handle(host))
        os.environ["NEO4J_PASSWORD"] = status.password_file.read_text(encoding="utf-8").strip()
        [server] = running(host / "neo4j" / "home").values()
        before = sum(server.cpu_times()[:2])
        run = graphtrans(workspace, "neo4j", "connect", status.uri, "--replace")
        server_seconds = sum(server.cpu_times()[:2]) - before
        loaded = neo4j_status(Handle(workspace))
    finally:
        graphtrans(host, "neo4j", "stop")
        graphtrans(workspace, "neo4j", "disconnect")
    rows = loaded.nodes + loaded.edges
    times = (f"{seconds:.1f}" for seconds in (run.seconds, server_seconds, run.cpu_seconds))
    print_table(
        ["rows", "rows a second", "seconds", "server's CPU seconds", "client's CPU seconds", "client's MB"],
        [[f"{rows:,}", f"{rows / run.seconds:,.0f}", *times, round(run.megabytes)]],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--workspace", type=Path, help="load a copy of this one's graph instead")
    options = parser.parse_args()
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    workspace = FOLDER / "graph"
    if options.workspace:
        shutil.copytree(
            options.workspace, workspace, ignore=shutil.ignore_patterns("neo4j", "*.lock", "index")
        )
    else:
        with ProcessPoolExecutor(1) as other:  # a large parent would count in the client's memory
            other.submit(make_graph, workspace, options.rows).result()
    bolt_load(workspace)


if __name__ == "__main__":
    main()
