"""OBO Graphs JSON."""

from typing import Any

from semkin.engine.errors import InputError
from semkin.loaders.files import one_line
from semkin.loaders.ontologies.common.collector import EXACT, LOOSE, Collector, Place
from semkin.loaders.ontologies.common.naming import (
    EQUIVALENT,
    folded,
    grouped,
    local_name,
    relation_name,
    short_id,
)
from semkin.loaders.ontologies.common.reading import Reading
from semkin.loaders.ontologies.obo.qualifiers import caveat

_OWL_THING = ("http://www.w3.org/2002/07/owl#Thing", "owl:Thing")
_USED_OF_A_GRAPH = ("id", "nodes", "edges", "logicalDefinitionAxioms", "equivalentNodesSets")
_USED_OF_META = ("definition", "synonyms", "deprecated")
_USED_VALUES = ("hasOBONamespace", "hasAlternativeId", "IAO_0100001")


def read_obo_graphs(document: dict[str, Any], path: str, into: Collector) -> None:
    reading = into.reading(path, "OBO Graphs JSON")
    try:
        for graph in document["graphs"]:
            _read_graph(graph, reading, into)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path} is not valid OBO Graphs JSON: a field is missing or of the wrong type "
            f"({one_line(error)}). Export it again."
        ) from None


def _read_graph(graph: dict[str, Any], reading: Reading, into: Collector) -> None:
    nodes, others, place = graph.get("nodes") or (), {}, Place(reading.source)
    for node in nodes:
        kind = folded(node.get("type", "CLASS")).upper()
        if kind != "CLASS" or node["id"] in _OWL_THING:
            others[node["id"]] = node.get("lbl")
            reading.left[f"{kind} nodes"] += 1
        elif node.keys() - {"id"}:
            _read_class(node, reading, into)

    def relate(source: str, predicate: str, target: str) -> None:
        relation = relation_name(others.get(predicate) or local_name(predicate))
        into.relate(short_id(source), relation, short_id(target), place)

    # A relation that was stated as an annotation is written among its class's values.
    classes = {node["id"] for node in nodes} - others.keys()
    for node in (node for node in nodes if node["id"] in classes):
        for fact in _facts(node):
            name = local_name(fact["pred"])
            is_relation = fact.get("val") in classes and "oboInOwl" not in fact["pred"]
            if is_relation:
                relate(node["id"], fact["pred"], fact["val"])
            (reading.used if is_relation or name in _USED_VALUES else reading.left)[name] += 1
    for edge in graph.get("edges") or ():
        source, target = edge.get("sub") or edge["subj"], edge["obj"]
        if source in others or target in others or target in _OWL_THING:
            reading.left["edges of other nodes"] += 1
        elif reason := caveat({local_name(f["pred"]): str(f["val"]).lower() for f in _facts(edge)}):
            reading.left[f"edges {reason}"] += 1
        else:
            relate(source, edge["pred"], target)
            reading.used["edges"] += 1
    for axiom in graph.get("logicalDefinitionAxioms") or ():
        defined = axiom["definedClassId"]
        into.implied += [(short_id(defined), short_id(id)) for id in axiom.get("genusIds") or ()]
        for restriction in filter(None, axiom.get("restrictions") or ()):
            relate(defined, restriction["propertyId"], restriction["fillerId"])
        reading.used["logicalDefinitionAxioms"] += 1
    for equivalents in graph.get("equivalentNodesSets") or ():
        ids = [short_id(id) for id in equivalents.get("nodeIds") or () if id not in others]
        into.edges += [(ids[0], EQUIVALENT, id, place) for id in ids[1:]]
        reading.used["equivalentNodesSets"] += 1
    for key, value in graph.items():
        if value and key not in _USED_OF_A_GRAPH:
            reading.left[key] += _size(value)


def _facts(item: dict[str, Any]) -> list[dict[str, Any]]:
    return (item.get("meta") or {}).get("basicPropertyValues") or []


def _size(value: object) -> int:
    return len(value) if isinstance(value, list) else 1


def _read_class(node: dict[str, Any], reading: Reading, into: Collector) -> None:
    id, meta = short_id(node["id"]), node.get("meta") or {}
    entry = into.entries[id]
    into.aliases[node["id"]] = id
    entry.name(node.get("lbl") or "")
    entry.define((meta.get("definition") or {}).get("val") or "")
    for synonym in meta.get("synonyms") or ():
        is_exact = synonym.get("pred", "").endswith("hasExactSynonym")
        entry.name(synonym["val"], EXACT if is_exact else LOOSE)
    values = grouped((local_name(f["pred"]), f.get("val", "").strip()) for f in _facts(node))
    entry.category = values.get("hasOBONamespace", [""])[0]
    into.aliases.update(dict.fromkeys(values.get("hasAlternativeId", ()), id))
    if meta.get("deprecated"):
        into.retire(id, list(map(short_id, values.get("IAO_0100001", ()))))
    reading.used["CLASS nodes"] += 1
    for key, value in meta.items():
        if value and key != "basicPropertyValues":
            (reading.used if key in _USED_OF_META else reading.left)[key] += _size(value)
