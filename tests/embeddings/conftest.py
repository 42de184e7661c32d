import numpy as np
import pytest

from graphtrans.api.embed import embed
from graphtrans.api.handle import Handle

SIZE, DIM = 600, 16


@pytest.fixture
def write_vectors(tmp_path):
    def write(name, words, matrix):
        rows = (f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, matrix, strict=True))
        (tmp_path / name).write_text("".join(rows), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def twins(tmp_path, write_vectors):
    """A workspace without a wiki, where the English e7 is the Dutch n7, rotated and a little blurred."""
    random = np.random.default_rng(0)
    dutch = random.normal(size=(SIZE, DIM))
    english = dutch @ np.linalg.qr(random.normal(size=(DIM, DIM)))[0] + random.normal(0, 0.1, (SIZE, DIM))
    with Handle(tmp_path / "workspace") as handle:
        for lang, matrix in (("nl", dutch), ("en", english)):
            embed(
                handle,
                lang,
                vectors=write_vectors(f"{lang}.vec", [f"{lang[0]}{n}" for n in range(SIZE)], matrix),
            )
        yield handle


@pytest.fixture
def seed_file(tmp_path):
    def write(pairs, name="seeds.tsv"):
        (tmp_path / name).write_text(
            "nl\ten\n" + "".join(f"n{s}\te{t}\n" for s, t in pairs), encoding="utf-8"
        )
        return tmp_path / name

    return write
