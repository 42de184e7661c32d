import typer

from graphtrans.api import build as api
from graphtrans.cli.download_options import Date, Langs, Mirror, Pivots, Sample, Wiktionary
from graphtrans.cli.options import comma_list, handle

app = typer.Typer()


@app.command()
def build(
    context: typer.Context,
    langs: Langs,
    wiktionary: Wiktionary = False,
    via: Pivots = None,
    date: Date = None,
    mirror: Mirror = None,
    sample: Sample = None,
) -> None:
    """Go from language codes to a workspace that translates: download, load, embed and align.

    What is done is skipped, so the same command resumes after an interruption.

    Example: graphtrans build nl en --sample 10000
    """
    workspace = handle(context)
    api.build(
        workspace, langs, wiktionary=wiktionary, via=comma_list(via), date=date, mirror=mirror, sample=sample
    )
    source, target = [*map(workspace.language, langs), "LANG"][:2]
    workspace.reporter.note(f"Built. Next: graphtrans translate WORD --from {source} --to {target}")
