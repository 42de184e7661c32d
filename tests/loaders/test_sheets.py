import csv
import gzip
import io
import subprocess
import sys

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.grids import split
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.sheets import Word, read_pairs, read_scored_pairs, read_sheet, read_text, read_words

PAIRS = [("été", "summer"), ("pomme de terre", "potato"), ("NA", "null"), ("007", "TRUE")]


def joined(separator, rows=PAIRS):
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.fixture
def save(tmp_path):
    def write(content, name="list.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def workbook(*sheets):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        *[joined(separator) for separator in ("\t", ",", ", ", ";", "|", " = ", " - ", "    ", "\t\t")],
        joined("\t").replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        joined("\t").replace("\n", "\r").encode("cp1252"),
        joined("\t").encode("utf-16"),
        joined("\t").encode("utf-16-be"),
        joined("\t").replace("é", "e\u0301").replace(" ", "\xa0"),
        gzip.compress(joined(",").encode()),
        "sep=;\n" + joined(";") + ";\n;\n",
        "My words\n\n# saved today, by me\nFrench,English,\n" + joined(","),
        "Source_Word\tTarget_Word\n" + joined("\t"),
        "en\tfr\n" + joined("\t", [pair[::-1] for pair in PAIRS]),
        "id;English word;note;Français\n" + joined(";", [("1", en, "ok", fr) for fr, en in PAIRS]),
        joined("\t", [(en, "noun", "eng", fr, "noun", "fra") for fr, en in PAIRS]),
        joined("\t", [(str(number), *pair) for number, pair in enumerate(PAIRS)]),
        'été summer\n"pomme de terre" potato\nNA null\n007 TRUE',
        joined(",", [(f'"{fr}"', f'"{en}"') for fr, en in PAIRS]),
        "source\ttarget\tscore\nrien\t\t\n" + joined("\t"),
        workbook([["Read me"]], [["My words"], [], *[["", *pair] for pair in PAIRS]]),
    ],
    ids=lambda content: str(len(content)),
)
def test_pairs_however_they_were_saved(save, content):
    assert read_pairs(save(content), "fr", "en") == PAIRS


@pytest.mark.parametrize(
    ("source", "target", "first"),
    [
        ("en", "fr", ("word", "mot")),
        ("nl", "en", ("de", "the")),
        ("nl", "en", ("en", "and")),
        ("es", "en", ("es", "is")),
        ("fr", "en", ("source", "source")),
        ("fr", "en", ("français", "French")),
        ("fr", "en", ('"', '"')),
        ("fr", "en", ('"cité', "quoted")),
        ("fr", "en", ("#de", "#the")),
    ],
)
@pytest.mark.parametrize("separator", ["\t", " "])
def test_a_first_pair_is_no_header(save, source, target, first, separator):
    rows = [first, ("a", 'b"'), ("c", "d")]
    assert read_pairs(save(joined(separator, rows)), source, target) == rows


@pytest.mark.parametrize(
    ("lang", "encoding", "words"),
    [
        ("es", "cp1252", "niño año señal"),
        ("hu", "cp1250", "tűz erdő céh"),
        ("ru", "cp1251", "море слово жизнь"),
        ("nl", "cp1252", "café ideeën"),
        ("ja", "cp932", "辞書 ことば 日本"),
    ],
)
def test_the_language_tells_the_encoding(save, lang, encoding, words):
    rows = [(word, "thing") for word in words.split()]
    assert read_pairs(save(joined("\t", rows).encode(encoding)), lang, "en") == rows


def test_a_name_can_give_the_other_order(save):
    reporter = Reporter()
    assert read_pairs(save("cat\tchat\n", "en-fr.test.tsv"), "fr", "en", reporter) == [("chat", "cat")]
    assert "Going by its name" in reporter.notes[0]


@pytest.mark.parametrize(
    "content", ["a b 0.5\nc d 1e-2\n", "a;b;0,5\nc;d;0,01\n", "score,target,source\n.5,b,a\n0.01,d,c\n"]
)
def test_scores(save, content):
    assert read_scored_pairs(save(content), "fr", "en") == [("a", "b", 0.5), ("c", "d", 0.01)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no fr-en pairs"),
        ("chat\nchien\n", "has no fr-en pairs"),
        ("chat cat 1\nchien dog 1\npomme de terre potato\n", "line 3: 'pomme de terre potato' is not a pair"),
        ("German,English\nHund,dog\n", "the header says de and en"),
        ("a,b,1\n\nc,d,NaN\n", "line 3: the score 'NaN'"),
        ("été,summer\nthé,tea\n".encode() + b"caf\xc3,x\n", "line 3, has damaged letters"),
        (b"PK\x03\x04 and no more", "not a workbook"),
    ],
)
def test_bad_pairs(save, content, message):
    with pytest.raises(InputError, match=message):
        read_scored_pairs(save(content), "fr", "en")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('b\n\nNA\n"\nb\n"\nword\nParis, Texas\n', ["b", "NA", '"', "b", '"', "word", "Paris, Texas"]),
        ("word", ["word"]),
        ("Word\nchat\n", ["chat"]),
        ("chat,\nchien,\n", ["chat", "chien"]),
        ("word,context\nchat,Il dort, le chat.\n", [("chat", "Il dort, le chat.")]),
        ('Title\nContext;Word\n"Un ""a"";\nb";a\n', [("a", 'Un "a"; b')]),
        (workbook([["word"], [7], ["007"]]), ["7", "007"]),
    ],
    ids=range(7),
)
def test_words(save, content, expected):
    assert read_words(save(content)) == [Word(w) if isinstance(w, str) else Word(*w) for w in expected]


def test_columns_of_words_need_a_header(save):
    with pytest.raises(InputError, match="Write `word` above"):
        read_words(save("avocat\tIl plaide.\n"))


def test_a_sheet_by_its_columns(save):
    rows = [["Please judge"], [], ["Verdict ", "source_word"], ["y", "two\nlines"], ["", "b"]]
    csv.writer(text := io.StringIO()).writerows(rows)
    for content, last_line in ((text.getvalue(), 6), (workbook(rows), 5)):
        records = read_sheet(save(content), ["source word", "verdict"], ["note"])
        assert [(record.line, *record.cells.values()) for record in records] == [
            (4, "two lines", "y", ""),
            (last_line, "b", "", ""),
        ]
    with pytest.raises(InputError, match="no header with the columns target"):
        read_sheet(save(content), ["target"])


def test_a_document(save):
    assert read_text(save("Été.\r\n# 1, a".encode("utf-16"))) == "Été.\n# 1, a"
    with pytest.raises(InputError, match="Save it as plain text"):
        read_text(save(b"%PDF-1.7"))


def test_stdin_is_read_without_slow_libraries():
    script = (
        "import sys; from graphtrans_loaders.sheets import read_words; "
        "print(len(read_words('-')), {'polars', 'charset_normalizer', 'langcodes'} & set(sys.modules))"
    )
    ran = subprocess.run([sys.executable, "-c", script], input="été\nb\n".encode(), capture_output=True)
    assert ran.stdout.strip() == b"2 set()"


@given(
    st.lists(st.lists(st.text('a",; é', max_size=5), min_size=2, max_size=3), min_size=1),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    assert [line.split("\t") for line in split(text.getvalue(), separator).lines[:-1]] == rows


def test_the_real_gold_and_contexts(shared):
    assert len(read_pairs(shared / "gold" / "nl-en.muse-train.txt", "nl", "en")) == 7065
    assert sum(bool(word.context) for word in read_words(shared / "senses" / "fr-links.tsv")) == 2000
