"""For notebooks, with the py2neo extra: Term and Article as OGM models, and explanations as Subgraphs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphtrans.api.handle import Handle
from graphtrans.graph.neo4j_address import known_password, read_address
from graphtrans.graph.schema import EDGES, NODES
from graphtrans_loaders.errors import GraphtransError
from graphtrans_loaders.terms import text_of

try:
    from py2neo import Node, Relationship, Subgraph
    from py2neo.ogm import Model, Property, RelatedFrom, RelatedTo, Repository
except ImportError as error:
    raise GraphtransError(
        'This needs the py2neo extra. In graphtrans\'s folder, run: pip install ".[py2neo]"'
    ) from error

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
    nodes = {}
    for key, node in graph.nodes(data=True):
        if node["kind"] in NODES:
            caption = {"title" if node["kind"] == "Article" else "text": text_of(node["id"])}
            nodes[key] = Node(node["kind"], id=node["id"], lang=node["lang"], **caption)
    edges = [
        Relationship(nodes[start], edge["type"], nodes[end], **{k: v for k, v in edge.items() if k != "type"})
        for start, end, edge in graph.edges(data=True)
        if edge["type"] in EDGES and start in nodes and end in nodes
    ]
    return Subgraph(nodes.values(), edges)
