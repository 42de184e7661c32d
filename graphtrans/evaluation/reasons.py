"""What speaks for each answer of a case, and against the triangles that were rejected."""

from dataclasses import dataclass, field

from graphtrans.evaluation.cases import Case
from graphtrans.evaluation.routes import Route
from graphtrans.graph.dictionaries import DICTIONARIES
from graphtrans.methods.candidates import Candidate
from graphtrans.ranking import ranker, triangles
from graphtrans.ranking.verdicts import verdicts_of


@dataclass(frozen=True)
class Answer:
    rank: int
    target: str
    score: float
    sense: str
    routes: list[Route] = field(metadata={"detail": True}, repr=False)
    """Its paths through the graph, strongest first. Empty if only vectors or spelling proposed it."""
    signals: dict[str, float] = field(metadata={"detail": True}, repr=False)
    """The log odds that each signal added. Empty for a method whose score is no probability."""
    evidence: dict[str, float] = field(metadata={"detail": True}, repr=False)


@dataclass(frozen=True)
class Rejected:
    target: str
    score: float
    path: str
    reason: str


def answers_of(case: Case, top: int) -> list[Answer]:
    return [
        Answer(
            rank,
            candidate.spelling,
            candidate.score,
            candidate.sense,
            [route for route in case.routes(candidate) if route.is_stored],
            _signals(case, candidate),
            candidate.evidence,
        )
        for rank, candidate in case.shown(top)
    ]


def rejected_triangles(case: Case) -> list[Rejected]:
    """The nearest misses first. A pair that links or an entry support does not depend on its triangle."""
    pair = case.pair
    if case.method != "pivot" and not (case.method == "auto" and DICTIONARIES in pair.snapshot):
        return []
    verdicts, rejected = verdicts_of(pair).get(case.word, {}), []
    supported = {c.target for c in case.candidates if c.paths and not case.routes(c)[0].pivots}
    for candidate in triangles.score_triangles(pair, [case.word]).get(case.word, []):
        verdict = verdicts.get(candidate.target)
        is_weak = candidate.score < triangles.KEPT_FROM and candidate.target not in supported
        if not verdict.accepted if verdict else is_weak:
            reason = "you rejected it in a review" if verdict else triangles.why_rejected(candidate.evidence)
            path = " → ".join(stop.label for stop in case.routes(candidate)[0].stops)
            rejected.append(Rejected(candidate.spelling, candidate.score, path, reason))
    return rejected


def _signals(case: Case, candidate: Candidate) -> dict[str, float]:
    if "verdict" in candidate.evidence or case.method not in ("auto", "pivot"):
        return {}
    if case.method == "pivot":
        return triangles.triangle_contributions(candidate.evidence)
    added = ranker.contributions(case.pair, candidate)
    for signal in ("map", "encoder"):  # its absence moves the trees too, but says nothing about this pair
        if signal in added and not any(name.startswith(f"{signal}_") for name in candidate.evidence):
            added["base"] += added.pop(signal)
    return added
