"""The workspaces and gold pairs that the triangulation's benchmark and its fitting share."""

import importlib.util
from collections.abc import Iterable
from pathlib import Path

import harness
import polars as pl
from harness import DATA, SHARED

from graphtrans.api.embed import embed
from graphtrans.api.handle import Handle
from graphtrans_loaders.languages import language_code
from graphtrans_loaders.terms import normalise_column

WORK = harness.WORK / "triangulation"

APERTIUM_TESTS = ("eng-spa", "eng-cat", "fra-spa")

_spec = importlib.util.spec_from_file_location("score", SHARED / "score.py")
scorer = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(scorer)


def apertium(name: str) -> Path:
    return DATA / "apertium" / f"{name}.tsv.gz"


def apertium_without(*names: str) -> list[Path]:
    return sorted(set((DATA / "apertium").glob("*.tsv.gz")) - set(map(apertium, names)))


def languages_of(name: str) -> tuple[str, str]:
    source, target = map(language_code, name.split("-"))
    return source, target


def wiktionary(lang: str) -> pl.DataFrame:
    path = DATA / "wiktionary" / f"en-{lang}.tsv.gz"
    return pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False).drop_nulls(["en", lang])


def without_senses(langs: Iterable[str], folder: Path, pos: bool = True) -> list[Path]:
    """Writes Wiktionary's lists with the senses, which are the answers, left out."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = {lang: folder / f"en-{lang}.tsv" for lang in langs}
    for lang, path in paths.items():
        rows = wiktionary(lang).select("en", lang, *["pos"] * pos).unique(maintain_order=True)
        rows.write_csv(path, separator="\t", quote_style="never")
    return list(paths.values())


def sense_gold(source: str, target: str) -> set[tuple[str, str]]:
    """The pairs that translate one sense of one English word."""
    joined = wiktionary(source).join(wiktionary(target), on=["en", "pos", "sense"])
    return set(joined.select(normalise_column(pl.col(lang), lang) for lang in (source, target)).rows())


def import_vectors(handle: Handle, folder: Path, langs: Iterable[str], max_words: int | None = None) -> None:
    for lang in langs:
        if f"vectors/{lang}" not in handle.snapshot:
            embed(handle, lang, vectors=folder / f"{lang}.bin", max_words=max_words)
