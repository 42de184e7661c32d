import json
from typing import Annotated, Any

import typer

from graphtrans.api import query as api
from graphtrans.cli.options import Format, Output, handle
from graphtrans.cli.output import emit_records
from graphtrans_loaders.errors import UsageError

app = typer.Typer()


@app.command()
def query(
    context: typer.Context,
    cypher: Annotated[str, typer.Argument(metavar="CYPHER|NAME", help="A query, or a bundled one's name.")],
    param: Annotated[
        list[str] | None, typer.Option(metavar="K=V", help="A parameter: JSON if it is that, else text.")
    ] = None,
    form: Format = None,
    output: Output = None,
) -> None:
    """Run Cypher that reads the graph.

    Example: graphtrans query paths --param term=nl:slaap --param target=en
    """
    table = api.query(handle(context), cypher, dict(map(_parameter, param or [])))
    emit_records(table.rows, table.columns, form, output)


def _parameter(given: str) -> tuple[str, Any]:
    name, equals, value = given.partition("=")
    if not equals:
        raise UsageError(f"--param {given} has no value. Write it as NAME=VALUE.")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
