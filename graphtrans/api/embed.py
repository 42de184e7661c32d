"""The verb `embed`."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from graphtrans.api.handle import Handle
from graphtrans.api.results import Rows
from graphtrans.workspace.change import Change
from graphtrans.workspace.parts import encoder_part, senses_part, vectors_part
from graphtrans_loaders.errors import GraphtransError, UsageError
from graphtrans_loaders.limits import MAX_DIMENSIONS
from graphtrans_loaders.progress import Reporter

if TYPE_CHECKING:
    from graphtrans.embeddings.storing import Embedded

Preset = Literal["thesis"]
Unit = Literal["word", "lemma"]

IMPORTED_WORDS = 200_000


@dataclass(frozen=True)
class Embedding:
    lang: str
    part: str
    words: int
    dim: int
    summary: str


@dataclass(frozen=True)
class _Request:
    corpus: Path | None
    vectors: Path | None
    by: Unit
    preset: Preset | None
    dim: int | None
    min_count: int | None
    max_words: int | None
    epochs: int | None
    random_seed: int | None

    def text(self, change: Change, lang: str, reporter: Reporter) -> Iterator[str]:
        """The tokenised text to train on."""
        from graphtrans.embeddings.corpus import wiki_text
        from graphtrans_loaders.corpora import read_corpus

        return (
            read_corpus(self.corpus, lang, self.by, reporter)
            if self.corpus
            else wiki_text(change, lang, reporter)
        )

    def as_meta(self) -> dict[str, Any]:
        """Equal for two requests exactly when the second would only repeat the first."""
        files = {"corpus": _stamp(self.corpus), "vectors": _stamp(self.vectors)}
        return {name: value for name, value in (asdict(self) | files).items() if value is not None}


def embed(
    handle: Handle,
    langs: str | Iterable[str],
    *,
    corpus: str | Path | None = None,
    vectors: str | Path | None = None,
    encoder: str | None = None,
    senses: bool = False,
    by: Unit = "word",
    preset: Preset | None = None,
    dim: int | None = None,
    min_count: int | None = None,
    max_words: int | None = None,
    epochs: int | None = None,
    random_seed: int | None = None,
) -> Rows[Embedding]:
    """Trains or imports each language's vectors, unless the same call has made them and they are fresh.

    `encoder` adds a pretrained model's vectors for the same words, and `senses` adds sense vectors.
    Alone, they keep the vectors that are there.
    """
    from graphtrans.embeddings.encoder import load_model
    from graphtrans.embeddings.encoding import add_encoder
    from graphtrans.embeddings.vectors import has_vectors

    codes = list(dict.fromkeys(map(handle.language, [langs] if isinstance(langs, str) else langs)))
    files = [Path(file).expanduser() if file else None for file in (corpus, vectors)]
    request = _Request(files[0], files[1], by, preset, dim, min_count, max_words, epochs, random_seed)
    _check(request, codes, senses)
    only_adds = bool(encoder or senses) and request.as_meta().keys() <= {
        "by",
        "max_words",
        *["random_seed"] * senses,
    }
    wanted = [lang for lang in codes if not (only_adds and has_vectors(handle.snapshot, lang))]
    _check_text(handle, request, wanted)
    if encoder:
        load_model(encoder)  # a wrong name fails now, not after the training
    made: Rows[Embedding] = Rows()
    for lang in codes:  # one commit a language, so that a kill costs one language at most
        with handle.change() as change:
            if lang in wanted:
                _make_vectors(change, lang, request, handle.reporter)
                made.append(_described(change, vectors_part(lang)))
            if encoder:
                add_encoder(change, lang, encoder, max_words, handle.reporter)
                made.append(_described(change, encoder_part(lang)))
            elif encoder_part(lang) in change and not change.is_fresh(encoder_part(lang)):
                handle.reporter.note(
                    f"The encoder is not used for {lang} until you run embed with --encoder again."
                )
        if senses:
            with handle.change() as change:
                made.append(_described(change, _make_senses(change, lang, random_seed, handle.reporter)))
    return made


def _check(request: _Request, langs: list[str], senses: bool) -> None:
    if not langs:
        raise UsageError("Name the languages to embed.")
    if (request.corpus or request.vectors) and len(langs) > 1:
        raise UsageError("A file holds one language. Run embed once for each, with its own file.")
    if request.preset not in (None, "thesis") or request.by not in ("word", "lemma"):
        raise UsageError("The only preset for embed is thesis, and --by is word or lemma.")
    training = (request.corpus and not senses, request.preset, request.dim, request.min_count, request.epochs)
    if request.vectors and any(training):
        raise UsageError(
            "--vectors imports; --corpus, --preset, --dim, --min-count and --epochs are for training."
        )
    if request.by == "lemma" and not request.corpus:
        raise UsageError("--by lemma reads a column of a vertical or CoNLL-U file. Give one with --corpus.")
    numbers = (request.dim, request.min_count, request.max_words, request.epochs)
    if any(number is not None and number < 1 for number in numbers) or (request.dim or 0) > MAX_DIMENSIONS:
        raise UsageError(f"Sizes and counts must be 1 or more, and --dim at most {MAX_DIMENSIONS:,}.")


def _check_text(handle: Handle, request: _Request, langs: list[str]) -> None:
    from graphtrans.embeddings.corpus import dumps

    for lang in langs:
        if not (request.corpus or request.vectors or dumps(handle.snapshot, lang)):
            raise GraphtransError(
                f"The workspace has no {lang} text to train on. Run `graphtrans load` on its Wikipedia's dump, "
                "or give `--corpus FILE` or `--vectors FILE`."
            )


def _make_vectors(change: Change, lang: str, request: _Request, reporter: Reporter) -> None:
    from graphtrans.embeddings.corpus import dumps, name_spellings
    from graphtrans.embeddings.storing import write_vectors
    from graphtrans.embeddings.vectors import has_vectors

    part, asked = vectors_part(lang), request.as_meta()
    if has_vectors(change, lang) and change.meta(part).get("request") == asked:
        reporter.note(f"The {lang} vectors are up to date.")
        return
    needs = [] if request.corpus or request.vectors else dumps(change, lang)
    folder = change.create(part, {"languages": [lang], "request": asked}, needs)
    if request.vectors:
        embedded = _imported(change, lang, request.vectors, request.max_words, reporter)
        origin = f"from {request.vectors.name}"
    else:
        embedded, origin = _trained(change, lang, request, reporter)
    if all(word == spelling for word, spelling in embedded.spellings.items()):
        embedded.spellings = name_spellings(change, lang, embedded.words)
    write_vectors(folder, embedded)
    words, dim = embedded.matrix.shape
    change.meta(part).update(words=words, dim=dim, summary=f"{words:,} words, {dim} dimensions, {origin}")


def _make_senses(change: Change, lang: str, seed: int | None, reporter: Reporter) -> str:
    """From the text that the vectors were made from. Returns the part's name."""
    from graphtrans.embeddings.corpus import dumps
    from graphtrans.embeddings.senses import has_senses
    from graphtrans.embeddings.senses_building import make_senses
    from graphtrans_loaders.corpora import read_corpus

    asked = change.meta(vectors_part(lang)).get("request", {})
    corpus = Path(asked["corpus"]["path"]) if "corpus" in asked else None
    if has_senses(change, lang):
        reporter.note(f"The {lang} senses are up to date.")
    elif corpus.is_file() if corpus else dumps(change, lang):
        text = read_corpus(corpus, lang, asked["by"], reporter) if corpus else None
        make_senses(change, lang, text, seed, reporter)
    else:
        raise GraphtransError(
            f"Senses are found in text, and {f'{corpus} is gone' if corpus else f'the workspace has none in {lang}'}. "
            "The vectors are stored. Run `graphtrans load` on a dump, or repeat their embed command with "
            "`--corpus FILE --senses`."
        )
    return senses_part(lang)


