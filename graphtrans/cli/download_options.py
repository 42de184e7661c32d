"""The options that `download` and `build` share."""

from typing import Annotated

import typer

Langs = Annotated[list[str], typer.Argument(metavar="LANG...", help="The Wikipedias' languages.")]
Wiktionary = Annotated[bool, typer.Option("--wiktionary", help="Also fetch the English Wiktionary.")]
Pivots = Annotated[
    str | None,
    typer.Option("--via", metavar="L,L", help="Pivot languages to keep from Wiktionary, besides English."),
]
Date = Annotated[
    str | None,
    typer.Option(
        "--date", metavar="YYYY-MM-DD", help="The run to fetch; by default the newest complete one."
    ),
]
Mirror = Annotated[
    str | None,
    typer.Option("--mirror", metavar="URL", help="A mirror of Wikimedia's dump server to use instead."),
]
Sample = Annotated[
    int | None, typer.Option("--sample", metavar="N", min=1, help="Only the first N articles of each dump.")
]
