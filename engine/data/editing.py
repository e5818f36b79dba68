"""A collection never changes, so each edit makes another."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, NamedTuple, Protocol

from xxhash import xxh3_64_intdigest

from semkin.engine.data.collection import Collection, ItemLayout, StoredItem
from semkin.engine.errors import NotFoundError

if TYPE_CHECKING:
    from semkin.engine.data.store import Dataset

MOST_EDITED = 5000
"""More items than this are published with the rest, as a whole new version."""
_MOST_FETCHES = 50


class CollectionState(NamedTuple):
    """All that an edit must know of a collection, besides the items that it names."""

    size: int
    ontologies: list[str]
    layout: ItemLayout
    next_number: int
    removed: list[int]


class ItemRows(Protocol):
    """A few items of one version of a collection, in a store that can change just those."""

    def state(self) -> CollectionState: ...

    def find(self, ids: Sequence[str]) -> dict[str, StoredItem]: ...

    def edit(
        self, put: Sequence[StoredItem], gone: Sequence[str], layout: ItemLayout, force: bool
    ) -> "Dataset":
        """Make the version that `with_items` and `without_items` would, as `publish` does."""


class HeldItems:
    """The collection that an edit starts from. It is read whole only if much of it is needed."""

    def __init__(self, read: Callable[[], Collection], rows: ItemRows | None) -> None:
        self.read, self.rows = read, rows
        self._found: dict[str, StoredItem | None] = {}
        self._fetches = 0

    @cached_property
    def state(self) -> CollectionState:
        if self.rows:
            return self.rows.state()
        whole = self.read()
        removed = whole.removed.tolist()
        return CollectionState(
            len(whole), whole.ontologies, whole.layout, next_number(whole), removed
        )

    def expect(self, ids: Iterable[str]) -> None:
        """Fetch at once the items that will be asked for."""
        lacking = [id for id in ids if id not in self._found] if self.rows else []
        if self.rows and 0 < len(lacking) <= MOST_EDITED and self._fetches < _MOST_FETCHES:
            self._fetches += 1
            self._found |= dict.fromkeys(lacking) | self.rows.find(lacking)
        elif lacking:
            self._fetches = _MOST_FETCHES

    def get(self, id: str) -> StoredItem | None:
        self.expect([id])
        if id in self._found:
            return self._found[id]
        return self.read().stored_item(self._places[id]) if id in self._places else None

    @cached_property
    def _places(self) -> dict[str, int]:
        return places_of(self.read())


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
    """Each new item takes the place of any that has its id. Columns keep their order."""
    blank = dict.fromkeys(collection.columns if collection else (), "")
    by_id = {i.id: i._replace(columns=blank | i.columns) if blank else i for i in items}
    removed = collection.removed.tolist() if collection else ()
    settings = ontologies, layout, next_number(collection), removed
    added = Collection.of(list(by_id.values()), *settings)
    if not collection:
        return added
    if by_id.keys().isdisjoint(collection.ids) and (joined := collection.followed_by(added)):
        return joined
    by_id = {item.id: item for item in collection.stored()} | by_id
    return Collection.of(list(by_id.values()), *settings)


def without_items(collection: Collection, ids: Iterable[str]) -> Collection:
    places = places_of(collection)
    unwanted = {place_of(places, id) for id in ids}
    kept = [item for place, item in enumerate(collection.stored()) if place not in unwanted]
    removed = {*collection.removed.tolist(), *(id_hash(collection.ids[at]) for at in unwanted)}
    layout, least_number = collection.layout, next_number(collection)
    return Collection.of(kept, collection.ontologies, layout, least_number, removed)
