import csv
import json
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from wikis import write_dump, write_sitelinks

import graphtrans
from graphtrans.evaluation.bands import words_by_frequency
from graphtrans.methods.links import chosen_paths

NL_EN = ("--from", "nl", "--to", "en")


@pytest.fixture
def gold(demo):
    return demo / "files" / "gold-nl-en.tsv"


def records(outcome):
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def scorer(shared, *arguments):
    command = [sys.executable, shared.parent / "score.py", *arguments]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def test_the_headline_is_the_scorer_s(cli, demo, gold, shared, tmp_path):
    pairs = [line for line in gold.read_text(encoding="utf-8").splitlines()[2:] if line]
    (bare := tmp_path / "gold.tsv").write_text("\n".join(pairs), encoding="utf-8")
    words = dict.fromkeys(line.split("\t")[0] for line in pairs)
    rows = records(cli("evaluate", gold, *NL_EN, "--format", "jsonl", workspace=demo))
    found = {(row["method"], row["group"]): row for row in rows if row["match"] == "exact"}
    for method in ("auto", "links", "paths", "neighbours", "map"):
        answers = tmp_path / f"{method}.tsv"
        cli("translate", *words, *NL_EN, "--method", method, "--top", 10, "--output", answers, workspace=demo)
        own = found[method, "all"]
        figures = [own[name] for name in ("words", "coverage", "hit_at_1", "hit_at_5", "mrr")]
        figures.append(found[method, "not copyable"]["hit_at_1"])
        assert figures == pytest.approx(list(scorer(shared, "words", bare, answers).values()), abs=0.00051)


def test_a_scored_dictionary_gets_the_scorer_s_figures(cli, shared, tmp_path):
    gold = shared / "gold" / "fr-en.train.tsv"
    rows = [line.split("\t") for line in gold.read_text(encoding="utf-8").splitlines()]
    right = [(word, translation, n % 17 + 4) for n, (word, translation) in enumerate(rows[:3000])]
    wrong = [(word, rows[n - 1][1], n % 11) for n, (word, _) in enumerate(rows)]
    with (pairs := tmp_path / "pairs.tsv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t").writerows([("source", "target", "score"), *wrong, *right])
    command = "evaluate", gold, "--from", "fr", "--to", "en", "--pairs", pairs, "--format", "jsonl"
    [own] = records(cli(*command))
    figures = [
        own[name] for name in ("gold", "judged", "recall", "average_precision", "best_f1", "recall_at_90")
    ]
    assert figures == pytest.approx(list(scorer(shared, "pairs", gold, pairs).values()), abs=0.00051)
    words, expected = records(cli(*command, "--table", "accuracy"))[0], scorer(shared, "words", gold, pairs)
    assert [words["hit_at_1"], words["mrr"]] == pytest.approx(
        [expected["hit@1"], expected["mrr"]], abs=0.00051
    )


def test_all_tables_are_shown(cli, demo, gold):
    shown = cli("evaluate", gold, *NL_EN, "--format", "table", workspace=demo).out
    for part in (
        "by lemma",
        "ECE",
        "copy",
        "top 1,000",
        "no numbers",
        "10 of 10",
        "no target anchor",
        "Why auto",
    ):
        assert part in shown
    assert "languages:nl-en|words:58|gold:" in shown


def test_another_form_is_right_by_lemma(demo):
    with graphtrans.open(demo) as workspace:
        result = workspace.evaluate([("Honden", "Dogs")], source="nl", target="en", methods=["paths"])
    assert [result.figure("paths", match=match).hit_at_1 for match in ("exact", "lemma")] == [0, 1]
    assert "<td>paths</td>" in result._repr_html_()


def test_direct_entries_are_hidden_and_counted(cli, tmp_path):
    for name, text in {
        "de-hu": "Hund\tkutya\nKatze\tmacska\n",
        "de-en": "Hund\tdog\n",
        "en-hu": "dog\tkutya\n",
    }.items():
        (tmp_path / f"{name}.tsv").write_text(text, encoding="utf-8")
        cli("load", tmp_path / f"{name}.tsv")
    outcome = cli("evaluate", tmp_path / "de-hu.tsv", "--from", "de", "--to", "hu", "--format", "jsonl")
    assert (records(outcome)[0]["method"], records(outcome)[0]["coverage"]) == ("auto", 0.5)
    assert "2 dictionary entries for the test words were hidden" in outcome.err


def test_seeds_and_training_pairs_are_leaks(demo_copy, tmp_path):
    options = {"source": "nl", "target": "en"}
    with graphtrans.open(demo_copy) as workspace:
        words = (
            workspace.snapshot.folder("vectors/nl")
            .joinpath("words.txt")
            .read_text(encoding="utf-8")
            .split("\n")
        )
        known = [
            (row.source, row.target)
            for row in workspace.translate(words, method="links", **options)
            if row.target
        ]
        for name, left_out in (("seeds", {"kat", "paard"}), ("training", {"hond", "paard"})):
            lines = [f"{word}\t{translation}\n" for word, translation in known if word not in left_out]
            (tmp_path / name).write_text("".join(lines), encoding="utf-8")
        gold = [("hond", "dog"), ("kat", "cat"), ("paard", "pony")]
        workspace.align(seed=tmp_path / "seeds", **options)
        assert workspace.evaluate(gold, methods=["links"], **options).leaked_pairs == 1
        workspace.train(tmp_path / "training", **options)
        result = workspace.evaluate(gold, methods=["links"], **options)
    assert result.leaked_pairs == 2
    figures = [result.figure("links", group) for group in ("all", "not leaked")]
    assert [(figure.words, figure.hit_at_1) for figure in figures] == [(3, 2 / 3), (1, 0)]


