"""The facade's ways to load and edit a collection."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from semkin.api.comparing import Comparing
from semkin.api.datasets import Info, info_of
from semkin.api.display import announce
from semkin.api.scoring import Scoring
from semkin.api.session import restarting
from semkin.engine.data.collection import Collection, Item
from semkin.engine.data.store import Dataset, dataset_name
from semkin.engine.errors import ConflictError, InputError, NotFoundError
from semkin.engine.knowledge.catalogue import Items, concepts_among, items_of
from semkin.engine.knowledge.opened import Opened

Names = str | Sequence[str]


@dataclass(frozen=True)
class Bound:
    """A scoring, and a collection as that scoring's ontologies read it."""

    scoring: Scoring
    opened: Opened[Collection]
    items: Items
    notes: list[str]


class Collections(Comparing):
    def load_collection(
        self,
        *sources: Any,
        name: str | None = None,
        items: Any = None,
        ontology: Names | None = None,
        id: str | None = None,
        text: Names = (),
        concept: str | None = None,
        keep: Names | None = None,
        sheet: str | None = None,
        header: bool | None = None,
        append: bool = False,
        replace: bool = False,
    ) -> dict[str, Any]:
        """Load items from files and folders, or from Python objects.

        Objects are texts, lists of concepts, (id, either) pairs, a dict of either by id, dicts of
        columns, or a DataFrame. As `items`, they are never taken for paths. `id`, `text` and
        `concept` name columns, and `keep` those to hand back. With `append`, an item replaces any
        that has its id. Returns the collection's `info`, with "added", "replaced" and "notes".
        """
        from semkin.loaders.collections.items import ItemReader
        from semkin.loaders.collections.objects import add_objects

        if name is None:
            raise InputError(
                "The collection needs a name to be stored under. Give one with --name."
            )
        if append and replace:
            raise InputError("Give --append to keep the items that are there, or else --replace.")
        if text and concept:
            raise InputError("Items hold either text or concepts. Give --text or --concept.")
        found = self.store.find(dataset_name(name), fresh=True)
        if found and found.kind == Collection.kind and not (append or replace):
            raise ConflictError(
                f"Collection {found.name!r} is already loaded. Add --append or --replace."
            )
        paths = [path for source in sources if _is_paths(source) for path in _listed(source)]
        objects = [source for source in sources if not _is_paths(source)]
        objects += [] if items is None else [items]
        report: dict[str, Any] = {}

        def make(current: Dataset | None) -> Collection:
            base = self._collection(name).whole if append and current else None
            ontologies = self._ontologies(ontology or (base.ontologies if base else None))
            names, knowledge = [d.name for d in ontologies], self._knowledge(ontologies)
            if base is not None and names != base.ontologies:
                raise InputError(
                    f"{name!r} is under {', '.join(base.ontologies)}. Drop --ontology."
                )
            kept = {item.id: item for item in base or ()}
            reader = ItemReader(
                id=None if id is None else str(id),
                text=list(map(str, _listed(text))),
                concept=None if concept is None else str(concept),
                keep=None if keep is None else list(map(str, _listed(keep))),
                sheet=sheet,
                header=header,
                concepts_among=partial(concepts_among, knowledge),
                numbers=count(1 + max(map(_number_of, kept), default=0)),
            )
            reader.read(paths)
            for given in objects:
                add_objects(reader, given)
            if not reader.items:
                where = " in " + ", ".join(map(str, paths[:3])) if paths else ""
                mend = reader.notes or ["Give texts, or concepts by id."]
                raise InputError(f"There are no items{where}. {mend[0]}")
            collection = Collection.of(list((kept | reader.items).values()), names)
            warning = _checked(Items(Opened(lambda: collection), knowledge), names)
            added = len(collection) - len(kept)
            report.update(added=added, replaced=len(reader.items) - added)
            report["notes"] = reader.notes + warning
            return collection

        return info_of(self._load(name, Collection, make, overwrite=append or replace)) | report

    def add_items(self, collection: str, items: Any, **options: Any) -> dict[str, Any]:
        """Add Python objects to a collection. Each replaces any item that has its id."""
        self._dataset(collection, Collection)
        return self.load_collection(name=collection, items=items, append=True, **options)

    def remove_items(self, collection: str, ids: Names) -> Info:
        """Remove items. If any id is not there, nothing is removed."""
        unwanted = dict.fromkeys(map(str, _listed(ids)))

        def make(_: Dataset | None) -> Collection:
            opened = self._collection(collection)
            for id in unwanted:
                _place_of(opened, id)
            kept = [item for item in opened.whole if item.id not in unwanted]
            if not kept:
                raise InputError(f"That would leave no item. Run `semkin drop {collection}`.")
            return Collection.of(kept, opened.whole.ontologies)

        info = info_of(self._load(collection, Collection, make, overwrite=True))
        return info | {"removed": len(unwanted)}

    @restarting
    def item(self, /, id: str, collection: str) -> Item:
        """One item as it is stored: its `id`, `input` and `columns`."""
        opened = self._collection(collection)
        return opened.whole.item(_place_of(opened, str(id)))

    def _collection(self, name: str) -> Opened[Collection]:
        return self._open(self._dataset(name, Collection), Collection)

    def _bound(self, collection: str, measure: str | None, **options: Any) -> Bound:
        """A scoring under the collection's own ontologies, unless others are named."""
        dataset = self._dataset(collection, Collection)
        own = str(dataset.summary["ontology"]).split(", ")
        options["ontology"] = options.get("ontology") or own
        scoring = self.scoring(measure, collection=collection, **options)
        opened = scoring.resources.collection
        assert opened is not None
        items = items_of(opened, scoring.resources.knowledge)

        def check() -> list[str]:
            notes = _checked(items, scoring.options.get("ontology", ()))
            for note in notes:
                announce(note)
            return notes

        return Bound(scoring, opened, items, items.once("notes", check))


def _checked(items: Items, ontologies: Sequence[str]) -> list[str]:
    """Refuse a collection that the ontologies cannot read, and warn of one that they half can."""
    if not items.searchable.any():
        raise InputError(
            f"None of the collection's concepts, such as {items.missing[0][:40]!r}, is in "
            f"{' or '.join(ontologies)}. Load the ontology that has them, and name it with "
            "--ontology."
        )
    warning = items.warning(ontologies)
    return [warning] if warning else []


def _place_of(opened: Opened[Collection], id: str) -> int:
    places = opened.once("places", lambda: dict(zip(opened.whole.ids, count())))
    if id not in places:
        example = opened.whole.ids[0]
        raise NotFoundError(f"There is no item {id[:80]!r}. Ids here look like {example[:80]!r}.")
    return places[id]


def _number_of(id: str) -> int:
    return int(id) if id.isdecimal() and len(id) < 19 else 0


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)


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
