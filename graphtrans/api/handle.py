"""An open workspace: the first argument of every verb."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self, get_args

from graphtrans.graph.engines import open_graph, refresh_engines
from graphtrans.graph.index import drop_unused_indexes, ensure_index
from graphtrans.graph.protocol import Graph
from graphtrans.graph.tables import graph_parts, has_only_unjoined_wikis
from graphtrans.methods.candidates import Pair
from graphtrans.workspace.change import Change, changing
from graphtrans.workspace.manifest import read_manifest
from graphtrans.workspace.snapshot import Snapshot, open_snapshot
from graphtrans_loaders.errors import GraphtransError, UsageError
from graphtrans_loaders.languages import language_code
from graphtrans_loaders.progress import Reporter

Engine = Literal["embedded", "neo4j"]


class Handle:
    def __init__(
        self, path: str | Path, engine: Engine | None = None, reporter: Reporter | None = None
    ) -> None:
        if engine not in (None, *get_args(Engine)):
            raise UsageError(f"There is no engine {engine!r}. Choose embedded or neo4j.")
        self.path = Path(path).expanduser().absolute()
        self.engine = engine
        self.reporter = reporter or Reporter()
        self._snapshot: Snapshot | None = None
        self._graph: Graph | None = None

    @property
    def snapshot(self) -> Snapshot:
        """The newest committed state."""
        if self._snapshot is None or self._snapshot.manifest != read_manifest(self.path):
            self.close()
            self._snapshot = open_snapshot(self.path)
        return self._snapshot

    @property
    def graph(self) -> Graph:
        if self._graph is None:
            self._graph = open_graph(self._snapshot or self.snapshot, self.engine, self.reporter)
        return self._graph

    def language(self, name: str) -> str:
        """The code for a user's name of a language. The workspace's own codes need no slow look-up."""
        snapshot = self._snapshot or self.snapshot
        known = any(name in snapshot.meta(part).get("languages", ()) for part in snapshot.names())
        return name if known else language_code(name)

    def languages(self, names: str | Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.language, [names] if isinstance(names, str) else names))

    def pair(self, source: str, target: str, **options: Any) -> Pair:
        snapshot = self.snapshot
        source, target = self.language(source), self.language(target)
        if source == target:
            raise UsageError(f"The source and the target are both {source}. Give two different languages.")
        return Pair(snapshot, lambda: self.graph, self.reporter, source, target, **options)

    @contextmanager
    def change(self) -> Iterator[Change]:
        """Commits the block's new parts as one, and brings the engines up to date with them."""
        self.close()
        try:
            with changing(self.path, tidy=drop_unused_indexes) as change:
                yield change
                if self._snapshot:
                    self._snapshot.release()
                self.close()
                if graph_parts(change) and not has_only_unjoined_wikis(change):
                    ensure_index(change, self.reporter)
        except Exception as error:
            if cause := re.search(r"[^:]*\(os error \d+\)", str(error)):  # as polars words it
                raise GraphtransError(
                    f"{self.path} cannot be written:{cause[0]}. Nothing was changed."
                ) from error
            raise
        refresh_engines(self.snapshot, self.engine, self.reporter)

    def close(self) -> None:
        """Lets go of files and connections; the next verb opens them again."""
        if self._graph is not None:
            self._graph.close()
        self._snapshot = self._graph = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()
