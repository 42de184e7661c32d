"""Tries each limit through the command line, just under, just over and far over, under caps on memory and time.

The exit status is 1 if a run meets a cap, shows a traceback, or does not end as it should.
"""

import argparse
import bz2
import gzip
import lzma
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import xlsxwriter
from harness import WORK, graphtrans, print_table

from graphtrans_loaders import limits

MAX_MEGABYTES, MAX_CPU_SECONDS = 4096, 60
FOLDER = WORK / "limits"
MARGIN = 2**17
LINE = limits.MAX_LINE_BYTES
PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}

LOAD = "load {}"
TRANSLATE = "translate --input {} --from nl --to en"
PAGE = "<page><title>A</title><ns>0</ns><id>1</id><revision><text>~</text></revision></page>"
DUMP = f"<mediawiki><siteinfo><dbname>dewiki</dbname></siteinfo>{PAGE}</mediawiki>"
WIKTIONARY = DUMP.replace("dewiki", "enwiktionary").replace("~", "==English==\n{{trans-top}}{{t|de|Hund}}~")
SQL = (
    "CREATE TABLE `langlinks` (\n`ll_from` int,\n`ll_lang` text,\n`ll_title` text\n);\n"
    "INSERT INTO `langlinks` VALUES (1,'en','Dog'),(2,'fr','~');\n"
)
KAIKKI = (
    '{"word": "dog", "lang_code": "en", "translations": [{"code": "de", "word": "Hund", "sense": "~"}]}\n'
)
CIT = '<cit type="trans"><quote>Hund</quote></cit>'
TEI = f"<TEI><text><body><entry><form><orth>dog</orth></form>{CIT}<def>~</def></entry></body></text></TEI>"
DIX = "<dictionary><section><e><p><l>dog</l><r>Hund</r></p></e><e><i>~</i></e></section></dictionary>"
PAIRS = "hond\tdog\nkat\tcat\nvis\t~\n"

# A file's name, its text with ~ for what is too long, the command, and the message just under the limit.
KINDS = {
    "dump": ("dewiki.xml", DUMP, LOAD, None),
    "SQL": ("dewiki-langlinks.sql", SQL, LOAD, None),
    "siteinfo": ("dewiki-siteinfo.json", '{"query": {"namespaces": {}, "x": "~"}}', LOAD, None),
    "Wikidata JSON": ("items.json", '{"type": "item", "id": "Q1", "x": "~", "sitelinks": {}}\n', LOAD, None),
    "Wiktionary XML": ("enwiktionary.xml", WIKTIONARY, LOAD, None),
    "kaikki": ("words.jsonl", KAIKKI, LOAD, None),
    "TEI": ("eng-deu.tei", TEI, LOAD, None),
    "dix": ("eng-deu.dix", DIX, LOAD, None),
    "word list": ("nl-en.csv", PAIRS, LOAD, None),
    "corpus": (
        "corpus.txt",
        "een hond en een kat\n~\n",
        "embed nl --corpus {} --epochs 1 --min-count 1",
        None,
    ),
    "vectors": ("words.vec", "3 2\nhond 1 0\nkat 0 1\n~ 1 1\n", "embed nl --vectors {}", None),
    "--input": ("words.txt", "hond\n~\n", TRANSLATE, "255"),
    "gold": ("gold.tsv", PAIRS, "evaluate {} --from nl --to en", None),
    "--text": ("text.txt", "een hond\n~\n", "export {}.tsv --text {} --from nl --to en", None),
}


@dataclass(frozen=True)
class Case:
    limit: str
    kind: str
    size: str
    write: Callable[[], Path]
    command: str = LOAD
    refusal: str | None = None
    """What the error must say; None where the command must succeed."""
    says: str = ""
    """A pattern for what it must print otherwise."""


