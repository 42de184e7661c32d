"""The py2neo extra, and the query that an explanation prints, on a real server."""

import pytest

from graphtrans.api.explain import explain
from graphtrans.api.handle import Handle
from graphtrans.api.ogm import Article, Term, repository
from graphtrans.graph.schema import NODES
from graphtrans_loaders.errors import GraphtransError


def test_the_models_walk_a_link_path(on_neo4j):
    stored = repository(on_neo4j)
    slaap = stored.get(Term, "nl:slaap")
    [rest] = [article for article in slaap.articles if article.title == "Slaap (rust)"]
    [sleep] = [article for article in rest.counterparts if article.lang == "en"]
    assert max(sleep.anchors, key=lambda term: sleep.anchors.get(term, "count")).text == "sleep"
    assert "en:can" in [term.id for term in stored.get(Term, "de:dose").translations]
    assert stored.match(Article).where(title="Sleep").first() == sleep

    [row] = on_neo4j.graph.read(
        "MATCH (s:Term {id: 'nl:slaap'}), (a:Article {id: 'en:Sleep'}) RETURN s, a", {}
    ).rows
    assert {name: getattr(slaap, name) for name in NODES["Term"]} == row["s"]
    assert {name: getattr(sleep, name) for name in NODES["Article"]} == row["a"]


def test_the_models_need_a_server(demo):
    with pytest.raises(GraphtransError, match="has no Neo4j"):
        repository(Handle(demo))


@pytest.mark.parametrize(
    ("word", "source", "target", "method", "edge"),
    [
        ("slaap", "nl", "en", "paths", ("nl:slaap", "ANCHOR", "nl:Slaap (rust)")),
        ("Dose", "de", "hu", "pivot", ("de:dose", "TRANSLATES", "en:can")),
    ],
)
def test_an_explanation_is_a_subgraph_of_what_its_query_draws(on_neo4j, word, source, target, method, edge):
    def edges(subgraph):
        return {(r.start_node["id"], type(r).__name__, r.end_node["id"]) for r in subgraph.relationships}

    explanation = explain(on_neo4j, word, source=source, target=target, method=method)
    ours = explanation.to_py2neo()
    drawn = repository(on_neo4j).graph.run(explanation.query).to_subgraph()
    assert sorted(node["id"] for node in ours.nodes) == sorted(node["id"] for node in drawn.nodes)
    assert edge in edges(ours)
    assert edges(ours) <= edges(drawn)
