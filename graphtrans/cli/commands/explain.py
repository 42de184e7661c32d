from pathlib import Path
from typing import Annotated

import typer

from graphtrans.cli.options import Neighbours, Source, Target, Thesis, Via, comma_list, handle
from graphtrans.ranking.answers import Method

app = typer.Typer()


@app.command()
def explain(
    context: typer.Context,
    word: Annotated[str, typer.Argument(help="A word, or a phrase in quotes.")],
    source: Source,
    target: Target,
    expected: Annotated[
        str | None, typer.Argument(help="The translation that should have come first.")
    ] = None,
    draw: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw it, as .svg, .png, .html or .graphml.")
    ] = None,
    method: Annotated[Method, typer.Option(help="The method to explain.")] = "auto",
    top: Annotated[int, typer.Option(min=1, max=100, help="How many answers to show.")] = 5,
    preset: Thesis = None,
    neighbours: Neighbours = 10,
    via: Via = None,
) -> None:
    """Show why a word gets its answers, or why it does not get the one that you expected.

    Example: graphtrans explain aap monkey --from nl --to en --draw aap.svg
    """
    from graphtrans.api import explain as api
    from graphtrans.cli.explanations import print_explanation

    workspace = handle(context)
    explanation = api.explain(
        workspace, word, expected, source=source, target=target, method=method, top=top, preset=preset,
        neighbours=neighbours, via=comma_list(via), draw=draw,
    )  # fmt: skip
    reason = ""
    if not explanation.answers and not explanation.failure:
        from graphtrans.api.unanswered import why_unanswered

        reason = why_unanswered(workspace, [word], source=source, target=target)[word]
    print_explanation(explanation, reason)
    if draw:
        workspace.reporter.note(f"The drawing is in {draw}.")
