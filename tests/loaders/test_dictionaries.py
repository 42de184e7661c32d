import gzip
import json
import string
from xml.sax.saxutils import escape

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphtrans_loaders.dictionaries.inputs import read_dictionary, recognise
from graphtrans_loaders.dictionaries.wiktionary import page_entries
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.progress import Reporter


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def read(tmp_path_factory):
    """The entries, each as `en:can/VERB nl:kunnen/VERB sense`, and the counts."""

    def run(path, *given, **options):
        out = tmp_path_factory.mktemp("part")
        found = read_dictionary(recognise(path, *given), out, Reporter(), **options)
        shown = "{source_lang}:{source_spelling}/{source_pos} {target_lang}:{target_spelling}/{target_pos} {sense}"
        rows = pl.read_parquet(out / "entries").to_dicts()
        return [shown.format(**row).strip() for row in rows], found | {"rows": rows}

    return run


@pytest.mark.parametrize(
    ("name", "content", "given", "expected"),
    [
        ("en-nl.tsv", "can\tblik\n", (), "en:can/ nl:blik/"),
        ("my Dutch to English list.csv", "de,the\n", (), "nl:de/ en:the/"),
        ("list.txt", "en and\n", ("nld", "English"), "nl:en/ en:and/"),
        ("list.csv", "nl;en\nblik;can\n", ("en", "nl"), "nl:blik/ en:can/"),
        ("x.tsv", "en\tnl\tpos\tsense\ncan\tblik\tn\t(a tin)\n", (), "en:can/NOUN nl:blik/NOUN a tin"),
        ("en-nl.tsv", "can\tblik\tnoun\ta tin\n", (), "en:can/NOUN nl:blik/NOUN a tin"),
        ("en-hu.tsv", "bank\tpart\tnoun\triver\n", (), "en:bank/NOUN hu:part/NOUN river"),
        ("en-nl.tsv", "Lemma\tVertaling\tPOS\ncan\tblik\tn\n", (), "en:can/NOUN nl:blik/NOUN"),
        ("en-nl.tsv", "can\tv.\tkunnen\n", (), "en:can/VERB nl:kunnen/VERB"),
        ("en-nl.tsv", "can\tblik\t0.5\n", (), "en:can/ nl:blik/"),
        ("x.tsv", "Ana\tproperNoun\tspa\tAnn\tnoun\teng\n", (), "es:Ana/PROPN en:Ann/NOUN"),
        ("word_pairs", "en\tguild\thu\tcéh\ten\tguild\t1\n", (), "en:guild/ hu:céh/"),
        ("en-ru.tsv", "sea\tмо́ре\n", (), "en:sea/ ru:мо́ре/"),
    ],
)
def test_word_lists(save, read, name, content, given, expected):
    assert read(save(name, content), *given)[0] == [expected]


def test_terms_are_normalised_and_bad_rows_counted(save, read):
    rows = f"İyi\tЉу̀бав\nIRMAK\tréka\n{'x' * 256}\ty\nboş\t\n".encode() + b"a\t\xff\n"
    _, found = read(save("tr-sr.tsv", rows))
    assert [(row["source"], row["target"]) for row in found["rows"]] == [("iyi", "ljubav"), ("ırmak", "reka")]
    assert (found["entries"], found["long_terms"], found["broken_utf8"]) == (2, 1, 1)
    assert found["examples"][1] == "IRMAK (tr) = réka (sr)"


def test_copies_of_a_list_have_one_name(save):
    assert {recognise(save(name, "a,b\n")).name for name in ("en-nl.tsv.gz", "en-nl (1).CSV")} == {"en-nl"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README", "two words\n"),
        ("notes.txt", "These lists were typed last year by us.\nAsk first.\nThey are not yet checked.\n"),
        ("md5sums.txt", "0" * 32 + "  nlwiki.xml.bz2\n"),
        ("index.txt", "616:1:Main Page\n616:2:Two, words\n"),
        ("dumpstatus.json", '{"jobs": {}, "version": "0.8"}'),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))),
        ("other.xml", "<?xml version='1.0'?><a>b c</a>"),
        ("apertium-nld.nld.dix", "<dictionary/>"),
        ("nl.vec", "2 3\nde 0.1 0.2 0.3\nhet 0.3 0.2 0.1\n"),
    ],
)
def test_other_files_are_no_dictionaries(save, name, content):
    assert recognise(save(name, content)) is None


