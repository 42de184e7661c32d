import gzip
import json

import pytest
from wikis import write_dump, write_sitelinks, write_table

import graphtrans


@pytest.fixture
def workspace(tmp_path):
    with graphtrans.open(tmp_path / "workspace") as opened:
        yield opened


def links(workspace):
    cypher = "MATCH (t:Term) WHERE t.links > 0 RETURN t.text AS text, t.links AS links"
    return {row["text"]: row["links"] for row in workspace.query(cypher).rows}


def first(workspace, word, target="en"):
    return workspace.translate(word, source="nl", target=target)[0].target


def state(workspace):
    return (workspace.path / "manifest.json").read_bytes(), sorted((workspace.path / "parts").iterdir())


def test_loading_twice_changes_nothing_and_a_changed_file_replaces_its_rows(workspace, tmp_path):
    dump = write_dump(tmp_path / "nl.xml", "nl", {"A": "[[kat]] [[kat]]"})
    workspace.load(dump)
    before = state(workspace)
    assert workspace.load(dump) == []
    assert state(workspace) == before
    workspace.load(write_dump(dump, "nl", {"A": "[[hond]]"}))
    assert links(workspace) == {"hond": 1}
    assert len(state(workspace)[1]) == len(before[1])


def test_parts_add_up_and_a_later_date_replaces_them(workspace, tmp_path):
    old = [
        write_dump(tmp_path / f"nlwiki-20250101-pages-articles{n}.xml", "nl", {f"P{n}": "[[kat]]"}, n)
        for n in (1, 2)
    ]
    workspace.load(old)
    assert links(workspace) == {"kat": 2}
    workspace.load(write_dump(tmp_path / "nlwiki-20260101-pages-articles.xml", "nl", {"P": "[[hond]]"}, 7))
    workspace.load(old)
    assert links(workspace) == {"hond": 1}


def test_no_page_counts_twice(workspace, tmp_path):
    workspace.load(write_dump(tmp_path / "part.xml", "nl", {"A": "[[kat]]"}))
    workspace.load(write_dump(tmp_path / "whole.xml", "nl", {"A": "[[kat]]", "B": "[[hond]]"}))
    assert links(workspace) == {"kat": 1, "hond": 1}
    workspace.unload("part.xml")
    assert links(workspace) == {"kat": 1, "hond": 1}


def test_inputs_come_in_any_order(workspace, tmp_path):
    sitelinks = write_sitelinks(tmp_path / "items.sql", {"nl": "Kat", "en": "Cat", "de": "Katze"})
    workspace.load(sitelinks)
    workspace.load(write_dump(tmp_path / "nl.xml", "nl", {"A": "[[Kat|poes]]"}))
    workspace.load(write_dump(tmp_path / "en.xml", "en", {"A": "[[cat]]"}))
    assert first(workspace, "poes") == "cat"
    workspace.load(sitelinks, langs=["German"])
    assert first(workspace, "poes", "de") == "Katze"


def test_a_file_that_must_be_read_again_is_asked_for_by_name(workspace, tmp_path):
    sitelinks = write_sitelinks(tmp_path / "items.sql", {"nl": "Kat", "en": "Cat"})
    workspace.load([sitelinks, write_dump(tmp_path / "nl.xml", "nl", {"A": "[[kat]]"})])
    moved = sitelinks.rename(tmp_path / "moved.sql")
    english = write_dump(tmp_path / "en.xml", "en", {"A": "[[cat]]"})
    with pytest.raises(
        graphtrans.InputError, match=r"items\.sql has to be read again, because its rows for en"
    ):
        workspace.load(english)
    workspace.load([english, moved])
    assert first(workspace, "kat") == "cat"


def test_late_siteinfo_changes_how_the_dump_is_read(workspace, tmp_path):
    workspace.load(write_dump(tmp_path / "nl.xml", "nl", {"A": "[[kat]]ten [[Plaatje:X.jpg]]"}))
    assert links(workspace) == {"katten": 1, "plaatje:x.jpg": 1}
    general = {"wikiid": "nlwiki", "lang": "nl", "case": "first-letter", "linktrail": "/^([t]+)(.*)$/sDu"}
    site = {"general": general, "namespaces": {}, "namespacealiases": [{"id": 6, "alias": "Plaatje"}]}
    (tmp_path / "site.json").write_text(json.dumps({"query": site}), encoding="utf-8")
    workspace.load(tmp_path / "site.json")
    assert links(workspace) == {"katt": 1}


