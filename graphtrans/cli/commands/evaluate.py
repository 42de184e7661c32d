from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from graphtrans.cli.options import (
    Format,
    Neighbours,
    Output,
    RandomSeed,
    RowFormat,
    Source,
    Target,
    Thesis,
    Via,
    comma_list,
    handle,
)
from graphtrans.cli.output import chosen_format, destination, emit
from graphtrans.export.destination import refuse_to_overwrite
from graphtrans_loaders.errors import UsageError
from graphtrans_loaders.progress import Reporter

if TYPE_CHECKING:
    from graphtrans.api.evaluate import Evaluation

app = typer.Typer()

Part = Literal["accuracy", "steps", "neighbours", "causes", "failures", "dictionary", "ranks"]


@app.command()
def evaluate(
    context: typer.Context,
    source: Source,
    target: Target,
    gold: Annotated[
        Path | None,
        typer.Argument(help="Words with their right translations, or a judged sheet from --sample."),
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="M",
            help="auto, links, paths, neighbours, map or pivot; may be repeated. By default all that can run. "
            "The misses of the first are explained.",
        ),
    ] = None,
    pairs: Annotated[Path | None, typer.Option(metavar="FILE", help="Judge this scored dictionary.")] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Also write charts, and a drawing of each failure."),
    ] = None,
    table: Annotated[Part | None, typer.Option(help="Only the rows of this table.")] = None,
    sample: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Without gold: write N random words of each band, for you to judge."
        ),
    ] = None,
    top: Annotated[int, typer.Option(min=1, max=10, help="With --sample: how many answers a method.")] = 3,
    preset: Thesis = None,
    neighbours: Neighbours = 10,
    via: Via = None,
    random_seed: RandomSeed = None,
    form: Format = None,
    output: Output = None,
) -> None:
    """Measure how often the answers are right, and find out why the others are wrong.

    Example: graphtrans evaluate gold.tsv --from nl --to en --report report.html
    """
    from graphtrans.api import evaluate as api

    refuse_to_overwrite(output, gold, pairs)
    workspace = handle(context)
    options: dict[str, Any] = {
        "source": source,
        "target": target,
        "methods": comma_list(",".join(method or [])),
    }
    options |= {"preset": preset, "neighbours": neighbours, "via": comma_list(via)}
    if sample and (gold or pairs or report or table):
        raise UsageError(
            "--sample only writes a sheet. Judge it, then give it to `evaluate` in place of a gold file."
        )
    if sample:
        sheet = output or Path(f"sample-{workspace.language(source)}-{workspace.language(target)}.xlsx")
        rows = api.sample(workspace, sheet, sample, top=top, random_seed=random_seed, **options)
        workspace.reporter.note(
            f"{sheet} has {len({row.word for row in rows}):,} words. Write yes or no in its column `verdict`, "
            f"then give it to `graphtrans evaluate` in place of a gold file."
        )
        return
    if not gold:
        raise UsageError(
            "Give a gold file of words with their translations. If you have none, use --sample 100."
        )
    traced = table in ("causes", "failures")
    result = api.evaluate(workspace, gold, pairs=pairs, report=report, trace_pairs=traced, **options)
    _show(result, table, form, output, workspace.reporter)
    if report:
        workspace.reporter.note(f"The report is in {report}.")


def _show(
    result: "Evaluation", part: Part | None, form: RowFormat | None, output: Path | None, reporter: Reporter
) -> None:
    from graphtrans.cli.explanations import print_tables
    from graphtrans.report.tables import caveats, tables_of

    if not part and chosen_format(form, output) == "table":
        with destination(output) as file:
            print_tables(tables_of(result).values(), result.signature, file)
        return
    emit(*result.table(part or ("dictionary" if result.dictionary else "accuracy")), form, output)
    for line in [*caveats(result), f"Signature: {result.signature}"]:
        reporter.note(line)
    if not part:
        reporter.note(
            "There are more tables: --format table shows all, and --table NAME gives the rows of one."
        )
