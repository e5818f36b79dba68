"""OBO Graphs JSON."""

from typing import Any

from semkin.engine.errors import InputError
from semkin.loaders.files import one_line
from semkin.loaders.ontologies.common.collector import EXACT, LOOSE, Collector, Place
from semkin.loaders.ontologies.common.naming import grouped, local_name, relation_name, short_id

_OWL_THING = ("http://www.w3.org/2002/07/owl#Thing", "owl:Thing")


def read_obo_graphs(document: dict[str, Any], path: str, into: Collector) -> None:
    try:
        for graph in document["graphs"]:
            _read_graph(graph, Place(path), into)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path} is not valid OBO Graphs JSON: a field is missing or of the wrong type "
            f"({one_line(error)}). Export it again."
        ) from None


def _read_graph(graph: dict[str, Any], place: Place, into: Collector) -> None:
    nodes, others = graph.get("nodes") or (), {}
    for node in nodes:
        if node.get("type", "CLASS").strip().upper() != "CLASS" or node["id"] in _OWL_THING:
            others[node["id"]] = node.get("lbl")
        elif node.keys() - {"id"}:
            _read_class(node, into)
    # A relation that was stated as an annotation is written among its class's values.
    classes = {node["id"] for node in nodes} - others.keys()
    annotations = [
        {"sub": node["id"], "pred": fact["pred"], "obj": fact["val"]}
        for node in nodes
        for fact in (node.get("meta") or {}).get("basicPropertyValues") or ()
        if fact.get("val") in classes and "oboInOwl" not in fact["pred"]
    ]
    for edge in (*(graph.get("edges") or ()), *annotations):
        source, predicate, target = edge.get("sub") or edge["subj"], edge["pred"], edge["obj"]
        if source not in others and target not in others and target not in _OWL_THING:
            relation = relation_name(others.get(predicate) or local_name(predicate))
            into.edges.append((short_id(source), relation, short_id(target), place))
    for axiom in graph.get("logicalDefinitionAxioms") or ():
        for genus in axiom.get("genusIds") or ():
            into.genera.append((short_id(axiom["definedClassId"]), short_id(genus), place))


def _read_class(node: dict[str, Any], into: Collector) -> None:
    id, meta = short_id(node["id"]), node.get("meta") or {}
    entry = into.entries[id]
    into.aliases[node["id"]] = id
    entry.name(node.get("lbl") or "")
    entry.define((meta.get("definition") or {}).get("val") or "")
    for synonym in meta.get("synonyms") or ():
        is_exact = synonym.get("pred", "").endswith("hasExactSynonym")
        entry.name(synonym["val"], EXACT if is_exact else LOOSE)
    facts = meta.get("basicPropertyValues") or ()
    values = grouped((local_name(fact["pred"]), fact.get("val", "").strip()) for fact in facts)
    entry.category = values.get("hasOBONamespace", [""])[0]
    into.aliases.update(dict.fromkeys(values.get("hasAlternativeId", ()), id))
    if meta.get("deprecated"):
        into.retire(id, list(map(short_id, values.get("IAO_0100001", ()))))
