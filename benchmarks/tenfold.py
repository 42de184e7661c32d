"""Writes the Wikipedia sample ten times over, as bz2 dumps and a sitelinks table (2 GB; about six minutes).

    python benchmarks/tenfold.py

The first copy is the sample. Each other one has its own ending on every title and anchor, so that the graph's tables
grow tenfold too. In those, every link whose target starts with one of a few letters goes to one hub article instead,
which so gets tens of thousands of anchors.
"""

import bz2
import gzip
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import polars as pl
from harness import DATA, WORK

from graphtrans_loaders.files import blocks

SAMPLE = DATA / "wikipedia"
TENFOLD = WORK / "tenfold"
ENDINGS = [f"q{letter}" for letter in "abcdefghi"]
HUBS = {
    "en": ("United States", "[OU]"),
    "fr": ("États-Unis", "[OU]"),
    "ru": ("Соединённые Штаты Америки", "[УЭ]"),
}

TARGET = r"\[\[([^\[\]|#\n]+)"


def marked_pages(xml, copy, lang):
    ending, (hub, initials) = ENDINGS[copy - 1], HUBS[lang]
    rules = {
        TARGET + r"(#[^\[\]|]*)?\|([^\[\]]*)\]\]": f"[[${{1}}{ending}${{2}}|${{3}}{ending}]]",
        TARGET + r"\]\]": f"[[${{1}}{ending}]]",
        rf"\[\[(?:{initials}[^\[\]|:\n]*\|([^\[\]]*)|({initials}[^\[\]|:\n]*))\]\]": f"[[{hub}|${{1}}${{2}}]]",
        r'(<title>[^<]*|<redirect title="[^"]*)': f"${{1}}{ending}",
        r"(</ns>\s*<id>)([0-9]+)": f"${{1}}${{2}}000000{copy}",
    }
    text = pl.Series([xml]).cast(pl.String)
    for pattern, replacement in rules.items():
        text = text.str.replace_all(pattern, replacement)
    return text.cast(pl.Binary).item()


def copy_dump(dump, folder, pool):
    names = [dump.name.replace("sample", f"copy{copy}") for copy in range(1, len(ENDINGS) + 1)]
    for xml in blocks(dump, b"</page>", lambda _: None):
        copies = [marked_pages(xml, copy, dump.name[:2]) for copy in range(1, len(names) + 1)]
        for name, packed in zip(names, pool.map(bz2.compress, copies), strict=True):
            with (folder / name).open("ab") as file:
                file.write(packed)


def copy_sitelinks(table, folder):
    start, rows = gzip.decompress(table.read_bytes()).decode().split("INSERT INTO", 1)
    rows = pl.Series(re.findall(r"(?m)^\(.*\)", rows))
    with gzip.open(folder / table.name, "wt", 6, encoding="utf-8") as file:
        file.write(start)
        for copy, ending in enumerate(["", *ENDINGS]):
            marked = rows.str.replace(
                r"^\((\d+),(\d+),(.*)'\)$", f"(${{1}}{copy},${{2}}{copy},${{3}}{ending}')"
            )
            file.write("INSERT INTO `wb_items_per_site` VALUES\n" + ",\n".join(marked) + ";\n")


def tenfold():
    """The folder, which is written if it is not there."""
    if not TENFOLD.exists():
        folder = TENFOLD.with_name("tenfold-partial")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for file in sorted(SAMPLE.iterdir()):
                shutil.copyfile(file, folder / file.name)
                if ".xml" in file.name:
                    copy_dump(file, folder, pool)
                elif ".sql" in file.name:
                    copy_sitelinks(file, folder)
        folder.rename(TENFOLD)
    return TENFOLD


if __name__ == "__main__":
    print(tenfold())
