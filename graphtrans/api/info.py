"""The verb `info`: what a workspace holds, and what to run next."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from graphtrans.api.handle import Handle
from graphtrans.api.results import Rows
from graphtrans.graph.tables import WIKIS, graph_parts
from graphtrans.workspace.inputs import INPUT, inputs
from graphtrans.workspace.parts import vectors_part
from graphtrans.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Holding:
    name: str
    kind: str
    summary: str


@dataclass(frozen=True)
class Info:
    engine: str | None
    """The engine that answers now; none while there is no graph."""
    holdings: Rows[Holding]
    next_step: str

    def _repr_html_(self) -> str:
        return self.holdings._repr_html_()


def info(handle: Handle) -> Info:
    snapshot = handle.snapshot
    names = sorted(snapshot.names(), key=lambda name: not name.startswith(INPUT))
    engine = handle.graph.name if graph_parts(snapshot) else None
    return Info(engine, holdings(snapshot, names), _next_step(snapshot))


def holdings(snapshot: Snapshot, names: Iterable[str]) -> Rows[Holding]:
    def describe(name: str) -> Holding:
        meta = snapshot.meta(name)
        kind = meta["kind"] if name.startswith(INPUT) else name.partition("/")[0]
        stale = "" if _is_current(snapshot, name) else "stale, since its input has changed: "
        return Holding(name.removeprefix(INPUT), kind, stale + meta.get("summary", ""))

    return Rows(map(describe, names))


def _is_current(snapshot: Snapshot, name: str) -> bool:
    """Vectors are also outdated by one more file of their wiki."""
    if not name.startswith("vectors/"):
        return snapshot.is_fresh(name)
    from graphtrans.embeddings.vectors import has_vectors

    return has_vectors(snapshot, name.removeprefix("vectors/"))


def _next_step(snapshot: Snapshot) -> str:
    if not snapshot.names():
        return "graphtrans load PATH..."
    dumped = sorted({snapshot.meta(name)["lang"] for name in inputs(snapshot, kind="dump")})
    if WIKIS in snapshot and not any(snapshot.meta(WIKIS)["interwiki"].values()):
        return "graphtrans load wikidatawiki-latest-wb_items_per_site.sql.gz --langs LANG,LANG"
    if missing := [lang for lang in dumped if not _is_current(snapshot, vectors_part(lang))]:
        return f"graphtrans embed {' '.join(missing)}"
    embedded = [name.partition("/")[2] for name in snapshot.names("vectors/")]
    aligned = {
        lang
        for name in snapshot.names("map/")
        if snapshot.is_fresh(name)
        for lang in snapshot.meta(name)["languages"]
    }
    stale = [
        snapshot.meta(name)["languages"] for name in snapshot.names("map/") if not snapshot.is_fresh(name)
    ]
    for one, other in [*stale, *combinations(embedded, 2)]:
        if not {one, other} <= aligned:
            return f"graphtrans align --from {one} --to {other}"
    return "graphtrans translate WORD --from LANG --to LANG"
