import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from graphtrans_loaders.languages import dbname, find_language
from graphtrans_loaders.terms import normalise, normalise_column, term_id


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("Maße", "de", "de:maße"),
        ("Cafe\u0301  noir ", "fr", "fr:café noir"),
        ("L’eau", "fr", "fr:l'eau"),
        ("IRMAK İzmir", "tr", "tr:ırmak izmir"),
        ("IRMAK İzmir", "en", "en:irmak izmir"),
        ("Љу́бав", "sr", "sr:ljubav"),
        ("kȕća", "hr", "hr:kuća"),
        ("\ufeffsl\xadaap \u200e", "nl", "nl:slaap"),
        ("می\u200cروم", "fa", "fa:می\u200cروم"),
        ("Йод", "ru", "ru:йод"),
    ],
)
def test_term_ids(text, lang, expected):
    assert term_id(text, lang) == expected


WORDS = st.text("aAIİıßẞΣσЋЉѝЙǅćȕe\u0301\u030f’'-\xad\u200e", min_size=1, max_size=4)


@example(["\xad", "e\u200e\u0301", "\xad", "a", "\ufeff"], "en")
@given(st.lists(WORDS, max_size=3), st.sampled_from(["en", "tr", "sr", "el"]))
def test_a_column_is_normalised_as_one_text_is(words, lang):
    text = " ".join(words)
    assert pl.select(normalise_column(pl.lit(text), lang)).item() == normalise(text, lang)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("nl", "nl"),
        ("NLD", "nl"),
        ("dutch", "nl"),
        ("pt-BR", "pt"),
        ("nb", "no"),
        ("hbs", "sh"),
        ("zh_yue", "yue"),
        ("qq", None),
        ("", None),
    ],
)
def test_language_names(name, code):
    assert find_language(name) == code


def test_database_names():
    assert [dbname(code) for code in ("nl", "yue", "zh", "gsw")] == [
        "nlwiki",
        "zh_yuewiki",
        "zhwiki",
        "alswiki",
    ]
