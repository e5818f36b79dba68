"""What a process keeps of the versions that it has opened, and when it lets them go."""

import gc
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any, Protocol, TypeVar
from weakref import WeakSet

from semkin.engine.data.store import Dataset, Store
from semkin.engine.errors import StoreError
from semkin.engine.knowledge.opened import Derived, Opened
from semkin.loaders.store.cache import DiskCache, prune_caches

_MOST_REMEMBERED = 64
_MOST_LINGERING = 1


class _OnVersions(Protocol):
    datasets: tuple[Dataset, ...]


_Remembered = TypeVar("_Remembered", bound=_OnVersions)


class OpenVersions:
    def __init__(self, store: Store, derived: Path) -> None:
        """`derived` is the folder of their derived tables."""
        self._store, self._derived = store, derived
        self._opened: dict[tuple[str, ...], tuple[tuple[Dataset, ...], Any]] = {}
        self._remembered: dict[Hashable, Any] = {}
        self._forgotten: WeakSet[Opened[Any]] = WeakSet()
        self._lock = RLock()
        self._listing: list[Dataset] | None = None
        store.watcher = self._keep_only

    def kept(self, datasets: Sequence[Dataset], make: Callable[[DiskCache], Derived]) -> Derived:
        """What is open for these names, opened again if any has a new version."""
        names, versions = tuple(dataset.name for dataset in datasets), tuple(datasets)
        with self._lock:
            if names not in self._opened or self._opened[names][0] != versions:
                self.forget(lambda old: old.name in names and old not in versions)
                self._opened[names] = versions, make(DiskCache(self._derived, datasets))
            opened: Derived = self._opened[names][1]
            return opened

    def remembered(self, key: Hashable, make: Callable[[], _Remembered]) -> _Remembered:
        """What `make` returned for this key, for as long as its versions are the current ones."""
        known: _Remembered | None = self._remembered.get(key)
        if known and all(self._store.find(old.name) == old for old in known.datasets):
            return known
        made = make()
        with self._lock:
            self._remembered[key] = made
            if len(self._remembered) > _MOST_REMEMBERED:
                del self._remembered[next(iter(self._remembered))]
        return made

    def forget(self, is_gone: Callable[[Dataset], bool]) -> None:
        """Let go of versions, so that their memory and disk space are freed."""
        with self._lock:
            # A version and its indexes refer to each other. They are few objects, however large,
            # so Python itself may not look for such cycles for hours.
            if len(self._forgotten) > _MOST_LINGERING:
                self._forgotten.clear()
                gc.collect()
            for names, (datasets, opened) in list(self._opened.items()):
                if any(map(is_gone, datasets)):
                    self._opened.pop(names, None)
                    self._forgotten.add(opened)
            for key, known in list(self._remembered.items()):
                if any(map(is_gone, known.datasets)):
                    self._remembered.pop(key, None)

    def bequeath(self, old: Dataset, new: Dataset) -> None:
        DiskCache(self._derived, [old]).bequeath(DiskCache(self._derived, [new]))

    def release(self, name: str) -> None:
        self.forget(lambda dataset: dataset.name == name)
        self._listing = None
        with suppress(StoreError):  # The change has succeeded, and the next listing will do.
            self._store.datasets()

    def _keep_only(self, listing: list[Dataset]) -> None:
        """Whoever dropped or replaced a version, its text leaves this process and its caches."""
        if listing != self._listing:
            self._listing = listing
            self.forget(lambda dataset: dataset not in listing)
            prune_caches(self._derived, listing)
