"""The files in cypher/, and the one clause of theirs that an engine may swap."""

import re
from functools import cache
from importlib import resources

ONE_TERM = "MATCH (s:Term {id: $term})"
"""The first clause of every query that starts from source terms."""

WHOLE_LANGUAGE = "MATCH (s:Term {lang: $source})"


def query_names() -> list[str]:
    files = resources.files("graphtrans.cypher").iterdir()
    return sorted(file.name.removesuffix(".cypher") for file in files if file.name.endswith(".cypher"))


@cache
def query_text(name: str) -> str:
    return resources.files("graphtrans.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")


@cache
def starting_with(name: str, first_clause: str = ONE_TERM) -> str:
    """A named query without its comments, with another way to pick its source terms."""
    text = re.sub(r"(?m)^\s*//.*\n", "", query_text(name)).strip()
    if not text.startswith(ONE_TERM):
        raise ValueError(f"cypher/{name}.cypher does not start with {ONE_TERM}")
    return first_clause + text.removeprefix(ONE_TERM)
