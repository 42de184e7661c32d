"""The `dictionaries` part: all loaded entries as terms and weighted TRANSLATES edges, in both directions."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphtrans.graph.tables import write_table
from graphtrans.workspace.change import Change
from graphtrans.workspace.inputs import DICTIONARY, inputs, scan_input_table
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.limits import MAX_PIVOT_TRANSLATIONS
from graphtrans_loaders.progress import Reporter

if TYPE_CHECKING:
    import polars as pl

DICTIONARIES = "dictionaries"
LINKS = "wikipedia"
"""The `dictionary` of the edges that stand for link paths. No loaded file has this name."""
SERVED_BY_SH = ("bs", "hr", "sr")

_SIDE = ("", "_lang", "_spelling", "_pos")
_ENTRY = (*(side + column for side in ("source", "target") for column in _SIDE), "sense", "dictionary")


def derive_dictionaries(change: Change, reporter: Reporter | None = None) -> None:
    """Replaces the part, or removes it with the last dictionary."""
    import polars as pl

    names = inputs(change, kind=DICTIONARY)
    if not names:
        change.remove(DICTIONARIES)
        return
    folder = change.create(DICTIONARIES, needs=names)
    entries = (
        scan_input_table(change, names, "entries", **dict.fromkeys(_ENTRY, str))
        .filter(pl.col("source_lang") != pl.col("target_lang"))
        .with_columns(pl.col("dictionary").replace(LINKS, f"{LINKS} list"))
    )
    in_order = pl.col("source_lang") < pl.col("target_lang")
    entries = pl.concat([entries.filter(in_order), _turned(entries.filter(~in_order))], how="diagonal")
    by_languages = entries.collect().partition_by("source_lang", "target_lang", as_dict=True)

    pairs: dict[str, int] = {}
    oversized: list[str] = []
    for (source, target), rows in sorted(_with_served_languages(by_languages).items()):
        edges = _weighted(_once_each(rows))
        write_table(folder, "TRANSLATES", both_directions(edges.lazy()), f"{source} {target}")
        pairs[f"{source} {target}"] = int(edges["is_new"].sum())
        oversized += _oversized(edges)
    _write_terms(folder)
    own = sorted({lang for languages in by_languages for lang in languages})
    change.meta(DICTIONARIES).update(_described(pairs, own, sorted(set(oversized))))
    if reporter:
        report_oversized(change, reporter)


def report_oversized(snapshot: Snapshot, reporter: Reporter) -> None:
    if DICTIONARIES in snapshot and (terms := snapshot.meta(DICTIONARIES)["oversized"]):
        more = f" and {len(terms) - 5:,} more" if len(terms) > 5 else ""
        reporter.note(
            f"Skipped as pivots, with more than {MAX_PIVOT_TRANSLATIONS:,} translations into one language: "
            f"{', '.join(terms[:5])}{more}."
        )


def both_directions(edges: pl.LazyFrame) -> pl.LazyFrame:
    """TRANSLATES rows from pairs that have a `source` and a `target` side, and one sense or one for each."""
    import polars as pl

    swaps = {"p_forward": "p_backward", "translations": "back_translations"}
    swaps |= {"sense": "target_sense"} if "target_sense" in edges.collect_schema() else {}
    turned = _turned(edges).rename(swaps | {new: old for old, new in swaps.items()})
    return pl.concat([edges, turned], how="diagonal").with_columns(
        start=pl.concat_str("source_lang", "source", separator=":"),
        end=pl.concat_str("target_lang", "target", separator=":"),
        spelling="target_spelling",
        lang="target_lang",
    )


def _turned(rows: pl.LazyFrame) -> pl.LazyFrame:
    ends = (("source", "target"), ("target", "source"))
    return rows.rename({old + column: new + column for old, new in ends for column in _SIDE})


def _with_served_languages(
    by_languages: dict[tuple[Any, ...], pl.DataFrame],
) -> dict[tuple[str, str], list[pl.DataFrame]]:
    """Copies the entries of `sh` to the three languages that it serves."""
    groups: dict[tuple[str, str], list[pl.DataFrame]] = {}
    for (source, target), rows in by_languages.items():
        groups.setdefault((source, target), []).append(rows)
        if "sh" not in (source, target):
            continue
        other, entries = (target, rows.lazy()) if source == "sh" else (source, _turned(rows.lazy()))
        for lang in SERVED_BY_SH if other not in SERVED_BY_SH else ():
            copy = _as_language(entries, lang)
            ordered = copy if lang < other else _turned(copy)
            groups.setdefault((min(lang, other), max(lang, other)), []).append(ordered.collect())
    return groups


def _as_language(entries: pl.LazyFrame, lang: str) -> pl.LazyFrame:
    import polars as pl

    foreign_script = pl.col("source_spelling").str.contains(r"\p{Cyrillic}") & (lang != "sr")
    spelling = pl.when(foreign_script).then("source").otherwise("source_spelling")
    return entries.with_columns(source_lang=pl.lit(lang), source_spelling=spelling)


def _once_each(frames: list[pl.DataFrame]) -> pl.DataFrame:
    """A dictionary's pair once for each POS and sense. A copy that leaves those out adds nothing."""
    import polars as pl

    entries = pl.concat(frames, how="diagonal", rechunk=True)
    pair = ["source", "target", "dictionary"]
    tagged = [*pair, "source_pos", "target_pos"]
    has_pos, has_sense = (pl.col("source_pos") != "") | (pl.col("target_pos") != ""), pl.col("sense") != ""
    # Of two spellings of one term the plain one is kept: liszt rather than Liszt, Latin rather than Cyrillic.
    marked = [pl.col(f"{side}_spelling") != pl.col(side) for side in ("source", "target")]
    repeats = entries.select(pair).is_duplicated()
    repeated = (
        entries.filter(repeats)
        .filter(has_pos | has_sense | ~has_pos.any().over(pair))
        .filter(has_sense | ~has_sense.any().over(tagged))
        .sort(*marked, "source_spelling", "target_spelling")
        .unique([*tagged, "sense"], keep="first", maintain_order=True)
        .with_columns(vote=1 / pl.len().over(tagged))
    )
    return pl.concat([entries.filter(~repeats).with_columns(vote=1.0), repeated], rechunk=True)


