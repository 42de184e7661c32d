"""Fits graphtrans/ranking/lookalikes.json on Apertium without eng-spa, eng-cat and fra-spa.

Wiktionary's gold is of no use here: all its pairs are triangles, so it calls every look-alike wrong.
"""

import numpy as np
import polars as pl
import triangle_data as data
from fit_triangles import workspace
from harness import print_table

from graphtrans.methods.candidates import Pair
from graphtrans.methods.lookalikes import FEATURES, find_lookalikes
from graphtrans.ranking.lookalikes import WEIGHTS, as_table
from graphtrans.ranking.model import Model, fit_model
from graphtrans.ranking.triangles import judge_triangles

PAIRS = ("epo-eng", "eng-glg", "eus-eng", "epo-fra", "oci-fra", "spa-ita", "ron-cat")
RISING = ("rule_examples", "rule_share", "stem_length", "same_text", "source_share", "target_share")


def triangles_of(pair: Pair) -> pl.DataFrame:
    judged = judge_triangles(pair)
    return as_table(judged.triangles, judged.probability)


def examples_of(name: str) -> pl.DataFrame:
    """The look-alikes that the left-out dictionary can judge."""
    pair = workspace("apertium", None).pair(*data.languages_of(name))
    gold = pl.DataFrame(list(data.scorer.read_gold(data.apertium(name))), ["source", "target"], orient="row")
    return (
        find_lookalikes(pair, triangles_of(pair))
        .filter(pl.col(side).is_in(gold[side].implode()) for side in gold.columns)
        .join(gold.with_columns(right=True), on=gold.columns, how="left", maintain_order="left")
        .select(*FEATURES, pl.col("right").fill_null(False))
    )


def columns(examples: pl.DataFrame) -> dict[str, np.ndarray]:
    return {name: examples[name].to_numpy() for name in FEATURES}


def fit(tasks: list[pl.DataFrame]) -> Model:
    rows = pl.concat(tasks)
    return fit_model(
        columns(rows), rows["right"].to_numpy(), monotone=dict.fromkeys(RISING, 1), trees=60, leaves=8
    )


def main() -> None:
    examples = {name: examples_of(name) for name in PAIRS}
    about = {"script": "benchmarks/fit_lookalikes.py", "fitted on": list(PAIRS)}
    Model(fit(list(examples.values())).trees, about).write(WEIGHTS)
    table = []
    for name, rows in examples.items():
        others = fit([examples[other] for other in PAIRS if other != name])
        table.append([name, len(rows), rows["right"].mean(), others.probability(columns(rows)).mean()])
    print_table(["inferred", "judged look-alikes", "right", "mean probability, fitted on the others"], table)


if __name__ == "__main__":
    main()
