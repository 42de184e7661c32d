import random
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from graphtrans.api.embed import embed
from graphtrans.api.handle import Handle
from graphtrans.embeddings.corpus import prepare
from graphtrans.embeddings.storing import write_vectors
from graphtrans.embeddings.training import Settings, settings_for, train
from graphtrans.embeddings.vectors import Vectors, open_vectors
from graphtrans_loaders.progress import Reporter

TOPICS = [
    ["walking", "walked", "walker", "road", "path", "new_york", "shoes", "miles"],
    ["cooking", "cooked", "cooker", "soup", "salt", "olive_oil", "spoon", "1990"],
]


@pytest.fixture
def corpus(tmp_path):
    choose = random.Random(0).choices
    (tmp_path / "text.txt").write_text(
        "\n".join(" ".join(choose(TOPICS[n % 2], k=8)) for n in range(1500)), encoding="utf-8"
    )
    return tmp_path / "text.txt"


@pytest.fixture
def handle(tmp_path):
    with Handle(tmp_path / "workspace") as opened:
        yield opened


def near(vectors, word):
    return {vectors.words[row] for row in vectors.nearest(vectors.lookup([word]), 5)[0][0]}


WALKING = {word.replace("_", " ") for word in TOPICS[0]} | {"new", "york"}


def test_training_finds_topics_and_a_seed_repeats_it(handle, corpus, tmp_path):
    embed(handle, "English", corpus=corpus, random_seed=1)
    vectors = open_vectors(handle.snapshot, "en")
    assert near(vectors, "road") <= WALKING and near(vectors, "soup").isdisjoint(WALKING)
    assert vectors.counts.tolist() == sorted(vectors.counts, reverse=True)
    assert vectors.counts[vectors.row["york"]] == corpus.read_text(encoding="utf-8").count("york")
    assert not [path for path in vectors.folder.iterdir() if path.is_dir()]
    with Handle(tmp_path / "again") as again:
        embed(again, "en", corpus=corpus, random_seed=1)
        assert np.array_equal(open_vectors(again.snapshot, "en").matrix, vectors.matrix)


def test_the_thesis_keeps_digits_and_whole_anchors(handle, corpus):
    embed(handle, "en", corpus=corpus, preset="thesis")
    vectors = open_vectors(handle.snapshot, "en")
    assert vectors.matrix.shape == (16, 70) and {"1990", "new york"} <= set(vectors.words)


def test_pieces_give_an_unseen_form_a_vector(corpus, tmp_path):
    text = prepare([corpus.read_text(encoding="utf-8")], "en", tmp_path, split_phrases=True)
    write_vectors(tmp_path, train(text, "en", Settings(16, 1, 100, 3, sample=0.1), 0, Reporter()))
    vectors = Vectors(tmp_path, "en")
    assert "walks" not in vectors and near(vectors, "walks") <= WALKING
    assert near(vectors, "cooks").isdisjoint(WALKING)
    assert not vectors.lookup(["qzxqzx"]).any() and not vectors.lookup(["walks"], guess=False).any()


def test_training_on_windows_reads_a_folder_with_accents(corpus, tmp_path, monkeypatch):
    (folder := tmp_path / "José").mkdir()
    text = prepare([corpus.read_text(encoding="utf-8")], "en", folder, split_phrases=True)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        embedded = train(text, "en", Settings(16, 1, 100, 3, sample=0.1), 0, Reporter())
    write_vectors(tmp_path, embedded)
    assert near(Vectors(tmp_path, "en"), "road") <= WALKING


def test_an_anchor_is_followed_by_its_own_tokens(tmp_path):
    text = prepare(["de l'eau_de_vie\nà paris,_texas"], "fr", tmp_path, split_phrases=True)
    assert (
        text.shards[0].path.read_text(encoding="utf-8")
        == "de l'eau_de_vie l' eau de vie\nà paris,_texas paris texas\n"
    )
    assert (text.tokens, text.counts.row(0)) == (10, ("de", 2))


@pytest.mark.parametrize(
    ("tokens", "dim", "epochs"),
    [(40_000, 48, 15), (7_000_000, 192, 8), (25_000_000, 192, 3), (2 * 10**9, 300, 1)],
)
def test_settings_follow_the_corpus_unless_chosen(tokens, dim, epochs):
    settings = settings_for(tokens, "nl", None, dim=None, min_count=7)
    assert (settings.dim, settings.epochs, settings.min_count) == (dim, epochs, 7)


def test_import_keeps_the_first_of_cased_twins_and_drops_what_is_no_word(handle, write_vectors):
    words = ["</s>", "Paris", "house", "paris", "New_York", "zero", "Été"]
    embed(
        handle,
        "en",
        vectors=write_vectors("v", words, [[1, 1], [3, 4], [0, 2], [1, 0], [-1, 0], [0, 0], [0, -1]]),
    )
    vectors = open_vectors(handle.snapshot, "en")
    assert (vectors.words, vectors.ascii[-1]) == (["paris", "house", "new york", "été"], "ete")
    assert vectors.spellings == ["Paris", "house", "New York", "Été"]
    np.testing.assert_allclose(vectors.lookup(["paris", "houses", "zero"]), [[0.6, 0.8], [0, 1], [0, 0]])


def test_a_shuffled_file_is_not_taken_to_be_in_order_of_frequency(handle, write_vectors):
    words = ["HOUSE", *(f"x{n}" for n in range(10_000, 12_500)), "Paris", "house"]
    embed(handle, "en", vectors=write_vectors("v", words, [[1, 0]] * 2502 + [[0, 1]]))
    vectors = open_vectors(handle.snapshot, "en")
    assert (vectors.spellings[:3], vectors.matrix[0].tolist()) == (["house", "Paris", "x10000"], [0, 1])


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["en"], 1, "no en text to train on"),
        (["en", "--corpus", "absent.txt"], 1, "absent.txt is not a file"),
        (["en", "nl", "--corpus", "TEXT"], 2, "A file holds one language"),
        (["en", "--vectors", "TEXT", "--dim", "5"], 2, "are for training"),
        (["en", "--vectors", "TEXT"], 1, "line 1, is neither a header"),
        (["en", "--by", "lemma"], 2, "Give one with --corpus"),
        (["en", "--corpus", "TEXT", "--dim", "100000"], 2, "at most 4,096"),
        (["en", "--corpus", "TEXT", "--min-count", "99999"], 1, "fewer than two of them occur"),
        (
            ["en", "--corpus", "TEXT", "--encoder", "./absent"],
            1,
            "cannot be loaded" if find_spec("sentence_transformers") else 'pip install ".[encoder]"',
        ),
    ],
)
def test_refusals_leave_no_workspace(cli, corpus, tmp_path, arguments, status, message):
    outcome = cli("embed", *(corpus if argument == "TEXT" else argument for argument in arguments))
    assert (outcome.status, message in outcome.err) == (status, True), outcome.err
    assert not (tmp_path / "workspace").exists()
