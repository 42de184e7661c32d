import math
import subprocess
import sys

import numpy as np
import pytest

import graphtrans
from graphtrans.methods import pivot
from graphtrans.methods.spelling import most_alike, sounds, transliterate
from graphtrans.ranking import ranker
from graphtrans.ranking.calibration import fit_calibration, terms
from graphtrans.ranking.endings import Agreement, change, inflection
from graphtrans.ranking.model import sigmoid

NL_EN = {"source": "nl", "target": "en"}


@pytest.fixture(scope="module")
def workspace(demo):
    with graphtrans.open(demo) as opened:
        yield opened


@pytest.mark.parametrize(
    ("word", "source", "target", "expected"),
    [
        ("slaap", "nl", "en", "sleep"),
        ("slaapzak", "nl", "en", "sleeping bag"),
        ("sloot", "nl", "en", "ditch"),  # no interwiki link
        ("rood", "nl", "en", "red"),  # never linked
        ("Dose", "de", "hu", "konzervdoboz"),  # a pivot and a map, but no links
    ],
)
def test_auto_joins_the_signals(workspace, word, source, target, expected):
    rows = workspace.translate(word, source=source, target=target)
    assert (rows[0].target, rows[0].method) == (expected, "auto")
    scores = [row.score for row in rows]
    assert scores == sorted(scores, reverse=True) and 0 < scores[-1] < scores[0] < 1


def test_a_second_sense_comes_before_other_forms_of_the_first(workspace):
    rows = workspace.translate("slaap", top=2, **NL_EN)
    assert [row.target for row in rows] == ["sleep", "temple"] and rows[1].score > 0.2


def test_without_links_auto_is_as_sure_of_a_triangle_as_pivot_is(workspace):
    auto, pivot = (
        workspace.translate("Dose", source="de", target="hu", method=m)[0] for m in ("auto", "pivot")
    )
    assert auto.score == pytest.approx(pivot.score, abs=1e-5) and auto.score > 0.9


def test_a_word_has_the_same_answers_alone_and_in_a_batch(workspace, monkeypatch):
    monkeypatch.setattr(ranker, "WORDS_A_BATCH", 2)
    words = ["bank", "sloot", "onbekend woord", "slaap", "rood"]
    alone = [row for word in words for row in workspace.translate(word, top=2, **NL_EN)]
    together = workspace.translate(words, top=2, **NL_EN)
    assert [row.target for row in together] == [row.target for row in alone]
    assert [row.score for row in together] == pytest.approx([row.score for row in alone], abs=1e-3)


def test_a_direct_entry_comes_first_unless_it_is_hidden(demo_copy, tmp_path):
    (tmp_path / "nl-en.tsv").write_text("slaap\tforty winks\n", encoding="utf-8")
    with graphtrans.open(demo_copy) as workspace:
        workspace.load(tmp_path / "nl-en.tsv")
        assert [row.target for row in workspace.translate("slaap", top=2, **NL_EN)] == [
            "forty winks",
            "sleep",
        ]
        hidden = ranker.propose(workspace.pair("nl", "en", hidden=frozenset({"slaap"})), ["slaap"])
    assert "forty winks" not in [candidate.target for candidate in hidden["slaap"]]


def test_the_signals_add_up_to_the_score(workspace):
    pair = workspace.pair("nl", "en")
    best = ranker.propose(pair, ["slaap"])["slaap"][0]
    added = ranker.contributions(pair, best)
    assert sum(added.values()) == pytest.approx(math.log(best.score / (1 - best.score)))
    assert added["paths"] > 0 and added["map"] > 0


def test_train_learns_and_is_dropped_when_its_data_change(demo_copy, cli, tmp_path):
    """The gold wants each word's second answer, which the default ranker never puts first."""
    with graphtrans.open(demo_copy) as workspace:
        words = [
            row["text"]
            for row in workspace.query("MATCH (t:Term {lang: 'nl'}) RETURN t.text AS text ORDER BY text").rows
        ]
        answers = ranker.propose(workspace.pair("nl", "en"), words)
        gold = tmp_path / "gold.tsv"
        gold.write_text(
            "".join(f"{word}\t{found[1].target}\n" for word, found in answers.items() if found[1:]),
            encoding="utf-8",
        )
        training = workspace.train(gold, **NL_EN)
        assert training.accuracy_before < 0.05 and training.accuracy_after > 0.2
        assert ranker.open_model(workspace.pair("nl", "en")) != ranker.default_model()
        workspace.align(map="orthogonal", **NL_EN)
    done = cli("translate", "slaap", "--from", "nl", "--to", "en", workspace=demo_copy)
    assert done.rows[0][1] == "sleep" and "the default one answers" in done.err


def test_train_calibrates_triangles_where_there_are_only_dictionaries(demo, tmp_path):
    """The gold takes every third word's first answer, so that the scores must fall towards a third."""
    de_hu, gold = {"source": "de", "target": "hu"}, tmp_path / "gold.tsv"
    with graphtrans.open(tmp_path / "lists") as workspace:
        workspace.load(demo / "files" / "dictionaries")
        words = sorted({row.source for row in workspace.triangulate(**de_hu) if row.pivots})
        before = workspace.translate(words, top=1, **de_hu)
        pairs = [f"{row.source}\t{'nincs' if at % 3 else row.target}\n" for at, row in enumerate(before)]
        gold.write_text("".join(pairs), encoding="utf-8")
        workspace.train(gold, **de_hu)
        after = workspace.translate(words, top=1, **de_hu)
        best = workspace.explain("Hund", **de_hu).answers[0]
        assert np.mean([row.score for row in before]) > 0.7
        assert np.mean([row.score for row in after]) == pytest.approx(1 / 3, abs=0.07)
        assert sum(best.signals.values()) == pytest.approx(math.log(best.score / (1 - best.score)))

        workspace.load(demo / "files" / "wikipedia")
        workspace.translate("Hund", **de_hu)
        assert any("the default one answers" in note for note in workspace.reporter.notes)


