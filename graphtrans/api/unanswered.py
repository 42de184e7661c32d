"""Why a word got no answer, and what the user may have meant."""

from graphtrans.api.handle import Handle
from graphtrans.graph.tables import graph_parts, scan_table
from graphtrans.methods.candidates import Pair
from graphtrans.methods.links import has_links
from graphtrans_loaders.terms import normalise


def why_unanswered(handle: Handle, words: list[str], *, source: str, target: str) -> dict[str, str]:
    pair = handle.pair(source, target)
    terms = [normalise(word, pair.source) for word in words]
    near = _near_spellings(pair, terms)
    return {
        word: _reason(pair, term) + (f"; did you mean {', '.join(near[term])}?" if near.get(term) else "")
        for word, term in zip(words, terms, strict=True)
    }


def _reason(pair: Pair, term: str) -> str:
    if not has_links(pair):
        return f"nothing in the workspace leads from it to {pair.target}"
    if pair.graph.rows("paths", pair.ids([term]), target=pair.target):
        return "this method finds nothing, but --method paths does"
    if articles := pair.graph.rows("articles", pair.ids([term])):
        return f"its article {articles[0]['article']} has no interwiki link to {pair.target}"
    return "it is never linked"


def _near_spellings(pair: Pair, terms: list[str]) -> dict[str, list[str]]:
    """Common terms within two edits, for words that are no terms themselves."""
    import polars as pl
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if not graph_parts(pair.snapshot):
        return {}
    own = scan_table(pair.snapshot, "Term").filter(lang=pair.source)
    known = set(own.filter(pl.col("text").is_in(terms)).select("text").collect()["text"])
    common = own.top_k(200_000, by=pl.col("uses") + pl.col("links")).sort(
        pl.col("uses") + pl.col("links"), "text", descending=True
    )
    texts = common.select("text").collect()["text"].to_list()
    return {
        term: [
            hit[0]
            for hit in process.extract(
                term, texts, scorer=OSA.distance, score_cutoff=1 + (len(term) > 4), limit=3
            )
        ]
        for term in set(terms) - known
    }
