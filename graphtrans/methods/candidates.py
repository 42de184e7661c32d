"""What every method takes and gives.

A method is a module with `propose(pair, words) -> Proposals`. Its words are normalised and distinct.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from graphtrans.graph.protocol import Graph, Row
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.progress import Reporter


@dataclass(frozen=True)
class Pair:
    """A direction of translation in one state of a workspace, with the user's options."""

    snapshot: Snapshot
    open_graph: Callable[[], Graph]
    reporter: Reporter
    source: str
    target: str
    top: int = 10
    """How many candidates a word needs at least, where a method could give any number."""
    preset: str | None = None
    neighbours: int = 10
    via: tuple[str, ...] = ()
    """The pivot languages; none means all."""
    hidden: frozenset[str] = frozenset()
    """Source words whose direct entries and verdicts must not be used, because they are being tested."""
    words_in_all: int = 0
    """Of a job that comes in batches. It tells whether one query for the whole language will pay."""

    @property
    def graph(self) -> Graph:
        return self.open_graph()

    def ids(self, words: Iterable[str]) -> list[str]:
        return [f"{self.source}:{word}" for word in words]


@dataclass(slots=True)
class Candidate:
    target: str
    """Normalised, as in the term's id."""
    spelling: str
    """As it is shown."""
    score: float
    sense: str = ""
    """The source article's title, a dictionary's gloss or a cluster's name."""
    evidence: dict[str, float] = field(default_factory=dict)
    paths: list[Row] = field(default_factory=list)
    """The rows of the Cypher queries that led here, best first."""


Proposals = dict[str, list[Candidate]]
"""Each word's candidates, best first. A word without any may be absent."""


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The one rule for ties. Scores are rounded because the engines add floats in different orders."""
    return sorted(candidates, key=lambda candidate: (-float(f"{candidate.score:.9e}"), candidate.target))
