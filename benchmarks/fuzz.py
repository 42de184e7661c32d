"""Feeds damaged copies of real files to our parsers. Each must load or be refused in our own words, quickly.

A file that fails or hangs is kept in benchmarks/work/fuzz, and the exit status is 1.
"""

import argparse
import faulthandler
import io
import random
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from xml.sax.saxutils import escape

import polars as pl
import xlsxwriter

from graphtrans_loaders.dictionaries import inputs as dictionaries
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.files import head
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.wiki import inputs as wiki
from graphtrans_loaders.wiki.pages import read_pages

FORMATS = Path(__file__).parents[2] / "shared" / "data" / "formats"
FAILURES = Path(__file__).parent / "work" / "fuzz"
MAX_CPU_SECONDS = 5
HANG_SECONDS = 60

SYNTAX = """[[ ]] [ ] {{ }} {| |} | || : # = * ''' ' " \\ ( ) , ; < > </ /> <!-- --> <ref> </ref> <nowiki> <![CDATA[
    & &amp; &#1; &#xD800; &#99999999999; %FF %00 _ fr: File: ß İ \u0301 \u202e \ufeff \U0001f600 NULL null -1
    99999999999999999999 {} [] \\ud800"""
PIECES = [piece.encode() for piece in SYNTAX.split()] + [b" ", b"\t", b"\n", b"\n\n", b"\r", b"\0", b"\xff"]

Case = tuple[str, bytes]
Source = Callable[[random.Random], Case]


def damaged(content: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.choice([1, 1, 2, 5, 30])):
        at, other = (chance.randrange(len(content) + 1) for _ in range(2))
        piece = chance.choice(PIECES)
        added = chance.choice([b"", piece, piece, piece * 3000, content[other : other + 200]])
        content = content[:at] + added + content[at + chance.choice([0, 0, 1, 3, 100]) :]
    return content


def wikitext() -> Source:
    """Sound dumps of damaged pages."""
    paths = [path for path in sorted((FORMATS / "xml").iterdir()) if "truncated" not in path.name]
    texts = [
        text[:5000].encode() for path in paths for text in next(read_pages(path, float))[0]["text"][:200]
    ]

    def page(number: int, chance: random.Random) -> str:
        text = escape(damaged(chance.choice(texts), chance).replace(b"\0", b"").decode(errors="replace"))
        revision = f'<revision><text xml:space="preserve">{text}</text></revision>'
        return f"<page><title>A</title><ns>0</ns><id>{number}</id>{revision}</page>"

    def case(chance: random.Random) -> Case:
        lang = chance.choice(["en", "fr", "ru", "tr", "sr", "ar", "zh"])
        pages = "".join(page(number, chance) for number in range(chance.choice([1, 50])))
        return f"{lang}wiki-pages.xml", f"<mediawiki>{pages}</mediawiki>".encode()

    return case


def whole_start(path: Path) -> bytes:
    """The first records of a file, closed as the file would be."""
    start = head(path, 20_000)
    endings = {
        b"</page>": b"</mediawiki>",
        b"</entry>": b"</body></text></TEI>",
        b"</e>": b"</section></dictionary>",
    }
    for record, closing in endings.items():
        if record in start:
            return start[: start.rindex(record)] + record + closing
    if ".sql" in path.name:
        return start[: start.rindex(b"),")] + b");\n"
    return head(path, 200_000).rpartition(b"\n")[0].rstrip(b",") + (b"\n]" if start[:1] == b"[" else b"\n")


def files(*patterns: str, more: tuple[Case, ...] = ()) -> Source:
    paths = sorted(path for pattern in patterns for path in FORMATS.glob(pattern))
    seeds = [*((path.name, whole_start(path)) for path in paths), *more]

    def case(chance: random.Random) -> Case:
        name, content = chance.choice(seeds)
        return name, damaged(content, chance)

    return case


WORD_LISTS = (
    ("en-nl.tsv", "dog\thond\nsleep\tslaap\ncafé\tcafé\n".encode() * 3),
    ("words.csv", b'English,Dutch,pos\ndog,hond,noun\n"bank, river",oever,noun\n'),
)


