"""Encodes a language's commonest words, and joins them with every language that the same model has encoded."""

from pathlib import Path

import numpy as np

from graphtrans.embeddings.arrays import Floats
from graphtrans.embeddings.encoder import encode, encoded_vectors, pair_part
from graphtrans.embeddings.maps import save_side
from graphtrans.embeddings.space import REFERENCE_WORDS, Projection, Side, Space
from graphtrans.embeddings.storing import Embedded, write_vectors
from graphtrans.embeddings.vectors import open_vectors
from graphtrans.workspace.change import Change
from graphtrans.workspace.parts import encoder_part, vectors_part
from graphtrans_loaders.progress import Reporter

ENCODED_WORDS = 60_000
_BATCH = 4096


def add_encoder(change: Change, lang: str, model: str, max_words: int | None, reporter: Reporter) -> None:
    model = str(Path(model).absolute()) if Path(model).is_dir() else model
    part, size = encoder_part(lang), min(max_words or ENCODED_WORDS, len(open_vectors(change, lang)))
    if not (
        change.is_fresh(part) and (change.meta(part)["model"], change.meta(part)["words"]) == (model, size)
    ):
        _encode_language(change, lang, model, size, reporter)
    for name in change.names(encoder_part("")):
        other = change.meta(name)["languages"][0]
        is_match = other != lang and change.is_fresh(name) and change.meta(name)["model"] == model
        if is_match and not change.is_fresh(pair_part(lang, other)):
            with reporter.task(f"Joining the encoded {lang} and {other} words"):
                _join(change, sorted([lang, other]))


def _encode_language(change: Change, lang: str, model: str, size: int, reporter: Reporter) -> None:
    vectors, part = open_vectors(change, lang), encoder_part(lang)
    words, spellings = vectors.words[:size], vectors.spellings[:size]
    known: dict[str, Floats] = {}
    if part in change and change.meta(part)["model"] == model:  # retraining leaves most words as they were
        earlier = encoded_vectors(change, lang)
        known = dict(zip(earlier.spellings, earlier.matrix, strict=True))
    # Words of like length make batches with little padding.
    new = sorted(set(spellings) - known.keys(), key=lambda spelling: (len(spelling), spelling))
    with reporter.task(f"Encoding {lang} words", len(new)) as advance:
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            known.update(zip(batch, encode(model, batch), strict=True))
            advance(len(batch))
    matrix = np.array([known[spelling] for spelling in spellings])
    meta = {"languages": [lang], "model": model, "words": size, "dim": matrix.shape[1]}
    folder = change.create(part, meta | {"summary": f"{size:,} words, by {model}"}, [vectors_part(lang)])
    usual = dict(zip(words, spellings, strict=True))
    write_vectors(folder, Embedded(words, vectors.lemmas[:size], matrix, vectors.counts[:size], usual))


def _join(change: Change, langs: list[str]) -> None:
    """Each language's mean is taken away, because it says which language a word is in and not what it means."""
    source, target = (
        Side(
            side,
            Projection(
                side.matrix[:REFERENCE_WORDS].mean(axis=0), np.eye(side.matrix.shape[1], dtype=np.float32)
            ),
        )
        for side in (encoded_vectors(change, lang) for lang in langs)
    )
    Space(source, target).measure()
    meta = {"languages": langs, "summary": "both languages in the encoder's space"}
    folder = change.create(pair_part(*langs), meta, map(encoder_part, langs))
    save_side(folder, source)
    save_side(folder, target)
