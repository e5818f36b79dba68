"""Load a collection from files, objects or Neo4j, and remove items from one."""

import dataclasses
import os
import re
from functools import partial
from typing import TYPE_CHECKING, Any

from semkin.api.arguments import APPEND, REPLACE, OneOrMore, listed, nameless, strings
from semkin.api.session import Info, Session, info_of
from semkin.engine.data.collection import Collection, Item, ItemLayout
from semkin.engine.data.editing import (
    MOST_EDITED,
    HeldItems,
    place_of,
    places_of,
    with_items,
    without_items,
)
from semkin.engine.data.store import Dataset, dataset_name
from semkin.engine.errors import ConflictError, InputError
from semkin.engine.knowledge.catalogue import Items, concepts_among
from semkin.engine.knowledge.opened import Opened
from semkin.engine.messages import Call, Option

if TYPE_CHECKING:
    from semkin.cypher.nodes import NodeTable


def load_collection(
    session: Session,
    *sources: Any,
    name: str | None = None,
    items: Any = None,
    ontology: OneOrMore | None = None,
    node_label: str | None = None,
    id: str | None = None,
    numbered: bool = False,
    text: OneOrMore = (),
    concept: str | None = None,
    frequency: str | None = None,
    keep: OneOrMore | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    append: bool = False,
    replace: bool = False,
    force: bool = False,
) -> Info:
    from semkin.loaders.collections.columns import ColumnChoices
    from semkin.loaders.collections.items import ItemReader
    from semkin.loaders.collections.objects import add_objects
    from semkin.loaders.collections.roster import Roster
    from semkin.loaders.tables.reader import table_of

    if name is None:
        raise nameless("collection")
    if text and concept:
        either = Option("text"), " or ", Option("concept")
        raise InputError("Items hold either text or concepts. Give ", *either, ".")
    if numbered and id is not None:
        raise InputError("Give ", Option("id"), " or ", Option("numbered", True), ", not both.")
    paths = [path for source in sources if _is_paths(source) for path in listed(source)]
    objects = [source for source in sources if not _is_paths(source)]
    objects += [] if items is None else [items]
    if graph := own_nodes(paths, node_label, id, has_others=bool(objects)):
        paths, id = [], None if numbered else graph.id
    chosen = ColumnChoices(
        id=None if id is None else str(id),
        numbered=numbered,
        text=strings(text),
        concept=None if concept is None else str(concept),
        frequency=None if frequency is None else str(frequency),
        keep=None if keep is None else strings(keep),
    )
    found = session.store.find(dataset_name(name), fresh=True)
    if found and found.kind == Collection.kind and not (append or replace):
        raise ConflictError(
            f"Collection {found.name!r} is already loaded. Add ", APPEND, " or ", REPLACE, "."
        )
    report: dict[str, Any] = {}

    def make(current: Dataset | None) -> Collection | Dataset | None:
        base = _held(session, name) if append and current else None
        ontologies = session.ontologies(ontology or (base.state.ontologies if base else None))
        names, knowledge = [d.name for d in ontologies], session.knowledge(ontologies)
        if base and names != base.state.ontologies:
            fault = f"{name!r} is under {', '.join(base.state.ontologies)}."
            raise InputError(fault, " Leave out ", Option("ontology"), ".")
        roster, before = Roster(base), base.state.layout if base else ItemLayout()
        among = partial(concepts_among, knowledge)
        reader = ItemReader(roster, chosen, before, sheet, header, among)
        reader.read(paths)
        for given in objects:
            add_objects(reader, given)
        if graph:
            reader.add_table(table := table_of(graph.rows, f"The {graph.nodes.label} nodes"))
            table.report()
            nodes = None if numbered else [*graph.nodes]
            reader.layout = dataclasses.replace(reader.layout, nodes=nodes)
        reader.check_options()
        new, notes = roster.items(), roster.notes()
        roster.expect(item.id for item in new)
        replaced = sum(roster.has(item.id) for item in new)
        report.update(added=len(new) - replaced, replaced=replaced, notes=notes)
        if not new and roster.has_repeats:
            return None
        if not new:
            where = " in " + ", ".join(map(os.fspath, paths[:3])) if paths else ""
            fixes = notes or ["Give texts, or concepts by id."]
            raise InputError(f"There are no items{where}. ", fixes[0])
        if base and base.rows and len(new) <= MOST_EDITED:
            added = with_items(None, new, names, reader.layout)
            # What is said of unknown concepts depends on all the other items.
            if not Items(Opened(lambda: added), knowledge).missing:
                return base.rows.edit(new, (), reader.layout, force)
        collection = with_items(base.read() if base else None, new, names, reader.layout)
        notes += Items(Opened(lambda: collection), knowledge).check(names)
        return collection

    published = session.publish(
        name,
        Collection,
        make,
        overwrite=append or replace,
        force=force,
        only_adds=lambda: append and not report["replaced"],
    )
    return info_of(published) | report


def remove_items(session: Session, name: str, ids: OneOrMore, force: bool) -> Info:
    unwanted = dict.fromkeys(strings(ids))

    def make(_: Dataset | None) -> Collection | Dataset:
        base = _held(session, name)
        if base.rows and 0 < len(unwanted) < min(MOST_EDITED, base.state.size):
            base.expect(unwanted)
            if all(map(base.get, unwanted)):
                return base.rows.edit((), list(unwanted), base.state.layout, force)
        rest = without_items(base.read(), unwanted)
        if not rest:
            raise InputError("That would leave no item. Use ", Call("drop", name), ".")
        return rest

    info = info_of(session.publish(name, Collection, make, overwrite=True, force=force))
    return info | {"removed": len(unwanted)}


def own_nodes(
    sources: list[Any], label: str | None, id: str | None = None, has_others: bool = False
) -> "NodeTable | None":
    """The user's nodes, if the source is a Neo4j URL."""
    urls = [s for s in sources if isinstance(s, str) and re.match(r"(?i)(neo4j|bolt)[+a-z]*://", s)]
    if not urls and label is None:
        return None
    if len(urls) != 1 or len(sources) > 1 or has_others:
        raise InputError("To read nodes by ", Option("node_label"), ", give one Neo4j URL alone.")
    from semkin.cypher.nodes import read_nodes

    return read_nodes(urls[0], label, None if id is None else str(id))


def _held(session: Session, name: str) -> HeldItems:
    dataset = session.dataset(name, Collection)
    opened = session.open(dataset, Collection)
    return HeldItems(lambda: opened.whole, session.store.item_rows(dataset))


def _is_paths(source: object) -> bool:
    """A list of strings is texts, unless each names a file or looks as if it should."""
    if not isinstance(source, list):
        return isinstance(source, str | os.PathLike)
    from semkin.loaders.tables.reader import TABLE_SUFFIXES

    endings = (*TABLE_SUFFIXES, ".txt", ".json", ".gz", ".gaf", ".hpoa")
    return bool(source) and all(
        isinstance(entry, os.PathLike)
        or (isinstance(entry, str) and (entry.endswith(endings) or os.path.isfile(entry)))  # noqa: PTH113
        for entry in source
    )


def item(session: Session, name: str, id: str) -> Item:
    opened = session.current(name, Collection)
    places = opened.once("places", lambda: places_of(opened.whole))
    return opened.whole.item(place_of(places, id))
