"""The verb `export`."""

from collections.abc import Iterable
from pathlib import Path

from graphtrans.api.checks import check_counts
from graphtrans.api.handle import Handle
from graphtrans.export.destination import check_destination
from graphtrans.export.dictionary import Dictionary
from graphtrans.methods.candidates import Pair
from graphtrans_loaders.errors import GraphtransError, InputError, UsageError
from graphtrans_loaders.limits import MAX_TERM_LENGTH
from graphtrans_loaders.terms import normalise


def export(
    handle: Handle,
    path: str | Path,
    *,
    source: str,
    target: str,
    precision: float | None = None,
    words: int | None = None,
    input: str | Path | Iterable[str] | None = None,
    text: str | Path | None = None,
    names: bool = False,
    new: bool = False,
) -> Dictionary:
    """Writes a dictionary in the format of the path's extension, and returns it.

    It covers the whole vocabulary, or the commonest `words` headwords, or `input` (a file of words, or the
    words), or the terms of the document at `text`. `new` leaves out the pairs of the loaded dictionaries.
    """
    from graphtrans.export.compiling.entries import Compiler
    from graphtrans.export.compiling.finishing import finish
    from graphtrans.export.compiling.glossary import terms_in
    from graphtrans.export.compiling.headwords import of_words, whole_vocabulary
    from graphtrans.export.formats import WRITERS
    from graphtrans.export.verdict_sheet import check_harmless
    from graphtrans.ranking.answers import resolve_method
    from graphtrans.ranking.precision import check_precision
    from graphtrans_loaders.sheets import read_text

    path = Path(path).expanduser()
    if sum(choice is not None for choice in (words, input, text)) > 1:
        raise UsageError("--words, --input and --text each choose the headwords. Give one of them.")
    check_counts(words=words)
    if precision is not None:
        check_precision(precision)
    check_destination(path, WRITERS)
    pair = handle.pair(source, target)
    check_harmless(pair, path, *(file for file in (input, text) if isinstance(file, str | Path)))
    resolve_method(pair, "auto")

    given = None if input is None else _given_words(pair, input)
    document = None if text is None else read_text(text, pair.reporter, languages=[pair.source])
    is_whole = words is None and given is None and document is None
    compiler = Compiler(pair, names, path.suffix.lower() == ".jsonl", None if is_whole else words or 0)
    if document is not None:
        headwords = of_words(compiler.sources, compiler.accepted, terms_in(document, compiler.sources))
    elif given is not None:
        headwords = of_words(compiler.sources, compiler.accepted, given)
    else:
        headwords = whole_vocabulary(compiler.sources, compiler.accepted)
    entries = list(compiler.entries(headwords, words))
    dictionary = finish(pair, entries, precision, new)
    if not dictionary.entries:
        raise GraphtransError(_nothing_left(len(entries), _hints(precision, new, names)))
    WRITERS[path.suffix.lower()](dictionary, path)
    if given:
        _note_missing(pair, [word for word, _ in given], dictionary, _hints(precision, new, names))
    elif untranslated := [entry.headword for entry in entries if not entry.translations]:
        pair.reporter.note(f"No likely translation, and so no entry, for {_some(untranslated)}.")
    return dictionary


def _given_words(pair: Pair, given: str | Path | Iterable[str]) -> list[tuple[str, str]]:
    from graphtrans_loaders.sheets import read_words

    if isinstance(given, str | Path):
        found = [(row.word, row.context) for row in read_words(given, pair.reporter, languages=[pair.source])]
    else:
        found = [(word, "") for word in given if word.strip()]
    for word, _ in found:
        if len(word) > MAX_TERM_LENGTH:
            raise InputError(
                f"{word[:30]!r}... is longer than a term may be: {MAX_TERM_LENGTH} characters. "
                "For running text, use --text."
            )
    return found


def _hints(precision: float | None, new: bool, names: bool) -> list[str]:
    return (
        ["a lower --precision"] * (precision is not None)
        + ["without --new"] * new
        + ["--names"] * (not names)
    )


def _nothing_left(headwords: int, hints: list[str]) -> str:
    advice = f"Try {' or '.join(hints)}, or see" if hints else "See"
    return (
        f"No pair is left of {headwords:,} headwords, so nothing was written. "
        f"{advice} what `graphtrans translate` finds."
    )


def _note_missing(pair: Pair, words: list[str], dictionary: Dictionary, hints: list[str]) -> None:
    covered = {
        normalise(w, pair.source) for entry in dictionary.entries for w in (entry.headword, *entry.forms)
    }
    if missing := [word for word in dict.fromkeys(words) if normalise(word, pair.source) not in covered]:
        advice = f" Try {' or '.join(hints)}." if hints else ""
        pair.reporter.note(f"No entry for {_some(missing)}.{advice}")


def _some(words: list[str]) -> str:
    return ", ".join(words[:10]) + (f" and {len(words) - 10:,} more" if len(words) > 10 else "")
