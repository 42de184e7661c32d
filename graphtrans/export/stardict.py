"""StarDict 2.4.2, for e-readers, GoldenDict and sdcv: NAME.ifo with its .idx, .dict and .syn."""

import struct
from contextlib import ExitStack
from pathlib import Path

from graphtrans.export.dictionary import Dictionary, Entry, Equivalent
from graphtrans.workspace.scratch import flush_to_disk, replacing
from graphtrans_loaders.errors import GraphtransError

_MAX_KEY_BYTES = 255


def write_stardict(dictionary: Dictionary, path: Path) -> None:
    for packed in (path.with_suffix(".dict.dz"), path.with_suffix(".idx.gz")):
        if packed.exists():
            raise GraphtransError(
                f"Readers would take {packed} for part of the new dictionary. Remove it first."
            )
    files = _files(dictionary)
    with ExitStack() as stack:
        for extension, content in files.items():
            scratch = stack.enter_context(replacing(path.with_suffix(extension)))
            scratch.write_bytes(content)
            flush_to_disk(scratch)
        # Readers go by the .ifo, which goes first and comes back last: they never see old and new files mixed.
        for stale in (".ifo", ".idx.oft", ".syn.oft"):
            path.with_suffix(stale).unlink(missing_ok=True)


def _files(dictionary: Dictionary) -> dict[str, bytes]:
    entries = [entry for entry in dictionary.entries if len(entry.headword.encode()) <= _MAX_KEY_BYTES]
    entries.sort(key=lambda entry: _order(entry.headword.encode()))
    articles, index, synonyms = bytearray(), bytearray(), []
    for number, entry in enumerate(entries):
        article = _article(entry).encode()
        index += entry.headword.encode() + struct.pack(">xII", len(articles), len(article))
        articles += article
        others = {word.encode() for word in (*entry.forms, *entry.redirects)}
        synonyms += [(word, number) for word in others if len(word) <= _MAX_KEY_BYTES]
    synonyms.sort(key=lambda synonym: (_order(synonym[0]), synonym[1]))
    facts = {
        "version": "2.4.2",
        "bookname": f"{dictionary.title} ({dictionary.source}-{dictionary.target})",
        "wordcount": len(entries),
        "synwordcount": len(synonyms),
        "idxfilesize": len(index),
        "sametypesequence": "m",
        "description": "<br>".join([*dictionary.about, "* marks a machine-made pair."]).replace("\n", " "),
    }
    return {
        ".ifo": "".join(["StarDict's dict ifo file\n", *(f"{k}={v}\n" for k, v in facts.items())]).encode(),
        ".idx": bytes(index),
        ".dict": bytes(articles),
        ".syn": b"".join(word + struct.pack(">xI", number) for word, number in synonyms),
    }


def _order(word: bytes) -> tuple[bytes, bytes]:
    """Readers search by halves, in bytes with only the ASCII letters folded."""
    return word.lower(), word


def _article(entry: Entry) -> str:
    senses = entry.senses
    lines = [
        f"{f'{n}. ' if len(senses) > 1 else ''}{_sense(entry, sense)}" for n, sense in enumerate(senses, 1)
    ]
    return "\n".join([*lines, f"Forms: {', '.join(entry.forms)}"] if entry.forms else lines)


def _sense(entry: Entry, sense: list[Equivalent]) -> str:
    first = sense[0]
    name = first.sense if first.sense.lower() != entry.headword.lower() else ""
    targets = ", ".join(t.target + "*" * (t.status == "machine") for t in sense)
    parts = (first.pos.lower() and f"{first.pos.lower()}:", targets, name and f"[{name}]")
    return " ".join(filter(None, parts)) + (f"\n   “{first.context}”" if first.context else "")
