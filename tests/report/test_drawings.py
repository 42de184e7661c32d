import io
import json
import math
import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from PIL import Image

import graphtrans
from graphtrans.evaluation.subgraph import subgraph
from graphtrans.report.drawing import full_scene
from graphtrans.report.png import to_png
from graphtrans.report.scene import Box, Line, Scene, Text
from graphtrans_loaders.progress import Reporter

NL_EN = {"source": "nl", "target": "en"}


@pytest.fixture(scope="module")
def workspace(demo):
    with graphtrans.open(demo) as opened:
        yield opened


def test_the_terminal_shows_paths_signals_and_a_query(cli, demo):
    shown = cli("explain", "slaap", "temple", "--from", "nl", "--to", "en", workspace=demo).out
    assert "Expected “temple”: a different sense won." in shown
    assert re.search(
        r"slaap ─\d+×→ \[Slaap \(rust\)\] ⇔ \[Sleep\] ←\d+×─ sleep\n +weight [\d.]+ there", shown
    )
    assert re.search(r"signals .*paths \+\d", shown) and re.search(r"other answers -\d", shown)
    assert '"nl:Slaap (anatomie)"' in shown
    unknown = cli("explain", "rood", "--from", "nl", "--to", "en", "--method", "paths", workspace=demo).out
    assert "rood → no answer" in unknown and "never linked" in unknown


@pytest.mark.parametrize(
    ("word", "source", "target", "method"), [("bank", "nl", "en", "auto"), ("Dose", "de", "hu", "pivot")]
)
def test_signals_add_up_to_the_score(workspace, word, source, target, method):
    answers = workspace.explain(word, source=source, target=target, method=method).answers
    totals = [1 / (1 + math.exp(-sum(answer.signals.values()))) for answer in answers]
    assert len(totals) > 1 and not any("encoder" in answer.signals for answer in answers)
    assert totals == pytest.approx([answer.score for answer in answers], abs=1e-3)


def test_a_rejected_triangle_has_its_reason(cli, demo):
    shown = cli("explain", "Dose", "--from", "de", "--to", "hu", "--method", "pivot", workspace=demo).out
    assert re.search(r"Rejected triangles\n(.*\n)* ✗ 0\.[0-4]\d+  Dose → can → tud\n +\w", shown)


def test_a_rejected_triangle_is_drawn_and_hopeless_guesses_are_not(workspace):
    graph = workspace.explain("Dose", source="de", target="hu").to_networkx()
    drawn = {node["label"]: node for _, node in graph.nodes(data=True) if "rank" in node}
    assert "triangle rejected" in drawn.pop("tud")["remark"]
    assert all(node["score"] >= 0.005 for node in drawn.values())


@pytest.mark.parametrize("method", ["auto", "pivot"])
def test_an_explanation_follows_the_verdicts(demo_copy, tmp_path, method):
    rows = "source,target,verdict,correction\nDose,konzervdoboz,no,Bádog\n"
    (tmp_path / "verdicts.csv").write_text(rows, encoding="utf-8")
    with graphtrans.open(demo_copy) as judged:
        judged.import_verdicts(tmp_path / "verdicts.csv", source="de", target="hu")
        missed, hit, lost = (
            judged.explain("Dose", word, source="de", target="hu", method=method, draw=tmp_path / "d.svg")
            for word in ("konzervdoboz", "bádog", "tud")
        )
    assert missed.failure.cause == "you rejected it in a review"
    assert (hit.failure, hit.answers[0].target, hit.answers[0].score) == (None, "Bádog", 1)
    assert lost.failure.cause == "proposed but outranked"


def test_a_kept_sense_counts_as_much_as_its_remark_says(tmp_path):
    for name, words in (("de-en", "Ufer\tbank"), ("en-hu", "bank\tpart")):
        (tmp_path / f"{name}.tsv").write_text(f"{words}\tnoun\triver\n", encoding="utf-8")
    with graphtrans.open(tmp_path / "w") as small:
        small.load(sorted(tmp_path.glob("*.tsv")))
        (route,) = small.explain("Ufer", source="de", target="hu").answers[0].routes
    assert (route.forward, route.remark) == (2, "NOUN, keeps the sense river, so it counts double")


def test_the_graph_has_the_three_paths_in_the_stored_directions(workspace):
    graph = workspace.explain("aap", "monkey", method="paths", **NL_EN).to_networkx()
    ids = dict(graph.nodes(data="id"))
    assert {(ids[a], e["type"], ids[b], e["role"], e["broken"]) for a, b, e in graph.edges(data=True)} == {
        ("nl:aap", "ANCHOR", "nl:Apen", "chosen", False),
        ("nl:Apen", "INTERWIKI", "en:Simian", "chosen", False),
        ("en:simian", "ANCHOR", "en:Simian", "chosen", False),
        ("nl:Apen", "", "en:Monkey", "expected", True),
        ("en:monkey", "ANCHOR", "en:Monkey", "expected", False),
    }


