"""The user's own nodes of one label, as the rows of a table. They are only read."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from semkin.cypher.connection import Connection, Run
from semkin.cypher.files import query
from semkin.engine.data.collection import NodeSet
from semkin.engine.errors import InputError, offer
from semkin.engine.messages import Option
from semkin.engine.progress import report
from semkin.loaders.tables.cells import cell_text
from semkin.loaders.tables.reader import column_key

USUAL_IDS = ("id", "conceptid", "identifier", "code", "curie", "uri", "iri", "uuid", "key")
_ELEMENT_ID = "element_id"


class NodeTable(NamedTuple):
    nodes: NodeSet
    id: str
    """The column that tells the nodes apart."""
    rows: list[dict[str, Any]]


def existing(wanted: str, choices: list[str], what: str, url: str) -> str:
    """The choice that the user means, who may have typed it in another case or after a colon."""
    alike = [choice for choice in choices if choice.lower() == wanted.lstrip(":").lower()]
    if wanted in choices or len(alike) == 1:
        return wanted if wanted in choices else alike[0]
    raise InputError(f"{url} has no {what} {wanted!r}. {offer(wanted, sorted(choices))}")


def read_nodes(url: str, label: str | None, id: str | None = None) -> NodeTable:
    """Without an `id`, a usual property that each node has its own of, or else the element id."""
    if not label:
        raise InputError(
            "To read nodes from Neo4j, give their label with ", Option("node_label"), "."
        )
    report("Reading nodes from Neo4j")
    with closing(Connection(url)) as connection:
        [[labels, _]] = connection.read(query("nodes/schema"))
        label = existing(label, labels, "node label", connection.url)
        keys = [key for [key] in connection.read(query("nodes/keys"), label=label)]
        found = connection.read(query("nodes/properties"), label=label, properties=keys)
        database = database_of(connection.read)
    columns = {key: [_plain(row[at]) for _, row in found] for at, key in enumerate(keys)}
    columns = {key: cells for key, cells in columns.items() if any(c is not None for c in cells)}
    if not columns:
        raise InputError(
            f"No {label} node of your own has a property. Check ", Option("node_label"), "."
        )
    key = existing(id, list(columns), f"{label} property", url) if id else _usual_id(columns, label)
    if key is None:
        columns[_ELEMENT_ID] = [node for node, _ in found]
    names = list(dict.fromkeys([key or _ELEMENT_ID, *columns]))
    rows = [{name: columns[name][at] for name in names} for at in range(len(found))]
    return NodeTable(NodeSet(database, label, key), names[0], rows)


def database_of(run: Run) -> str:
    """The same at any of a database's addresses."""
    [[id]] = run(query("nodes/database"))
    return str(id)


def find_nodes(run: Run, nodes: NodeSet) -> dict[str, str]:
    """Element ids, by the ids that `read_nodes` would give today. A shared id names no node."""
    [[pairs]] = run(query("nodes/ids"), label=nodes.label, id=nodes.id)
    found: dict[str, str] = {}
    for value, node in pairs:
        id = cell_text(_plain(value))
        found[id] = "" if id in found else node
    return {id: node for id, node in found.items() if id and node}


def _plain(value: Any) -> Any:
    """Dates, durations and points as text. Bytes are left out."""
    if type(value) is list:
        return list(map(_plain, value))
    if isinstance(value, bytes | bytearray):
        return None
    return value if value is None or isinstance(value, str | int | float) else str(value)


def usual_keys(keys: Iterable[str], words: Iterable[str], label: str) -> Iterator[str]:
    """Properties such as "name" or, on Category nodes, "categoryName", the likeliest first."""
    by_key = {column_key(key): key for key in keys}
    usual = (start + word for word in words for start in ("", column_key(label)))
    return filter(None, map(by_key.get, usual))


def _usual_id(columns: dict[str, list[Any]], label: str) -> str | None:
    for key in usual_keys(columns, (*USUAL_IDS, "sku"), label):
        if len(set(map(cell_text, columns[key])) - {""}) == len(columns[key]):
            return key
    return None
