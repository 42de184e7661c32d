import numpy as np
import pytest

from graphtrans.evaluation.bands import band_at
from graphtrans.evaluation.dictionary import judge_dictionary
from graphtrans.evaluation.metrics import UNANSWERED, accuracy, calibration, calibration_error, rank_of
from graphtrans.evaluation.scores import word_groups


@pytest.mark.parametrize(
    ("answers", "rank"),
    [("", UNANSWERED), ("a", 1), ("xyb", 3), ("xyz", 0), ("x" * 9 + "a", 10), ("x" * 10 + "a", 0)],
)
def test_rank(answers, rank):
    assert rank_of(list(answers), {"a", "b"}) == rank


def test_an_unanswered_word_counts_as_wrong():
    found = accuracy("m", "all", "exact", [1, 2, 10, 0, UNANSWERED])
    figures = found.coverage, found.hit_at_1, found.hit_at_5, found.hit_at_10, found.mrr
    assert figures == pytest.approx((0.8, 0.2, 0.4, 0.6, 0.32))


def test_intervals_are_those_of_resampling_the_words():
    ranks = np.array([1] * 150 + [2] * 50 + [0] * 300)
    resampled = np.random.default_rng(1).choice(ranks, (4000, len(ranks)))
    found = accuracy("m", "all", "exact", ranks.tolist())
    for name, worth in (("hit_at_1", resampled == 1), ("mrr", (resampled > 0) / np.maximum(resampled, 1))):
        assert found.intervals[name] == pytest.approx(
            np.quantile(worth.mean(axis=1), [0.025, 0.975]), abs=0.005
        )


@pytest.mark.parametrize(
    ("scores", "right", "error"),
    [([0.75] * 4, [1, 1, 1, 0], 0), ([1.0, 0.9, 0.2, 0.2], [1, 0, 0, 0], 0.325), ([], [], None)],
)
def test_calibration_error(scores, right, error):
    assert calibration_error(calibration(scores, right)) == pytest.approx(error)


def test_a_dictionary_is_judged_on_known_words_with_ties_kept_whole():
    gold = {("a", "x"), ("b", "y"), ("c", "z"), ("d", "w")}
    found = judge_dictionary(
        gold, {("a", "x"): 3, ("b", "y"): 2, ("b", "x"): 2, ("e", "x"): 9, ("c", "z"): 1}
    )
    assert (found.pairs, found.judged, found.recall, found.recall_at_90, found.best_f1) == (
        5,
        4,
        0.75,
        0.25,
        0.75,
    )
    assert found.average_precision == pytest.approx((1 + 2 / 3 + 3 / 4) / 4)
    assert [(row.rank, row.precision) for row in found.by_rank] == [(4, 0.75)]
    assert judge_dictionary(gold, {("e", "f"): 1}).average_precision == 0


def test_bands_are_the_thesis_s():
    assert [band_at(place) for place in (999, 1000, 99_999, 100_000)] == [
        "top 1,000", "1,000 to 10,000", "10,000 to 100,000", "rarer or unseen",
    ]  # fmt: skip


def test_groups_leave_out_what_is_easy_or_leaked():
    gold = {"taxi": ["cab", "taxi"], "19e": ["19th"], "chat": ["cat"], "3-méthyle": ["3-methyl"]}
    groups = word_groups(gold, {}, {("chat", "cat")})
    assert groups["not leaked"] == ["taxi", "19e", "3-méthyle"]
    assert groups["not copyable"] == ["19e", "chat", "3-méthyle"]
    assert groups["no numbers or copyable"] == ["chat", "3-méthyle"]
