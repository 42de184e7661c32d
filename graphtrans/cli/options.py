"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal, cast

import typer

from graphtrans.api.handle import Handle
from graphtrans.export.sheets import is_verdict_sheet
from graphtrans.workspace.inputs import inputs
from graphtrans.workspace.manifest import MANIFEST
from graphtrans.workspace.verdicts import VERDICTS
from graphtrans_loaders.errors import UsageError

RowFormat = Literal["table", "tsv", "jsonl"]


def refuse_to_overwrite(output: Path | None, *read: str | Path | None) -> None:
    if (
        output
        and output.is_file()
        and any(Path(file).is_file() and output.samefile(file) for file in read if file)
    ):
        raise UsageError(f"{output} is one of your inputs, and would be lost. Choose another name.")


def _writable(context: typer.Context, output: Path | None) -> Path | None:
    """Refuses a bad destination before the work is done."""
    if output:
        if output.is_dir() or not output.parent.is_dir():
            raise UsageError(f"{output} cannot be written. Give a file's name, in a folder that exists.")
        state = handle(context).snapshot
        loaded = [state.meta(name)["path"] for name in inputs(state)]
        refuse_to_overwrite(output, state.root / MANIFEST, state.root / VERDICTS, *loaded)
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
RandomSeed = Annotated[int | None, typer.Option("--random-seed", min=0, help="Makes the result repeatable.")]


def handle(context: typer.Context) -> Handle:
    """The workspace that the global options name."""
    return cast(Handle, context.obj)


def comma_list(value: str | None) -> list[str]:
    return [item.strip() for item in (value or "").split(",") if item.strip()]
