from typing import Annotated

import typer

from graphtrans.api import triangulate as api
from graphtrans.cli.options import Format, Output, Source, Target, Via, comma_list, handle
from graphtrans.cli.output import chosen_format, emit

app = typer.Typer()

_ROWS_IN_A_TERMINAL = 40


@app.command()
def triangulate(
    context: typer.Context,
    source: Source,
    target: Target,
    via: Via = None,
    score: Annotated[
        api.Score,
        typer.Option(
            help="`auto` is a probability from all evidence; `count` and `otic` are the published baselines, "
            "`walk` is the graph alone and `map` the vectors alone."
        ),
    ] = "auto",
    precision: Annotated[
        float | None,
        typer.Option(metavar="P", help="Keep as many pairs as can be while this share is right."),
    ] = None,
    save: Annotated[
        bool, typer.Option("--save", help="Store the pairs as INFERRED edges, for Browser.")
    ] = False,
    form: Format = None,
    output: Output = None,
) -> None:
    """Infer a whole dictionary through pivot languages, best pairs first.

    Example: graphtrans triangulate --from de --to hu --precision 0.9 --output de-hu.tsv
    """
    workspace = handle(context)
    rows = api.triangulate(
        workspace,
        source=source,
        target=target,
        via=comma_list(via),
        score=score,
        precision=precision,
        save=save,
    )
    shown = rows if form or chosen_format(form, output) != "table" else rows[:_ROWS_IN_A_TERMINAL]
    emit(shown, api.InferredPair, form, output)
    if len(shown) < len(rows):
        workspace.reporter.note(f"These are the best {len(shown)}. For all {len(rows):,}, add --output FILE.")
