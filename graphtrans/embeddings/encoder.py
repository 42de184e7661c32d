"""A pretrained multilingual encoder as a second shared space. Words that were encoded once need no torch."""

import os
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from graphtrans.embeddings.arrays import Floats
from graphtrans.embeddings.maps import load_side
from graphtrans.embeddings.space import Side, Space
from graphtrans.embeddings.vectors import Vectors
from graphtrans.workspace.parts import encoder_part
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.errors import GraphtransError, missing_extra


class EncodedVectors(Vectors):
    def __init__(self, folder: Path, lang: str, model: str) -> None:
        super().__init__(folder, lang)
        self.model = model

    def _guess(self, words: Sequence[str]) -> Floats:
        return encode(self.model, words) if find_spec("sentence_transformers") else super()._guess(words)


@cache
def load_model(name: str) -> Any:
    """From a folder, the local cache or the Hugging Face hub. A model's own code is never run."""
    for variable in ("HF_HUB_DISABLE_TELEMETRY", "HF_HUB_DISABLE_PROGRESS_BARS"):
        os.environ.setdefault(variable, "1")
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise missing_extra("--encoder", "encoder") from error
    try:
        try:
            return SentenceTransformer(name, local_files_only=True)
        except (OSError, ValueError):
            return SentenceTransformer(name)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise GraphtransError(f"The encoder {name} cannot be loaded: {cause} Check its name.") from error


def encode(model: str, words: Sequence[str]) -> Floats:
    encoded = load_model(model).encode(
        list(words), batch_size=256, normalize_embeddings=True, show_progress_bar=False
    )
    return np.asarray(encoded, np.float32)


def pair_part(*langs: str) -> str:
    return f"encoder-map/{'-'.join(sorted(langs))}"


def encoded_vectors(snapshot: Snapshot, lang: str) -> EncodedVectors:
    part = encoder_part(lang)
    return snapshot.cached(
        part, lambda: EncodedVectors(snapshot.folder(part), lang, snapshot.meta(part)["model"])
    )


def has_encoder(snapshot: Snapshot, source: str, target: str) -> bool:
    """Whether both languages are encoded, by one model, and fresh."""
    return snapshot.is_fresh(pair_part(source, target))


def open_encoder(snapshot: Snapshot, source: str, target: str) -> Space:
    if not has_encoder(snapshot, source, target):
        raise GraphtransError(
            f"{source} and {target} are not encoded by one model. "
            f"Run `graphtrans embed {source} {target} --encoder MODEL`."
        )
    folder = snapshot.folder(pair_part(source, target))

    def side(lang: str) -> Side:
        return load_side(folder, encoded_vectors(snapshot, lang))

    return snapshot.cached(("encoder", source, target), lambda: Space(side(source), side(target)))
