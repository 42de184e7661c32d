"""A workspace that the first release wrote, without its index and its input files. Every release must open it."""

import json
import shlex
import tarfile
from pathlib import Path

import pytest

import graphtrans

KEPT = Path(__file__).parent / "format_1"
ANSWERS = json.loads((KEPT / "answers.json").read_bytes())
KINDS = """dump siteinfo sitelinks page redirect page_props langlinks dictionary
    wikis dictionaries link-translations vectors senses map inferred ranker"""


@pytest.fixture
def kept(tmp_path):
    with tarfile.open(KEPT / "workspace.tar.xz") as archive:
        archive.extractall(tmp_path / "workspace", filter="data")
    with graphtrans.open(tmp_path / "workspace") as workspace:
        yield workspace


def check_answers(cli, questions):
    for question in questions:
        outcome, expected = cli(*shlex.split(question), "--format", "jsonl"), ANSWERS[question]
        assert (outcome.status, "stale" in outcome.err) == (0, False)
        rows = [
            {name: row[name] for name in expected[0]} for row in map(json.loads, outcome.out.splitlines())
        ]
        assert rows == [pytest.approx(row, abs=1e-3) for row in expected], question


def test_it_opens_whole_and_gives_the_same_answers(kept, cli):
    manifest = (kept.path / "manifest.json").read_bytes()
    holdings = kept.info().holdings
    assert {holding.kind for holding in holdings} == set(KINDS.split())
    assert [holding.name for holding in holdings if "stale" in holding.summary] == []
    check_answers(cli, ANSWERS)
    assert (kept.path / "manifest.json").read_bytes() == manifest


def test_its_ranker_and_its_verdicts_are_used(kept, cli, tmp_path):
    def scores():
        return [row.score for row in kept.translate(["slaap", "bank"], source="nl", target="en")]

    assert kept.translate("hond", source="nl", target="en")[0].target == "hound"
    trained = scores()
    with kept.change() as change:
        change.remove("ranker/nl-en")
    assert scores() != trained


def test_all_that_is_derived_can_be_made_again_from_what_it_stores(kept, cli, tmp_path):
    with kept.change() as change:
        for name in change.names():
            if not name.startswith(("input/", "vectors/hu")):
                change.remove(name)
    (tmp_path / "nl-it.tsv").write_text("slaap\tsonno\n", encoding="utf-8")
    kept.load(tmp_path / "nl-it.tsv")
    check_answers(cli, [question for question in ANSWERS if question.endswith(("paths", "links"))])
    assert kept.translate("sleep", source="en", target="it")[0].target == "sonno"
    assert [made.words for made in kept.embed("de", dim=8, max_words=100, epochs=1)] == [100]
    assert kept.align(source="de", target="hu").seeds["triangles"] > 20
