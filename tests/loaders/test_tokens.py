import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphtrans_loaders.terms import normalise_column
from graphtrans_loaders.tokens import token_lists, tokenise, tokenise_column
from graphtrans_loaders.wiki.columns import normalised
from graphtrans_loaders.wiki.prose import word_tokens

LANGUAGES = st.sampled_from(["en", "fr", "it", "ru", "tr", "sr", "ja", "zh"])
LETTERS = "abIİıÉéßΣσЖжёаљ\u0301\u00ad’'-_.,!?…1水カの।"


def in_column(text, lang):
    return pl.select(tokenise_column(pl.lit(text), lang)).item()


@pytest.mark.parametrize(
    ("lang", "text", "tokens"),
    [
        ("en", "The dog barks. It's 3.5 m tall!", "the dog barks\nit s 3.5 m tall"),
        ("en", "Dr. J. O'Brien (U.S.) doesn't... know", "dr. j. o'brien u.s. doesn't\nknow"),
        ("en", "one\n\ntwo", "one\ntwo"),
        ("en", "a well-known baker_bridge - no", "a well-known baker_bridge no"),
        ("fr", "L’eau qu'il boit aujourd'hui", "l' eau qu' il boit aujourd'hui"),
        ("fr", "«\u00a0Jusqu'à l'e\u0301te\u0301\u00a0»\u202f?", "jusqu' à l' été"),
        ("it", "dell'acqua", "dell' acqua"),
        ("nl", "Auto's", "auto's"),
        ("de", "Donau\u00addampfschiff MASSE Maße", "donaudampfschiff masse maße"),
        ("ru", "Росси\u0301я в 1990 г. — и\u0306од", "россия в 1990 г. йод"),
        ("tr", "ISPARTA İzmir", "ısparta izmir"),
        ("sr", "Љубав", "ljubav"),
        ("hi", "हिन्दी भाषा है। दो", "हिन्दी भाषा है\nदो"),
        ("ar", "ماء، نار", "ماء نار"),
        ("zh", "水是H2O。冰", "水 是 h2o\n冰"),
        ("ja", "東京のタワーです。", "東京 の タワー です"),
        ("en", " . ! ", ""),
    ],
)
def test_tokens(lang, text, tokens):
    assert tokenise(text, lang) == tokens
    assert in_column(text, lang) == tokens


@given(st.text(LETTERS + " \n\t\u00a0"), LANGUAGES)
def test_one_text_and_a_column_agree(text, lang):
    assert tokenise(text, lang) == in_column(text, lang)


@given(st.lists(st.from_regex(r'\(?[abIİÉßЖёs]{1,6}[.,;:"]{0,2}', fullmatch=True), min_size=1), LANGUAGES)
def test_the_short_cut_for_plain_words_changes_nothing(words, lang):
    expected = pl.DataFrame({"word": words}).select(token_lists(pl.col("word"), lang).list.join(" "))
    assert word_tokens(pl.Series(words), lang).to_list() == expected["word"].to_list()


@given(st.lists(st.text(LETTERS + "ȁā"), min_size=1), LANGUAGES)
def test_the_short_cut_for_terms_changes_nothing(texts, lang):
    expected = pl.DataFrame({"text": texts}).select(normalise_column(pl.col("text"), lang))
    assert normalised(pl.Series(texts), lang).to_list() == expected["text"].to_list()
