import bz2
import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.vector_files import read_vectors

WORDS = ["Haus", "été", "new_york"]
MATRIX = np.array([[1, -2.5, 0], [0.25, 3, 1], [4, 5, -6]], "<f4")
BODY = "Haus 1 -2.5 0\nété 0.25 3 1\nnew_york 4 5e0 -6\n".encode()


def binary(header=b"3 3\n", matrix=MATRIX, end=b"\n"):
    return header + b"".join(
        w.encode() + b" " + row.tobytes() + end for w, row in zip(WORDS, matrix, strict=True)
    )


def read(folder, content, max_words=10, reporter=None):
    (folder / "vectors").write_bytes(content)
    return read_vectors(folder / "vectors", max_words, reporter or Reporter())


FORMS = {
    "word2vec": b"3 3\n" + BODY,
    "glove": BODY,
    "fasttext vec": b"3 3\n" + BODY.replace(b"\n", b" \n"),
    "windows": b"\xef\xbb\xbf3 3\r\n" + BODY.replace(b"\n", b"\r\n") + b"\r\n",
    "tabs": BODY.replace(b" ", b"\t"),
    "no last line break": b"3 3\n" + BODY.rstrip(),
    "binary": binary(),
    "binary without line breaks": binary(end=b""),
    "gzip": gzip.compress(binary()),
    "bzip2": bz2.compress(BODY),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(tmp_path, form):
    table = read(tmp_path, FORMS[form])
    assert (table.words, table.matrix.tolist()) == (WORDS, MATRIX.tolist())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "line 1, is neither a header"),
        (b"some plain text\n", "line 1, is neither a header"),
        (b"0 3\n", "holds no vectors"),
        (b"3 99999999\n" + BODY, "line 1: the header gives 99,999,999 dimensions"),
        (b"3 4\n" + BODY, "line 2, has 3 numbers, but line 1 promises 4"),
        (b"3 2\n" + BODY, "line 2, has 3 numbers, but line 1 promises 2"),
        (b"2 3\n" + BODY, "goes on at line 4, after its header's 2 words"),
        (b"999999999999 3\n" + BODY, "ends at line 4, with 3 of its header's 999,999,999,999 words"),
        (b"3 3\n" + BODY[:-8], "ends in the middle of line 4"),
        (BODY.replace(b"0.25", b"nan"), "line 2, has a NaN"),
        (BODY.replace(b"0.25", b"1e99"), "line 2, has a NaN or an infinite value"),
        (BODY.replace(b"0.25", b"0,25"), "line 2, has a value that is not a number"),
        (binary()[:-6], "ends at line 4, with 2 of its header's 3 words"),
        (binary(b"2 3\n"), "goes on at line 4"),
        (binary(b"3 2\n"), "line 3, does not start with a word"),
        (binary(matrix=np.where(MATRIX == 3, np.float32("nan"), MATRIX)), "line 3, has a NaN"),
        (gzip.compress(BODY * 9000)[:-30], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_place(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, max_words=10**6)


def test_the_cap_is_noted(tmp_path):
    reporter = Reporter()
    assert read(tmp_path, binary(), 2, reporter).words == WORDS[:2]
    assert reporter.notes == ["Only the first 2 words of vectors were read; see --max-words."]


def test_a_word_may_hold_spaces(tmp_path):
    assert read(tmp_path, b"a 1 2\n. . . 3 4\n").words == ["a", ". . ."]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_fasttext_model(tmp_path, pack):
    from gensim.models.fasttext import FastText, save_facebook_model

    model = FastText([["de", "kat", "de", "hond"]], vector_size=4, min_count=1, bucket=50)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    content = (tmp_path / "model.bin").read_bytes()
    table = read(tmp_path, pack(content))
    assert table.words == model.wv.index_to_key
    np.testing.assert_allclose(table.matrix, model.wv.vectors, atol=1e-6)
    for size in (20, 94, 400):
        with pytest.raises(InputError, match="cut short"):
            read(tmp_path, content[:size])


@given(
    st.sampled_from([b"3 3\n" + BODY, BODY, binary()]),
    st.integers(0, 60),
    st.integers(0, 4),
    st.binary(max_size=4),
)
def test_damage_gives_finite_vectors_or_our_error(tmp_path_factory, content, at, length, noise):
    try:
        table = read(tmp_path_factory.getbasetemp(), content[:at] + noise + content[at + length :])
    except InputError:
        return
    assert len(table.words) == len(table.matrix) and np.isfinite(table.matrix).all()
