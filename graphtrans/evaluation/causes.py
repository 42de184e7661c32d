"""The one place that decides why a word was missed. Each miss gets exactly one cause: the first that fits."""

from dataclasses import replace

from graphtrans.embeddings.vectors import has_vectors, open_vectors
from graphtrans.evaluation import routes
from graphtrans.evaluation.failures import Cause, Failure, Miss
from graphtrans.evaluation.metrics import DEPTH
from graphtrans.evaluation.routes import Route, Stop, article, imagined, note, routes_of, term
from graphtrans.evaluation.trails import Trail
from graphtrans.graph.protocol import Row
from graphtrans.methods.candidates import Candidate, Pair
from graphtrans_loaders.lemmas import lemma

FAR_COMMONER = 3
"""A word that is this many times as common as an article's name, and never names it, is no synonym of it."""


def diagnose(miss: Miss) -> Failure:
    """An expected word that only vectors or spelling proposed, far down the list, was lost before the ranking."""
    if failure := _overruled(miss) or _wrong_form(miss) or _ambiguous_pivot(miss):
        return failure
    lost = _lost_to_another(miss)
    if not miss.trail:
        return lost or _no_vector(miss) or _out_of_reach(miss)
    if lost and miss.rival and miss.rival.paths:
        return lost
    broken = _broken_link(miss, miss.trail)
    if lost and miss.rival in miss.candidates[:DEPTH]:
        return replace(lost, detail=f"{lost.detail} No path speaks for it: {broken.detail}")
    return broken if lost else _no_vector(miss) or broken


def lemma_of(pair: Pair, word: str, lang: str) -> str:
    """Stored vectors know their words' lemmas, which saves loading the lemmatiser."""
    snapshot = pair.snapshot
    return open_vectors(snapshot, lang).lemma(word) if has_vectors(snapshot, lang) else lemma(word, lang)


def _overruled(miss: Miss) -> Failure | None:
    if miss.expected not in miss.rejected:
        return None
    detail = f"To take that back, accept “{miss.expected}” in a sheet for `graphtrans review --import`."
    return miss.fail(Cause.REJECTED, detail, imagined(miss.start, note(routes.VERDICT), miss.end), 1)


def _wrong_form(miss: Miss) -> Failure | None:
    if not miss.candidates:
        return None
    best = miss.candidates[0]
    base = lemma_of(miss.pair, best.target, miss.pair.target)
    if base != lemma_of(miss.pair, miss.expected, miss.pair.target):
        return None
    route = miss.route(miss.rival) if miss.rival else _redirected(miss.route(best), miss.end)
    return miss.fail(
        Cause.WRONG_FORM, f"“{best.spelling}” and “{miss.expected}” are two forms of one word.", route, -1
    )


def _ambiguous_pivot(miss: Miss) -> Failure | None:
    """The answer and the expected word hang from one pivot, and no sense was seen to be kept."""
    if not miss.candidates or not miss.rival or miss.candidates[0].evidence.get("same_sense"):
        return None
    best = miss.candidates[0]
    won = _all_routes(miss, best)
    lost = {route.pivots[-1]: route for route in reversed(_all_routes(miss, miss.rival)) if route.pivots}
    pivot = next((route.pivots[-1] for route in won if won[0].pivots and route.pivots[-1] in lost), None)
    if not pivot:
        return None
    detail = f"The pivot “{pivot.text}” ({pivot.lang}) leads to both “{best.spelling}” and “{miss.expected}”."
    broken = won[0] if pivot in won[0].stops else lost[pivot]
    return Failure(
        Cause.AMBIGUOUS_PIVOT, miss.expected, detail, lost[pivot], broken.hops[broken.stops.index(pivot)]
    )


def _lost_to_another(miss: Miss) -> Failure | None:
    if not miss.rival or (miss.trail and not miss.candidates):
        return None
    best, route = (miss.candidates or [miss.rival])[0], miss.route(miss.rival)
    won, lost = _sense(miss, best), _sense(miss, miss.rival)
    if won and lost and won not in {_article_of(other) for other in _all_routes(miss, miss.rival)} | {lost}:
        detail = f"“{best.spelling}” translates the sense {won}, and “{miss.expected}” the sense {lost}."
        return miss.fail(Cause.OTHER_SENSE, detail, route, _first_stored(route))
    if miss.expected not in (targets := [candidate.target for candidate in miss.candidates]):
        detail = f"A path leads to “{miss.expected}”, but it was not kept among the answers."
    else:
        place = targets.index(miss.expected) + 1
        detail = (
            f"“{miss.expected}” came in place {place} with {miss.rival.score:.3f}, "
            f"against {best.score:.3f} for “{best.spelling}”."
        )
    return miss.fail(Cause.OUTRANKED, detail, route, -1)


def _no_vector(miss: Miss) -> Failure | None:
    if not miss.uses_vectors:
        return None
    for hop, stop in enumerate((miss.start, miss.end)):
        vectors = open_vectors(miss.pair.snapshot, stop.lang)
        if stop.text not in vectors and (hop or not vectors.lookup([stop.text]).any()):
            detail = f"“{stop.text}” is not among the {len(vectors):,} {stop.lang} words that have a vector."
            return miss.fail(
                Cause.NO_VECTOR, detail, imagined(miss.start, note(routes.VECTORS), miss.end), hop
            )
    return None


