"""What speaks for each linked sense of a word in a context: its links, its prototypes and shared words."""

from collections.abc import Sequence

import numpy as np

from graphtrans.embeddings.arrays import Floats, Ints, unit
from graphtrans.embeddings.senses import VIEWS, Sense, Senses
from graphtrans.embeddings.senses_contexts import OUTSIDE, REACH, UNKNOWN, Context, near, wide
from graphtrans_loaders.tokens import tokenise

_MOST_WINDOWS = 200
_BREAK_FREQUENCY = 0.05
_SMOOTHING = 3.0
_PROFILES = np.array([wide(2 * REACH), near(2 * REACH)])
_CLOSE = slice(REACH - 4, REACH + 4)


class Evidence:
    """One word's senses, made ready for any number of contexts."""

    def __init__(self, stored: Senses, senses: Sequence[Sense]) -> None:
        self.weighing = stored.weighing
        self.table = table = stored.table[[sense.row for sense in senses]]
        self.prototypes = stored.prototypes[table["prototype"]].astype(np.float32)
        spans = [_sample(record) for record in table]
        rows = np.concatenate(spans)
        self.windows = stored.windows[rows]
        self.owners = np.repeat(np.arange(len(senses)), [len(span) for span in spans])
        self.is_own = (rows >= table["first"][self.owners]) & (rows < table["last"][self.owners])
        vectors = stored.vectors
        self.examples = self.weighing.few(self.windows[self.is_own], _PROFILES)
        members = self.owners[self.is_own] == np.arange(len(senses))[:, None]
        self.label_means = unit(np.tensordot(members.astype(np.float32), self.examples, 1))
        own = set(tokenise(stored.words[senses[0].row], vectors.lang).split())
        self.titles = [
            vectors.rows([word for word in tokenise(sense.name, vectors.lang).split() if word not in own])
            for sense in senses
        ]
        self.fixed = self._links() | {"has_bracket": np.array([s.name.endswith(")") for s in senses], float)}

    def _links(self) -> dict[str, Floats]:
        table = self.table
        in_prose = table["prose_count"] + 0.3
        return {
            "share": np.log(table["share"] / table["share"].sum()),
            "prose_share": np.log(in_prose / in_prose.sum()),
            "page_share": np.log((table["pages"] + 0.3) / (table["pages"] + 0.3).sum()),
            "pages": np.log1p(table["pages"]),
            "links": np.log(table["count"] + 0.2),
            "article_links": np.log(table["article_links"]),
            "claim": (table["count"] + 0.1) / table["article_links"],
            "contexts": np.log1p(table["contexts"]),
            "is_name": table["is_name"].astype(float),
            "title_words": np.array([len(title) for title in self.titles], float),
        }

    def of(self, context: Context) -> dict[str, Floats]:
        """A column a feature, with a cell a sense."""
        window = context.window
        asked = self.weighing.few(window[None], _PROFILES)[0]
        broad, narrow = (self.prototypes @ vector for vector in asked)
        features = {f"{view}_cosine": broad[:, place] for place, view in enumerate(VIEWS)}
        features |= {f"near_{view}_cosine": narrow[:, VIEWS.index(view)] for view in ("near", "title")}
        words = self._adjacent_words(window) | self._shared_words(window) | self._titles(window)
        return self.fixed | features | self._label(asked) | words | self._capital(context)

    def _label(self, asked: Floats) -> dict[str, Floats]:
        """The cosines to this label's own contexts in each sense: to their mean, and to the nearest."""
        features = {}
        for place, name in enumerate(("wide", "near")):
            features[f"label_{name}_cosine"] = self.label_means[:, place] @ asked[place]
            nearest = features[f"nearest_{name}_cosine"] = np.zeros(len(self.table))
            np.maximum.at(nearest, self.owners[self.is_own], self.examples[:, place] @ asked[place])
        return features

    def _capital(self, context: Context) -> dict[str, Floats]:
        rate = (self.table["capitalised"] + 0.2) / (self.table["prose_count"] + 0.4)
        seen = (
            np.full(len(rate), 0.5)
            if context.capitalised is None
            else rate
            if context.capitalised
            else 1 - rate
        )
        return {"capital": np.log(seen)}

    def _titles(self, window: Ints) -> dict[str, Floats]:
        """How much of each title, other than the word itself, stands in the context and close to the word."""
        weights = self.weighing.weights
        found = {}
        for zone, rows in (("all", window), ("close", window[_CLOSE])):
            present = set(rows.tolist())
            sums = [sum(weights[row] for row in title.tolist() if row in present) for title in self.titles]
            found[f"title_in_{zone}"] = np.array(sums, float)
        return found

    def _adjacent_words(self, window: Ints) -> dict[str, Floats]:
        """How much likelier than elsewhere each neighbour is beside the article's links, and beside this label's."""
        features, size = {}, len(self.table)
        for side, place in (("left", REACH - 1), ("right", REACH)):
            row = window[place]
            general = _BREAK_FREQUENCY if row < 0 else self.weighing.frequencies[row]
            for kind, kept in (("article", slice(None)), ("label", self.is_own)):
                same = np.bincount(self.owners[kept], self.windows[kept, place] == row, size)
                ratio = (same / general + _SMOOTHING) / (
                    np.bincount(self.owners[kept], minlength=size) + _SMOOTHING
                )
                features[f"{kind}_{side}_word"] = np.log(ratio) * (row not in (OUTSIDE, UNKNOWN))
        return features

    def _shared_words(self, window: Ints) -> dict[str, Floats]:
        """The most that one of the article's contexts has in common with this one; rare words weigh most."""
        words = np.unique(window[window >= 0])
        numbers = np.zeros(len(self.weighing.weights), np.uint8)
        numbers[words] = np.arange(1, len(words) + 1)
        present = np.zeros((len(self.windows), len(words) + 1), np.float32)
        np.put_along_axis(present, numbers[self.windows], 1, axis=1)
        rarity = -np.log(self.weighing.frequencies[words]) * self.weighing.weights[words]
        best = np.zeros(len(self.table))
        np.maximum.at(best, self.owners, present[:, 1:] @ rarity / np.sqrt(rarity.sum() + 1))
        return {"best_window": best}


def _sample(record: np.void) -> Ints:
    """The windows of the sense's own label, and an even choice of its article's others."""
    own = np.arange(record["first"], record["last"])
    step = 1 + (record["article_last"] - record["article_first"]) // _MOST_WINDOWS
    return np.union1d(own, np.arange(record["article_first"], record["article_last"], step))
