import typer

from graphtrans.api import info as api
from graphtrans.cli.options import Format, Output, handle
from graphtrans.cli.output import emit

app = typer.Typer()


@app.command()
def info(context: typer.Context, form: Format = None, output: Output = None) -> None:
    """Show what the workspace holds, and what to run next.

    Example: graphtrans --workspace graphtrans-demo info
    """
    workspace = handle(context)
    found = api.info(workspace)
    emit(found.holdings, api.Holding, form, output)
    state = f"answers from the {found.engine} engine" if found.engine else "holds no graph yet"
    workspace.reporter.note(f"{workspace.path} {state}.\nNext: {found.next_step}")
