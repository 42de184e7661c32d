import gzip

import pytest

from graphtrans_loaders.corpora import read_corpus
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.progress import Reporter

SENTENCES = [[("Dogs", "dog"), ("barked", "bark"), (".", ".")], [("Cats", "cat"), ("sleep", "sleep")]]
WORDS, LEMMAS = "dogs barked\ncats sleep", "dog bark\ncat sleep"


def by_token(line, before="", after="\n"):
    return "".join(
        before
        + "".join(line.format(n=n, word=word, lemma=lemma) + "\n" for n, (word, lemma) in enumerate(s, 1))
        + after
        for s in SENTENCES
    )


CONLLU = by_token(
    "{n}\t{word}\t{lemma}\tX\t_\t_\t0\tdep\t_\t_", "# text = ignored\n1-2\tspan" + "\t_" * 8 + "\n"
)
ANNOTATED = {
    "conllu": CONLLU,
    "windows": "\ufeff" + CONLLU.replace("\n", "\r\n"),
    "word lemma tag": '<doc id="a b">\n' + by_token("{word}\t{lemma}\tNN", "<s>\n", "<g/>\n</s>\n"),
    "word tag lemma": by_token("{word}\tNN\t{lemma}"),
    "word spelling lemma tag": by_token("{word}\t{word}\t{lemma}\tNN", '<s id="1">\n', "</s>\n"),
    "lempos": by_token("{word}\tNN\t{lemma}-n"),
}


def read(folder, content, by="word"):
    (folder / "corpus").write_bytes(content.encode() if isinstance(content, str) else content)
    return "\n".join(read_corpus(folder / "corpus", "en", by, Reporter())).strip()


@pytest.mark.parametrize("form", ANNOTATED)
def test_annotated_corpora_by_word_and_by_lemma(tmp_path, form):
    assert (read(tmp_path, ANNOTATED[form]), read(tmp_path, ANNOTATED[form], "lemma")) == (WORDS, LEMMAS)


@pytest.mark.parametrize(
    "content",
    [
        "Dogs barked. Cats sleep",
        "\ufeffDogs barked\r\n\r\nCats  sleep!\r\n",
        gzip.compress(b"Dogs barked.\nCats sleep.\n"),
        by_token("{word}", "<s>\n", "</s>\n"),
    ],
)
def test_corpora_without_lemmas(tmp_path, content):
    assert read(tmp_path, content) == WORDS
    with pytest.raises(InputError, match="no column of lemmas"):
        read(tmp_path, content, "lemma")


def test_numbered_sentences_are_plain_text(tmp_path):
    assert read(tmp_path, "1\tDogs barked.\n2\tCats sleep.\n") == "1 dogs barked\n2 cats sleep"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Az ég kék".encode("latin-1"), "not UTF-8"),
        ("a b".encode("utf-16"), "not UTF-8"),
        ("<mediawiki>", "wiki dump"),
    ],
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)
