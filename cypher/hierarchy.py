"""A hierarchy that already lives in a Neo4j database, as an ontology. It is only read."""

import re
from collections import Counter
from contextlib import closing
from typing import Any

from semkin.cypher.connection import Connection, Rows
from semkin.cypher.files import query
from semkin.cypher.nodes import USUAL_IDS, existing, usual_keys
from semkin.engine.data.draft import Draft
from semkin.engine.errors import InputError, offer
from semkin.engine.messages import Message, Option
from semkin.engine.progress import report
from semkin.loaders.ontologies.common.collector import Collector, Place
from semkin.loaders.ontologies.common.direction import guess_direction
from semkin.loaders.ontologies.common.drafting import drafted
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.reader import completed

_USUAL_PROPERTIES = {
    "id": USUAL_IDS,
    "label": ("label", "name", "preflabel", "rdfslabel", "skospreflabel", "title", "term"),
    "synonyms": ("synonyms", "synonym", "altlabels", "altlabel", "skosaltlabel", "aliases"),
    "definition": ("definition", "skosdefinition", "description", "comment", "rdfscomment"),
}
_WHICH_GRAPH = Message(Option("node_label"), " and ", Option("relationship"))


def read_hierarchy(url: str, options: OntologyOptions, stored: Draft | None = None) -> Draft:
    """Read the nodes of one label, and the edges of one type between them."""
    if not options.node_label or not options.relationship:
        raise InputError("To read a hierarchy from Neo4j, give ", _WHICH_GRAPH, ".")
    report("Reading the hierarchy from Neo4j")
    with closing(Connection(url)) as connection:
        place = Place(connection.url)
        [[labels, types]] = connection.read(query("nodes/schema"))
        label = existing(options.node_label, labels, "node label", connection.url)
        relationship = existing(options.relationship, types, "relationship type", connection.url)
        keys = [key for [key] in connection.read(query("nodes/keys"), label=label)]
        chosen = _choose_properties(options, keys, label)
        rows = connection.read(
            query("hierarchy/nodes"), label=label, type=relationship, properties=chosen
        )
    into = Collector()
    ids = _add_concepts(rows, place, into, is_id_stated=chosen[0] is not None)
    edges = [
        (ids[node], ids[end]) for node, _, ends in rows for end in ends if {node, end} <= ids.keys()
    ]
    if not edges:
        fault = f"No {relationship} relationship joins two {label} nodes."
        raise InputError(fault, " Check ", _WHICH_GRAPH, ".")
    # A database's edges may be no hierarchy at all, so their shape must be plain.
    if (options.direction or guess_direction(edges, place, relationship, margin=2)) == "down":
        edges = [(child, parent) for parent, child in edges]
    into.edges += [(child, "is_a", parent, place) for child, parent in edges]
    taken = ("node_label", "relationship", "direction", *_USUAL_PROPERTIES)
    reading = into.reading(place.source, "a hierarchy in Neo4j", *taken)
    roles = zip(chosen, _USUAL_PROPERTIES, strict=True)
    reading.used.update({f"{key!r} as {role}": 0 for key, role in roles if key})
    reading.used.update({f"{label} nodes": len(ids), f"{relationship} edges": len(edges)})
    reading.left.update({repr(key): 0 for key in sorted(keys) if key not in chosen})
    return completed(drafted(into, options, stored), options)


def _choose_properties(options: OntologyOptions, keys: list[str], label: str) -> list[str | None]:
    chosen = []
    for role, names in _USUAL_PROPERTIES.items():
        key = getattr(options, role)
        if key is not None and key not in keys:
            raise InputError(f"No {label} node has the property {key!r}. {offer(key, keys)}")
        chosen.append(key or next(usual_keys(keys, names, label), None))
    if chosen[:2] == [None, None]:
        fault = f"Cannot tell which property names a {label} node."
        raise InputError(fault, " Give it with ", Option("label"), ". ", offer("name", keys))
    return chosen


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [text for one in values if one is not None and (text := str(one).strip())]


def _add_concepts(rows: Rows, place: Place, into: Collector, is_id_stated: bool) -> dict[str, str]:
    """Add a concept for each node that has an id or a name, and return the ids by node."""
    found = {node: list(map(_texts, values)) for node, values, _ in rows}
    ids = {node: (id_ + names)[0] for node, (id_, names, _, _) in found.items() if id_ + names}
    if len(ids) < len(found):
        into.note(place, f"skipped {len(found) - len(ids):,} node(s) with no id and no name.")
    uses = Counter(ids.values())
    if shared := sorted(text for text, count in uses.items() if count > 1):
        if is_id_stated:
            fault = f"{uses[shared[0]]} nodes have the id {shared[0]!r}."
            raise InputError(fault, " Name a property that differs with ", Option("id"), ".")
        # Two nodes called "Other" are two concepts.
        ids = {node: f"{text} [{node}]" if uses[text] > 1 else text for node, text in ids.items()}
        message = f"{len(shared):,} name(s), such as {shared[0]!r}, belong to several nodes"
        into.note(place, f"{message}, so their ids end in Neo4j's element id.")
    for node, concept_id in ids.items():
        _, names, synonyms, definitions = found[node]
        if len(synonyms) == 1:
            synonyms = _texts(re.split(r"[|;]", synonyms[0]))
        entry = into.entries[concept_id]
        for text in (names or [concept_id]) + synonyms:
            entry.name(text)
        entry.define(" ".join(definitions))
    return ids
