from collections.abc import Iterator
from typing import Annotated

import typer

from graphtrans.api import translate as api
from graphtrans.cli.options import (
    Format,
    Neighbours,
    Output,
    Source,
    Target,
    Thesis,
    Via,
    comma_list,
    handle,
)
from graphtrans.cli.output import chosen_format, emit, print_table
from graphtrans.export.destination import refuse_to_overwrite
from graphtrans.ranking.answers import Method
from graphtrans_loaders.errors import UsageError

app = typer.Typer()


@app.command()
def translate(
    context: typer.Context,
    source: Source,
    target: Target,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD...]", help="Words, or phrases in quotes.")
    ] = None,
    input_file: Annotated[
        str | None,
        typer.Option(
            "--input",
            metavar="FILE",
            help="One word a line, or a table with `word` and maybe `context`; - is stdin.",
        ),
    ] = None,
    text: Annotated[
        str | None,
        typer.Option(
            "--context",
            metavar="TEXT",
            help="A sentence with the word, to choose its sense. Needs `embed --senses`.",
        ),
    ] = None,
    method: Annotated[Method, typer.Option(help="`auto` uses all that the workspace has.")] = "auto",
    top: Annotated[int, typer.Option(min=1, help="How many answers a word.")] = 5,
    preset: Thesis = None,
    neighbours: Neighbours = 10,
    via: Via = None,
    form: Format = None,
    output: Output = None,
) -> None:
    """Translate words.

    Example: graphtrans translate slaap bank --from nl --to en

    In one sense: graphtrans translate bank --from nl --to en --context "de kat ligt op de bank"
    """
    refuse_to_overwrite(output, input_file)
    workspace = handle(context)
    words = list(words or [])
    contexts = [text or ""] * len(words)
    if input_file:
        from graphtrans_loaders.sheets import read_words

        for entry in read_words(input_file, workspace.reporter, languages=[workspace.language(source)]):
            words.append(entry.word)
            contexts.append(entry.context or text or "")
    elif not words:
        raise UsageError("There is nothing to translate. Give words, or a file of them with --input.")
    rows = api.translate(
        workspace, words, source=source, target=target, method=method, top=top, preset=preset,
        neighbours=neighbours, via=comma_list(via), context=contexts if text is not None or any(contexts) else None,
    )  # fmt: skip
    if output or chosen_format(form, output) != "table":
        emit(rows, api.Translation, form, output)
        return
    reasons = {}
    if unanswered := [row.source for row in rows if not (row.target or row.sense)]:
        from graphtrans.api.unanswered import why_unanswered

        reasons = why_unanswered(workspace, unanswered, source=source, target=target)
    print_table(["source", "sense", "target", "score"], _by_sense(rows, reasons))


def _by_sense(rows: list[api.Translation], reasons: dict[str, str]) -> Iterator[list[object]]:
    """Each word's answers under their articles, the article of the best answer first."""
    groups: list[dict[str, list[api.Translation]]] = []
    seen: set[tuple[str, str]] = set()
    for before, row in zip([None, *rows], rows, strict=False):
        if not before or before.source != row.source or (row.source, row.target) in seen:
            groups.append({})
            seen.clear()
        seen.add((row.source, row.target))
        groups[-1].setdefault(row.sense, []).append(row)
    for senses in groups:
        for i, answers in enumerate(senses.values()):
            for j, row in enumerate(answers):
                reason = "nothing translates this sense" if row.sense else reasons.get(row.source)
                shown = [row.target, row.score] if row.target else [f"no answer: {reason}", None]
                yield ["" if i or j else row.source, "" if j else row.sense, *shown]
