"""The `link-translations` part: the best link paths as TRANSLATES edges, so that they can be a triangle's legs."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING

from graphtrans.graph.dictionaries import DICTIONARIES, LINKS, both_directions, with_translation_counts
from graphtrans.graph.embedded import EmbeddedGraph
from graphtrans.graph.tables import WIKIS, scan_table, write_table
from graphtrans.workspace.change import Change
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.progress import Reporter

if TYPE_CHECKING:
    import polars as pl

LINK_TRANSLATIONS = "link-translations"

MIN_USES = 5
BEST_FEW = 3
MIN_WEIGHT = 0.05
"""Of the geometric mean of both directions."""


def derive_link_translations(change: Change, reporter: Reporter) -> None:
    """Brings the part up to date. It holds only the pairs of wikis that a third language touches."""
    wanted = _possible_legs(change)
    needs = [WIKIS, DICTIONARIES] if _listed(change).intersection(wanted) else [WIKIS]
    if change.is_fresh(LINK_TRANSLATIONS):
        part = change.manifest.parts[LINK_TRANSLATIONS]
        if (list(part.meta["pairs"]), list(part.needs)) == (wanted, needs):
            return
    change.remove(LINK_TRANSLATIONS)
    if not wanted:
        return
    found: dict[str, pl.DataFrame] = {}
    with (
        closing(EmbeddedGraph(change, reporter)) as graph,
        reporter.task("Preparing links for pivots", len(wanted)) as advance,
    ):
        for languages in wanted:
            source, target = languages.split()
            least = {"source_uses": _min_uses(change, source), "target_uses": _min_uses(change, target)}
            paths = graph.frame("link_legs", source, target=target, max_rank=BEST_FEW, **least)
            pairs = _best_pairs(paths)
            if languages in _listed(change):
                pairs = _unlisted(change, pairs, target)
            found[languages] = _as_entries(pairs, source, target)
            advance(1)
    counts = {languages: len(pairs) for languages, pairs in found.items()}
    meta = {
        "languages": sorted({lang for languages in wanted for lang in languages.split()}),
        "pairs": counts,
        "summary": f"{sum(counts.values()):,} pairs from link paths, as legs of triangles",
    }
    folder = change.create(LINK_TRANSLATIONS, meta, needs)
    for languages, pairs in found.items():
        write_table(folder, "TRANSLATES", both_directions(pairs.lazy()), languages)


def joined_languages(snapshot: Snapshot, part: str) -> set[frozenset[str]]:
    """The pairs of languages that the TRANSLATES edges of this part, or of the dictionaries, join."""
    counts = snapshot.meta(part)["pairs"] if snapshot.is_fresh(part) else {}
    return {frozenset(languages.split()) for languages, count in counts.items() if count}


def _possible_legs(snapshot: Snapshot) -> list[str]:
    interwiki = snapshot.meta(WIKIS)["interwiki"] if WIKIS in snapshot else {}
    linked = [
        languages
        for languages, count in sorted(interwiki.items())
        if count and any(_min_uses(snapshot, lang) for lang in languages.split())
    ]
    joined = [set(languages.split()) for languages in (*linked, *_listed(snapshot))]
    return [pair for pair in linked if any(len(other & set(pair.split())) == 1 for other in joined)]


def _listed(snapshot: Snapshot) -> set[str]:
    return set(snapshot.meta(DICTIONARIES)["pairs"] if DICTIONARIES in snapshot else ())


def _min_uses(snapshot: Snapshot, lang: str) -> int:
    """A language that has only titles has no uses. The other end of its paths says what is common."""
    return MIN_USES if snapshot.meta(WIKIS)["counts"][lang]["links"] else 0


def _best_pairs(paths: pl.DataFrame) -> pl.DataFrame:
    """The pairs that are among the best few of both their terms, each named after its strongest path."""
    import polars as pl

    weight = (pl.col("p_forward") * pl.col("p_backward")).sqrt().round(9)
    place = pl.int_range(pl.len())
    return (
        paths.lazy()
        .group_by("source", "target")
        .agg(
            pl.col("source_spelling", "spelling", "article", "counterpart").first(),
            pl.col("p_forward", "p_backward").sum().clip(upper_bound=1),
        )
        .filter(weight >= MIN_WEIGHT)
        .sort(-weight, "source", "target")
        .filter(place.over("source") < BEST_FEW, place.over("target") < BEST_FEW)
        .collect()
    )


def _unlisted(snapshot: Snapshot, pairs: pl.DataFrame, target: str) -> pl.DataFrame:
    """A pair that a dictionary has already would be walked twice."""
    import polars as pl

    entries = scan_table(snapshot, "TRANSLATES", [DICTIONARIES]).filter(lang=target)
    listed = entries.select(source="start", target=pl.col("end").str.strip_prefix(f"{target}:"))
    return pairs.join(listed.collect(), on=["source", "target"], how="anti", maintain_order="left")


def _as_entries(pairs: pl.DataFrame, source: str, target: str) -> pl.DataFrame:
    """In the columns of a dictionary's entries. Each side's sense is its own article."""
    import polars as pl

    constants = {"source_lang": source, "target_lang": target, "source_pos": "", "target_pos": ""}
    return (
        with_translation_counts(pairs)
        .rename({"spelling": "target_spelling", "article": "sense", "counterpart": "target_sense"})
        .with_columns(
            *(pl.lit(value).alias(name) for name, value in constants.items()),
            source=pl.col("source").str.strip_prefix(f"{source}:"),
            dictionary=pl.lit(LINKS),
        )
    )
