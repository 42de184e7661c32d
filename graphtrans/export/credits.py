"""The sources that a dictionary was made from, with their licences."""

from pathlib import Path

from graphtrans.export.dictionary import Source
from graphtrans.graph.dictionaries import SERVED_BY_SH
from graphtrans.methods.candidates import Pair
from graphtrans.methods.routes import pivot_languages
from graphtrans.workspace.demo_files import is_demo_file
from graphtrans.workspace.inputs import DICTIONARY, inputs
from graphtrans.workspace.parts import vectors_part
from graphtrans_loaders.languages import language_name

_PUBLISHED = {"wiktionary": "Wiktionary", "apertium": "Apertium", "freedict": "FreeDict"}
_DEMO = Source("the made-up, model-written data of `graphtrans demo`", "", "corpora")


def sources_of(pair: Pair) -> list[Source]:
    """Every input in the two languages or in a pivot language between them."""
    snapshot = pair.snapshot
    languages = {pair.source, pair.target}.union(*pivot_languages(pair).values())
    languages |= {"sh"} if languages.intersection(SERVED_BY_SH) else set()
    found = []
    for meta in map(snapshot.meta, inputs(snapshot)):
        if is_demo_file(snapshot.root, Path(meta["path"])):
            found += [_DEMO] * bool(languages.intersection(meta["languages"]))
        elif meta["kind"] == DICTIONARY:
            if len(languages.intersection(meta["languages"])) > 1:
                name = _PUBLISHED.get(meta["dictionary"], meta["dictionary"])
                found.append(Source(name, meta["licence"], "dictionaries"))
        elif meta["wiki"] == "wikidatawiki":
            if len(languages.intersection(meta["languages"])) > 1:
                found.append(Source("Wikidata", "CC0", "corpora"))
        elif meta["lang"] in languages and meta["kind"] != "siteinfo":
            date = f", dump of {meta['date']}" if meta["date"] else ""
            found.append(Source(f"{language_name(meta['lang'])} Wikipedia{date}", "CC BY-SA 4.0", "corpora"))
    for part in filter(snapshot.is_fresh, map(vectors_part, sorted(languages))):
        request = snapshot.meta(part).get("request", {})
        for path in (Path(request[key]["path"]) for key in ("corpus", "vectors") if request.get(key)):
            found.append(_DEMO if is_demo_file(snapshot.root, path) else Source(path.name, "", "corpora"))
    return list(dict.fromkeys(found))
