"""A person's verdicts overrule every method."""

from collections.abc import Sequence
from dataclasses import replace

from graphtrans.methods.candidates import Candidate, Pair, Proposals
from graphtrans.workspace.verdicts import Verdict, Verdicts, read_verdicts


def verdicts_of(pair: Pair) -> Verdicts:
    """The verdicts of this direction, less those on hidden words."""
    verdicts = read_verdicts(pair.snapshot.root, pair.source, pair.target)
    return {word: own for word, own in verdicts.items() if word not in pair.hidden}


def rejected_of(verdicts: Verdicts, word: str) -> set[str]:
    return {target for target, verdict in verdicts.get(word, {}).items() if not verdict.accepted}


def overrule(pair: Pair, words: Sequence[str], proposals: Proposals) -> Proposals:
    """Rejected pairs go. Accepted ones come first, proposed or not, with score 1 and `verdict` as evidence."""
    verdicts = verdicts_of(pair)
    judged = verdicts.keys() & words
    return proposals | {word: _overruled(proposals.get(word, []), verdicts[word]) for word in judged}


def _overruled(candidates: list[Candidate], verdicts: dict[str, Verdict]) -> list[Candidate]:
    known = {candidate.target: candidate for candidate in candidates}
    known |= {target: Candidate(target, "", 0.0) for target in verdicts if target not in known}
    accepted = [
        replace(c, spelling=verdicts[target].target, score=1.0, evidence=c.evidence | {"verdict": 1.0})
        for target, c in known.items()
        if target in verdicts and verdicts[target].accepted
    ]
    return accepted + [candidate for candidate in candidates if candidate.target not in verdicts]
