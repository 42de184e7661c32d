import bz2
import gzip
import json
from dataclasses import astuple
from xml.sax.saxutils import escape

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.wiki.inputs import read_wiki_file, recognise
from graphtrans_loaders.wiki.pages import Header, parse_pages
from graphtrans_loaders.wiki.sql import parse_rows


def header(about="<dbname>nlwiki</dbname>"):
    namespaces = '<namespaces><namespace key="0" /><namespace key="100">Lijst</namespace></namespaces>'
    root = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
    return f"{root}\n<siteinfo>{about}{namespaces}</siteinfo>\n"


def page(number, title, text, fields="<ns>0</ns>", redirect=""):
    revision = f'<revision><id>9</id><text xml:space="preserve">{escape(text)}</text></revision>'
    return f"<page><title>{escape(title)}</title>{fields}<id>{number}</id>{redirect}{revision}</page>\n"


def dump(*pages, **about):
    return header(**about) + "".join(pages) + "</mediawiki>\n"


def sql(table, columns, values):
    create = f"CREATE TABLE `{table}` (\n" + "".join(f"  `{name}` blob,\n" for name in columns.split())
    return f"-- Host: db1    Database: nlwiki\n{create}  KEY (`a`)\n);\nINSERT INTO `{table}` VALUES{values}"


def langlinks(values):
    return sql("langlinks", "ll_from ll_lang ll_title", values)


THREE = [page(1, "Een", "[[a]]"), page(2, "Twee", "[[b]]"), page(3, "Drie", "[[c]]")]


@pytest.fixture
def save(tmp_path):
    def write(content, name="file"):
        data = content if isinstance(content, bytes) else content.encode(errors="surrogateescape")
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


@pytest.fixture
def load(save, tmp_path_factory):
    """The rows of each table, and the counts."""

    def read(content, **options):
        out = tmp_path_factory.mktemp("out")
        counts = read_wiki_file(recognise(save(content)), out, Reporter(), **options)
        return {table.name: pl.read_parquet(table).rows() for table in out.iterdir()} | {"counts": counts}

    return read


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("dewiki-20260101.txt", dump(), ("dump", "nlwiki", "nl", "20260101")),
        ("x-2026-02-01-p1p9", "\ufeff<!-- a -->" + dump(), ("dump", "nlwiki", "nl", "20260201")),
        (
            "x",
            dump(about="<base>http://zh-yue.wikipedia.org/wiki/A</base>"),
            ("dump", "zh_yuewiki", "yue", ""),
        ),
        ("frwiki-latest.xml", dump(about=""), ("dump", "frwiki", "fr", "")),
        ("x", langlinks(" (1,'en','A');"), ("langlinks", "nlwiki", "nl", "")),
        ("x", '[\n{"type":"item","id":"Q1"}\n]', ("wikidata", "wikidatawiki", "", "")),
        ("x", dump(about="<dbname>enwiktionary</dbname>"), None),
        ("x", "<TEI></TEI>", None),
        ("x", '{"word": "dog"}', None),
        ("nlwiki-pages.xml", "", None),
    ],
)
def test_a_file_is_known_by_its_content(save, name, content, expected):
    found = recognise(save(content, name))
    assert (found and astuple(found)[1:]) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<!DOCTYPE html>\n<html><title>404 Not Found</title>", 'web page \\("404 Not Found"\\)'),
        ('<!DOCTYPE mediawiki [<!ENTITY a "b">]>' + dump(), "DOCTYPE that defines entities"),
        (dump(about="<dbname>qqwiki</dbname>"), "qqwiki, which is not the Wikipedia of a language"),
        (dump(about="<dbname>commonswiki</dbname>"), "commonswiki, which is not"),
        (dump(about="<dbname>nlwikibooks</dbname>"), "nlwikibooks, which is not"),
        (dump(about=""), "does not say which wiki"),
        (sql("pagelinks", "pl_from", " (1);"), "`pagelinks`, which graphtrans does not use"),
        ('{"batchcomplete": true, "query": {"gen', "not whole site information"),
        (header()[:80], "ends in its header"),
        (header(), "ends before its first page"),
        (header() + THREE[0], 'ends after the page "Een"'),
        (header() + THREE[0] + THREE[1][:60], 'ends in the middle of the page "Twee"'),
        (bz2.compress(header().encode()) + bz2.compress(THREE[0].encode()), 'ends after the page "Een"'),
        (gzip.compress(dump(*THREE).encode())[:-4], "cut short"),
        (dump(THREE[0], THREE[1].replace("[[b]]", "<b>")), 'broken XML in the page "Twee"'),
        (dump(page("x", "Een", "")), 'broken XML in the page "Een"'),
        (langlinks(" (1,'en','A'),(2,'en','B"), "ends in the middle of its rows"),
        (langlinks("\n(1,'en','A'),\n"), "ends in the middle of its rows"),
        (langlinks(" (1,'en','A),(2,'en','B');\n"), "not a sound `langlinks` table"),
        (langlinks(" (1,'en','A'),(2,'en');\n"), "not a sound `langlinks` table"),
        (langlinks(" ('x','en','A');\n"), "not a sound `langlinks` table"),
        ('[\n{"type":"item","id":"Q1"},\n', "ends in the middle of its entities"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "archive",
)
def test_a_bad_file_is_named_with_the_cause(load, content, message):
    with pytest.raises(InputError, match=f"file.* {message}"):
        load(content)