def text(name: str, template: str, piece: str = "", count: int = 0, packing: str = "") -> Callable[[], Path]:
    """A file with `count` pieces in the place of ~. A packed one repeats a member, to be quick to write."""

    def write() -> Path:
        before, _, after = (part.encode() for part in template.partition("~"))
        path = FOLDER / "files" / f"{name}.{packing}".rstrip(".")
        if pack := PACKERS.get(packing):
            each = 2**22 // len(piece)
            path.write_bytes(pack(before) + pack(piece.encode() * each) * (count // each) + pack(after))
        else:
            path.write_bytes(before + piece.encode() * count + after)
        return path

    return write


def dictd(length: int) -> Callable[[], Path]:
    def write() -> Path:
        digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
        spelled = "".join(digits[length >> shift & 63] for shift in range(30, -1, -6))
        text("eng-deu.dict", "dog\nHund, ~", "words ", min(length, 2 * LINE) // 6)()
        return text("eng-deu.index", f"dog\tA\t{spelled}\n")()

    return write


def workbook(row: int, column: int, padding: int = 0) -> Callable[[], Path]:
    def write() -> Path:
        with xlsxwriter.Workbook(path := FOLDER / "files" / "nl-en.xlsx") as book:
            sheet = book.add_worksheet()
            for number, pair in ((0, ["nl", "en"]), (1, ["hond", "dog"])):
                sheet.write_row(number, 0, pair)
            sheet.write(row, column, "stray")
        with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("xl/padding.xml", bytes(padding))
        return path

    return write


def long_lines() -> Iterator[Case]:
    for number, (kind, (name, template, command, under)) in enumerate(KINDS.items()):
        packing = list(PACKERS)[number % len(PACKERS)]
        for size, file, refusal in (
            ("under", text(name, template, "example ", (LINE - MARGIN) // 8), under),
            ("over", text(name, template, "example ", (LINE + MARGIN) // 8), "32 MiB"),
            (f"16 GiB as {packing}", text(name, template, "example ", 2**31, packing), "32 MiB"),
        ):
            yield Case("32 MiB", kind, size, file, command, refusal)
    yield Case("32 MiB", "dictd", "under", dictd(LINE - MARGIN))
    yield Case("32 MiB", "dictd", "over", dictd(LINE + MARGIN), refusal="32 MiB")
    yield Case(
        "32 MiB",
        "TEI",
        "16 GiB of elements",
        text("eng-deu.tei", TEI, "<hi/>\n", 2**31, "gz"),
        refusal="32 MiB",
    )


def whole_files() -> Iterator[Case]:
    most = limits.MAX_SHEET_LINES
    yield Case("list", "word list", "under", text("nl-en.csv", "hond\tdog\n~", "kat\tcat\n", most - 1))
    for size, piece, count, packing in (
        ("over", "kat\tcat\n", most, ""),
        ("16 GiB as gz", "\n", 2**34, "gz"),
    ):
        file = text("nl-en.csv", "hond\tdog\n~", piece, count, packing)
        yield Case("list", "word list", size, file, refusal="10,000,000 lines")
    yield Case("list", "xlsx", "under", workbook(most // 10 - 1, 9))
    yield Case("list", "xlsx", "over", workbook(most // 10, 9), refusal="cells")
    yield Case("list", "xlsx", "a cell at XFD1048576", workbook(2**20 - 1, 2**14 - 1), refusal="cells")
    yield Case("list", "xlsx", "256 MiB unpacked", workbook(2, 2, limits.MAX_SHEET_BYTES), refusal="256 MiB")


def terms() -> Iterator[Case]:
    anchor = DUMP.replace("~", "[[B|~]]")
    for size, length, skipped in (("under", 255, r"\A(?!.*Skipped)"), ("over", 256, "Skipped 1 .* 255")):
        yield Case("term", "anchor", size, text("dewiki.xml", anchor, "é", length), says=skipped)
        yield Case("term", "word list", size, text("nl-en.csv", PAIRS, "é", length), says=skipped)
        yield Case(
            "term", "--input", size, text("words.txt", "~", "é", length), TRANSLATE, "255" * (length > 255)
        )


def entities() -> Iterator[Case]:
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    for kind, root in (
        ("dump", "mediawiki"),
        ("Wiktionary XML", "mediawiki"),
        ("TEI", "TEI"),
        ("dix", "dictionary"),
    ):
        name, template, *_ = KINDS[kind]
        yield Case(
            "DOCTYPE", kind, "no entities", text(name, f'<!DOCTYPE {root} SYSTEM "absent.dtd">{template}')
        )
        bomb = text(name, f'<!DOCTYPE {root} [<!ENTITY e0 "ha">{laughs}]>{template}', "&e10;", 1)
        yield Case("DOCTYPE", kind, "20 GB of entities", bomb, refusal="entities")


def pivots() -> Iterator[Case]:
    """The workspace has hond and dog."""
    most = limits.MAX_PIVOT_TRANSLATIONS
    for size, count in (("under", most), ("over", most + 1), ("100,000", 100_000)):

        def write(count: int = count) -> Path:
            file = text("en-de.tsv", "".join(f"dog\tHund{number}\n" for number in range(count)))()
            graphtrans(FOLDER / "workspace", "load", file)
            return file

        says = r"\A(?!.*Skipped).*1,000 pairs" if count == most else "Skipped as pivots.*en:dog"
        yield Case(
            "pivot", "word list", size, write, "triangulate --from nl --to de --output {}.tsv", says=says
        )
    many = TEI.replace("<orth>dog</orth>", "~").replace(CIT, CIT * 10_000).replace("<def>~</def>", "")
    yield Case(
        "headwords", "TEI", "under", text("eng-deu.tei", many, "<orth>dog</orth>", limits.MAX_HEADWORDS)
    )
    file = text("eng-deu.tei", many, "<orth>dog</orth>", limits.MAX_HEADWORDS + 1)
    yield Case("headwords", "TEI", "over", file, refusal="headwords")


def markup() -> Iterator[Case]:
    for kind in ("dump", "Wiktionary XML"):
        name, template, *_ = KINDS[kind]
        for piece in ("[[", "{{"):
            for millions in (1, 15):
                yield Case(
                    "markup",
                    kind,
                    f"{millions} million `{piece}`",
                    text(name, template, piece, millions * 10**6),
                )
        for opening, closing in (("[[a|", "]]"), ("{{t|", "}}")):
            file = text(name, template.replace("~", "~" + closing * 10**6), opening, 10**6)
            yield Case("markup", kind, f"1 million nested `{opening[:2]}`", file)


def capped(arguments: list[str]) -> tuple[int, str, float, float]:
    """The status, the output, and the processor's seconds and the megabytes that it took."""
    command = [sys.executable, "-m", "graphtrans", "--workspace", str(FOLDER / "workspace"), *arguments]
    with (FOLDER / "log").open("w+", encoding="utf-8") as log:
        process = psutil.Popen(command, stdout=log, stderr=subprocess.STDOUT)
        peak = 0  # the system's own figure would count what this process held when it started the other
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss >> 20)
                if peak > MAX_MEGABYTES or sum(process.cpu_times()) > MAX_CPU_SECONDS:
                    process.kill()
            time.sleep(0.02)
        log.seek(0)
        _, status, usage = ended
        return os.waitstatus_to_exitcode(status), log.read(), usage.ru_utime + usage.ru_stime, peak


def attempt(case: Case) -> list[object]:
    for name in ("files", "workspace"):
        shutil.rmtree(FOLDER / name, ignore_errors=True)
    shutil.copytree(FOLDER / "start", FOLDER / "workspace")
    (FOLDER / "files").mkdir()
    path = case.write()
    status, said, seconds, megabytes = capped(
        [word.replace("{}", str(path)) for word in case.command.split()]
    )
    pattern = f"error: .*{case.refusal}" if case.refusal else case.says
    is_right = status in ((1, 2) if case.refusal else (0,)) and re.search(pattern, said, re.DOTALL)
    outcome = "refused" if status else "done"
    if not is_right or "Traceback" in said or len(said) > 10_000:
        outcome = "FAILED"
        print(case.kind, case.size, f"ended with {status}:", said[:200], "...", said[-400:], file=sys.stderr)
    return [case.limit, case.kind, case.size, outcome, f"{seconds:.1f}", f"{megabytes:,.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the first three columns, joined by spaces")
    only = parser.parse_args().only
    shutil.rmtree(FOLDER, ignore_errors=True)
    (FOLDER / "files").mkdir(parents=True)
    graphtrans(FOLDER / "start", "load", text("nl-en.tsv", "hond\tdog\nkat\tcat\n")())
    cases = [case for group in (long_lines, whole_files, terms, entities, pivots, markup) for case in group()]
    rows = [attempt(case) for case in cases if re.search(only, f"{case.limit} {case.kind} {case.size}")]
    print_table(["limit", "file", "size", "outcome", "CPU s", "peak MB"], rows)
    shutil.rmtree(FOLDER)
    sys.exit(any("FAILED" in row for row in rows))


if __name__ == "__main__":
    main()
