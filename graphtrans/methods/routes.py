"""Runs the pivot queries: which languages can be pivots, and the queries' rows as columns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from graphtrans.graph.dictionaries import DICTIONARIES, SERVED_BY_SH
from graphtrans.graph.link_translations import LINK_TRANSLATIONS, joined_languages
from graphtrans.methods.candidates import Pair
from graphtrans.methods.groups import Array
from graphtrans.methods.links import has_links
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.limits import MAX_PIVOT_TRANSLATIONS

MAX_TWO_PIVOT_TRANSLATIONS = 50
"""Three legs multiply, and a path through such a pivot weighs next to nothing."""

Columns = dict[str, Array]

_SHARED = {"source": object, "target": object, "forward": float, "backward": float}
_SPELLINGS = {"source_spelling": object, "spelling": object}
_ONE = {
    "pivot": object,
    "pos": object,
    "sense": object,
    "glossed": int,
    "linked": int,
    "source_pivots": int,
    "target_pivots": int,
}
_COLUMNS: dict[str, dict[str, type]] = {
    "one_pivot": {**_SHARED, **_ONE, **_SPELLINGS},
    "two_pivots": {**_SHARED, "pivots": object, "paths": int, **_SPELLINGS},
}


def pivot_languages(pair: Pair) -> dict[str, list[str]]:
    """For each of the two queries, the languages that lie on some route from the source to the target."""
    return pair.snapshot.cached(("pivots", pair.source, pair.target, pair.via), lambda: _on_routes(pair))


def has_pivots(pair: Pair) -> bool:
    return any(pivot_languages(pair).values())


def pivots_add_evidence(pair: Pair) -> bool:
    """Triangles of link paths alone add nothing to a pair's own link paths."""
    ends = {pair.source, pair.target}
    on_routes = ends.union(*pivot_languages(pair).values())
    listed = joined_languages(pair.snapshot, DICTIONARIES)
    return has_pivots(pair) and (not has_links(pair) or any(ends != both <= on_routes for both in listed))


def first_legs(pair: Pair, lang: str) -> int:
    """How many pairs join the source or the target language to the pivot languages."""
    pivots, snapshot = set().union(*pivot_languages(pair).values()), pair.snapshot
    joined = {" ".join(sorted([lang, pivot])) for pivot in pivots}
    parts = filter(snapshot.is_fresh, (DICTIONARIES, LINK_TRANSLATIONS))
    return sum(snapshot.meta(part)["pairs"].get(languages, 0) for part in parts for languages in joined)


def require_pivots(pair: Pair) -> None:
    if has_pivots(pair):
        return
    ends = f"{pair.source} and {pair.target}"
    if usable := sorted(set().union(*pivot_languages(replace(pair, via=())).values())):
        raise GraphtransError(
            f"No route through {', '.join(pair.via)} joins {ends}. Give --via {','.join(usable[:20])}, or leave it out."
        )
    raise GraphtransError(
        f"No pivot language joins {ends} in {pair.snapshot.root}. Run `graphtrans load` on a dictionary or a "
        "wiki that joins each of them to the same third language."
    )


def follow_routes(pair: Pair, words: Sequence[str] | None, apart: bool = False) -> dict[str, Columns]:
    """Both queries' rows, for some words or for the whole language."""
    via = pivot_languages(pair)
    limits = {
        "one_pivot": {"max_translations": MAX_PIVOT_TRANSLATIONS},
        "two_pivots": {"max_translations": MAX_TWO_PIVOT_TRANSLATIONS, "apart": apart},
    }
    found: dict[str, Columns] = {}
    for query, columns in _COLUMNS.items():
        parameters = {"target": pair.target, "via": via[query], **limits[query]}
        if via[query] and words is None:
            frame = pair.graph.frame(query, pair.source, **parameters)
            found[query] = {name: frame[name].to_numpy().astype(kind) for name, kind in columns.items()}
        else:
            rows = pair.graph.rows(query, pair.ids(words or ()), **parameters) if via[query] else []
            found[query] = {
                name: np.array([row[name] for row in rows], kind) for name, kind in columns.items()
            }
        found[query]["source"] = _texts(found[query]["source"], pair.source)
    return found


def follow_routes_back(pair: Pair, targets: Sequence[str]) -> dict[str, Columns]:
    """All the rows that end in these targets, as if they had been found from their sources."""
    swaps = {"source": "target", "forward": "backward", "source_pivots": "target_pivots"}
    swaps |= {"source_spelling": "spelling"}
    swaps |= {new: old for old, new in swaps.items()}
    found = follow_routes(replace(pair, source=pair.target, target=pair.source), targets)
    return {
        query: {swaps.get(name, name): column for name, column in columns.items()}
        for query, columns in found.items()
    }


def _texts(ids: Array, lang: str) -> Array:
    return np.array([term[len(lang) + 1 :] for term in ids], object)


def _on_routes(pair: Pair) -> dict[str, list[str]]:
    """Two legs of links in a row are no route of their own where one leg joins the same languages."""
    listed, linked = (joined_languages(pair.snapshot, part) for part in (DICTIONARIES, LINK_TRANSLATIONS))
    joined, only_linked, allowed = listed | linked, linked - listed, _allowed(pair)
    first, last = ({lang for lang in allowed if {end, lang} in joined} for end in (pair.source, pair.target))

    def is_detour(start: str, middle: str, end: str) -> bool:
        return {start, middle} in only_linked and {middle, end} in only_linked and {start, end} in joined

    chains = [
        (p, q)
        for both in joined
        for p, q in permutations(both)
        if p in first and q in last and not is_detour(pair.source, p, q) and not is_detour(p, q, pair.target)
    ]
    return {"one_pivot": sorted(first & last), "two_pivots": sorted(set().union(*chains))}


def _allowed(pair: Pair) -> set[str]:
    """The copies of `sh` entries are no further pivots, and no way around a hidden entry."""
    snapshot, ends = pair.snapshot, {pair.source, pair.target}
    own = set(snapshot.meta(DICTIONARIES)["own_languages"] if DICTIONARIES in snapshot else ())
    linked = snapshot.meta(LINK_TRANSLATIONS)["languages"] if LINK_TRANSLATIONS in snapshot else ()
    allowed = set(pair.via or own.union(linked)) - ends
    family = {"sh", *SERVED_BY_SH}
    if "sh" in own and ends & family:
        return allowed - family
    return allowed - {"sh"} if allowed.intersection(SERVED_BY_SH) else allowed