def test_a_page_past_the_limit_is_refused(load):
    with pytest.raises(InputError, match='"Lang" is longer than the limit of 32 MiB'):
        load(dump(THREE[0], page(2, "Lang", "x" * (32 * 2**20 + 1))))


def test_pages_and_redirects_in_old_and_new_schemas(load):
    tables = load(
        dump(
            page(1, "A & B", "[[Lijst:x]] [[y]]"),
            page(2, "New", "#DOORVERWIJZING [[a & B#Kop]]", redirect='<redirect title="A &amp; B" />'),
            page(3, "Old", "#DOORVERWIJZING [[a_b]] [[z]]", fields="", redirect="<redirect />"),
            page(4, "Older", "#redirect: [[c]]", fields=""),
            page(5, "Lijst:Old", "[[z]]", fields=""),
            page(6, "Overleg:New", "[[z]]", fields="<ns>1</ns>"),
            page(7, "Away", "#REDIRECT [[Lijst:x]]", redirect='<redirect title="Lijst:X" />'),
            page(8, "History", "[[z]]").replace("</page>", "<revision><text/></revision></page>"),
        )
    )
    assert [row[:4] for row in tables["pages"]] == [
        (1, "A & B", None, False),
        (2, "New", "A & B", True),
        (3, "Old", "A b", False),
        (4, "Older", "C", False),
        (8, "History", None, False),
    ]
    assert tables["anchors"] == [("y", "y", "Y", 1, 1)]
    assert (tables["counts"]["pages"], tables["counts"]["redirects"]) == (2, 3)


@given(st.text("aé<>&\"';#lt \n"), st.sampled_from(["<text ", "<text\n"]))
def test_text_comes_back_from_both_xml_readers(text, tag):
    xml = page(1, text, text).replace("<text ", tag).rstrip().encode()
    pages, _ = parse_pages(xml, None, Header("", "", "", "", {}))
    assert pages.rows() == [(1, 0, text, None, text)]


def test_a_page_with_broken_utf8_is_skipped_and_counted(load):
    tables = load(dump(THREE[0], page(2, "Twee", "caf\udce9"), THREE[2]))
    assert [row[0] for row in tables["pages"]] == [1, 3]
    assert tables["counts"]["broken_utf8"] == 1


def test_pages_that_were_read_before_are_skipped(load):
    assert load(dump(*THREE), skip_pages=pl.Series([7, 3, 1]))["anchors"] == [("b", "b", "B", 1, 1)]
    assert load(dump(*THREE), skip_pages=pl.Series([1, 2, 3])).keys() == {"counts"}


def test_a_sample_may_come_from_a_cut_file(load):
    cut = b"".join(bz2.compress(part.encode()) for part in [header(), *THREE])[:-30]
    assert [row[1] for row in load(cut, max_pages=2)["pages"]] == ["Een", "Twee"]
    assert [row[1] for row in load(cut, max_pages=1)["pages"]] == ["Een"]
    with pytest.raises(InputError, match="cut short"):
        load(cut, max_pages=3)


@pytest.mark.parametrize(("name", "alias"), [("*", "*"), ("name", "alias")])
def test_siteinfo_overrules_the_rules_for_the_language(load, save, tmp_path, name, alias):
    query = {
        "general": {"wikiid": "nlwiki", "case": "case-sensitive", "linktrail": r"/^([\x{0078}]+)(.*)$/sDu"},
        "namespaces": {"0": {"id": 0, name: ""}, "6": {"id": 6, name: "Plaat"}},
        "namespacealiases": [{"id": 6, alias: "Foto"}],
    }
    read_wiki_file(recognise(save(json.dumps({"query": query}))), tmp_path / "site", Reporter())
    content = dump(page(1, "A", "[[Plaat:a]] [[foto:b]] [[c]]xy"))
    assert load(content, siteinfo=tmp_path / "site" / "siteinfo.json")["anchors"] == [("cx", "cx", "c", 1, 1)]


