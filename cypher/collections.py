"""A collection as `Item` nodes. Their `ABOUT` edges are for people: reading never needs them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from semkin.cypher.versions import Facts, Reader, Writer
from semkin.engine.collection import Collection, Item

_OWN = ("id", "text", "concepts")
_RESERVED = (*_OWN, "dataset", "version", "number", "key", "handle", "size")
_CHARACTERS_A_PAGE = 4_000_000


def _properties(columns: Sequence[str]) -> list[str]:
    """A column keeps its name wherever a property can have it."""
    return [
        name
        if re.fullmatch(r"(?!column_)\w[\w -]{0,60}", name) and name not in _RESERVED
        else f"column_{place}"
        for place, name in enumerate(columns, 1)
    ]


def write(collection: Collection, writer: Writer) -> Facts:
    inputs = list(map(collection.input, range(len(collection))))
    names = zip(_properties(collection.columns), collection.columns, strict=True)
    writer.nodes(
        "Item",
        len(collection),
        id=collection.ids,
        text=(given if isinstance(given, str) else None for given in inputs),
        concepts=(None if isinstance(given, str) else list(given) for given in inputs),
        **{key: (cell or None for cell in collection.column(name)) for key, name in names},
    )
    return {
        "items": len(collection),
        "columns": collection.columns,
        "ontologies": collection.ontologies,
    }


def read(reader: Reader) -> Collection:
    facts = reader.facts()
    columns = facts["columns"]
    rows = zip(*reader.nodes("Item", facts["items"], [*_OWN, *_properties(columns)]), strict=True)
    items = [
        Item(id, text or tuple(concepts), {n: c or "" for n, c in zip(columns, cells, strict=True)})
        for id, text, concepts, *cells in rows
    ]
    return replace(Collection.of(items, facts["ontologies"]), columns=columns)
