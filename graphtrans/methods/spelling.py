"""Words that are spelled alike once they are transliterated: cognates, loans and names."""

import re
from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import Indel

from graphtrans.embeddings.arrays import Ints, blocks, top_columns

# Letters that languages and transliterations use for much the same sound, in the order of replacing.
_SOUNDS = (
    ("'", ""), ("ph", "f"), ("th", "t"), ("kh", "h"), ("sch", "sh"), ("ts", "c"), ("dzh", "g"), ("zh", "g"),
    ("qu", "k"), ("ck", "k"), ("q", "k"), ("c", "k"), ("x", "ks"), ("z", "s"), ("w", "v"), ("y", "i"),
    ("j", "i"), ("ou", "u"),
)  # fmt: skip


def transliterate(words: Sequence[str]) -> list[str]:
    return [word if word.isascii() else anyascii(word).lower().replace("\n", " ") for word in words]


def sounds(transliterated: Sequence[str]) -> list[str]:
    """A rough spelling by sound, in which kommunikatsiya and communication come close."""
    text = "\n".join(transliterated)
    for letters, sound in _SOUNDS:
        text = text.replace(letters, sound)
    for letter in "bdfgiklmnprst":
        text = text.replace(letter * 2, letter)
    return text.split("\n") if transliterated else []


def consonants(spellings: Sequence[str]) -> list[str]:
    return re.sub("[aeiouh]", "", "\n".join(spellings)).split("\n") if spellings else []


def most_alike(words: Sequence[str], vocabulary: Sequence[str], k: int, least: float) -> Ints:
    """For each word the rows of the k closest spellings; of equally close ones, the commoner. -1 below `least`."""
    rows = np.empty((len(words), min(k, len(vocabulary))), np.int64)
    lateness = np.linspace(0, 0.05, len(vocabulary), dtype=np.float32)
    for block in blocks(len(words), len(vocabulary)):
        workers = -1 if len(words) > 100 else 1
        scores = process.cdist(words[block], vocabulary, scorer=Indel.normalized_similarity, workers=workers)
        scores -= lateness
        best = top_columns(scores, k)
        rows[block] = np.where(np.take_along_axis(scores, best, axis=1) >= least, best, -1)
    return rows
