"""The embedded engine, LadybugDB: answers from an index file, with no server and no Java."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any

from graphtrans.graph.index import ensure_index, index_path
from graphtrans.graph.ladybug_file import connect
from graphtrans.graph.protocol import Row, Table
from graphtrans.graph.queries import WHOLE_LANGUAGE, starting_with
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.progress import Reporter

if TYPE_CHECKING:
    import polars as pl

_TEXT_OR_COMMENT = re.compile(
    r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|//[^\r\n]*|/\*.*?\*/""", re.DOTALL
)
# A read-only LadybugDB still reaches other files, through LOAD FROM, CALL and statements such as COPY.
_ONE_READ = re.compile(
    r"(?is)\s*(MATCH|OPTIONAL|UNWIND|WITH|RETURN)\b(?!.*(?<![a-z_.$])(LOAD|CALL)\b)[^;]*[;\s]*"
)

_POOL_BYTES = 2**31
"""Left to itself, LadybugDB fills four fifths of the machine's memory with the pages that it has read."""


class EmbeddedGraph:
    name = "embedded"

    def __init__(self, snapshot: Snapshot, reporter: Reporter) -> None:
        self._snapshot, self._reporter = snapshot, reporter
        self._rebuilt = False
        self._pool_bytes = _POOL_BYTES
        try:
            self._open()
        # What C++ throws on reading rubbish; or a writer has just removed the file.
        except (RuntimeError, ValueError, IndexError, MemoryError, FileNotFoundError):
            self._rebuild()

    def _open(self) -> None:
        ensure_index(self._snapshot, self._reporter)
        self._database, self._connection = connect(
            index_path(self._snapshot), self._pool_bytes, read_only=True
        )
        self._prepared: dict[str, Any] = {}

    def _rebuild(self) -> None:
        self._reporter.note("The embedded index is damaged; it is being built again from the tables.")
        self._rebuilt = True
        index_path(self._snapshot).unlink(missing_ok=True)
        self._open()

    def _with_room(self, run: Callable[[], Any]) -> Any:
        """A query that does not fit in the usual memory gets all there is."""
        try:
            return run()
        except RuntimeError as error:
            if not (self._pool_bytes and str(error).startswith("Buffer manager")):
                raise
        self.close()
        self._pool_bytes = 0
        self._open()
        return run()

    def _execute(self, run: Callable[[], Any]) -> Any:
        """Runs one of our own queries. A damaged file may open well and fail only here."""
        try:
            return self._with_room(run)
        except RuntimeError as error:
            if self._rebuilt or re.match(
                "Binder(?! exception: Table)|Parser|Buffer manager|Interrupted", str(error)
            ):
                raise GraphtransError(f"The embedded engine failed: {error}") from error
        self.close()
        self._rebuild()
        return self._execute(run)

    def _for_one_term(self, cypher: str, parameters: dict[str, Any]) -> Any:
        if cypher not in self._prepared:
            self._prepared[cypher] = self._connection._prepare(cypher, parameters)
        self._connection.set_max_threads_for_exec(1)
        return self._connection.execute(self._prepared[cypher], parameters)

    def _once(self, cypher: str, parameters: Mapping[str, Any], take: Callable[[Any], Any]) -> Any:
        """On all cores, and on a connection of its own, since one holds on to each query's last result."""
        with type(self._connection)(self._database, os.cpu_count() or 1) as connection:
            return take(connection.execute(cypher, dict(parameters)))

    def rows(self, query: str, terms: Sequence[str], /, **parameters: Any) -> list[Row]:
        # A look-up by key for each term is far faster here than one query with a list, which scans.
        cypher = starting_with(query)
        rows: list[Row] = []
        for term in terms:
            result = self._execute(partial(self._for_one_term, cypher, {**parameters, "term": term}))
            columns = result.get_column_names()
            rows.extend(dict(zip(columns, row, strict=True)) for row in result.get_all())
        for column in [name for name, value in rows[0].items() if isinstance(value, Decimal)] if rows else ():
            for row in rows:
                row[column] = int(row[column])
        return rows

    def frame(self, query: str, lang: str, /, **parameters: Any) -> pl.DataFrame:
        import polars as pl

        cypher, parameters = starting_with(query, WHOLE_LANGUAGE), {**parameters, "source": lang}
        frame: pl.DataFrame = self._execute(
            lambda: self._once(cypher, parameters, lambda result: result.get_as_pl())
        )
        return frame.with_columns(pl.selectors.decimal().cast(pl.Int64))

    def read(self, cypher: str, parameters: Mapping[str, Any]) -> Table:
        code = _TEXT_OR_COMMENT.sub(" ", cypher)
        if not _ONE_READ.fullmatch(code):
            raise GraphtransError("Only one query that reads the graph is allowed: MATCH ... RETURN ...")
        # LadybugDB takes a missing parameter for null, and so finds nothing.
        if missing := sorted(set(re.findall(r"\$(\w+)", code)) - set(parameters)):
            raise GraphtransError(f"The query needs --param for {', '.join(missing)}.")
        try:
            columns, rows = self._with_room(
                lambda: self._once(
                    cypher, parameters, lambda result: (result.get_column_names(), result.get_all())
                )
            )
        except (RuntimeError, ValueError, TypeError) as error:
            raise GraphtransError(f"The query failed: {error}") from error
        if len(set(columns)) < len(columns):
            raise GraphtransError("Two of the query's columns have one name. Give each its own with AS.")
        return Table(columns, [dict(zip(columns, map(_plain, row), strict=True)) for row in rows])

    def close(self) -> None:
        self._prepared.clear()
        self._connection.close()
        self._database.close()


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "_NODES" in value:
        steps = [None] * (len(value["_NODES"]) + len(value["_RELS"]))
        if len(value["_NODES"]) < len(value["_RELS"]):
            return _plain(value["_RELS"])
        steps[::2], steps[1::2] = value["_NODES"], value["_RELS"]
        return _plain(steps)
    is_element = "_LABEL" in value  # it also has the properties of other tables, as nulls
    return {k: _plain(v) for k, v in value.items() if not (is_element and (k.startswith("_") or v is None))}
