"""Trains skip-gram word vectors with gensim, shard by shard from disk."""

import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from gensim.models import FastText, Word2Vec
from gensim.models.fasttext import FastTextKeyedVectors
from gensim.models.word2vec import LineSentence
from scipy import sparse

from graphtrans.embeddings.arrays import Ints
from graphtrans.embeddings.corpus import Corpus
from graphtrans.embeddings.pieces import piece_keys
from graphtrans.embeddings.storing import Embedded
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.lemmas import lemma
from graphtrans_loaders.progress import Reporter

_FINAL_RATE = 1e-4
_MAX_WORDS = 300_000


@dataclass(frozen=True)
class Settings:
    dim: int
    min_count: int
    max_words: int
    epochs: int
    pieces: bool = True
    window: int = 6
    sample: float = 1e-4
    rate: float = 0.05


def settings_for(tokens: int, lang: str, preset: str | None, **chosen: int | None) -> Settings:
    """What suits a corpus of this size, or a paper's set-up; then the user's own choices."""
    word2vec = Settings(
        70, 20 if lang == "en" else 10, 2_000_000, 5, False, window=5, sample=1e-3, rate=0.025
    )
    if preset == "thesis":
        settings = word2vec
    elif tokens < 200_000:
        settings = replace(word2vec, dim=48, min_count=2, epochs=15)
    elif tokens < 2_000_000:
        settings = Settings(96, 2, _MAX_WORDS, epochs=10)
    elif tokens < 100_000_000:
        epochs = min(8, max(2, round(75_000_000 / tokens)))
        settings = Settings(192, 3 if tokens < 12_000_000 else 5, _MAX_WORDS, epochs)
    else:
        settings = Settings(300, 10, _MAX_WORDS, epochs=2 if tokens < 500_000_000 else 1, sample=3e-5)
    given: dict[str, Any] = {name: value for name, value in chosen.items() if value is not None}
    return replace(settings, **given)


class _OwnPieces(FastTextKeyedVectors):  # type: ignore[misc]
    """Keeps gensim from hashing its own n-grams, and from composing all vectors after every shard."""

    def recalc_char_ngram_buckets(self) -> None:
        pass

    def adjust_vectors(self) -> None:
        self.vectors = self.vectors_vocab


def train(corpus: Corpus, lang: str, settings: Settings, seed: int | None, reporter: Reporter) -> Embedded:
    """With a seed it uses one core, because threads that race are not repeatable."""
    kept = corpus.counts.filter(pl.col("count") >= settings.min_count).head(settings.max_words)
    if len(kept) < 2:
        raise GraphtransError(
            f"The {lang} text has {corpus.tokens:,} words, and fewer than two of them occur "
            f"{settings.min_count} times. Give more text, or a lower --min-count."
        )
    tokens = kept["token"].to_list()
    words = [token.replace("_", " ") for token in tokens]
    lemmas = [lemma(word, lang) for word in words]
    keys, pieces = _shared_pieces(words, lemmas) if settings.pieces else (np.empty(0, np.uint32), [])
    model = _new_model(settings, len(keys), seed)
    model.build_vocab_from_freq(dict(kept.rows()))
    order = np.array([model.wv.key_to_index[token] for token in tokens])
    if len(keys):
        model.wv.buckets_word = [pieces[row] for row in np.argsort(order)]
    _run(model, corpus, settings, np.random.default_rng(seed), reporter, f"Training {lang} vectors")
    embedded = Embedded(words, lemmas, model.wv.vectors[order], kept["count"].to_numpy())
    if len(keys):
        embedded.matrix += _incidence(pieces, len(keys)) @ model.wv.vectors_ngrams
        embedded.pieces = keys, model.wv.vectors_ngrams
    return embedded


def _shared_pieces(words: list[str], lemmas: list[str]) -> tuple[Ints, list[Ints]]:
    """The sorted keys of the pieces that occur more than once, and each word's places among them."""
    own = [np.array(piece_keys(word, base), np.uint32) for word, base in zip(words, lemmas, strict=True)]
    keys, places, counts = np.unique(np.concatenate(own), return_inverse=True, return_counts=True)
    is_shared = counts > 1
    renumbered = (np.cumsum(is_shared) - 1).astype(np.uint32)
    each = np.split(places, np.cumsum([len(pieces) for pieces in own[:-1]]))
    return keys[is_shared], [renumbered[pieces[is_shared[pieces]]] for pieces in each]


def _incidence(pieces: list[Ints], width: int) -> Any:
    columns, ends = np.concatenate(pieces), np.cumsum([0, *map(len, pieces)])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), (len(pieces), width))


def _new_model(settings: Settings, pieces: int, seed: int | None) -> Any:
    options = {
        "vector_size": settings.dim,
        "sg": 1,
        "window": settings.window,
        "negative": 5,
        "sample": settings.sample,
        "min_count": 1,
        "workers": (os.cpu_count() or 1) if seed is None else 1,
        "seed": (seed or 0) % 2**31,
    }
    if not pieces:
        return Word2Vec(**options)
    model = FastText(bucket=pieces, **options)
    model.wv = _OwnPieces(settings.dim, model.wv.min_n, model.wv.max_n, pieces)
    model.wv.vectors_vocab_lockf = model.wv.vectors_ngrams_lockf = np.ones(1, np.float32)
    return model


def _run(
    model: Any,
    corpus: Corpus,
    settings: Settings,
    random: np.random.Generator,
    reporter: Reporter,
    label: str,
) -> None:
    """Each epoch takes the shards in a new order, while the learning rate falls evenly over the whole run."""
    total, done = corpus.tokens * settings.epochs, 0
    with reporter.task(label, total) as advance:
        for _ in range(settings.epochs):
            for shard in (corpus.shards[index] for index in random.permutation(len(corpus.shards))):
                start, end = np.interp([done, done + shard.tokens], [0, total], [settings.rate, _FINAL_RATE])
                model.train(
                    **_source(shard.path),
                    total_words=shard.tokens,
                    epochs=1,
                    start_alpha=start,
                    end_alpha=end,
                )
                done += shard.tokens
                advance(shard.tokens)


def _source(path: Path) -> dict[str, Any]:
    """gensim's own reader uses the cores better, but on Windows it finds only paths in ASCII."""
    if sys.platform == "win32" and not str(path).isascii():
        return {"corpus_iterable": LineSentence(str(path))}
    return {"corpus_file": str(path)}
