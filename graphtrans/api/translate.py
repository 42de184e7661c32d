"""The verb `translate`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from graphtrans.api.checks import check_counts, check_words
from graphtrans.api.handle import Handle
from graphtrans.api.results import DETAIL, Rows
from graphtrans.methods.candidates import Candidate, Pair
from graphtrans.ranking.answers import Method, Preset, answer, preset_method, resolve_method
from graphtrans.ranking.verdicts import overrule
from graphtrans_loaders.errors import UsageError
from graphtrans_loaders.terms import normalise

_WORDS_A_BATCH = 2000


@dataclass(frozen=True)
class Translation:
    source: str
    """The word as it was given."""
    target: str
    """Empty if there is no answer."""
    score: float
    method: str
    sense: str
    evidence: dict[str, float] = field(default_factory=dict, metadata=DETAIL, repr=False)
    paths: list[dict[str, Any]] = field(default_factory=list, metadata=DETAIL, repr=False)


def translate(
    handle: Handle,
    words: str | Iterable[str],
    *,
    source: str,
    target: str,
    method: Method = "auto",
    top: int = 5,
    preset: Preset | None = None,
    neighbours: int = 10,
    via: Sequence[str] = (),
    context: str | Iterable[str] | None = None,
) -> Rows[Translation]:
    """Up to `top` rows a word, in the words' order and best first; one with an empty target if there are none.

    `context` is one text for all the words, or one for each. It chooses a sense, whose translations are the rows.
    """
    words = [words] if isinstance(words, str) else list(words)
    contexts = _contexts(context, len(words))
    check_words(words)
    check_counts(top=top, neighbours=neighbours)
    asked = preset_method(method, preset)
    pair = handle.pair(
        source,
        target,
        top=top,
        preset=preset,
        neighbours=neighbours,
        via=handle.languages(via),
        words_in_all=len(words),
    )
    used = resolve_method(pair, asked)
    rows: Rows[Translation] = Rows()
    for start in range(0, len(words), _WORDS_A_BATCH):
        batch = words[start : start + _WORDS_A_BATCH]
        terms = [normalise(word, pair.source) for word in batch]
        found = _answers(pair, terms, contexts and contexts[start : start + _WORDS_A_BATCH], asked)
        for word, (sense, candidates) in zip(batch, found, strict=True):
            rows += _rows(word, sense, candidates[:top], used)
    return rows


def _contexts(context: str | Iterable[str] | None, words: int) -> list[str] | None:
    if context is None:
        return None
    contexts = [context] * words if isinstance(context, str) else list(context)
    if len(contexts) != words:
        raise UsageError(
            f"There are {words} words and {len(contexts)} contexts. Give one text, or one for each word."
        )
    return contexts


def _answers(
    pair: Pair, terms: list[str], contexts: list[str] | None, method: str
) -> list[tuple[str, list[Candidate]]]:
    """For each term the sense that its context chose, if any, and its candidates."""
    if contexts:
        from graphtrans.ranking.by_sense import in_context

        return list(in_context(pair, list(zip(terms, contexts, strict=True)), method))
    proposals = overrule(pair, terms, answer(pair, terms, method))
    return [("", proposals.get(term, [])) for term in terms]


def _rows(word: str, sense: str, candidates: list[Candidate], method: str) -> list[Translation]:
    found = [Translation(word, c.spelling, c.score, method, c.sense, c.evidence, c.paths) for c in candidates]
    return found or [Translation(word, "", 0.0, method, sense)]
