"""Each limit at its edge. benchmarks/limits.py tries them on every kind of file, at their real size."""

import gzip
import zipfile

import polars as pl
import pytest
import xlsxwriter

from graphtrans_loaders import grids, workbooks
from graphtrans_loaders.dictionaries import xml_stream
from graphtrans_loaders.dictionaries.inputs import read_dictionary, recognise
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import blocks
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.sheets import read_pairs, read_words

HUND = '<cit type="trans"><quote>Hund</quote></cit>'


def loaded(path, text):
    path.write_text(text, encoding="utf-8", newline="")
    read_dictionary(recognise(path), path.parent / "out", Reporter())
    return pl.read_parquet(path.parent / "out" / "entries")


def tei(folder, content, headwords=1):
    entry = f"<entry><form>{'<orth>dog</orth>' * headwords}</form>{content}</entry>"
    return loaded(folder / "eng-deu.tei", f"<TEI><text><body>{entry}</body></text></TEI>")


def test_a_line_may_be_as_long_as_the_limit_and_no_longer(tmp_path):
    (path := tmp_path / "file").write_bytes(b"a\n" * 2**19 + b"x" * 2**20 + b"\nb\n")
    assert b"".join(blocks(path, b"\n", float, limit=2**20)) == path.read_bytes()
    with pytest.raises(InputError, match="longer than the limit"):
        list(blocks(path, b"\n", float, limit=2**20 - 1))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_SHEET_LINES", 20_000, "Split it"),
        ("MAX_SHEET_BYTES", 0, "Split it"),
        ("MAX_LINE_BYTES", 5, "line 1,"),
    ],
)
def test_a_packed_list_is_measured_unpacked(tmp_path, monkeypatch, end, limit, value, message):
    content = f"slaap{end}".encode() * 20_000
    (path := tmp_path / "words.gz").write_bytes(gzip.compress(content))
    monkeypatch.setattr(grids, limit, value or len(content))
    assert len(read_words(path)) == 20_000
    monkeypatch.setattr(grids, limit, (value or len(content)) - 1)
    with pytest.raises(InputError, match=message):
        read_words(path)


def test_a_long_list_with_the_line_ends_of_old_macs_is_recognised(tmp_path):
    assert len(loaded(tmp_path / "nl-en.tsv", "".join(f"hond{n}\tdog\r" for n in range(9000)))) == 9000


def workbook(path, far_cell):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["hond", "dog"])
        sheet.write("XFD1048576", far_cell, book.add_format({"bold": True}))
    return path


def test_a_workbook_may_be_formatted_to_its_far_corner_but_not_filled(tmp_path):
    assert read_pairs(workbook(tmp_path / "a.xlsx", None), "nl", "en") == [("hond", "dog")]
    with pytest.raises(InputError, match="column XFD and row 1,048,576"):
        read_pairs(workbook(tmp_path / "a.xlsx", "stray"), "nl", "en")


def test_a_cell_past_the_last_column_is_refused(tmp_path):
    """Found by fuzzing: the reader took more than four minutes over it."""
    with (
        zipfile.ZipFile(workbook(tmp_path / "a.xlsx", None)) as old,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'r="B1"', b'r="CNULL1"'))
    with pytest.raises(InputError, match="column CNULL"):
        read_pairs(tmp_path / "b.xlsx", "nl", "en")


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_SHEET_BYTES", 2**20)
    with zipfile.ZipFile(path := workbook(tmp_path / "a.xlsx", None), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2**20))
    with pytest.raises(InputError, match="unpacks to more than"):
        read_pairs(path, "nl", "en")


def test_a_gloss_past_the_xml_parsers_own_limit_is_read_and_cut(tmp_path):
    assert tei(tmp_path, f"{HUND}<def>{'x' * 11_000_000}</def>")["sense"].to_list() == ["x" * 1020]


def test_an_entry_of_many_small_elements_has_the_limit_of_a_line(tmp_path, monkeypatch):
    monkeypatch.setattr(xml_stream, "MAX_LINE_BYTES", 2**17)
    assert len(tei(tmp_path, HUND + "<hi/>\n" * 20_000)) == 1
    with pytest.raises(InputError, match="an entry longer than"):
        tei(tmp_path, HUND + "<hi/>\n" * 40_000)


def test_an_entry_may_have_a_hundred_headwords(tmp_path):
    assert len(tei(tmp_path, HUND, headwords=100)) == 1
    with pytest.raises(InputError, match="'dog' has 101 headwords"):
        tei(tmp_path, HUND, headwords=101)


def test_an_entry_that_is_nested_too_deep_is_named(tmp_path):
    with pytest.raises(InputError, match="nested"):
        tei(tmp_path, "<sense>" * 1500 + HUND + "</sense>" * 1500)
