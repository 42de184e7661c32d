"""Linked senses, on the demo."""

import json

import pytest

import graphtrans
from graphtrans.embeddings.senses import open_senses
from graphtrans.ranking.by_sense import SenseTranslator
from graphtrans.workspace.verdicts import Verdict, add_verdicts

NL_EN = ("--from", "nl", "--to", "en")
COUCH, MONEY = "De kat ligt op de bank in de woonkamer.", "Ik breng mijn geld naar de bank voor de rente."


@pytest.mark.parametrize("method", ["auto", "paths"])
@pytest.mark.parametrize(
    ("word", "context", "target", "sense"),
    [
        ("bank", COUCH, "couch", "Bank (meubel)"),
        ("Bank", COUCH.upper(), "couch", "Bank (meubel)"),
        ("bank", "kussen, stoel, televisie, woonkamer", "couch", "Bank (meubel)"),
        ("banken", "De kat ligt op de banken in de woonkamer", "couch", "Bank (meubel)"),
        ("bank", MONEY, "bank", "Bank (financiële instelling)"),
        ("slaap", "de slaap zit aan het hoofd, tussen het oog en het oor", "temple", "Slaap (anatomie)"),
    ],
)
def test_a_context_chooses_the_sense_and_its_translations(cli, demo, method, word, context, target, sense):
    rows = cli("translate", word, *NL_EN, "--method", method, "--context", context, workspace=demo).rows
    assert rows[0][1] == target
    assert {row[4] for row in rows} == {sense}


@pytest.mark.parametrize("context", ["", "bank", "xyzzy plugh", "de bank is een", "?!", "de " * 50_000])
def test_a_context_that_says_nothing_leaves_the_usual_answers(cli, demo, context):
    usual = cli("translate", "bank", *NL_EN, workspace=demo).rows
    assert cli("translate", "bank", *NL_EN, "--context", context, workspace=demo).rows == usual
    assert [row[1] for row in usual[:2]] == ["bank", "couch"]


def test_a_sure_sense_makes_its_translation_surer(demo):
    with graphtrans.open(demo) as workspace:
        usual = {row.target: row.score for row in workspace.translate("bank", source="nl", target="en")}
        best = workspace.translate("bank", source="nl", target="en", context=COUCH)[0]
    assert usual["couch"] < best.score <= best.evidence["sense_probability"] < 1
    assert {path["article"] for path in best.paths if "article" in path} == {"Bank (meubel)"}


def test_each_row_of_an_input_has_its_own_context(cli, demo, tmp_path):
    cases = tmp_path / "cases.tsv"
    cases.write_text(
        f"word\tcontext\nbank\t{COUCH}\nbank\t{MONEY}\nbank\t\nxyzzy\t{MONEY}\n", encoding="utf-8"
    )
    rows = cli("translate", "--input", cases, *NL_EN, "--top", 1, "--method", "paths", workspace=demo).rows
    assert [row[1] for row in rows] == ["couch", "bank", "bank", ""]


def test_a_rejected_translation_stays_out_of_its_sense(cli, demo_copy):
    add_verdicts(demo_copy, "nl", "en", [Verdict("bank", "couch", "rejected")])
    targets = [
        row[1] for row in cli("translate", "bank", *NL_EN, "--context", COUCH, workspace=demo_copy).rows
    ]
    assert targets[0] == "sofa"
    assert "couch" not in targets


def test_senses_shows_each_with_its_share_words_example_and_translations(cli, demo):
    shown = cli("senses", "Bank", "--lang", "Dutch", "--to", "en", "--format", "jsonl", workspace=demo)
    money, couch = map(json.loads, shown.out.splitlines())
    assert (money["sense"], money["translations"][0]) == ("Bank (financiële instelling)", "bank")
    assert (couch["sense"], couch["translations"][0]) == ("Bank (meubel)", "couch")
    assert money["share"] + couch["share"] == pytest.approx(1)
    assert "kussen" in couch["nearest"] and "kussen" not in money["nearest"]
    assert "bank" in couch["example"].split()


def test_a_linked_word_has_an_induced_sense_for_its_other_uses(demo):
    with graphtrans.open(demo) as workspace:
        senses = workspace.senses("can", lang="en")
    assert sum(sense.share for sense in senses if sense.kind == "induced") > 0.5
    assert [sense.sense for sense in senses if sense.kind == "linked"] == ["Tin can"]
    assert sum(sense.share for sense in senses) == pytest.approx(1)


def test_in_auto_the_maps_own_guesses_count_a_quarter(demo):
    with graphtrans.open(demo) as workspace:
        pair, senses = workspace.pair("en", "nl", top=25), open_senses(workspace.snapshot, "en")
        verb = [sense for sense in senses.of("can") if not sense.is_linked][:1]
        by_map, by_auto = (
            SenseTranslator(pair, senses, ["can"], method).readings("can", verb)[0].candidates
            for method in ("map", "auto")
        )
    guesses = {c.target: c.score for c in by_auto if "sense_cosine" in c.evidence}
    assert guesses
    assert guesses == pytest.approx({c.target: c.score / 4 for c in by_map if c.target in guesses})


def test_senses_are_in_the_graph(cli, demo):
    query = (
        "MATCH (:Term {id: 'nl:bank'})-[h:HAS_SENSE]->(s:Sense)-[:ABOUT]->(a:Article) "
        "RETURN s.id AS sense, a.id AS article ORDER BY h.share DESC"
    )
    assert cli("query", query, workspace=demo).rows == [
        ["nl:bank#1", "nl:Bank (financiële instelling)"],
        ["nl:bank#2", "nl:Bank (meubel)"],
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (
            ["translate", "Dose", "--from", "de", "--to", "hu", "--context", "x"],
            1,
            "`graphtrans embed de --senses`",
        ),
        (["senses", "Dose", "--lang", "de"], 1, "`graphtrans embed de --senses`"),
        (["senses", "xyzzy", "--lang", "nl"], 1, "has no senses in nl"),
        (["translate", "bank", *NL_EN, "--context", COUCH, "--method", "links"], 2, "cannot use a context"),
    ],
)
def test_errors_say_what_to_do(cli, demo, arguments, status, message):
    outcome = cli(*arguments, workspace=demo)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_new_vectors_make_the_senses_stale(cli, demo_copy):
    assert "senses are up to date" in cli("embed", "nl", "--senses", workspace=demo_copy).err
    cli("embed", "nl", "--dim", 8, "--epochs", 1, workspace=demo_copy)
    assert "are older than" in cli("senses", "bank", "--lang", "nl", workspace=demo_copy).err
