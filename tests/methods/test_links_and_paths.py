import json
import math

import pytest
from wikis import write_dump, write_sitelinks

import graphtrans

DUTCH = {
    "Tekst": "[[Slaap (rust)|slaap]] en [[Slaap (rust)|slaap]] en [[Nachtrust|slaap]] of [[Slaap (anatomie)|slaap]]. "
    + "Een [[Sloot|gracht]], een [[Sloot|gracht]], een [[kanaal|gracht]]. [[Lus|lus]] [[kat]] [[Leeg|leeg]]\n\n"
    + "* [[Bankstel|bank]] [[Bankstel|bank]]\n\nDe [[Bank (geld)|bank]] is de [[Monotheïsme|enige]].\n\n"
    + "Dat is de enige. " * 6000,
    "Nachtrust": "-> Slapen",
    "Slapen": "-> Slaap (rust)",
    "Lus": "-> Kring",
    "Kring": "-> Lus",
    "Bonnie": "-> Duo#Bonnie",
    "Kies": "__DISAMBIG__ [[en:Choose]]",
    "Hond": "Een dier. [[en:Dog]] [[en:Hound]]",
    "Kat": "Een dier. [[en:Old cat]]",
}
ENGLISH = {
    "Text": "[[Sleep|sleep]], [[sleep]], [[Sleep|sleeping]], [[temple]], [[canal]], [[couch]], [[monotheism]], "
    + "[[cat]]. {{box|[[Bank|Banking]] [[Bank|Banking]]}} A [[bank]]. "
    + "The bank. " * 20,
}
ITEMS = [
    ("Slaap (rust)", "Sleep"),
    ("Slaap (anatomie)", "Temple"),
    ("Kanaal", "Canal"),
    ("Bankstel", "Couch"),
    ("Bank (geld)", "Bank"),
    ("Monotheïsme", "Monotheism"),
    ("Kat", "Cat"),
    ("Leeg", "Void (space)"),
    ("Bonnie", "Bonnie Parker"),
    ("Lus", "Loop"),
]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wikis")
    write_dump(folder / "nl.xml", "nl", DUTCH)
    write_dump(folder / "en.xml", "en", ENGLISH)
    write_sitelinks(folder / "items.sql", *({"nl": nl, "en": en} for nl, en in ITEMS))
    with graphtrans.open(tmp_path_factory.mktemp("workspace")) as opened:
        opened.load(folder)
        yield opened


def answers(workspace, word, **options):
    return workspace.translate(word, source="nl", target="en", **options)


@pytest.mark.parametrize(
    ("word", "preset", "target", "sense"),
    [
        ("slaap", None, "sleep", "Slaap (rust)"),
        ("SLAAP", None, "sleep", "Slaap (rust)"),
        ("gracht", None, "canal", "Kanaal"),  # its commonest article has no interwiki link
        ("enige", None, "monotheism", "Monotheïsme"),
        ("leeg", None, "", ""),  # nothing links to the counterpart
        ("hond", None, "", ""),  # a title is no real anchor
        ("bank", None, "couch", "Bankstel"),
        ("bank", "thesis", "bank", "Bank (geld)"),  # lists and templates are no prose
        ("slaap", "thesis", "", ""),  # sleep is too rare for the thesis's vocabulary
    ],
)
def test_links_follows_the_thesis(workspace, word, preset, target, sense):
    assert [(row.target, row.sense) for row in answers(workspace, word, method="links", preset=preset)] == [
        (target, sense)
    ]


def test_a_path_weighs_the_product_of_its_edges(workspace):
    best = answers(workspace, "slaap")[0]
    forward, backward = 3.5 / 5 * 2.5 / 3.5, 1.0
    assert (best.target, best.method) == ("sleep", "paths")
    assert (best.evidence["forward"], best.evidence["backward"]) == pytest.approx((forward, backward))
    assert best.score == pytest.approx(math.sqrt(forward * backward), rel=0.01)


def test_both_path_queries_agree(workspace):
    summed = workspace.query("path_pairs", {"term": "nl:slaap", "target": "en", "min_uses": 0}).rows
    expected = {row.target.lower(): row.evidence["forward"] for row in answers(workspace, "slaap")}
    assert {row["target"]: row["forward"] for row in summed} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("word", "target"), [("hond", "Dog"), ("leeg", "Void"), ("kanalen", "canal"), ("lus", "")]
)
def test_paths_use_titles_and_lemmas_but_no_redirect_loop(workspace, word, target):
    assert answers(workspace, word)[0].target == target


