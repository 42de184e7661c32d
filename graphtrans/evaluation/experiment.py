"""Runs a whole evaluation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from graphtrans.evaluation.bands import bands_of
from graphtrans.evaluation.cases import Case, study
from graphtrans.evaluation.dictionary import WordPair, judge_dictionary
from graphtrans.evaluation.gold import Gold, hidden_entries, leaked_pairs, pairs_in
from graphtrans.evaluation.runs import COPY, PAIRS, Run, run_method, run_of_pairs
from graphtrans.evaluation.scores import Findings, score_run, word_groups
from graphtrans.evaluation.thesis import THESIS_NEIGHBOURS, by_translatable, link_steps, neighbour_counts
from graphtrans.methods import pivot
from graphtrans.methods.candidates import Pair
from graphtrans.methods.links import has_links
from graphtrans.ranking.verdicts import verdicts_of


def run_experiment(
    findings: Findings,
    pair: Pair,
    gold: Gold,
    methods: Sequence[str],
    scored: Mapping[WordPair, float] | None = None,
    in_full: bool = False,
    trace_pairs: bool = False,
) -> None:
    """`in_full` tries all the thesis's numbers of neighbours, and traces a scored dictionary's misses too."""
    runs = [] if scored is None else [_judge_pairs(findings, pair, gold, scored)]
    pair = replace(pair, hidden=frozenset(gold))
    with pair.reporter.task("Evaluating", len(methods) + 2) as advance:
        for method in dict.fromkeys([*methods, COPY]):
            runs.append(run_method(pair, gold, method))
            advance(1)
        runs = list({run.method: run for run in runs}.values())
        leaked, bands = leaked_pairs(pair, gold), bands_of(pair, gold)
        findings.leaked_pairs, findings.hidden_entries = len(leaked), hidden_entries(pair) if methods else 0
        groups = word_groups(gold, bands, leaked)
        for run in runs:
            if run.method == "neighbours":
                bars = by_translatable(run, gold, pair.neighbours)
                groups |= {f"{label} of {pair.neighbours} neighbours": words for label, words in bars.items()}
                _count_neighbours(findings, pair, run, gold, in_full)
        for run in runs:
            score_run(findings, pair, run, gold, groups)
        if {"links", "paths", "auto"} & set(findings.methods) and has_links(pair):
            findings.steps = link_steps(pair, gold, bands)
        if runs[0].method != COPY and (in_full or trace_pairs or scored is None):
            findings.missed = _missed(pair, runs[0], gold)


def _judge_pairs(findings: Findings, pair: Pair, gold: Gold, scored: Mapping[WordPair, float]) -> Run:
    """A pair that a person has accepted has the top score in a dictionary made here, and is no success of ours."""
    accepted = {
        (word, t) for word, own in verdicts_of(pair).items() for t in own if own[t].accepted
    } & scored.keys()
    if accepted:
        pair.reporter.note(
            f"{len(accepted):,} of the pairs were accepted in a review, and do not count as found."
        )
    unaided = {words: score for words, score in scored.items() if words not in accepted}
    findings.dictionary = judge_dictionary(pairs_in(gold), unaided)
    return run_of_pairs(unaided)


def _count_neighbours(findings: Findings, pair: Pair, run: Run, gold: Gold, in_full: bool) -> None:
    for size in sorted({pair.neighbours, *THESIS_NEIGHBOURS * in_full}):
        own = run if size == pair.neighbours else run_method(replace(pair, neighbours=size), gold, run.method)
        findings.neighbours += neighbour_counts(own, gold, size)


def _missed(pair: Pair, run: Run, gold: Gold) -> list[Case]:
    wrong = {word: right for word, right in gold.items() if not set(run.answers(word)[:1]) & set(right)}
    if run.method != PAIRS:
        return study(pair, run.method, run.proposals, wrong)
    triangles = pivot.propose(pair, list(wrong))
    traced = {}
    for word in wrong:
        known = {candidate.target: candidate for candidate in triangles.get(word, [])}
        traced[word] = [replace(known.get(c.target, c), score=c.score) for c in run.proposals.get(word, [])]
    return study(pair, PAIRS, traced, wrong, triangles)
