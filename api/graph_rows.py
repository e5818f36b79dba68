"""Rows to match that a graph can hold: the user's own nodes, or a collection's items."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from semkin.api.collections import own_nodes
from semkin.api.matches import MatchHit, StoredName
from semkin.api.session import Session
from semkin.api.writing import LinkWriter
from semkin.engine.data.collection import Collection, NodeSet
from semkin.engine.data.links import Link
from semkin.engine.data.store import Dataset
from semkin.engine.errors import InputError
from semkin.engine.messages import Call, Option
from semkin.loaders.tables.cells import cell_text


class GraphRows(NamedTuple):
    source: Dataset | NodeSet
    id: str
    rows: list[dict[str, Any]]
    text: list[str]
    """The columns to compare, where they are known."""

    def links(self, hits: Iterable[list[MatchHit]]) -> Iterator[Link]:
        for row, own in zip(self.rows, hits, strict=True):
            for hit in own:
                yield Link(cell_text(row[self.id]), hit.id, hit.score, hit.confidence, hit.why)


def graph_rows(session: Session, given: Any, node_label: str | None) -> GraphRows | None:
    """None for a file or Python's objects. A file comes before a collection of the same name."""
    if isinstance(given, StoredName):
        return _items(session, session.dataset(given, Collection))
    if table := own_nodes([given], node_label):
        return GraphRows(*table, [])
    if isinstance(given, str) and not os.path.exists(given):  # noqa: PTH110
        for dataset in session.store.datasets():
            if (dataset.name, dataset.kind) == (given.lower(), Collection.kind):
                return _items(session, dataset)
    return None


def _items(session: Session, dataset: Dataset) -> GraphRows:
    items = session.open(dataset, Collection).whole

    def unused(name: str) -> str:
        return unused(f"{name}_") if name in items.columns else name

    id, text = unused("id"), unused((items.layout.text or ["text"])[0])
    # Fields are columns too, unless some items came as plain texts.
    if {*items.columns} >= {*items.fields} and all(map(items.fields_of, range(len(items)))):
        return GraphRows(dataset, id, [{id: i.id} | i.columns for i in items], items.fields)
    rows = [
        {id: own, text: given if isinstance(given, str) else list(given), **columns}
        for own, given, columns in items
    ]
    return GraphRows(dataset, id, rows, [text])


def match_writer(
    session: Session, kind: str, rows: GraphRows | None, target: Dataset | None
) -> LinkWriter:
    if rows is None or target is None:
        raise InputError(
            Option("write"),
            " joins your nodes or a collection's items to a stored ontology or collection. ",
            f"Store the {'rows' if rows is None else 'target'} first with ",
            Call("load_collection"),
            ", and give its name.",
        )
    return LinkWriter(session, kind, "match", rows.source, target)
