"""However the tables are split and the index is put together, the graph is the same."""

import resource
import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from wikis import write_dump

import graphtrans
from graphtrans.graph import edge_order, embedded, index_build, index_plan, shards
from graphtrans.graph.schema import EDGES, NODES, TABLES, columns_of
from graphtrans.graph.tables import scan_table, write_table


def indexed(workspace, table):
    if table in NODES:
        pattern, ends = f"(x:{table})", []
    else:
        pattern, ends = f"(a)-[x:{table}]->(b)", ["a.id AS start", "b.id AS `end`"]
    own = [f"x.`{name}` AS `{name}`" for name in NODES.get(table) or EDGES[table].columns]
    rows = workspace.query(f"MATCH {pattern} RETURN {', '.join(ends + own)}").rows
    return pl.DataFrame(rows, schema=columns_of(table))


def assert_same_rows(one, other):
    assert_frame_equal(*(rows.sort(pl.exclude(pl.Float64)) for rows in (one, other)))


def assert_index_matches_tables(workspace):
    for table in TABLES:
        assert_same_rows(indexed(workspace, table), scan_table(workspace.snapshot, table).collect())


@pytest.fixture
def statements(monkeypatch):
    """What LadybugDB is told to do."""
    told, write = [], index_build._write

    def listening(root, path, plan):
        plan = list(plan)
        told.extend(cypher for session in plan for cypher, _ in session.statements)
        write(root, path, iter(plan))

    monkeypatch.setattr(index_build, "_write", listening)
    return told


def copied(statements):
    return [cypher.split()[1] for cypher in statements if cypher.startswith("COPY")]


def test_the_way_of_a_large_wiki_gives_the_same_graph(demo, tmp_path, monkeypatch, statements):
    files = demo / "files" / "wikipedia"
    with graphtrans.open(tmp_path / "whole") as whole, graphtrans.open(tmp_path / "split") as split:
        whole.load(files)
        statements.clear()
        monkeypatch.setattr(shards, "SHARD_ROWS", 300)
        monkeypatch.setattr(index_plan, "MANY_NODES", 700)
        monkeypatch.setattr(index_plan, "_FEW_ROWS", 700)
        monkeypatch.setattr(edge_order, "STARTS_A_BLOCK", 500)
        monkeypatch.setattr(edge_order, "ENDS_A_BLOCK", 500)
        split.load(files)
        assert len(list(split.snapshot.folder("wikis").glob("graph/Article/nl *"))) > 1
        assert copied(statements).count("Term") > 1
        assert any("INTERWIKI/shard=" in cypher for cypher in statements)
        assert split.snapshot.meta("wikis") == whole.snapshot.meta("wikis")
        for table in ("Term", "Article", "ANCHOR", "INTERWIKI", "TRANSLATES"):
            rows = indexed(split, table)
            assert len(rows)
            assert_same_rows(rows, indexed(whole, table))
        assert not list(split.path.rglob(".partial*")) and not list(split.path.rglob("shards*"))


def test_a_further_dictionary_leaves_the_wikis_rows_in_the_index(demo_copy, tmp_path, statements):
    with graphtrans.open(demo_copy) as workspace:
        for name, pair in (
            ("en-hu.tsv", "zebra crossing\tgyalogátkelő"),
            ("hu-ro.tsv", "gyalogátkelő\ttrecere"),
        ):
            (tmp_path / name).write_text(pair, encoding="utf-8")
            workspace.load(tmp_path / name)
            assert_index_matches_tables(workspace)
        assert "TRANSLATES" in copied(statements)
        assert not {"Article", "ANCHOR", "INTERWIKI"} & set(copied(statements))
        workspace.unload("hu-ro.tsv")
        assert_index_matches_tables(workspace)
        assert "ro:trecere" not in indexed(workspace, "Term")["id"]


def test_so_does_unloading_one_that_added_no_term(demo_copy, tmp_path, statements):
    (tmp_path / "nl-en.tsv").write_text("slaap\tsleep", encoding="utf-8")
    with graphtrans.open(demo_copy) as workspace:
        workspace.load(tmp_path / "nl-en.tsv")
        workspace.unload("nl-en.tsv")
        assert set(copied(statements)) <= {"TRANSLATES", "INFERRED"}
        assert_index_matches_tables(workspace)


def test_a_term_that_another_part_takes_over_is_indexed_anew(demo_copy):
    term = {"id": "hu:xyz", "lang": "hu", "text": "xyz", "links": 0}
    with graphtrans.open(demo_copy) as workspace:
        for part, uses in (("second", 2), ("first", 1)):
            with workspace.change() as change:
                write_table(change.create(part), "Term", pl.LazyFrame([term | {"uses": uses}]))
            assert indexed(workspace, "Term").filter(id="hu:xyz")["uses"].item() == uses


def test_an_index_that_could_not_be_written_whole_is_not_used(demo_copy, monkeypatch):
    write, limits = index_build._write, resource.getrlimit(resource.RLIMIT_FSIZE)

    def on_a_full_disk(*arguments):
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
        try:
            write(*arguments)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    monkeypatch.setattr(index_build, "_write", on_a_full_disk)
    with graphtrans.open(demo_copy) as workspace:
        with pytest.raises(graphtrans.GraphtransError, match="takes no more"), workspace.change() as change:
            change.remove("inferred/de-hu")
        assert len(indexed(workspace, "INFERRED"))
        assert_index_matches_tables(workspace)


def test_a_query_that_needs_more_memory_gets_it_though_a_writer_has_been(demo_copy, monkeypatch):
    monkeypatch.setattr(embedded, "_POOL_BYTES", 2**25)
    with graphtrans.open(demo_copy) as reader, graphtrans.open(demo_copy) as writer:
        graph = reader.graph
        with writer.change() as change:
            change.remove("inferred/de-hu")
        pairs = graph.read("MATCH (a:Term), (b:Term) RETURN count(DISTINCT a.id + ' ' + b.id) AS n", {})
        assert pairs.rows == [{"n": len(indexed(writer, "Term")) ** 2}]
        assert graph._pool_bytes == 0


def test_a_wiki_that_is_alone_is_indexed_by_the_first_query(tmp_path, statements):
    with graphtrans.open(tmp_path / "alone") as workspace:
        workspace.load(write_dump(tmp_path / "nl.xml", "nl", {"Kat": "[[poes]]"}))
        assert statements == []
        assert_index_matches_tables(workspace)


@pytest.mark.parametrize("name", ["w[1]", "it's", "~é ж", "a=b"])
def test_a_workspace_may_have_any_name(demo, tmp_path, name):
    root = shutil.copytree(demo, tmp_path / name, ignore=shutil.ignore_patterns("*.lock", "index"))
    with graphtrans.open(root) as workspace:
        assert workspace.translate("slaap", source="nl", target="en", method="paths")[0].target == "sleep"


def test_redirects_are_followed_across_shards(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_ROWS", 3)
    pages = {
        "A": "-> B",
        "B": "-> C#Part",
        "C": "-> D",
        "D": "[[a]] [[b]] [[d]] [[lus]] [[e]]",
        "Lus": "-> Lus",
    }
    with graphtrans.open(tmp_path / "workspace") as workspace:
        workspace.load(write_dump(tmp_path / "nl.xml", "nl", pages))
        anchors = indexed(workspace, "ANCHOR").select("start", "end").sort("start")
        assert anchors.rows() == [("nl:a", "nl:D"), ("nl:b", "nl:D"), ("nl:d", "nl:D"), ("nl:e", "nl:E")]
