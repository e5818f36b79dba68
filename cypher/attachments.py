"""Relationships that others attached to a version's nodes, which must outlive that version."""

import json
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from semkin.cypher.connection import Connection
from semkin.cypher.files import enclosed, query
from semkin.cypher.versions import BATCH_ROWS
from semkin.engine.errors import ConflictError
from semkin.engine.messages import Option, some_of
from semkin.engine.progress import report

_IDENTITY = {
    "Concept": ["id"],
    "Alias": ["id"],
    "Item": ["id"],
    "Term": ["text", "form"],
    "Inflection": ["form", "base", "part_of_speech"],
    "Snippet": ["text", "source"],
    "Source": ["name", "digest"],
    "Derived": ["number"],
    "Version": ["dataset"],
    "Dataset": ["name"],
}
"""By label: the properties that make a node the same one in another version."""


class _Attachment(NamedTuple):
    edge: str
    type: str
    is_ours: bool
    """An edge that Semkin gave an item, which is carried if it can be, and stops nothing."""
    ends: list[tuple[str, str | None]]
    """Each end's element id, and its label if it is in the version."""


class _Node(NamedTuple):
    name: str
    successor: str | None


def check_carried(connection: Connection, name: str, old: str, new: str | None) -> None:
    """Refuse to replace a version, or with no `new` one to drop it, if relationships would go."""
    handles = [f"version/{old}"] if new else [f"version/{old}", f"dataset/{name}"]
    theirs = [one for one in _attached(connection, old, handles) if not one.is_ours]
    nodes = _nodes(connection, theirs, new)
    lost = Counter[str]()
    for one in theirs:
        if gone := [nodes[id].name for id, label in one.ends if label and not nodes[id].successor]:
            lost[f"{one.type[:40]} at {gone[0]}"] += 1
    refuse_loss(f"{'This change to' if new else 'Dropping'} {name!r}", lost)


def refuse_loss(change: str, lost: Counter[str]) -> None:
    if lost:
        raise ConflictError(
            f"{change} would delete {lost.total():,} of "
            f"your own relationships in Neo4j: {some_of(sorted(lost))}. Move them first, or add ",
            Option("force", True),
            ".",
        )


def carry(connection: Connection, old: str, new: str) -> None:
    """Move relationships from a retired version. Each is whole at one end or the other."""
    cypher = enclosed("store/while_retired", "store/move_edges")
    while True:
        attached = _attached(connection, old, [f"version/{old}"])
        nodes = _nodes(connection, attached, new)
        rows = []
        for one in attached:
            ends = [nodes[id].successor if label else id for id, label in one.ends]
            if None not in ends:
                rows.append([one.edge, *(id for id, _ in one.ends), *ends])
        moved = 0
        for start in range(0, len(rows), BATCH_ROWS):
            report("Carrying relationships to the new version", start, len(rows))
            batch = rows[start : start + BATCH_ROWS]
            moved += connection.write(cypher, version=old, rows=batch)[0][0]
        if moved == len(rows):  # Otherwise another sweep has moved some by their other ends.
            return


def _attached(connection: Connection, version: str, handles: list[str]) -> list[_Attachment]:
    own = _own_types(connection, version)
    rows = connection.write(
        query("store/attached"), version=version, handles=handles, own=own, identity=_IDENTITY
    )
    return list(map(_Attachment._make, rows))


def _own_types(connection: Connection, version: str) -> list[str]:
    facts = {}
    with suppress(TypeError, ValueError):  # A damaged version can still be replaced or dropped.
        [[[text]]] = connection.write(query("store/facts"), version=version)
        facts = dict(json.loads(text))
    if "items" in facts:
        return []
    if "relations" in facts:
        return ["IS_A", "NAMES", "MEANS", *facts["relations"]]
    return ["MENTIONS", "CO_OCCURS"]


def _nodes(
    connection: Connection, attached: list[_Attachment], new: str | None
) -> dict[str, _Node]:
    """The version's nodes at these relationships, each with the same node in the `new` version."""
    by_label: dict[str, set[str]] = defaultdict(set)
    for one in attached:
        for id, label in one.ends:
            if label:
                by_label[label].add(id)
    # A node that another sweep has just deleted has no successor.
    nodes: dict[str, _Node] = defaultdict(lambda: _Node("", None))
    for label, ids in by_label.items():
        asked: dict[str, Any] = {"label": label, "properties": _IDENTITY[label]}
        olds = connection.write(query("store/identities"), nodes=list(ids), **asked)
        values = [identity[0] for _, identity, *_ in olds]
        news = connection.write(query("store/namesakes"), version=new, values=values, **asked)
        namesakes = {tuple(identity): (id, content) for id, identity, content in news}
        for id, identity, *content in olds:
            successor, numbered = namesakes.get(tuple(identity), (None, None))
            # A replaced collection is numbered afresh, so a number alone does not name an item.
            is_same = numbered in (None, content)
            nodes[id] = _Node(f"{label} {str(identity[0])[:40]!r}", successor if is_same else None)
    return nodes
