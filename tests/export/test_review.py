import csv
import shutil
import signal
import sys

import openpyxl
import pexpect
import pytest

from graphtrans.api.handle import Handle
from graphtrans.api.review import review
from graphtrans.export.dictionary import Entry, Equivalent
from graphtrans.export.doubts import most_doubtful
from graphtrans.workspace.verdicts import read_verdicts

FR_EN = ("--from", "fr", "--to", "en")


@pytest.fixture
def workspace(french, tmp_path):
    """Where the `cli` fixture looks by default."""
    return shutil.copytree(french, tmp_path / "workspace")


def standing(workspace):
    found = read_verdicts(workspace, "fr", "en")
    return {(v.source, v.target): v.accepted for own in found.values() for v in own.values()}


def test_frequent_and_doubtful_pairs_come_first():
    cases = {"sure": (0.99, 9000, "machine"), "rare": (0.5, 3, "machine"), "both": (0.5, 900, "machine")}
    cases["listed"] = (0.5, 9000, "listed")
    entries = [
        Entry(word, [Equivalent("x", score, status)], [], uses)
        for word, (score, uses, status) in cases.items()
    ]
    assert [doubt.source for doubt in most_doubtful(entries)] == ["both", "rare", "sure"]


class Terminal:
    def __init__(self, workspace):
        arguments = ["-m", "graphtrans", "--workspace", str(workspace), "review", *FR_EN]
        self.child = pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=120)

    def shown(self):
        """Waits for the next pair, and for the terminal to take single keys."""
        self.child.expect(r"(?s)\d+/\d+  \x1b\[1m(.*?) = (.*?)\x1b.*?\[q\]uit")
        self.child.waitnoecho()
        return self.child.match.groups()

    def press(self, key):
        self.child.send(key)
        return self.shown()


def test_each_verdict_is_on_disk_before_the_next_pair_and_survives_a_kill(workspace, cli):
    terminal = Terminal(workspace)
    first = terminal.shown()
    assert "links" in terminal.child.after
    second = terminal.press("a")
    assert standing(workspace) == {first: True}
    terminal.press("r")
    assert standing(workspace) == {first: True, second: False}
    assert terminal.press("u") == second
    assert standing(workspace) == {first: True}
    third = terminal.press("s")
    terminal.child.send("c")
    terminal.child.expect("The right translation")
    terminal.press("naïve guess\n")
    terminal.child.kill(signal.SIGKILL)
    terminal.child.close()
    assert standing(workspace) == {first: True, third: False, (third[0], "naïve guess"): True}

    answers = [row[1] for row in cli("translate", third[0], *FR_EN).rows]
    assert "naïve guess" in answers[:2]
    assert third[1] not in answers

    terminal = Terminal(workspace)
    assert terminal.shown() == second
    terminal.child.sendintr()
    terminal.child.expect("Pairs judged: 0")
    assert terminal.child.wait() == 0


def test_undo_restores_the_verdict_that_a_correction_replaced(workspace):
    with Handle(workspace) as handle:
        sitting = review(handle, source="fr", target="en")
    sitting.pairs[:] = [doubt for doubt in sitting.pairs if doubt.source == "avocat"]
    one, other = (doubt.target for doubt in sitting.pairs)
    sitting.reject()
    sitting.correct(one)
    assert (standing(workspace), sitting.current) == ({("avocat", one): True, ("avocat", other): False}, None)
    assert sitting.undo()
    assert standing(workspace) == {("avocat", one): False}
    assert (sitting.undo(), sitting.undo(), standing(workspace)) == (True, False, {})


def test_a_workbook_goes_out_and_comes_back_and_its_verdicts_outlive_a_newer_dump(
    workspace, french, cli, tmp_path
):
    path = tmp_path / "doubts.xlsx"
    assert cli("review", *FR_EN, "--export", path).status == 0
    book = openpyxl.load_workbook(path)
    rows = {row[1].value: row for row in book.active.rows}
    rows["cat"][3].value, rows["avocado"][3].value, rows["summer"][4].value = "Yes", False, "summertime"
    book.save(path)
    assert "would be lost" in cli("review", *FR_EN, "--export", path).err
    assert "would be lost" in cli("translate", "chat", *FR_EN, "--output", path).err
    assert "2 accepted, 2 rejected" in cli("review", *FR_EN, "--import", path).err
    assert "0 accepted, 0 rejected" in cli("review", *FR_EN, "--import", path).err

    old = (french.parent / "frwiki-20260101-pages-articles.xml").read_text(encoding="utf-8")
    newer = tmp_path / "frwiki-20260201-pages-articles.xml"
    newer.write_text(old.replace("dort", "joue"), encoding="utf-8")
    assert cli("load", newer).status == 0
    assert [row[:2] for row in cli("translate", "avocat", "été", *FR_EN).rows] == [
        ["avocat", "lawyer"],
        ["été", "summertime"],
    ]
    assert cli("review", *FR_EN, "--export", tmp_path / "rest.csv").status == 0
    with (tmp_path / "rest.csv").open(encoding="utf-8-sig") as file:
        assert {row["target"] for row in csv.DictReader(file)} == {
            "lawyer",
            "tax",
            "black hole",
            "January",
            "stone",
        }


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("'-isme;'-ism;y;;", {("-isme", "-ism"): True}),
        ("chat;cat;yes;puss;\nchat;dog;;;", {("chat", "cat"): True, ("chat", "puss"): True}),
        ("lundi;monday;;Monday;fr-en", {("lundi", "Monday"): True}),
        ("chat;cat;yes;;\nchat;dog;x;;", "line 3: the verdict 'x' is not clear"),
        ("chat;cat;yes;;\nChat;cat;no;;", "lines 2 and 3"),
        ("kat;cat;yes;;nl-en", "is for nl-en, not fr-en"),
        ("chat;;yes;;", "has a verdict but no pair"),
        ("chat;cat;;;", "has no verdicts"),
    ],
)
def test_a_sheet_is_imported_whole_or_not_at_all(workspace, cli, tmp_path, rows, expected):
    (tmp_path / "back.csv").write_text(
        f"Source;Target;Verdict;Correction;Languages\n{rows}\n", encoding="utf-8"
    )
    done = cli("review", *FR_EN, "--import", tmp_path / "back.csv")
    if isinstance(expected, str):
        assert (done.status, expected in done.err, standing(workspace)) == (1, True, {}), done.err
    else:
        assert standing(workspace) == expected


def test_keys_need_a_terminal(workspace, cli):
    done = cli("review", *FR_EN)
    assert (done.status, "--export" in done.err) == (2, True)
