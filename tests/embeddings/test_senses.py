"""Contexts, and induced senses on a corpus with planted ones."""

from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

import graphtrans
from graphtrans.embeddings.senses_contexts import BREAK, OUTSIDE, REACH, UNKNOWN, read_context
from graphtrans.embeddings.senses_text import Block, Reservoir, read_block, vocabulary
from graphtrans_loaders.errors import GraphtransError

WORDS = ["le", "de", "new", "york", "ville", "l'"]
VECTORS = SimpleNamespace(lang="fr", words=WORDS, row={word: row for row, word in enumerate(WORDS)})
TOPICS, WORDS_A_TOPIC, DIM = 12, 30, 32


@pytest.mark.parametrize(
    ("word", "text", "left", "right", "capitalised"),
    [
        ("ville", "Le ville de York", [0], [1, 3], False),
        ("ville", "de Ville. Le xyz", [1], [BREAK, 0, UNKNOWN], True),
        ("ville", "Ville de York", [], [1, 3], None),
        ("ville", "de villes le", [1], [0], None),
        ("new york", "de New\tYork le", [1], [0], True),
        ("eau", "de L’eau", [1, 5], [], False),
        ("eau", "le de", [0, UNKNOWN, UNKNOWN], [UNKNOWN, UNKNOWN, 1], None),
    ],
)
def test_a_sentence_becomes_a_window(word, text, left, right, capitalised):
    context = read_context(word, text, VECTORS)
    sides = [[row for row in side if row != OUTSIDE] for side in context.window.reshape(2, REACH).tolist()]
    assert (*sides, context.capitalised) == (left, right, capitalised)


def test_anchors_are_taken_apart_and_windows_end_with_their_paragraph():
    paragraphs = pl.DataFrame(
        {
            "page_id": [1, 2],
            "text": ["le new_york de\nville", "l'île ville xyz ville"],
            "anchors": [["new_york"], ["l'île", "ville"]],
            "titles": [["NY"], ["Île", "Ville"]],
        }
    )
    block = read_block(paragraphs, vocabulary(VECTORS), "fr")
    assert block.rows.tolist() == [0, 2, 3, 1, BREAK, 4, 5, UNKNOWN, 4, UNKNOWN, 4]
    links = block.links.select("text", "title", "start", "end")
    assert links.rows() == [("new york", "NY", 1, 3), ("l'île", "Île", 6, 8), ("ville", "Ville", 8, 9)]
    assert block.windows(np.array([1, 6]), np.array([3, 8]), 2).tolist() == [
        [OUTSIDE, 0, 1, BREAK],
        [OUTSIDE, OUTSIDE, 4, UNKNOWN],
    ]


def test_the_reservoir_samples_early_and_late_text_alike():
    reservoir, places = Reservoir(np.array([400, 5]), 1, np.random.default_rng(0)), np.arange(1, 1001)
    for number in range(4):
        block = Block(np.full(1002, number), np.array([0, 1002]), np.array([0]), pl.DataFrame())
        reservoir.add((places == 7).astype(int), block, places, places + 1)
    assert np.bincount(reservoir.of(np.array([0]))[:, 0]).tolist() == pytest.approx([100] * 4, abs=25)
    assert reservoir.of(np.array([1]))[:, 0].tolist() == [0, 1, 2, 3]


@pytest.fixture
def planted(tmp_path, write_vectors):
    """The Dutch n3x7 is the English e3x7, a word of topic 3. `bank` is used in topics 0 and 1, as two to one."""
    random = np.random.default_rng(0)
    topics = np.linalg.qr(random.normal(size=(DIM, DIM)))[0][:TOPICS]
    matrix = np.repeat(topics, WORDS_A_TOPIC, axis=0) + random.normal(0, 0.1, (TOPICS * WORDS_A_TOPIC, DIM))
    names = [f"{topic}x{number}" for topic in range(TOPICS) for number in range(WORDS_A_TOPIC)]
    tokens = []
    for topic in [0, *range(TOPICS)] * 3:
        for number in random.integers(WORDS_A_TOPIC + 2 * (topic < 2), size=500):
            is_own = random.random() < 0.4
            word = f"n{topic if is_own else random.integers(2, TOPICS)}x{number}"
            tokens.append(word if number < WORDS_A_TOPIC else "bank")
    (tmp_path / "corpus.txt").write_text(" ".join(tokens), encoding="utf-8")
    (tmp_path / "seeds.tsv").write_text("".join(f"n{name}\te{name}\n" for name in names), encoding="utf-8")
    dutch = write_vectors(
        "nl.vec", [*(f"n{n}" for n in names), "bank"], [*matrix, topics[0] + 0.7 * topics[1]]
    )
    with graphtrans.open(tmp_path / "workspace") as workspace:
        workspace.embed("nl", vectors=dutch, corpus=tmp_path / "corpus.txt", senses=True)
        workspace.embed(
            "en", vectors=write_vectors("en.vec", [f"e{name}" for name in names], matrix[:, ::-1])
        )
        workspace.align(source="nl", target="en", seed=tmp_path / "seeds.tsv")
        yield workspace


def test_a_word_of_two_topics_gets_two_senses_with_their_own_translations(planted):
    senses = planted.senses("bank", lang="nl", target="en")
    assert [(s.kind, s.sense[:3], s.translations[0][:3]) for s in senses] == [
        ("induced", "n0x", "e0x"),
        ("induced", "n1x", "e1x"),
    ]
    assert senses[0].share == pytest.approx(2 / 3, abs=0.12)
    best = planted.translate("bank", source="nl", target="en", method="map", context="n1x3 n1x8 bank n1x9")[0]
    assert (best.target[:3], best.sense) == ("e1x", senses[1].sense)
    assert planted.translate("bank", source="nl", target="en", method="map")[0].target[:3] == "e0x"


def test_senses_need_text(planted):
    with pytest.raises(GraphtransError, match="the workspace has none in en"):
        planted.embed("en", senses=True)
