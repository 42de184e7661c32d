from typing import Annotated

import typer

from graphtrans.api.gaps import Gap, audit_gaps
from graphtrans.api.triangulate import HarmfulPivot, audit_pivots
from graphtrans.cli.options import Format, Output, Source, Target, Via, comma_list, handle
from graphtrans.cli.output import emit

app = typer.Typer(
    name="audit",
    no_args_is_help=True,
    help="Find what does most harm to the answers.\n\nExample: graphtrans audit pivots --from de --to hu",
)

Top = Annotated[int, typer.Option(min=1, help="How many rows.")]


@app.command()
def pivots(
    context: typer.Context,
    source: Source,
    target: Target,
    via: Via = None,
    top: Top = 20,
    form: Format = None,
    output: Output = None,
) -> None:
    """Rank the pivot words that cause the most rejected triangles.

    Example: graphtrans audit pivots --from de --to hu
    """
    rows = audit_pivots(handle(context), source=source, target=target, via=comma_list(via), top=top)
    emit(rows, HarmfulPivot, form, output)


@app.command()
def gaps(
    context: typer.Context,
    source: Source,
    target: Target,
    top: Top = 20,
    form: Format = None,
    output: Output = None,
) -> None:
    """Rank the missing interwiki links by the word uses that they would unlock.

    Example: graphtrans audit gaps --from nl --to en
    """
    emit(audit_gaps(handle(context), source=source, target=target, top=top), Gap, form, output)
