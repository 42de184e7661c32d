import numpy as np
import pytest

from graphtrans.ranking.model import Model, fit_model, read_model
from graphtrans.ranking.precision import kept_at
from graphtrans_loaders.errors import UsageError

TREE = ["a", 0.5, "high", 0.1, -1.0, ["b", 2.0, "low", 1.5, 1.0, 3.0]]


def test_a_tree_sends_each_row_to_its_leaf():
    features = {"a": np.array([0, 0.5, 1, 1, np.nan, np.nan]), "b": np.array([9, 9, 2, 3, 3, np.nan])}
    assert Model([TREE, 0.25]).log_odds(features).tolist() == [-0.75, -0.75, 1.25, 3.25, 3.25, 1.25]


def test_contributions_follow_the_path():
    assert Model([TREE]).contributions({"a": 1, "b": 3}) == pytest.approx({"base": 0.1, "a": 1.4, "b": 1.5})


def test_a_fitted_model_learns_and_survives_its_file(tmp_path):
    random = np.random.default_rng(0)
    a, b = random.random((2, 5000))
    right = a + 0.3 * b > 0.7
    a[:500] = np.nan
    fit_model({"a": a, "b": b}, right, trees=60, leaves=32, min_data_in_leaf=5).write(tmp_path / "model.json")
    model = read_model(tmp_path / "model.json")
    assert ((model.probability({"a": a, "b": b}) > 0.5) == right)[500:].mean() > 0.98
    walked = [sum(model.contributions({"a": a[i], "b": b[i]}).values()) for i in range(450, 550)]
    assert model.log_odds({"a": a, "b": b})[450:550] == pytest.approx(walked)


@pytest.mark.parametrize(
    ("probabilities", "precision", "kept"),
    [
        ([0.8, 1.0, 0.1, 0.9], 0.9, [True, True, False, True]),
        ([0.8, 0.5], 0.9, [False, False]),
        ([], 0.5, []),
    ],
)
def test_precision_keeps_the_longest_good_run(probabilities, precision, kept):
    assert kept_at(probabilities, precision).tolist() == kept


def test_a_percentage_is_no_precision():
    with pytest.raises(UsageError, match="between 0 and 1"):
        kept_at([0.5], 90)
