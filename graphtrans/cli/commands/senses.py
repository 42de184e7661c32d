from typing import Annotated

import typer

from graphtrans.api import senses as api
from graphtrans.cli.options import Format, Output, handle
from graphtrans.cli.output import chosen_format, emit, print_table

app = typer.Typer()


@app.command()
def senses(
    context: typer.Context,
    word: Annotated[str, typer.Argument(metavar="WORD", help="A word, or a phrase in quotes.")],
    lang: Annotated[str, typer.Option("--lang", "--from", metavar="LANG", help="Its language.")],
    target: Annotated[str | None, typer.Option("--to", metavar="LANG", help="Translate each sense.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many translations a sense.")] = 3,
    form: Format = None,
    output: Output = None,
) -> None:
    """Show a word's senses, each with its share, translations, nearest words and an example.

    Run `graphtrans embed LANG --senses` first.

    Example: graphtrans senses bank --lang nl --to en
    """
    rows = api.senses(handle(context), word, lang=lang, target=target, top=top)
    if output or chosen_format(form, output) != "table":
        emit(rows, api.WordSense, form, output)
        return
    columns = ["sense", "share", *["translations"] * bool(target), "nearest", "example"]
    print_table(columns, ([getattr(row, name) for name in columns] for row in rows))
