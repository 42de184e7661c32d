"""For notebooks, with the py2neo extra: Term and Article as OGM models, and explanations as Subgraphs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphtrans.api.handle import Handle
from graphtrans.graph.neo4j_address import known_password, read_address
from graphtrans.graph.schema import EDGES, NODES
from graphtrans_loaders.errors import missing_extra

try:
    from py2neo import Node, Relationship, Subgraph
    from py2neo.ogm import Model, Property, RelatedFrom, RelatedTo, Repository
except ImportError as error:
    raise missing_extra("This", "py2neo") from error

if TYPE_CHECKING:
    import networkx as nx


class Term(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id = Property()
    lang = Property()
    text = Property()
    uses = Property()
    links = Property()

    articles = RelatedTo("Article", "ANCHOR")
    translations = RelatedTo("Term", "TRANSLATES")
    inferred = RelatedTo("Term", "INFERRED")


class Article(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id = Property()
    lang = Property()
    title = Property()
    disambiguation = Property()

    anchors = RelatedFrom("Term", "ANCHOR")
    counterparts = RelatedTo("Article", "INTERWIKI")


def repository(handle: Handle) -> Repository:
    """py2neo's view of the workspace's server, which must be up to date."""
    with Handle(handle.path, "neo4j", handle.reporter) as checked:
        checked.graph  # noqa: B018 - raises if there is no server, or it may not answer
    address = read_address(handle.path)
    assert address
    password = known_password(handle.path, address) or ""
    return Repository(address.uri, address.database, auth=(address.username, password))


def to_subgraph(graph: nx.DiGraph) -> Subgraph:
    """An explanation's networkx graph, less what is only drawn. It needs no server."""
    stored = {
        key: (node["kind"], node["id"]) for key, node in graph.nodes(data=True) if node["kind"] in NODES
    }
    nodes = {identity: _node(*identity) for identity in stored.values()}  # a term may be drawn twice
    edges = [
        Relationship(nodes[stored[start]], edge["type"], nodes[stored[end]], **_properties(edge))
        for start, end, edge in graph.edges(data=True)
        if edge["type"] in EDGES and start in stored and end in stored
    ]
    return Subgraph(nodes.values(), edges)


def _node(label: str, node_id: str) -> Node:
    lang, _, text = node_id.partition(":")
    return Node(label, id=node_id, lang=lang, **{"title" if label == "Article" else "text": text})


def _properties(edge: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in edge.items() if name != "type"}
