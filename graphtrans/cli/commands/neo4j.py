"""graphtrans neo4j"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from graphtrans.api import neo4j as api
from graphtrans.cli.console import printable
from graphtrans.cli.options import handle

app = typer.Typer(
    name="neo4j",
    no_args_is_help=True,
    help="Use a real Neo4j: the workspace's own, or any server.\n\nExample: graphtrans neo4j start",
)


@app.command()
def start(context: typer.Context) -> None:
    """Start the workspace's own Neo4j, with Browser, and use it until `neo4j stop`.

    Example: graphtrans neo4j start
    """
    _show(api.neo4j_start(handle(context)))


@app.command()
def stop(context: typer.Context) -> None:
    """Stop the workspace's own Neo4j. Its data are kept for the next start.

    Example: graphtrans neo4j stop
    """
    print("Neo4j has stopped." if api.neo4j_stop(handle(context)) else "This workspace runs no Neo4j.")


@app.command()
def status(context: typer.Context) -> None:
    """Show which server the workspace uses, and whether its graph is up to date.

    Example: graphtrans neo4j status
    """
    if server := api.neo4j_status(handle(context)):
        _show(server)
    else:
        print("This workspace uses the embedded engine. For Neo4j, run `graphtrans neo4j start`.")


@app.command()
def connect(
    context: typer.Context,
    uri: Annotated[str, typer.Argument(metavar="URI", help="bolt://, neo4j://, or either with +s or +ssc.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Remove another workspace's graph, and nothing else.")
    ] = False,
) -> None:
    """Load the graph into any Neo4j 5.26 or later, and use it until `neo4j disconnect`.

    Run it again to go on with a load that was cut off. The login comes from NEO4J_USERNAME and
    NEO4J_PASSWORD or a prompt, the database from NEO4J_DATABASE.

    Example: graphtrans neo4j connect bolt://localhost:7687
    """
    _show(api.neo4j_connect(handle(context), uri, replace=replace))


@app.command()
def disconnect(context: typer.Context) -> None:
    """Go back to the embedded engine. The server keeps its graph.

    Example: graphtrans neo4j disconnect
    """
    uri = api.neo4j_disconnect(handle(context))
    print(printable(f"Disconnected from {uri}.") if uri else "This workspace was not connected.")


@app.command()
def dump(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write the graph for Neo4j's bulk importer, and print the command that imports it.

    Example: graphtrans neo4j dump import-files
    """
    written = api.neo4j_dump(handle(context), folder)
    handle(context).reporter.note(
        "Run this for a stopped server that has no database yet, start it, and run "
        "`graphtrans neo4j connect URI`:"
    )
    print(f"cd {shlex.quote(str(written.folder))} && {shlex.join(written.command)}")


def _show(server: api.ServerStatus) -> None:
    lines = {
        "server": f"Neo4j {server.version} at {server.uri}",
        "graph": f"{server.graph}: {server.nodes:,} nodes, {server.edges:,} edges",
        "browser": server.browser_url,
        "login": server.login,
    }
    for name, text in lines.items():
        print(f"{name:8} {printable(text)}")
