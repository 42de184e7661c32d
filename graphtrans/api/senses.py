"""The verb `senses`."""

from dataclasses import dataclass, replace

from graphtrans.api.checks import check_counts, check_words
from graphtrans.api.handle import Handle
from graphtrans.api.results import Rows
from graphtrans.methods.candidates import Candidate
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.terms import normalise

_NEAREST_WORDS = 5
_LEAST_SCORE = 0.1
"""As a share of the best translation's."""


@dataclass(frozen=True)
class WordSense:
    word: str
    sense: str
    """An article's title, or a cluster's name."""
    kind: str
    """`linked` or `induced`."""
    share: float
    """Of the word's links, or of its uses."""
    translations: list[str]
    nearest: list[str]
    example: str


def senses(
    handle: Handle, word: str, *, lang: str, target: str | None = None, top: int = 3
) -> Rows[WordSense]:
    """The commonest first. With a `target`, each has `top` translations, and induced ones that agree are merged."""
    from graphtrans.embeddings.senses import nearest_words, open_senses
    from graphtrans.ranking.by_sense import Reading, SenseTranslator

    check_words([word])
    check_counts(top=top)
    lang = handle.language(lang)
    pair = handle.pair(lang, target, top=top) if target else None
    stored = open_senses(pair.snapshot if pair else handle.snapshot, lang)
    term = normalise(word, lang)
    form = stored.form_with_senses(term)
    if not stored.rows(form):
        raise GraphtransError(
            f"{word!r} has no senses in {lang}: it is too rare there, or of another language. Check its spelling."
        )
    if pair:
        readings = SenseTranslator(pair, stored, [term]).readings(term, stored.of(form))
    else:
        readings = [Reading([sense], []) for sense in stored.of(form)]
    merged = [replace(r.senses[0], share=sum(sense.share for sense in r.senses)) for r in readings]
    nearest = nearest_words(stored.vectors, [form] * len(merged), stored.vectors_of(merged), _NEAREST_WORDS)
    rows = [
        WordSense(
            word, sense.name, "linked" if sense.is_linked else "induced", sense.share,
            _likely(reading.candidates[:top]), near, stored.example(sense),
        )
        for sense, reading, near in zip(merged, readings, nearest, strict=True)
    ]  # fmt: skip
    return Rows(sorted(rows, key=lambda row: -row.share))


def _likely(candidates: list[Candidate]) -> list[str]:
    return [c.spelling for c in candidates if c.score >= _LEAST_SCORE * candidates[0].score]
