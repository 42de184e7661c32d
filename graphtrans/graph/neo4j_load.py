"""Brings a server's graph up to date over Bolt, touching only the shares that differ.

Each batch commits together with the marker that counts it, so a load that is cut off goes on where it was.
"""

import uuid
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

import neo4j
from neo4j.exceptions import Neo4jError

from graphtrans.graph.neo4j_batches import batches, insertion, removal
from graphtrans.graph.neo4j_client import Client
from graphtrans.graph.neo4j_marker import LABEL, Contents, Holdings, Marker, read_contents
from graphtrans.graph.neo4j_shares import KEY, pattern, shares_of
from graphtrans.graph.schema import EDGES, NODES, TABLES
from graphtrans.graph.tables import fingerprint
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.progress import Advance, Reporter


class Load:
    """Making one only reads: it raises if the database holds what a load must not touch."""

    def __init__(self, client: Client, snapshot: Snapshot, replace_other: bool = False) -> None:
        self._client, self._address, self._snapshot = client, client.address, snapshot
        self.contents = read_contents(client)
        if self.contents.condition(snapshot) == "another workspace's" and not replace_other:
            raise GraphtransError(
                f"Neo4j at {self._address.uri} holds the graph of another graphtrans workspace. Nothing was "
                f"changed. To remove that graph, run `graphtrans neo4j connect {self._address.uri} --replace`."
            )
        self.shares = shares_of(snapshot)
        self._wanted = {(share.table, share.key) for share in self.shares}
        self._held = _holdings(client, self.contents)
        counted = self.contents.marker.holdings if self.contents.marker else {}
        self._kept = {s: n for s, n in self._held.items() if s in self._wanted and n == counted.get(s)}
        self._marker = Marker(snapshot.manifest.id, self._kept, loader=uuid.uuid4().hex)
        self._stored = self.contents.marker and self.contents.marker.text()
        sizes = sum(share.size for share in self.shares) + sum(self._held.values())
        self.rows = sizes - 2 * sum(self._kept.values())
        """How many have to be added or removed."""

    def run(self, reporter: Reporter) -> None:
        if self.contents.condition(self._snapshot) == "up to date":
            return
        self._constrain(LABEL)
        self._commit(self._marker)
        with reporter.task("Loading Neo4j", self.rows) as advance:
            self._update(advance)
        if not read_contents(self._client).adds_up:
            raise GraphtransError(
                f"The graph in Neo4j at {self._address.uri} was changed by someone else while it was being "
                f"loaded. Run `{self._address.update_command}` again."
            )
        generation = self._snapshot.manifest.generation
        self._commit(replace(self._marker, graph=fingerprint(self._snapshot), generation=generation))

    def _update(self, advance: Advance) -> None:
        outdated = self._held.keys() - self._kept.keys()
        self._remove(outdated, EDGES, advance)
        if not self._kept and not self.contents.others:
            # All is new, and nodes come and go several times as fast without an index.
            for table in NODES:
                self._client.write(f"DROP CONSTRAINT {_constraint(table)} IF EXISTS")
            self._remove(outdated, NODES, advance)
            outdated = set()
        for table in NODES:
            # A node that another share takes over is overwritten, so that its other edges can stay.
            if may_exist := any(name == table for name, _key in outdated):
                self._constrain(table)
            self._add(table, insertion(table, may_exist), advance)
            self._constrain(table)
        self._remove(outdated - self._wanted, NODES, advance)
        for table in EDGES:
            self._add(table, insertion(table), advance)

    def _constrain(self, label: str) -> None:
        self._client.write(
            f"CREATE CONSTRAINT {_constraint(label)} IF NOT EXISTS FOR (x:{label}) REQUIRE x.id IS UNIQUE"
        )

    def _add(self, table: str, cypher: str, advance: Advance) -> None:
        for share in self.shares:
            done = self._kept.get((table, share.key), 0)
            if share.table != table or done == share.size:
                continue
            with closing(batches(self._client, share, done)) as coming:
                for rows, parameters in coming:
                    done += rows
                    holdings = self._marker.holdings | {(table, share.key): done}
                    self._commit(replace(self._marker, holdings=holdings), cypher, parameters)
                    advance(rows)

    def _remove(self, shares: set[tuple[str, int]], tables: Iterable[str], advance: Advance) -> None:
        for table, key in sorted(share for share in shares if share[0] in tables):
            with self._client.session() as session:
                try:
                    session.run(removal(table), key=key).consume()
                except Neo4jError as error:
                    if "still has relationships" not in str(error.message):  # it has no code of its own
                        raise
                    raise GraphtransError(
                        f"In Neo4j at {self._address.uri}, edges that graphtrans did not make hang on {table} "
                        f"nodes that have to go. Remove those edges, then run `{self._address.update_command}`."
                    ) from error
            advance(self._held[table, key])

    def _commit(self, marker: Marker, cypher: str = "", values: Mapping[str, Any] | None = None) -> None:
        """Writes a batch and the marker as one, unless another loader has been here since our last."""
        text = marker.text()

        def work(transaction: neo4j.ManagedTransaction) -> None:
            locking = f"MERGE (m:{LABEL} {{id: 'marker'}}) SET m.name = 'graphtrans' RETURN m.state"
            found = transaction.run(locking).single(strict=True)[0]
            if found == text:  # a retry, after a commit whose answer was lost
                return
            if found != self._stored:
                raise GraphtransError(
                    f"Another graphtrans is loading Neo4j at {self._address.uri}. Try again when it is done."
                )
            if cypher:
                transaction.run(cypher, dict(values or {})).consume()
            transaction.run(f"MATCH (m:{LABEL}) SET m.state = $state", state=text).consume()

        self._client.writing(work)
        self._marker, self._stored = marker, text


def _constraint(label: str) -> str:
    return f"graphtrans_{label.lower()}"


def _holdings(client: Client, contents: Contents) -> Holdings:
    """The marker's own figures where they add up. After edits by hand, or in mid-removal, all is counted."""
    if contents.adds_up:
        return contents.marker.holdings if contents.marker else {}
    holdings: Holdings = {}
    for table in TABLES:
        for key, rows in client.read(f"MATCH {pattern(table)} RETURN x.{KEY}, count(*)"):
            if key is None:
                raise GraphtransError(
                    f"Neo4j at {client.address.uri} holds {table} {'nodes' if table in NODES else 'edges'} "
                    f"({rows:,}) that graphtrans did not make, and the graph would mix with them. Nothing was "
                    "changed there. Remove them, or use another server or NEO4J_DATABASE."
                )
            holdings[table, key] = rows
    return holdings
