"""Reads MediaWiki's SQL tables as mysqldump writes them, a row a line or thousands."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import CutShortError, blocks, head
from graphtrans_loaders.progress import Advance
from graphtrans_loaders.wiki.columns import lines_of
from graphtrans_loaders.wiki.tables import Batch, sound_rows, write_batches
from graphtrans_loaders.wiki.titles import foreign_articles
from graphtrans_loaders.wiki.wikidata import sitelinks

_STRING = r"'(?:[^'\\]|\\.)*'"
_ROW = rf"\((?:[^'()\s]|{_STRING})*\)"
_INSERT = r"INSERT [^(]*?VALUES"
# A row becomes a line of CSV. A control character is in no title, so its escape may stand for any of them.
_ESCAPES = {"\\\\": "\\", "\\'": "''", '\\"': '"'} | {f"\\{letter}": "\x7f" for letter in "0bnrtZ"}

Tables = dict[str, pl.DataFrame]


def _number(column: str) -> pl.Expr:
    return pl.col(column).cast(pl.Int64)


def _title(column: str) -> pl.Expr:
    return pl.col(column).str.replace_all("_", " ", literal=True)


def _sitelinks(rows: pl.DataFrame, languages: Collection[str]) -> Tables:
    rows = rows.select(item=_number("ips_item_id"), site="ips_site_id", title="ips_site_page")
    return {"sitelinks": sitelinks(rows, languages)}


def _langlinks(rows: pl.DataFrame, languages: Collection[str]) -> Tables:
    title = _title("ll_title")
    rows = rows.select(
        page_id=_number("ll_from"),
        lang="ll_lang",
        title=title.str.replace("#.*", "").str.strip_chars(),
        section=title.str.contains("#."),
    )
    return {"langlinks": foreign_articles(rows, languages)}


def _page(rows: pl.DataFrame, _: Collection[str]) -> Tables:
    titles = rows.filter(_number("page_namespace") == 0).select(
        page_id=_number("page_id"), title=_title("page_title"), is_redirect=_number("page_is_redirect") > 0
    )
    return {"titles": titles}


def _redirect(rows: pl.DataFrame, _: Collection[str]) -> Tables:
    def is_set(column: str) -> pl.Expr:
        """Tables from before 2009 lack these columns."""
        return ~pl.col(column).is_in(["", "NULL"]) if column in rows else pl.lit(False)

    redirects = rows.filter(_number("rd_namespace") == 0, ~is_set("rd_interwiki"))
    columns = {"page_id": _number("rd_from"), "title": _title("rd_title"), "section": is_set("rd_fragment")}
    return {"redirects": redirects.select(**columns)}


def _page_props(rows: pl.DataFrame, _: Collection[str]) -> Tables:
    name, item = pl.col("pp_propname"), pl.col("pp_value").str.extract("^[Qq]([0-9]{1,18})$").cast(pl.Int64)
    items = rows.filter(name == "wikibase_item").select(page_id=_number("pp_page"), item=item)
    return {
        "disambiguations": rows.filter(name == "disambiguation").select(page_id=_number("pp_page")),
        "items": items.drop_nulls(),
    }


_READERS: dict[str, Callable[[pl.DataFrame, Collection[str]], Tables]] = {
    "wb_items_per_site": _sitelinks,
    "langlinks": _langlinks,
    "page": _page,
    "redirect": _redirect,
    "page_props": _page_props,
}
TABLES = tuple(_READERS)


@dataclass(frozen=True)
class SqlHeader:
    table: str
    columns: list[str]
    database: str


def read_sql_header(start: bytes) -> SqlHeader | None:
    text = start.decode(errors="replace")
    found = re.search(r"^CREATE TABLE (?:IF NOT EXISTS )?`(\w+)` \((.*?)^\)", text, re.MULTILINE | re.DOTALL)
    if not found:
        return None
    database = re.search(r"^-- Host:.*Database: (\w+)", text, re.MULTILINE)
    columns = re.findall(r"^\s*`(\w+)` ", found[2], re.MULTILINE)
    return SqlHeader(found[1], columns, database[1] if database else "")


def _statements(path: Path, advance: Advance) -> Iterator[bytes]:
    """Blocks of lines. A file is whole if its last statement is."""
    ending = b""
    for block in blocks(path, b"\n", advance):
        ending = (ending + block[-1000:])[-1000:]
        if not block.endswith(b"\n") and _is_cut(ending):
            raise CutShortError.of(path, "in the middle of its rows")
        yield block


def _is_cut(ending: bytes) -> bool:
    last = ending.rstrip().rpartition(b"\n")[2]
    return not (last.endswith(b";") or last.startswith(b"--"))


def parse_rows(block: bytes, columns: list[str]) -> pl.DataFrame:
    """The rows in some whole lines, all as text. A bad line is a ValueError."""
    lines = lines_of(block)
    lines = lines.filter(lines.str.contains(r"^(?:INSERT |\s*\()"))
    for line in lines.filter(~lines.str.contains(rf"^(?:{_INSERT})?(?:\s*{_ROW}[,;]?)*\s*$")):
        raise ValueError(f"a line that starts {line[:60]!r} is not a list of rows")
    rows = lines.str.extract_all(_ROW).explode().drop_nulls().str.strip_prefix("(").str.strip_suffix(")")
    csv = rows.str.replace_many(_ESCAPES).str.join("\n").cast(pl.Binary).item()
    schema = dict.fromkeys(columns, pl.String)
    table = pl.read_csv(csv, has_header=False, schema=schema, quote_char="'", raise_if_empty=False)
    if table.null_count().sum_horizontal().item():
        raise ValueError(f"a row has fewer than its {len(columns)} values")
    return table


def read_sql(path: Path, out: Path, advance: Advance, languages: Collection[str]) -> dict[str, int]:
    header = read_sql_header(head(path))
    if header is None or header.table not in _READERS:
        raise InputError(f"{path} is not one of the tables {', '.join(TABLES)}. Is it the right file?")

    def tables(block: bytes) -> Batch:
        try:
            found = _READERS[header.table](parse_rows(block, header.columns), languages)
        except (ValueError, pl.exceptions.PolarsError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"{path} is not a sound `{header.table}` table: {cause}. Fetch it again."
            ) from error
        return sound_rows(found)

    return write_batches(_statements(path, advance), tables, out)