@pytest.mark.parametrize(
    ("name", "content", "given", "message"),
    [
        ("words.tsv", "de\tthe\nhond\tdog\n", (), "--from en --to nl"),
        ("en-nl.tsv", "dog\thond\n", ("nl", "en"), "is named as en to nl"),
        ("en-nl.tsv", "dog\thond\ncat\tkat\nice cream ijs\n", (), "line 3: 'ice cream ijs' is not a pair"),
        ("en-nl.tsv", "en\tnl\tpos\tsense\n", (), "has no translations"),
        ("en-nl.tsv", "dog\ncat\n", (), "has no pairs"),
        ("eng-nld.tei", '<!DOCTYPE TEI [<!ENTITY a "b">]><TEI>&a;</TEI>', (), "defines entities"),
        ("eng-nld.tei", "<TEI><entry><form>", (), "broken XML"),
        ("eng-nld.index", "dog\tA\tB\n", (), "Put eng-nld.dict.dz beside it"),
        ("k.jsonl", '{"word": "a", "senses": []}\n{"word": "b", "sen', (), "line 2, is not a word"),
    ],
)
def test_bad_files(save, read, name, content, given, message):
    with pytest.raises(InputError, match=message):
        read(save(name, content), *given)


SEA = """==English==
===Noun===
{{t|nl|not in a table}}
====Translations====
{{trans-top|id=Q165|body of [[salt]] {{l|en|water}}}}
{{multitrans|data=
* Dutch: {{tt+|nl|zee|f}} <!-- {{t|nl|hidden}} -->, {{t-needed|de}}
* Russian: {{t|ru|tr={{small|more}}|[[си́ний|си́нее]] [[мо́ре]]|n}}
*: Mandarin: {{t-simple|cmn|海}}
* Serbo-Croatian: {{t+check|sh|mȏre}}
}}
{{trans-bottom}}
===Phrase===
====Translations====
{{checktrans-top}}
* {{t|nl|op zee}}
==Spanish==
===Verb===
====Translations====
{{trans-top|be}}{{t|nl|zij}}
"""
SEA_ENTRIES = [
    "en:sea/NOUN nl:zee/NOUN body of salt water",
    "en:sea/NOUN ru:синее море/NOUN body of salt water",
    "en:sea/NOUN zh:海/NOUN body of salt water",
    "en:sea/NOUN sh:more/NOUN",
    "en:sea/ nl:op zee/",
]


def wiktionary(dbname, **pages):
    body = "".join(
        f"<page><title>{title}</title><ns>0</ns><id>1</id><revision><text>{escape(text)}</text></revision></page>"
        for title, text in pages.items()
    )
    return f"<mediawiki><siteinfo><dbname>{dbname}</dbname></siteinfo>{body}</mediawiki>"


def test_wiktionary(save, read):
    subpage = {"cat/translations": "{{trans-top|pet}}\n* {{t|nl|kat}}"}
    path = save("dump.xml", wiktionary("enwiktionary", sea=SEA, **subpage))
    assert read(path)[0] == [*SEA_ENTRIES, "en:cat/ nl:kat/ pet"]
    assert read(path, languages=["hr"])[0] == ["en:sea/NOUN sh:more/NOUN"]
    with pytest.raises(InputError, match="not the English one"):
        recognise(save("dump.xml", wiktionary("nlwiktionary")))


@given(st.lists(st.sampled_from(["{{t|", "{{", "}}", "nl|", "|", "a", "[[", "]]", "=", "\n==", "{{w"])))
def test_any_wikitext_gives_whole_entries(pieces):
    entries = page_entries("a", "{{trans-top|x}}{{t|nl|b}}" + "".join(pieces))
    words = [entry.target_spelling for entry in entries]
    assert words[0] == "b" and all(word and "|" not in word for word in words)


def test_kaikki(save, read):
    word = {
        "word": "sea",
        "lang_code": "en",
        "pos": "noun",
        "translations": [
            {"code": "ru", "word": "мо́ре", "sense": "water"},
            {"lang_code": "de", "note": "none"},
            {"lang_code": "de", "word": "half a pair \ud800"},
        ],
        "senses": [{"glosses": ["A lot."], "translations": [{"lang_code": "nl", "word": "zee"}]}],
    }
    path = save("words.gz", gzip.compress(json.dumps(word).encode() + b"\n\n"))
    assert read(path)[0] == ["en:sea/NOUN ru:море/NOUN water", "en:sea/NOUN nl:zee/NOUN A lot."]
    assert recognise(path).name == "wiktionary"


CAN = [
    "en:can/NOUN nl:blik/NOUN en-nl 1",
    "en:can/NOUN nl:bus/NOUN en-nl 1",
    "en:can/NOUN nl:bajes/NOUN jail",
]


