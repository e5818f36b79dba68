"""Graphs: networkx objects, and the node-link JSON that networkx and others write."""

from collections.abc import Iterable, Mapping
from typing import Any

from semkin.engine.errors import InputError
from semkin.loaders.ontologies.common.collector import Collector, Place
from semkin.loaders.ontologies.common.direction import guess_direction
from semkin.loaders.ontologies.common.naming import relation_name
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.structured.records import Record

Attributes = Mapping[Any, Any]
_RELATION_KEYS = ("relation", "relationship", "predicate", "type", "key")
_EDGE_KEYS = ("source", "target", *_RELATION_KEYS)


def read_graph(graph: Any, options: OntologyOptions, into: Collector) -> None:
    if not graph.is_directed():
        raise InputError("The graph is undirected, so it has no parents. Give a DiGraph.")
    if graph.is_multigraph():
        edges = [(a, b, {"key": k, **data}) for a, b, k, data in graph.edges(keys=True, data=True)]
    else:
        edges = list(graph.edges(data=True))
    _read(graph.nodes(data=True), edges, graph.graph, Place("the graph"), options, into)


def is_node_link(document: Any) -> bool:
    return isinstance(document, dict) and all(
        isinstance(items, list) and all(isinstance(item, dict) for item in items)
        for items in (document.get("nodes"), document.get("edges", document.get("links")))
    )


def read_node_link(
    document: dict[str, Any], path: str, options: OntologyOptions, into: Collector
) -> None:
    try:
        nodes = [(node["id"], node) for node in document["nodes"]]
        links = document["edges" if "edges" in document else "links"]
        edges = [(edge["source"], edge["target"], edge) for edge in links]
    except KeyError as error:
        raise InputError(
            f"{path}: a node or edge has no {error}. Nodes need an id; edges a source and a target."
        ) from None
    about = document.get("graph")
    _read(nodes, edges, about if isinstance(about, dict) else {}, Place(path), options, into)


def _read(
    nodes: Iterable[tuple[Any, Attributes]],
    edges: Iterable[tuple[Any, Any, Attributes]],
    about: Attributes,
    place: Place,
    options: OntologyOptions,
    into: Collector,
) -> None:
    reading = into.reading(place.source, "nodes and edges", "repeated_names")
    for node, attributes in nodes:
        record = Record(attributes, options)
        record.describe(str(node), into)
        record.account(reading)
        reading.used["nodes"] += 1
    named = []
    for a, b, attributes in edges:
        named.append((str(a), _relation(attributes), str(b)))
        reading.used["edges"] += 1
        reading.left.update(f"{key!r} of edges" for key in attributes if key not in _EDGE_KEYS)
    plain = [(a, b) for a, relation, b in named if relation is None]
    reading.options.add("direction" if plain else "flat")
    is_down = plain and (options.direction or guess_direction(plain, place)) == "down"
    for a, relation, b in named:
        ends = (b, a) if relation is None and is_down else (a, b)
        into.relate(ends[0], relation or "is_a", ends[1], place)
    if isinstance(language := about.get("language"), str) and len(language) in (2, 3):
        into.language = language.lower()
    obsolete = about.get("obsolete")
    for id in obsolete if isinstance(obsolete, list) else ():
        into.retire(str(id), [])


def _relation(attributes: Attributes) -> str | None:
    """A multigraph's keys count its edges unless they are names."""
    names = (attributes.get(key) for key in _RELATION_KEYS)
    name = next((n for n in names if isinstance(n, str) and not n.isdigit()), None)
    return relation_name(name) if name else None
