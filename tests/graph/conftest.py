"""One real Neo4j serves all these tests. Each test first loads the graph that it needs."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from graphtrans.api.handle import Handle
from graphtrans.api.neo4j import ServerStatus, neo4j_start, neo4j_stop
from graphtrans.graph import neo4j_java, neo4j_local
from graphtrans.graph.neo4j_address import known_password, read_address
from graphtrans.graph.neo4j_client import Client
from graphtrans.graph.schema import columns_of
from graphtrans.graph.tables import write_table


def pytest_collection_modifyitems(items):
    """Any of these may be the one that waits for the download, the demo and the server's start."""
    for item in items:
        if "server" in item.fixturenames:
            item.add_marker(pytest.mark.timeout(1200))


@dataclass
class Server:
    workspace: Path
    """A copy of the demo, whose own server this is."""
    status: ServerStatus

    def run(self, cypher):
        """As another user of the server would."""
        address = read_address(self.workspace)
        with Client(address, known_password(self.workspace, address)) as client, client.session() as session:
            return session.run(cypher).values()


@pytest.fixture(scope="session")
def release():
    """GRAPHTRANS_TEST_NEO4J=2026.08.1 puts a current release, without Browser, in place of ours."""
    with pytest.MonkeyPatch.context() as patch:
        if version := os.environ.get("GRAPHTRANS_TEST_NEO4J"):
            settings = neo4j_local._settings
            current = {
                "db.query.default_language": "CYPHER_25",
                "dbms.fleet_manager.enabled": "false",
                "server.fleet_discovery.enabled": "false",
            }
            patch.setattr(neo4j_local, "_settings", lambda *ports: settings(*ports) | current)
            patch.setattr(neo4j_java, "JARS", f"org.neo4j:neo4j:{version}")
            patch.setattr(neo4j_java, "SERVER", "org.neo4j.server.Neo4jCommunity")
        try:
            neo4j_java.java_command()
        except neo4j_java.DownloadError as error:
            pytest.skip(str(error))
        yield


@pytest.fixture(scope="session")
def server(release, demo, tmp_path_factory):
    workspace = tmp_path_factory.mktemp("neo4j") / "my démo [1], copied"
    shutil.copytree(demo, workspace)
    with Handle(workspace) as handle:
        try:
            yield Server(workspace, neo4j_start(handle))
        finally:
            neo4j_stop(handle)


@pytest.fixture
def on_neo4j(server):
    """The demo, open on Neo4j. Tests must not change this workspace."""
    with Handle(server.workspace, "neo4j") as handle:
        neo4j_start(handle)
        yield handle


@pytest.fixture
def remote(server, monkeypatch):
    """The server emptied, and its login in the environment, for a test's own workspace to connect to."""
    monkeypatch.setenv("NEO4J_PASSWORD", server.status.password_file.read_text(encoding="utf-8").strip())
    monkeypatch.delenv("NEO4J_USERNAME", raising=False)
    monkeypatch.delenv("NEO4J_DATABASE", raising=False)
    server.run("MATCH (n) DETACH DELETE n")
    yield server
    server.run("MATCH (n) DETACH DELETE n")


@pytest.fixture
def handle(tmp_path):
    """The empty workspace that `cli` works on."""
    with Handle(tmp_path / "workspace") as handle:
        yield handle


@pytest.fixture
def add_part():
    """Adds or replaces a part whose terms are joined, each to the next, by edges of one table."""

    def add(handle, name, words, table="TRANSLATES", uses=0):
        import polars as pl

        ids = [f"nl:{word}" for word in words]
        tables = {
            "Term": {"id": ids, "lang": "nl", "text": list(words), "uses": uses},
            table: {"start": ids[:-1], "end": ids[1:]},
        }
        with handle.change() as change:
            folder = change.create(name, {"interwiki": {}})
            for label, columns in tables.items():
                blanks = {column: kind() for column, kind in columns_of(label).items()}
                write_table(folder, label, pl.LazyFrame(blanks | columns))

    return add