def test_sql_tables_give_titles_redirects_and_interwiki(workspace, tmp_path):
    def table(name, columns, *rows):
        return write_table(tmp_path / f"{name}.sql", "nlwiki", name, columns.split(), rows)

    workspace.load(
        [
            write_dump(tmp_path / "nl.xml", "nl", {"A": "[[poes]] [[bank]]"}),
            table(
                "page",
                "page_id page_namespace page_title page_is_redirect",
                (5, 0, "Poes", 1),
                (6, 0, "Tamme_kat", 0),
                (7, 0, "Bank", 0),
            ),
            table(
                "redirect",
                "rd_from rd_namespace rd_title rd_interwiki rd_fragment",
                (5, 0, "Tamme_kat", "", ""),
            ),
            table("page_props", "pp_page pp_propname pp_value", (7, "disambiguation", "")),
            table(
                "langlinks", "ll_from ll_lang ll_title", (6, "en", "Cat"), (7, "en", "Bank (disambiguation)")
            ),
        ],
        langs=["en"],
    )
    rows = workspace.translate(["poes", "bank"], source="nl", target="en")
    assert [(row.target, row.sense, row.paths[0]["interwiki"]) for row in rows] == [
        ("Cat", "Tamme kat", 1.0),
        ("Bank", "Bank", 0.3),
    ]


def test_a_dump_without_interwiki_loads_and_translate_names_the_missing_file(cli, tmp_path):
    done = cli("load", *(write_dump(tmp_path / f"{lang}.xml", lang, {"A": "[[b]]"}) for lang in ("nl", "en")))
    assert done.status == 0
    assert "No interwiki link joins en, nl" in done.err
    assert "nlwiki-latest-langlinks.sql.gz" in cli("translate", "b", "--from", "nl", "--to", "en").err


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda xml: gzip.compress(xml)[:-30], "cut short"),
        (lambda xml: xml[:-40], "cut short"),
        (lambda xml: b"<!DOCTYPE html><html><title>503</title></html>", "web page"),
        (lambda xml: xml.replace(b"en", b"qq"), "language"),
        (lambda xml: bytes(range(256)), "no dump"),
    ],
)
def test_bad_input_changes_nothing(workspace, cli, tmp_path, damage, cause):
    workspace.load(write_dump(tmp_path / "nl.xml", "nl", {"A": "[[kat]]"}))
    before = state(workspace)
    bad = write_dump(tmp_path / "bad.xml", "en", {"A": "[[cat]] " * 50})
    bad.write_bytes(damage(bad.read_bytes()))
    done = cli("load", write_dump(tmp_path / "de.xml", "de", {"A": "[[Katze]]"}), bad)
    assert done.status == 1
    assert "bad.xml" in done.err and cause in done.err and "Nothing was changed" in done.err
    assert state(workspace) == before


def test_a_failed_first_load_leaves_no_folder(workspace, tmp_path):
    dump = write_dump(tmp_path / "nl.xml", "nl", {"A": "[[kat]]"})
    dump.write_bytes(dump.read_bytes()[:-40])
    with pytest.raises(graphtrans.InputError):
        workspace.load(dump)
    assert not workspace.path.exists()


def test_lists_of_one_name_in_two_folders_are_both_kept(workspace, tmp_path):
    for folder, line in (("a", "kat\tcat\n"), ("b", "hond\tdog\n")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "nl-en.tsv").write_text(line, encoding="utf-8")
        workspace.load(tmp_path / folder)
    assert [first(workspace, word) for word in ("kat", "hond")] == ["cat", "dog"]
    workspace.unload("b/nl-en.tsv")
    assert [first(workspace, word) for word in ("kat", "hond")] == ["cat", ""]


def test_adding_a_dictionary_reads_no_dump(workspace, tmp_path):
    dump = write_dump(tmp_path / "nl.xml", "nl", {"A": "[[kat]]"})
    workspace.load(dump)
    dump.unlink()
    (tmp_path / "nl-en.tsv").write_text("kat\tcat\n", encoding="utf-8")
    workspace.load(tmp_path / "nl-en.tsv")
    assert (first(workspace, "kat"), links(workspace)) == ("cat", {"kat": 1})


