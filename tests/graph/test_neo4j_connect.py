"""Any server, over Bolt: what is loaded, what is left alone, and when it may answer."""

import shutil
import sys

import pytest

from graphtrans.api.handle import Handle
from graphtrans.api.neo4j import neo4j_connect
from graphtrans.graph.neo4j_address import read_address
from graphtrans.graph.neo4j_batches import removal
from graphtrans.graph.neo4j_client import open_client
from graphtrans.graph.neo4j_load import Load
from graphtrans_loaders.errors import GraphtransError

TERMS = "MATCH (t:Term) RETURN t.text AS text, t.uses AS uses ORDER BY text"
EDGES = "MATCH (s:Term)-[:TRANSLATES]->(t:Term) RETURN s.text AS a, t.text AS b ORDER BY a, b"


@pytest.fixture
def connected(remote, handle, add_part):
    add_part(handle, "wikis", "abc", uses=7)
    neo4j_connect(handle, remote.status.uri)
    return handle


def answers(handle, cypher):
    handle.close()
    assert handle.graph.name == "neo4j", handle.reporter.notes
    return ["".join(map(str, row.values())) for row in handle.graph.read(cypher, {}).rows]


def test_changes_reach_the_server_and_touch_nothing_else(connected, remote, add_part):
    # A property of our own survives only on rows that are not loaded again.
    remote.run("MATCH (t:Term) SET t.seen = 1 WITH t MATCH (t)-[e]->() SET e.seen = 1")
    add_part(connected, "second", "cde", uses=2)
    assert answers(connected, TERMS) == ["a7", "b7", "c7", "d2", "e2"]
    add_part(connected, "third", "ef", uses=3)
    add_part(connected, "second", "cx", uses=4)
    assert answers(connected, TERMS) == ["a7", "b7", "c7", "e3", "f3", "x4"]
    assert answers(connected, EDGES) == ["ab", "bc", "cx", "ef"]
    assert remote.run("MATCH (t {seen: 1}) RETURN count(t), COUNT { ()-[{seen: 1}]->() }") == [[3, 2]]

    with connected.change() as change:
        change.remove("wikis")
    assert answers(connected, TERMS) == ["c4", "e3", "f3", "x4"]
    assert answers(connected, EDGES) == ["cx", "ef"]


def test_load_and_unload(cli, remote, tmp_path):
    for name, pair in (("nl-en.tsv", "slaap\tsleep"), ("nl-de.tsv", "slaap\tSchlaf")):
        (tmp_path / name).write_text(pair + "\n", encoding="utf-8")
    terms = "MATCH (t:Term) RETURN t.id ORDER BY t.id"
    cli("load", tmp_path / "nl-en.tsv")
    assert "up to date: 2 nodes, 2 edges" in cli("neo4j", "connect", remote.status.uri).out
    cli("load", tmp_path / "nl-de.tsv")
    assert remote.run(terms) == [["de:schlaf"], ["en:sleep"], ["nl:slaap"]]
    cli("unload", "nl-en.tsv")
    assert cli("--engine", "neo4j", "query", terms).rows == [["de:schlaf"], ["nl:slaap"]]
    cli("unload", "nl-de.tsv")
    assert remote.run(terms) == []
    assert cli("neo4j", "disconnect").out == f"Disconnected from {remote.status.uri}.\n"
    assert "embedded" in cli("neo4j", "status").out


def test_a_stale_graph_never_answers(cli, connected, remote, add_part):
    add_part(Handle(connected.path, "embedded"), "wikis", "xy")
    outcome = cli("query", EDGES)
    assert outcome.rows == [["x", "y"]]
    assert f"is stale. Run `graphtrans neo4j connect {remote.status.uri}`" in outcome.err
    assert cli("--engine", "neo4j", "query", EDGES).status == 1
    assert "stale: 3 nodes" in cli("neo4j", "status").out
    cli("neo4j", "connect", remote.status.uri)
    assert answers(connected, EDGES) == ["xy"]


