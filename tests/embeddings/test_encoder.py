"""What happens after the model has run; the model itself is an extra that the tests do not install."""

import numpy as np
import pytest

from graphtrans.api.embed import embed
from graphtrans.embeddings.encoder import has_encoder, open_encoder
from graphtrans.embeddings.encoding import add_encoder
from graphtrans.embeddings.storing import Embedded, write_vectors
from graphtrans.embeddings.vectors import open_vectors
from graphtrans_loaders.errors import GraphtransError


def encode(handle, lang, model):
    """The same meanings in each language, far apart by an offset that only tells the language."""
    with handle.change() as change:
        vectors = open_vectors(change, lang)
        matrix = np.random.default_rng(0).normal(size=(600, 64)).astype(np.float32)
        matrix[:, ["nl", "en"].index(lang)] += 20
        meta = {"languages": [lang], "model": model, "words": 600}
        folder = change.create(f"encoder/{lang}", meta, [f"vectors/{lang}"])
        write_vectors(folder, Embedded(vectors.words, vectors.lemmas, matrix, vectors.counts))
        add_encoder(change, lang, model, None, handle.reporter)


def test_languages_of_one_model_share_a_space(twins):
    for lang in ("nl", "en"):
        encode(twins, lang, "a model")
    space = open_encoder(twins.snapshot, "nl", "en")
    assert space.top(space.source.place(["n3", "n500"]), 1).tolist() == [[3], [500]]
    assert open_encoder(twins.snapshot, "en", "nl").score(["e3"], ["n3"]).cosine[0] > 0.9


def test_two_models_are_never_compared(twins):
    encode(twins, "nl", "a model")
    encode(twins, "en", "another")
    with pytest.raises(GraphtransError, match="graphtrans embed nl en --encoder"):
        open_encoder(twins.snapshot, "nl", "en")


def test_new_vectors_make_it_stale_and_known_words_are_not_encoded_again(twins, tmp_path):
    for lang in ("nl", "en"):
        encode(twins, lang, "a model")
    embed(twins, "nl", vectors=tmp_path / "nl.vec", max_words=100)
    assert not has_encoder(twins.snapshot, "nl", "en")
    assert "with --encoder again" in twins.reporter.notes[-1]
    with twins.change() as change:
        add_encoder(change, "nl", "a model", None, twins.reporter)
    assert len(open_encoder(twins.snapshot, "nl", "en").source.vectors) == 100
