"""Works out which columns of a list of pairs hold the words, and in which languages."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from graphtrans_loaders.dictionaries.pos import universal_pos
from graphtrans_loaders.errors import InputError
from graphtrans_loaders.grids import Grid, Row
from graphtrans_loaders.languages import find_language
from graphtrans_loaders.limits import MAX_TERM_LENGTH

Languages = tuple[str, str]

_MOST_COLUMNS = 200
_NAMES = {
    "source": ("source", "src", "word", "term", "headword", "lemma", "source word", "source term", "word 1"),
    "target": ("target", "tgt", "trg", "translation", "target word", "target term", "equivalent", "word 2"),
    "score": ("score", "probability", "confidence", "weight", "similarity"),
    "source_pos": ("pos", "part of speech", "word class", "upos", "source pos"),
    "target_pos": ("target pos",),
    "sense": ("sense", "gloss", "meaning"),
    "source_lang": ("source lang", "source language"),
    "target_lang": ("target lang", "target language"),
}
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class PairColumns:
    after: int
    """The last line of titles and header."""
    source: int
    target: int
    score: int | None = None
    source_pos: int | None = None
    target_pos: int | None = None
    sense: int | None = None
    source_lang: int | None = None
    target_lang: int | None = None
    languages: Languages | None = None
    """Of the source and target columns, if a header names them."""
    has_header: bool = False


def column_name(cell: str) -> str:
    """`Source_Word`, `source word:` and `source word` are one name."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", cell.lower()))


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def languages_in_name(path: Path) -> Languages | None:
    """From `en-nl.tsv`, `my-eng-to-nld-terms.csv` or `Dutch_English.xlsx`."""
    for stem in path.name.split("."):
        words = re.findall(r"[^\W\d_]+", stem)
        words = [word for word in words if len(words) == 2 or word.lower() not in ("my", "to")]
        found = [(at, code) for at, word in enumerate(words) if (code := _common_language(word))]
        if len(found) == 2 and found[0][0] + 1 == found[1][0] and found[0][1] != found[1][1]:
            return found[0][1], found[1][1]
    return None


def _common_language(cell: str) -> str | None:
    """Only languages with a two-letter code: nearly every short word is the code or name of a rare one."""
    code = find_language(cell) if 1 < len(cell) < 30 else None
    is_retired_code = len(cell) == 2 and cell.lower() not in (code, "nb")
    return code if code and len(code) == 2 and not is_retired_code else None


def _header_language(cell: str, expected: Sequence[str]) -> str | None:
    """The language in `nl`, `Dutch`, `Dutch word` or `source (nl)`."""
    if cell in expected:
        return cell
    name = re.sub(r"\b(source|target|words?|terms?|translations?|lemma)\b", "", column_name(cell)).strip()
    for text in (cell, name, cell.partition("(")[0].strip()):
        if 1 < len(text) < 30 and (code := find_language(text)) and code in expected:
            return code
    return _common_language(name) or _common_language(cell)


def _header(row: Row, expected: Sequence[str], is_first: bool) -> PairColumns | None:
    names = [column_name(cell) for cell in row.cells]
    roles = {
        role: names.index(name) for role, known in _NAMES.items() for name in known[::-1] if name in names
    }
    if "source" in roles and "target" in roles:
        return _with_roles(row, roles)
    spoken = _language_columns(row, roles.values(), expected, is_first)
    if len(spoken) > 1:
        first, second, *_ = spoken
        return _with_roles(row, roles | {"source": spoken[first], "target": spoken[second]}, (first, second))
    if not is_first:
        return None
    for code, column in spoken.items():
        if len(row.cells[column]) > 3:  # as in `word`, `French`
            roles.setdefault("source" if code == expected[0] else "target", column)
    if max(roles.get("source_pos", 0), roles.get("score", 0)) > 1:  # a header, whatever the words are called
        unnamed = [column for column, name in enumerate(names) if name and column not in roles.values()]
        roles |= zip([role for role in ("source", "target") if role not in roles], unnamed, strict=False)
    return _with_roles(row, roles) if "source" in roles and "target" in roles else None


def _language_columns(
    row: Row, taken: Collection[int], expected: Sequence[str], is_first: bool
) -> dict[str, int]:
    """The columns that are headed by an expected language; or by others, if the row can be nothing else."""
    spoken: dict[str, int] = {}
    for column, cell in enumerate(row.cells):
        if column not in taken and (code := _header_language(cell, expected)):
            spoken.setdefault(code, column)
    wanted = {code: column for code, column in spoken.items() if code in expected}
    if len(wanted) > 1 or len(spoken) < 2 or not is_first:
        return wanted
    # Against what is expected, two short codes prove nothing: `es`, `is` is a Spanish-English pair.
    if expected and not taken and any(len(row.cells[column]) <= 3 for column in spoken.values()):
        return wanted
    if len(spoken) > 2:
        spoken.pop("id", None)  # row numbers, not Indonesian
    return spoken


