"""The kinds of failure, and what is known about a miss when its cause is decided."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from graphtrans.evaluation.routes import Hop, Route, Stop, routes_of, term
from graphtrans.evaluation.trails import Trail
from graphtrans.methods.candidates import Candidate, Pair


class Cause(StrEnum):
    NEVER_LINKED = "the word is never linked"
    NO_INTERWIKI = "its article has no interwiki link"
    CUT_DIFFERENTLY = "the two wikis cut the concept differently"
    NEVER_CALLED = "the target article is never called that"
    OTHER_SENSE = "a different sense won"
    AMBIGUOUS_PIVOT = "an ambiguous pivot"
    NO_PIVOT = "no pivot joins the two words"
    NO_VECTOR = "no vector"
    FAR_VECTORS = "the vectors are too far apart"
    WRONG_FORM = "right lemma but wrong form"
    OUTRANKED = "proposed but outranked"
    REJECTED = "you rejected it in a review"


@dataclass(frozen=True)
class Failure:
    cause: Cause
    expected: str
    detail: str
    """A sentence about this word."""
    route: Route
    """The way that would have led to the expected word."""
    broken: Hop


@dataclass(frozen=True)
class Miss:
    """All that is known about one wrong answer."""

    pair: Pair
    method: str
    word: str
    expected: str
    candidates: Sequence[Candidate]
    linked: Sequence[Candidate]
    """What the graph leads to, whether or not the method kept it."""
    trail: Trail | None
    """That of the word, or of its lemma; None if the method does not follow links."""
    back: Trail
    """That of the expected word, towards the source language."""
    uses_vectors: bool
    rejected: Collection[str] = ()
    """The word's translations that a person has rejected."""

    @cached_property
    def start(self) -> Stop:
        return term(self.pair.source, self.word)

    @cached_property
    def end(self) -> Stop:
        return term(self.pair.target, self.expected)

    @cached_property
    def rival(self) -> Candidate | None:
        """The expected word, if anything proposed it."""
        return next((c for c in (*self.candidates, *self.linked) if c.target == self.expected), None)

    def route(self, candidate: Candidate) -> Route:
        return routes_of(self.pair, self.word, candidate, self.method)[0]

    def fail(self, cause: Cause, detail: str, route: Route, hop: int) -> Failure:
        return Failure(cause, self.expected, detail, route, route.hops[hop])
