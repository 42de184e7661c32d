"""Parts of speech, from each dictionary's own tags to Universal POS."""

import re
from functools import lru_cache

_TAGS = {
    "NOUN": "n, noun, nn, subst, substantive, sb, nm, nf, plural noun",
    "PROPN": "np, pn, prop, propn, name, proper noun, proper name",
    "VERB": "v, vb, verb, vt, vi, vr, vti, vtr, vblex, vbser, vbhaver, vbmod, vaux, vbdo, aux, modal, "
    "auxiliary verb, modal verb, phrasal verb, transitive verb, intransitive verb",
    "ADJ": "adj, adjective, adj noun, adnominal",
    "ADV": "adv, adverb, preadv, cnjadv, pronominal adverb",
    "PRON": "pron, prn, pronoun, rel",
    "DET": "det, determiner, art, article, predet",
    "ADP": "adp, pr, prep, preposition, post, postp, postposition, adposition, circumposition",
    "CCONJ": "cconj, conj, conjunction, cnjcoo, coordinating conjunction",
    "SCONJ": "sconj, cnjsub, subordinating conjunction",
    "NUM": "num, numeral, number, cardinal number, cardinal numeral",
    "INTJ": "intj, int, ij, interj, interjection",
    "PART": "part, particle",
    "SYM": "sym, symbol",
    "PUNCT": "punct, punctuation, punctuation mark, sent, cm, comma",
}
_UNIVERSAL = {tag: universal for universal, tags in _TAGS.items() for tag in tags.split(", ")}


@lru_cache(maxsize=1024)
def universal_pos(tag: str) -> str:
    """Empty for a tag that names no word class (phrase, suffix, abbreviation), and so matches any."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tag).lower())
    return "PRON" if words[-1:] == ["pronoun"] else _UNIVERSAL.get(" ".join(words), "")
