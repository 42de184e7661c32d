import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphtrans_loaders.wiki.articles import article_tables
from graphtrans_loaders.wiki.site import default_site


def parse(*texts, lang="en"):
    pages = pl.DataFrame({"page_id": range(len(texts)), "title": "Page", "text": texts})
    pages = pages.with_columns(redirect=pl.lit(None, pl.String), redirect_section=False)
    return article_tables(pages, default_site(lang))


def anchors(text, lang="en"):
    return sorted(parse(text, lang=lang).tables["anchors"].select("spelling", "title").rows())


@pytest.mark.parametrize(
    ("lang", "text", "spelling", "title"),
    [
        ("en", "[[sleep]]", "sleep", "Sleep"),
        ("en", "[[bridge]]s, [[A|]]", "bridges", "Bridge"),
        ("en", "[[Bank (geography)|river bank]]s", "river banks", "Bank (geography)"),
        ("en", "[[cat]]<nowiki/>s", "cat", "Cat"),
        ("en", "[[cat]]<!-- x -->s", "cats", "Cat"),
        ("en", "[[caf]]é", "caf", "Caf"),
        ("fr", "[[caf]]é", "café", "Caf"),
        ("ru", "[[Москва|Москв]]у\u0301", "Москву", "Москва"),
        ("cs", "[[pes]]ům", "pesům", "Pes"),
        ("zh", "[[水]]abc", "水", "水"),
        ("ar", "وال[[ماء]]", "والماء", "ماء"),
        ("en", "[[A|b|c]]", "b|c", "A"),
        ("en", "[[A|b [sic]]]", "b [sic]", "A"),
        ("en", "[[A]]]", "A", "A"),
        ("en", "[[A|x [[B]] y]]", "B", "B"),
        ("en", "[[A|two\nlines]]", "two lines", "A"),
        ("en", "[[Jaws|'''''Jaws''''' <small>film</small>]]", "Jaws film", "Jaws"),
        ("fr", "[[Odyssée|l'''Odyssée'']]", "l’Odyssée", "Odyssée"),
        ("en", "[[ baker__bridge\u00a0\u200e ]]", "baker bridge", "Baker bridge"),
        ("en", "[[Caf%C3%A9|x]]", "x", "Café"),
        ("en", "[[AT&amp;T]]", "AT&T", "AT&T"),
        ("en", "[[R&copy]]", "R&copy", "R&copy"),
        ("en", "[[Cafe\u0301]]", "Café", "Café"),
        ("en", "[[Sleep #Stages|REM]]", "REM", "Sleep"),
        ("en", "[[Star Trek: Voyager]]", "Star Trek: Voyager", "Star Trek: Voyager"),
        ("en", "[[:dog]]", "dog", "Dog"),
        ("en", "[[:en:dog|hound]]", "hound", "Dog"),
        ("de", "[[ß]]", "ß", "ß"),
        ("ka", "[[წყალი]]", "წყალი", "წყალი"),
        ("tr", "[[izmir]]", "izmir", "İzmir"),
        ("jbo", "[[gerku]]", "gerku", "gerku"),
        ("nl", "[[Afbeelding:A.jpg|thumb|een [[hond]]]]", "hond", "Hond"),
        ("en", "{{Infobox|born=[[Paris]]}}", "Paris", "Paris"),
        ("en", "<gallery>\nA.jpg|[[Paris]]\n</gallery>", "Paris", "Paris"),
    ],
)
def test_a_link(lang, text, spelling, title):
    assert anchors(text, lang) == [(spelling, title)]


@pytest.mark.parametrize(
    "text",
    [
        "<!-- [[A]] --> <!-- [[B]]",
        "<nowiki>[[A]]</nowiki> <PRE class=x>[[B]]</pre> <math>[[c]]</math>",
        "[[A<nowiki/>B]] [[A&#124;b]] [[A\nB]] [[../A]] [[A~~~]] [[::A]] [[http://a.org]]",
        "[[A|]] [[A| ]] [[#Section]] [[{{name}}]] [[A|{{label}}]] [[A|b {{c}}]]",
        "[[Category:A]] [[:Category:A]] [[image : A.jpg]] [[Talk:A]] [[WP:A]]",
        "[[wikt:a|a]] [[:fr:A]] [[fr:A]] [[doi:10.1]]",
        "[[" + "é" * 128 + "|a]]",
    ],
)
def test_no_anchor(text):
    assert anchors(text) == []


def test_long_anchors_are_counted_and_skipped():
    batch = parse(f"[[A|{'x' * 256}]] [[B|{'é' * 255}]]")
    assert batch.tables["anchors"]["title"].to_list() == ["B"]
    assert batch.counts["long_anchors"] == 1