@pytest.mark.parametrize(("start", "comma"), [(" ", ","), ("\n", ",\n"), ("\r\n", ",\r\n")])
def test_both_sql_layouts(load, start, comma):
    rows = [
        r"(1,'en','It\'s ''a''),(\"b\" \\')",
        "(2,'nb','a_b#c')",
        "(3,'en','caf\udce9')",
        "(4,'en','Category:A')",
        "(5,'en','')",
        "(6,'de','A')",
    ]
    tables = load(langlinks(start + comma.join(rows) + ";\n"), languages={"en", "no"})
    assert tables["langlinks"] == [(1, "en", "It's 'a'),(\"b\" \\", False), (2, "no", "A b", True)]
    assert tables["counts"] == {"rows": 2, "broken_utf8": 1}


@given(st.lists(st.text("aé'\"\\(),; ", min_size=1), min_size=1))
def test_sql_strings_come_back(titles):
    quoted = [title.replace("\\", "\\\\").replace("'", "\\'") for title in titles]
    line = "INSERT INTO `t` VALUES " + ",".join(f"(1,'{title}')" for title in quoted) + ";\n"
    assert parse_rows(line.encode(), ["id", "title"])["title"].to_list() == titles


@pytest.mark.parametrize(
    ("table", "columns", "values", "expected"),
    [
        (
            "page",
            "page_id page_namespace page_title page_restrictions page_is_redirect",
            "(1,0,'A_b','',0),(2,0,'NULL',NULL,1),(3,1,'C','',0)",
            {"titles": [(1, "A b", False), (2, "NULL", True)]},
        ),
        (
            "redirect",
            "rd_from rd_namespace rd_title rd_interwiki rd_fragment",
            "(1,0,'A_b',NULL,NULL),(2,0,'C','','D'),(3,0,'E','fr',''),(4,14,'F','','')",
            {"redirects": [(1, "A b", False), (2, "C", True)]},
        ),
        ("redirect", "rd_from rd_namespace rd_title", "(1,0,'A')", {"redirects": [(1, "A", False)]}),
        (
            "page_props",
            "pp_page pp_propname pp_value",
            "(1,'disambiguation',''),(1,'wikibase_item','Q42'),(2,'templatedata','\udc8b\\0\\n\x1f')",
            {"disambiguations": [(1,)], "items": [(1, 42)]},
        ),
        (
            "wb_items_per_site",
            "ips_row_id ips_item_id ips_site_id ips_site_page",
            "(1,5,'zh_yuewiki','狗'),(2,5,'commonswiki','A'),(3,5,'enwikiquote','A'),"
            "(4,6,'frwiki','Modèle:A'),(5,7,'frwiki','Alien: Covenant')",
            {"sitelinks": [(5, "yue", "狗"), (7, "fr", "Alien: Covenant")]},
        ),
    ],
)
def test_the_other_tables(load, table, columns, values, expected):
    tables = load(sql(table, columns, f" {values};\n"))
    assert tables.pop("counts")["broken_utf8"] == 0
    assert tables == expected


def test_wikidata_json(load):
    titles = {"nlwiki": 'Café "{x}"', "dewiki": "Hund", "enwiki": "Template:A", "nlwikiquote": "A"}
    links = {site: {"site": site, "title": title, "badges": ["Q17"]} for site, title in titles.items()}
    entities = [
        {"type": "property", "id": "P1", "claims": {"P2": [{"value": {"id": "Q9"}}]}},
        {"type": "item", "id": "Q7", "labels": {"en": {"value": '"sitelinks":{}'}}, "sitelinks": links},
        {"type": "item", "id": "Q8", "sitelinks": []},
    ]
    content = "[\n" + ",\n".join(json.dumps(entity, separators=",:") for entity in entities) + "\n]\n"
    assert load(content, languages={"nl", "en"})["sitelinks"] == [(7, "nl", 'Café "{x}"')]


def test_every_real_file_loads_or_is_refused_for_a_true_reason(shared, tmp_path):
    outcomes = {}
    for folder in ("xml", "sql", "wikidata", "siteinfo"):
        for path in (shared / "formats" / folder).glob("*wiki-*" if folder != "wikidata" else "*"):
            if path.suffix == ".tsv":
                assert recognise(path) is None
            elif "truncated" in path.name:
                with pytest.raises(InputError, match="in the middle of the page"):
                    read_wiki_file(recognise(path), tmp_path / path.name, Reporter())
            else:
                counts = read_wiki_file(recognise(path), tmp_path / path.name, Reporter())
                outcomes[path.name] = counts.get("pages", counts.get("rows"))
    assert len(outcomes) == 20
    assert 0 not in outcomes.values()
    assert outcomes["enwiki-composers-inline-interwiki.xml.gz"] == 198
    assert outcomes["wikidatawiki-2026-wb_items_per_site-head.sql"] == 8
