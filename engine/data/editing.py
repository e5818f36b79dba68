"""A collection never changes, so each edit makes another."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from semkin.engine.data.collection import Collection, Item
from semkin.engine.errors import NotFoundError


def places_of(collection: Collection) -> dict[str, int]:
    return dict(zip(collection.ids, count()))


def place_of(places: Mapping[str, int], id: str) -> int:
    if id not in places:
        example = next(iter(places))
        raise NotFoundError(f"There is no item {id[:80]!r}. Ids here look like {example[:80]!r}.")
    return places[id]


def next_number(collection: Collection | None) -> int:
    """The id for a new item that has none: one above every id that is a number."""
    ids = collection.ids if collection else ()
    return 1 + max((int(id) for id in ids if id.isdecimal() and len(id) < 19), default=0)


def with_items(
    collection: Collection | None, items: Iterable[Item], ontologies: Sequence[str]
) -> Collection:
    """Each new item takes the place of any that has its id."""
    by_id = {item.id: item for item in (*(collection or ()), *items)}
    return Collection.of(list(by_id.values()), ontologies)


def without_items(collection: Collection, ids: Iterable[str]) -> Collection:
    places = places_of(collection)
    unwanted = {place_of(places, id) for id in ids}
    kept = [item for place, item in enumerate(collection) if place not in unwanted]
    return Collection.of(kept, collection.ontologies)
