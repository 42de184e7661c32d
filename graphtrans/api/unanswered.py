"""Why a word got no answer, and what the user may have meant."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from graphtrans.api.handle import Handle
from graphtrans.embeddings.vectors import has_vectors, open_vectors
from graphtrans.graph.tables import graph_parts
from graphtrans.methods.candidates import Pair
from graphtrans.methods.links import has_links
from graphtrans_loaders.terms import normalise

_COMMON_TERMS = 200_000


def why_unanswered(handle: Handle, words: list[str], *, source: str, target: str) -> dict[str, str]:
    pair = handle.pair(source, target)
    return {word: _reason(pair, normalise(word, pair.source)) for word in dict.fromkeys(words)}


def _reason(pair: Pair, term: str) -> str:
    ids = pair.ids([term])
    rows = pair.graph.rows("counterparts", ids, target=pair.target) if graph_parts(pair.snapshot) else []
    if not rows and term not in (near := _near_spellings(pair, term)):
        hint = f"; did you mean {', '.join(near)}?" if near else ""
        return f"the workspace has no such word in {pair.source}{hint}"
    if not has_links(pair):
        return f"nothing in the workspace leads from it to {pair.target}"
    if pair.graph.rows("paths", ids, target=pair.target):
        return "this method finds nothing, but --method paths does"
    if rows and rows[0]["article"]:
        return f"its article {rows[0]['article']} has no interwiki link to {pair.target}"
    return "it is never linked"


def _near_spellings(pair: Pair, term: str) -> list[str]:
    """Within two edits, or one for a short word. Of equally near words, the commoner."""
    known = pair.snapshot.cached(("common words", pair.source), lambda: _common_words(pair))
    found = process.extract(term, known, scorer=OSA.distance, score_cutoff=1 + (len(term) > 4), limit=3)
    return [word for word, *_ in found]


def _common_words(pair: Pair) -> list[str]:
    """Vectors have such a list ready; without them it takes a pass over all terms."""
    if has_vectors(pair.snapshot, pair.source):
        return open_vectors(pair.snapshot, pair.source).words
    import polars as pl

    from graphtrans.graph.vocabulary import scan_terms

    terms = scan_terms(pair.snapshot).filter(lang=pair.source)
    common = terms.select("text", weight=-pl.col("uses") - pl.col("links")).sort("weight", "text")
    texts = common.head(_COMMON_TERMS).collect(engine="streaming")["text"]
    return texts.unique(maintain_order=True).to_list()
