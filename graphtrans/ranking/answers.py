"""Runs a method by its name, after checking that the workspace has what it needs."""

import importlib
from collections.abc import Sequence
from typing import Literal, get_args

from graphtrans.graph.dictionaries import DICTIONARIES
from graphtrans.graph.tables import WIKIS
from graphtrans.methods.candidates import Pair, Proposals
from graphtrans.methods.links import has_links
from graphtrans.workspace.parts import encoder_part, map_parts, ranker_part, vectors_part
from graphtrans_loaders.errors import GraphtransError, UsageError
from graphtrans_loaders.languages import dbname

Method = Literal["auto", "links", "paths", "neighbours", "map", "pivot"]
Preset = Literal["thesis"]

_MODULES = {
    "auto": "graphtrans.ranking.ranker",
    "links": "graphtrans.methods.links",
    "paths": "graphtrans.methods.paths",
    "neighbours": "graphtrans.methods.neighbours",
    "map": "graphtrans.methods.map",
    "pivot": "graphtrans.ranking.triangles",
}


def preset_method(method: str, preset: str | None) -> str:
    """The thesis's own default is `links`."""
    if preset not in (None, *get_args(Preset)):
        raise UsageError(f"There is no preset {preset!r} for translating; there is only thesis.")
    if preset and method not in ("auto", "links", "neighbours"):
        raise UsageError(
            f"--preset thesis is for the thesis's methods, links and neighbours, not for {method}."
        )
    return "links" if preset and method == "auto" else method


def resolve_method(pair: Pair, method: str) -> str:
    """The method that will answer: `auto` is `paths` in a workspace that has nothing but links, until `train`."""
    if method not in get_args(Method):
        raise UsageError(f"There is no method {method!r}. Choose from {', '.join(get_args(Method))}.")
    if method == "pivot" or (method == "auto" and pair.via):
        from graphtrans.methods.routes import require_pivots

        require_pivots(pair)
    trained = has_links(pair) and has_own_ranker(pair)
    if method == "auto" and not (has_space(pair) or has_dictionaries(pair) or trained):
        method = "paths" if has_links(pair) or not _has_vectors(pair) else "map"
    if method in ("links", "paths") and not has_links(pair):
        raise GraphtransError(_missing_links(pair))
    return method


def answer(pair: Pair, words: Sequence[str], method: str = "auto") -> Proposals:
    """The candidates of normalised words, best first. There may be more than `pair.top` of them."""
    module = importlib.import_module(_MODULES[resolve_method(pair, method)])
    propose = module.score_triangles if method == "pivot" else module.propose
    proposals: Proposals = propose(pair, list(dict.fromkeys(words)))
    return proposals


def evidence_parts(pair: Pair) -> list[str]:
    """What the ranker weighs in this workspace."""
    languages = pair.source, pair.target
    parts = WIKIS, DICTIONARIES, *map_parts(*languages), *map(encoder_part, languages)
    return list(filter(pair.snapshot.is_fresh, parts))


def has_own_ranker(pair: Pair) -> bool:
    """Whether `train` has fitted one, to just the evidence that there is now."""
    snapshot, part = pair.snapshot, ranker_part(pair.source, pair.target)
    return snapshot.is_fresh(part) and set(snapshot.manifest.parts[part].needs) == set(evidence_parts(pair))


def has_dictionaries(pair: Pair) -> bool:
    """Whether dictionaries have something to say about the two languages, directly or through pivots."""
    if DICTIONARIES not in pair.snapshot:
        return False
    from graphtrans.methods.direct import has_direct
    from graphtrans.methods.routes import has_pivots

    return has_direct(pair) or has_pivots(pair)


def has_space(pair: Pair) -> bool:
    """Whether a map or an encoder lets the two languages' vectors be compared."""
    snapshot, languages = pair.snapshot, (pair.source, pair.target)
    if _has_vectors(pair):
        from graphtrans.embeddings.maps import has_map
        from graphtrans.embeddings.vectors import has_vectors

        stale = [lang for lang in languages if not has_vectors(snapshot, lang)]
        if not stale and has_map(snapshot, *languages):
            return True
        state = "are older than their wiki" if stale else "have no up-to-date map"
        first = f"`graphtrans embed {' '.join(stale)}` and " if stale else ""
        pair.reporter.note(
            f"The vectors {state}, so they are not used. "
            f"Run {first}`graphtrans align --from {pair.source} --to {pair.target}`."
        )
    if encoder_part(pair.source) not in snapshot:
        return False
    from graphtrans.embeddings.encoder import has_encoder

    return has_encoder(snapshot, *languages)


def _has_vectors(pair: Pair) -> bool:
    return all(vectors_part(lang) in pair.snapshot for lang in (pair.source, pair.target))


def _missing_links(pair: Pair) -> str:
    snapshot = pair.snapshot
    if not snapshot.names():
        return f"{snapshot.root} holds no data yet. Run `graphtrans load PATH`, or try `graphtrans demo`."
    held = snapshot.meta(WIKIS)["languages"] if WIKIS in snapshot else []
    table = f"{dbname(pair.source)}-latest-langlinks.sql.gz or wikidatawiki-latest-wb_items_per_site.sql.gz"
    for lang in (pair.source, pair.target):
        if lang not in held:
            return (
                f"The workspace has no wiki for {lang} (its wikis: {', '.join(held) or 'none'}). Load "
                f"{dbname(lang)}-latest-pages-articles.xml.bz2, or for its titles alone {table} with `--langs {lang}`. "
                "Or load dictionaries that join the two languages, directly or through a third."
            )
    return f"No interwiki links join {pair.source} and {pair.target}. Load {table}."
