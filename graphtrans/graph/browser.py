"""What Neo4j Browser is given: the queries of cypher/browser/, a style sheet, and a link that fills its editor."""

import json
import zipfile
from importlib import resources
from pathlib import Path
from urllib.parse import quote, urlencode

from graphtrans.workspace.scratch import replacing

_FILES = resources.files("graphtrans.cypher") / "browser"
_STYLE = "graphtrans.grass"


def cypher_literal(value: str | list[str]) -> str:
    """For a query that a person will paste, where a value cannot travel as a parameter."""
    return json.dumps(value, ensure_ascii=False)  # every escape of JSON is one of Cypher's


def browser_queries() -> dict[str, str]:
    """By name, without the number that gives their order."""
    files = sorted((file for file in _FILES.iterdir() if file.name.endswith(".cypher")), key=str)
    return {file.name.removesuffix(".cypher").partition("-")[2]: file.read_text("utf-8") for file in files}


def query_with(name: str, **values: str | list[str]) -> str:
    """A Browser query with other values in its first clause, `WITH "nl:slaap" AS word, ...`."""
    lines = browser_queries()[name].splitlines()
    first = next(place for place, line in enumerate(lines) if line.startswith("WITH "))
    lines[first] = "WITH " + ", ".join(f"{cypher_literal(value)} AS {key}" for key, value in values.items())
    return "\n".join(lines)


def editor_link(browser_url: str, uri: str, username: str, database: str | None, query: str) -> str:
    """Fills in the login form, but for the password, and the editor. It runs nothing."""
    fields = {"connectURL": uri.replace("://", f"://{quote(username, safe='')}@", 1)}
    if database:
        fields["db"] = database
    return f"{browser_url}?{urlencode(fields | {'cmd': 'edit', 'arg': query}, quote_via=quote)}"


def write_browser_files(folder: Path) -> tuple[Path, Path]:
    """The favourites and the style sheet. Each is imported by dropping it on Browser's window."""
    favourites, style = folder / "favourites.zip", folder / _STYLE
    with replacing(favourites) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, text in browser_queries().items():
            archive.writestr(f"graphtrans/{name}.cypher", text)
    style.write_bytes((_FILES / _STYLE).read_bytes())
    return favourites, style
