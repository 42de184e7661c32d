from pathlib import Path
from typing import Annotated

import typer

from graphtrans.api import train as api
from graphtrans.cli.options import RandomSeed, Source, Target, handle

app = typer.Typer()


@app.command()
def train(
    context: typer.Context,
    source: Source,
    target: Target,
    gold: Annotated[
        Path | None, typer.Argument(help="Right pairs in two columns; optional after `review`.")
    ] = None,
    random_seed: RandomSeed = None,
) -> None:
    """Fit and calibrate the ranker on your own pairs and verdicts. Optional: a default ranker ships.

    Example: graphtrans train nl-en.tsv --from nl --to en
    """
    training = api.train(handle(context), gold, source=source, target=target, random_seed=random_seed)
    print(f"The ranker was {training.summary}.")
