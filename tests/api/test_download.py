import bz2
import gzip
import random
import re
import runpy
import shutil
from pathlib import Path

import pytest

from graphtrans.api.demo.inputs import demo_inputs
from graphtrans.api.demo.source import read_world
from graphtrans_loaders.wiki import mirror

DumpServer = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "dump_server.py")["DumpServer"]
PAGES = "nlwiki-20261001-pages-articles.xml.bz2"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(mirror, "WAITS", (0.001, 0.002, 0.004))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with DumpServer() as server:
        yield server


@pytest.fixture
def download(cli, server):
    return lambda *arguments: cli("download", *arguments, "--mirror", server.url)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "workspace" / "downloads"


def publish(server, wiki="nlwiki", date="20261001", size=1000, **jobs):
    """A classic run whose files hold noise; returns that of the pages."""
    noise = random.Random(wiki + date).randbytes(size)
    usual = {
        "articlesdump": {"pages-articles.xml.bz2": noise},
        "articlesmultistreamdump": {"pages-articles-multistream.xml.bz2": noise},
        "namespacesv2": {"siteinfo2-namespacesv2.json.gz": b"site"},
        "langlinkstable": {"langlinks.sql.gz": noise[: size // 2]},
        "pagetable": {"page.sql.gz": b"page"},
        "redirecttable": {"redirect.sql.gz": b"redirect"},
    }
    server.classic(wiki, date, **usual | jobs)
    return noise


def names(outcome):
    assert outcome.status == 0, outcome.err
    return sorted(Path(row[3]).name for row in outcome.rows)


def gets(server, name):
    return [headers for method, asked, headers in server.requests if (method, asked) == ("GET", name)]


def dump(pages, wiki="nlwiki"):
    """As multistream: the header, each page and the closing tag are streams of their own."""
    header = f"<mediawiki><siteinfo><dbname>{wiki}</dbname></siteinfo>"
    return b"".join(bz2.compress(xml.encode()) for xml in [header, *pages, "</mediawiki>"])


def page(number, text="", title=None, facts="<ns>0</ns>"):
    return (
        f"<page><title>{title or f'Page {number}'}</title>{facts}<id>{number}</id>"
        f"<revision><text>{text}</text></revision></page>"
    )


def test_only_the_needed_files_are_fetched_and_only_once(server, download, folder, monkeypatch):
    monkeypatch.setenv("GRAPHTRANS_CONTACT", "ada@example.org")
    noise = publish(server)
    publish(server, "enwiki", size=5000)
    outcome = download("Dutch", "en")
    assert names(outcome) == [
        "enwiki-20261001-pages-articles.xml.bz2",
        "enwiki-20261001-siteinfo2-namespacesv2.json.gz",
        "nlwiki-20261001-langlinks.sql.gz",
        PAGES,
        "nlwiki-20261001-siteinfo2-namespacesv2.json.gz",
    ]
    assert "To fetch: 6.5 kB." in outcome.err
    assert (folder / PAGES).read_bytes() == noise
    assert download("nl", "en").rows == outcome.rows
    [headers] = gets(server, PAGES)
    assert headers["User-Agent"].startswith("graphtrans/") and "(ada@example.org)" in headers["User-Agent"]


@pytest.mark.parametrize(
    ("newer", "expected"),
    [
        ({}, ["nlwiki-20261101-pages-articles.xml.bz2"]),
        ({"articlesdump": "in-progress", "articlesmultistreamdump": "waiting"}, [PAGES]),
        ({"langlinkstable": "in-progress"}, [PAGES]),
        (
            {
                "articlesdump": "failed",
                "articlesmultistreamdump": {
                    "pages-articles-multistream1.xml-p1p9.bz2": b"1",
                    "pages-articles-multistream-index1.txt-p1p9.bz2": b"i",
                },
                "articlesmultistreamdumprecombine": {"pages-articles-multistream.xml.bz2": b"1"},
            },
            ["nlwiki-20261101-pages-articles-multistream1.xml-p1p9.bz2"],
        ),
    ],
)
def test_the_newest_complete_run_is_taken(server, download, newer, expected):
    publish(server)
    publish(server, date="20261101", **newer)
    server.export("nlwiki", "2026-12-01", {"p1p9": b"unfinished"}, is_complete=False)
    assert [name for name in names(download("nl")) if ".bz2" in name] == expected


def test_an_export_takes_its_tables_from_a_classic_run(server, download):
    publish(server)
    server.export("nlwiki", "2026-11-01", {"p1p9": b"one", "p10p20": b"two"})
    assert names(download("nl")) == [
        "nlwiki-2026-11-01-p10p20.xml.bz2",
        "nlwiki-2026-11-01-p1p9.xml.bz2",
        "nlwiki-20261001-langlinks.sql.gz",
        "nlwiki-20261001-siteinfo2-namespacesv2.json.gz",
    ]
    assert PAGES in names(download("nl", "--date", "2026-10-01"))
    assert "runs for 20261001, 20261101" in download("nl", "--date", "20260901").err


def test_sitelinks_are_the_last_resort(server, download):
    for wiki in ("nlwiki", "enwiki"):
        publish(server, wiki, langlinkstable="skipped")
    assert "lacks tables that link" in download("nl", "en").err
    server.classic("wikidatawiki", "20261001", wbitemspersitetable={"wb_items_per_site.sql.gz": b"items"})
    assert "wikidatawiki-20261001-wb_items_per_site.sql.gz" in names(download("nl", "en"))


@pytest.mark.parametrize(
    ("faults", "ranges"),
    [
        (["drop", "drop"], [None, "bytes=500-", "bytes=750-"]),
        (["drop", "no-range"], [None, "bytes=500-"]),
        ([503, 503, "drop", 502], [None, None, None, "bytes=500-", "bytes=500-"]),
    ],
)
def test_faults_are_ridden_out(server, download, folder, faults, ranges):
    noise = publish(server)
    server.faults = {PAGES: list(faults), "dumpstatus.json": ["drop", 503]}
    assert download("nl").status == 0
    assert (folder / PAGES).read_bytes() == noise
    assert [headers["Range"] for headers in gets(server, PAGES)] == ranges


def test_retry_after_is_obeyed(server, download):
    publish(server)
    server.faults[PAGES] = [429]
    assert "(HTTP 429); trying again in 1 s" in download("nl").err


def test_a_failed_download_has_no_name_and_is_resumed(server, download, folder):
    noise = publish(server)
    server.faults[PAGES] = ["drop", *[503] * 4]
    failed = download("nl")
    assert (failed.status, "later to resume" in failed.err, (folder / PAGES).exists()) == (1, True, False)
    assert "To fetch: 500 bytes." in download("nl").err
    assert gets(server, PAGES)[-1]["Range"] == "bytes=500-"
    assert (folder / PAGES).read_bytes() == noise


def test_wrong_bytes_are_never_kept(server, download, folder):
    noise = publish(server)
    server.faults[PAGES] = ["garble"]
    assert "does not match its sha1 checksum" in download("nl").err
    assert not list(folder.glob("*pages-articles*"))
    (folder / f".{PAGES}.partial").write_bytes(b"rot")
    assert download("nl").status == 0
    (folder / PAGES).write_bytes(noise[::-1])
    assert "is damaged" in download("nl").err
    assert (folder / PAGES).read_bytes() == noise


def test_a_sample_fetches_only_its_start(server, download, folder):
    talk, redirect = page(2, facts="<ns>1</ns>"), page(3, facts='<ns>0</ns><redirect title="Page 1"/>')
    noise = [page(number, random.Random(number).randbytes(100_000).hex()) for number in range(11, 23)]
    parts = {
        "p100p200": dump([page(100)]),
        "p10p99": dump([page(10), *noise]),
        "p1p9": dump([page(1), talk, redirect]),
    }
    publish(server, date="20260901")
    server.export("nlwiki", "2026-10-01", parts)
    assert names(download("nl", "--sample", 2)) == [
        "nlwiki-20260901-langlinks.sql.gz",
        "nlwiki-20260901-page.sql.gz",
        "nlwiki-20260901-redirect.sql.gz",
        "nlwiki-20260901-siteinfo2-namespacesv2.json.gz",
        "nlwiki-20261001-first-pages-2.xml.gz",
    ]
    xml = gzip.decompress((folder / "nlwiki-20261001-first-pages-2.xml.gz").read_bytes()).decode()
    assert xml.splitlines()[1:] == [page(1), redirect, page(10), "</mediawiki>"]
    assert (folder / ".nlwiki-2026-10-01-p10p99.xml.bz2.partial").stat().st_size < len(parts["p10p99"]) / 4
    assert not gets(server, "nlwiki-2026-10-01-p100p200.xml.bz2")


def test_a_corrupt_sample_is_refused(server, download, folder):
    publish(server)
    assert "is not a sound dump" in download("nl", "--sample", 2).err
    assert not list(folder.glob("*pages-articles*")) + list(folder.glob("nlwiki*first-pages*"))


def test_free_space_is_checked_first(server, download, folder, monkeypatch):
    publish(server)
    usage = shutil.disk_usage(".")._replace(free=900)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: usage)
    assert "needs 1.5 kB, but" in download("nl").err
    assert not folder.parent.exists()


def test_a_listed_name_cannot_leave_the_folder(server, download, folder):
    publish(server, articlesdump={"/../../elsewhere.bz2": b"x"})
    assert "which is no file of nlwiki" in download("nl").err
    assert not folder.exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["hu"], 1, "has no dumps of huwiki"),
        (["nl", "--date", "yesterday"], 2, "is not a date"),
        (["nl", "--via", "de"], 2, "Add --wiktionary"),
        (["Nowhereish"], 2, "is not a language"),
    ],
)
def test_bad_requests(download, arguments, status, message):
    outcome = download(*arguments)
    assert (outcome.status, message in outcome.err) == (status, True)


