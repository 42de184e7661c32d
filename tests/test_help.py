"""Every command's help has an example, and the example works."""

import re
import shlex
import shutil

import pytest
import typer

from graphtrans.cli.main import build_app

# These need the network, a server or a terminal, or build what the fixture has built. They are only parsed.
NOT_RUN = {"browse", "build", "demo", "download", "neo4j", "review"}


def commands(group, *names):
    yield " ".join(names), group
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, *names, name)


COMMANDS = dict(commands(typer.main.get_command(build_app([]))))


def example(name):
    """Its arguments from the command's name on."""
    found = re.search(r"Example: graphtrans (?:--workspace \S+ )?(.+)", COMMANDS[name].help)
    return shlex.split(found[1])


@pytest.mark.parametrize("name", COMMANDS)
def test_the_example_is_of_its_command_and_has_valid_options(name):
    arguments = example(name)
    assert " ".join(arguments).startswith(name)
    if arguments[0] in NOT_RUN:
        length = 2 if arguments[0] == "neo4j" else 1
        COMMANDS[" ".join(arguments[:length])].make_context(name, arguments[length:])


def test_the_examples_run_on_the_demo(cli, demo_copy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("gold.tsv", "pairs.tsv", "nl-en.tsv"):
        shutil.copy(demo_copy / "files" / "gold-nl-en.tsv", name)
    shutil.copytree(demo_copy / "files" / "wikipedia", "dumps")
    (tmp_path / "en-nl.tsv").write_text("cat\tkat\ndog\thond\n", encoding="utf-8")
    changing = ["train", "embed", "align", "load", "unload"]
    reading = [name for name in COMMANDS if example(name)[0] not in {*NOT_RUN, *changing}]
    for name in [*reading, *changing]:
        done = cli(*example(name), workspace=demo_copy)
        assert done.status == 0, (name, done.err)
