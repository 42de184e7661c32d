from typing import Annotated

import typer

from graphtrans.api import align as api
from graphtrans.cli.options import Source, Target, handle

app = typer.Typer()


@app.command()
def align(
    context: typer.Context,
    source: Source,
    target: Target,
    seed: Annotated[
        str | None,
        typer.Option(
            metavar="auto|graph|direct|triangles|FILE", help="The pairs to fit on; by default auto."
        ),
    ] = None,
    kind: Annotated[api.MapKind | None, typer.Option("--map", help="By default whitened.")] = None,
    retrieval: Annotated[
        api.Retrieval | None,
        typer.Option(help="By default csls, which is slower to fit but makes `auto` fast."),
    ] = None,
    self_learning: Annotated[
        bool | None,
        typer.Option(
            "--self-learning/--no-self-learning",
            help="Add the pairs that the map finds. By default, unless thousands of given seeds do well alone.",
        ),
    ] = None,
    preset: Annotated[
        api.Preset | None, typer.Option(help="Least squares on 5,000 direct pairs, tested on the next 1,000.")
    ] = None,
) -> None:
    """Fit the map between two languages' vectors, and test it on held-out seeds.

    Example: graphtrans align --from nl --to en
    """
    workspace = handle(context)
    done = api.align(
        workspace, source=source, target=target, seed=seed, map=kind, retrieval=retrieval,
        self_learning=self_learning, preset=preset,
    )  # fmt: skip
    workspace.reporter.note(f"map/{done.source}-{done.target}: {done.summary}")
