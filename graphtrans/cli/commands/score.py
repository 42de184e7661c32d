from typing import Annotated

import typer

from graphtrans.api import score as api
from graphtrans.cli.options import Format, Output, Source, Target, handle
from graphtrans.cli.output import emit
from graphtrans.export.destination import refuse_to_overwrite

app = typer.Typer()


@app.command()
def score(
    context: typer.Context,
    pairs: Annotated[
        str, typer.Argument(metavar="PAIRS", help="A file of source and target words; - is stdin.")
    ],
    source: Source,
    target: Target,
    form: Format = None,
    output: Output = None,
) -> None:
    """Score pairs that came from elsewhere, by their cosine under the map.

    Example: graphtrans score pairs.tsv --from nl --to en
    """
    refuse_to_overwrite(output, pairs)
    emit(api.score(handle(context), pairs, source=source, target=target), api.ScoredPair, form, output)
