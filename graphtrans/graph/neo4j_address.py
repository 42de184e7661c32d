"""Which Neo4j server a workspace uses, if any. This is read before every query, so it imports no driver."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import urlsplit

from graphtrans.workspace.scratch import replacing
from graphtrans_loaders.errors import GraphtransError

USERNAME = "neo4j"


@dataclass(frozen=True)
class Address:
    uri: str
    username: str = USERNAME
    database: str | None = None
    """None is the user's home database."""
    http_port: int = 7474
    local: bool = False
    """Whether it is the workspace's own server, from `neo4j start`."""

    @property
    def browser_url(self) -> str:
        host = urlsplit(self.uri).hostname or ""
        return f"http://{f'[{host}]' if ':' in host else host}:{self.http_port}/browser/"

    @property
    def update_command(self) -> str:
        return "graphtrans neo4j start" if self.local else f"graphtrans neo4j connect {self.uri}"


given_passwords: dict[Address, str] = {}
"""Passwords that were typed or passed from Python. They last as long as the process."""


def neo4j_folder(root: Path) -> Path:
    return root / "neo4j"


def password_file(root: Path) -> Path:
    """Holds the generated password of the local server."""
    return neo4j_folder(root) / "password"


def known_password(root: Path, address: Address) -> str | None:
    if not address.local:
        return given_passwords.get(address) or os.environ.get("NEO4J_PASSWORD")
    try:
        return password_file(root).read_text(encoding="utf-8").strip()
    except FileNotFoundError:
        return None


def _address_file(root: Path) -> Path:
    return neo4j_folder(root) / "address.json"


def read_address(root: Path) -> Address | None:
    try:
        return Address(**json.loads(_address_file(root).read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, TypeError) as error:
        raise GraphtransError(
            f"{_address_file(root)} is damaged. Delete it, then start or connect Neo4j again."
        ) from error


def write_address(root: Path, address: Address) -> None:
    with replacing(_address_file(root)) as scratch:
        scratch.write_text(json.dumps(asdict(address), indent=1), encoding="utf-8")


def forget_address(root: Path) -> None:
    _address_file(root).unlink(missing_ok=True)


@contextmanager
def managing(root: Path) -> Iterator[None]:
    """One process at a time starts, stops or loads a workspace's server; the next one waits."""
    import filelock

    neo4j_folder(root).mkdir(exist_ok=True)
    with filelock.FileLock(neo4j_folder(root) / "manager.lock"):
        yield
