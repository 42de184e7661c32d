"""The terms of a document: its words and set phrases, each with the sentences in which it stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from graphtrans.embeddings.senses import has_senses, open_senses
from graphtrans.export.compiling.headwords import Headword
from graphtrans.export.compiling.lexicon import Lexicon
from graphtrans.methods.candidates import Candidate, Pair
from graphtrans.ranking.by_sense import in_context
from graphtrans_loaders.limits import MAX_TERM_LENGTH
from graphtrans_loaders.tokens import tokenise

_LONGEST_PHRASE = 6
_SENTENCES_A_TERM = 30
_LONGEST_CONTEXT = 400
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?…؟։።।])\s+|(?<=[。！？])|\n\s*\n")
_CLOSED_CLASSES = frozenset({"ADP", "CCONJ", "DET", "PART", "PRON", "SCONJ"})
_FUNCTION_WORDS_SHARE = 0.45
"""The commonest words that make up this share of all text are function words, unless people link them."""


@dataclass(frozen=True)
class Use:
    """A sense in which the document uses a headword, by its first sentence with that sense."""

    form: str
    sentence: str
    candidates: list[Candidate] | None = None
    """None if the sentence chose no sense, so that the commonest one stands."""


def senses_used(pair: Pair, headwords: list[Headword]) -> dict[str, list[Use]]:
    found = {h.word: [Use(*h.contexts[0])] for h in headwords if h.contexts}
    if not found:
        return {}
    if not has_senses(pair.snapshot, pair.source):
        pair.reporter.note(
            f"There are no sense vectors for {pair.source}, so each term gets its commonest sense, whatever its "
            f"context. Run `graphtrans embed {pair.source} --senses`."
        )
        return found
    senses = open_senses(pair.snapshot, pair.source)
    cases = [
        (headword.word, case)
        for headword in headwords
        for case in _spread(list(dict.fromkeys(headword.contexts)))
        if len(senses.of(senses.form_with_senses(case[0]))) > 1
    ]
    chosen: dict[str, dict[str, Use]] = {}
    for (word, case), choice in zip(cases, in_context(pair, [case for _, case in cases]), strict=True):
        use = Use(*case, choice.candidates if choice.sense else None)
        chosen.setdefault(word, {}).setdefault(choice.sense, use)
    return found | {word: list(uses.values()) for word, uses in chosen.items()}


def _spread(cases: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return cases[:: 1 + len(cases) // (_SENTENCES_A_TERM + 1)]


def terms_in(text: str, lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """Each use of a term, with its sentence. The longest phrase wins over its words."""
    skipped = _function_words(lexicon)
    for sentence in _sentences(text):
        tokens = tokenise(sentence, lexicon.lang).split()
        start = 0
        while start < len(tokens):
            term, length = _longest(tokens[start : start + _LONGEST_PHRASE], lexicon)
            start += length
            tags = lexicon[lexicon.headword(term)].pos.split()
            is_closed = term in skipped or (tags and _CLOSED_CLASSES.issuperset(tags))
            if not is_closed and not term.endswith("'") and len(term) <= MAX_TERM_LENGTH:
                yield term, sentence


def _sentences(text: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(text):
        lines = sentence.splitlines() if len(sentence) > _LONGEST_CONTEXT else [sentence]
        for line in lines:
            pieces = re.findall(
                rf"\S.{{0,{_LONGEST_CONTEXT}}}(?!\S)|\S{{1,{_LONGEST_CONTEXT}}}", " ".join(line.split())
            )
            yield from pieces


def _longest(tokens: list[str], lexicon: Lexicon) -> tuple[str, int]:
    for length in range(len(tokens), 1, -1):
        spaced = " ".join(tokens[:length]).replace("' ", "'")
        # Chinese and Japanese terms have no spaces between their tokens.
        joined = spaced.replace(" ", "") if spaced == spaced.upper() else spaced
        for phrase in (spaced, joined):
            if phrase in lexicon.words and lexicon.is_set_phrase(phrase):
                return phrase, length
    return tokens[0], 1


def _function_words(lexicon: Lexicon) -> set[str]:
    left = _FUNCTION_WORDS_SHARE * lexicon.total_uses
    found = set()
    for word, usage in lexicon.words.items():
        if left <= 0:
            break
        left -= usage.uses
        if usage.links < 0.002 * usage.uses:
            found.add(word)
    return found
