"""What differs on Windows and macOS, and under a locale that is not UTF-8."""

import json
import os
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest
from wikis import write_dump, write_sitelinks

import graphtrans
from graphtrans.workspace.scratch import replacing

STRICT = ["-X", "warn_default_encoding", "-W", "error::EncodingWarning", "-W", "ignore:UTF-8 Mode affects"]
PLAIN_C = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

# As on Windows: names of files are Unicode, pipes are cp1252, open() is not UTF-8, and there is no fork.
WINDOWS = """
import json, locale, os, sys
locale.setlocale(locale.LC_CTYPE, "C")
del os.fork
from graphtrans.cli.main import main
for arguments in json.loads(sys.argv[1]):
    try:
        main(["--workspace", "дані é", *arguments.split()])
    except SystemExit as stopped:
        assert not stopped.code, arguments
"""
COMMANDS = """load файли
    embed ru --dim 8 --min-count 1 --epochs 1 --senses
    embed fr --corpus thé.txt --dim 8 --min-count 1 --epochs 1
    align $ --seed файли/ru-fr.tsv
    info
    translate $ --input - --method paths
    translate чай $ --output чай.jsonl
    explain чай $ --draw чай.svg
    evaluate файли/ru-fr.tsv $ --report чай.html
    export чай.tei $
    review $ --export чай.xlsx
    review $ --import ні.csv
    neo4j dump вивантаження"""


@pytest.fixture
def files(tmp_path):
    pairs = {
        f"слово{letter}": f"clé{other}"
        for letter, other in zip("абвгдежзиклмнопрстуфх", "abcdefghijklmnopqrstu", strict=True)
    }
    write_dump(tmp_path / "файли" / "ру.xml", "ru", {"А": " ".join(["[[чай]]", *pairs])})
    write_dump(tmp_path / "файли" / "fré.xml", "fr", {"A": "[[thé]]"})
    write_sitelinks(tmp_path / "файли" / "élé.sql", {"ru": "Чай", "fr": "Thé"})
    (tmp_path / "файли" / "ru-fr.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in pairs.items()), "utf-8")
    (tmp_path / "thé.txt").write_text(" ".join(["thé", *pairs.values()]), "utf-8")
    (tmp_path / "ні.csv").write_text("source,target,verdict\nчай,café,no\n", "utf-8")
    return tmp_path


def python(folder, environment, *arguments):
    done = subprocess.run(
        [sys.executable, *STRICT, *arguments], cwd=folder, env=os.environ | environment, input="чай\n",
        capture_output=True, encoding="utf-8", timeout=200,
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_main_commands_with_the_encodings_of_windows(files):
    commands = json.dumps(COMMANDS.replace("$", "--from ru --to fr").splitlines())
    environment = {"PYTHONUTF8": "0", "LC_CTYPE": "C.UTF-8", "LC_ALL": "", "PYTHONIOENCODING": "cp1252"}
    assert "\nчай\tthé\t" in python(files, environment, "-c", WINDOWS, commands)
    for name in ("чай.jsonl", "чай.svg", "чай.tei"):
        assert "thé" in (files / name).read_text(encoding="utf-8")
    assert "café" in (files / "дані é" / "verdicts.tsv").read_text(encoding="utf-8")


def test_words_and_paths_in_a_legacy_locale(files):
    command = ["-m", "graphtrans", "--workspace", "дані é"]
    python(files, PLAIN_C, *command, "load", "файли")
    assert "чай\tthé\t" in python(files, PLAIN_C, *command, "translate", "чай", "--from", "ru", "--to", "fr")


def test_a_workspace_whose_path_is_not_utf8_is_refused(cli, files):
    outcome = cli("load", files / "файли", workspace=files / "caf\udce9")
    assert (outcome.status, "not spelled in UTF-8" in outcome.err) == (1, True)


def test_a_folder_with_an_odd_name_works(tmp_path):
    with graphtrans.open(tmp_path / "w[1] 'ö*'") as workspace:
        workspace.load(write_dump(tmp_path / "a[2]" / "nl.xml", "nl", {"Poes": "[[en:Cat]]"}), langs=["en"])
        assert workspace.translate("poes", source="nl", target="en")[0].target == "Cat"


def test_every_stored_name_suits_windows_and_macos(demo_copy, tmp_path):
    """Con and aux are codes of languages, and Windows' paths end at 260 characters."""
    for name in ("Words", "words", 'a:b?"' + "long" * 50):
        (tmp_path / f"{name}.tsv").write_text(f"{name[:9]}\tb\nc\td\n", encoding="utf-8")
    with graphtrans.open(demo_copy) as workspace:
        workspace.load(list(tmp_path.glob("*.tsv")), source="con", target="aux")
    paths = [path.relative_to(demo_copy).as_posix() for path in demo_copy.rglob("*")]
    assert len({path.lower() for path in paths}) == len(paths)
    assert max(map(len, paths)) <= 120
    for path in paths:
        assert path.isascii() and not PureWindowsPath(path).is_reserved() and not set(path) & set('<>:"|?*\\')


def test_a_file_that_is_being_read_is_replaced_once_it_is_free(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError(13, "Access is denied")] * 2

    def as_on_windows(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with replacing(tmp_path / "file") as scratch:
        scratch.write_bytes(b"new")
    assert ((tmp_path / "file").read_bytes(), refusals) == (b"new", [])
