"""Translation through one or two pivots: the pairs that the queries found, with the graph's evidence."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from graphtrans.graph.protocol import Row
from graphtrans.methods.candidates import Candidate, Pair, Proposals, best_first
from graphtrans.methods.groups import Array, best_of_others, maxima, numbered, ranks, rounded, sums
from graphtrans.methods.routes import Columns, first_legs, follow_routes, follow_routes_back, has_pivots

FEW_WORDS = 150
LEGS_A_WORD = 800
"""One query for the whole language pays only for more than a few words, and for one in so many first legs."""
RIVALS_SOUGHT = 8
"""For how many of a word's best targets we ask what other sources lead there."""
TWO_PIVOT_WEIGHT = 0.5


class Triangles:
    """Pairs of a source and a target, in the order of their words. Each array has a cell a pair."""

    def __init__(self, found: dict[str, Columns], looked_back: set[str] | None = None) -> None:
        self.one, self.two = found["one_pivot"], found["two_pivots"]
        self.source_words, source_at = _in_order(self._both("source"))
        self.target_words, target_at = _in_order(self._both("target"))
        width = max(len(self.target_words), 1)
        keys, self._pair_at = np.unique(source_at * width + target_at, return_inverse=True)
        self.source_at, self.target_at = np.divmod(keys, width)
        self.one_at, self.two_at = np.split(self._pair_at, [len(self.one["source"])])
        self.sources, self.targets = self.source_words[self.source_at], self.target_words[self.target_at]
        complete = [looked_back is None or word in looked_back for word in self.target_words]
        self.rivals_known: Array = np.array(complete, bool)[self.target_at]
        """Whether all the other sources that lead to the pair's target are here too."""

    def __len__(self) -> int:
        return len(self.source_at)

    @cached_property
    def signals(self) -> dict[str, Array]:
        one, two, size = self.one, self.two, len(self)
        routes, route_at = numbered(zip(self.one_at.tolist(), map(_language, one["pivot"]), strict=True))
        pair_of_route = np.array([pair for pair, _ in routes], np.int64)
        overlap = sums(route_at, 2 / (one["source_pivots"] + one["target_pivots"]))
        signals = {
            "one_pivot_forward": sums(self.one_at, one["forward"], size),
            "one_pivot_backward": sums(self.one_at, one["backward"], size),
            "two_pivot_forward": sums(self.two_at, two["forward"], size),
            "two_pivot_backward": sums(self.two_at, two["backward"], size),
            "pivots": np.bincount(self.one_at, minlength=size),
            "pivot_languages": np.bincount(pair_of_route, minlength=size),
            "two_pivot_paths": sums(self.two_at, two["paths"], size),
            "otic": np.nan_to_num(maxima(pair_of_route, np.minimum(overlap, 1), size)),
            "best_pivot": maxima(self.one_at, np.sqrt(one["forward"] * one["backward"]), size),
            "same_pos": maxima(self.one_at, one["pos"] != "", size),
            "proper_noun": maxima(self.one_at, one["pos"] == "PROPN", size),
            "same_sense": maxima(self.one_at, _sense_agreement(one), size),
            "linked_legs": 2 - maxima(self.one_at, 2 - one["linked"], size),
        }
        for way in ("forward", "backward"):
            signals[f"walk_{way}"] = (
                signals[f"one_pivot_{way}"] + TWO_PIVOT_WEIGHT * signals[f"two_pivot_{way}"]
            )
        signals["walk"] = np.sqrt(signals["walk_forward"] * signals["walk_backward"])
        return {name: rounded(values) for name, values in signals.items()}

    def best(self, column: str) -> Array:
        """What each pair's strongest path has in a column. A path through one pivot beats any through two."""
        return np.asarray(self._both(column)[self._strongest])

    def pivots(self) -> list[list[str]]:
        """Each pair's pivots, strongest first; failing those, a route through two."""
        names = np.concatenate([self.one["pivot"], self.two["pivots"]])
        shown = np.flatnonzero((np.arange(len(names)) < len(self.one_at)) | (self._place == 0))
        shown = shown[np.argsort(self._place[shown], kind="stable")]
        result: list[list[str]] = [[] for _ in range(len(self))]
        for at, name in zip(self._pair_at[shown].tolist(), names[shown], strict=True):
            result[at].append(name)
        return result

    def proposals(self, words: Iterable[str], scores: Array, evidence: dict[str, Array]) -> Proposals:
        wanted = set(words)
        is_wanted = np.array([word in wanted for word in self.source_words], bool)[self.source_at]
        paths, found = self._paths(is_wanted), defaultdict(list)
        values = np.column_stack(list(evidence.values()))[is_wanted].tolist()
        for at, row in zip(np.flatnonzero(is_wanted).tolist(), values, strict=True):
            known = {name: value for name, value in zip(evidence, row, strict=True) if value == value}
            best = paths[at][0]
            found[self.sources[at]].append(
                Candidate(
                    best["target"],
                    best["spelling"],
                    float(scores[at]),
                    best.get("sense", ""),
                    known,
                    paths[at],
                )
            )
        return {word: best_first(candidates) for word, candidates in found.items()}

    def _paths(self, is_wanted: Array) -> dict[int, list[Row]]:
        rows: list[Row] = []
        for columns, at in ((self.one, self.one_at), (self.two, self.two_at)):
            cells = [column[is_wanted[at]].tolist() for column in columns.values()]
            rows += [dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True)]
        chosen = is_wanted[self._pair_at]
        pair_at, paths = self._pair_at[chosen].tolist(), defaultdict(list)
        for index in np.argsort(self._place[chosen], kind="stable").tolist():
            paths[pair_at[index]].append(rows[index])
        return paths

    def _both(self, column: str) -> Array:
        absent = np.full(len(self.two["source"]), "", object)
        return np.concatenate([self.one[column], self.two.get(column, absent)])

    @cached_property
    def _place(self) -> Array:
        """Each row's place among the rows of its pair."""
        weight = rounded(self._both("forward") * self._both("backward"))
        return ranks(self._pair_at, np.where(np.arange(len(weight)) < len(self.one_at), weight, -1 / weight))

    @cached_property
    def _strongest(self) -> Array:
        first = np.flatnonzero(self._place == 0)
        return first[np.argsort(self._pair_at[first])]


