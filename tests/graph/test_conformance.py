"""Every query in cypher/ gives the same rows on both engines, for one term, for many and for a language."""

import json
import re

import pytest

from graphtrans.api.handle import Handle
from graphtrans.graph.queries import query_names, query_text
from graphtrans.graph.tables import scan_table


def example_of(query):
    [line] = re.findall(r"(?m)^// :param (.*)$", query_text(query))
    return json.loads(re.sub(r"([{,]\s*)(\w+):", r'\1"\2":', line))


def settled(value):
    """With its type, and less the last digits of a float, since the engines add in different orders."""
    if isinstance(value, dict):
        return [(name, settled(item)) for name, item in value.items()]
    if isinstance(value, list):
        return [settled(item) for item in value]
    return pytest.approx(value, rel=1e-9) if isinstance(value, float) else value, type(value)


@pytest.fixture
def engines(on_neo4j):
    with Handle(on_neo4j.path, "embedded") as embedded:
        assert (on_neo4j.graph.name, embedded.graph.name) == ("neo4j", "embedded")
        yield on_neo4j.graph, embedded.graph


@pytest.mark.parametrize("query", query_names())
def test_each_form_agrees(query, engines, on_neo4j):
    neo4j, embedded = engines
    example = example_of(query)
    parameters = {name: value for name, value in example.items() if name != "term"}
    term, lang = example["term"], example["term"].partition(":")[0]

    one = embedded.rows(query, [term], **parameters)
    assert one, "the example finds nothing in the demo"
    assert settled(neo4j.rows(query, [term], **parameters)) == settled(one)
    assert settled(neo4j.read(query_text(query), example).rows) == settled(one)

    ids = scan_table(on_neo4j.snapshot, "Term").filter(lang=lang).collect()["id"].sort(descending=True)
    terms = [term, f"{lang}:no such term", *ids.gather_every(5), term]
    many = embedded.rows(query, terms, **parameters)
    assert settled(neo4j.rows(query, terms, **parameters)) == settled(many)

    whole, ours = embedded.frame(query, lang, **parameters), neo4j.frame(query, lang, **parameters)
    assert ours.schema == whole.schema
    assert settled(ours.to_dicts()) == settled(whole.to_dicts())
    assert settled(whole.filter(source=term).to_dicts()) == settled(one)

    nothing = neo4j.frame(query, "xx", **parameters)
    assert (len(nothing), nothing.schema) == (0, whole.schema)


def test_chunks_keep_their_order(engines, monkeypatch):
    monkeypatch.setattr("graphtrans.graph.neo4j_engine._CHUNK_TERMS", 37)
    ours, theirs = (graph.frame("articles", "nl").rows() for graph in engines)
    assert len(ours) > 300
    assert ours == theirs


@pytest.mark.parametrize(
    "cypher",
    [
        "MATCH (s:Term {id: $term}) RETURN s",
        "MATCH (:Term {id: $term})-[e:ANCHOR]->(a:Article) RETURN e, a ORDER BY a.id",
        "MATCH p = (:Term {id: $term})-[:ANCHOR]->(:Article)-[:INTERWIKI]->(:Article {id: 'en:Sleep'}) RETURN p",
        "MATCH (a:Article) RETURN a.lang AS lang, count(*) AS articles ORDER BY lang;",
        "MATCH (s:Term {id: $term}) WHERE s.text = 'LOAD CSV; CREATE' RETURN s.id AS id // DELETE",
    ],
)
def test_a_users_query_reads_alike(engines, cypher):
    ours, theirs = (graph.read(cypher, {"term": "nl:slaap"}) for graph in engines)
    assert ours == theirs


@pytest.mark.parametrize(
    "arguments",
    [
        ["translate", "slaap", "bank", "enige", "gezellig", "--from", "nl", "--to", "en"],
        ["translate", "slaap", "bank", "--from", "nl", "--to", "en", "--method", "links"],
        ["translate", "Dose", "Ufer", "--from", "de", "--to", "hu", "--method", "pivot"],
        ["query", "articles", "--param", "term=nl:bank"],
        ["info"],
    ],
)
def test_commands_print_the_same(cli, on_neo4j, arguments):
    ours, theirs = (
        cli("--engine", name, *arguments, workspace=on_neo4j.path) for name in ("neo4j", "embedded")
    )
    assert (ours.status, ours.out) == (0, theirs.out)
    assert len(ours.rows) > 1
