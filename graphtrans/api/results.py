"""The list in which verbs return their rows."""

from dataclasses import fields
from html import escape
from typing import Any, TypeVar

T = TypeVar("T")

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
        head = "".join(f"<th>{escape(column)}</th>" for column in columns)
        body = "".join(
            "<tr>" + "".join(f"<td>{escape(cell(getattr(row, column)))}</td>" for column in columns) + "</tr>"
            for row in self[:200]
        )
        caption = f"<caption>The first 200 of {len(self):,} rows</caption>" if len(self) > 200 else ""
        # The classes keep MathJax from reading a term such as $x$ as a formula.
        return f'<table class="tex2jax_ignore mathjax_ignore">{caption}<tr>{head}</tr>{body}</table>'
