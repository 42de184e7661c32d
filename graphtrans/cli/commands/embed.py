from pathlib import Path
from typing import Annotated

import typer

from graphtrans.api import embed as api
from graphtrans.cli.options import RandomSeed, comma_list, handle

app = typer.Typer()


@app.command()
def embed(
    context: typer.Context,
    langs: Annotated[list[str], typer.Argument(metavar="LANG...", help="The languages.")],
    corpus: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Train on this plain, vertical or CoNLL-U text, not on the wiki."),
    ] = None,
    by: Annotated[
        api.Unit, typer.Option(help="The column to read from a vertical or CoNLL-U corpus.")
    ] = "word",
    vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Import a word2vec, GloVe or fastText file.")
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL", help="Add a multilingual sentence-transformers model as one more signal."
        ),
    ] = None,
    senses: Annotated[
        bool, typer.Option("--senses", help="Add sense vectors, for `senses` and `translate --context`.")
    ] = False,
    preset: Annotated[
        api.Preset | None, typer.Option(help="The thesis's skip-gram, of 70 dimensions.")
    ] = None,
    dim: Annotated[int | None, typer.Option(min=1, help="Dimensions; by default to suit the corpus.")] = None,
    min_count: Annotated[int | None, typer.Option(min=1, help="Leave out rarer words.")] = None,
    max_words: Annotated[
        int | None,
        typer.Option(min=1, help="By default 300,000 are trained, 200,000 imported and 60,000 encoded."),
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the text.")] = None,
    random_seed: RandomSeed = None,
) -> None:
    """Train word vectors on the loaded wiki or on a corpus, or import them.

    Training uses all cores, or one with --random-seed.

    Example: graphtrans embed nl en
    """
    workspace = handle(context)
    made = api.embed(
        workspace, comma_list(",".join(langs)), corpus=corpus, vectors=vectors, encoder=encoder, by=by, preset=preset,
        senses=senses, dim=dim, min_count=min_count, max_words=max_words, epochs=epochs, random_seed=random_seed,
    )  # fmt: skip
    for embedding in made:
        workspace.reporter.note(f"{embedding.part}: {embedding.summary}")
