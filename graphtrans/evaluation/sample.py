"""The thesis's experiment without gold: random words from each band, whose answers a person judges."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from graphtrans.evaluation.bands import BANDS, LIMITS, words_by_frequency
from graphtrans.evaluation.gold import signature
from graphtrans.evaluation.metrics import DEPTH
from graphtrans.evaluation.runs import Run, run_method
from graphtrans.evaluation.scores import Findings, score_run, word_groups
from graphtrans.evaluation.thesis import link_steps
from graphtrans.methods.candidates import Candidate, Pair, Proposals
from graphtrans.methods.links import has_links
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.terms import normalise

MIN_USES = 10


@dataclass(frozen=True)
class SampleRow:
    word: str
    translation: str
    """Empty if no method has an answer."""
    verdict: bool | None
    band: str
    ranks: dict[str, int]
    """Where each method put this translation; 0 if it did not."""


def draw_sample(pair: Pair, size: int, methods: Sequence[str], top: int, seed: int | None) -> list[SampleRow]:
    """Each translation once, however many methods gave it, and in alphabetical order, which favours none."""
    bands = _random_words(pair, size, seed)
    pair = replace(pair, hidden=frozenset(bands))
    runs = [run_method(pair, dict.fromkeys(bands, ()), method) for method in methods]
    rows = []
    for word, band in bands.items():
        found = {c.target: c.spelling for run in runs for c in run.proposals.get(word, [])[:top]}
        for target, spelling in sorted(found.items()) or [("", "")]:
            places = {run.method: run.answers(word)[:top] for run in runs}
            ranks = {method: own.index(target) + 1 if target in own else 0 for method, own in places.items()}
            rows.append(SampleRow(word, spelling, None, band, ranks))
    return rows


def score_sample(pair: Pair, rows: Sequence[SampleRow]) -> Findings:
    """A word counts once each method's first answer has a verdict. Further down, no verdict means wrong."""
    waiting = {row.word for row in rows if row.verdict is None and 1 in row.ranks.values()}
    if not any(row.verdict is not None and row.word not in waiting for row in rows):
        raise GraphtransError("No word in the sheet is judged yet. Write yes or no in the column `verdict`.")
    if waiting:
        pair.reporter.note(f"{len(waiting):,} words are left out, because a first answer has no verdict yet.")
    gold: dict[str, list[str]] = {}
    bands: dict[str, str] = {}
    ranked: dict[str, Proposals] = {method: defaultdict(list) for row in rows for method in row.ranks}
    for row in (row for row in rows if row.word not in waiting):
        word, translation = normalise(row.word, pair.source), normalise(row.translation, pair.target)
        gold.setdefault(word, []).extend([translation] * bool(row.verdict))
        bands[word] = row.band
        for method, rank in row.ranks.items():
            if 1 <= rank <= DEPTH:
                answers = ranked[method][word]
                answers += [Candidate("", "", 0.0)] * (rank - len(answers))
                answers[rank - 1] = Candidate(translation, row.translation, 0.0)
    findings = Findings(pair.source, pair.target, signature(pair, gold, match="judged"))
    groups = word_groups(gold, bands, set())
    for method, proposals in ranked.items():
        score_run(findings, pair, Run(method, proposals, has_scores=False), gold, groups, judged=True)
    if "links" in ranked and has_links(pair):
        findings.steps = link_steps(pair, gold, bands)
    return findings


def _random_words(pair: Pair, size: int, seed: int | None) -> dict[str, str]:
    words, chance = words_by_frequency(pair, min_uses=MIN_USES), random.Random(seed)
    if words.is_empty():
        raise GraphtransError(
            f"The workspace has no text in {pair.source} to take words from. Load its wiki, or run "
            f"`graphtrans embed {pair.source} --corpus FILE`."
        )
    chosen: dict[str, str] = {}
    for band, start, end in zip(BANDS, (0, *LIMITS), (*LIMITS, None), strict=True):
        own = words[start:end]
        if len(own) < size:
            pair.reporter.note(
                f"The band “{band}” has only {len(own):,} words that are used {MIN_USES} times or more."
            )
        places = chance.sample(range(len(own)), min(size, len(own)))
        chosen |= dict.fromkeys(sorted(own[place] for place in places), band)
    return chosen
