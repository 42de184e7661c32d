import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import typer

from graphtrans.api.demo import FILES, build_demo
from graphtrans.api.handle import Handle
from graphtrans.cli.main import build_app
from graphtrans.cli.options import handle

app = typer.Typer()

_FOLDER = "graphtrans-demo"

_SHOWN = {
    "Dutch slaap and bank have two meanings each": "translate slaap bank --top 2 --from nl --to en",
}
_TO_TRY = {
    "What the workspace holds": "info",
    "The thesis's method, and two of its failures": "translate enige officieel --method links --from nl --to en",
    "A query from cypher/": "query paths --param term=nl:slaap --param target=en",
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
    words = [word.replace("FILES", str(Path(folder, FILES))) for word in shlex.split(command)]
    return ["--workspace", folder, *words]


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
