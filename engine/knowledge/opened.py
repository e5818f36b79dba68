"""A version of a dataset in use, with the tables that measures derive from it."""

from collections.abc import Callable, Mapping
from threading import RLock
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, cast

from semkin.engine.data.store import Dataset, Kind, Store
from semkin.engine.progress import uninterrupted

Derived = TypeVar("Derived")


class TableCache(Protocol):
    """Keeps one version's derived tables between processes. It may forget any of them."""

    def fetch(self, recipe: str, kind: type[Derived], make: Callable[[], Derived]) -> Derived:
        """The table in the cache, or else the one that `make` returns, which is then kept."""

    def holds(self, recipe: str) -> bool: ...

    def inherited(self, recipe: str, kind: type[Derived]) -> Derived | None:
        """The table of an earlier version, to which this one only adds. It is given once."""


class Origin(NamedTuple):
    """Where a version is kept, for readers that fetch only some of its rows."""

    store: Store
    dataset: Dataset


class Opened(Generic[Kind]):
    """Reads and derives each thing once, when it is first needed, whichever thread asks."""

    def __init__(
        self,
        read: Callable[[], Kind],
        cache: TableCache | None = None,
        origin: Origin | None = None,
        made: Mapping[str, Any] | None = None,
    ) -> None:
        """`made` has tables that are not to be derived, by recipe."""
        self.origin = origin
        self._read = read
        self._cache = cache
        self._made: dict[str, Any] = dict(made or {})
        self.lock = RLock()

    @property
    def whole(self) -> Kind:
        return self.once("whole", self._read)

    @property
    def is_at_hand(self) -> bool:
        """Whether the whole is in memory, or cached on disk."""
        return "whole" in self._made or bool(self._cache and self._cache.holds("whole"))

    def once(self, name: str, make: Callable[[], Derived]) -> Derived:
        """Any object, made once a process."""
        if name not in self._made:
            with self.lock, uninterrupted():
                if name not in self._made:
                    self._made[name] = make()
        return cast(Derived, self._made[name])

    def derived(self, recipe: str, kind: type[Derived], make: Callable[[], Derived]) -> Derived:
        """A table, made once a version. `recipe` names it, and any setting that it depends on."""
        cache = self._cache
        return self.once(recipe, lambda: cache.fetch(recipe, kind, make) if cache else make())

    def inherited(self, recipe: str, kind: type[Derived]) -> Derived | None:
        return self._cache.inherited(recipe, kind) if self._cache else None
