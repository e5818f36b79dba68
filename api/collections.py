"""Load a collection from files or objects, and remove items from one."""

import os
from functools import partial
from typing import Any

from semkin.api.arguments import APPEND, REPLACE, OneOrMore, listed
from semkin.api.session import Info, Session, info_of
from semkin.engine.data.collection import Collection, ItemLayout
from semkin.engine.data.editing import with_items, without_items
from semkin.engine.data.store import Dataset, dataset_name
from semkin.engine.errors import ConflictError, InputError
from semkin.engine.knowledge.catalogue import Items, concepts_among
from semkin.engine.knowledge.opened import Opened
from semkin.engine.messages import Call, Option


def load_collection(
    session: Session,
    *sources: Any,
    name: str | None = None,
    items: Any = None,
    ontology: OneOrMore | None = None,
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

    if name is None:
        raise InputError(
            "The collection needs a name to be stored under. Give one with ", Option("name"), "."
        )
    if append and replace:
        raise InputError(
            "Give ", APPEND, " to keep the items that are there, or else ", REPLACE, "."
        )
    if text and concept:
        raise InputError(
            "Items hold either text or concepts. Give ",
            Option("text"),
            " or ",
            Option("concept"),
            ".",
        )
    if numbered and id is not None:
        raise InputError("Give ", Option("id"), " or ", Option("numbered", True), ", not both.")
    chosen = ColumnChoices(
        id=None if id is None else str(id),
        numbered=numbered,
        text=list(map(str, listed(text))),
        concept=None if concept is None else str(concept),
        frequency=None if frequency is None else str(frequency),
        keep=None if keep is None else list(map(str, listed(keep))),
    )
    found = session.store.find(dataset_name(name), fresh=True)
    if found and found.kind == Collection.kind and not (append or replace):
        raise ConflictError(
            f"Collection {found.name!r} is already loaded. Add ", APPEND, " or ", REPLACE, "."
        )
    paths = [path for source in sources if _is_paths(source) for path in listed(source)]
    objects = [source for source in sources if not _is_paths(source)]
    objects += [] if items is None else [items]
    report: dict[str, Any] = {}

    def make(current: Dataset | None) -> Collection | None:
        base = session.current(name, Collection).whole if append and current else None
        ontologies = session.ontologies(ontology or (base.ontologies if base else None))
        names, knowledge = [d.name for d in ontologies], session.knowledge(ontologies)
        if base is not None and names != base.ontologies:
            raise InputError(
                f"{name!r} is under {', '.join(base.ontologies)}. Leave out ",
                Option("ontology"),
                ".",
            )
        roster, before = Roster(base), base.layout if base else ItemLayout()
        reader = ItemReader(
            roster, chosen, before, sheet, header, partial(concepts_among, knowledge)
        )
        reader.read(paths)
        for given in objects:
            add_objects(reader, given)
        reader.check_options()
        new, notes = roster.items(), roster.notes()
        replaced = sum(roster.has(item.id) for item in new)
        report.update(added=len(new) - replaced, replaced=replaced, notes=notes)
        if not new and roster.has_repeats:
            return None
        if not new:
            where = " in " + ", ".join(map(os.fspath, paths[:3])) if paths else ""
            fixes = notes or ["Give texts, or concepts by id."]
            raise InputError(f"There are no items{where}. ", fixes[0])
        collection = with_items(base, new, names, reader.layout)
        notes += Items(Opened(lambda: collection), knowledge).check(names)
        return collection

    return (
        info_of(session.publish(name, Collection, make, overwrite=append or replace, force=force))
        | report
    )


def remove_items(session: Session, name: str, ids: OneOrMore, force: bool) -> Info:
    unwanted = dict.fromkeys(map(str, listed(ids)))

    def make(_: Dataset | None) -> Collection:
        rest = without_items(session.current(name, Collection).whole, unwanted)
        if not rest:
            raise InputError("That would leave no item. Use ", Call("drop", name), ".")
        return rest

    info = info_of(session.publish(name, Collection, make, overwrite=True, force=force))
    return info | {"removed": len(unwanted)}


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
