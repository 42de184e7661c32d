"""The `neo4j` verbs: the workspace's own server, any other server, and files for the bulk importer."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from graphtrans.api.handle import Handle
from graphtrans.graph.neo4j_address import (
    USERNAME,
    Address,
    forget_address,
    given_passwords,
    managing,
    password_file,
    read_address,
    write_address,
)
from graphtrans.graph.schema import EDGES, NODES
from graphtrans.graph.tables import graph_parts
from graphtrans.workspace.scratch import PARTIAL
from graphtrans_loaders.errors import GraphtransError, UsageError

_MANY_ROWS = 20_000_000
_SCHEMES = [base + security for base in ("bolt", "neo4j") for security in ("", "+s", "+ssc")]


@dataclass(frozen=True)
class ServerStatus:
    uri: str
    database: str | None
    browser_url: str
    username: str
    password_file: Path | None
    """Only the workspace's own server has one."""
    version: str
    graph: str
    """`up to date`, or why the server may not answer: `stale`, `half loaded` and so on."""
    nodes: int
    edges: int

    @property
    def login(self) -> str:
        return self.username + (f", with the password in {self.password_file}" if self.password_file else "")


@dataclass(frozen=True)
class Dump:
    folder: Path
    command: list[str]
    """To be run in that folder, while the server is stopped."""


def neo4j_start(handle: Handle) -> ServerStatus:
    """Starts the workspace's own Neo4j, which answers from then on and runs until `neo4j_stop`."""
    from graphtrans.graph.neo4j_local import local_address, start_local

    _need_graph(handle)
    with managing(handle.path):
        was_running = local_address(handle.path)
        address = start_local(handle.snapshot, handle.reporter)
        if not was_running:
            _warm_up(handle)
    return server_status(handle, address)


def neo4j_stop(handle: Handle) -> bool:
    """Stops the workspace's own Neo4j, and tells whether it ran. Its data are kept for the next start."""
    from graphtrans.graph.neo4j_local import stop_local

    handle.close()
    if not handle.snapshot.manifest.generation:
        return False
    with managing(handle.path), handle.reporter.task("Stopping Neo4j"):
        address = read_address(handle.path)
        if address and address.local:
            forget_address(handle.path)
        return stop_local(handle.path)


def neo4j_status(handle: Handle) -> ServerStatus | None:
    """None if the workspace uses no server. A server that is down is an error."""
    address = read_address(handle.path)
    if not (address and address.local):
        _note_idle_server(handle)
    return server_status(handle, address) if address else None


def neo4j_connect(
    handle: Handle,
    uri: str,
    *,
    replace: bool = False,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> ServerStatus:
    """Loads the graph into any Neo4j 5.26 or later, or goes on doing so, and uses that server from then on.

    `replace` removes another workspace's graph from it. The other keywords default to NEO4J_USERNAME,
    NEO4J_PASSWORD and NEO4J_DATABASE. The password is never saved.
    """
    from graphtrans.graph.neo4j_client import open_client
    from graphtrans.graph.neo4j_load import Load

    address = Address(
        _bolt_uri(uri),
        username or os.environ.get("NEO4J_USERNAME") or USERNAME,
        database or os.environ.get("NEO4J_DATABASE") or None,
    )
    _need_graph(handle)
    if password:
        given_passwords[address] = password
    with managing(handle.path), open_client(handle.path, address, handle.reporter) as client:
        load = Load(client, handle.snapshot, replace)
        write_address(handle.path, address)
        if load.rows > _MANY_ROWS:
            handle.reporter.note(
                f"{load.rows:,} rows are to be sent. `graphtrans neo4j dump` is a faster way."
            )
        load.run(handle.reporter)
    _note_idle_server(handle)
    return server_status(handle, address)


def neo4j_disconnect(handle: Handle) -> str | None:
    """Goes back to the embedded engine, and gives the server's address. The server is left as it is."""
    handle.close()
    address = read_address(handle.path)
    if address is None:
        return None
    forget_address(handle.path)
    _note_idle_server(handle)
    return address.uri


def neo4j_dump(handle: Handle, folder: str | Path) -> Dump:
    """Writes the graph for `neo4j-admin database import`. `neo4j_connect` adopts the imported database."""
    from graphtrans.graph.neo4j_dump import FILES, write_dump

    _need_graph(handle)
    folder = Path(folder).expanduser().absolute()
    if folder.exists() and not (
        folder.is_dir()
        and all(path.name in FILES.values() or path.name.startswith(PARTIAL) for path in folder.iterdir())
    ):
        raise UsageError(f"{folder} is in use. Give a new or empty folder, or that of an earlier dump.")
    folder.mkdir(parents=True, exist_ok=True)
    return Dump(folder, ["neo4j-admin", *write_dump(handle.snapshot, folder, handle.reporter)])


def _need_graph(handle: Handle) -> None:
    handle.close()
    if not graph_parts(handle.snapshot):
        raise GraphtransError(
            f"{handle.path} holds no graph yet. Run `graphtrans load` or `graphtrans demo`."
        )


def _warm_up(handle: Handle) -> None:
    """A new JVM takes seconds over its first real query, which should not be the user's."""
    linked = "MATCH (s:Term)-[:ANCHOR]->()-[:INTERWIKI]->(b) RETURN s.id AS id, b.lang AS lang LIMIT 2000"
    with Handle(handle.path, "neo4j") as warm, handle.reporter.task("Warming Neo4j up"):
        if rows := warm.graph.read(linked, {}).rows:
            warm.graph.rows("paths", [row["id"] for row in rows], target=rows[0]["lang"])


def _note_idle_server(handle: Handle) -> None:
    from graphtrans.graph.neo4j_local import local_address

    if local_address(handle.path):
        handle.reporter.note("The workspace's own Neo4j is still running; `graphtrans neo4j stop` stops it.")


def _bolt_uri(text: str) -> str:
    """The errors do not repeat the text, since it may hold a password."""
    if "@" in text:
        raise UsageError("Leave the login out of the address, and set NEO4J_USERNAME and NEO4J_PASSWORD.")
    text = text.strip()
    try:
        parts = urlsplit(text if "://" in text else f"bolt://{text}")
        if parts.scheme in _SCHEMES and parts.hostname and parts.port != 0 and parts.path in ("", "/"):
            return parts._replace(path="").geturl()
    except ValueError:
        pass
    raise UsageError(
        f"That is not a Bolt address. Give one such as bolt://localhost:7687; it may start with "
        f"{', '.join(_SCHEMES)}. A database is named in NEO4J_DATABASE."
    )


def server_status(handle: Handle, address: Address) -> ServerStatus:
    from graphtrans.graph.neo4j_client import open_client
    from graphtrans.graph.neo4j_marker import read_contents

    with open_client(handle.path, address, handle.reporter) as client:
        contents = read_contents(client)
    return ServerStatus(
        address.uri,
        address.database,
        address.browser_url,
        address.username,
        password_file(handle.path) if address.local else None,
        client.version,
        contents.condition(handle.snapshot),
        sum(contents.counts[table] for table in NODES),
        sum(contents.counts[table] for table in EDGES),
    )
