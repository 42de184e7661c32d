import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from graphtrans.api.demo.inputs import demo_inputs
from graphtrans.api.handle import Handle
from graphtrans.api.triangulate import triangulate
from graphtrans.cli.main import main
from graphtrans.workspace.manifest import read_manifest
from graphtrans.workspace.snapshot import READERS

ROOT = Path(__file__).parents[1]
NL_EN = ("--from", "nl", "--to", "en")
NEED_A_SERVER = {"browse", "neo4j"}


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.parent.name != READERS]
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize(
    ("word", "method", "target", "sense"),
    [
        ("slaap", "paths", "sleep", "Slaap (rust)"),
        ("bank", "paths", "bank", "Bank (financiële instelling)"),
        ("nachtrust", "links", "sleep", "Slaap (rust)"),  # a chain of redirects
        ("kinderen", "links", "child", "Kind"),  # a link trail
        ("slaapzak", "links", "sleeping bag", "Slaapzak"),
        ("enige", "links", "monotheism", "Monotheïsme"),
        ("officieel", "links", "official language", "Officiële taal"),
        ("soort", "links", "species", "Soort"),
        ("aap", "links", "simian", "Apen"),
        ("sloot", "paths", "", ""),  # no interwiki link
        ("wekker", "paths", "", ""),  # linked in a comment only
    ],
)
def test_the_wiki_has_its_cases(cli, demo, word, method, target, sense):
    first = cli("translate", word, "--method", method, *NL_EN, workspace=demo).rows[0]
    assert (first[1], first[4]) == (target, sense)


@pytest.mark.parametrize(
    ("word", "options", "target"),
    [
        ("rood", (), "red"),  # never linked
        ("sloot", (), "ditch"),  # no interwiki link
        ("bank", ("--context", "ik breng mijn geld naar de bank"), "bank"),
        ("bank", ("--context", "de kat ligt op de bank"), "couch"),
    ],
)
def test_embeddings_answer_where_links_cannot(cli, demo, word, options, target):
    assert cli("translate", word, *options, *NL_EN, workspace=demo).rows[0][1] == target


@pytest.mark.parametrize(
    ("word", "right", "wrong"),
    [("Dose", "konzervdoboz", "tud"), ("können", "tud", "konzervdoboz"), ("Ufer", "part", "bank")],
)
def test_the_map_rejects_what_an_ambiguous_pivot_adds(demo, word, right, wrong):
    with Handle(demo) as handle:
        pairs = triangulate(handle, source="de", target="hu")
    assert {pair.target: pair.kept for pair in pairs if pair.source == word} == {right: True, wrong: False}


def test_without_the_map_only_a_second_pivot_tells_the_wrong_triangle(demo_copy):
    with Handle(demo_copy) as handle:
        with handle.change() as change:
            change.remove("map/de-hu")
        pairs = triangulate(handle, source="de", target="hu")
    kept = {(pair.source, pair.target) for pair in pairs if pair.source in ("Dose", "Ufer") and pair.kept}
    assert kept == {("Dose", "konzervdoboz"), ("Ufer", "part"), ("Ufer", "bank")}


def test_the_files_are_the_same_on_every_run():
    """Else a second run would build everything again."""
    script = "from graphtrans.api.demo.inputs import demo_inputs; print(ascii(demo_inputs()))"
    other = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert other.stdout.strip() == ascii(demo_inputs())


def test_every_printed_command_works_as_pasted(demo_copy, tmp_path_factory, monkeypatch, capsys):
    home = tmp_path_factory.mktemp("a user's folder")
    shutil.move(demo_copy, home / "graphtrans-demo")
    monkeypatch.chdir(home)
    monkeypatch.setenv("GRAPHTRANS_WORKSPACE", "real-data")
    monkeypatch.setenv("PATH", "")
    program = Path(sys.executable).with_name("graphtrans")
    printed = subprocess.run([program, "demo"], capture_output=True, encoding="utf-8", check=True).stdout
    lines = printed.splitlines()
    commands = [shlex.split(lines[at + 1]) for at, line in enumerate(lines) if line.startswith("# ")]
    assert len(commands) >= 10
    for command in commands:
        assert command[:3] == [str(program), "--workspace", "graphtrans-demo"]
        if command[3] not in NEED_A_SERVER:
            with pytest.raises(SystemExit) as stopped:
                main(command[1:])
            assert not stopped.value.code, command
            assert any(capsys.readouterr()), command
    assert not Path("real-data").exists()


def test_a_second_run_builds_nothing(cli, demo_copy):
    assert cli("demo", workspace=demo_copy).status == 0
    before = read_manifest(demo_copy)
    again = cli("demo", workspace=demo_copy)
    assert (again.status, again.err) == (0, "")
    assert read_manifest(demo_copy) == before


@pytest.mark.parametrize("holds", ["a dictionary", "the demo and a dictionary", "a folder called files"])
def test_other_data_is_left_alone(cli, tmp_path, request, holds):
    workspace = request.getfixturevalue("demo_copy") if "demo" in holds else tmp_path / "mine"
    mine = (tmp_path if "dictionary" in holds else workspace / "files") / "fr-en.tsv"
    mine.parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("chat\tcat\nchien\tdog\n", encoding="utf-8")
    if "dictionary" in holds:
        assert cli("load", mine, workspace=workspace).status == 0
    before = contents(workspace)
    refused = cli("demo", workspace=workspace)
    assert refused.status == 1
    assert "fr-en.tsv, which is not the demo's" in refused.err
    assert contents(workspace) == before


def test_a_wheel_holds_every_file_of_the_packages(tmp_path):
    homes = {"graphtrans": "graphtrans", "cypher": "graphtrans/cypher", "loaders": ""}
    for name in homes:
        shutil.copytree(
            ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info")
        )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    expected = {
        Path(home, path.relative_to(tmp_path / name)).as_posix()
        for name, home in homes.items()
        for path in contents(tmp_path / name)
    }
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, capture_output=True, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
    assert {"graphtrans/cypher/paths.cypher", "graphtrans/api/demo/data/things.txt"} <= expected
