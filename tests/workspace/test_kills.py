"""After a kill, Ctrl-C or a full disk, the old state is whole or the new one is, and running again finishes."""

import gc
import re
import shutil
import sys
from signal import SIGINT, SIGKILL

import pytest
from pyarrow import parquet
from strikes import Strike, run

from graphtrans.workspace.manifest import read_manifest

NL_EN = ["--from", "nl", "--to", "en"]
INTERRUPTED = 130


def stored(root):
    """Each part's settings, and its files with their rows or bytes."""

    def size(path):
        return parquet.read_metadata(path).num_rows if path.suffix == ".parquet" else path.stat().st_size

    return {
        name: (part.meta, {p.relative_to(folder): size(p) for p in folder.rglob("*.*")})
        for name, part in read_manifest(root).parts.items()
        for folder in [root / "parts" / part.folder]
    }


def litter(root):
    gc.collect()
    named = {part.folder for part in read_manifest(root).parts.values()}
    unnamed = [folder for folder in (root / "parts").iterdir() if folder.name not in named]
    other_indexes = sorted((root / "index").glob("*.lbug"))[1:]
    return [*unnamed, *other_indexes, *root.rglob(".partial-*"), *(root / "readers").iterdir()]


def faults(writes, last, kills, rooms):
    """Kills spread over a run and on both sides of its commit, and while the index is written; Ctrl-C; full disks."""
    commit = max(step for step, path in enumerate(writes, 1) if path.endswith(last))
    spread = [commit * number // kills for number in range(1, kills + 1)]
    building = [step for step, path in enumerate(writes, 1) if path == sys.executable][:1]
    return [
        *(Strike(SIGKILL, step) for step in sorted({*spread, commit + 1, len(writes)} - {0})),
        *(Strike(number, step, 0.15) for step in building for number in (SIGKILL, SIGINT)),
        *(Strike(SIGINT, step) for step in (spread[kills // 2], commit)),
        *(Strike(room=room) for room in rooms),
    ]


def check_ending(ending, strike):
    if strike.number:
        expected = {SIGKILL: -SIGKILL, SIGINT: INTERRUPTED}[strike.number]
        assert ending.status == expected or (strike.delay and ending.status == 0), (strike, ending)
    else:
        assert ending.status == 1, (strike, ending)
        assert re.search("^error: .*(takes no more|File too large)", ending.err, re.MULTILINE), ending


@pytest.fixture
def survives(cli, tmp_path):
    def check(pristine, command, question, kills, rooms):
        root = tmp_path / "struck"

        def state():
            answer = cli(*question, workspace=root)
            assert answer.status == 0
            return stored(root), answer.out

        def strike_a_copy(strike):
            shutil.rmtree(root, ignore_errors=True)
            shutil.copytree(pristine, root)
            return run(root, ["--workspace", root, *command], strike)

        shutil.copytree(pristine, root)
        old = state()
        writes = strike_a_copy(Strike()).writes
        new = state()
        assert old[1] != new[1]
        committed = set()
        for strike in faults(writes, "manifest.json", kills, rooms):
            check_ending(strike_a_copy(strike), strike)
            committed.add(done := read_manifest(root) != read_manifest(pristine))
            assert state() == (new if done else old), strike
            assert cli(*command, workspace=root).status == 0
            assert (stored(root), litter(root)) == (new[0], []), strike
        assert committed == {False, True}

    return check


def test_load(loaded, survives):
    root, changed = loaded
    survives(root, ["load", changed], ["translate", "poes", *NL_EN], 8, [200, 50_000])


def test_embed(demo, survives, tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_bytes(b"\n".join((demo / "files" / "hu-corpus.txt").read_bytes().splitlines()[:40]))
    command = ["embed", "simple", "--corpus", corpus, "--dim", "200", "--epochs", "1", "--random-seed", "0"]
    survives(demo, command, ["info"], 5, [2000, 50_000])


def test_align(demo, survives):
    command = ["align", *NL_EN, "--map", "orthogonal", "--seed", demo / "files" / "gold-nl-en.tsv"]
    survives(demo, command, ["translate", "slaap", *NL_EN, "--method", "map"], 4, [2000])


def test_a_first_load_that_is_killed(loaded, cli, tmp_path):
    root, command = tmp_path / "new", ["load", loaded[1].parent]
    for step in (2, 12, 24):
        assert run(root, ["--workspace", root, *command], Strike(SIGKILL, step)).status == -SIGKILL
        assert cli("translate", "poes", *NL_EN, workspace=root).status == 1
    assert cli(*command, workspace=root).status == 0
    assert cli("translate", "poes", *NL_EN, workspace=root).rows[0][1] == "kitten"
    assert litter(root) == []


@pytest.mark.parametrize("name", ["words.tsv", "words.xlsx", "words.ifo"])
def test_export(loaded, cli, tmp_path, name):
    """A StarDict is several files. It lacks its .ifo while they are swapped, so that no reader mixes them."""
    folder = tmp_path / "out"
    folder.mkdir()
    (tmp_path / "nl-en.tsv").write_text("hond\tdog\nvis\tfish\n", encoding="utf-8")
    cli("load", tmp_path / "nl-en.tsv")
    command = ["export", folder / name, *NL_EN]
    arguments = ["--workspace", loaded[0], *command]
    writes = run(folder, arguments, Strike()).writes
    names = sorted(path.name for path in folder.iterdir())
    for strike in faults(writes, name, 3, [5]):
        shutil.rmtree(folder)
        folder.mkdir()
        for file in names:
            (folder / file).write_bytes(b"old")
        check_ending(run(folder, arguments, strike), strike)
        if (folder / name).exists() or len(names) == 1:
            assert len({(folder / file).read_bytes() == b"old" for file in names}) == 1, strike
            is_new = writes.index(str(folder / name), -2) + 1 < strike.step
            assert ((folder / name).read_bytes() != b"old") == is_new, strike
    assert run(folder, arguments, Strike(SIGKILL, 2)).status == -SIGKILL
    assert len(list(folder.glob(".partial-*"))) == 1
    assert cli(*command).status == 0
    assert sorted(path.name for path in folder.iterdir()) == names
    assert all((folder / file).read_bytes() != b"old" for file in names)
