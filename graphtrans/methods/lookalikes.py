"""Pairs that no pivot joins, but whose spellings differ only as those of the kept triangles often do."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rapidfuzz.distance import Prefix

from graphtrans.graph.tables import scan_table
from graphtrans.methods.candidates import Pair
from graphtrans.methods.spelling import sounds, transliterate

if TYPE_CHECKING:
    import polars as pl

MIN_STEM = 4
MAX_ENDING = 5
MIN_EXAMPLES = 5
"""Of kept triangles, before a change of ending such as -ty to -dad counts as a rule."""

FEATURES = (
    *("rule_examples", "rule_share", "stem_length", "change_length", "same_text", "same_pos"),
    *("source_best", "target_best", "source_rivals", "target_rivals", "source_share", "target_share"),
)

_WORDS = ["source", "target"]
_RULE = ["source_ending", "target_ending"]


def find_lookalikes(pair: Pair, triangles: pl.DataFrame) -> pl.DataFrame:
    """New pairs with their spellings, `pos` and FEATURES. At least one word of each has no kept triangle.

    `triangles` has `source`, `target`, `probability` and `kept`.
    """
    import polars as pl

    kept = triangles.filter("kept").select(*_WORDS, "kept")
    found = _following(_rules(kept), *(_vocabulary(pair, side) for side in _WORDS))
    for side in _WORDS:
        best = triangles.group_by(side).agg(
            pl.col("probability").max().alias(f"{side}_best"), pl.col("kept").any().alias(f"{side}_kept")
        )
        found = found.join(best, on=side, how="left")
    settled = (pl.col("source_kept") & pl.col("target_kept")).fill_null(False)
    share = pl.col("rule_share")
    return (
        found.join(kept, on=_WORDS, how="left")
        .with_columns(rule_share=pl.col("kept").sum().over(_RULE) / (settled.sum().over(_RULE) + 2))
        .with_columns(
            *(pl.len().over(side).alias(f"{side}_rivals") for side in _WORDS),
            *((share / share.max().over(side)).fill_nan(0).alias(f"{side}_share") for side in _WORDS),
            stem_length=pl.col("stem").str.len_chars(),
            change_length=pl.sum_horizontal(pl.col(_RULE).str.len_chars()),
            same_text=pl.col("source") == pl.col("target"),
        )
        .filter(~settled)
        .join(triangles, on=_WORDS, how="anti")
        .select(
            *_WORDS, "source_spelling", "target_spelling", "pos", pl.col(FEATURES).cast(float).fill_null(0)
        )
        .sort(_WORDS)
    )


def _keys(words: pl.Series) -> pl.Series:
    import polars as pl

    return pl.Series(sounds(transliterate(words.to_list())), dtype=pl.String).str.replace_all("[- ]", "")


def _rules(kept: pl.DataFrame) -> pl.DataFrame:
    """What is left of both words after their common start. No change at all is a rule like any other."""
    import polars as pl

    endings = [
        (source[stem:], target[stem:])
        for source, target in zip(_keys(kept["source"]), _keys(kept["target"]), strict=True)
        if (stem := Prefix.similarity(source, target)) >= MIN_STEM
        and max(len(source), len(target)) - stem <= MAX_ENDING
    ]
    return (
        pl.DataFrame(endings, dict.fromkeys(_RULE, pl.String), orient="row")
        .group_by(_RULE)
        .len("rule_examples")
        .filter(pl.col("rule_examples") >= MIN_EXAMPLES)
    )


def _vocabulary(pair: Pair, side: str) -> pl.DataFrame:
    """One side's words, once for each POS. As in triangles, direct entries play no part."""
    import polars as pl

    lang, pivot = getattr(pair, side), pl.col("start").str.extract("^([^:]*)")
    word, pos = pl.col("end").str.strip_prefix(f"{lang}:"), pl.col("target_pos")
    return (
        scan_table(pair.snapshot, "TRANSLATES")
        .filter(lang=lang)
        .filter(~pivot.is_in([pair.source, pair.target]), pivot.is_in(pair.via) if pair.via else True)
        .group_by(word.alias(side), pos.alias(f"{side}_pos"))
        .agg(pl.col("spelling").max().alias(f"{side}_spelling"))
        .collect(engine="streaming")
    )


def _cut(words: pl.Series, endings: pl.Series) -> pl.DataFrame:
    """Every way to cut a word into a stem and one of the endings. The word is named by its row."""
    import polars as pl

    key, length = pl.col("key"), pl.col("key").str.len_chars().cast(int)
    keys = pl.DataFrame({"key": _keys(words)}).with_row_index(words.name)
    return pl.concat(
        keys.filter(length >= MIN_STEM + cut)
        .select(words.name, key.str.slice(length - cut).alias(endings.name), stem=key.str.head(length - cut))
        .filter(pl.col(endings.name).is_in(endings.implode()))
        for cut in range(MAX_ENDING + 1)
    )


def _following(rules: pl.DataFrame, sources: pl.DataFrame, targets: pl.DataFrame) -> pl.DataFrame:
    """The pairs of one POS that follow a rule. An empty POS matches any."""
    import polars as pl

    ends = _cut(targets["target"], rules["target_ending"])
    rows = _cut(sources["source"], rules["source_ending"]).join(ends, on="stem").join(rules, on=_RULE)
    ours, theirs = pl.col("source_pos"), pl.col("target_pos")
    return (
        rows.drop(_WORDS)
        .with_columns(*sources[rows["source"]], *targets[rows["target"]])
        .filter((ours == theirs) | (ours == "") | (theirs == ""))
        .with_columns(pos=pl.when(ours == theirs).then(ours).otherwise(pl.lit("")))
        .group_by(*_WORDS, *_RULE, "stem", "rule_examples")
        .agg(pl.col("source_spelling", "target_spelling", "pos").max())
        .with_columns(same_pos=pl.col("pos") != "")
    )
