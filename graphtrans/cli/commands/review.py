import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from graphtrans.api import review as api
from graphtrans.cli.console import printable
from graphtrans.cli.options import Names, Source, Target, handle
from graphtrans.workspace.verdicts import VERDICTS
from graphtrans_loaders.errors import UsageError

app = typer.Typer()

_KEYS = "[a]ccept  [r]eject  [c]orrect  [s]kip  [u]ndo  [q]uit"


@app.command()
def review(
    context: typer.Context,
    source: Source,
    target: Target,
    words: Annotated[
        int, typer.Option(min=1, metavar="N", help="Choose among the N commonest headwords.")
    ] = api.REVIEWED_WORDS,
    names: Names = False,
    export: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the pairs to an .xlsx, .csv or .tsv sheet instead."),
    ] = None,
    import_file: Annotated[
        Path | None, typer.Option("--import", metavar="FILE", help="Record the verdicts in such a sheet.")
    ] = None,
) -> None:
    """Accept, reject or correct the common pairs that are most in doubt.

    Example: graphtrans review --from nl --to en
    """
    workspace = handle(context)
    note, kept_in = workspace.reporter.note, workspace.path / VERDICTS
    if import_file:
        new = api.import_verdicts(workspace, import_file, source=source, target=target)
        accepted = sum(verdict.accepted for verdict in new)
        note(
            f"New verdicts: {accepted:,} accepted, {len(new) - accepted:,} rejected. They are kept in {kept_in}."
        )
        if not export:
            return
    if not export and not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("Reviewing by keys needs a terminal. Use --export FILE.xlsx, and later --import it.")
    sitting = api.review(workspace, source=source, target=target, words=words, names=names, export=export)
    if export:
        note(
            f"Wrote {len(sitting.pairs):,} pairs to {export}. Fill in verdict or correction, then --import it."
        )
    elif not sitting.pairs:
        note(f"No machine-made pair of the {words:,} commonest headwords is left to review.")
    else:
        workspace.close()  # a sitting may last for hours, and needs only the verdicts' file
        with suppress(KeyboardInterrupt, EOFError):
            while _ask(sitting):
                pass
        note(f"\nPairs judged: {sitting.judged:,}. The verdicts are kept in {kept_in}.")


def _ask(sitting: api.Review) -> bool:
    """Shows a pair and acts on one key. False to stop."""
    typer.echo(_shown(sitting))
    allowed = set("arcsuq" if sitting.current else "uq")
    # An arrow key is several characters, and so no choice.
    while (key := typer.getchar().lower()) not in allowed:
        if not key:
            return False
    if key == "c":
        _correct(sitting)
    elif key == "u":
        typer.echo("undone" if sitting.undo() else "nothing to undo")
    elif key != "q":
        act, done = {
            "a": (sitting.accept, "accepted"),
            "r": (sitting.reject, "rejected"),
            "s": (sitting.skip, "skipped"),
        }[key]
        act()
        typer.echo(done)
    return key != "q"


def _correct(sitting: api.Review) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives input() its arrow keys; Windows has them without)
    if typed := input("The right translation, or Enter to go back: ").strip():
        try:
            sitting.correct(typed)
            typer.echo("corrected")
        except UsageError as error:
            typer.echo(error)


def _shown(sitting: api.Review) -> str:
    if not (doubt := sitting.current):
        return "\nThat was the last pair.\n[u]ndo  [q]uit"
    lines = [f"sense: {doubt.sense}"] * bool(doubt.sense) + doubt.evidence
    lines += [f"also proposed: {', '.join(doubt.others)}"] * bool(doubt.others)
    pair = typer.style(printable(f"{doubt.source} = {doubt.target}"), bold=True)
    uses = f", {doubt.uses:,} uses" if doubt.uses else ""
    head = f"{sitting.position + 1:,}/{len(sitting.pairs):,}  {pair}  (score {doubt.score:.2f}{uses})"
    return "\n".join(["", head, *(f"    {printable(line)}" for line in lines), _KEYS])
