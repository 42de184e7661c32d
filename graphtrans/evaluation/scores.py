"""Turns the methods' answers into figures, for all gold words and for groups of them."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from graphtrans.evaluation.bands import BANDS
from graphtrans.evaluation.cases import Case
from graphtrans.evaluation.causes import lemma_of
from graphtrans.evaluation.dictionary import DictionaryAccuracy
from graphtrans.evaluation.failures import Cause
from graphtrans.evaluation.gold import Gold
from graphtrans.evaluation.metrics import (
    Accuracy,
    Bin,
    accuracy,
    calibration,
    calibration_error,
    rank_of,
    running_totals,
)
from graphtrans.evaluation.runs import Run
from graphtrans.evaluation.thesis import LinkSteps, NeighbourCount
from graphtrans.methods.candidates import Pair

ALL = "all"
NOT_LEAKED = "not leaked"
NOT_COPYABLE = "not copyable"
PLAIN = "no numbers or copyable"


@dataclass(frozen=True)
class CauseCount:
    cause: Cause
    words: int
    share: float
    """Of the misses."""
    examples: list[str]


@dataclass
class Findings:
    """Whatever could not be measured in this workspace is empty."""

    source: str
    target: str
    signature: str
    accuracy: list[Accuracy] = field(default_factory=list)
    """A row for each method, group of words and way of matching."""
    steps: list[LinkSteps] = field(default_factory=list)
    neighbours: list[NeighbourCount] = field(default_factory=list)
    dictionary: DictionaryAccuracy | None = None
    leaked_pairs: int = 0
    hidden_entries: int = 0
    missed: list[Case] = field(default_factory=list, repr=False)
    """The words that the first method got wrong, each with its cause."""
    curves: dict[str, list[tuple[float, float]]] = field(default_factory=dict, repr=False)
    """For each method, the coverage and the precision of its first answers as the threshold falls."""
    bins: dict[str, list[Bin]] = field(default_factory=dict, repr=False)

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(row.method for row in self.accuracy))

    @property
    def causes(self) -> list[CauseCount]:
        """The commonest first. They add up to the misses."""
        groups = {cause: self.missed_by(cause) for cause in Cause}
        counts = [
            CauseCount(cause, len(cases), len(cases) / len(self.missed), [case.word for case in cases[:3]])
            for cause, cases in groups.items()
            if cases
        ]
        return sorted(counts, key=lambda count: -count.words)

    def missed_by(self, cause: Cause) -> list[Case]:
        return [case for case in self.missed if case.failure and case.failure.cause is cause]

    def figure(self, method: str, group: str = ALL, match: str | None = None) -> Accuracy | None:
        """By default with the strictest match."""
        rows = (row for row in self.accuracy if (row.method, row.group) == (method, group))
        return next((row for row in rows if match in (None, row.match)), None)


def word_groups(gold: Gold, bands: Mapping[str, str], leaked: Set[tuple[str, str]]) -> dict[str, list[str]]:
    told = {word for word, _ in leaked}
    hard = [word for word in gold if word not in gold[word]]
    return {
        ALL: list(gold),
        NOT_LEAKED: [word for word in gold if told and word not in told],
        NOT_COPYABLE: hard,
        PLAIN: [word for word in hard if not _is_number(word)],
        **{band: [word for word in gold if bands.get(word) == band] for band in BANDS},
    }


def score_run(
    findings: Findings,
    pair: Pair,
    run: Run,
    gold: Gold,
    groups: Mapping[str, Sequence[str]],
    judged: bool = False,
) -> None:
    """A person who has `judged` the answers has applied the rule for lemmas already."""
    answers = {word: run.answers(word) for word in gold}
    ranks = {word: rank_of(answers[word], gold[word]) for word in gold}
    matches = {"judged": ranks} if judged else {"exact": ranks, "lemma": _ranks_by_lemma(pair, answers, gold)}
    answered = [word for word in gold if answers[word]]
    scores, right = (
        [run.proposals[word][0].score for word in answered],
        [ranks[word] == 1 for word in answered],
    )
    if run.has_scores and answered:
        kept, hits = running_totals(scores, right)
        findings.curves[run.method] = list(
            zip((kept / len(gold)).tolist(), (hits / kept).tolist(), strict=True)
        )
    if run.has_probabilities and answered:
        findings.bins[run.method] = calibration(scores, right)
    for match, found in matches.items():
        for group, words in groups.items():
            bins = findings.bins.get(run.method, []) if (group, match) == (ALL, "exact") else []
            if words:
                own = [found[word] for word in words]
                findings.accuracy.append(accuracy(run.method, group, match, own, calibration_error(bins)))


def _ranks_by_lemma(pair: Pair, answers: Mapping[str, list[str]], gold: Gold) -> dict[str, int]:
    forms = {form for word in gold for form in (*answers[word], *gold[word])}
    base = {form: lemma_of(pair, form, pair.target) for form in forms}
    return {word: rank_of([base[a] for a in answers[word]], {base[t] for t in gold[word]}) for word in gold}


def _is_number(word: str) -> bool:
    """Such as 1945, 3,5 or 19e."""
    return word[:1].isdigit() and sum(map(str.isalpha, word)) <= 3
