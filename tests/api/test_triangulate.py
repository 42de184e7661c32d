import json
import math
import subprocess
import sys

import pytest

from graphtrans.api.handle import Handle
from graphtrans.api.load import load, unload
from graphtrans.api.triangulate import triangulate
from graphtrans.ranking.triangles import (
    judge_triangles,
    score_triangles,
    triangle_contributions,
    why_rejected,
)
from graphtrans.workspace.verdicts import Verdict, add_verdicts

DE_HU = ("--from", "de", "--to", "hu")


@pytest.fixture
def lists(tmp_path):
    """Two word lists in the workspace that `cli` uses by default, without vectors."""
    files = {
        "de-en.tsv": "de\ten\nDose\tcan\nDose\ttin\nkönnen\tcan\nZunft\tguild\n",
        "en-hu.tsv": "en\thu\ncan\tkonzerv\ncan\ttud\ntin\tkonzerv\nguild\tcéh\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    with Handle(tmp_path / "workspace") as handle:
        load(handle, [tmp_path / name for name in files])
        yield handle


@pytest.mark.parametrize(
    ("score", "konzerv", "tud"),
    [("count", 2, 1), ("otic", 1, 2 / 3), ("walk", 0.75, math.sqrt(0.25 * 0.5))],
)
def test_the_graphs_scores(cli, lists, score, konzerv, tud):
    rows = cli("triangulate", *DE_HU, "--score", score).rows
    found = {(source, target): (float(value), pivots) for source, target, value, _, pivots in rows}
    assert found["Dose", "konzerv"] == (pytest.approx(konzerv), "en:tin, en:can")
    assert found["Dose", "tud"] == (pytest.approx(tud, abs=1e-6), "en:can")
    assert [value for value, _ in found.values()] == sorted(
        (value for value, _ in found.values()), reverse=True
    )


def test_the_map_rejects_dose_can_tud(demo):
    with Handle(demo) as handle:
        right, wrong = score_triangles(handle.pair("de", "hu"), ["dose"])["dose"]
    assert (right.spelling, wrong.spelling) == ("konzervdoboz", "tud")
    assert right.score > 0.5 > wrong.score
    assert "map" in why_rejected(wrong.evidence)
    log_odds = math.log(wrong.score / (1 - wrong.score))
    assert sum(triangle_contributions(wrong.evidence).values()) == pytest.approx(log_odds, abs=1e-3)


def test_one_word_gets_the_probabilities_of_the_whole_vocabulary(demo):
    with Handle(demo) as handle:
        pair = handle.pair("de", "hu", via=("en",))
        whole = judge_triangles(pair)
        for word in ("dose", "können", "feder", "bank"):
            own = whole.triangles.sources == word
            expected = dict(zip(whole.triangles.targets[own], whole.probability[own], strict=True))
            assert {c.target: c.score for c in score_triangles(pair, [word])[word]} == pytest.approx(expected)


def test_precision_keeps_the_longest_run_whose_mean_reaches_it(cli, demo):
    everything = cli("triangulate", *DE_HU, workspace=demo).rows
    cut = cli("triangulate", *DE_HU, "--precision", "0.99", workspace=demo)
    scores, kept = [float(row[2]) for row in everything], len(cut.rows)
    assert cut.rows == everything[:kept]
    assert sum(scores[:kept]) / kept >= 0.99 > sum(scores[: kept + 1]) / (kept + 1)
    assert "estimate" in cut.err


def test_precision_is_measured_on_direct_entries(cli, tmp_path):
    rows = {"de-en": range(120), "en-hu": range(120), "de-hu": range(90)}
    for name, numbers in rows.items():
        one, other = name.split("-")
        lines = [f"{one}\t{other}", *(f"{one}{n}\t{other}{n}" for n in numbers)]
        lines += [f"de{n}\thu{209 - n}" for n in range(90, 120) if name == "de-hu"]
        (tmp_path / f"{name}.tsv").write_text("\n".join(lines), encoding="utf-8")
    cli("load", *tmp_path.glob("*.tsv"))
    assert (
        "120 that your direct entries can judge, 75% are"
        in cli("triangulate", *DE_HU, "--precision", 0.1).err
    )


def test_a_kept_sense_raises_the_probability(cli, tmp_path):
    (tmp_path / "en-de.tsv").write_text(
        "en\tde\tsense\nbank\tUfer\triver\nbank\tKasse\tmoney\n", encoding="utf-8"
    )
    (tmp_path / "en-hu.tsv").write_text(
        "en\thu\tsense\nbank\tpart\triver\nbank\tbank\tmoney\n", encoding="utf-8"
    )
    cli("load", *tmp_path.glob("*.tsv"))
    rows = map(json.loads, cli("triangulate", *DE_HU, "--format", "jsonl").out.splitlines())
    kept = {(row["source"], row["target"], row["sense"]) for row in rows if row["kept"]}
    assert kept == {("Ufer", "part", "river"), ("Kasse", "bank", "money")}


@pytest.mark.parametrize("score", ["auto", "count"])
def test_verdicts_overrule(lists, score):
    verdicts = [("Dose", "konzerv", "rejected"), ("Dose", "tud", "accepted"), ("Haus", "ház", "accepted")]
    add_verdicts(lists.path, "de", "hu", [Verdict(*verdict) for verdict in verdicts])
    rows = triangulate(lists, source="de", target="hu", score=score)
    assert {(row.source, row.target) for row in rows if row.accepted} == {("Dose", "tud"), ("Haus", "ház")}
    assert {row.score for row in rows if row.accepted} == {max(row.score for row in rows)}
    assert ("Dose", "konzerv") not in {(row.source, row.target) for row in rows}


def test_saved_edges_are_no_evidence_and_go_with_their_input(lists):
    saved = "MATCH (s:Term)-[i:INFERRED]->(t:Term) RETURN s.id AS s, t.id AS t, i.kept AS kept, i.pivots AS p"
    before = triangulate(lists, source="de", target="hu")
    assert triangulate(lists, source="de", target="hu", save=True) == before
    assert triangulate(lists, source="de", target="hu") == before
    edges = {(row["s"], row["t"]): (row["kept"], row["p"]) for row in lists.graph.read(saved, {}).rows}
    assert edges == {
        (f"de:{r.source.lower()}", f"hu:{r.target}"): (r.kept, ", ".join(r.pivots)) for r in before
    }
    unload(lists, "en-hu.tsv")
    assert lists.graph.read(saved, {}).rows == []


def test_audit_names_the_ambiguous_pivots(cli, demo):
    rows = cli("audit", "pivots", *DE_HU, "--top", "100", workspace=demo).rows
    assert "Dose - tud" in {row[0]: row[3] for row in rows}["en:can"]
    assert [int(row[1]) for row in rows] == sorted((int(row[1]) for row in rows), reverse=True)


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        ((*DE_HU, "--score", "map"), 1, "graphtrans embed de"),
        ((*DE_HU, "--score", "otic", "--precision", "0.9"), 2, "--score auto"),
        ((*DE_HU, "--precision", "90"), 2, "between 0 and 1"),
        ((*DE_HU, "--via", "fr"), 1, "--via en"),
        (("--from", "de", "--to", "en", "--save"), 1, "graphtrans load"),
    ],
)
def test_refusals_say_what_to_do(cli, lists, arguments, status, advice):
    outcome = cli("triangulate", *arguments)
    assert (outcome.status, outcome.out) == (status, "")
    assert advice in outcome.err


def test_one_word_does_not_import_polars(demo):
    code = (
        "import sys; from graphtrans.api.handle import Handle; from graphtrans.api.translate import translate;"
        "print(translate(Handle(sys.argv[1]), 'Dose', source='de', target='hu', method='pivot')[0].target,"
        "sorted({'polars', 'pyarrow', 'lightgbm', 'scipy'} & set(sys.modules)))"
    )
    result = subprocess.run([sys.executable, "-c", code, demo], capture_output=True, text=True, timeout=120)
    assert result.stdout == "konzervdoboz []\n"
