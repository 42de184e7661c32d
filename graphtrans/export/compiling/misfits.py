"""Candidates that may suit a word in running text, but not its entry in a dictionary."""

from dataclasses import replace

from graphtrans.export.compiling.lexicon import CAPITALISED_NOUNS, Lexicon
from graphtrans.export.compiling.pooling import is_listed
from graphtrans.methods.candidates import Candidate
from graphtrans_loaders.lemmas import lemma

_QUOTED = 50
"""A word that is this many times rarer in the other language's text is only quoted there."""


def without_misfits(
    word: str, candidates: list[Candidate], sources: Lexicon, targets: Lexicon
) -> list[Candidate]:
    usage = sources[word]
    # Most uses of été are of être, so only its links tell what the noun means.
    is_homograph = (
        usage.article == word and usage.links < 0.01 * usage.uses and lemma(word, sources.lang) != word
    )
    return [
        candidate
        for candidate in candidates
        if is_listed(word, candidate)
        or not (
            _is_quotation(word, candidate.target, sources, targets) or (is_homograph and not candidate.paths)
        )
    ]


def without_names(
    word: str, candidates: list[Candidate], sources: Lexicon, targets: Lexicon
) -> list[Candidate]:
    """Peter translates Pierre, not pierre. Earth, which is also linked in lower case, becomes earth."""
    if {sources.lang, targets.lang} & CAPITALISED_NOUNS or sources.is_capitalised(word):
        return candidates
    named, kept = sources[word].named.split("|"), []
    for candidate in candidates:
        target = targets[candidate.target]
        is_named = candidate.paths and candidate.paths[0].get("article") in named
        if not is_named or candidate.spelling == candidate.target:
            kept.append(candidate)
        elif target.links - target.capitalised > 1:
            kept.append(replace(candidate, spelling=candidate.target))
    return kept


def _is_quotation(word: str, target: str, sources: Lexicon, targets: Lexicon) -> bool:
    """English text has le and et, in French names and phrases."""
    if target != word and target not in sources.forms.get(word, ()):
        return False
    return (
        sources[target].uses * targets.total_uses > _QUOTED * (targets[target].uses + 20) * sources.total_uses
    )
