"""What a file's name and the user's options say about a dictionary's source and languages."""

from pathlib import Path

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.pair_columns import languages_in_name

LICENCES = {"wiktionary": "CC BY-SA 4.0", "apertium": "GPL", "freedict": ""}
"""FreeDict's differs by dictionary."""

_MARKS = {"wikt": "wiktionary", "kaikki": "wiktionary", "apertium": "apertium", "freedict": "freedict"}


def known_source(path: Path) -> str:
    """The public source that the file's name mentions, or after which its folder is named."""
    folder = path.absolute().parent.name.lower()
    mentioned = [source for mark, source in _MARKS.items() if mark in path.name.lower()]
    return mentioned[0] if mentioned else folder if folder in LICENCES else ""


def languages_of(path: Path, given: tuple[str, ...]) -> tuple[str, ...]:
    """For a file whose content does not name them."""
    named = languages_in_name(path)
    if named and given and named != given:
        raise InputError(
            f"{path} is named as {named[0]} to {named[1]}, but --from and --to say {given[0]} to {given[1]}. "
            "Leave the options out if the name is right; otherwise rename the file."
        )
    if languages := named or given:
        return languages
    raise InputError(
        f"The languages of {path} cannot be told from its header or its name. "
        "Give them in the order of its columns, as in `--from en --to nl`."
    )
