"""Loads that are killed, and connections that are cut, routed or encrypted."""

import select
import shutil
import socket
import socketserver
import ssl
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import pytest

from graphtrans.api.handle import Handle
from graphtrans.api.neo4j import neo4j_connect

EDGES = "MATCH (s:Term)-[:TRANSLATES]->(t:Term) RETURN s.text AS a, t.text AS b ORDER BY a, b"

KILLED_LOAD = """
import sys, psutil
from graphtrans.api.handle import Handle
from graphtrans.api.neo4j import neo4j_connect
from graphtrans.graph import neo4j_batches
from graphtrans.graph.neo4j_client import Client

writing, left = Client.writing, int(sys.argv[3])

def doomed(client, work):
    def then_die(transaction):
        global left
        work(transaction)
        if not (left := left - 1):
            psutil.Process().kill()
    writing(client, then_die)

Client.writing, neo4j_batches.BATCH_ROWS = doomed, 4
neo4j_connect(Handle(sys.argv[1]), sys.argv[2])
"""


def test_a_killed_load_goes_on_where_it_was(cli, remote, handle, add_part):
    add_part(handle, "wikis", "0123456789")
    neo4j_connect(handle, remote.status.uri)
    words = [f"{number:02}" for number in range(41)]
    add_part(Handle(handle.path, "embedded"), "wikis", words)
    expected = [list(pair) for pair in zip(words, words[1:], strict=False)]  # noqa: RUF007

    progress = []
    for transactions in (4, 8, 6, 12, 10):  # each run dies before it commits its last one
        command = [sys.executable, "-c", KILLED_LOAD, handle.path, remote.status.uri, str(transactions)]
        assert subprocess.run(command, timeout=120).returncode not in (0, 1)
        outcome = cli("query", EDGES)
        assert (outcome.rows, "is half loaded" in outcome.err) == (expected, True)
        progress += remote.run("RETURN COUNT { (:Term) }, COUNT { ()-->() }")
    assert progress == [[10, 0], [8, 0], [20, 0], [41, 0], [41, 16]]

    remote.run("MATCH ()-[e]->() SET e.seen = 1")
    assert "up to date: 41 nodes, 40 edges" in cli("neo4j", "connect", remote.status.uri).out
    assert cli("--engine", "neo4j", "query", EDGES).rows == expected
    assert remote.run("RETURN COUNT { ()-[{seen: 1}]->() }") == [[16]]


@contextmanager
def relay(server, tls=None, watch=lambda _sent: False):
    """Another port for the server. Where `watch` is true of what the client sent, the answer is lost."""
    port = int(server.status.uri.rpartition(":")[2])

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError),
                tls.wrap_socket(self.request, server_side=True) if tls else self.request as client,
                socket.create_connection(("127.0.0.1", port)) as neo4j,
            ):
                while data := (ready := select.select([client, neo4j], [], [])[0][0]).recv(2**16):
                    (neo4j if ready is client else client).sendall(data)
                    if ready is client and watch(data):
                        neo4j.recv(2**16)
                        return

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as listener:
        listener.daemon_threads = True
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{listener.server_address[1]}"
        listener.shutdown()


def test_a_commit_whose_answer_is_lost_is_not_doubled(remote, handle, add_part):
    add_part(handle, "wikis", "abc")
    awaited = [b"CREATE (a)-[:TRANSLATES", b"\x00\x02\xb0\x12"]  # the edges, then Bolt's COMMIT

    def watch(sent):
        return bool(awaited and awaited[0] in sent and awaited.pop(0) and not awaited)

    with relay(remote, watch=watch) as address:
        assert neo4j_connect(handle, f"bolt://{address}").graph == "up to date"
    assert (awaited, remote.run(EDGES)) == ([], [["a", "b"], ["b", "c"]])


def test_routing_sends_reads_as_reads(cli, remote, handle, add_part):
    add_part(handle, "wikis", "ab")
    sent = []
    with relay(remote, watch=sent.append) as address:
        neo4j_connect(handle, f"neo4j://{address}")
        sent.clear()
        assert handle.graph.rows("articles", ["nl:a"]) == []
        assert cli("--engine", "neo4j", "query", EDGES).rows == [["a", "b"]]
        handle.close()
    begins = [message for message in sent if b"\xb1\x11" in message]  # Bolt's BEGIN
    assert len(begins) >= 4
    assert all(b"\x84mode\x81r" in message for message in begins)


def test_an_encrypted_server_must_be_trusted(cli, remote, handle, add_part, tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("openssl is needed to make a certificate")
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    command = ["openssl", *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    add_part(handle, "wikis", "ab")

    with relay(remote, tls) as address:
        untrusted = cli("neo4j", "connect", f"neo4j+s://{address}")
        assert (untrusted.status, "certificate" in untrusted.err) == (1, True)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
        assert cli("neo4j", "connect", f"neo4j+s://{address}").status == 0
        assert cli("--engine", "neo4j", "query", EDGES).rows == [["a", "b"]]


def test_a_server_that_is_gone_is_an_error_but_loses_no_change(cli, remote, handle, add_part):
    add_part(handle, "wikis", "ab")
    gone = []
    with relay(remote, watch=lambda _sent: bool(gone)) as address:
        neo4j_connect(handle, f"bolt://{address}")
        gone.append(True)
        outcome = cli("query", EDGES)
        assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
        assert "cannot be reached" in outcome.err
        add_part(handle, "wikis", "xy")
    assert "The workspace is saved, but Neo4j was not brought up to date" in handle.reporter.notes[-1]
    assert cli("--engine", "embedded", "query", EDGES).rows == [["x", "y"]]
