"""How far a word's links lead towards another language, whether or not they arrive."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from graphtrans.graph.protocol import Row
from graphtrans.methods.candidates import Pair
from graphtrans.methods.links import has_links
from graphtrans_loaders.terms import text_of

STRAY_LINK_RATE = 0.01
_FEW_LINKS = 5


@dataclass(frozen=True)
class Trail:
    word: str
    uses: int
    articles: list[Row]
    """Rows of cypher/counterparts.cypher, one an article, the commonest first."""

    @property
    def links(self) -> int:
        return sum(row["links"] for row in self.articles)

    @property
    def is_stray(self) -> bool:
        """Whether its few links are asides, like Dutch `enige` (only) in a link to Monotheism."""
        is_a_name = any(row["place"] == 1 and row["links"] > 1 for row in self.articles)
        return self.links < STRAY_LINK_RATE * self.uses and not is_a_name

    @property
    def stranded_sense(self) -> Row | None:
        """Where titles show that the word has several senses, one without a counterpart: Avocat (fruit)."""
        senses = [
            row
            for row in self.articles
            if row["links"] and row["article"].lower().startswith(f"{self.word} (")
        ]
        is_ambiguous = senses[:1] == self.articles[:1]
        return next((row for row in senses if is_ambiguous and not row["counterpart"]), None)

    @property
    def own_article(self) -> Row | None:
        """The article with the word as its title, else one that it usually names. Rare namesakes do not count."""
        named = [row for row in self.articles if row["place"] == 1 and not self.is_stray]
        titled = [row for row in named if row["article"].lower() == self.word]
        sure = [
            row for row in named if row["links"] >= _FEW_LINKS or not re.search(r" \(|, ", row["article"])
        ]
        return next(iter(titled + sure), None)


def follow_trails(pair: Pair, words: Iterable[str]) -> dict[str, Trail]:
    words = list(dict.fromkeys(words))
    uses: dict[str, int] = defaultdict(int)
    articles: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in (
        pair.graph.rows("counterparts", pair.ids(words), target=pair.target) if has_links(pair) else ()
    ):
        word = text_of(row["source"])
        uses[word] = row["uses"]
        if row["article"]:
            articles[word].setdefault(row["article"], row)
    return {word: Trail(word, uses[word], list(articles[word].values())) for word in words}
