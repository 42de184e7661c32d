"""The verb `browse`: a link to Neo4j Browser, with a word's query in the editor."""

import re
from dataclasses import dataclass
from pathlib import Path

from graphtrans.api.handle import Handle
from graphtrans.api.neo4j import ServerStatus, neo4j_start, server_status
from graphtrans.graph.browser import editor_link, query_with, write_browser_files
from graphtrans.graph.neo4j_address import neo4j_folder, read_address
from graphtrans.graph.tables import scan_table
from graphtrans_loaders.errors import GraphtransError, UsageError
from graphtrans_loaders.terms import term_id


@dataclass(frozen=True)
class BrowserLink:
    url: str
    query: str
    server: ServerStatus
    favourites: Path
    style: Path
    """This and the favourites are imported by dropping them on Browser's window."""


def browse(
    handle: Handle,
    word: str | None = None,
    *,
    source: str | None = None,
    target: str | None = None,
    browser_url: str | None = None,
) -> BrowserLink:
    """Uses the connected server, or else starts the workspace's own. The caller opens the link.

    Where `word` or `source` is left open, the term with the most links is taken.
    """
    page = _page(browser_url) if browser_url else None
    query = _query(handle, word, source, target)
    address = read_address(handle.path)
    server = server_status(handle, address) if address and not address.local else neo4j_start(handle)
    if address and server.graph != "up to date":
        handle.reporter.note(f"The server's graph is {server.graph}. Run `{address.update_command}`.")
    url = editor_link(page or server.browser_url, server.uri, server.username, server.database, query)
    return BrowserLink(url, query, server, *write_browser_files(neo4j_folder(handle.path)))


def _page(url: str) -> str:
    match = re.fullmatch(r"(https?://[^/?#@\s]+)(/[^?#\s]*)?", url.strip())
    if not match:
        raise UsageError("--browser-url takes a web address without a login, such as http://localhost:7474.")
    return match[1] + (match[2] if match[2] not in (None, "/") else "/browser/")


def _query(handle: Handle, word: str | None, source: str | None, target: str | None) -> str:
    """A term's link paths, or its dictionary entries if it has none."""
    import polars as pl

    from graphtrans.graph.vocabulary import scan_terms

    terms = scan_terms(handle.snapshot)
    into = handle.language(target) if target else ""
    terms = terms.filter(pl.col("lang") == handle.language(source) if source else pl.col("lang") != into)
    if word is not None:
        languages = terms.select("lang").unique().collect(engine="streaming").to_series()
        terms = terms.filter(pl.col("id").is_in([term_id(word, lang) for lang in languages]))
    found = terms.top_k(1, by=["links", "id"], reverse=[False, True]).select("id").collect(engine="streaming")
    if found.is_empty():
        what = "terms" if word is None else f"term {word!r}"
        raise GraphtransError(
            f"The graph has no {what}{f' in {source}' if source else ''}. `graphtrans info` shows what is loaded."
        )
    anchors = (
        scan_table(handle.snapshot, "ANCHOR").filter(start=found.item()).head(1).collect(engine="streaming")
    )
    return query_with("paths" if len(anchors) else "dictionary-entries", word=found.item(), target=into)