@pytest.mark.parametrize(
    "edit",
    [
        "MATCH (t:Term {text: 'a'}) DETACH DELETE t",
        "MATCH (:Term {text: 'a'})-[e]->() DELETE e",
        "MATCH (a)-[e]->(b) CREATE (a)-[copy:TRANSLATES]->(b) SET copy = properties(e)",
    ],
)
def test_a_graph_that_was_edited_is_noticed_and_mended(cli, connected, remote, edit):
    remote.run(edit)
    assert "is altered" in cli("query", EDGES).err
    cli("neo4j", "connect", remote.status.uri)
    assert answers(connected, EDGES) == ["ab", "bc"]


def test_a_reader_keeps_its_state_while_a_writer_moves_on(connected, add_part):
    graph = connected.graph
    with Handle(connected.path) as writer:
        add_part(writer, "wikis", "xy")
    assert (graph.name, graph.rows("articles", ["nl:a"]), graph.name) == ("neo4j", [], "embedded")
    assert graph.read(EDGES, {}).rows == [{"a": "a", "b": "b"}, {"a": "b", "b": "c"}]


def test_the_demo_is_replaced_only_on_request(cli, remote, handle, add_part, demo, tmp_path):
    remote.run("CREATE (:Person {name: 'Ada'})-[:TRANSLATES]->(:Book {name: 'Notes'})")
    other = shutil.copytree(demo, tmp_path / "demo")
    assert cli("neo4j", "connect", remote.status.uri, workspace=other).status == 0
    add_part(handle, "wikis", "ab")

    refused = cli("neo4j", "connect", remote.status.uri)
    assert (refused.status, "--replace" in refused.err) == (1, True)
    assert "embedded" in cli("neo4j", "status").out
    assert "up to date" in cli("neo4j", "status", workspace=other).out

    assert cli("neo4j", "connect", remote.status.uri, "--replace").status == 0
    everything = "MATCH (a)-->(b) RETURN a.name, b.name, COUNT { () } ORDER BY a.name"
    assert remote.run(everything) == [["Ada", "Notes", 5], ["a", "b", 5]]
    outcome = cli("query", "articles", "--param", "term=nl:bank", workspace=other)
    assert outcome.rows
    assert "another workspace's" in outcome.err


@pytest.mark.parametrize("loaded", [False, True])
def test_another_programs_terms_are_never_mixed_with(cli, remote, handle, add_part, loaded):
    add_part(handle, "wikis", "ab")
    if loaded:
        neo4j_connect(handle, remote.status.uri)
    remote.run("CREATE (:Term {id: 'GO:0008150'})")
    before = remote.run("MATCH (n) RETURN properties(n)")
    outcome = cli("neo4j", "connect", remote.status.uri, "--replace")
    assert (outcome.status, "Term nodes (1) that graphtrans did not make" in outcome.err) == (1, True)
    assert remote.run("MATCH (n) RETURN properties(n)") == before


def test_a_users_edges_on_our_nodes_are_never_deleted(connected, remote, add_part):
    remote.run("MATCH (t:Term {text: 'a'}) CREATE (:Person)-[:LIKES]->(t)")
    add_part(connected, "wikis", "ax")
    assert answers(connected, EDGES) == ["ax"]
    add_part(connected, "wikis", "xy")
    assert "edges that graphtrans did not make" in connected.reporter.notes[-1]
    assert connected.graph.name == "embedded"
    assert remote.run("MATCH (:Person)-[:LIKES]->(t) RETURN t.text") == [["a"]]


