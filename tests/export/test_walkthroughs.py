"""Runs the commands of the two walk-throughs as they are printed."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import openpyxl
import pexpect
import pytest

from graphtrans.cli.main import main

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"))


def commands(page):
    return [shlex.split(line) for block in blocks(page, "sh") for line in block.splitlines()]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GRAPHTRANS_WORKSPACE", raising=False)

    def run(program, *arguments):
        if program == "export":
            return monkeypatch.setenv(*arguments[0].split("="))
        with pytest.raises(SystemExit) as stopped:
            main(list(arguments))
        assert (program, stopped.value.code or 0) == ("graphtrans", 0), (arguments, capsys.readouterr().err)
        return None

    return run


def accept_one(arguments):
    child = pexpect.spawn(sys.executable, ["-m", *arguments], encoding="utf-8", timeout=120)
    for key in "aq":
        child.expect_exact("[q]uit")
        child.waitnoecho()
        child.send(key)
    child.expect("Pairs judged: 1")
    assert child.wait() == 0


def fill_in(path):
    book = openpyxl.load_workbook(path)
    for _, _, score, verdict, *_ in list(book.active.rows)[1:200]:
        verdict.value = "yes" if score.value > 0.4 else "no"
    book.save(path)


def test_the_lexicographers_commands(run, monkeypatch):
    downloads = runpy.run_path(ROOT / "tests" / "api" / "test_download.py")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    Path("my-words.csv").write_text("kat,cat\ngezellig,cosy\n", encoding="utf-8")
    Path("article.txt").write_text("De kat ligt op de bank.", encoding="utf-8")
    with downloads["DumpServer"]() as server:
        downloads["publish_demo"](server)
        for command in commands("for-lexicographers.md"):
            if "--import" in command:
                fill_in(command[-1])
            if command[1] == "review" and len(command) == 6:
                accept_one(command)
            else:
                run(*command, *["--mirror", server.url] * (command[1] == "build"))
    rows = [[cell.value for cell in row] for row in openpyxl.load_workbook("nl-en.xlsx").active.rows]
    assert {row[5] for row in rows[1:]} == {"accepted", "listed", "machine"}
    additions = Path("additions.tei").read_text(encoding="utf-8")
    assert "measured on your own pairs" in additions
    assert "<orth>sleep</orth>" in additions
    assert 'resp="#listed"' not in additions
    assert "<term>cat</term>" in Path("glossary.tbx").read_text(encoding="utf-8")


def test_the_researchers_commands(run, demo, capsys):
    shutil.copytree(
        demo, "graphtrans-demo", ignore=shutil.ignore_patterns("*.lock")
    )  # `demo` finds its work done
    for command in commands("for-researchers.md"):
        run(*command)
    assert "Dose\tkonzervdoboz" in Path("kept.tsv").read_text(encoding="utf-8")
    capsys.readouterr()
    (code,) = blocks("for-researchers.md", "python")
    exec(code, {})
    assert capsys.readouterr().out.startswith("sleep 0.")
