"""The list in which verbs return their rows."""

from collections.abc import Sequence
from dataclasses import fields
from html import escape
from typing import Any, TypeVar

T = TypeVar("T")

ROWS_SHOWN = 200

DETAIL = {"detail": True}
"""Metadata for a dataclass field that JSONL shows and tables leave out."""


def columns_of(row_type: Any) -> list[str]:
    return [field.name for field in fields(row_type) if not field.metadata.get("detail")]


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, list | tuple):
        return ", ".join(map(cell, value))
    return "" if value is None else str(value)


class Rows(list[T]):
    """A plain list of dataclasses that a notebook shows as a table."""

    def _repr_html_(self) -> str:
        columns = columns_of(self[0]) if self else []
        return html_table(
            columns, [[getattr(row, c) for c in columns] for row in self[:ROWS_SHOWN]], len(self)
        )


def html_table(columns: Sequence[str], rows: Sequence[Sequence[object]], total: int) -> str:
    head = "".join(f"<th>{escape(column)}</th>" for column in columns)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(cell(value))}</td>" for value in row) + "</tr>" for row in rows
    )
    caption = f"<caption>The first {len(rows)} of {total:,} rows</caption>" if total > len(rows) else ""
    # The classes keep MathJax from reading a term such as $x$ as a formula.
    return f'<table class="tex2jax_ignore mathjax_ignore">{caption}<tr>{head}</tr>{body}</table>'
