"""A lexicographer's questions about a word: what is its headword, how is it spelled, and is it a name?"""

import re
from functools import cached_property

from graphtrans.export.compiling.usage import Usage, read_usage
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.lemmas import lemma, listed_lemma

CAPITALISED_NOUNS = frozenset({"de", "lb", "gsw", "bar", "nds", "ksh", "pfl", "frr", "stq", "pdc"})

_NAME_LINK_RATE = 0.05
"""A word that also exists in lower case is taken for a name only if it is linked with a capital this often."""
_RAREST_LEMMA = 100
"""A form that is this many times commoner than its supposed lemma is a word of its own."""
_UNSEEN = Usage()


class Lexicon:
    """All words are normalised. `most` bounds memory; rarer words are left to the lemmatiser alone."""

    def __init__(self, snapshot: Snapshot, lang: str, most: int | None) -> None:
        self.lang = lang
        self.words = read_usage(snapshot, lang, most)
        self._headwords: dict[str, str] = {}
        self._capitalised: dict[str, bool] = {}

    def __getitem__(self, word: str) -> Usage:
        return self.words.get(word, _UNSEEN)

    @cached_property
    def forms(self) -> dict[str, list[str]]:
        """Each headword's forms, commonest first. Headwords are in the order of their forms' summed uses."""
        forms: dict[str, list[str]] = {}
        for word in self.words:
            forms.setdefault(self.headword(word), []).append(word)
        return dict(sorted(forms.items(), key=lambda item: -sum(self[form].uses for form in item[1])))

    @cached_property
    def total_uses(self) -> int:
        return sum(usage.uses for usage in self.words.values())

    def headword(self, word: str) -> str:
        if word not in self._headwords:
            self._headwords[word] = word
            base = self._base(word)
            # Lemmatisers go in steps: différentes, différents, différent.
            self._headwords[word] = self.headword(base) if base != word and self._is_near(base) else base
        return self._headwords[word]

    def spelling(self, word: str) -> str:
        usage = self[word]
        if usage.listed:
            return usage.listed
        if not self.is_capitalised(word):
            return word
        return usage.spelling if usage.spelling != usage.spelling.lower() else word.title()

    def is_capitalised(self, word: str) -> bool:
        """Whether running text writes it with a capital."""
        if word not in self._capitalised:
            self._capitalised[word] = self._has_capital(word)
        return self._capitalised[word]

    def _has_capital(self, word: str) -> bool:
        usage = self[word]
        if usage.listed:
            return usage.listed != usage.listed.lower()
        known = listed_lemma(word, self.lang) if " " not in word else None
        in_lower_case = usage.links - usage.capitalised
        if in_lower_case > (0.02 if known == word else 0.1) * usage.links:
            return False
        if known and known.islower():
            return usage.capitalised > _NAME_LINK_RATE * usage.uses
        if known and self.lang in CAPITALISED_NOUNS:
            return True
        if usage.links or usage.inside:
            capitals = usage.capitalised + usage.capitalised_inside
            return capitals >= max(0.9 * (usage.links or usage.inside), 0.02 * usage.uses)
        return usage.spelling != usage.spelling.lower()

    def is_attested(self, word: str) -> bool:
        """Whether anything shows it to be a word of this language, and not a name or a quotation."""
        usage = self[word]
        in_lower_case = usage.links > usage.capitalised and (usage.article == word or usage.links > 2)
        return bool(usage.listed or in_lower_case or listed_lemma(word, self.lang))

    def is_word(self, word: str) -> bool:
        """Not a number, a code, a lone letter, or a link's label that is no set phrase."""
        usage = self[word]
        if usage.listed:
            return any(map(str.isalpha, word))
        if re.search(r"[\d_.,:;!?/()&+*=@%\"«»]|^[-']|[-']$", word):
            return False
        if " " in word:
            return self.is_set_phrase(word)
        return len(word) > 1 or word == word.upper() or usage.links + 0.1 < 0.001 * usage.uses

    def is_set_phrase(self, phrase: str) -> bool:
        """A dictionary has it, or it names an article, or many writers chose it as a link's label."""
        usage = self[phrase]
        return bool(usage.listed) or usage.article == self.headword(phrase) or usage.links >= 10

    def _is_near(self, word: str) -> bool:
        return len(word) - len(self._base(word)) == 1

    def _base(self, word: str) -> str:
        """The lemmatiser knows no context, so the dictionaries, the links and the counts may overrule it."""
        usage = self[word]
        if usage.listed:
            return word
        if " " in word:
            is_form = usage.article not in ("", word) and self._lemmas(usage.article) == self._lemmas(word)
            return usage.article if is_form else word
        is_capitalised = self.is_capitalised(word)
        if not is_capitalised and usage.article and word in (f"{usage.article}s", f"{usage.article}x"):
            return usage.article  # taxes is taxe rather than taxer
        base = lemma(self.spelling(word) if is_capitalised else word, self.lang)
        if base == word or self[base].listed:
            return base
        if usage.article == word != self[base].article and usage.links > max(
            1, 0.001 * usage.uses, 2 * self[base].links
        ):
            return word  # été, which is also a form of être
        return word if usage.uses > _RAREST_LEMMA * (self[base].uses + 1) else base

    def _lemmas(self, phrase: str) -> list[str]:
        return [lemma(word, self.lang) for word in phrase.split()]