def sql(table, columns, rows):
    """As mysqldump writes it, for the columns that matter."""
    create = ",\n".join(f"  `{column}` varbinary(255)" for column in columns.split())
    quoted = lambda cell: cell if cell.isdigit() else "'" + cell.replace("'", "''") + "'"  # noqa: E731
    values = ",".join(f"({','.join(map(quoted, row))})" for row in rows)
    text = f"-- MySQL dump\nCREATE TABLE `{table}` (\n{create}\n);\nINSERT INTO `{table}` VALUES {values};\n"
    return {f"{table}.sql.gz": gzip.compress(text.encode())}


def publish_demo(server):
    texts = {Path(name).name: text for name, text in demo_inputs().items()}
    ids = dict(
        re.findall(r"(?s)<title>(.*?)</title>.*?<id>(\d+)", texts["nlwiki-20260101-pages-articles.xml"])
    )
    titles = [concept.titles for concept in read_world()[0] if concept.titles]
    links = [(ids[title["nl"]], "en", title["en"]) for title in titles]
    pages = [(number, "0", title.replace(" ", "_"), "0") for title, number in ids.items()]
    dutch = {
        "langlinkstable": sql("langlinks", "ll_from ll_lang ll_title", links),
        "pagetable": sql("page", "page_id page_namespace page_title page_is_redirect", pages),
    }
    for wiki, tables in (("nlwiki", dutch), ("enwiki", {})):
        xml, site = (
            texts[f"{wiki}-20260101-{name}"].encode()
            for name in ("pages-articles.xml", "siteinfo-namespaces.json")
        )
        articles = {"pages-articles.xml.bz2": bz2.compress(xml)}
        server.classic(
            wiki, "20260101", articlesdump=articles, namespaces={"siteinfo-namespaces.json": site}, **tables
        )


