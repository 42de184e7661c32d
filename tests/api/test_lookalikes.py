import pytest

from graphtrans.api.handle import Handle
from graphtrans.api.load import load
from graphtrans.api.triangulate import triangulate
from graphtrans.workspace.verdicts import Verdict, add_verdicts

STEMS = ("activ", "brutal", "formal", "moral", "neutral", "vital", "total", "rival")
LISTS = {
    "en-fr": [(f"{stem}ity", f"{stem}ité", "noun") for stem in STEMS],
    "es-fr": [(f"{stem}idad", f"{stem}ité", "noun") for stem in STEMS],
    "en-de": [("Fatality", "a", "noun"), ("banality", "b", "verb"), ("city", "c", "noun")],
    "es-it": [(word, word, "noun") for word in ("fatalidad", "banalidad", "cidad", "legalidad")],
    "en-es": [("legality", "ley", "noun")],
}


@pytest.fixture
def lists(tmp_path):
    for name, rows in LISTS.items():
        lines = ["\t".join(row) for row in [(*name.split("-"), "pos"), *rows]]
        (tmp_path / f"{name}.tsv").write_text("\n".join(lines), encoding="utf-8")
    with Handle(tmp_path / "workspace") as handle:
        load(handle, tmp_path.glob("*.tsv"))
        yield handle


def lookalikes(handle, **options):
    return [row for row in triangulate(handle, source="en", target="es", **options) if not row.pivots]


def test_a_learnt_ending_joins_words_that_no_pivot_does(cli, lists):
    """Not banality, of another POS; nor city, whose stem is short; nor legality, known only from a direct entry."""
    outcome = cli("triangulate", "--from", "en", "--to", "es")
    *triangles, (source, target, score, pos, pivots) = outcome.rows
    assert (len(triangles), source, target, pos, pivots) == (8, "Fatality", "fatalidad", "NOUN", "")
    assert 0 < float(score) < 0.5
    assert "only their spelling" in outcome.err


def test_only_a_low_precision_keeps_a_lookalike(lists):
    assert [row.kept for row in lookalikes(lists)] == [False]
    assert [row.kept for row in lookalikes(lists, precision=0.5)] == [True]
    assert lookalikes(lists, precision=0.99) == []


@pytest.mark.parametrize("options", [{"score": "walk"}, {"via": ["fr"]}])
def test_other_scores_and_other_languages_have_none(lists, options):
    assert lookalikes(lists, **options) == []


@pytest.mark.parametrize(("verdict", "scores"), [("rejected", []), ("accepted", [1.0])])
def test_a_verdict_overrules_a_lookalike(lists, verdict, scores):
    add_verdicts(lists.path, "en", "es", [Verdict("Fatality", "fatalidad", verdict)])
    assert [row.score for row in lookalikes(lists)] == scores
