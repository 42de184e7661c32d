"""The apostrophe that keeps a spreadsheet from running a word such as -ism or =A1 as a formula."""

import re

_FORMULA = r"'*[^\S\t\n]*[=+\-@]"
_GUARD = re.compile(rf"'(?<![^\t\n]')(?={_FORMULA})")


def guarded(cell: str) -> str:
    return f"'{cell}" if re.match(_FORMULA, cell) else cell


def unguarded(cells: str) -> str:
    """Undoes `guarded` for one cell, or for many with tabs and line breaks between them."""
    return _GUARD.sub("", cells)
