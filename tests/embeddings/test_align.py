import numpy as np
import pytest

from graphtrans.api.align import align
from graphtrans.api.embed import embed
from graphtrans.api.load import load
from graphtrans.api.score import score
from graphtrans.api.translate import translate
from graphtrans.embeddings import fitting
from graphtrans.embeddings import space as spaces
from graphtrans.embeddings.arrays import nearest, top_columns, unit
from graphtrans.embeddings.cells import nearest_in_cells
from graphtrans.embeddings.maps import has_map, open_map
from graphtrans_loaders.errors import GraphtransError

NL_EN = {"source": "nl", "target": "en"}
RIGHT = [(n, n) for n in range(300)]
UNSEEN = range(300, 600)


def accuracy(handle, source="nl", target="en"):
    rows = translate(
        handle, [f"{source[0]}{n}" for n in UNSEEN], source=source, target=target, method="map", top=1
    )
    return np.mean([row.target == f"{target[0]}{n}" for row, n in zip(rows, UNSEEN, strict=True)])


@pytest.mark.parametrize(("width", "k"), [(3, 5), (100, 7), (1280, 10), (5003, 1), (5003, 30)])
def test_top_columns_agrees_with_sorting(width, k):
    scores = np.random.default_rng(width).normal(size=(20, width))
    scores[0, -1] = 9
    assert top_columns(scores, k).tolist() == np.argsort(-scores)[:, :k].tolist()


def test_a_search_in_cells_finds_nearly_all_neighbours_with_their_exact_cosines():
    random = np.random.default_rng(0)
    topics = random.normal(size=(60, 24))
    queries, matrix = (
        unit(topics[random.integers(60, size=n)] + random.normal(0, 0.8, (n, 24))) for n in (3000, 6000)
    )
    queries[::7] = 0
    rows, cosines = nearest_in_cells(queries, matrix, 10)
    np.testing.assert_allclose(cosines, np.einsum("ij,ikj->ik", queries, matrix[rows]), atol=1e-5)
    tenth = nearest(queries, matrix, 10)[1][:, -1:]
    assert 0.95 < np.mean(cosines >= tenth - 1e-5) < 1


@pytest.mark.parametrize("kind", ["least-squares", "orthogonal", "whitened"])
@pytest.mark.parametrize("retrieval", ["nn", "gc", "csls"])
def test_every_map_translates_unseen_words_both_ways(twins, seed_file, kind, retrieval):
    done = align(twins, **NL_EN, seed=seed_file(RIGHT), map=kind, retrieval=retrieval, self_learning=False)
    assert (done.seeds, done.held_out, done.accuracy, done.weak) == ({"file": 300}, 60, 1.0, False)
    assert (accuracy(twins), accuracy(twins, "en", "nl")) == (1, 1)


def test_self_learning_makes_up_for_few_and_wrong_seeds(twins, seed_file):
    seeds = seed_file([*RIGHT[:16], *((n, n + 1) for n in range(20, 26))])
    align(twins, **NL_EN, seed=seeds, self_learning=False)
    assert accuracy(twins) < 0.8
    assert align(twins, **NL_EN, seed=seeds).learnt == 600
    assert accuracy(twins) == 1


@pytest.mark.parametrize(
    ("wrong", "many", "asked", "learnt"),
    [(0, 300, None, 0), (0, 301, None, 600), (0, 300, True, 600), (150, 300, None, 600)],
)
def test_self_learning_is_skipped_when_many_given_seeds_do_well(
    twins, seed_file, monkeypatch, wrong, many, asked, learnt
):
    monkeypatch.setattr(fitting, "_MANY_GIVEN_SEEDS", many)
    seeds = seed_file([*((n, n + 1) for n in range(wrong)), *RIGHT[wrong:]])
    assert align(twins, **NL_EN, seed=seeds, self_learning=asked).learnt == learnt


@pytest.mark.parametrize(("shared_axes", "is_abridged"), [(12, True), (48, False)])
def test_a_search_on_the_leading_axes_finds_what_a_full_one_does(
    twins, seed_file, write_vectors, monkeypatch, shared_axes, is_abridged
):
    monkeypatch.setattr(spaces, "MANY_WORDS", 600)
    dutch, english = np.random.default_rng(0).normal(size=(2, 600, 48))
    english[:, :shared_axes] = dutch[:, :shared_axes]
    for lang, matrix in (("nl", dutch), ("en", english)):
        embed(
            twins, lang, vectors=write_vectors(f"{lang}.vec", [f"{lang[0]}{n}" for n in range(600)], matrix)
        )
    align(twins, **NL_EN, seed=seed_file(RIGHT), retrieval="nn")
    fitted = open_map(twins.snapshot, "nl", "en")
    assert (fitted.target.leading is not None) == is_abridged
    left, right = (side.project(side.vectors.matrix) for side in (fitted.source, fitted.target))
    for among in (None, 100, 2):
        exact = left[:50] @ right[:among].T
        rows, cosines = fitted.retrieve(left[:50], 3, among)
        assert rows.tolist() == np.argsort(-exact)[:, :3].tolist()
        np.testing.assert_allclose(cosines, -np.sort(-exact)[:, :3], atol=1e-5)
    assert fitted.retrieve(left[:0], 3)[0].shape == (0, 3)


def test_wrong_seeds_give_a_map_that_is_called_weak(twins, seed_file, cli):
    outcome = cli(
        "align", "--from", "nl", "--to", "en", "--seed", seed_file((n, 599 - n) for n in range(300))
    )
    assert outcome.status == 0 and "too weak to trust" in outcome.err


