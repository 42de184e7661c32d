"""graphtrans browse"""

from typing import Annotated

import typer

from graphtrans.api import browse as api
from graphtrans.cli.options import handle

app = typer.Typer()


@app.command()
def browse(
    context: typer.Context,
    word: Annotated[str | None, typer.Argument(metavar="[WORD]", help="By default the most linked.")] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="LANG", help="By default where the word is linked most.")
    ] = None,
    target: Annotated[str | None, typer.Option("--to", metavar="LANG", help="By default all.")] = None,
    browser_url: Annotated[
        str | None, typer.Option(metavar="URL", help="By default port 7474 of a connected server.")
    ] = None,
    launch: Annotated[bool, typer.Option("--open/--no-open", help="Open the link, or only print it.")] = True,
) -> None:
    """Open Neo4j Browser with a word's paths in the editor. Without a connected server, start a local one.

    Example: graphtrans browse slaap --from nl --to en
    """
    import webbrowser

    link = api.browse(handle(context), word, source=source, target=target, browser_url=browser_url)
    print(link.url)
    handle(context).reporter.note(
        f"Log in as {link.server.login}, and run the query in the editor.\n"
        f"For a dozen more queries, and for colours, drop these on the window:\n  {link.favourites}\n  {link.style}"
    )
    if launch:
        webbrowser.open(link.url)
