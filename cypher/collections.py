"""A collection as `Item` nodes. Their `ABOUT` edges are for people: reading never needs them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from math import isnan, nan
from typing import Any

from semkin.cypher.versions import Facts, VersionReader, VersionWriter
from semkin.engine.arrays.tables import owners_of
from semkin.engine.data.collection import Collection, ItemLayout, StoredItem, spans_by_field
from semkin.engine.data.editing import id_hash, next_number
from semkin.engine.data.inputs import members_of
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import Dataset, Store
from semkin.engine.errors import InputError
from semkin.engine.knowledge.catalogue import Items
from semkin.engine.knowledge.ontologies import Knowledge
from semkin.engine.knowledge.opened import Opened, Origin
from semkin.engine.text.content_words import content_words
from semkin.engine.text.matcher import Matcher

_OWN_IN_FORMAT_1 = ("id", "text", "concepts")
_OWN = (*_OWN_IN_FORMAT_1, "frequencies", "absent", "spans", "numbered")
_RESERVED = ("dataset", "version", "number", "key", "handle", "size")


def _properties(columns: Sequence[str], own: Sequence[str]) -> list[str]:
    """A column keeps its name wherever a property can have it."""
    return [
        name
        if re.fullmatch(r"(?!column_)\w[\w -]{0,60}", name) and name not in (*own, *_RESERVED)
        else f"column_{place}"
        for place, name in enumerate(columns, 1)
    ]


def names_of(facts: Facts, own: Sequence[str] = _OWN) -> list[str]:
    """An item's properties, in the order that `items_from` takes them."""
    return [*own, *_properties(facts["columns"], own)]


def item_properties(items: Sequence[StoredItem], facts: Facts) -> dict[str, Iterable[Any]]:
    def cells(name: str) -> Iterator[str | None]:
        return (item.columns.get(name) or None for item in items)

    fields, names = facts["fields"], _properties(facts["columns"], _OWN)
    return {
        "id": (item.id for item in items),
        "key": (id_hash(item.id) for item in items),
        "text": (item.input if isinstance(item.input, str) else None for item in items),
        "concepts": (None if isinstance(item.input, str) else list(item.input) for item in items),
        "frequencies": (
            [shares.get(member, nan) for member in given] if any(shares.values()) else None
            for _, given, _, shares, *_ in items
        ),
        "absent": ([m for m, share in i.frequencies.items() if not share] or None for i in items),
        "spans": ([at for f in fields for at in i.spans.get(f, (0, 0))] or None for i in items),
        "numbered": (item.is_numbered or None for item in items),
        **dict(zip(names, map(cells, facts["columns"]), strict=True)),
    }


def write(collection: Collection, writer: VersionWriter) -> Facts:
    facts = {
        "items": len(collection),
        "numbers": len(collection),
        "columns": collection.columns,
        "ontologies": collection.ontologies,
        "fields": collection.fields,
        "layout": asdict(collection.layout),
        "least_number": collection.least_number,
        "next_id": next_number(collection),
        "removed": collection.removed.tolist(),
    }
    properties = item_properties(list(collection.stored()), facts)
    nodes = writer.nodes("Item", len(collection), **properties)
    for ontology, pairs in about(collection, writer.store):
        rows = ((nodes[item], concept) for item, concept in pairs)
        writer.write("collection/about", rows, "ABOUT edges", len(pairs), ontology=ontology.version)
    return facts


def about(collection: Collection, store: Store) -> Iterator[tuple[Dataset, list[tuple[int, int]]]]:
    """Items and the concepts that they state, by number, a batch and an ontology at a time."""
    for name in collection.ontologies:
        # A collection may be copied here ahead of its ontology.
        if (ontology := store.find(name, fresh=True)) and ontology.kind == Ontology.kind:
            whole = partial(store.read, ontology, Ontology)
            matcher = Knowledge(whole, None, Origin(store, ontology)).taxonomy.matcher
            owners, done = owners_of(collection.offsets).tolist(), 0
            for inputs in Items(Opened(lambda: collection), None).batches("Linking items"):
                entries = [entry for given in inputs for entry in members_of(given)]
                found = _stated(matcher, entries, done)
                yield ontology, list({(owners[entry], concept): None for entry, concept in found})
                done += len(entries)


def _stated(matcher: Matcher, entries: list[str], first: int) -> list[tuple[int, int]]:
    """An entry's number, and the commonest sense of each word that it states."""
    try:
        words = content_words(matcher.read(entries))
    except InputError:  # One is an obsolete id, which leads nowhere.
        if not (half := len(entries) // 2):
            return []
        earlier = _stated(matcher, entries[:half], first)
        return earlier + _stated(matcher, entries[half:], first + half)
    places, concepts = words.stated()
    return list(zip((places + first).tolist(), concepts.tolist(), strict=True))


def read(reader: VersionReader) -> Collection:
    facts = reader.facts()
    own, size = _OWN_IN_FORMAT_1 if reader.dataset.format == 1 else _OWN, facts["items"]
    columns = reader.nodes("Item", size, names_of(facts, own), facts.get("numbers", size) - size)
    reader.facts()  # An edit that was being committed during the last page shows by now.
    items = items_from(zip(*columns, strict=True), facts, own)
    least_number, removed = facts.get("least_number", 1), facts.get("removed", ())
    layout = layout_from(facts)
    collection = Collection.of(items, facts["ontologies"], layout, least_number, removed)
    return replace(collection, columns=facts["columns"])


def layout_from(facts: Facts) -> ItemLayout:
    return ItemLayout(**facts.get("layout", {}))


def items_from(
    rows: Iterable[Sequence[Any]], facts: Facts, own: Sequence[str] = _OWN
) -> list[StoredItem]:
    items = []
    for row in rows:
        cells = zip(facts["columns"], (cell or "" for cell in row[len(own) :]), strict=True)
        items.append(_item(dict(zip(own, row, strict=False)), dict(cells), facts.get("fields", [])))
    return items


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
