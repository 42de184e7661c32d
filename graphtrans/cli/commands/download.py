import typer

from graphtrans.api import download as api
from graphtrans.cli.download_options import Date, Langs, Mirror, Pivots, Sample, Wiktionary
from graphtrans.cli.options import Format, Output, comma_list, handle
from graphtrans.cli.output import emit

app = typer.Typer()


@app.command()
def download(
    context: typer.Context,
    langs: Langs,
    wiktionary: Wiktionary = False,
    via: Pivots = None,
    date: Date = None,
    mirror: Mirror = None,
    sample: Sample = None,
    form: Format = None,
    output: Output = None,
) -> None:
    """Fetch the Wikipedia dumps and tables that some languages need.

    They go to the workspace's downloads folder, with checksums verified. A second run resumes the first.

    Example: graphtrans download nl en --sample 10000
    """
    workspace = handle(context)
    files = api.download(
        workspace, langs, wiktionary=wiktionary, via=comma_list(via), date=date, mirror=mirror, sample=sample
    )
    emit(files, api.Download, form, output)
    workspace.reporter.note("Next: the same command with `build` for `download`, or `load` with these files.")