def test_info_and_unload(cli, tmp_path):
    assert "Next: graphtrans load" in cli("info").err
    cli("load", write_dump(tmp_path / "nl.xml", "nl", {"A": "[[kat]]"}))
    assert [row[:2] for row in cli("info").rows] == [["nl.xml", "dump"], ["wikis", "wikis"]]
    assert "Did you mean nl.xml?" in cli("unload", "nl.xm").err
    assert cli("unload", "nl.xml").status == 0
    assert cli("info").rows == []


def word_list(path, text="kat\tcat\n"):
    path.write_text(text, encoding="utf-8")
    return path


def test_the_same_bytes_in_other_languages_are_another_list(workspace, tmp_path):
    lists = [word_list(tmp_path / name) for name in ("nl-en.tsv", "af-en.tsv")]
    assert len(workspace.load(lists)) == 2
    assert [workspace.translate("kat", source=lang, target="en")[0].target for lang in ("nl", "af")] == [
        "cat"
    ] * 2
    assert workspace.load(lists) == []


def test_a_list_is_read_anew_when_its_direction_is_corrected(workspace, tmp_path):
    workspace.load(word_list(tmp_path / "mine.tsv"), source="en", target="nl")
    workspace.load(tmp_path / "mine.tsv", source="nl", target="en")
    workspace.load(word_list(tmp_path / "en-nl.tsv", "hond\tdog\n"))
    workspace.load((tmp_path / "en-nl.tsv").rename(tmp_path / "nl-en.tsv"))
    assert [first(workspace, word) for word in ("kat", "cat", "hond", "dog")] == ["cat", "", "dog", ""]


def test_an_edited_copy_of_a_list_leaves_the_original_loaded(workspace, tmp_path):
    workspace.load([word_list(tmp_path / "nl-en.tsv"), word_list(tmp_path / "nl-en.csv")])
    workspace.load(word_list(tmp_path / "nl-en.csv", "hond,dog\n"))
    assert [first(workspace, word) for word in ("kat", "hond")] == ["cat", "dog"]
    workspace.load(word_list(tmp_path / "nl-en.csv"))
    assert [first(workspace, word) for word in ("kat", "hond")] == ["cat", ""]


def test_dumps_of_one_name_in_one_load_are_both_kept(workspace, tmp_path):
    for number, word in enumerate(("kat", "hond"), 1):
        (tmp_path / word).mkdir()
        write_dump(tmp_path / word / "pages.xml", "nl", {word: f"[[{word}]]"}, number)
    workspace.load([tmp_path / "kat", tmp_path / "hond"])
    assert links(workspace) == {"kat": 1, "hond": 1}


def test_a_newer_table_keeps_the_languages_that_were_added(workspace, tmp_path):
    workspace.load(write_dump(tmp_path / "nl.xml", "nl", {"A": "[[kat]]"}))
    workspace.load(write_sitelinks(tmp_path / "items-20250101.sql", {"nl": "Kat", "en": "Cat"}), langs="en")
    workspace.load(write_sitelinks(tmp_path / "items-20260101.sql", {"nl": "Kat", "en": "House cat"}))
    assert first(workspace, "kat") == "House cat"


def test_capitals_that_start_sentences_do_not_make_a_name(workspace, tmp_path):
    text = "[[Bloem]] " * 7 + "[[bloem]] " * 6 + "[[Liszt]] " * 7 + "[[liszt]]"
    workspace.load(write_dump(tmp_path / "nl.xml", "nl", {"A": text}))
    rows = workspace.query("MATCH ()-[a:ANCHOR]->() WHERE a.count > 0 RETURN a.spelling AS spelling").rows
    assert sorted(row["spelling"] for row in rows) == ["Liszt", "bloem"]


def test_a_dump_that_adds_nothing_says_so_and_info_sees_outdated_vectors(cli, demo_copy, tmp_path):
    dated = demo_copy / "files" / "wikipedia" / "nlwiki-20260101-pages-articles.xml"
    latest = tmp_path / "nlwiki-latest-pages-articles.xml"
    latest.write_bytes(dated.read_bytes().replace(b"[[Slaap (rust)", b"[[Slaap (anatomie)"))
    assert f"run `graphtrans unload {dated.name}`" in cli("load", latest, workspace=demo_copy).err
    done = cli("info", workspace=demo_copy)
    assert [row[0] for row in done.rows if row[1] == "vectors" and row[2].startswith("stale")] == [
        "vectors/nl"
    ]
    assert "Next: graphtrans embed nl" in done.err
