"""Other processes, damaged files and closed pipes."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import ladybug
import pytest
from strikes import Strike, run

import graphtrans
from graphtrans.workspace.change import changing
from graphtrans.workspace.scratch import replacing
from graphtrans.workspace.snapshot import open_snapshot

POES = ["translate", "poes", "--from", "nl", "--to", "en"]


def poes(root):
    with graphtrans.open(root) as workspace:
        return workspace.translate("poes", source="nl", target="en")[0].target


def test_a_second_writer_is_refused_and_a_reader_goes_on(loaded, cli):
    root, changed = loaded
    with changing(root) as change:
        unfinished = change.create("wikis")
        second = run(root, ["--workspace", root, "load", changed], Strike())
        assert (poes(root), unfinished.is_dir()) == ("cat", True)
        change.remove("wikis")
    assert second.status == 1 and "Another graphtrans is changing" in second.err
    assert (cli("load", changed).status, poes(root)) == (0, "kitten")


def test_readers_during_a_write_get_the_old_answer_and_then_the_new(loaded):
    root, changed = loaded
    with graphtrans.open(root) as lasting, ThreadPoolExecutor() as pool:

        def ask():
            return [poes(root), lasting.translate("poes", source="nl", target="en")[0].target]

        answers = ask()
        writer = pool.submit(run, root, ["--workspace", root, "load", changed], Strike())
        while not writer.done():
            answers += ask()
        answers += ask()
    assert writer.result().status == 0
    assert answers == sorted(answers) and set(answers) == {"cat", "kitten"}


def test_a_reader_keeps_its_state_until_it_lets_go(loaded, cli):
    root, changed = loaded
    (root / "readers").rmdir()
    reader = open_snapshot(root)
    old = reader.folder("wikis")
    cli("load", changed)
    assert (poes(root), old.is_dir()) == ("kitten", True)
    del reader
    cli("load", changed)
    assert not old.exists()


def test_a_dead_readers_state_goes_though_its_process_number_is_in_use_again(loaded, cli):
    root, changed = loaded
    old = open_snapshot(root).folder("wikis")
    lease = root / "readers" / f"{os.getpid()}-0123abcd"
    lease.write_text(old.name, encoding="utf-8")
    os.utime(lease, (time.time() - 86_400,) * 2)
    cli("load", changed)
    assert (old.exists(), lease.exists()) == (False, False)


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    with replacing(tmp_path / "file") as first:
        first.write_bytes(b"first")
        with replacing(tmp_path / "file") as second:
            second.write_bytes(b"second")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("file", b"first")]


DAMAGES = {
    "deleted": None,
    "empty": lambda _: b"",
    "cut": lambda content: content[: len(content) // 2],
    "rubbish": lambda _: b"rubbish" * 1000,
    "a word changed": lambda content: content.replace(b"cat", b"dog"),
}


def damage(root, how):
    path = next((root / "index").glob("*.lbug"))
    path.write_bytes(DAMAGES[how](path.read_bytes())) if DAMAGES[how] else path.unlink()
    return path


@pytest.mark.parametrize("how", DAMAGES)
def test_a_lost_or_damaged_index_is_built_again(loaded, cli, how):
    damage(loaded[0], how)
    first, second = cli(*POES), cli(*POES)
    assert first.rows[0][1] == second.rows[0][1] == "cat"
    assert ("damaged" in first.err, "damaged" in second.err) == (how != "deleted", False)


def test_so_is_one_that_has_lost_its_seal_too(loaded):
    damage(loaded[0], "cut").with_suffix(".seal").unlink()
    assert poes(loaded[0]) == "cat"


def test_so_is_one_from_another_version_of_the_engine(loaded, cli, monkeypatch):
    monkeypatch.setattr(ladybug, "__version__", "9")
    assert "another version" in cli(*POES).err


def test_a_copied_index_is_kept(loaded, cli):
    os.utime(next((loaded[0] / "index").glob("*.lbug")))
    assert "index" not in cli(*POES).err


@pytest.mark.parametrize("how", ["rubbish", "a word changed"])
def test_nothing_is_built_on_a_damaged_index(loaded, cli, tmp_path, how):
    damage(loaded[0], how)
    (tmp_path / "nl-en.tsv").write_text("hond\thound\n", encoding="utf-8")
    assert cli("load", tmp_path / "nl-en.tsv").status == 0
    assert poes(loaded[0]) == "cat"


@pytest.mark.parametrize("command", [POES, ["info"], ["unload", "nl.xml"], ["demo"], ["neo4j", "start"]])
@pytest.mark.parametrize(("manifest", "cause"), [('{"format": 2}', "newer graphtrans"), ("[1", "damaged")])
def test_a_manifest_that_we_cannot_read_is_left_alone(loaded, cli, command, manifest, cause):
    root, _ = loaded
    (root / "manifest.json").write_text(manifest, encoding="utf-8")
    before = {path: path.stat().st_mtime_ns for path in root.rglob("*")}
    done = cli(*command)
    assert done.status == 1 and cause in done.err
    assert {path: path.stat().st_mtime_ns for path in root.rglob("*")} == before


@pytest.mark.parametrize(
    "arguments",
    [POES, [*POES, "--format", "table"], ["query", "UNWIND range(1, 20000) AS number RETURN number"]],
)
def test_a_closed_pipe_is_no_error_message(loaded, arguments):
    command = [sys.executable, "-m", "graphtrans", "--workspace", loaded[0], *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)
    assert list((loaded[0] / "readers").iterdir()) == []
