from pathlib import Path
from typing import Annotated

import typer

from graphtrans.api import export as api
from graphtrans.cli.options import Names, Source, Target, handle

app = typer.Typer()


@app.command()
def export(
    context: typer.Context,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="Ends in .tsv, .jsonl, .csv, .xlsx, .ifo (StarDict), .tbx, or .tei or .xml (TEI Lex-0).",
        ),
    ],
    source: Source,
    target: Target,
    precision: Annotated[
        float | None,
        typer.Option(metavar="P", help="Keep the best pairs, of which this share should be right."),
    ] = None,
    words: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the N commonest headwords.")
    ] = None,
    input_file: Annotated[
        str | None, typer.Option("--input", metavar="FILE", help="Only these words, one a line; - is stdin.")
    ] = None,
    text: Annotated[
        str | None,
        typer.Option(metavar="DOCUMENT", help="A glossary of this plain text's terms, in their senses."),
    ] = None,
    names: Names = False,
    new: Annotated[
        bool, typer.Option("--new", help="Leave out the pairs that your dictionaries have.")
    ] = False,
) -> None:
    """Write a dictionary or a glossary to a file.

    Example: graphtrans export nl-en.xlsx --from nl --to en --precision 0.9
    """
    workspace = handle(context)
    dictionary = api.export(
        workspace, file, source=source, target=target, precision=precision, words=words, input=input_file,
        text=text, names=names, new=new,
    )  # fmt: skip
    workspace.reporter.note(
        f"Wrote {file}: {len(dictionary.entries):,} headwords, {dictionary.pairs:,} pairs."
    )
    workspace.reporter.note(dictionary.scores)
    workspace.reporter.note(dictionary.credit)
