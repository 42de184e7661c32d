"""From entries to a dictionary: what is left out, where it is cut, and what it says of itself."""

from collections.abc import Iterable
from dataclasses import replace

from graphtrans.export.compiling.equivalents import article_name
from graphtrans.export.compiling.usage import read_redirects
from graphtrans.export.credits import sources_of
from graphtrans.export.dictionary import Dictionary, Entry
from graphtrans.methods import direct
from graphtrans.methods.candidates import Pair
from graphtrans.ranking.answers import has_own_ranker
from graphtrans.ranking.precision import kept_at
from graphtrans_loaders.terms import normalise


def finish(pair: Pair, entries: Iterable[Entry], precision: float | None, new: bool) -> Dictionary:
    kept = list(entries)
    if new:
        kept = _without_listed(pair, kept)
    if precision is not None:
        marks = iter(kept_at([t.score for entry in kept for t in entry.translations], precision))
        kept = [replace(entry, translations=[t for t in entry.translations if next(marks)]) for entry in kept]
    kept = [entry for entry in kept if entry.translations]
    _add_redirects(pair, kept)
    return Dictionary(pair.source, pair.target, kept, sources_of(pair), _scores(pair, precision))


def _without_listed(pair: Pair, entries: list[Entry]) -> list[Entry]:
    found = direct.propose(pair, list({normalise(entry.headword, pair.source) for entry in entries}))
    listed = {(word, candidate.target) for word, own in found.items() for candidate in own}
    if not direct.has_direct(pair):
        pair.reporter.note(f"No {pair.source}-{pair.target} dictionary is loaded, so every pair is new.")

    def unlisted(entry: Entry) -> Entry:
        word = normalise(entry.headword, pair.source)
        new = [t for t in entry.translations if (word, normalise(t.target, pair.target)) not in listed]
        return replace(entry, translations=new)

    return list(map(unlisted, entries))


def _add_redirects(pair: Pair, entries: list[Entry]) -> None:
    articles = {translation.sense for entry in entries for translation in entry.translations}
    redirects = read_redirects(pair.snapshot, pair.source, articles)
    for entry in entries:
        known = {normalise(form, pair.source) for form in (entry.headword, *entry.forms)}
        senses = {t.sense for t in entry.translations if t.sense in redirects}
        names = {
            name for sense in senses if article_name(sense, pair.source) in known for name in redirects[sense]
        }
        entry.redirects = sorted(name for name in names if normalise(name, pair.source) not in known)


def _scores(pair: Pair, precision: float | None) -> str:
    if has_own_ranker(pair):
        basis = "measured on your own pairs, by `graphtrans train`"
    else:
        basis = "an estimate by the default ranker, not measured on your own pairs"
    if precision is None:
        return f"A score is the probability that the pair is right: {basis}."
    return f"A score is the probability that the pair is right. Cut at a precision of {precision:g}: {basis}."
