"""The ways from a word to a translation, in one shape whichever query found them."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from graphtrans.graph.protocol import Row
from graphtrans.methods.candidates import Candidate, Pair

VECTORS = "vectors"
SPELLING = "similar spelling"
VERDICT = "your verdict"


@dataclass(frozen=True)
class Stop:
    kind: Literal["Term", "Article", "Note"]
    """A note is no node of the graph: it stands for a signal, or for something that is missing."""
    lang: str
    text: str
    spelling: str = field(default="", compare=False)

    @property
    def id(self) -> str:
        return f"{self.lang}:{self.text}"

    @property
    def label(self) -> str:
        return self.spelling or self.text


Hop = tuple[Stop, Stop]


@dataclass(frozen=True)
class Route:
    stops: tuple[Stop, ...]
    types: tuple[str, ...]
    """Each hop's type of edge; empty where the graph has no such edge."""
    counts: tuple[int | None, ...]
    """How many links each hop stands for."""
    forward: float = 0.0
    backward: float = 0.0
    remark: str = ""

    @property
    def hops(self) -> list[Hop]:
        return list(pairwise(self.stops))

    @property
    def weight(self) -> float:
        return math.sqrt(self.forward * (self.backward or self.forward))

    @property
    def pivots(self) -> list[Stop]:
        own = ("", self.stops[0].lang, self.stops[-1].lang)
        return [stop for stop in self.stops if stop.lang not in own]

    @property
    def is_stored(self) -> bool:
        return any(self.types)


def term(lang: str, text: str, spelling: str = "") -> Stop:
    return Stop("Term", lang, text, spelling)


def article(lang: str, title: str) -> Stop:
    return Stop("Article", lang, title)


def note(text: str) -> Stop:
    return Stop("Note", "", text)


def imagined(*stops: Stop) -> Route:
    """A route none of whose hops is in the graph."""
    return Route(stops, ("",) * (len(stops) - 1), (None,) * (len(stops) - 1))


def routes_of(pair: Pair, word: str, candidate: Candidate, method: str) -> list[Route]:
    """A candidate's paths, by fewest pivots and then by weight. Without any, the signal that proposed it."""
    start, end = term(pair.source, word), term(pair.target, candidate.target, candidate.spelling)
    is_linked = any("counterpart" in row for row in candidate.paths)
    # Beside a link path, a triangle that is made of link paths tells nothing new.
    rows = [row for row in candidate.paths if not (is_linked and row.get("linked") == 2)]
    routes = [_route(pair, start, end, row, candidate.score) for row in rows]
    routes.sort(key=lambda route: (len(route.pivots), -route.weight))
    return routes or [imagined(start, _signal(candidate, method), end)]


def _route(pair: Pair, start: Stop, end: Stop, row: Row, score: float) -> Route:
    """A path that was borrowed from another form, such as the lemma, gets one more hop at that end."""
    first = term(pair.source, row["source"].removeprefix(f"{pair.source}:"), row.get("source_spelling", ""))
    last = term(pair.target, row["target"], row["spelling"])
    middle, types, counts, remark = _middle(pair, row)
    before, after = [start] * (first != start), [end] * (last != end)
    return Route(
        (*before, first, *middle, last if after else end, *after),
        (*[""] * len(before), *types, *[""] * len(after)),
        (*[None] * len(before), *counts, *[None] * len(after)),
        row.get("forward", score),
        row.get("backward", 0.0),
        remark,
    )


def _middle(pair: Pair, row: Row) -> tuple[list[Stop], list[str], list[int | None], str]:
    if "counterpart" in row:
        stops = [article(pair.source, row["article"]), article(pair.target, row["counterpart"])]
        remark = f"interwiki weight {row['interwiki']:.2g}" if row["interwiki"] < 1 else ""
        return (
            stops,
            ["ANCHOR", "INTERWIKI", "ANCHOR"],
            [row["source_count"], None, row["target_count"]],
            remark,
        )
    if "dictionary" in row:
        return (
            [],
            ["TRANSLATES"],
            [None],
            ", ".join(filter(None, [row["dictionary"], row["pos"], row["sense"]])),
        )
    names = [row["pivot"]] if "pivot" in row else row["pivots"].split(" > ", 1)
    stops = [term(*name.split(":", 1)) for name in names]
    kept = row.get("sense") and f"keeps the sense {row['sense']}, so it counts double"
    remark = ", ".join(filter(None, [row.get("pos"), kept]))
    return stops, ["TRANSLATES"] * (len(stops) + 1), [None] * (len(stops) + 1), remark


def _signal(candidate: Candidate, method: str) -> Stop:
    if method == "neighbours":
        return note("similar words")
    if "verdict" in candidate.evidence:
        return note(VERDICT)
    return note(SPELLING if candidate.evidence.get("spelling_sounds", 0) >= 0.7 else VECTORS)
