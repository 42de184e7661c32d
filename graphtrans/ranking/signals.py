"""Asks each method and model that the workspace has about a batch of words."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from graphtrans.embeddings.arrays import Ints
from graphtrans.embeddings.encoder import has_encoder, open_encoder
from graphtrans.embeddings.maps import has_map, open_map
from graphtrans.embeddings.space import Space
from graphtrans.embeddings.vectors import Vectors, has_vectors, open_vectors
from graphtrans.graph.dictionaries import DICTIONARIES
from graphtrans.methods import direct, links, paths
from graphtrans.methods.candidates import Pair, Proposals
from graphtrans.ranking.endings import ENDINGS, Agreement
from graphtrans.ranking.lexicon import Lexicon
from graphtrans_loaders.lemmas import lemma


@dataclass(frozen=True)
class Signals:
    """A signal that the workspace lacks is None, or has no entry."""

    lang: str
    words: list[str]
    lemmas: list[str]
    source: Lexicon
    target: Lexicon
    paths: Proposals | None = None
    """Of the words and of their lemmas, as are `direct` and `pivots`."""
    direct: Proposals | None = None
    pivots: Proposals | None = None
    spaces: dict[str, Space] = field(default_factory=dict)
    """`map` and `encoder`."""
    map_accuracy: float | None = None
    agreement: dict[str, Agreement] = field(default_factory=dict)


def gather(pair: Pair, words: Sequence[str]) -> Signals:
    snapshot, languages = pair.snapshot, (pair.source, pair.target)
    spaces: dict[str, Space] = {}
    fitted = None
    if all(has_vectors(snapshot, lang) for lang in languages) and has_map(snapshot, *languages):
        spaces["map"] = fitted = open_map(snapshot, *languages, hidden=pair.hidden)
    if has_encoder(snapshot, *languages):
        spaces["encoder"] = open_encoder(snapshot, *languages)
    source, target = (_lexicon(pair, lang, spaces) for lang in languages)
    lemmas = [source.vectors.lemma(word) if source.vectors else lemma(word, pair.source) for word in words]
    forms = list(dict.fromkeys([*words, *lemmas]))
    return Signals(
        pair.source,
        list(words),
        lemmas,
        source,
        target,
        paths.follow(pair, forms) if links.has_links(pair) else None,
        direct.propose(pair, forms) if direct.has_direct(pair) else None,
        _pivots(pair, forms),
        spaces,
        fitted.accuracy if fitted else None,
        snapshot.cached(("agreement", fitted), lambda: agreement(fitted, fitted.matches)) if fitted else {},
    )


def _lexicon(pair: Pair, lang: str, spaces: dict[str, Space]) -> Lexicon:
    vectors: Vectors | None = None
    if has_vectors(pair.snapshot, lang):
        vectors = open_vectors(pair.snapshot, lang)
    elif encoder := spaces.get("encoder"):
        vectors = (encoder.source if lang == pair.source else encoder.target).vectors
    return pair.snapshot.cached(("lexicon", lang, vectors), lambda: Lexicon(vectors))


def _pivots(pair: Pair, words: list[str]) -> Proposals | None:
    if DICTIONARIES not in pair.snapshot:
        return None
    from graphtrans.methods.routes import pivots_add_evidence
    from graphtrans.ranking.triangles import score_triangles

    return score_triangles(pair, words) if pivots_add_evidence(pair) else None


def agreement(space: Space, matches: Ints) -> dict[str, Agreement]:
    forms = [
        [(side.vectors.words[row], side.vectors.lemmas[row]) for row in rows.tolist()]
        for side, rows in zip((space.source, space.target), matches, strict=True)
    ]
    return {
        name: Agreement(*([ending(*form) for form in side] for side in forms))
        for name, ending in ENDINGS.items()
    }
