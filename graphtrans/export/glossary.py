"""The terms of a document: its words and set phrases, each with the sentences in which it stands."""

import re
from collections.abc import Iterator

from graphtrans.export.lexicon import Lexicon
from graphtrans_loaders.limits import MAX_TERM_LENGTH
from graphtrans_loaders.tokens import tokenise

_LONGEST_PHRASE = 6
_LONGEST_CONTEXT = 400
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?…؟։።।])\s+|(?<=[。！？])|\n\s*\n")
_CLOSED_CLASSES = frozenset({"ADP", "CCONJ", "DET", "PART", "PRON", "SCONJ"})
_FUNCTION_WORDS_SHARE = 0.45
"""The commonest words that make up this share of all text are function words, unless people link them."""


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
    left = _FUNCTION_WORDS_SHARE * sum(usage.uses for usage in lexicon.words.values())
    found = set()
    for word, usage in lexicon.words.items():
        if left <= 0:
            break
        left -= usage.uses
        if usage.links < 0.002 * usage.uses:
            found.add(word)
    return found
