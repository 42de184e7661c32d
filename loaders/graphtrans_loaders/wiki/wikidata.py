"""Reads the sitelinks in Wikidata's JSON dump, which has an entity a line."""

from collections.abc import Collection, Iterator
from pathlib import Path

import polars as pl

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.files import CutShortError, blocks, head
from graphtrans_loaders.progress import Advance
from graphtrans_loaders.wiki.columns import lines_of
from graphtrans_loaders.wiki.tables import Batch, sound_rows, write_batches
from graphtrans_loaders.wiki.titles import only_articles

_STRING = r'"(?:[^"\\]|\\.)*"'
_SITELINK = rf'\{{(?:[^"{{}}]|{_STRING})*\}}'
_SITELINKS = rf'"sitelinks": ?\{{(?:[^"{{}}]|{_STRING}|{_SITELINK})*\}}'


def sitelinks(rows: pl.DataFrame, languages: Collection[str]) -> pl.DataFrame:
    """From (item, site, title) on any site to (item, lang, title) of Wikipedia articles."""
    site = pl.col("site")
    rows = rows.filter(site.str.ends_with("wiki")).select(
        "item", lang=site.str.strip_suffix("wiki"), title="title"
    )
    return only_articles(rows, languages)


def _entities(path: Path, advance: Advance) -> Iterator[bytes]:
    closing = b"]" if head(path).lstrip(b"\xef\xbb\xbf \r\n").startswith(b"[") else (b"}", b"},")
    ending = b""
    for block in blocks(path, b"\n", advance):
        ending = block[-100:].rstrip() or ending
        if not block.endswith(b"\n") and not ending.endswith(closing):
            raise CutShortError.of(path, "in the middle of its entities")
        yield block


def _parse(block: bytes, languages: Collection[str]) -> Batch:
    """Sitelinks are a hundredth of an entity, so only they are decoded as JSON."""
    line, link = pl.col("line"), pl.col("link")
    lines = lines_of(block).to_frame("line")
    # An entity's own id is followed by its labels or the like; one in a claim closes its object.
    item = line.str.extract(r'"id": ?"Q([0-9]{1,18})",', 1).cast(pl.Int64)
    links = line.str.extract(_SITELINKS, 0).str.replace(r"^[^{]*\{", "").str.extract_all(_SITELINK)
    rows = lines.select(item=item, link=links).explode("link").drop_nulls()
    rows = rows.with_columns(link.str.json_decode(pl.Struct({"site": pl.String, "title": pl.String})))
    return sound_rows({"sitelinks": sitelinks(rows.unnest("link"), languages)})


def read_wikidata(path: Path, out: Path, advance: Advance, languages: Collection[str]) -> dict[str, int]:
    try:
        return write_batches(_entities(path, advance), lambda block: _parse(block, languages), out)
    except pl.exceptions.ComputeError as error:
        raise InputError(f"{path} has an entity that is not JSON. Fetch it again.") from error