def workbook(chance: random.Random) -> Case:
    """Sound as an archive, more often than not, with one of its files damaged."""
    with xlsxwriter.Workbook(sound := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(
            [["English", "Dutch", "score"], ["dog", "hond", 0.5], ["true", True, 1]]
        ):
            sheet.write_row(number, 0, row)
    with zipfile.ZipFile(sound) as old, zipfile.ZipFile(content := io.BytesIO(), "w") as new:
        victim = chance.choice(["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/workbook.xml", None])
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), chance) if name == victim else old.read(name))
    return "words.xlsx", content.getvalue() if victim else damaged(content.getvalue(), chance)


def dictionary() -> Source:
    article = b"dog /dog/ <n>\n1. hond, reu [zool.]\nan animal\n2. (de) vent <m>\n".ljust(64)
    dictd = ("eng-nld.dict", article * 30)
    patterns = ("dictionaries/*.jsonl", "dictionaries/*.[dt][ie][xi]*", "dictionaries/*.xml.*")
    others = files(*patterns, more=(*WORD_LISTS, dictd))
    return lambda chance: (workbook if chance.random() < 0.1 else others)(chance)


SOURCES: dict[str, Callable[[], Source]] = {
    "wikitext": wikitext,
    "sql": lambda: files("sql/*"),
    "xml-json": lambda: files("xml/[adeln]*", "wikidata/*"),
    "dictionaries": dictionary,
}


def load(path: Path, out: Path) -> str:
    try:
        if wiki_file := wiki.recognise(path):
            wiki.read_wiki_file(wiki_file, out, Reporter())
        elif dictionary := dictionaries.recognise(path):
            dictionaries.read_dictionary(dictionary, out, Reporter())
        else:
            return "refused"
    except GraphtransError:
        return "refused"
    for table in out.glob("*/*.parquet"):
        if (
            "redirect" not in (rows := pl.read_parquet(table))
            and "title" in rows
            and rows["title"].has_nulls()
        ):
            raise AssertionError(f"{table.parent.name} has a row without a title")
    return "loaded"


def outcome(name: str, content: bytes) -> str:
    FAILURES.mkdir(parents=True, exist_ok=True)
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)  # also from inside a library's native code
    with tempfile.TemporaryDirectory(dir=FAILURES) as folder:
        (path := Path(folder, name)).write_bytes(content)
        if path.suffix == ".dict":  # an article every 64 bytes
            path.with_suffix(".index").write_bytes(b"".join(b"a\t%cA\tBA\n" % at for at in range(65, 91)))
        (out := Path(folder, "out")).mkdir()
        started = time.process_time()
        try:
            result = load(path, out)
        except KeyboardInterrupt:
            raise
        except BaseException:  # as a panic in a Rust library is
            traceback.print_exc(limit=-3)
            return "failed"
        return result if time.process_time() - started < MAX_CPU_SECONDS else "failed"


def fuzz(parser: str, seconds: float, seed: int) -> Counter[str]:
    source, chance, outcomes = SOURCES[parser](), random.Random(seed), Counter[str]()
    deadline = time.process_time() + seconds
    while time.process_time() < deadline and outcomes["failed"] < 10:
        name, content = source(chance)
        outcomes[result := outcome(name, content)] += 1
        if result == "failed":
            kept = FAILURES / f"{parser}-{seed}-{outcomes.total()}" / name
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(content)
            print(f"kept as {kept}", file=sys.stderr)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SOURCES, action="append")
    parser.add_argument("--seconds", type=float, default=120, help="of processor time for each parser")
    parser.add_argument("--random-seed", type=int, default=0)
    options = parser.parse_args()
    results = {name: fuzz(name, options.seconds, options.random_seed) for name in options.only or SOURCES}
    print("| parser | files loaded | refused | failed |\n|---|---|---|---|")
    for name, outcomes in results.items():
        print(f"| {name} | {outcomes['loaded']:,} | {outcomes['refused']:,} | {outcomes['failed']} |")
    sys.exit(any(outcomes["failed"] for outcomes in results.values()))


if __name__ == "__main__":
    main()