def test_a_word_that_is_hardly_ever_linked_scores_low(workspace):
    assert answers(workspace, "enige")[0].score < 0.1 < 0.7 < answers(workspace, "kat")[0].score


def test_interwiki_weights(workspace):
    cypher = "MATCH (a:Article {lang: 'nl'})-[hop:INTERWIKI]->(b:Article) RETURN b.title AS title, hop.weight AS weight"
    weights = {row["title"]: row["weight"] for row in workspace.query(cypher).rows}
    weak = {title: weight for title, weight in weights.items() if weight != 1}
    assert weak == {"Bonnie Parker": 0.25, "Choose": 0.3, "Old cat": 0.2}


def test_a_pipe_gets_tsv_in_the_order_of_the_input(workspace, cli):
    done = cli(
        "translate", "xyz", "Kat", "--from", "Dutch", "--to", "eng", "--top", 1, workspace=workspace.path
    )
    assert done.out.splitlines()[0] == "source\ttarget\tscore\tmethod\tsense"
    assert [row[:2] for row in done.rows] == [["xyz", ""], ["Kat", "cat"]]


def test_jsonl_has_the_evidence(workspace, cli):
    done = cli(
        "translate", "slaap", "--from", "nl", "--to", "en", "--format", "jsonl", workspace=workspace.path
    )
    assert json.loads(done.out.splitlines()[0])["paths"][0]["counterpart"] == "Sleep"


def test_the_table_groups_by_article_and_explains_silence(workspace, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    done = cli(
        "translate",
        "slaap",
        "slaapp",
        "sloot",
        "--from",
        "nl",
        "--to",
        "en",
        "--format",
        "table",
        workspace=workspace.path,
    )
    assert done.out.count("Slaap (rust)") == 1
    assert done.out.index("sleeping") < done.out.index("Slaap (anatomie)")
    assert "the workspace has no such word in nl; did you mean slaap?" in done.out
    assert "its article Sloot has no interwiki link to en" in done.out


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["kat", "--from", "nl", "--to", "qq"], 2, "'qq' is not a language"),
        (["kat", "--from", "nl", "--to", "Dutch"], 2, "both nl"),
        (
            ["kat", "--from", "nl", "--to", "en", "--method", "paths", "--preset", "thesis"],
            2,
            "not for paths",
        ),
        (["--from", "nl", "--to", "en"], 2, "nothing to translate"),
        (["k" * 256, "--from", "nl", "--to", "en"], 2, "255 characters"),
        (["kat", "--from", "nl", "--to", "fr"], 1, "frwiki-latest-pages-articles.xml.bz2"),
    ],
)
def test_mistakes_are_named(workspace, cli, arguments, status, message):
    done = cli("translate", *arguments, workspace=workspace.path)
    assert (done.status, done.out) == (status, "")
    assert message in done.err


def test_a_term_is_never_cypher(workspace):
    assert answers(workspace, "'}) DETACH DELETE s //")[0].target == ""
    assert answers(workspace, "kat")[0].target == "cat"


@pytest.mark.parametrize(
    "cypher",
    [
        "COPY (MATCH (t:Term) RETURN t.id) TO '{file}'",
        "/* note */ EXPORT DATABASE '{file}'",
        "RETURN 1; COPY (RETURN 1) TO '{file}'",
        "WITH 1 AS x LOAD/**/FROM '{file}' RETURN *",
        "UNWIND [1] AS x CALL`read_csv_serial`('{file}') RETURN *",
        "MATCH (t:Term) DETACH DELETE t",
    ],
)
def test_query_only_reads_the_graph(workspace, tmp_path, cypher):
    file = tmp_path / "notes.csv"
    file.write_text("mine\n", encoding="utf-8")
    with pytest.raises(graphtrans.GraphtransError, match=r"Only one query|read-only"):
        workspace.query(cypher.replace("{file}", file.as_posix()))
    assert file.read_text(encoding="utf-8") == "mine\n"


def test_query_takes_a_name_and_parameters(workspace, cli):
    done = cli("query", "articles", "--param", "term=nl:gracht", workspace=workspace.path)
    assert [row[1:3] for row in done.rows] == [["Sloot", "2"], ["Kanaal", "1"]]
    assert "needs --param for term" in cli("query", "articles", workspace=workspace.path).err
