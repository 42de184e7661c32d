"""However the tables are split and the index is put together, the graph is the same."""

import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import graphtrans
from graphtrans.graph import edge_order, index_build, index_plan, shards
from graphtrans.graph.schema import EDGES, NODES, TABLES, columns_of
from graphtrans.graph.tables import scan_table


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
    files = [file for file in (demo / "files").iterdir() if "wiki" in file.name]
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


@pytest.mark.parametrize("name", ["w[1]", "it's", "~é ж", "a=b"])
def test_a_workspace_may_have_any_name(demo, tmp_path, name):
    root = shutil.copytree(demo, tmp_path / name, ignore=shutil.ignore_patterns("*.lock", "index"))
    with graphtrans.open(root) as workspace:
        assert workspace.translate("slaap", source="nl", target="en", method="paths")[0].target == "sleep"