def _weighted(entries: pl.DataFrame) -> pl.DataFrame:
    """Each dictionary has given a pair one vote, which the pair's senses share."""
    import polars as pl

    return with_translation_counts(entries).with_columns(
        p_forward=pl.col("vote") / pl.col("vote").sum().over("source", "source_pos"),
        p_backward=pl.col("vote") / pl.col("vote").sum().over("target", "target_pos"),
    )


def with_translation_counts(pairs: pl.DataFrame) -> pl.DataFrame:
    """For the pairs of two languages, how many different translations each side has."""
    import polars as pl

    return pairs.with_columns(is_new=pl.struct("source", "target").is_first_distinct()).with_columns(
        translations=pl.col("is_new").sum().over("source"),
        back_translations=pl.col("is_new").sum().over("target"),
    )


def _write_terms(folder: Path) -> None:
    import polars as pl

    files = sorted((folder / "graph" / "TRANSLATES").glob("*.parquet"))
    if files:
        ids = pl.scan_parquet(files, glob=False).select(id="start").unique().sort("id")
        halves = pl.col("id").str.splitn(":", 2).struct.rename_fields(["lang", "text"]).struct.unnest()
        write_table(folder, "Term", ids.with_columns(halves, uses=0, links=0))


def _oversized(edges: pl.DataFrame) -> list[str]:
    import polars as pl

    terms: list[str] = []
    for side, count in (("source", "translations"), ("target", "back_translations")):
        rows = edges.filter(pl.col(count) > MAX_PIVOT_TRANSLATIONS)
        terms += (rows[f"{side}_lang"] + ":" + rows[side]).unique().to_list()
    return terms


def _described(pairs: dict[str, int], own: list[str], oversized: list[str]) -> dict[str, Any]:
    is_own = set(own).issuperset
    total = sum(count for languages, count in pairs.items() if is_own(languages.split()))
    named = ", ".join(own) if len(own) <= 20 else f"{len(own):,} languages"
    return {
        "languages": sorted({lang for languages in pairs for lang in languages.split()}),
        "own_languages": own,
        "pairs": pairs,
        "oversized": oversized,
        "summary": f"{total:,} pairs in {named}",
    }
