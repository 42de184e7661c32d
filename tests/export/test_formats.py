import csv
import json
import shutil
import subprocess

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from translate.storage.tbx import tbxfile

from graphtrans.export.dictionary import Dictionary, Entry, Equivalent, Source
from graphtrans.export.formats import WRITERS
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.formulas import guarded, unguarded
from graphtrans_loaders.sheets import read_pairs

TEI = {"t": "http://www.tei-c.org/ns/1.0"}
FORMULAS = ["=1+1", "+plus", "-isme", "@home"]
MARKUP = '<b>&amp;"x"]]>'


@pytest.fixture
def written(tmp_path):
    avocat = [
        Equivalent("lawyer", 0.9, "machine", "Avocat (métier)", "NOUN", "L'avocat plaide."),
        Equivalent("avocado", 0.7, "listed", "Avocat (fruit)", "NOUN"),
        Equivalent("barrister", 0.5, "accepted", "Avocat (métier)", "NOUN", evidence={"verdict": 1.0}),
    ]
    entries = [
        Entry("avocat", avocat, ["avocats", "avocate"], 12, ["Conseil juridique"]),
        Entry("œil", [Equivalent("eye", 0.8, "machine")], ["yeux"]),
        Entry("Zèbre", [Equivalent(MARKUP, 0.8, "machine", "bell\x07")]),
        *(Entry(word, [Equivalent(word, 0.5, "machine")]) for word in FORMULAS),
    ]
    sources = [Source("French Wikipedia", "CC BY-SA 4.0", "corpora"), Source("mine", "", "dictionaries")]

    def write(extension):
        path = tmp_path / f"fr-en{extension}"
        WRITERS[extension](Dictionary("fr", "en", entries, sources, "Scores."), path)
        return path

    return write


def test_tsv_has_a_row_a_pair_by_sense_and_no_formula(written):
    lines = written(".tsv").read_text(encoding="utf-8").splitlines()
    assert lines[:4] == [
        "source\ttarget\tscore\tpos\tsense\tstatus\tforms\tcontext",
        "avocat\tlawyer\t0.9\tNOUN\tAvocat (métier)\tmachine\tavocats, avocate\tL'avocat plaide.",
        "avocat\tbarrister\t0.5\tNOUN\tAvocat (métier)\taccepted\tavocats, avocate\t",
        "avocat\tavocado\t0.7\tNOUN\tAvocat (fruit)\tlisted\tavocats, avocate\t",
    ]
    assert [line.split("\t")[0] for line in lines[-4:]] == [f"'{word}" for word in FORMULAS]


@pytest.mark.parametrize("extension", [".tsv", ".csv", ".xlsx"])
def test_our_readers_get_the_words_back_without_their_guards(written, extension):
    assert read_pairs(written(extension), "fr", "en")[-4:] == [(word, word) for word in FORMULAS]


def test_jsonl_has_evidence_and_sources(written):
    record = json.loads(written(".jsonl").read_text(encoding="utf-8").splitlines()[1])
    assert (record["target"], record["evidence"], record["forms"]) == (
        "barrister",
        {"verdict": 1},
        ["avocats", "avocate"],
    )
    assert record["sources"] == ["French Wikipedia (CC BY-SA 4.0)", "mine (licence not stated)"]


def test_csv_is_marked_as_utf8_and_has_no_formula(written):
    text = written(".csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeffsource,target,score")
    assert [row[:2] for row in csv.reader(text.splitlines())][-4:] == [[f"'{w}", f"'{w}"] for w in FORMULAS]


@given(st.text("'=+-@ a"))
def test_a_guarded_cell_comes_back_as_it_was(text):
    assert unguarded(guarded(text)) == text
    assert not guarded(text).lstrip().startswith(tuple("=+-@"))


def test_openpyxl_reads_text_as_text_and_scores_as_numbers(written):
    book = openpyxl.load_workbook(written(".xlsx"))
    rows = list(book["Pairs"].rows)
    assert [(row[0].value, row[0].data_type) for row in rows[-4:]] == [(word, "s") for word in FORMULAS]
    assert [cell.value for cell in rows[1][:3]] == ["avocat", "lawyer", 0.9]
    assert "French Wikipedia (CC BY-SA 4.0)" in book["About"]["A4"].value


@pytest.mark.skipif(not shutil.which("sdcv"), reason="sdcv is not installed")
@pytest.mark.parametrize(
    ("word", "headword", "start"),
    [
        ("avocats", "avocat", "1. noun: lawyer*, barrister [Avocat (métier)]"),
        ("Conseil juridique", "avocat", "1. noun: lawyer*"),
        ("yeux", "œil", "eye*\nForms: yeux"),
        ("œil", "œil", "eye*"),
        ("Zèbre", "Zèbre", MARKUP),
        ("@home", "@home", "@home*"),
    ],
)
def test_sdcv_finds_a_word_by_its_forms_and_redirects(written, tmp_path, word, headword, start):
    written(".ifo")
    command = ["sdcv", "-njex", "--utf8-input", "--utf8-output", "--data-dir", tmp_path, word]
    environment = {"HOME": str(tmp_path), "LC_ALL": "C.UTF-8"}
    out = subprocess.run(command, capture_output=True, check=True, timeout=20, env=environment).stdout
    (found,) = json.loads(out, strict=False)
    assert found["word"] == headword
    assert found["definition"].strip().startswith(start)


def test_stardict_names_its_sources_and_refuses_a_packed_leftover(written):
    path = written(".ifo")
    assert "French Wikipedia (CC BY-SA 4.0)" in path.read_text(encoding="utf-8")
    path.with_suffix(".dict.dz").touch()
    with pytest.raises(GraphtransError, match=r"fr-en\.dict\.dz"):
        written(".ifo")
    assert path.exists()


def test_translate_toolkit_reads_a_concept_for_each_sense(written):
    path = written(".tbx")
    units = tbxfile.parsefile(str(path)).units
    assert [(unit.source, [term.text for term in unit.get_target_terms()]) for unit in units[:4]] == [
        ("avocat", ["lawyer", "barrister"]),
        ("avocat", ["avocado"]),
        ("œil", ["eye"]),
        ("Zèbre", [MARKUP]),
    ]
    tree = etree.parse(path)
    assert tree.xpath("//termEntry[1]//termNote/text()") == ["noun", "preferredTerm-admn-sts"]
    assert "CC BY-SA 4.0" in tree.xpath("string(//sourceDesc)")


def test_tei_has_what_lex0_requires_and_marks_machine_made_pairs(written):
    tree = etree.parse(written(".tei"))

    def find(path):
        return tree.xpath(path, namespaces=TEI)

    assert find("/t:TEI/@type") == ["lex-0"]
    assert find("//t:langUsage/t:language/@role") == ["sourceLanguage", "targetLanguage"]
    assert "CC BY-SA 4.0" in find("string(//t:availability/t:licence)")
    assert find("//t:listBibl[@type='corpora']/t:biblStruct//t:title/text()") == ["French Wikipedia"]
    assert find("//t:entry[not(@xml:id and @xml:lang)] | //t:sense[not(@xml:id)]") == []
    assert find("//t:entry[1]/t:form[@type='inflected']/t:orth/text()") == ["avocats", "avocate"]
    assert find("//t:entry[1]/t:gramGrp/t:gram/@norm") == ["NOUN"]
    assert find("//t:entry[1]/t:sense/t:cit/@resp") == ["#machine", "#accepted", "#listed"]
    assert find("//t:respStmt/@xml:id") == ["machine", "listed", "accepted"]
    assert find("//t:entry[3]//t:cit//t:orth/text()") == [MARKUP]