def find_triangles(pair: Pair, words: Sequence[str] | None = None) -> Triangles:
    """The pairs of these words, or of all. Other words' pairs come too, as rivals for the same targets."""
    if words is None or _is_large_job(pair, len(words)):
        key = ("triangles", pair.source, pair.target, pair.via)
        return pair.snapshot.cached(key, lambda: Triangles(follow_routes(pair, None)))
    found = follow_routes(pair, words, apart=True)
    own = Triangles(found)
    best = set(own.targets[ranks(own.source_at, own.signals["walk"]) < RIVALS_SOUGHT])
    for query, columns in follow_routes_back(pair, sorted(best)).items():
        is_rival = ~np.isin(columns["source"], own.source_words)
        found[query] = {
            name: np.concatenate([old, columns[name][is_rival]]) for name, old in found[query].items()
        }
    return Triangles(found, looked_back=best)


def _is_large_job(pair: Pair, words: int) -> bool:
    return words > FEW_WORDS and max(words, pair.words_in_all) * LEGS_A_WORD > first_legs(pair, pair.source)


def propose(pair: Pair, words: Sequence[str]) -> Proposals:
    """Scored by the graph alone. No path uses an entry between the two languages, so none needs hiding."""
    if not has_pivots(pair):
        return {}
    triangles = find_triangles(pair, words)
    return triangles.proposals(words, triangles.signals["walk"], triangles.signals)


def triangle_pairs(pair: Pair) -> list[tuple[str, str]]:
    """The surest triangles first: those that beat all the others of both their words."""
    if not has_pivots(pair):
        return []
    triangles = find_triangles(pair)
    walk = triangles.signals["walk"]
    sure = np.ones(len(triangles), bool)
    for at in (triangles.source_at, triangles.target_at):
        sure &= ~(best_of_others(at, walk) >= walk)
    order = np.flatnonzero(sure)[np.argsort(-walk[sure], kind="stable")]
    return list(zip(triangles.sources[order], triangles.targets[order], strict=True))


def _sense_agreement(paths: Columns) -> Array:
    """1 for a path that keeps its pivot's sense, -1 for one that changes it, 0 if the dictionaries cannot tell.

    Two dictionaries may word one sense differently, so it has changed only if a leg keeps it on another path.
    """
    listed = paths["linked"] == 0
    kept, comparable = listed & (paths["sense"] != ""), np.zeros(len(listed), bool)
    for end in ("source", "target") if kept.any() else ():
        leg = numbered(zip(paths[end], paths["pivot"], strict=True))[1]
        comparable |= maxima(leg, kept)[leg] > 0
    return np.select([kept, comparable & listed & (paths["glossed"] > 0)], [1, -1])


def _in_order(words: Array) -> tuple[Array, Array]:
    distinct, at = numbered(words)
    order = np.array(sorted(range(len(distinct)), key=distinct.__getitem__), np.int64)
    return np.array(distinct, object)[order], np.argsort(order)[at]


def _language(term: str) -> str:
    return term.partition(":")[0]
