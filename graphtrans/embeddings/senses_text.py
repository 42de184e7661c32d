"""Text as vocabulary rows, block by block, and an even sample of its windows in bounded memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from graphtrans.embeddings.arrays import Ints
from graphtrans.embeddings.senses_contexts import BREAK, OUTSIDE, UNKNOWN
from graphtrans.embeddings.vectors import Vectors
from graphtrans_loaders.tokens import tokenise_column

_PARAGRAPH = pl.Schema(
    {"page_id": pl.Int64(), "text": pl.String(), "anchors": pl.List(pl.String), "titles": pl.List(pl.String)}
)


@dataclass(frozen=True)
class Block:
    rows: Ints
    """An anchor of several words is taken apart, as it would stand in a user's sentence."""
    bounds: Ints
    """Where each paragraph starts among the rows, and where the last one ends."""
    page_ids: Ints
    """Of each paragraph."""
    links: pl.DataFrame
    """text, title, paragraph, start, end"""

    def windows(self, starts: Ints, ends: Ints, reach: int) -> Ints:
        paragraphs = np.searchsorted(self.bounds, starts, side="right")[:, None] - 1
        steps = np.arange(reach)
        places = np.hstack([starts[:, None] - reach + steps, ends[:, None] + steps])
        inside = (places >= self.bounds[paragraphs]) & (places < self.bounds[paragraphs + 1])
        return np.where(inside, self.rows.take(places, mode="clip"), OUTSIDE)


def as_paragraphs(text: Iterable[str]) -> Iterator[pl.DataFrame]:
    """A plain corpus in the form of a wiki's."""
    return (pl.DataFrame([(0, block, [], [])], _PARAGRAPH, orient="row") for block in text)


def vocabulary(vectors: Vectors) -> pl.DataFrame:
    """token, row"""
    words = pl.DataFrame({"token": vectors.words}).with_row_index("row").cast({"row": pl.Int32})
    return pl.concat([words, pl.DataFrame({"row": [BREAK], "token": ["\n"]}, words.schema)])


def rows_of(tokens: pl.Series, known: pl.DataFrame) -> tuple[Ints, Ints]:
    """For a list of tokens a text: all their rows, and each text's bounds among them."""
    flat = tokens.filter(tokens.list.len() > 0).explode().to_frame("token")
    rows = flat.join(known, on="token", how="left", maintain_order="left")["row"].fill_null(UNKNOWN)
    return rows.to_numpy(), np.append(0, np.cumsum(tokens.list.len().to_numpy(), dtype=np.int64))


def words_of(texts: pl.Series, lang: str) -> pl.Series:
    tokens = tokenise_column(pl.lit(texts).str.replace_all("_", " "), lang)
    return pl.select(tokens.str.replace_all("\n", " ").str.split(" ")).to_series()


def read_block(paragraphs: pl.DataFrame, known: pl.DataFrame, lang: str) -> Block:
    tokens = paragraphs["text"].str.replace_all("\n", " \n ", literal=True).str.split(" ")
    rows, bounds = rows_of(tokens, known)
    places = _anchor_places(paragraphs, tokens)
    parts, part_bounds = rows_of(words_of(places["token"], lang), known)
    at, sizes = places["place"].to_numpy(), np.ones(len(rows), np.int64)
    sizes[at] = np.diff(part_bounds)
    starts = np.append(0, np.cumsum(sizes))
    rows = np.repeat(rows, sizes)
    rows[np.repeat(starts[at] - part_bounds[:-1], sizes[at]) + np.arange(len(parts))] = parts
    links = places.select("title", "paragraph", text=pl.col("token").str.replace_all("_", " "))
    links = links.with_columns(start=starts[at], end=starts[at + 1])
    return Block(rows, starts[bounds], paragraphs["page_id"].to_numpy(), links)


def _anchor_places(paragraphs: pl.DataFrame, tokens: pl.Series) -> pl.DataFrame:
    """The corpus does not mark which use of a word in a paragraph is its link. As a rule it is the first."""
    anchors = paragraphs.select(token="anchors", title="titles").with_row_index("paragraph")
    anchors = anchors.explode("token", "title").drop_nulls().unique(["paragraph", "token"], keep="first")
    placed = tokens.to_frame("token").with_row_index("paragraph").explode("token").with_row_index("place")
    found = placed.join(anchors, on=["paragraph", "token"]).sort("place")
    return found.unique(["paragraph", "token"], keep="first", maintain_order=True)


class Reservoir:
    """Keeps up to `room[key]` windows of each key, every one with the same chance."""

    def __init__(self, room: Ints, reach: int, random: np.random.Generator) -> None:
        self.room, self.reach, self.random = room, reach, random
        self.firsts = np.cumsum(room) - room
        self.seen = np.zeros(len(room), np.int64)
        self.windows = np.zeros((room.sum(), 2 * reach), np.int32)

    def add(self, keys: Ints, block: Block, starts: Ints, ends: Ints) -> None:
        order = np.argsort(keys, kind="stable")
        keys, counts = keys[order], np.bincount(keys, minlength=len(self.room))
        before = np.arange(len(keys)) + (self.seen - np.cumsum(counts) + counts)[keys]
        slots = np.where(before < self.room[keys], before, self.random.integers(before + 1))
        kept = slots < self.room[keys]
        chosen = order[kept]
        self.windows[(self.firsts[keys] + slots)[kept]] = block.windows(
            starts[chosen], ends[chosen], self.reach
        )
        self.seen += counts

    @property
    def sizes(self) -> Ints:
        return np.minimum(self.seen, self.room)

    def of(self, keys: Ints) -> Ints:
        """These keys' windows, in their order."""
        sizes = self.sizes[keys]
        rows: Ints = np.repeat(self.firsts[keys] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        return self.windows[rows]
