import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import typer

from graphtrans.api.demo import build_demo
from graphtrans.api.handle import Handle
from graphtrans.cli.main import build_app
from graphtrans.cli.options import handle

app = typer.Typer()

_FOLDER = "graphtrans-demo"

_NL_EN, _DE_HU = "--from nl --to en", "--from de --to hu"

_SHOWN = {
    "Links find two senses of slaap and of bank; embeddings translate rood, which nobody links": (
        f"translate slaap bank rood --top 2 {_NL_EN}"
    ),
    "One word in two contexts: I take my money to the bank": (
        f"translate bank --context 'ik breng mijn geld naar de bank' --top 1 {_NL_EN}"
    ),
    "The cat lies on the couch": f"translate bank --context 'de kat ligt op de bank' --top 1 {_NL_EN}",
    "The word lists give Dose - can - konzervdoboz (a tin) and Dose - can - tud (is able); embeddings choose": (
        f"translate Dose --method pivot {_DE_HU}"
    ),
}
_TO_TRY = {
    "Why this answer": f"explain slaap {_NL_EN}",
    "Why links alone turn enige (only) into monotheism, as a drawing": (
        f"explain enige only --method links --draw DEMO/enige.svg {_NL_EN}"
    ),
    "A word's senses": "senses bank --lang nl --to en",
    "A whole German-Hungarian dictionary": f"triangulate --precision 0.98 --output DEMO/de-hu.tsv {_DE_HU}",
    "The ambiguous pivots that do it most harm": f"audit pivots {_DE_HU}",
    "A report with a gallery of failures": f"evaluate DEMO/files/gold-nl-en.tsv --report DEMO/report.html {_NL_EN}",
    "A dictionary for a spreadsheet": f"export DEMO/nl-en.xlsx {_NL_EN}",
    "What the workspace holds": "info",
    "The graph in Neo4j Browser (needs the neo4j extra)": "browse slaap",
}


@app.command()
def demo(context: typer.Context) -> None:
    """Build a small made-up workspace in ./graphtrans-demo (or --workspace), and show what graphtrans does.

    Example: graphtrans demo
    """
    given, root = handle(context), context.find_root()
    # GRAPHTRANS_WORKSPACE names the home of real data, so only the option moves the demo.
    origin = root.get_parameter_source("workspace")
    folder = _short(given.path) if origin and origin.name == "COMMANDLINE" else _FOLDER
    with Handle(folder, given.engine, given.reporter) as workspace:
        build_demo(workspace)
    print(f"The demo is in {folder}. Its wikis and word lists are model-written, so it measures nothing.")
    for title, command in _SHOWN.items():
        arguments = _arguments(folder, command)
        print(f"\n# {title}\n{_pasteable(arguments)}\n", flush=True)
        build_app(arguments)([*arguments, "--format", "table"], standalone_mode=False)
    print("\nMore to try:")
    for title, command in _TO_TRY.items():
        print(f"\n# {title}\n{_pasteable(_arguments(folder, command))}")


def _arguments(folder: str, command: str) -> list[str]:
    return ["--workspace", folder, *(word.replace("DEMO", folder) for word in shlex.split(command))]


def _pasteable(arguments: list[str]) -> str:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([*_program(), *arguments])


def _program() -> list[str]:
    """How this program is started from the user's shell, where it need not be on the PATH."""
    running = Path(sys.argv[0])
    if running.stem != "graphtrans":
        return [_short(Path(sys.executable)), "-m", "graphtrans"]
    on_path = shutil.which("graphtrans")
    if on_path and Path(on_path).resolve().parent == running.resolve().parent:
        return ["graphtrans"]
    return [_short(running.absolute())]


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if Path.cwd() in path.parents else path)
