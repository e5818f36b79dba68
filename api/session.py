"""What every part of the facade stands on: the store, and the versions that are open in it."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from threading import RLock
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

from xxhash import xxh3_64_hexdigest

from semkin.api.display import announce, showing_progress
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import DAMAGED, Content, Dataset, Kind, Store, dataset_name
from semkin.engine.errors import ConflictError, InputError, NotFoundError, SweptError, offer
from semkin.engine.knowledge.ontologies import Knowledge, Union
from semkin.engine.knowledge.opened import Opened, Origin
from semkin.loaders.store.cache import DiskCache, clear_caches
from semkin.loaders.store.local import LocalStore, data_folder

WORDNET = "wordnet"

StoreName = str | os.PathLike[str]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Facade = TypeVar("Facade", bound="Session")

_RESTARTS = 5


def open_store(name: StoreName | None) -> Store:
    """A Neo4j URL or a folder. With neither, SEMKIN_STORE or else the user's data folder."""
    chosen = os.fspath(name or os.environ.get("SEMKIN_STORE") or data_folder())
    if "://" in chosen:
        from semkin.cypher.store import Neo4jStore

        return Neo4jStore(chosen)
    return LocalStore(Path(chosen).expanduser())


def restarting(
    method: Callable[Concatenate[Facade, Arguments], Result],
) -> Callable[Concatenate[Facade, Arguments], Result]:
    """Start a reader again if a version that it was using is swept away."""

    @wraps(method)
    def restarted(self: Facade, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        for _ in range(_RESTARTS):
            try:
                return method(self, *args, **kwargs)
            except SweptError:
                self._refresh()
        return method(self, *args, **kwargs)

    return restarted


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A load makes millions of objects and frees none, so collecting would only slow it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Session:
    def __init__(self, store: StoreName | None = None, *, threads: int | None = None) -> None:
        """`store` is a Neo4j URL or a folder. Large batches run on `threads` cores, or all."""
        self.store = open_store(store)
        self.threads = max(1, threads or os.cpu_count() or 1)
        if isinstance(self.store, LocalStore):
            self.cache_folder = self.store.folder / "cache"
            self._derived = self.cache_folder / "derived"
        else:
            self.cache_folder = data_folder() / "cache"
            self._derived = self.cache_folder / xxh3_64_hexdigest(self.store.address.encode())
        self._opened: dict[tuple[str, ...], tuple[tuple[Dataset, ...], Any]] = {}
        self._lock = RLock()
        self._first_run = RLock()

    def close(self) -> None:
        self._opened.clear()
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _dataset(self, name: str, kind: type[Content] | None = None) -> Dataset:
        """A name's current version. WordNet loads itself when it is first asked for."""
        name = dataset_name(name)
        dataset = self.store.find(name) or self.store.find(name, fresh=True)
        if dataset is None and name == WORDNET and kind in (None, Ontology):
            dataset = self._load_wordnet()
        if dataset is None:
            raise self._not_found(name, kind)
        dataset.check_format()
        if kind and dataset.kind != kind.kind:
            raise InputError(
                f"Dataset {name!r} is of kind {dataset.kind!r}, not {kind.kind!r}. "
                "`semkin list` shows what each one is."
            )
        return dataset

    def _not_found(self, name: str, kind: type[Content] | None = None) -> NotFoundError:
        names = {d.name for d in self.store.datasets() if kind is None or d.kind == kind.kind}
        if kind is Ontology:
            names.add(WORDNET)
        what = kind.kind if kind else "dataset"
        return NotFoundError(f"There is no {what} {name!r}. {offer(name, sorted(names))}")

    def _open(self, dataset: Dataset, kind: type[Kind]) -> Opened[Kind]:
        def open_version(cache: DiskCache) -> Opened[Any]:
            def read() -> Any:
                if isinstance(self.store, LocalStore):
                    return self.store.read(dataset, kind)
                return cache.fetch("whole", kind, lambda: self.store.read(dataset, kind))

            opener = Knowledge if kind is Ontology else Opened
            return opener(read, cache, Origin(self.store, dataset))

        return self._kept([dataset], open_version)

    def _knowledge(self, datasets: Sequence[Dataset]) -> Knowledge:
        """One ontology, or the union of several."""
        parts = [cast(Knowledge, self._open(dataset, Ontology)) for dataset in datasets]
        if len(parts) == 1:
            return parts[0]
        return self._kept(datasets, lambda cache: Union(parts, cache))

    def _kept(self, datasets: Sequence[Dataset], make: Callable[[DiskCache], Result]) -> Result:
        """What is open for these names, opened again if any has a new version."""
        names, versions = tuple(dataset.name for dataset in datasets), tuple(datasets)
        with self._lock:
            if names not in self._opened or self._opened[names][0] != versions:
                self._forget(lambda old: old.name in names and old not in versions)
                self._opened[names] = versions, make(DiskCache(self._derived, datasets))
            opened: Result = self._opened[names][1]
            return opened

    def _forget(self, is_gone: Callable[[Dataset], bool]) -> None:
        """Let go of versions, so that their memory and disk space are freed."""
        with self._lock:
            for names, (datasets, _) in list(self._opened.items()):
                if any(map(is_gone, datasets)):
                    del self._opened[names]

    def _refresh(self) -> None:
        self._forget(lambda dataset: self.store.find(dataset.name, fresh=True) != dataset)

    def _load(
        self,
        name: str,
        kind: type[Kind],
        make: Callable[[Dataset | None], Kind],
        *,
        overwrite: bool,
    ) -> Dataset:
        """Publish what `make` returns. It is given the version that it will replace, if any."""
        name = dataset_name(name)
        current = self.store.find(name, fresh=True)
        if name == WORDNET and kind is not Ontology:
            raise InputError(f"The name {WORDNET!r} is kept for an ontology. Choose another.")
        if current and current.kind not in (kind.kind, DAMAGED):
            raise ConflictError(
                f"{name!r} already names a dataset of kind {current.kind!r}. "
                f"Choose another name, or run `semkin drop {name}`."
            )
        if current and not overwrite:
            raise ConflictError(
                f"{name!r} is already loaded. Add --replace, or choose another name."
            )
        with _collector_paused():
            content = make(current)
            dataset = self.store.publish(
                name, content, replacing=current.version if current else None
            )
        if current:
            self._release(name)
        return dataset

    def _release(self, name: str) -> None:
        self._forget(lambda dataset: dataset.name == name)
        clear_caches(self._derived, name)

    def _load_wordnet(self) -> Dataset | None:
        from semkin.engine.data.build import build
        from semkin.loaders.ontologies.wordnet.database import packaged_wordnet

        def make(_: Dataset | None) -> Ontology:
            announce("Loading WordNet. This happens once, and takes about half a minute.")
            return build(packaged_wordnet())

        # Another thread or process may get there first, which is just as good.
        with self._first_run, showing_progress(), suppress(ConflictError):
            self._load(WORDNET, Ontology, make, overwrite=False)
        return self.store.find(WORDNET, fresh=True)
