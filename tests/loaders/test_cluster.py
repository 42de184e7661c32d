"""A real scheduler and two worker processes, on loopback."""

import time
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import psutil
import pytest
from distributed import Client, LocalCluster

from graphtrans_loaders.errors import GraphtransError, InputError
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.wiki import jobs
from graphtrans_loaders.wiki.inputs import recognise
from graphtrans_loaders.wiki.jobs import Job, run_jobs


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "local_directory": tmp_path_factory.mktemp("dask"),
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


def write_part(path, ids):
    text = "A [[dog]] sleeps in [[Place {0}]]. [[fr:Page {0}]] {{{{note|" + "x" * 5000 + "}}}}"
    page = f"<page><title>Page {{0}}</title><ns>0</ns><id>{{0}}</id><revision><text >{text}</text></revision></page>"
    pages = "".join(map(page.format, ids))
    path.write_text(f"<mediawiki><siteinfo><dbname>enwiki</dbname></siteinfo>{pages}</mediawiki>", "utf-8")
    return recognise(path)


def tables(folder):
    frames = {path.relative_to(folder): pl.read_parquet(path) for path in folder.glob("*/*")}
    return {path: sorted(frame.rows()) for path, frame in frames.items()}


def test_the_tables_are_the_same_though_a_worker_is_killed(client, tmp_path):
    parts = [write_part(tmp_path / f"part{n}", range(n * 9000, n * 9000 + 9000)) for n in (0, 1)]
    here, there = (
        [Job(part, tmp_path / side / part.path.name) for part in parts] for side in ("here", "there")
    )
    victim = psutil.Process(min(client.run(lambda: psutil.Process().pid).values()))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run_jobs, there, Reporter(), client.scheduler.address)
        while not running.done() and not any("part" in file.path for file in victim.open_files()):
            time.sleep(0.005)
        victim.suspend()
        assert not running.done(), running.result()
        victim.kill()
        assert running.result() == run_jobs(here, Reporter())
    assert len(tables(tmp_path / "here")) == 10
    assert list(tmp_path.rglob("attempt-*")) == []
    assert tables(tmp_path / "there") == tables(tmp_path / "here")


def test_load_leaves_the_workspace_that_it_would_here(client, cli, tmp_path):
    parts = [write_part(tmp_path / f"part{n}", [2 * n, 2 * n + 1]).path for n in (0, 1)]
    found = []
    for name, options in (("here", []), ("there", ["--cluster", client.scheduler.address])):
        assert cli("load", *parts, "--langs", "fr", *options, workspace=tmp_path / name).status == 0
        answer = cli("translate", "page 3", "--from", "en", "--to", "fr", workspace=tmp_path / name)
        found.append((answer.rows, sorted(path.name for path in (tmp_path / name).glob("parts/*/*"))))
    assert found[0] == found[1] and found[1][0][0][1] == "Page 3"


def test_a_bad_file_gives_the_error_that_it_gives_here(client, tmp_path):
    part = write_part(tmp_path / "part", [1])
    part.path.write_bytes(part.path.read_bytes()[:-100])
    with pytest.raises(InputError, match='part ends in the middle of the page "Page 1"'):
        run_jobs([Job(part, tmp_path / "out")], Reporter(), client.scheduler.address)


def test_an_address_that_is_no_schedulers_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_WAIT_SECONDS", 1)
    with pytest.raises(GraphtransError, match="No Dask scheduler answers at nonsense://x"):
        run_jobs([Job(write_part(tmp_path / "part", [1]), tmp_path / "out")], Reporter(), "nonsense://x")
