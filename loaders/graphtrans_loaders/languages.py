"""One code for each language, whatever a user, a wiki or a dictionary calls it."""

import re
from functools import cache

from graphtrans_loaders.errors import UsageError

# A language is known by its Wikipedia's subdomain, except where that is no language code, or another's.
_ALIASES = {
    "nb": "no",
    "nob": "no",
    "cmn": "zh",
    "zh-cn": "zh",
    "zh-tw": "zh",
    "hbs": "sh",
    "tgl": "tl",
    "als": "gsw",
    "bh": "bho",
    "egl": "eml",
    "be-x-old": "be-tarask",
    "cbk-zam": "cbk",
    "zh-yue": "yue",
    "zh-min-nan": "nan",
    "zh-classical": "lzh",
    "bat-smg": "sgs",
    "fiu-vro": "vro",
    "roa-rup": "rup",
}
# Wikis of their own that langcodes rejects, or would merge with another.
_OWN_WIKIS = frozenset(
    {"simple", "be-tarask", "nds-nl", "map-bms", "roa-tara", "eml", "sh", "tl", "no", "tw"}
)


def fold(code: str) -> str:
    """The code for a wiki's prefix or a site id less `wiki`; nothing is checked."""
    code = code.strip().lower().replace("_", "-")
    return _ALIASES.get(code, code)


@cache
def find_language(name: str) -> str | None:
    """The code for `nl`, `nld`, `nl-BE` or `Dutch`, or None if that is no language."""
    code = fold(name)
    if code in _OWN_WIKIS or code in _ALIASES.values():
        return code
    import langcodes

    if re.fullmatch(r"[a-z]{2,3}(-\w{2,4})*", code) and langcodes.tag_is_valid(code):
        found = langcodes.Language.get(code).language
        return fold(found) if found else None
    try:
        language = langcodes.find(name)
    except LookupError:
        return None
    # find() also takes a name with other words after it, such as "English word".
    is_prefix = " " in name.strip() and find_language(name.split()[0]) == fold(language.language or "")
    return fold(language.language) if language.language and not is_prefix else None


def language_code(name: str) -> str:
    if code := find_language(name):
        return code
    raise UsageError(f"{name!r} is not a language that we know. Give a code or a name: nl, nld or Dutch.")


def language_name(code: str) -> str:
    """The English name, for messages and file headers."""
    import langcodes

    return (
        str(langcodes.Language.get(code, normalize=False).display_name())
        if langcodes.tag_is_valid(code)
        else code
    )


def dbname(code: str) -> str:
    """The database name of a language's Wikipedia: `nlwiki`, `zh_yuewiki`."""
    old = {new: old for old, new in _ALIASES.items() if old in ("als", "bh") or ("-" in old and new != "zh")}
    return old.get(code, code).replace("-", "_") + "wiki"