def test_makrai_is_plain_least_squares_on_the_commonest_direct_pairs(twins, seed_file):
    load(twins, [seed_file(RIGHT[::-1])])
    done = align(twins, **NL_EN, preset="makrai")
    assert (done.seeds, done.held_out, done.learnt) == ({"direct": 250}, 50, 0)
    fitted = open_map(twins.snapshot, "nl", "en")
    source, target = fitted.source.vectors.matrix, fitted.target.vectors.matrix
    mapped = source[400] @ np.linalg.lstsq(source[:250], target[:250])[0]
    cosine = mapped @ target[7] / np.linalg.norm(mapped)
    assert score(twins, [("n400", "e7")], **NL_EN)[0].score == pytest.approx(cosine, abs=1e-5)


@pytest.mark.parametrize("retrieval", ["nn", "gc", "csls"])
def test_retrieval_and_scores_follow_their_definitions(twins, seed_file, retrieval, monkeypatch):
    monkeypatch.setattr(spaces, "SHORTLIST", 600)
    align(twins, **NL_EN, seed=seed_file(RIGHT), retrieval=retrieval)
    fitted = open_map(twins.snapshot, "nl", "en")
    left, right = (side.project(side.vectors.matrix) for side in (fitted.source, fitted.target))
    cosines = left @ right.T
    csls = 2 * cosines - np.sort(cosines)[:, -10:].mean(1)[:, None] - np.sort(cosines, 0)[-10:].mean(0)
    ranks = np.argsort(np.argsort(-cosines, axis=0), axis=0)
    merit = {"nn": cosines, "csls": csls, "gc": cosines - ranks}[retrieval]
    top = fitted.top(fitted.source.place(["n0", "n1", "n2", "unknown"]), 4)
    assert top.tolist() == [*np.argsort(-merit[:3])[:, :4].tolist(), [-1] * 4]
    assert [row.target for row in translate(twins, "unknown", **NL_EN, method="map")] == [""]
    scores = fitted.score(["n1", "n1", "unknown"], ["e1", "e9", "e1"])
    np.testing.assert_allclose(scores.cosine, [cosines[1, 1], cosines[1, 9], np.nan], atol=1e-5)
    np.testing.assert_allclose(scores.csls, [csls[1, 1], csls[1, 9], np.nan], atol=1e-5)
    np.testing.assert_allclose(scores.target_best, csls.max(axis=0)[[1, 9, 1]], atol=1e-5)


def test_score_keeps_the_order_and_the_pairs_without_a_vector(twins, seed_file, cli):
    align(twins, **NL_EN, seed=seed_file(RIGHT))
    outcome = cli(
        "score", seed_file([(400, 5), (400, 400), (999, 1)], "pairs.tsv"), "--from", "nl", "--to", "en"
    )
    wrong, right, unknown = outcome.rows
    assert float(wrong[2]) < 0.7 < 0.95 < float(right[2])
    assert unknown == ["n999", "e1", "", ""] and "1 of 3 pairs have no score" in outcome.err


def test_neighbours_without_a_wiki_goes_to_the_mean_of_the_translated_seeds(twins, seed_file):
    align(twins, **NL_EN, seed=seed_file(RIGHT))
    fitted = open_map(twins.snapshot, "nl", "en")
    source, target = fitted.source.vectors.matrix, fitted.target.vectors.matrix
    known = [row for row in np.argsort(-source @ source[5])[1:11] if row < 300]
    rows = translate(twins, "n5", **NL_EN, method="neighbours", top=3)
    assert [row.target for row in rows] == [
        f"e{n}" for n in np.argsort(-target @ target[known].mean(axis=0))[:3]
    ]
    assert rows[0].evidence == {"translatable": len(known)}


def test_hidden_words_leave_the_seeds_that_dictionaries_gave(twins, seed_file):
    load(twins, [seed_file(RIGHT)])
    align(twins, **NL_EN)
    whole, without = open_map(twins.snapshot, "en", "nl"), open_map(twins.snapshot, "en", "nl", {"e1", "e2"})
    assert {(s.source, s.target) for s in set(whole.seeds) - set(without.seeds)} == {
        ("e1", "n1"),
        ("e2", "n2"),
    }
    assert not np.array_equal(whole.source.project.matrix, without.source.project.matrix)


def test_a_map_is_refused_once_its_vectors_have_changed(twins, seed_file, tmp_path):
    align(twins, **NL_EN, seed=seed_file(RIGHT))
    embed(twins, "nl", vectors=tmp_path / "nl.vec")
    assert has_map(twins.snapshot, "nl", "en")
    embed(twins, "nl", vectors=tmp_path / "nl.vec", max_words=500)
    with pytest.raises(GraphtransError, match=r"is older than the data.*graphtrans align --from nl --to en"):
        accuracy(twins)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--to", "de"], 1, "Run `graphtrans embed de`"),
        (["--to", "en"], 1, "There are no seeds"),
        (["--to", "en", "--seed", "triangles"], 1, "no pivot language joins"),
        (["--to", "en", "--seed", "grpah"], 2, "neither a file nor one of auto, graph"),
    ],
)
def test_refusals_change_nothing(twins, cli, arguments, status, message):
    before = twins.snapshot.manifest
    outcome = cli("align", "--from", "nl", *arguments)
    assert (outcome.status, message in outcome.err, twins.snapshot.manifest) == (status, True, before)


def test_too_few_seeds_are_counted(twins, seed_file):
    with pytest.raises(GraphtransError, match="Only 3 of 4 seed pairs have a vector"):
        align(twins, **NL_EN, seed=seed_file([*RIGHT[:3], (999, 1)]))
