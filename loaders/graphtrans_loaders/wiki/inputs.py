"""Tells Wikimedia's files apart by their content, and reads any of them into Parquet tables."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, cast

import polars as pl

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import head
from graphtrans_loaders.languages import find_language, fold
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.wiki.dump import read_dump
from graphtrans_loaders.wiki.pages import Header, read_header
from graphtrans_loaders.wiki.site import LANGUAGES, read_siteinfo
from graphtrans_loaders.wiki.sql import TABLES, SqlHeader, read_sql, read_sql_header
from graphtrans_loaders.wiki.wikidata import read_wikidata

Kind = Literal["dump", "siteinfo", "sitelinks", "wikidata", "langlinks", "page", "redirect", "page_props"]

_WIKIDATA = "wikidatawiki"


@dataclass(frozen=True)
class WikiFile:
    path: Path
    kind: Kind
    wiki: str
    """The database name, such as `nlwiki`."""
    lang: str
    """Empty for Wikidata's files."""
    date: str
    """YYYYMMDD, or empty if the file's name has none."""


def _wiki_name(path: Path, dbname: str = "", base: str = "", lang: str = "") -> str:
    """From the best that the file says of itself, else from its name."""
    if dbname:
        return dbname
    if host := re.match(r"(?:https?:)?//([a-z-]+)\.(?:m\.)?(wik[a-z]+)\.org", base):
        return host[1].replace("-", "_") + host[2].replace("wikipedia", "wiki")
    if named := re.match(r"([a-z_]+wik[a-z]+)[-._]", path.name):
        return named[1]
    return lang.replace("-", "_") + "wiki" if lang else ""


def _file(path: Path, kind: Kind, wiki: str) -> WikiFile:
    dated = re.search(r"(?<!\d)(20\d\d)-?([01]\d)-?([0-3]\d)(?!\d)", path.name)
    date = "".join(dated.groups()) if dated else ""
    if kind in ("sitelinks", "wikidata"):
        return WikiFile(path, kind, _WIKIDATA, "", date)
    if not wiki:
        raise InputError(f"{path} does not say which wiki it is from. Rename it, as in nlwiki-{path.name}.")
    code = fold(wiki.removesuffix("wiki"))
    lang = code if code in LANGUAGES else find_language(code) if len(code) <= 3 else None
    if not wiki.endswith("wiki") or not lang:
        raise InputError(
            f"{path} is from {wiki}, which is not the Wikipedia of a language that we know. "
            "Load the files of one such as nlwiki."
        )
    return WikiFile(path, kind, wiki, lang, date)


def _dump(path: Path, header: Header) -> WikiFile | None:
    wiki = _wiki_name(path, header.dbname, header.base, header.lang)
    return None if wiki.endswith("wiktionary") else _file(path, "dump", wiki)


def _table(path: Path, header: SqlHeader) -> WikiFile:
    if header.table not in TABLES:
        raise InputError(
            f"{path} holds the table `{header.table}`, which graphtrans does not use. "
            f"Leave it out; the tables that it reads are {', '.join(TABLES)}."
        )
    kind = "sitelinks" if header.table == "wb_items_per_site" else cast(Kind, header.table)
    return _file(path, kind, _wiki_name(path, header.database))


def _siteinfo(path: Path) -> WikiFile:
    general = read_siteinfo(path).get("general", {})
    return _file(
        path, "siteinfo", _wiki_name(path, *(general.get(key, "") for key in ("wikiid", "base", "lang")))
    )


def recognise(path: Path) -> WikiFile | None:
    """What the file is, from its first bytes; None if it is no Wikipedia or Wikidata file."""
    start = head(path).removeprefix(b"\xef\xbb\xbf").lstrip()
    if re.match(rb"(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head)[\s>]", start, re.IGNORECASE):
        title = re.search(rb"<title>\s*([^<]{1,80})", start, re.IGNORECASE)
        said = f' ("{title[1].decode(errors="replace").strip()}")' if title else ""
        raise InputError(
            f"{path} is a web page{said}, probably a server's error saved as the file. Fetch it again."
        )
    if start.startswith(b"<"):
        header = read_header(path)
        return _dump(path, header) if header else None
    if re.match(rb'\{\s*"(?:batchcomplete|warnings|query)"\s*:', start):
        return _siteinfo(path)
    if re.match(rb'\[?\s*\{[^\n]{0,300}?"type": ?"(?:item|property)"', start):
        return _file(path, "wikidata", _WIKIDATA)
    table = read_sql_header(start)
    return _table(path, table) if table else None


def read_wiki_file(
    file: WikiFile,
    out: Path,
    reporter: Reporter,
    *,
    siteinfo: Path | None = None,
    languages: Collection[str] = (),
    skip_pages: pl.Series | None = None,
    max_pages: int | None = None,
) -> dict[str, int]:
    """Writes `out/<table>/*.parquet`, or `out/siteinfo.json`, and counts what was read and skipped.

    `languages`, if any, are those whose sitelinks and langlinks are kept. For a dump, `skip_pages` are ids to
    leave out, and `max_pages` is the number of articles after which to stop.
    """
    out.mkdir(parents=True, exist_ok=True)
    if file.kind == "siteinfo":
        (out / "siteinfo.json").write_text(json.dumps({"query": read_siteinfo(file.path)}), encoding="utf-8")
        return {}
    with reporter.task(f"Reading {file.path.name}", file.path.stat().st_size) as advance:
        if file.kind == "dump":
            return read_dump(
                file.path,
                file.lang,
                out,
                advance,
                siteinfo=siteinfo,
                skip_pages=skip_pages,
                max_pages=max_pages,
            )
        read = read_wikidata if file.kind == "wikidata" else read_sql
        return read(file.path, out, advance, languages)