def _imported(change: Change, lang: str, path: Path, max_words: int | None, reporter: Reporter) -> Embedded:
    from graphtrans.embeddings.corpus import wiki_uses
    from graphtrans.embeddings.importing import import_vectors
    from graphtrans_loaders.vector_files import read_vectors

    table = read_vectors(path, max_words or IMPORTED_WORDS, reporter)
    embedded = import_vectors(table, lang, lambda words: wiki_uses(change, lang, words))
    if not embedded.words:
        raise GraphtransError(f"{path} has no word with a vector that is not zero. Is it the right file?")
    return embedded


def _trained(change: Change, lang: str, request: _Request, reporter: Reporter) -> tuple[Embedded, str]:
    from graphtrans.embeddings.corpus import prepare
    from graphtrans.embeddings.training import settings_for, train

    part = vectors_part(lang)
    # Inside the new part, so that the next change sweeps up after a kill.
    with tempfile.TemporaryDirectory(dir=change.folder(part)) as scratch:
        text = prepare(request.text(change, lang, reporter), lang, Path(scratch), request.preset != "thesis")
        settings = settings_for(
            text.tokens, lang, request.preset,
            dim=request.dim, min_count=request.min_count, max_words=request.max_words, epochs=request.epochs,
        )  # fmt: skip
        embedded = train(text, lang, settings, request.random_seed, reporter)
    change.meta(part).update(settings=asdict(settings), tokens=text.tokens)
    return (
        embedded,
        f"trained on {text.tokens:,} words of {request.corpus.name if request.corpus else 'the wiki'}",
    )


def _described(change: Change, part: str) -> Embedding:
    meta = change.meta(part)
    return Embedding(meta["languages"][0], part, meta["words"], meta["dim"], meta["summary"])


def _stamp(path: Path | None) -> dict[str, Any] | None:
    if path is None:
        return None
    if not path.is_file():
        raise GraphtransError(f"{path} is not a file. Check the path.")
    return {"path": str(path.absolute()), "bytes": path.stat().st_size, "changed": path.stat().st_mtime_ns}