def test_only_links_in_running_text_count_as_prose():
    text = """{{Box|a=[[Dog]]|b={{c|[[dog]]}}}} A [[dog]] barks.<ref>[[dog]]</ref>
[[File:A.jpg|A [[dog]]]]
== [[dog]] ==
* a [[dog]] that is in a list and is long
{|
|-
| {{x}}
[[dog]]
|}
The [[dog]]."""
    rows = parse(text).tables["anchors"].sort("spelling").rows()
    assert rows == [("dog", "Dog", "Dog", 1, 0), ("dog", "dog", "Dog", 8, 2)]


def test_the_first_inline_link_to_each_language_counts():
    text = (
        "[[fr:chien#Race]] [[fr:Loup]] [[:de:Hund]] [[nb:Hund]] [[nl:Categorie:Hond]] [[jbo:gerku]] [[es:]]"
    )
    assert parse("", text).tables["langlinks"].rows() == [
        (1, "fr", "Chien", True),
        (1, "no", "Hund", False),
        (1, "jbo", "gerku", False),
    ]


def test_disambiguation_pages_are_marked():
    texts = ["{{Dp}}", "{{ disambig |geo}}", "__DISAMBIG__", "{{dpx}} <!-- {{dp}} -->"]
    assert parse(*texts, lang="nl").tables["pages"]["disambiguation"].to_list() == [True, True, True, False]


def test_an_anchor_is_one_token_and_is_counted_as_its_term():
    tables = parse(
        "The '''[[Baker Bridge]]''' is a [[bridge]].\nA [[Bridge (card game)|bridge]]!\n\nEnd"
    ).tables
    assert tables["corpus"].rows() == [
        (
            0,
            "the baker_bridge is a bridge\na bridge",
            ["baker_bridge", "bridge", "bridge"],
            ["Baker Bridge", "Bridge", "Bridge (card game)"],
        ),
        (0, "end", [], []),
    ]
    uses = {"the": 1, "baker bridge": 1, "is": 1, "a": 2, "bridge": 2, "end": 1}
    assert dict(tables["uses"].rows()) == uses


@pytest.mark.parametrize(
    ("lang", "text", "paragraphs"),
    [
        ("fr", "L'[[eau]], l'''air'' et d{{'}}''autres''.", ["l' eau l' air et d' autres"]),
        ("fr", "Il dit {{citation|bonjour à tous}}{{sfn|A|p=1}}.", ["il dit bonjour à tous"]),
        ("en", "One<ref name=a/> two<ref name=b>no {{x}}</ref> three", ["one two three"]),
        ("en", "A&nbsp;b<br />c H<sub>2</sub>O <math>x</math>", ["a b c h2o"]),
        ("en", "See [https://a.org/b the site] or http://c.org.", ["see the site or"]),
        ("en", "A [[wikt:word|rare word]] [[Category:B]] [[fr:C]]", ["a rare word"]),
        ("en", "one\n== Head ==\ntwo\n__NOTOC__\n----", ["one", "two"]),
        (
            "en",
            "* Paris, 1900\n* It was built in the old town.\nlast",
            ["it was built in the old town", "last"],
        ),
        ("en", "If a<b and [[c]] d>e [[Full stop|.]] Then", ["if a b and c d e\nthen"]),
        ("en", "{{never closed\n| a = b\n\nText", ["text"]),
    ],
)
def test_running_text(lang, text, paragraphs):
    assert parse(text, lang=lang).tables["corpus"]["text"].to_list() == paragraphs


def test_a_paragraph_ends_with_its_page():
    assert parse("one", "two").tables["corpus"].select("page_id", "text").rows() == [(0, "one"), (1, "two")]


@pytest.mark.parametrize("piece", ["[[", "{{", "{{ {{a}}", "[[a|", "<ref>", "<nowiki><!---->", "[[File:a|[["])
def test_a_hostile_page_ends_and_leaves_the_next_alone(piece):
    """If time grew with the square of a page's length, this would take hours."""
    assert parse(piece * 200_000, "[[b]]").tables["anchors"]["title"].to_list() == ["B"]


MARKUP = "[[ ]] [[a]] [[.]] [[b|!]] [ ] | {{ }} : # fr: File: <ref> </ref> < > <!-- --> '' &amp; &#1; %41 É b . * _"


@given(st.lists(st.sampled_from([*MARKUP.split(), " ", "\n"]), max_size=30).map("".join))
def test_the_tables_agree_with_each_other(text):
    tables = parse(text).tables
    assert (tables["anchors"]["prose_count"] <= tables["anchors"]["count"]).all()
    assert tables["uses"]["uses"].sum() == sum(len(text.split()) for text in tables["corpus"]["text"])
    for _, paragraph, tokens, titles in tables["corpus"].rows():
        assert len(tokens) == len(titles)
        assert set(tokens) <= set(paragraph.split())
