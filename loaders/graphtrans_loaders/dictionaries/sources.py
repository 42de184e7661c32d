"""What a dictionary's file name and title say about its source, licence and languages."""

import re
from functools import cache
from pathlib import Path

from graphtrans_loaders.errors import InputError
from graphtrans_loaders.languages import find_language, fold
from graphtrans_loaders.pair_columns import languages_in_name

LICENCES = {"wiktionary": "CC BY-SA 4.0", "apertium": "GPL", "freedict": ""}
"""Of the public sources. FreeDict's differs by dictionary."""

_MARKS = {"wikt": "wiktionary", "kaikki": "wiktionary", "apertium": "apertium", "freedict": "freedict"}
_SUFFIXES = r"(\.(tsv|csv|txt|tab|xlsx?|ods|tei|xml|index|gz|bz2|xz))+$"
_LICENCE_NAMES = {
    r"GNU Affero General Public License|AGPL": "AGPL",
    r"GNU General Public License|\bGPL": "GPL",
    r"GNU Free Documentation License": "GFDL",
    r"Attribution-Share ?Alike|CC[- ]BY-SA": "CC BY-SA",
}


def source_name(path: Path) -> str:
    """A public source that the file or its folder is named after, else the file's name less what saving adds."""
    for mark, source in _MARKS.items():
        if mark in path.name.lower():
            return source
    if (folder := path.absolute().parent.name.lower()) in LICENCES:
        return folder
    stem = re.sub(_SUFFIXES, "", path.name, flags=re.IGNORECASE)
    return re.sub(r"( \(\d+\)|[-_ ]+copy( \d+)?)+$", "", stem, flags=re.IGNORECASE)


def licence_in(text: str) -> str:
    """The licences that a header's prose names, with their versions."""
    text, found = " ".join(text.split()), []
    for pattern, name in _LICENCE_NAMES.items():
        if named := re.search(rf"(?:{pattern})\W*(?:version|ver\.|v)? *(\d(?:\.\d)?)?(.{{0,30}})", text):
            found.append(f"{name} {named[1] or ''}".strip() + (" or later" if "later" in named[2] else ""))
    return " and ".join(found)


def list_languages(path: Path, given: tuple[str, ...]) -> tuple[str, ...]:
    """For a word list whose content does not name them."""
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
        "Give them, the headwords' first, as in `--from en --to nl`."
    )


def published_languages(path: Path, title: str, given: tuple[str, ...]) -> tuple[str, ...]:
    """For FreeDict and Apertium, whose files are named `eng-nld.tei` and titled `English-Dutch`."""
    by_name = re.findall(r"\b([a-z]{2,3})-([a-z]{2,3})\.", path.name)
    for names in [*by_name, *re.findall(r"\b([A-Z]\w+) ?- ?([A-Z]\w+)", title)]:
        source, target = map(find_language, names)
        if source and target and source != target:
            return source, target
    return list_languages(path, given)


@cache
def wiktionary_language(code: str) -> str:
    """Our code for Wiktionary's; empty for no language. Its own codes, such as `roa-opt`, stay whole."""
    code = {"kmr": "ku", "nds-de": "nds", "mul": "", "und": ""}.get(code, code)
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z]{2,9})*", code):
        return ""
    return fold(code) if "-" in code else find_language(code) or ""
