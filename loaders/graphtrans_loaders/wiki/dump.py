"""Reads an XML dump into tables."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from graphtrans_loaders.progress import Advance
from graphtrans_loaders.wiki.articles import article_tables, redirects_resolved
from graphtrans_loaders.wiki.pages import Header, dump_header, page_blocks, parse_pages
from graphtrans_loaders.wiki.site import Site, default_site, read_siteinfo, with_namespaces, with_siteinfo
from graphtrans_loaders.wiki.tables import Batch, write_batches


def site_of(header: Header, lang: str, siteinfo: Path | None) -> Site:
    site = with_namespaces(default_site(lang), header.namespaces)
    if header.case:
        site = replace(site, first_letter=header.case == "first-letter")
    return with_siteinfo(site, read_siteinfo(siteinfo)) if siteinfo else site


def _first(batches: Iterator[tuple[pl.DataFrame, int]], wanted: int) -> Iterator[tuple[pl.DataFrame, int]]:
    """The batches up to the wanted number of articles, with the redirects among them."""
    for pages, broken in batches:
        is_article = pages["redirect"].is_null()
        yield pages.filter(is_article.cum_sum() - is_article < wanted), broken
        wanted -= int(is_article.sum())
        if wanted <= 0:
            return


def read_dump(
    path: Path,
    lang: str,
    out: Path,
    advance: Advance,
    *,
    siteinfo: Path | None,
    skip_pages: pl.Series | None,
    max_pages: int | None,
) -> dict[str, int]:
    header = dump_header(path)
    site = site_of(header, lang, siteinfo)
    skipped = pl.Series(dtype=pl.Int64) if skip_pages is None else skip_pages.cast(pl.Int64).sort()

    def articles(block: bytes) -> tuple[pl.DataFrame, int]:
        pages, broken = parse_pages(block, path, header)
        ids = pages["page_id"]
        is_new = skipped.search_sorted(ids, "left") == skipped.search_sorted(ids, "right")
        return redirects_resolved(pages.filter(pl.col("ns") == 0, is_new), site), broken

    def tables(parsed: tuple[pl.DataFrame, int]) -> Batch:
        batch = article_tables(parsed[0], site)
        return replace(batch, counts=batch.counts | {"broken_utf8": parsed[1]})

    if max_pages is None:
        return write_batches(page_blocks(path, advance), lambda block: tables(articles(block)), out)
    # A sample's file may be cut, and only the serial decompressor gives all that comes before the cut.
    blocks = page_blocks(path, advance, parallel=False)
    return write_batches(_first(map(articles, blocks), max_pages), tables, out)
