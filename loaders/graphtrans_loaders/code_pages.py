"""The legacy encodings in which each language is saved.

A word list has too little prose for a detector to tell French in cp1252 from nonsense in cp1250, but we know
its languages.
"""

import re
from collections.abc import Iterable

_LANGUAGES = {
    "cp1252 mac_roman": "af an ast br ca da de es eu fi fo fr fy ga gl id is it la lb ms nl nn no oc pt sc sq sv",
    "cp1250 iso8859_2": "bs cs hr hu pl ro sh sk sl sr",
    "cp1251 koi8_r": "be bg mk ru sr uk",
    "cp1253": "el",
    "cp1254": "az ku tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "gb18030 big5": "zh yue",
    "cp932 euc_jp": "ja",
    "cp949": "ko",
}


def code_pages(languages: Iterable[str], data: bytes) -> list[str]:
    """English adds none: it is written in them all."""
    spoken = set(languages)
    found = [pages for pages, codes in _LANGUAGES.items() if spoken & set(codes.split())]
    if spoken == {"en"}:
        found = list(_LANGUAGES)[:1]
    has_mac_letters = re.search(rb"[\x80-\x9f]", data)
    return [page for page in " ".join(found or _LANGUAGES).split() if page != "mac_roman" or has_mac_letters]
