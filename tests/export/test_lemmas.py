import pytest

from graphtrans_loaders.lemmas import lemma, listed_lemma


@pytest.mark.parametrize(
    ("word", "lang", "expected", "listed"),
    [
        ("chats", "fr", "chat", "chat"),
        ("häuser", "de", "haus", "Haus"),
        ("xqz", "fr", "xqz", None),
        ("a", "yo", "a", None),
    ],
)
def test_lemmas(word, lang, expected, listed):
    assert (lemma(word, lang), listed_lemma(word, lang)) == (expected, listed)


def test_a_german_noun_in_lower_case_is_no_verb_form():
    assert [lemma(word, "de") for word in ("dose", "waren", "lief")] == ["dose", "sein", "laufen"]
