"""Gold pairs, and which of them the workspace has been told."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version

from graphtrans.embeddings.maps import has_map, open_map
from graphtrans.methods import direct
from graphtrans.methods.candidates import Pair
from graphtrans.ranking.ranker import PAIRS_FILE
from graphtrans.workspace.inputs import inputs
from graphtrans.workspace.parts import ranker_part
from graphtrans_loaders.terms import normalise

Gold = Mapping[str, Sequence[str]]
"""Each normalised word's right translations."""

_TRAINED = ("vectors/", "encoder/", "map/", "senses/", "ranker/")


def gold_of(pair: Pair, rows: Iterable[tuple[str, str]]) -> Gold:
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for word, translation in rows:
        found[normalise(word, pair.source)][normalise(translation, pair.target)] = None
    return {word: list(translations) for word, translations in found.items()}


def pairs_in(gold: Gold) -> set[tuple[str, str]]:
    return {(word, translation) for word, translations in gold.items() for translation in translations}


def leaked_pairs(pair: Pair, gold: Gold) -> set[tuple[str, str]]:
    """Those that were in the file that seeded the map, or among the pairs that the ranker was trained on."""
    snapshot, given = pair.snapshot, set()
    if has_map(snapshot, pair.source, pair.target):
        seeds = open_map(snapshot, pair.source, pair.target).seeds
        given |= {(seed.source, seed.target) for seed in seeds if seed.origin == "file"}
    if (ranker := ranker_part(pair.source, pair.target)) in snapshot:
        trained = json.loads((snapshot.folder(ranker) / PAIRS_FILE).read_bytes())
        given |= pairs_in(gold_of(pair, trained))
    return given & pairs_in(gold)


def hidden_entries(pair: Pair) -> int:
    """How many pairs the loaded dictionaries have for the hidden words."""
    return sum(map(len, direct.propose(replace(pair, hidden=frozenset()), sorted(pair.hidden)).values()))


def signature(pair: Pair, gold: Gold, **settings: object) -> str:
    """Two results with one signature come from the same words, files, trained parts and settings."""
    snapshot = pair.snapshot
    trained = [name for name in snapshot.names() if name.startswith(_TRAINED) and snapshot.is_fresh(name)]
    read = [[snapshot.meta(name).get(key) for key in ("sha256", "max_pages")] for name in inputs(snapshot)]
    fields = {
        "graphtrans": version("graphtrans"),
        "languages": f"{pair.source}-{pair.target}",
        "words": len(gold),
        "gold": _digest(pairs_in(gold) | {(word, "") for word in gold}),
        "data": _digest(read),
        "trained": _digest(snapshot.folder(name).name for name in trained) if trained else None,
        "preset": pair.preset,
        "via": ",".join(pair.via),
        **settings,
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items() if value)


def _digest(items: Iterable[object]) -> str:
    return hashlib.sha256("\n".join(sorted(map(json.dumps, items))).encode()).hexdigest()[:8]
