"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal, cast

import typer

from graphtrans.api.handle import Handle
from graphtrans.export.destination import own_files, refuse_to_overwrite, unwritable
from graphtrans.export.sheets import is_verdict_sheet
from graphtrans.ranking.answers import Preset
from graphtrans_loaders.errors import UsageError

RowFormat = Literal["table", "tsv", "jsonl"]


def _writable(context: typer.Context, output: Path | None) -> Path | None:
    """Refuses a bad destination before the work is done."""
    if output:
        if output.is_dir() or not output.parent.is_dir():
            raise unwritable(output)
        refuse_to_overwrite(output, *own_files(handle(context).snapshot))
        if is_verdict_sheet(output):
            raise UsageError(f"{output} is a sheet for verdicts, which would be lost. Choose another name.")
    return output


Source = Annotated[str, typer.Option("--from", metavar="LANG", help="The source language: nl, nld or Dutch.")]
Target = Annotated[str, typer.Option("--to", metavar="LANG", help="The target language.")]
Via = Annotated[str | None, typer.Option("--via", metavar="L,L", help="The pivot languages; by default all.")]
Format = Annotated[
    RowFormat | None, typer.Option("--format", help="By default a table in a terminal, and TSV elsewhere.")
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        metavar="FILE",
        callback=_writable,
        help="Write the rows to a .tsv, .csv, .xlsx or .jsonl file.",
    ),
]
Thesis = Annotated[Preset | None, typer.Option("--preset", help="The thesis's rules for links.")]
Neighbours = Annotated[int, typer.Option(min=1, help="How many similar words `neighbours` translates.")]
Names = Annotated[bool, typer.Option("--names", help="Include names and numbers.")]
RandomSeed = Annotated[int | None, typer.Option("--random-seed", min=0, help="Makes the result repeatable.")]


def handle(context: typer.Context) -> Handle:
    """The workspace that the global options name."""
    return cast(Handle, context.obj)


def comma_list(value: str | None) -> list[str]:
    return [item.strip() for item in (value or "").split(",") if item.strip()]
