"""The workspace's own Neo4j server, in neo4j/home: loopback only, with a generated password."""

import secrets
import shutil
import socket
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

import psutil

from graphtrans.graph import neo4j_java as java
from graphtrans.graph.neo4j_address import Address, forget_address, neo4j_folder, password_file, write_address
from graphtrans.graph.neo4j_client import UnreachableError, open_client
from graphtrans.graph.neo4j_load import Load
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.progress import Reporter

REIMPORT_ROWS = 1_000_000
"""A smaller change is quicker over Bolt than by stopping, importing and starting again."""

_IMPORT_GAIN = 4
"""How many times as fast as Bolt the bulk importer is."""
_START_SECONDS, _STOP_SECONDS = 900, 120
_HOST = "127.0.0.1"
_MEBIBYTE = 2**20


def _home(root: Path) -> Path:
    return neo4j_folder(root).resolve() / "home"


def local_address(root: Path) -> Address | None:
    """Where the workspace's server listens, if it runs."""
    for role in java.running(_home(root)):
        if role.startswith("server:"):
            return _address(*map(int, role.split(":")[1:]))
    return None


def _address(bolt_port: int, http_port: int) -> Address:
    return Address(f"bolt://{_HOST}:{bolt_port}", database="neo4j", http_port=http_port, local=True)


def start_local(snapshot: Snapshot, reporter: Reporter) -> Address:
    """Leaves the server running and up to date, whatever state it was in, and has the workspace use it."""
    root = snapshot.root
    address = local_address(root) or _start(snapshot, reporter)
    _await(root, address, reporter)
    write_address(root, address)
    with open_client(root, address, reporter) as client:
        load = Load(client, snapshot, replace_other=True)
        total = sum(share.size for share in load.shares)
        large = load.rows > REIMPORT_ROWS + total / _IMPORT_GAIN
        if not large or load.contents.others:  # an import would wipe what the user has added in Browser
            load.run(reporter)
            return address
    forget_address(root)  # meanwhile, readers go on with the embedded engine
    stop_local(root)
    (_home(root) / "imported").unlink(missing_ok=True)
    return start_local(snapshot, reporter)


def stop_local(root: Path) -> bool:
    """Whether anything ran."""
    processes = java.running(_home(root))
    for role, process in processes.items():
        java.end(process, _STOP_SECONDS if role.startswith("server:") else 0)
    return bool(processes)


def _start(snapshot: Snapshot, reporter: Reporter) -> Address:
    root, home = snapshot.root, _home(snapshot.root)
    with reporter.task("Fetching Neo4j (140 MB, once)"):
        java.java_command()
    stop_local(root)  # an import whose graphtrans was killed
    ports = _free_ports(snapshot.manifest.id)
    bolt_port, http_port = next(ports), next(ports)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)  # the one mode that Windows heeds too
    (home / "conf").mkdir(exist_ok=True)
    (home / "logs" / "neo4j.log").unlink(missing_ok=True)
    settings = "".join(f"{name}={value}\n" for name, value in _settings(bolt_port, http_port).items())
    (home / "conf" / "neo4j.conf").write_text(settings, encoding="utf-8")
    if not password_file(root).exists():
        _set_password(root)
    if not (home / "imported").exists():
        _import(snapshot, reporter)
    arguments = [
        _heap(),
        "-XX:+UseParallelGC",
        java.SERVER,
        f"--home-dir={home}",
        f"--config-dir={home / 'conf'}",
    ]
    java.spawn(home, f"server:{bolt_port}:{http_port}", arguments)
    return _address(bolt_port, http_port)


def _await(root: Path, address: Address, reporter: Reporter) -> None:
    deadline = time.monotonic() + _START_SECONDS
    with reporter.task("Starting Neo4j"):
        while local_address(root) and time.monotonic() < deadline:
            try:
                # The web server starts last, once the database is open.
                socket.create_connection((_HOST, address.http_port), timeout=5).close()
                open_client(root, address, reporter).close()
                return
            except (OSError, UnreachableError):
                time.sleep(0.2)
    stop_local(root)
    raise GraphtransError(f"Neo4j did not start. {java.last_words(_home(root))}")


def _set_password(root: Path) -> None:
    """Neo4j takes a first password only while it has no users, so those go first."""
    data = _home(root) / "data"
    for folder in (data / "databases" / "system", data / "transactions" / "system", data / "dbms"):
        shutil.rmtree(folder, ignore_errors=True)
    password = secrets.token_hex(12)
    java.admin(_home(root), ["dbms", "set-initial-password", password], ["-XX:TieredStopAtLevel=1"])
    scratch = _home(root) / "password.new"  # on Windows it keeps this folder's rights when it is moved
    scratch.touch(mode=0o600)
    scratch.write_text(password + "\n", encoding="utf-8")
    scratch.replace(password_file(root))


def _import(snapshot: Snapshot, reporter: Reporter) -> None:
    from graphtrans.graph.neo4j_dump import FILES, write_dump

    home = _home(snapshot.root)
    try:
        arguments = write_dump(snapshot, home, reporter)
        with reporter.task("Importing into Neo4j"):
            java.admin(home, [*arguments, "--overwrite-destination=true"], [_heap(), "-XX:+UseParallelGC"])
        (home / "imported").touch()
    finally:
        for name in FILES.values():
            (home / name).unlink(missing_ok=True)


def _free_ports(workspace_id: str) -> Iterator[int]:
    """A workspace gets the same ports whenever they are free, because Browser keeps favourites by port."""
    for port in range(20_000 + zlib.crc32(workspace_id.encode()) % 10_000, 32_768):
        try:
            socket.create_server((_HOST, port)).close()
        except OSError:
            continue
        yield port


def _memory(share: float, least: int, most: int) -> str:
    """A share of the machine's memory, within bounds in mebibytes. It is only taken as it is needed."""
    return f"{min(max(int(psutil.virtual_memory().total * share / _MEBIBYTE), least), most)}m"


def _heap() -> str:
    return f"-Xmx{_memory(1 / 8, 512, 16_384)}"


def _settings(bolt_port: int, http_port: int) -> dict[str, str]:
    return {
        "server.default_listen_address": _HOST,
        "server.default_advertised_address": _HOST,
        "server.bolt.enabled": "true",
        "server.bolt.listen_address": f":{bolt_port}",
        "server.bolt.advertised_address": f":{bolt_port}",
        "server.http.enabled": "true",
        "server.http.listen_address": f":{http_port}",
        "server.http.advertised_address": f":{http_port}",
        "server.memory.pagecache.size": _memory(1 / 4, 128, 65_536),
        "dbms.security.auth_enabled": "true",
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.retention_policy": "keep_none",
    }