def test_train_says_that_direct_entries_alone_leave_nothing_to_learn(demo, cli):
    pairs = demo / "files" / "dictionaries" / "de-en.tsv"
    cli("load", pairs)
    done = cli("train", pairs, "--from", "de", "--to", "en")
    assert done.status == 1 and "nothing to weigh" in done.err


@pytest.mark.parametrize(
    ("word", "shown"),
    [
        ("xqzzy", "no answer: the workspace has no such word in nl"),
        ("slaapp", "did you mean slaap"),
        ("monotheisme", "monotheism"),
    ],
)
def test_an_unknown_word_gets_no_guess_unless_it_is_nearly_a_target(demo, cli, monkeypatch, word, shown):
    monkeypatch.setenv("COLUMNS", "200")
    done = cli("translate", word, "--from", "nl", "--to", "en", "--format", "table", workspace=demo)
    assert shown in done.out.replace(word, "")


def test_in_short_lists_an_ambiguous_pivot_is_a_toss_up(tmp_path):
    (tmp_path / "de-en.tsv").write_text("Dose\tcan\nkönnen\tcan\nHund\tdog\n", encoding="utf-8")
    (tmp_path / "en-hu.tsv").write_text("can\tkonzervdoboz\ncan\ttud\ndog\tkutya\n", encoding="utf-8")
    with graphtrans.open(tmp_path / "lists") as workspace:
        workspace.load([tmp_path / "de-en.tsv", tmp_path / "en-hu.tsv"])
        rows = workspace.translate(["Dose", "Hund"], source="de", target="hu")
        best = workspace.explain("Dose", source="de", target="hu", method="pivot").answers[0]
    assert {row.target: round(row.score, 2) for row in rows} == {
        "konzervdoboz": 0.45,
        "tud": 0.45,
        "kutya": 0.9,
    }
    assert sigmoid(sum(best.signals.values())) == pytest.approx(best.score, abs=1e-3)


@pytest.mark.parametrize(("words_in_all", "is_whole"), [(0, False), (1000, True)])
def test_only_a_fair_share_of_a_language_asks_for_all_of_it(workspace, monkeypatch, words_in_all, is_whole):
    """The demo has 466 German legs, which at one a word is more than the 200 words."""
    monkeypatch.setattr(pivot, "LEGS_A_WORD", 1)
    pair = workspace.pair("de", "hu", words_in_all=words_in_all)
    triangles = pivot.find_triangles(pair, ["dose", *(f"x{n}" for n in range(199))])
    assert ("hund" in triangles.source_words) == is_whole


def test_train_refuses_swapped_columns(demo_copy, cli, tmp_path):
    (tmp_path / "gold.txt").write_text("sleep slaap\nred rood\n", encoding="utf-8")
    done = cli("train", tmp_path / "gold.txt", "--from", "nl", "--to", "en", workspace=demo_copy)
    assert done.status == 1 and "Are the columns in the order nl, en?" in done.err


def test_one_word_loads_no_heavy_library(demo):
    script = (
        "import sys; from graphtrans.cli.main import main\n"
        "try: main(sys.argv[1:])\n"
        "finally: print(*{'polars', 'gensim', 'scipy', 'lightgbm', 'neo4j', 'matplotlib'} & set(sys.modules))"
    )
    command = [
        sys.executable,
        "-c",
        script,
        "--workspace",
        demo,
        "translate",
        "slaap",
        "--from",
        "nl",
        "--to",
        "en",
    ]
    lines = subprocess.run(
        command, capture_output=True, encoding="utf-8", check=True, timeout=120
    ).stdout.splitlines()
    assert lines[1].startswith("slaap\tsleep") and lines[-1] == ""


def test_look_alikes_are_found_across_scripts():
    vocabulary = sounds(["community", "communication", "photograph", "horse"])
    words = sounds(transliterate(["коммуникация", "фотограф", "ёж"]))
    assert most_alike(words, vocabulary, 1, 0.6).tolist() == [[1], [2], [-1]]


def test_endings_that_go_together_agree():
    assert [change("chevaux", "cheval"), change("cat", "cat"), inflection("cats", "cat")] == ["ux", "", "ts+"]
    agreement = Agreement(["s"] * 9 + [""] * 9, ["en"] * 9 + [""] * 9)
    found = agreement.between(["s", "new"], ["en", ""], np.array([0, 0, 1]), np.array([0, 1, 0]))
    assert found == pytest.approx([math.log(10 / 5.5), math.log(1 / 5.5), 0])


def test_calibration_mends_scores_that_are_too_sure():
    random = np.random.default_rng(0)
    truth = random.normal(0, 2, 20_000)
    rows = terms(3 * truth + 1, np.arange(len(truth)))
    factors = fit_calibration(
        rows, random.random(len(truth)) < sigmoid(truth), np.ones(len(truth)), [1, 0, 0]
    )
    assert np.abs(sigmoid(rows @ factors) - sigmoid(truth)).max() < 0.03
