import pytest

from graphtrans.api.handle import Handle
from graphtrans.api.translate import translate
from graphtrans.embeddings import senses_linked
from graphtrans.embeddings.maps import open_map
from graphtrans.embeddings.vectors import open_vectors
from graphtrans.graph import shards
from graphtrans.graph.titles import read_titles
from graphtrans.methods.seeds import graph_pairs


@pytest.fixture
def built(demo):
    with Handle(demo) as handle:
        yield handle


def test_the_graph_gives_its_sure_pairs_as_seeds(built):
    pairs = graph_pairs(built.pair("nl", "en"))
    assert {("slaap", "sleep"), ("slaapzak", "sleeping bag")} <= set(pairs)
    assert {("slaap", "temple"), ("enige", "monotheism")}.isdisjoint(pairs)


def test_a_large_wiki_keeps_its_most_linked_pairs_with_their_whole_counts(built, tmp_path, monkeypatch):
    titles = read_titles(built.snapshot, "nl", tmp_path / "titles")
    given = senses_linked.scan_anchors(built.snapshot, "nl"), titles, tmp_path
    whole = senses_linked.count_links(*given).sort("count", "text", "title")
    monkeypatch.setattr(shards, "SHARD_ROWS", 100)
    monkeypatch.setattr(senses_linked, "MOST_LINKS", 50)
    assert len(whole) > 200
    assert senses_linked.count_links(*given).sort("count", "text", "title").equals(whole.tail(50))


def test_the_map_needs_no_dictionary_and_reaches_words_that_nobody_links(built):
    assert open_map(built.snapshot, "nl", "en").accuracy > 0.8
    assert translate(built, "rood", source="nl", target="en", method="map")[0].target == "red"


@pytest.mark.parametrize("count", [3, 10, 100])
def test_neighbours_is_the_thesis_method(built, count):
    dutch, english = (open_vectors(built.snapshot, lang) for lang in ("nl", "en"))
    similar = [
        dutch.words[row]
        for row in (-dutch.matrix @ dutch.matrix[dutch.row["banaan"]]).argsort()[1 : count + 1]
    ]
    linked = [
        row.target.lower() for row in translate(built, similar, source="nl", target="en", method="links")
    ]
    mean = english.matrix[[english.row[word] for word in linked if word in english]].mean(axis=0)
    rows = translate(built, "banaan", source="nl", target="en", method="neighbours", neighbours=count)
    assert [row.target for row in rows] == [
        english.spellings[row] for row in (-english.matrix @ mean).argsort()[:5]
    ]
