"""The tail of an inferred dictionary: look-alike pairs for the words that pivots leave untranslated."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from graphtrans.methods.candidates import Pair
from graphtrans.methods.lookalikes import FEATURES, find_lookalikes
from graphtrans.ranking.model import read_model
from graphtrans.ranking.triangles import KEPT_FROM
from graphtrans.ranking.verdicts import verdicts_of

if TYPE_CHECKING:
    import polars as pl

    from graphtrans.methods.groups import Array
    from graphtrans.methods.pivot import Triangles

WEIGHTS = Path(__file__).with_name("lookalikes.json")

LEAST_PROBABILITY = 0.1
"""Before it is halved."""


def as_table(triangles: Triangles, probability: Array) -> pl.DataFrame:
    import polars as pl

    words = {"source": triangles.sources.tolist(), "target": triangles.targets.tolist()}
    return pl.DataFrame(words, dict.fromkeys(words, pl.String)).with_columns(
        probability=probability, kept=probability >= KEPT_FROM
    )


def judge_lookalikes(pair: Pair, triangles: pl.DataFrame) -> pl.DataFrame:
    """The unreviewed ones with a `score`, best first. It is halved: spelling alone never beats a kept triangle."""
    import polars as pl

    found, given = find_lookalikes(pair, triangles), verdicts_of(pair)
    probability = read_model(WEIGHTS).probability({name: found[name].to_numpy() for name in FEATURES})
    reviewed = [target in given.get(source, ()) for source, target in found.select("source", "target").rows()]
    return (
        found.with_columns(score=KEPT_FROM * probability)
        .filter(pl.Series(probability >= LEAST_PROBABILITY) & ~pl.Series(reviewed, dtype=pl.Boolean))
        .sort("score", descending=True, maintain_order=True)
    )