def test_tei(save, read):
    path = save(
        "download.xml",
        """<!DOCTYPE TEI SYSTEM "freedict-P5.dtd"><TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>
        <title>English-Dutch FreeDict Dictionary</title>
        <availability>GNU General Public License ver. 2.0 and any later version</availability></teiHeader>
        <entry><form><orth>lonely</orth></form></entry>
        <entry><form><orth>can</orth><form type="infl"><orth>cans</orth></form></form>
          <gramGrp><pos>n</pos></gramGrp>
          <sense><cit type="trans"><quote>blik</quote><quote>bus</quote></cit>
            <cit type="example"><quote>a can</quote><cit type="trans"><quote>een blik</quote></cit></cit></sense>
          <sense><cit type="translation"><quote>bajes</quote></cit><sense><def>jail</def></sense></sense>
        </entry></TEI>""",
    )
    assert read(path)[0] == CAN
    assert (recognise(path).name, recognise(path).licence) == ("freedict", "GPL 2.0 or later")


def test_dictd(save, read):
    articles = {
        "00databaseinfo": "English-Dutch FreeDict Dictionary\nby nobody\n",
        "can": 'can /kæn/ <n, sg>\n1. blik <neut>, [old] bus\n      "a can" - een blik\n2. bajes\njail\n',
        "ice": "ice /aɪs/\nĳs (koud, hard)\n see: {can}\n",
    }
    digits = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
    index, body = "", b""
    for word, article in articles.items():
        numbers = (digits[n // 64] + digits[n % 64] for n in (len(body), len(article.encode())))
        index, body = index + "\t".join([word, *numbers]) + "\n", body + article.encode()
    paths = save("a.index", index), save("a.dict.dz", gzip.compress(body))
    assert recognise(paths[0]) == recognise(paths[1])
    assert read(paths[0])[0] == [*CAN, "en:ice/ nl:ijs (koud, hard)/"]
    save("a.dict.dz", gzip.compress(body[:-5]))
    with pytest.raises(InputError, match="ends before its index does"):
        read(paths[0])


def test_dix(save, read):
    path = save(
        "apertium-eng-spa.eng-spa.dix",
        """<dictionary><pardefs>
        <pardef n="noun"><e><p><l><s n="n"/></l><r><s n="n"/><s n="m"/></r></p></e></pardef>
        <pardef n="tens"><e><p><l>twenty</l><r>veinti</r></p></e></pardef></pardefs><section>
        <e r="LR"><p><l>take<g><b/>out</g><s n="vblex"/></l><r>sa<!-- x -->car<s n="vblex"/></r></p></e>
        <e><i>hotel</i><par n="noun"/></e>
        <e><i>Ma</i><p><l>ry<s n="np"/></l><r>ría<s n="np"/></r></p></e>
        <e i="yes"><i>no</i></e><e><re>[0-9]+</re><i>th</i></e><e><par n="tens"/><i>one</i></e><e><i>.</i></e>
        </section></dictionary>""",
    )
    assert read(path)[0] == [
        "en:take out/VERB es:sacar/VERB",
        "en:hotel/NOUN es:hotel/NOUN",
        "en:Mary/PROPN es:María/PROPN",
    ]


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("formats/dictionaries/apertium-afr-nld.afr-nld.dix", "af:bottel/NOUN nl:fles/NOUN"),
        ("formats/dictionaries/de-de-extract.jsonl", "de:in/ADP fr:en/ADP"),
        ("formats/dictionaries/en-en-extract.jsonl", "en:wain/NOUN it:carro/NOUN a wagon"),
        ("formats/dictionaries/eng-nld.tei.gz", "en:heater/ nl:kachel/"),
        (
            "formats/dictionaries/enwiktionary-20150224-pages-articles-multistream.xml.bz2",
            "en:pumpkin/NOUN de:Kürbis",
        ),
        (
            "formats/dictionaries/enwiktionary-test-pages-articles.xml.bz2",
            "en:word/NOUN nl:woord/NOUN unit of language",
        ),
        ("apertium/eng-spa.tsv.gz", "en:cell/NOUN es:celda/NOUN"),
        ("wiktionary/en-sh.tsv.gz", "en:acre/NOUN sh:акер/NOUN unit of surface area"),
    ],
)
def test_real_files(shared, read, name, entry):
    target = entry.split()[1][:2]
    assert any(found.startswith(entry) for found in read(shared / name, languages=[target])[0])
