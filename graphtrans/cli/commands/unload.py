from typing import Annotated

import typer

from graphtrans.api import load as api
from graphtrans.cli.options import handle

app = typer.Typer()


@app.command()
def unload(context: typer.Context, name: Annotated[str, typer.Argument(help="As `info` shows it.")]) -> None:
    """Remove one input from the workspace. Its file is left alone.

    Example: graphtrans unload en-nl.tsv
    """
    api.unload(handle(context), name)
    handle(context).reporter.note(f"Unloaded {name}.")