def _out_of_reach(miss: Miss) -> Failure:
    if miss.uses_vectors:
        near = "the translations of its neighbours" if miss.method == "neighbours" else "its mapped vector"
        signal = note("similar words" if miss.method == "neighbours" else routes.VECTORS)
        detail = (
            f"“{miss.word}” has a vector, but “{miss.expected}” is not among the words nearest to {near}."
        )
        return miss.fail(Cause.FAR_VECTORS, detail, imagined(miss.start, signal, miss.end), 1)
    detail = f"No entry and no pivot leads from “{miss.word}” to “{miss.expected}”."
    return miss.fail(Cause.NO_PIVOT, detail, imagined(miss.start, note("no pivot"), miss.end), 0)


def _broken_link(miss: Miss, trail: Trail) -> Failure:
    theirs, expected = miss.back.own_article, f"“{miss.expected}”"
    if failure := _weak_path(miss, trail) or _never_linked(miss, trail):
        return failure
    ours = trail.stranded_sense if theirs and trail.stranded_sense else trail.articles[0]
    if not ours["counterpart"]:
        detail = f"“{trail.word}” leads to the article {ours['article']}, which has no {miss.pair.target} counterpart."
        return miss.fail(Cause.NO_INTERWIKI, detail, _joined(miss, trail, ours, theirs), -2)
    name = None if theirs else max(miss.linked, key=lambda c: c.evidence["target_uses"], default=None)
    if name and ours["place"] == 1 and miss.back.uses > FAR_COMMONER * (name.evidence["target_uses"] + 1):
        detail = (
            f"“{trail.word}” is linked as {ours['article']}. {expected} seems to be a sense without an article: "
            f"with {miss.back.uses:,} uses it is too common for another name of “{name.spelling}”."
        )
        return miss.fail(Cause.OTHER_SENSE, detail, _joined(miss, trail, None, theirs), 0)
    if theirs:
        tied = f"is tied to {theirs['counterpart']}" if theirs["counterpart"] else "has no counterpart"
        detail = (
            f"The {miss.pair.source} article {ours['article']} is tied to {ours['counterpart']}, "
            f"while {expected} names the article {theirs['article']}, which {tied}."
        )
        return miss.fail(Cause.CUT_DIFFERENTLY, detail, _joined(miss, trail, ours, theirs), -2)
    detail = f"“{trail.word}” reaches {ours['counterpart']}, but no link to that article reads {expected}."
    return miss.fail(Cause.NEVER_CALLED, detail, _joined(miss, trail, ours, None), -1)


def _never_linked(miss: Miss, trail: Trail) -> Failure | None:
    if trail.articles and not trail.is_stray:
        return None
    if trail.links:
        detail = f"“{trail.word}” is hardly ever a link: in {trail.links:,} of its {trail.uses:,} uses."
    elif trail.uses:
        detail = f"“{trail.word}” is used {trail.uses:,} times, but never as a link."
    else:
        detail = f"“{trail.word}” is no link's label, and is rare or absent in the {miss.pair.source} wiki."
    return miss.fail(Cause.NEVER_LINKED, detail, _joined(miss, trail, None, miss.back.own_article), 0)


def _weak_path(miss: Miss, trail: Trail) -> Failure | None:
    """A whole path that the method passed over: one of its anchors is a mere title, or a very rare name."""
    named = {row["article"]: row for row in miss.back.articles}
    ours = next((row for row in trail.articles if row["counterpart"] in named), None)
    if not ours:
        return None
    theirs = named[ours["counterpart"]]
    route = _joined(miss, trail, ours, theirs)
    if miss.method == "links" and not ours["links"]:
        detail = f"“{trail.word}” is the title of {ours['article']}, but never a link to it."
        return miss.fail(Cause.NEVER_LINKED, detail, route, -3)
    if miss.method == "links" and not theirs["links"]:
        detail = f"“{miss.expected}” is the title of {theirs['article']}, but never a link to it."
        return miss.fail(Cause.NEVER_CALLED, detail, route, -1)
    detail = f"“{miss.expected}” names {theirs['article']} in place {theirs['place']}, too weakly to be kept."
    return miss.fail(Cause.OUTRANKED, detail, route, -1)


def _joined(miss: Miss, trail: Trail, ours: Row | None, theirs: Row | None) -> Route:
    """The word's half of a path and the expected word's half, with whatever is known in between."""
    source, target = miss.pair.source, miss.pair.target
    left = ours["article"] if ours else theirs and theirs["counterpart"]
    right = theirs["article"] if theirs else ours and ours["counterpart"]
    tied = bool(left and right) and (not (ours and theirs) or ours["counterpart"] == right)
    steps: list[tuple[Stop, str, int | None]] = []
    if ours and trail.word != miss.word:
        steps.append((term(source, trail.word), "", None))
    first = article(source, left) if left else note(f"no {source} article")
    steps.append((first, "ANCHOR" if ours else "", ours["links"] if ours else None))
    if left or right:
        steps.append(
            (article(target, right) if right else note(f"no {target} article"), "INTERWIKI" * tied, None)
        )
    steps.append((miss.end, "ANCHOR" if theirs else "", theirs["links"] if theirs else None))
    stops, types, counts = zip(*steps, strict=True)
    return Route((miss.start, *stops), types, counts)


def _redirected(route: Route, end: Stop) -> Route:
    return Route((*route.stops[:-1], end), (*route.types[:-1], ""), (*route.counts[:-1], None))


def _all_routes(miss: Miss, candidate: Candidate) -> list[Route]:
    return routes_of(miss.pair, miss.word, candidate, miss.method)


def _article_of(route: Route) -> str:
    return next((stop.text for stop in route.stops if stop.kind == "Article"), "")


def _sense(miss: Miss, candidate: Candidate) -> str:
    """Only what a path went through counts as a sense here."""
    return _article_of(miss.route(candidate)) or (candidate.sense if candidate.paths else "")


def _first_stored(route: Route) -> int:
    return next((at for at, kind in enumerate(route.types) if kind), 0)
