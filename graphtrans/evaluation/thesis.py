"""The thesis's two diagnoses: at which step links fail, and how many of a word's neighbours they translate."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from graphtrans.evaluation.bands import BANDS
from graphtrans.evaluation.gold import Gold
from graphtrans.evaluation.runs import Run
from graphtrans.methods.candidates import Pair
from graphtrans.methods.links import chosen_paths
from graphtrans_loaders.terms import text_of

THESIS_NEIGHBOURS = (3, 10, 100)


@dataclass(frozen=True)
class LinkSteps:
    """Counts of words. The middle four add up to `words`, and `right` is a part of `proposed`."""

    group: str
    words: int
    no_source_article: int
    no_interwiki_link: int
    no_target_anchor: int
    proposed: int
    right: int


@dataclass(frozen=True)
class NeighbourCount:
    """How the method `neighbours` did on the words that have so many translatable neighbours."""

    neighbours: int
    translatable: str
    right: int
    wrong: int


def link_steps(pair: Pair, gold: Gold, bands: Mapping[str, str]) -> list[LinkSteps]:
    chosen = chosen_paths(pair, list(gold))
    count = "prose_links" if pair.preset == "thesis" else "links"
    articles = pair.graph.rows("articles", pair.ids(word for word in gold if word not in chosen))
    linked = {text_of(row["source"]) for row in articles if row[count]}
    counts: dict[str, Counter[str]] = {group: Counter() for group in (*BANDS, "all")}
    for word, right in gold.items():
        if word not in chosen:
            steps = ["no_interwiki_link" if word in linked else "no_source_article"]
        elif not chosen[word]["target_count"]:
            steps = ["no_target_anchor"]
        else:
            steps = ["proposed", *["right"] * (chosen[word]["target"] in right)]
        for group in {bands.get(word, "all"), "all"}:
            counts[group].update(["words", *steps])
    names = list(LinkSteps.__annotations__)[1:]
    return [LinkSteps(group, *(found[name] for name in names)) for group, found in counts.items() if found]


def by_translatable(run: Run, gold: Gold, neighbours: int) -> dict[str, list[str]]:
    """The words in the thesis's bars: one for each count up to ten neighbours, else tenths with both ends apart."""
    labels = [_bar(count, neighbours) for count in range(neighbours + 1)]
    bars: dict[str, list[str]] = {label: [] for label in labels}
    for word in gold:
        found = run.proposals.get(word)
        bars[labels[int(found[0].evidence["translatable"]) if found else 0]].append(word)
    return bars


def neighbour_counts(run: Run, gold: Gold, neighbours: int) -> list[NeighbourCount]:
    counts = []
    for label, words in by_translatable(run, gold, neighbours).items():
        right = sum(answer in gold[word] for word in words for answer in run.answers(word)[:1])
        counts.append(NeighbourCount(neighbours, label, right, len(words) - right))
    return counts


def _bar(count: int, neighbours: int) -> str:
    if neighbours <= 10 or count in (0, neighbours):
        return str(count)
    step = -(-neighbours // 10)
    first = (count - 1) // step * step + 1
    last = min(first + step - 1, neighbours - 1)
    return f"{first}-{last}" if last > first else str(first)
