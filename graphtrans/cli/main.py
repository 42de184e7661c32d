"""The entry point: global options, and errors without tracebacks."""

import errno
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from graphtrans.api.handle import Engine, Handle
from graphtrans.cli import commands
from graphtrans.cli.console import ConsoleReporter, printable
from graphtrans_loaders.errors import GraphtransError, UsageError


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("graphtrans", version("graphtrans"))
        raise typer.Exit


def _global_options(
    context: typer.Context,
    workspace: Annotated[
        Path,
        typer.Option(envvar="GRAPHTRANS_WORKSPACE", metavar="DIR", help="The folder that holds your data."),
    ] = Path("graphtrans-data"),
    engine: Annotated[
        Engine | None, typer.Option(help="By default Neo4j once it is started or connected, else embedded.")
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", help="No progress bars or notes.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Translate words and build dictionaries from Wikipedia's links, dictionaries and word embeddings.

    Example: graphtrans demo
    """
    context.obj = context.with_resource(Handle(workspace, engine, ConsoleReporter(quiet)))


def build_app(arguments: Sequence[str]) -> typer.Typer:
    """Imports only the commands that the arguments name, so that none pays for another's libraries."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_global_options)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [name for name in names if name in arguments] or names:
        app.add_typer(importlib.import_module(f"{commands.__name__}.{name}").app)
    return app


def _leave_a_legacy_locale() -> None:
    """Starts again in UTF-8 mode, in which polars and LadybugDB name files as Python does.

    Only Linux has such locales. Arguments that really are in the locale's encoding keep it.
    """
    if sys.getfilesystemencoding() != "utf-8":
        with suppress(UnicodeDecodeError):
            os.fsencode(" ".join(sys.argv)).decode()
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _is_closed_pipe(error: Exception) -> bool:
    """Windows calls a write to one an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (is_invalid and os.name == "nt")


def main(arguments: Sequence[str] | None = None) -> None:
    if arguments is None:
        _leave_a_legacy_locale()
        arguments = sys.argv[1:]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            build_app(arguments)(arguments, prog_name="graphtrans")
        finally:
            sys.stdout.flush()
    except (GraphtransError, OSError) as error:
        if _is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
