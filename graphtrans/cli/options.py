"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal, cast

import typer

from graphtrans.api.handle import Handle

RowFormat = Literal["table", "tsv", "jsonl"]

Source = Annotated[str, typer.Option("--from", metavar="LANG", help="The source language: nl, nld or Dutch.")]
Target = Annotated[str, typer.Option("--to", metavar="LANG", help="The target language.")]
Via = Annotated[str | None, typer.Option("--via", metavar="L,L", help="The pivot languages; by default all.")]
Format = Annotated[
    RowFormat | None, typer.Option("--format", help="By default a table in a terminal, and TSV elsewhere.")
]
Output = Annotated[Path | None, typer.Option("--output", metavar="FILE", help="Write the rows to this file.")]
RandomSeed = Annotated[int | None, typer.Option("--random-seed", min=0, help="Makes the result repeatable.")]


def handle(context: typer.Context) -> Handle:
    """The workspace that the global options name."""
    return cast(Handle, context.obj)


def comma_list(value: str | None) -> list[str]:
    return [item.strip() for item in (value or "").split(",") if item.strip()]
