"""Which engine answers, and keeping the engines up to date with the tables."""

from graphtrans.graph.embedded import open_embedded
from graphtrans.graph.protocol import Graph
from graphtrans.graph.tables import graph_parts
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.progress import Reporter


def open_graph(snapshot: Snapshot, engine: str | None, reporter: Reporter) -> Graph:
    return open_embedded(snapshot, reporter)


def refresh_engines(snapshot: Snapshot, engine: str | None, reporter: Reporter) -> None:
    """Called after each commit, so that the next query need not wait for an index."""
    if graph_parts(snapshot):
        open_embedded(snapshot, reporter).close()
