"""Nested JSON: objects that list their children, or names that map to what lies under them."""

from typing import Any

from semkin.engine.errors import InputError
from semkin.engine.messages import Message, Option
from semkin.loaders.ontologies.common import headings
from semkin.loaders.ontologies.common.collector import Collector, Place
from semkin.loaders.ontologies.common.name_tree import NameTree, Node
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.structured.records import Record
from semkin.loaders.tables.reader import column_key

_CHILD_KEYS = ["children", "narrower", "subcategories", "subclasses", "subtopics", "childnodes"]
_CHILD_KEYS += ["child", "subs", "items", "nodes", "categories", "concepts", "terms", "topics"]
_FIELDS = {*headings.FOR_ID, *headings.FOR_LABEL, *headings.FOR_SYNONYMS, *headings.FOR_DEFINITION}
_FIELDS |= {"code", "text"}
_ASIDES = (
    *("related", "seealso", "notes", "refs", "references", "links", "mappings", "ancestors"),
    *("attributes", "properties", "images", "tags", "examples", *headings.FOR_PARENT),
)

Below = list[tuple[Node | None, Any]]


def flat_records(document: Any, options: OntologyOptions) -> list[dict[str, Any]]:
    """The rows of a table, if the document lists objects that name their parents or codes."""
    if isinstance(document, dict) and all(isinstance(v, str | None) for v in document.values()):
        is_parent_map = any(value in document for value in document.values())
        return [{"child": k, "parent": v} for k, v in document.items() if is_parent_map]
    lists = document.values() if isinstance(document, dict) else [document]
    for items in lists:
        if isinstance(items, list) and all(isinstance(item, dict) for item in items):
            keys = {column_key(key) for item in items for key in item}
            nests = any(_nests(_children(item, Record(item, options), options)) for item in items)
            is_chosen = options.parent or options.path or options.code or options.levels
            is_table = is_chosen or keys & {*headings.FOR_PARENT, "code", "path", "level1"}
            if not nests and (is_table or _list_children_by_id(items, options)):
                return items
    return []


def _list_children_by_id(items: list[dict[str, Any]], options: OntologyOptions) -> bool:
    """Whether the objects refer to one another, as {"id": "a", "child_ids": ["b"]} does."""
    records = [Record(item, options) for item in items]
    lists = (record.get([*headings.FOR_CHILDREN, "narrower"], options.child) for record in records)
    children = {str(child) for found in lists if isinstance(found, list) for child in found}
    return 2 * len(children & {record.id for record in records}) > len(children)


def _nests(children: Any) -> bool:
    return bool(children) and not all(isinstance(child, str) for child in children)


def read_nested(
    document: Any, path: str, options: OntologyOptions, into: Collector, is_flat: bool
) -> None:
    reading = into.reading(path, "nested JSON", "repeated_names", "flat")
    tree, place = NameTree(), Place(path)
    described: list[tuple[Node, Record]] = []

    def visit(parent: Node | None, value: dict[str, Any]) -> Below:
        record = Record(value, options)
        children = _children(value, record, options)
        if (record.labels or record.id) and (children is not None or _has_text_field(value)):
            name = record.labels[0][0] if record.labels else record.id
            parent = tree.add(parent, name, place, record.id)
        elif children is None and not (parent and _has_only_fields(value)):
            named = [(tree.add(parent, k, place), v) for k, v in value.items() if k.strip()]
            reading.used["names as keys"] += len(named)
            # Text beside a name says what it is; it is not a concept under it.
            glosses = [(node, text) for node, text in named if isinstance(text, str)]
            described.extend((node, Record({"definition": t}, options)) for node, t in glosses)
            return [(node, below) for node, below in named if not isinstance(below, str)]
        if parent:
            described.append((parent, record))
        else:
            _read_retired(record, options, into)
            record.account(reading)
        return [(parent, children)]

    waiting: Below = [(None, document)]
    while waiting:
        parent, value = waiting.pop()
        if isinstance(value, list):
            waiting += [(parent, item) for item in reversed(value)]
        elif isinstance(value, dict):
            waiting += reversed(visit(parent, value))
        elif isinstance(value, str) and value.strip():
            tree.add(parent, value, place)
            reading.used["names in lists"] += 1
    edges = len(into.edges)
    tree.number(into, options.repeated_names)
    if len(into.edges) == edges and not is_flat:
        fault = f"{path} is JSON, but no hierarchy was found in it."
        fix = Message("Name the key that lists an object's children with ", Option("child"))
        raise InputError(fault, " ", fix, ", or give ", Option("flat", True), " if there is none.")
    for node, record in described:
        if record.labels:
            into.entries[node.id].names.clear()
    for node, record in described:
        record.describe(node.id, into)
        record.account(reading)


def _children(value: dict[str, Any], record: Record, options: OntologyOptions) -> Any:
    """What the object lists under a usual key, or else its only list of objects."""
    children = record.get(_CHILD_KEYS, options.child)
    if isinstance(children, list | dict):
        return children
    keys = [
        key
        for key, items in value.items()
        if isinstance(items, list) and items and isinstance(items[0], dict)
        if column_key(key) not in _FIELDS and not column_key(key).endswith(_ASIDES)
    ]
    return record.get([], keys[0]) if len(keys) == 1 and (record.labels or record.id) else None


def _has_text_field(value: dict[str, Any]) -> bool:
    """Tells {"name": "dog"} from a concept called "name" that has concepts under it."""
    fields = (item for key, item in value.items() if column_key(key) in _FIELDS)
    return any(isinstance(item, str) for item in fields) or _has_only_fields(value)


def _has_only_fields(value: dict[str, Any]) -> bool:
    return bool(value) and all(item and column_key(key) in _FIELDS for key, item in value.items())


def _read_retired(top: Record, options: OntologyOptions, into: Collector) -> None:
    """A list of retired concepts may stand beside the roots."""
    retired = top.get(["deprecated", "obsolete"])
    for item in retired if isinstance(retired, list) else ():
        if isinstance(item, dict) and (id := Record(item, options).id):
            into.retire(id, [])
