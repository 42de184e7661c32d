"""The thesis's translation by links: commonest article, its counterpart, commonest anchor."""

from collections.abc import Sequence

from graphtrans.graph.protocol import Row
from graphtrans.graph.tables import WIKIS
from graphtrans.methods.candidates import Candidate, Pair, Proposals
from graphtrans_loaders.terms import text_of

_FEW_WORDS = 8000
_ARTICLES_A_WORD = 60
"""One query for the whole language pays only for more than a few words, and for one in so many articles."""


def has_links(pair: Pair) -> bool:
    counts = pair.snapshot.meta(WIKIS)["interwiki"] if WIKIS in pair.snapshot else {}
    return bool(counts.get(" ".join(sorted([pair.source, pair.target]))))


def propose(pair: Pair, words: Sequence[str]) -> Proposals:
    """One answer a word, scored by the share of the word's links that go to the chosen article."""
    return {word: [_candidate(row)] for word, row in chosen_paths(pair, words).items() if row["target_count"]}


def chosen_paths(pair: Pair, words: Sequence[str]) -> dict[str, Row]:
    """Each word's path, also where the last step fails and `target_count` is 0."""
    thesis = pair.preset == "thesis"
    # The thesis's vocabulary kept English words from 20 uses and Dutch ones from 10.
    min_uses = (20 if pair.target == "en" else 10) if thesis else 0
    parameters = {"target": pair.target, "prose": thesis, "min_uses": min_uses}
    if len(words) <= _FEW_WORDS or len(words) * _ARTICLES_A_WORD < _articles(pair):
        rows = pair.graph.rows("links", pair.ids(words), **parameters)
    else:
        everything = pair.snapshot.cached(
            ("links", pair.source, pair.target, thesis),
            lambda: pair.graph.frame("links", pair.source, **parameters).unique("source", keep="first"),
        )
        rows = everything.filter(everything["source"].is_in(pair.ids(words))).to_dicts()
    return {text_of(row["source"]): row for row in reversed(rows)}


def _articles(pair: Pair) -> int:
    return int(pair.snapshot.meta(WIKIS)["counts"][pair.source]["articles"])


def _candidate(row: Row) -> Candidate:
    evidence = {name: row[name] for name in ("source_count", "target_count")}
    share = row["source_count"] / row["source_links"]
    return Candidate(row["target"], row["spelling"], share, row["article"], evidence, [row])
