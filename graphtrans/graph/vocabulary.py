"""A language's terms, without reading more of them into memory than is asked for."""

import polars as pl

from graphtrans.graph.tables import WIKIS, graph_parts, scan_table
from graphtrans.workspace.snapshot import Snapshot


def scan_part(snapshot: Snapshot, table: str, part: str) -> pl.LazyFrame:
    """No rows if the workspace lacks the part."""
    return scan_table(snapshot, table, [part] if part in snapshot else [])


def scan_terms(snapshot: Snapshot) -> pl.LazyFrame:
    """Unlike `scan_table`, this gives a term once for each part that has it, and so needs no memory."""
    return pl.concat(scan_part(snapshot, "Term", part) for part in graph_parts(snapshot) or [WIKIS])


def commonest_terms(snapshot: Snapshot, lang: str, most: int | None, min_uses: int) -> pl.DataFrame:
    """`text` and `uses` of the wiki's terms, commonest first and then in alphabetical order."""
    terms = scan_part(snapshot, "Term", WIKIS).filter(pl.col("lang") == lang, pl.col("uses") >= min_uses)
    ordered = terms.select("text", "uses").sort(["uses", "text"], descending=[True, False])
    return (ordered if most is None else ordered.head(most)).collect(engine="streaming")


def uses_at_rank(snapshot: Snapshot, lang: str, rank: int) -> int:
    """How often the wiki's term of that rank is used, where 1 is the commonest; 0 if there are fewer terms."""
    terms = scan_part(snapshot, "Term", WIKIS).filter(lang=lang).select("uses")
    uses = terms.top_k(rank, by="uses").collect(engine="streaming")
    return int(uses.min().item()) if len(uses) == rank else 0
