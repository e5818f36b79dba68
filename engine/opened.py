"""A version of a dataset in use, with the tables that measures derive from it."""

from collections.abc import Callable
from threading import RLock
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, cast

from semkin.engine.store import Dataset, Kind, Store

Table = TypeVar("Table")


class Shelf(Protocol):
    """Keeps one version's derived tables between processes. It may forget any of them."""

    def fetch(self, recipe: str, kind: type[Table], make: Callable[[], Table]) -> Table:
        """The table on the shelf, or else the one that `make` returns, which is then kept."""


class Origin(NamedTuple):
    """Where a version is kept, for readers that fetch only some of its rows."""

    store: Store
    dataset: Dataset


class Opened(Generic[Kind]):
    """Reads and derives each thing once, when it is first needed, whichever thread asks."""

    def __init__(
        self,
        read: Callable[[], Kind],
        shelf: Shelf | None = None,
        origin: Origin | None = None,
    ) -> None:
        self.origin = origin
        self._read = read
        self._shelf = shelf
        self._made: dict[str, Any] = {}
        self._lock = RLock()

    @property
    def whole(self) -> Kind:
        return self.once("whole", self._read)

    def once(self, name: str, make: Callable[[], Table]) -> Table:
        """Any object, made once a process."""
        if name not in self._made:
            with self._lock:
                if name not in self._made:
                    self._made[name] = make()
        return cast(Table, self._made[name])

    def derived(self, recipe: str, kind: type[Table], make: Callable[[], Table]) -> Table:
        """A table, made once a version. `recipe` names it, and any setting that it depends on."""
        shelf = self._shelf
        return self.once(recipe, lambda: shelf.fetch(recipe, kind, make) if shelf else make())
