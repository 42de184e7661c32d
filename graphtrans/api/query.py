"""The verb `query`: read-only Cypher."""

import re
from collections.abc import Mapping
from typing import Any

from graphtrans.api.handle import Handle
from graphtrans.api.results import ROWS_SHOWN, html_table
from graphtrans.graph.protocol import Table
from graphtrans.graph.queries import query_names, query_text
from graphtrans_loaders.errors import UsageError


class QueryResult(Table):
    def _repr_html_(self) -> str:
        shown = [[row[column] for column in self.columns] for row in self.rows[:ROWS_SHOWN]]
        return html_table(self.columns, shown, len(self.rows))


def query(handle: Handle, cypher: str, parameters: Mapping[str, Any] | None = None) -> QueryResult:
    """Runs a query, or the bundled one of that name."""
    parameters = parameters or {}
    if re.fullmatch(r"[\w-]+", cypher):
        name = cypher
        if name not in query_names():
            raise UsageError(f"No bundled query is called {name}. There are: {', '.join(query_names())}.")
        cypher = query_text(name)
        if missing := sorted(set(re.findall(r"\$(\w+)", cypher)) - set(parameters)):
            example = re.findall(r"// :param (.*)", cypher)[0]
            raise UsageError(
                f"The query {name} needs --param for {', '.join(missing)}. Example values: {example}"
            )
    handle.snapshot  # noqa: B018 - moves on to the newest state
    table = handle.graph.read(cypher, parameters)
    return QueryResult(table.columns, table.rows)
