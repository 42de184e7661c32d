"""The graph's tables, from which both engines make their schema and their bulk load.

Any part of a workspace adds to the graph by holding `graph/<table>/*.parquet` with these columns. An edge
table also has `start` and `end`, the ids of its nodes. No value is null: an unknown text is empty.
"""

from dataclasses import dataclass

Columns = dict[str, type]


@dataclass(frozen=True)
class Edge:
    start: str
    end: str
    columns: Columns


NODES: dict[str, Columns] = {
    "Term": {"id": str, "lang": str, "text": str, "uses": int, "links": int},
    "Article": {"id": str, "lang": str, "title": str, "disambiguation": bool},
    "Sense": {"id": str, "name": str},
}

EDGES: dict[str, Edge] = {
    "ANCHOR": Edge(
        "Term",
        "Article",
        {"count": int, "prose_count": int, "p_article": float, "p_term": float, "rank": int, "spelling": str},
    ),
    "INTERWIKI": Edge("Article", "Article", {"weight": float}),
    "TRANSLATES": Edge(
        "Term",
        "Term",
        {
            "lang": str,
            "dictionary": str,
            "source_pos": str,
            "target_pos": str,
            "sense": str,
            "p_forward": float,
            "p_backward": float,
            "translations": int,
            "back_translations": int,
            "spelling": str,
        },
    ),
    "HAS_SENSE": Edge("Term", "Sense", {"share": float}),
    "ABOUT": Edge("Sense", "Article", {}),
    "INFERRED": Edge(
        "Term", "Term", {"score": float, "path_score": float, "map_score": float, "pivots": str, "kept": bool}
    ),
}

TABLES = (*NODES, *EDGES)

_LADYBUG_TYPES = {str: "STRING", int: "INT64", float: "DOUBLE", bool: "BOOLEAN"}


def ladybug_table(table: str) -> str:
    edge = EDGES.get(table)
    columns = [
        f"`{name}` {_LADYBUG_TYPES[kind]}" for name, kind in (edge.columns if edge else NODES[table]).items()
    ]
    items = [f"FROM {edge.start} TO {edge.end}", *columns] if edge else [*columns, "PRIMARY KEY (id)"]
    return f"CREATE {'REL' if edge else 'NODE'} TABLE {table} ({', '.join(items)})"


def columns_of(table: str) -> Columns:
    return NODES[table] if table in NODES else {"start": str, "end": str, **EDGES[table].columns}
