"""A collection as `Item` nodes. Their `ABOUT` edges are for people: reading never needs them."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from math import isnan, nan
from typing import Any

from semkin.cypher.versions import Facts, Nodes, VersionReader, VersionWriter
from semkin.engine.arrays.tables import owners_of
from semkin.engine.data.collection import Collection, ItemLayout, StoredItem, spans_by_field
from semkin.engine.data.inputs import members_of
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import Dataset
from semkin.engine.errors import InputError
from semkin.engine.knowledge.catalogue import Items
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.knowledge.opened import Opened, Origin
from semkin.engine.text.content_words import content_words
from semkin.engine.text.matcher import Matcher

_OWN = ("id", "text", "concepts")
_SINCE_FORMAT_2 = ("frequencies", "absent", "spans", "numbered")
_RESERVED = ("dataset", "version", "number", "key", "handle", "size")


def _properties(columns: Sequence[str], own: Sequence[str]) -> list[str]:
    """A column keeps its name wherever a property can have it."""
    return [
        name
        if re.fullmatch(r"(?!column_)\w[\w -]{0,60}", name) and name not in (*own, *_RESERVED)
        else f"column_{place}"
        for place, name in enumerate(columns, 1)
    ]


def write(collection: Collection, writer: VersionWriter) -> Facts:
    inputs = list(map(collection.input, range(len(collection))))
    stated = list(map(collection.frequencies_of, range(len(collection))))
    names = zip(
        _properties(collection.columns, _OWN + _SINCE_FORMAT_2), collection.columns, strict=True
    )
    nodes = writer.nodes(
        "Item",
        len(collection),
        id=collection.ids,
        text=(given if isinstance(given, str) else None for given in inputs),
        concepts=(None if isinstance(given, str) else list(given) for given in inputs),
        frequencies=(
            [shares.get(member, nan) for member in given] if any(shares.values()) else None
            for given, shares in zip(inputs, stated, strict=True)
        ),
        absent=([m for m, share in shares.items() if not share] or None for shares in stated),
        spans=(
            collection.spans[at].ravel().tolist() if collection.fields else None
            for at in range(len(collection))
        ),
        numbered=[flag or None for flag in collection.is_numbered.tolist()] or [None] * len(inputs),
        **{key: (cell or None for cell in collection.column(name)) for key, name in names},
    )
    for name in collection.ontologies:
        # A collection may be copied here ahead of its ontology.
        if (dataset := writer.store.find(name, fresh=True)) and dataset.kind == Ontology.kind:
            _link(collection, nodes, dataset, writer)
    return {
        "items": len(collection),
        "columns": collection.columns,
        "ontologies": collection.ontologies,
        "fields": collection.fields,
        "layout": asdict(collection.layout),
        "least_number": collection.least_number,
        "removed": collection.removed.tolist(),
    }


def _link(collection: Collection, nodes: Nodes, ontology: Dataset, writer: VersionWriter) -> None:
    store = writer.store
    knowledge = Knowledge(lambda: store.read(ontology, Ontology), None, Origin(store, ontology))
    matcher = knowledge.taxonomy.matcher
    owners, done = nodes[owners_of(collection.offsets)], 0
    for inputs in Items(Opened(lambda: collection), None).batches("Linking items"):
        entries = [entry for given in inputs for entry in members_of(given)]
        found = _stated(matcher, entries, done)
        pairs = dict.fromkeys((owners[entry], concept) for entry, concept in found)
        writer.write(
            "collection/about", pairs, "ABOUT edges", len(pairs), ontology=ontology.version
        )
        done += len(entries)


def _stated(matcher: Matcher, entries: list[str], first: int) -> list[tuple[int, int]]:
    """An entry's number, and the commonest sense of each word that it states."""
    try:
        words = content_words(matcher.read(entries))
    except InputError:  # One is an obsolete id, which leads nowhere.
        if not (half := len(entries) // 2):
            return []
        return _stated(matcher, entries[:half], first) + _stated(
            matcher, entries[half:], first + half
        )
    places, concepts = words.stated()
    return list(zip((places + first).tolist(), concepts.tolist(), strict=True))


def read(reader: VersionReader) -> Collection:
    facts = reader.facts()
    columns, fields = facts["columns"], facts.get("fields", [])
    own = _OWN if reader.dataset.format == 1 else _OWN + _SINCE_FORMAT_2
    items = []
    for row in zip(
        *reader.nodes("Item", facts["items"], [*own, *_properties(columns, own)]), strict=True
    ):
        cells = {name: cell or "" for name, cell in zip(columns, row[len(own) :], strict=True)}
        items.append(_item(dict(zip(own, row, strict=False)), cells, fields))
    layout = ItemLayout(**facts.get("layout", {}))
    least_number, removed = facts.get("least_number", 1), facts.get("removed", ())
    collection = Collection.of(items, facts["ontologies"], layout, least_number, removed)
    return replace(collection, columns=columns)


def _item(node: dict[str, Any], cells: dict[str, str], fields: list[str]) -> StoredItem:
    given = node["text"] or tuple(node["concepts"])
    shares = zip(given, node.get("frequencies") or (), strict=False)
    stated = {member: share for member, share in shares if not isnan(share)}
    ends = node.get("spans") or ()
    return StoredItem(
        node["id"],
        given,
        cells,
        stated | dict.fromkeys(node.get("absent") or (), 0.0),
        spans_by_field(fields, zip(ends[::2], ends[1::2], strict=True)),
        bool(node.get("numbered")),
    )