def test_a_notebook_shows_a_query_as_a_table(workspace):
    shown = workspace.query("RETURN $text AS word", {"text": "<b>"})._repr_html_()
    assert "<tr><th>word</th></tr><tr><td>&lt;b&gt;</td></tr>" in shown


def test_a_long_tail_is_folded(workspace):
    graph = workspace.explain("hond", method="map", top=2, **NL_EN).to_networkx()
    assert [node["label"] for _, node in graph.nodes(data=True) if node["role"] == "folded"] == [
        "+ 8 weaker answers"
    ]


def overlap(one, other):
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


@pytest.mark.parametrize("method", ["auto", "links", "paths", "neighbours", "pivot"])
def test_nothing_overlaps_and_one_hop_is_broken(workspace, demo, method):
    missed = workspace.evaluate(demo / "files" / "gold-nl-en.tsv", methods=[method], **NL_EN).missed
    assert missed
    for case in missed:
        scene = full_scene(case, subgraph(case, 5))
        texts = [shape.bounds for shape in scene.shapes if isinstance(shape, Text)]
        boxes = [
            (s.x, s.y, s.x + s.width, s.y + s.height)
            for s in scene.shapes
            if isinstance(s, Box) and "box" in s.style
        ]
        edges = [shape for shape in scene.shapes if isinstance(shape, Line) and shape.flowing]
        spans = [
            (a[0] + 1, min(a[1], b[1]), b[0] - 1, max(a[1], b[1]))
            for e in edges
            for a, b in pairwise(e.points)
        ]
        assert not any(overlap(*both) for group in (texts, boxes) for both in combinations(group, 2)), (
            case.word
        )
        assert not any(overlap(span, box) for span in spans for box in boxes), case.word
        assert all(b[0] >= 0 and b[2] <= scene.width and b[3] <= scene.height for b in texts + boxes), (
            case.word
        )
        assert sum("broken" in edge.style for edge in edges) == 1, case.word


def test_awkward_terms_stay_text_in_every_output(hostile, tmp_path, cli, visit):
    workspace, terms = hostile
    for word in terms:
        explanation = workspace.explain(word, "\x1b[2J", source="de", target="hu")
        for suffix in ("svg", "graphml", "html"):
            explanation.draw(tmp_path / f"d.{suffix}")
        for drawing in (
            ElementTree.parse(tmp_path / "d.svg").getroot(),
            ElementTree.fromstring(explanation._repr_html_()),
        ):
            assert word in [text.text for text in drawing.findall("{*}text")]
        assert word in dict(nx.read_graphml(tmp_path / "d.graphml").nodes(data="label")).values()
        assert word in visit(tmp_path / "d.html").locator("svg text").all_text_contents()
        literal, rest = json.JSONDecoder().raw_decode(explanation.query.removeprefix("WITH "))
        assert f"de:{word}" in literal and word not in explanation.query[rest + len("WITH ") :]
        shown = cli("explain", word, "\x1b[2J", "--from", "de", "--to", "hu", workspace=workspace.path).out
        assert shown.startswith(f"{word} → ") and "\x1b" not in shown


def ink(text, reporter):
    scene = Scene(120, 30, "", [Text(5, 20, text, "text left")])
    return np.asarray(Image.open(io.BytesIO(to_png(scene, reporter))).convert("L")) < 128


def test_a_png_has_real_letters_and_no_formulas():
    reporter = Reporter()
    assert ink("$x$", reporter).any(axis=0).sum() > 2 * ink("x", reporter).any(axis=0).sum()
    assert (ink("кот", reporter) != ink("γάτα", reporter)).any()
    cat, dog = ink("猫", reporter), ink("犬", reporter)
    if reporter.notes:
        pytest.skip("no CJK font is installed")
    assert (cat != dog).any()


def test_the_command_draws_a_png(cli, demo, tmp_path):
    command = "explain", "aap", "monkey", "--from", "nl", "--to", "en", "--method", "paths", "--draw"
    assert cli(*command, tmp_path / "aap.PNG", workspace=demo).status == 0
    colours = {colour for _, colour in Image.open(tmp_path / "aap.PNG").getcolors(2**20)}
    assert {(0xD7, 0xE8, 0xFF), (0xFF, 0xEA, 0xB8), (0xD1, 0x24, 0x2F), (0x0F, 0x8A, 0x5F)} <= colours
    for path, message in (
        (tmp_path / "a.pdf", ".graphml"),
        (tmp_path / "absent" / "a.svg", "folder that exists"),
    ):
        refused = cli(*command, path, workspace=demo)
        assert (refused.status, refused.out) == (2, "") and message in refused.err