def test_build_grows_from_a_sample_and_then_has_nothing_to_do(server, cli, tmp_path):
    publish_demo(server)
    table = "==English==\n===Noun===\n{{trans-top|club}}\n{{t|nl|gilde}} {{t|hu|céh}} {{t|ro|breaslă}}"
    server.export("enwiktionary", "2026-01-01", {"p1p1": dump([page(1, table, "guild")], "enwiktionary")})
    command = ["build", "nl", "en", "--wiktionary", "--via", "hu", "--mirror", server.url]

    assert cli(*command, "--sample", 150).status == 0
    whole = cli(*command)
    assert whole.status == 0, whole.err
    held = {row[0]: row[2] for row in cli("info", "--format", "tsv").rows}
    assert not [name for name, summary in held.items() if "first-pages" in name or "stale" in summary]
    assert held["enwiktionary-2026-01-01-p1p1.xml.bz2"].startswith("2 entries in en, hu, nl")
    assert {"map/nl-en", "map/en-nl"} <= held.keys()
    assert cli("translate", "slaap", "--from", "nl", "--to", "en", "--method", "paths").rows[0][1] == "sleep"

    manifest = (tmp_path / "workspace" / "manifest.json").read_bytes()
    assert cli(*command).err.count("done already") == 4
    assert (tmp_path / "workspace" / "manifest.json").read_bytes() == manifest
    assert "Leave --sample out" in cli(*command, "--sample", 150).err
