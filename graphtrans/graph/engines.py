"""Which engine answers, and keeping the engines up to date with the tables."""

from graphtrans.graph.embedded import EmbeddedGraph
from graphtrans.graph.neo4j_address import Address, managing, read_address
from graphtrans.graph.protocol import Graph
from graphtrans.graph.tables import graph_parts
from graphtrans.workspace.snapshot import Snapshot, open_snapshot
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.progress import Reporter


def open_graph(snapshot: Snapshot, engine: str | None, reporter: Reporter) -> Graph:
    """By default Neo4j, if the workspace has a server and it holds just these tables."""
    address = None if engine == "embedded" else read_address(snapshot.root)
    if address is None and engine == "neo4j":
        raise GraphtransError(
            "This workspace has no Neo4j. Run `graphtrans neo4j start` or `graphtrans neo4j connect URI`."
        )
    if address is None or not graph_parts(snapshot):
        return EmbeddedGraph(snapshot, reporter)
    return _open_neo4j(snapshot, address, engine, reporter)


def _open_neo4j(snapshot: Snapshot, address: Address, engine: str | None, reporter: Reporter) -> Graph:
    from graphtrans.graph.neo4j_client import open_client
    from graphtrans.graph.neo4j_engine import Neo4jGraph
    from graphtrans.graph.neo4j_marker import read_contents

    def fall_back(problem: str) -> Graph:
        if engine == "neo4j":
            raise GraphtransError(f"The graph in Neo4j at {address.uri} {problem}")
        reporter.note(f"The embedded engine answers, because the graph in Neo4j at {address.uri} {problem}")
        return EmbeddedGraph(snapshot, reporter)

    client = open_client(snapshot.root, address, reporter)
    try:
        contents = read_contents(client)
    except BaseException:
        client.close()
        raise
    condition = contents.condition(snapshot)
    if contents.marker and condition == "up to date":
        return Neo4jGraph(client, contents.marker, lambda: fall_back("has just been changed."))
    client.close()
    return fall_back(f"is {condition}. Run `{address.update_command}` to load it.")


def refresh_engines(snapshot: Snapshot, engine: str | None, reporter: Reporter) -> None:
    """Called after each commit. The change stands whatever becomes of the server, so a failure is a note."""
    try:
        if engine != "embedded" and (address := read_address(snapshot.root)):
            with managing(snapshot.root):
                # Another writer may have committed, and loaded the server, while this one waited.
                _update_neo4j(open_snapshot(snapshot.root), address, reporter)
    except GraphtransError as error:
        reporter.note(f"The workspace is saved, but Neo4j was not brought up to date. {error}")


def _update_neo4j(snapshot: Snapshot, address: Address, reporter: Reporter) -> None:
    from graphtrans.graph.neo4j_client import open_client
    from graphtrans.graph.neo4j_load import Load
    from graphtrans.graph.neo4j_local import local_address, start_local

    if not address.local:
        with open_client(snapshot.root, address, reporter) as client:
            Load(client, snapshot).run(reporter)
    elif local_address(snapshot.root):
        start_local(snapshot, reporter)
    else:
        raise GraphtransError("It is not running; `graphtrans neo4j start` starts and updates it.")
