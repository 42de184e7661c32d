"""A connection to a Neo4j server: credentials, managed transactions, and errors in our own words."""

import logging
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from graphtrans.graph.neo4j_address import Address, password_file
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.progress import Reporter

T = TypeVar("T")

OLDEST_VERSION = (5, 26)

given_passwords: dict[Address, str] = {}
"""Passwords that were typed or passed from Python. They last as long as the process."""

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
        with self.session() as session:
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
            raise LoginError(
                f"Neo4j at {address.uri} refused the login of {address.username}. "
                + (
                    "Run `graphtrans neo4j stop`, delete the workspace's neo4j folder, and start again."
                    if address.local
                    else "Set NEO4J_PASSWORD, and NEO4J_USERNAME if that is not your name there."
                )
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
    """Logs in with the generated password, the given one or NEO4J_PASSWORD, and asks if there is none."""
    if address.local:
        return Client(address, password_file(root).read_text(encoding="utf-8").strip())
    password = given_passwords.get(address) or os.environ.get("NEO4J_PASSWORD")
    try:
        return Client(address, password)
    except LoginError:
        typed = None if password else reporter.ask_password(f"Password of {address.username}: ")
        if not typed:
            raise
    client = Client(address, typed)
    given_passwords[address] = typed
    return client
