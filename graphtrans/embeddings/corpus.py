"""The text that vectors are trained on: where it comes from, and the files that gensim streams it from."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from graphtrans.graph.tables import WIKIS, scan_table
from graphtrans.workspace.inputs import inputs, scan_input_table
from graphtrans.workspace.snapshot import Snapshot
from graphtrans_loaders.limits import MAX_TERM_LENGTH
from graphtrans_loaders.progress import Reporter
from graphtrans_loaders.tokens import tokenise_column

SHARD_BYTES = 16 * 2**20
_MAX_TYPES = 3_000_000
_PHRASE = re.compile(r"(?<!\S)([^\s_]++_\S+)")


@dataclass(frozen=True)
class Shard:
    path: Path
    tokens: int


@dataclass(frozen=True)
class Corpus:
    shards: list[Shard]
    counts: pl.DataFrame
    """`token` and `count`, commonest first."""

    @property
    def tokens(self) -> int:
        return sum(shard.tokens for shard in self.shards)


def dumps(snapshot: Snapshot, lang: str) -> list[str]:
    """The parts that hold a language's wiki text."""
    return inputs(snapshot, kind="dump", lang=lang)


def corpus_files(snapshot: Snapshot, lang: str) -> list[Path]:
    """Each has the paragraphs of some megabytes of a dump."""
    folders = map(snapshot.folder, dumps(snapshot, lang))
    return [file for folder in folders for file in sorted(folder.glob("corpus/*.parquet"))]


def wiki_text(snapshot: Snapshot, lang: str, reporter: Reporter) -> Iterator[str]:
    """Tokenised text in blocks of some megabytes, a line a sentence, as `read_corpus` gives it."""
    files = corpus_files(snapshot, lang)
    with reporter.task(f"Reading the {lang} wiki's text", len(files)) as advance:
        for file in files:
            for rows in pl.read_parquet(file, columns=["text"], glob=False).iter_slices(20_000):
                yield rows["text"].str.join("\n").item()
            advance(1)


def wiki_uses(snapshot: Snapshot, lang: str, words: Iterable[str]) -> dict[str, int]:
    """How often the wiki's running text has each of the words that it has at all."""
    wanted = pl.LazyFrame({"text": list(words)}, {"text": pl.String})
    uses = scan_input_table(snapshot, dumps(snapshot, lang), "uses", text=str, uses=int)
    return dict(
        uses.join(wanted, on="text", how="semi").group_by("text").sum().collect(engine="streaming").rows()
    )


def name_spellings(snapshot: Snapshot, lang: str, words: Iterable[str]) -> dict[str, str]:
    """For the words that are clearly names: often linked when used, and then nearly always with capitals."""
    wanted = pl.LazyFrame({"text": list(words)}, {"text": pl.String})
    parts = [WIKIS] if WIKIS in snapshot else []
    terms = (
        scan_table(snapshot, "Term", parts).filter(pl.col("lang") == lang).join(wanted, on="text", how="semi")
    )
    links = pl.col("prose_count")
    names = (
        scan_table(snapshot, "ANCHOR", parts)
        .filter(links > 0)
        .join(terms, left_on="start", right_on="id", build_side="force_right")
        .group_by("text")
        .agg(
            pl.col("spelling").sort_by(links, "spelling").last(),
            pl.col("uses").first(),
            capitalised=links.filter(pl.col("spelling") != pl.col("spelling").str.to_lowercase()).sum(),
            linked=links.sum(),
        )
        .filter(pl.col("capitalised") >= 0.9 * pl.col("linked"), pl.col("linked") >= 0.08 * pl.col("uses"))
    )
    return dict(names.select("text", "spelling").collect(engine="streaming").rows())


def prepare(text: Iterable[str], lang: str, folder: Path, split_phrases: bool) -> Corpus:
    """Writes the text in shards and counts it. `split_phrases` makes `new_york` `new_york new york`."""
    shards: list[Shard] = []
    counts = [pl.DataFrame(schema={"token": pl.String, "count": pl.Int64})]
    for number, block in enumerate(_joined(text)):
        if split_phrases:
            block = _with_parts(block, lang)
        tokens = pl.Series("token", [block.replace("\n", " ")]).str.split(" ").explode()
        tokens = tokens.filter(tokens != "")
        if len(tokens):
            shards.append(Shard(folder / f"{number}.txt", len(tokens)))
            shards[-1].path.write_bytes(block.encode() + b"\n")
            counts.append(tokens.value_counts().cast({"count": pl.Int64}))
        if len(counts) > 16:
            counts = [_summed(counts)]
    return Corpus(shards, _summed(counts).filter(pl.col("token").str.len_chars() <= MAX_TERM_LENGTH))


def _with_parts(text: str, lang: str) -> str:
    """So that a word keeps all its uses, and its own vector, where it is part of an anchor."""
    pieces = _PHRASE.split(text)
    phrase = pl.col("phrase")
    parts = tokenise_column(phrase.str.replace_all("_", " "), lang).str.replace_all("\n", " ")
    phrases = pl.DataFrame({"phrase": pieces[1::2]}, {"phrase": pl.String})
    pieces[1::2] = phrases.select(phrase + " " + parts).to_series().to_list()
    return "".join(pieces)


def _joined(text: Iterable[str]) -> Iterator[str]:
    pending: list[str] = []
    for block in text:
        pending.append(block)
        if sum(map(len, pending)) >= SHARD_BYTES:
            yield "\n".join(pending)
            pending = []
    yield "\n".join(pending)


def _summed(counts: list[pl.DataFrame]) -> pl.DataFrame:
    """Memory stays bounded because the rarest tokens so far are forgotten."""
    summed = pl.concat(counts).group_by("token").sum()
    return summed.sort("count", "token", descending=[True, False]).head(_MAX_TYPES)