def test_of_two_loaders_the_second_gives_way(connected, remote, add_part, monkeypatch):
    add_part(Handle(connected.path, "embedded"), "wikis", "xy")
    run = Load.run

    def overtaken(load, reporter):
        run(Load(load._client, connected.snapshot), reporter)
        run(load, reporter)

    monkeypatch.setattr(Load, "run", overtaken)
    with pytest.raises(GraphtransError, match="Another graphtrans is loading"):
        neo4j_connect(connected, remote.status.uri)
    assert answers(connected, EDGES) == ["xy"]


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Note)",
        "MATCH (t:Term) SET t.uses = 0",
        "MATCH (t:Term) CALL (t) { DETACH DELETE t } RETURN 1",
        "RETURN 1; MATCH (t) DETACH DELETE t",
        "PROFILE CREATE (:Note)",
        "DROP CONSTRAINT graphtrans_term",
        "CREATE USER ada SET PASSWORD 'abcdefgh'",
        "LOAD CSV FROM 'file:///words.csv' AS line RETURN line",
        "CALL dbms.listConfig()",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
    ],
)
def test_query_only_reads_the_graph(cli, connected, remote, cypher):
    outcome = cli("query", cypher)
    assert (outcome.status, outcome.out) == (1, "")
    assert "words.csv" not in outcome.err  # it was refused, not tried
    assert answers(connected, TERMS) == ["a7", "b7", "c7"]
    assert remote.run("MATCH (n:Note) RETURN n") == []


def test_query_may_ask_for_the_schema(cli, connected):
    assert ["Term"] in cli("query", "CALL db.labels()").rows


def test_the_password_is_asked_for_and_never_saved(cli, remote, handle, add_part, monkeypatch):
    pexpect = pytest.importorskip("pexpect")
    add_part(handle, "wikis", "ab")
    password = remote.status.password_file.read_text(encoding="utf-8").strip()
    monkeypatch.setenv("NEO4J_PASSWORD", "not the password")
    wrong = cli("neo4j", "connect", remote.status.uri)
    assert (wrong.status, "refused the login of neo4j. Set NEO4J_PASSWORD" in wrong.err) == (1, True)

    monkeypatch.delenv("NEO4J_PASSWORD")
    arguments = ["-m", "graphtrans", "--workspace", str(handle.path), "neo4j", "connect", remote.status.uri]
    terminal = pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=120)
    terminal.expect("Password of neo4j: ")
    terminal.sendline(password)
    shown = terminal.read()
    assert ("up to date" in shown, password in shown) == (True, False)
    assert not [
        path for path in handle.path.rglob("*") if path.is_file() and password.encode() in path.read_bytes()
    ]
    assert "Set NEO4J_PASSWORD" in cli("query", TERMS).err


def test_an_unknown_database_is_named(cli, remote, handle, add_part, monkeypatch):
    add_part(handle, "wikis", "ab")
    monkeypatch.setenv("NEO4J_DATABASE", "lexicon")
    outcome = cli("neo4j", "connect", remote.status.uri)
    assert (outcome.status, "lexicon" in outcome.err) == (1, True)


@pytest.mark.parametrize(
    "uri", ["http://127.0.0.1:1", "bolt://neo4j:secret@127.0.0.1:1", "bolt://127.0.0.1:secret", "bolt://", ""]
)
def test_a_bad_address_is_refused_unrepeated(cli, uri):
    outcome = cli("neo4j", "connect", uri)
    assert (outcome.status, "secret" in outcome.err) == (2, False)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["neo4j", "start"], 1, "holds no graph yet"),
        (["neo4j", "dump", "never-written"], 1, "holds no graph yet"),
        (["neo4j", "stop"], 0, "runs no Neo4j"),
        (["neo4j", "disconnect"], 0, "was not connected"),
        (["--engine", "neo4j", "query", "RETURN 1"], 1, "has no Neo4j"),
        (["browse"], 1, "has no terms"),
    ],
)
def test_an_empty_workspace_stays_empty(cli, handle, arguments, status, message):
    outcome = cli(*arguments)
    assert (outcome.status, message in outcome.out + outcome.err) == (status, True)
    assert not handle.path.exists()


@pytest.mark.parametrize("table", ["Term", "ANCHOR", "INTERWIKI"])
def test_the_server_removes_rows_without_first_holding_them_all(connected, table):
    address = read_address(connected.path)
    with open_client(connected.path, address, connected.reporter) as client, client.session() as session:
        plan = str(session.run(f"EXPLAIN {removal(table)}", key=1).consume().plan)
    assert ("Delete" in plan, "Eager" in plan) == (True, False)
