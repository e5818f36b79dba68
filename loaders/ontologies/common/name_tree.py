"""Hierarchies that are written as nested names: paths, level columns, outlines and nested JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from unicodedata import is_normalized

from semkin.engine.messages import Message, Option
from semkin.loaders.ontologies.common.collector import Collector, Place
from semkin.loaders.ontologies.common.naming import folded, grouped, identity, tidy
from semkin.loaders.ontologies.common.options import Repeats

ARROW = re.compile(r"-{0,2}>+|[»›→]")
_SPACED_ARROW = re.compile(r"\s(?:-{0,2}>{1,3}|[»›→])(?:\s|$)")
_OTHER_STEPS = [re.compile(re.escape(mark)) for mark in ("::", "|", "\\", " / ", "/", ";", ":")]
_LONGEST_PATH = 500


def path_separator(paths: list[str]) -> re.Pattern[str] | None:
    """With spaces around it an arrow is certain, and "age >65" stays one name."""
    for pattern in (_SPACED_ARROW, ARROW, *_OTHER_STEPS):
        if 10 * sum(bool(pattern.search(path)) for path in paths) >= max(len(paths), 1):
            return pattern
    return None


@dataclass(eq=False, slots=True)
class Node:
    name: str
    parent: "Node | None"
    place: Place
    id: str = ""
    """Given by the file, or else by `NameTree.number`."""
    children: dict[str, "Node"] = field(default_factory=dict)

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent


class NameTree:
    def __init__(self) -> None:
        self._roots: dict[str, Node] = {}
        self._nodes: list[Node] = []

    def add(self, parent: Node | None, name: str, place: Place, id: str = "") -> Node:
        """The node of that name under that parent, made if it is new."""
        siblings = parent.children if parent else self._roots
        key = folded(name)
        if id and key in siblings and siblings[key].id not in ("", id):
            key = f"{key}\0{id}"
        if key not in siblings:
            siblings[key] = Node(tidy(name), parent, place)
            self._nodes.append(siblings[key])
        node = siblings[key]
        node.id = id or node.id
        if not is_normalized("NFKC", node.name) and is_normalized("NFKC", name):
            node.name = tidy(name)  # Rather than full-width letters.
        return node

    def add_path(self, names: list[str], place: Place, id: str = "") -> Node:
        node = None
        for name in names[:-1]:
            node = self.add(node, name, place)
        return self.add(node, names[-1], place, id)

    def number(self, into: Collector, repeats: Repeats | None) -> None:
        """Give every node an id, and hand the concepts and edges over."""
        by_name = grouped((identity(node.name), node) for node in self._nodes if not node.id)
        repeated = [nodes for nodes in by_name.values() if len(nodes) > 1]
        merges = repeats == "same" if repeats else _repeats_subtrees(repeated)
        taken = {node.id for node in self._nodes}
        for nodes in by_name.values():
            if nodes[0].name not in taken and (len(nodes) == 1 or (merges and not _nest(nodes))):
                for node in nodes:
                    node.id = nodes[0].name
        for number, node in enumerate(self._nodes):
            if not node.id:
                id = f"{node.parent.id if node.parent else ''} > {node.name}".lstrip()
                node.id = id if len(id) < _LONGEST_PATH else f"{node.name} #{number}"
            entry = into.entries[node.id]
            if all(folded(name.text) != folded(node.name) for name in entry.names):
                entry.name(node.name)
            if node.parent:
                into.edges.append((node.id, "is_a", node.parent.id, node.place))
        if repeated and not repeats:
            example = repeated[0][1]
            into.note(example.place, repeats_doubt(example.name, len(repeated), merges))


def repeats_doubt(name: str, count: int, is_merged: bool) -> Message:
    reading, other = ("one concept", "distinct") if is_merged else ("distinct", "same")
    which = f"is one of {count:,} names" if count > 1 else "stands"
    said = f"{name!r} {which} under several parents, read as {reading}. If that is wrong, give "
    return Message(said, Option("repeated_names", other), ".")


def _repeats_subtrees(repeated: list[list[Node]]) -> bool:
    """A concept with two parents is written out twice, children and all; namesakes differ below.

    Or else its children are listed once, apart, as if it were a root.
    """
    parents = [[node for node in nodes if node.children] for nodes in repeated]
    differ = any(len({frozenset(node.children) for node in nodes}) > 1 for nodes in parents)
    is_root = any(
        nodes and not nodes[0].parent and not _nest(every)
        for nodes, every in zip(parents, repeated, strict=True)
    )
    return not differ and (is_root or any(len(nodes) > 1 for nodes in parents))


def _nest(nodes: list[Node]) -> bool:
    members = set(nodes)
    return any(not members.isdisjoint(node.ancestors()) for node in nodes)
