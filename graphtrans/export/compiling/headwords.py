"""Which headwords a dictionary is to have: the vocabulary's, or those of a user's words."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from graphtrans.export.compiling.lexicon import Lexicon
from graphtrans_loaders.terms import normalise


@dataclass
class Headword:
    word: str
    forms: list[str]
    """Those that were seen, commonest first. The headword itself may be one of them."""
    contexts: list[tuple[str, str]] = field(default_factory=list)
    """A form, and a sentence in which the user's text has it."""


def whole_vocabulary(lexicon: Lexicon, accepted: Iterable[str]) -> list[Headword]:
    """Commonest first. A word with an accepted translation is a headword, whatever else is known of it."""
    own = set(accepted)
    found = []
    for headword, forms in lexicon.forms.items():
        found.append(Headword(headword, forms))
        found += [Headword(form, [form]) for form in forms if form != headword and form in own]
    return found + [
        Headword(word, [word]) for word in sorted(own - lexicon.words.keys() - lexicon.forms.keys())
    ]


def of_words(lexicon: Lexicon, accepted: Iterable[str], words: Iterable[tuple[str, str]]) -> list[Headword]:
    """In the order of the given words, each of which comes with a sentence or an empty text."""
    own = set(accepted)
    found: dict[str, Headword] = {}
    for spelling, context in words:
        word = normalise(spelling, lexicon.lang)
        base = word if word in own else lexicon.headword(word)
        headword = found.setdefault(base, Headword(base, list(lexicon.forms.get(base, ()))))
        if word not in headword.forms:
            headword.forms.append(word)
        if context:
            headword.contexts.append((word, context))
    return list(found.values())