def _with_roles(row: Row, roles: dict[str, int], languages: Languages | None = None) -> PairColumns:
    roles = {"target_pos": roles["source_pos"]} | roles if "source_pos" in roles else roles
    return PairColumns(row.line, languages=languages, has_header=True, **roles)


def _holds(rows: list[Row], column: int, test: Callable[[str], object], share: float = 0.8) -> bool:
    cells = [cell for row in rows if (cell := row.cell(column))]
    return bool(cells) and sum(bool(test(cell)) for cell in cells) >= share * len(cells)


def _is_code(cell: str) -> bool:
    """`pos` and `src` are codes of rare languages, but far more often a header."""
    is_name = any(cell in names for names in _NAMES.values())
    return bool(not is_name and re.fullmatch(r"[a-z]{2,3}([-_][a-z_-]+)?", cell) and find_language(cell))


def _with_language_columns(rows: list[Row]) -> PairColumns | None:
    """Apertium's word, POS, language, twice; or wikt2dict's language, word, twice."""

    def has_codes(*columns: int) -> bool:
        return all(_is_code(rows[0].cell(at)) and _holds(rows, at, _is_code) for at in columns)

    after = rows[0].line - 1
    if has_codes(2, 5) and not has_codes(0, 2):
        return PairColumns(after, 0, 3, source_pos=1, target_pos=4, source_lang=2, target_lang=5)
    if len(rows[0].filled) > 3 and has_codes(0, 2) and not _holds(rows, 2, universal_pos):
        return PairColumns(after, 1, 3, source_lang=0, target_lang=2)
    return None


def _by_content(rows: list[Row]) -> PairColumns:
    width = max(len(row.cells) for row in rows[:20])
    used = [column for column in range(width) if _holds(rows, column, bool)]
    if len(used) > 2 and _holds(rows, used[0], str.isdigit, 1) and not _holds(rows, used[2], is_number):
        used.pop(0)  # the rows are numbered
    score = next((column for column in used[2:] if _holds(rows, column, is_number, 0.5)), None)
    used = [column for column in used if column != score]
    tagged = [column for column in used[:0:-1] if _holds(rows, column, universal_pos, 0.5)][: len(used) - 2]
    if len(tagged) > 1 and tagged[-2:] == [used[2], used[1]]:
        tagged.pop()  # a word such as `part`, with its POS after it
    source, target, *rest = [column for column in used if column not in tagged]
    source_pos, target_pos = min(tagged, default=None), max(tagged, default=None)
    return PairColumns(
        rows[0].line - 1, source, target, score, source_pos, target_pos, min(rest, default=None)
    )


def _split_at_spaces(grid: Grid) -> Grid:
    """Single spaces part a line of two words, with or without a score; phrases need a wider gap."""

    def cells(line: str) -> list[str]:
        words = [quoted or word for quoted, word in re.findall(r'"([^"\s][^"]*)"(?!\S)|(\S+)', line)]
        if len(words) == 2 or (len(words) == 3 and (is_number(words[2]) or words[2].lower() == "score")):
            return words
        return re.split(r"\s{2,}|\t", line.strip())

    return Grid(["\t".join(cells(line)) for line in grid.lines], " ")


def find_pairs(grids: Sequence[Grid], expected: Sequence[str] = ()) -> tuple[Grid, PairColumns] | None:
    """The first grid with a header, else the first that has two columns, else None."""
    found = []
    for grid in grids:
        grid = grid if grid.separator else _split_at_spaces(grid)
        head = [
            Row(row.line, [cell[:MAX_TERM_LENGTH] for cell in row.cells[:_MOST_COLUMNS]])
            for row in grid.head()
        ]
        rows = [row for row in head if len(row.filled) > 1]
        if rows and (columns := _with_language_columns(rows)):
            return grid, columns
        for row in rows[:5]:
            is_first = row is rows[0] or (row is rows[1] and grid.has_gap_above(row))
            if columns := _header(row, expected, is_first):
                return grid, columns
        if 2 * len(rows) > len(head) or (rows and len(head) < 5 and grid.separator != " "):
            found.append((grid, _by_content(rows)))
    return found[0] if found else None


def unsplit_line(path: Path, line: int, text: str) -> InputError:
    return InputError(
        f"{path}, line {line:,}: {text[:60]!r} is not a pair. "
        "Part the word from its translation as on the other lines; phrases need tabs, commas or semicolons."
    )