def test_a_verdict_is_no_success(cli, demo_copy, tmp_path):
    (sheet := tmp_path / "verdicts.csv").write_text(
        "source,target,verdict\nsloot,ditch,yes\n", encoding="utf-8"
    )
    assert cli("review", *NL_EN, "--import", sheet, workspace=demo_copy).status == 0
    options = {"source": "nl", "target": "en"}
    with graphtrans.open(demo_copy) as workspace:
        assert workspace.translate("sloot", method="paths", **options)[0].target == "ditch"
        result = workspace.evaluate(
            [("sloot", "ditch")], methods=["paths"], pairs=[("sloot", "ditch", 1)], **options
        )
    assert (result.figure("paths").hit_at_1, result.figure("pairs").hit_at_1, result.dictionary.recall) == (
        0,
        0,
        0,
    )


def test_a_sample_goes_out_and_comes_back(cli, demo, tmp_path):
    sheet = tmp_path / "sample.xlsx"
    command = "evaluate", "--sample", 20, *NL_EN, "--random-seed", 1, "--output", sheet
    assert "has 20 words" in cli(*command, workspace=demo).err
    assert "would be lost" in cli(*command, workspace=demo).err
    assert "No word in the sheet is judged yet" in cli("evaluate", sheet, *NL_EN, workspace=demo).err
    book = openpyxl.load_workbook(sheet)
    rows = list(book.active.iter_rows(min_row=2))
    linked = {row[0].value for row in rows if "links:1" in row[4].value}
    waiting = min(linked)
    for word, _, verdict, _, ranks, _ in rows:
        verdict.value = None if word.value == waiting else "Yes" if "links:1" in ranks.value else "no"
    book.save(sheet)
    outcome = cli(
        "evaluate", sheet, *NL_EN, "--format", "jsonl", "--report", tmp_path / "r.html", workspace=demo
    )
    links = next(row for row in records(outcome) if row["method"] == "links")
    assert (links["match"], links["words"]) == ("judged", 19)
    assert links["hit_at_1"] == links["coverage"] == (len(linked) - 1) / 19
    assert "first answer has no verdict" in outcome.err
    assert "is for nl-en" in cli("evaluate", sheet, "--from", "de", "--to", "en", workspace=demo).err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "use --sample 100"),
        (["absent.tsv"], 1, "absent.tsv"),
        (["GOLD", "--method", "magic"], 2, "no method 'magic'"),
        (["GOLD", "--report", "report.pdf"], 2, ".html"),
        (["GOLD", "--sample", 5], 2, "only writes a sheet"),
        (["GOLD", "--pairs", "GOLD"], 1, "no score"),
    ],
)
def test_bad_calls(cli, demo, gold, arguments, status, message):
    outcome = cli(
        "evaluate", *(gold if item == "GOLD" else item for item in arguments), *NL_EN, workspace=demo
    )
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_gaps_are_ranked_by_the_uses_that_they_would_unlock(tmp_path):
    text = (
        "[[Sloot]] sloot sloot [[Sloot|greppel]] [[Bank (zand)|bank]] [[Bank (geld)|bank]] bank bank [[Kat]] "
    )
    write_dump(tmp_path / "in/nl.xml", "nl", {"Kat": text + "[[Lidwoord|de]]" + " de" * 200})
    write_dump(tmp_path / "in/en.xml", "en", {"Cat": "[[Bank]]"})
    write_sitelinks(
        tmp_path / "in/links.sql", {"nl": "Kat", "en": "Cat"}, {"nl": "Bank (geld)", "en": "Bank"}
    )
    with graphtrans.open(tmp_path / "w") as workspace:
        workspace.load([tmp_path / "in"])
        gaps = workspace.audit_gaps(source="nl", target="en")
    assert [tuple(vars(gap).values()) for gap in gaps] == [
        ("Sloot", 4, 2, ["sloot", "greppel"]),
        ("Bank (zand)", 2, 1, ["bank"]),
    ]


def test_links_gives_many_words_the_answers_that_it_gives_few(demo):
    with graphtrans.open(demo) as workspace:
        pair = workspace.pair("nl", "en")
        words = words_by_frequency(pair).to_list()
        few, many = (chosen_paths(pair, [*words, *(f"x{n}" for n in range(more))]) for more in (0, 10_000))
    assert len(few) > 100
    assert many == few


def test_vectors_and_seeds_are_enough(tmp_path):
    points = np.random.default_rng(0).normal(size=(60, 8))
    seeds = [(f"nl{n}", f"en{n}") for n in range(60)]
    (tmp_path / "seeds.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in seeds[:50]), encoding="utf-8")
    with graphtrans.open(tmp_path / "w") as workspace:
        for lang in ("nl", "en"):
            lines = [f"{lang}{n} {' '.join(map(str, point))}\n" for n, point in enumerate(points)]
            (tmp_path / lang).write_text("".join(["60 8\n", *lines]), encoding="utf-8")
            workspace.embed(lang, vectors=tmp_path / lang)
        workspace.align(source="nl", target="en", seed=tmp_path / "seeds.tsv")
        gold = [*seeds[50:59], ("nl59", "absent")]
        result = workspace.evaluate(gold, source="nl", target="en", report=tmp_path / "report.html")
    assert result.methods == ["auto", "map", "copy"]
    assert result.figure("map", "top 1,000").hit_at_1 == 0.9
    assert (result.failures[-1].source, result.failures[-1].cause) == ("nl59", "no vector")
