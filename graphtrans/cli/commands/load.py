from pathlib import Path
from typing import Annotated

import typer

from graphtrans.api import load as api
from graphtrans.cli.options import comma_list, handle

app = typer.Typer()


@app.command()
def load(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    langs: Annotated[
        str | None,
        typer.Option(
            metavar="L,L", help="Languages to keep titles for without a dump, or to keep from Wiktionary."
        ),
    ] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="LANG", help="A word list's first language.")
    ] = None,
    target: Annotated[
        str | None, typer.Option("--to", metavar="LANG", help="A word list's second language.")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to parse the dumps on.")
    ] = None,
) -> None:
    """Read Wikipedia dumps and dictionaries into the workspace.

    Files are recognised by content, compressed or not: MediaWiki XML, siteinfo JSON, Wikidata JSON, the SQL
    tables wb_items_per_site, langlinks, page, redirect and page_props, word lists, English Wiktionary XML,
    kaikki JSONL, FreeDict TEI and dictd, and Apertium .dix.

    Example: graphtrans load dumps/ en-nl.tsv
    """
    workspace = handle(context)
    for read in api.load(
        workspace, paths, langs=comma_list(langs), source=source, target=target, cluster=cluster
    ):
        workspace.reporter.note(f"Loaded {read.name}: {read.summary}")
