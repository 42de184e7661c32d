"""A connection to a Neo4j server: credentials, managed transactions, and errors in our own words."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

import neo4j
from neo4j.exceptions import AuthError, DriverError, IncompleteCommit, Neo4jError

from graphtrans.graph.neo4j_address import Address, given_passwords, known_password
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.progress import Reporter

T = TypeVar("T")

OLDEST_VERSION = (5, 26)

logging.getLogger("neo4j").addHandler(logging.NullHandler())  # or each retry is printed


class UnreachableError(GraphtransError):
    """The server is down, or went down."""


class LoginError(GraphtransError):
    pass


class Client:
    def __init__(self, address: Address, password: str | None) -> None:
        self.address = address
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, password) if password else None,
                connection_timeout=10,
                connection_acquisition_timeout=15,
                # Only a cluster has another member to turn to, which is worth waiting for.
                max_transaction_retry_time=15 if address.uri.startswith("neo4j") else 2,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                self.version = self._version()
            except BaseException:
                self.close()
                raise

    def _version(self) -> str:
        version = self._driver.get_server_info().agent.partition("/")[2]
        if tuple(map(int, re.findall(r"\d+", version))) < OLDEST_VERSION:
            raise GraphtransError(f"{self.address.uri} is Neo4j {version}. graphtrans needs 5.26 or later.")
        return version

    @contextmanager
    def session(self) -> Iterator[neo4j.Session]:
        # The bookmarks let a cluster's reader see what this client wrote through its leader.
        bookmarks = self._driver.execute_query_bookmark_manager
        with (
            self._explained(),
            self._driver.session(database=self.address.database, bookmark_manager=bookmarks) as session,
        ):
            yield session

    def reading(self, work: Callable[[neo4j.ManagedTransaction], T]) -> T:
        with self.session() as session:
            return session.execute_read(work)

    def writing(self, work: Callable[[neo4j.ManagedTransaction], T]) -> T:
        """The work must be safe to do twice: a commit may go through while its answer is lost."""
        with self.session() as session:
            try:
                return session.execute_write(work)
            except IncompleteCommit:
                return session.execute_write(work)

    def read(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[neo4j.Record]:
        return self.reading(lambda transaction: list(transaction.run(cypher, dict(parameters or {}))))

    def write(self, cypher: str) -> None:
        self.writing(lambda transaction: transaction.run(cypher).consume())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        address = self.address
        try:
            yield
        except AuthError as error:
            advice = (
                "For a new password, stop it, delete neo4j/password in the workspace, and start it again."
                if address.local
                else "Set NEO4J_PASSWORD, and NEO4J_USERNAME if that is not your name there."
            )
            raise LoginError(
                f"Neo4j at {address.uri} refused the login of {address.username}. {advice}"
            ) from error
        except (DriverError, OSError) as error:
            raise _unreachable(address, error) from error
        except Neo4jError as error:
            if (error.code or "").endswith((".Terminated", ".DatabaseUnavailable")):
                raise _unreachable(address, error) from error
            raise GraphtransError(f"Neo4j at {address.uri} says: {error.message}") from error

    def close(self) -> None:
        self._driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


def _unreachable(address: Address, error: BaseException) -> UnreachableError:
    if address.local:
        return UnreachableError(
            f"The workspace's Neo4j at {address.uri} is not running. Run `graphtrans neo4j start`, or "
            "`graphtrans neo4j stop` to go back to the embedded engine."
        )
    while error.__cause__ or isinstance(error, BaseExceptionGroup):
        error = error.__cause__ or error.exceptions[0]  # type: ignore[attr-defined]
    cause = str(error).partition("\n")[0]
    return UnreachableError(
        f"Neo4j at {address.uri} cannot be reached ({cause}). Check the address and that the server is up. "
        "Without a server, use `graphtrans neo4j disconnect` or `--engine embedded`."
    )


def open_client(root: Path, address: Address, reporter: Reporter) -> Client:
    """Asks for a password if the server wants one and none is known."""
    password = known_password(root, address)
    try:
        return Client(address, password)
    except LoginError:
        typed = None if password else reporter.ask_password(f"Password of {address.username}: ")
        if not typed:
            raise
    client = Client(address, typed)
    given_passwords[address] = typed
    return client
