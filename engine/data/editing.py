"""A collection never changes, so each edit makes another."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from xxhash import xxh3_64_intdigest

from semkin.engine.data.collection import Collection, ItemLayout, StoredItem
from semkin.engine.errors import NotFoundError


def places_of(collection: Collection) -> dict[str, int]:
    return dict(zip(collection.ids, count()))


def place_of(places: Mapping[str, int], id: str) -> int:
    if id not in places:
        example = next(iter(places))
        raise NotFoundError(f"There is no item {id[:80]!r}. Ids here look like {example[:80]!r}.")
    return places[id]


def number_after(ids: Iterable[str]) -> int:
    """One above every id that is a number."""
    return 1 + max((int(id) for id in ids if id.isdecimal() and len(id) < 19), default=0)


def next_number(collection: Collection | None) -> int:
    """The id for a new item that has none. No item has had it, not even one that was removed."""
    return max(collection.least_number, number_after(collection.ids)) if collection else 1


def id_hash(id: str) -> int:
    return xxh3_64_intdigest(id.encode(errors="replace")) >> 1


def with_items(
    collection: Collection | None,
    items: Iterable[StoredItem],
    ontologies: Sequence[str],
    layout: ItemLayout,
) -> Collection:
    """Each new item takes the place of any that has its id."""
    by_id = {item.id: item for item in (*(collection.stored() if collection else ()), *items)}
    removed = collection.removed.tolist() if collection else ()
    return Collection.of(list(by_id.values()), ontologies, layout, next_number(collection), removed)


def without_items(collection: Collection, ids: Iterable[str]) -> Collection:
    places = places_of(collection)
    unwanted = {place_of(places, id) for id in ids}
    kept = [item for place, item in enumerate(collection.stored()) if place not in unwanted]
    removed = {*collection.removed.tolist(), *(id_hash(collection.ids[at]) for at in unwanted)}
    layout, least_number = collection.layout, next_number(collection)
    return Collection.of(kept, collection.ontologies, layout, least_number, removed)
