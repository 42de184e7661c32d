"""After any fault the old state is whole or the new one is, and running again finishes the job."""

import gc
import json
import signal
import subprocess
import sys

import pytest
from wikis import write_dump, write_sitelinks

import graphtrans
from graphtrans.workspace.change import changing
from graphtrans.workspace.snapshot import open_snapshot

# Runs the command line, and raises a signal in it as it is about to open or rename its n-th file for writing.
STRICKEN = """
import os, signal, sys
from graphtrans.cli.main import main
left, number, folder = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
def strike(event, details):
    global left
    writes = event in ("os.rename", "os.mkdir") or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR))
    if writes and folder in str(details[0]):
        left -= 1
        if left == 0:
            signal.raise_signal(number)
sys.addaudithook(strike)
main(sys.argv[4:])
"""


def stricken(step, number, folder, *arguments):
    command = [sys.executable, "-c", STRICKEN, step, int(number), folder, *arguments]
    return subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", timeout=200)


def litter(root):
    gc.collect()
    named = {part["folder"] for part in json.loads((root / "manifest.json").read_bytes())["parts"].values()}
    return [*(p for p in (root / "parts").iterdir() if p.name not in named), *root.rglob(".partial-*")]


@pytest.fixture
def loaded(tmp_path):
    """A workspace where poes is cat, and a changed dump that makes it kitten."""
    files = tmp_path / "files"
    write_dump(files / "nl.xml", "nl", {"A": "[[Kat|poes]]"})
    write_dump(files / "en.xml", "en", {"A": "[[cat]]"})
    write_sitelinks(files / "items.sql", {"nl": "Kat", "en": "Cat"})
    with graphtrans.open(tmp_path / "workspace") as workspace:
        workspace.load(files)
    return workspace.path, write_dump(files / "en.xml", "en", {"A": "[[Cat|kitten]]"})


def poes(root):
    with graphtrans.open(root) as workspace:
        return workspace.translate("poes", source="nl", target="en")[0].target


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_load_stopped_at_any_point(loaded, cli, number):
    root, changed = loaded
    answers = []
    for step in range(5, 200, 7 if number == signal.SIGKILL else 15):
        done = stricken(step, number, root, "--workspace", root, "load", changed)
        assert "Traceback" not in done.stderr
        answers.append(poes(root))
        if answers[-1] == "kitten":
            break
    assert len(answers) > 2 and set(answers[:-1]) == {"cat"} and answers[-1] == "kitten"
    assert cli("load", changed).status == 0
    assert litter(root) == []


@pytest.mark.parametrize(
    "command",
    [
        ["embed", "hu", "--corpus", "{files}/hu-corpus.txt", "--dim", "8", "--epochs", "1"],
        ["align", "--from", "nl", "--to", "en", "--map", "orthogonal"],
    ],
)
def test_embed_and_align_killed_at_any_point(demo_copy, cli, command):
    command = [word.replace("{files}", str(demo_copy / "files")) for word in command]
    question = ["translate", "slaap", "rood", "--from", "nl", "--to", "en"]
    manifest, answer = (demo_copy / "manifest.json").read_bytes(), cli(*question, workspace=demo_copy).out
    for step in (6, 9, 12):
        assert (
            stricken(step, signal.SIGKILL, demo_copy, "--workspace", demo_copy, *command).returncode
            == -signal.SIGKILL
        )
        assert (demo_copy / "manifest.json").read_bytes() == manifest
        assert cli(*question, workspace=demo_copy).out == answer
    assert cli(*command, workspace=demo_copy).status == 0
    assert (demo_copy / "manifest.json").read_bytes() != manifest
    assert litter(demo_copy) == []


def test_export_killed_leaves_the_old_file(demo, cli, tmp_path):
    file = tmp_path / "nl-en.tsv"
    file.write_text("old", encoding="utf-8")
    command = ["export", file, "--from", "nl", "--to", "en"]
    for step in (1, 2, 3):
        assert (
            stricken(step, signal.SIGKILL, tmp_path, "--workspace", demo, *command).returncode
            == -signal.SIGKILL
        )
        assert file.read_text(encoding="utf-8") == "old"
    assert cli(*command, workspace=demo).status == 0
    assert "sleep" in file.read_text(encoding="utf-8")
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("room", [200, 50_000])
def test_a_disk_that_takes_no_more(loaded, cli, room):
    """A limit on the size of files fails a write as a full disk does: the first in a table, the second in the index."""
    root, changed = loaded
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    limited = f"{limit}; from graphtrans.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-Bc", limited, "--workspace", root, "load", changed],
        capture_output=True,
        encoding="utf-8",
        timeout=200,
    )
    assert done.returncode == 1
    assert done.stderr.startswith("error:") and "Traceback" not in done.stderr
    assert poes(root) == "cat"
    assert cli("load", changed).status == 0
    assert (poes(root), litter(root)) == ("kitten", [])


def test_a_second_writer_is_refused_and_a_reader_goes_on(loaded, cli):
    root, changed = loaded
    with changing(root) as change:
        change.remove("wikis")
        done = cli("load", changed)
        assert poes(root) == "cat"
    assert done.status == 1 and "Another graphtrans is changing" in done.err


def test_a_reader_keeps_its_state_until_it_lets_go(loaded, cli):
    root, changed = loaded
    reader = open_snapshot(root)
    old = reader.folder("wikis")
    cli("load", changed)
    assert (poes(root), old.is_dir()) == ("kitten", True)
    del reader
    cli("load", changed)
    assert not old.exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b"rubbish" * 1000),
        lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
        lambda path: path.write_bytes(b""),
    ],
)
def test_a_lost_or_damaged_index_is_built_again(loaded, damage):
    root, _ = loaded
    damage(next((root / "index").glob("*.lbug")))
    assert poes(root) == "cat"


@pytest.mark.parametrize(("manifest", "cause"), [('{"format": 2}', "newer graphtrans"), ("[1", "damaged")])
def test_a_manifest_that_we_cannot_read_is_left_alone(loaded, cli, manifest, cause):
    root, changed = loaded
    (root / "manifest.json").write_text(manifest, encoding="utf-8")
    parts = sorted((root / "parts").iterdir())
    done = cli("load", changed)
    assert done.status == 1 and cause in done.err
    assert sorted((root / "parts").iterdir()) == parts


def test_a_closed_pipe_is_no_error_message(loaded):
    command = [
        sys.executable,
        "-m",
        "graphtrans",
        "--workspace",
        loaded[0],
        "translate",
        "poes",
        "--from",
        "nl",
        "--to",
        "en",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_folder_with_an_odd_name_works(tmp_path):
    with graphtrans.open(tmp_path / "w[1] 'ö*'") as workspace:
        workspace.load(write_dump(tmp_path / "a[2]" / "nl.xml", "nl", {"Poes": "[[en:Cat]]"}), langs=["en"])
    assert poes(workspace.path) == "Cat"
