"""What the facade stands on: the store, and how its datasets are opened and published."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar, cast

from xxhash import xxh3_64_hexdigest

from semkin.api.arguments import REPLACE
from semkin.api.display import announce, showing_progress
from semkin.api.versions import OpenVersions
from semkin.engine.arrays.threads import Threads
from semkin.engine.data.collection import Collection
from semkin.engine.data.corpus import Corpus
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.store import DAMAGED, Content, Dataset, Kind, Store, dataset_name
from semkin.engine.errors import ConflictError, InputError, NotFoundError, SweptError, offer
from semkin.engine.knowledge.ontologies import Knowledge, Union
from semkin.engine.knowledge.opened import Opened, Origin
from semkin.engine.messages import Call, Option
from semkin.engine.progress import uninterrupted
from semkin.loaders.store.cache import DiskCache
from semkin.loaders.store.local import LocalStore, data_folder

WORDNET = "wordnet"
KINDS: dict[str, type[Content]] = {kind.kind: kind for kind in (Ontology, Corpus, Collection)}

StoreName = str | os.PathLike[str]
Info = dict[str, Any]
"""A dataset's name, kind, counts and version. A load adds "notes": what was skipped or is odd."""
Outcome = TypeVar("Outcome")

_RESTARTS = 5
_MOST_ONTOLOGIES = 8
_restarter: ContextVar["Session | None"] = ContextVar("restarter", default=None)


def info_of(dataset: Dataset) -> Info:
    named: Info = {"name": dataset.name, "kind": dataset.kind}
    return named | dataset.summary | {"version": dataset.version, "format": dataset.format}


def ontologies_under(collection: Info) -> list[str]:
    """The names of those that a collection stands on, from its `info` or summary."""
    return str(collection.get("ontology")).split(", ")


def open_store(name: StoreName | None) -> Store:
    """A Neo4j URL or a folder. With neither, SEMKIN_STORE or else the user's data folder."""
    chosen = os.fspath(name or os.environ.get("SEMKIN_STORE") or data_folder())
    if "://" in chosen:
        from semkin.cypher.store import Neo4jStore

        return Neo4jStore(chosen)
    return LocalStore(Path(chosen).expanduser())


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
    def __init__(self, store: Store, threads: int | None = None, is_shared: bool = False) -> None:
        self.store = store
        self._is_shared = is_shared
        self.models: list[str] | None = None
        """If given, the only sentence models that a call may name."""
        self.threads = max(1, threads or os.cpu_count() or 1)
        if isinstance(self.store, LocalStore):
            self.cache_folder = self.store.folder / "cache"
            derived = self.cache_folder / "derived"
        else:
            self.cache_folder = data_folder() / "cache"
            derived = self.cache_folder / xxh3_64_hexdigest(self.store.address.encode())
        self.versions = OpenVersions(store, derived)
        self._first_run = RLock()

    def close(self) -> None:
        if not self._is_shared:
            self.versions.forget(lambda _: True)
            self.store.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """Only the address travels. A copy finds its login in its own environment."""
        return _copied, (self.store.address, self.threads)

    def restarting(self, work: Callable[[], Outcome]) -> Outcome:
        """Start a reader again if a version that it was using is swept away.

        Of nested readers the outermost starts again, so that none of its answer is from before.
        """
        if _restarter.get() is self:
            return work()
        token = _restarter.set(self)
        try:
            for _ in range(_RESTARTS):
                try:
                    return work()
                except SweptError:
                    self.versions.forget(lambda old: self.store.find(old.name, fresh=True) != old)
            return work()
        finally:
            _restarter.reset(token)

    def dataset(self, name: str, kind: type[Content] | None = None) -> Dataset:
        """A name's current version. WordNet loads itself when it is first asked for."""
        name = dataset_name(name)
        dataset = self.store.find(name) or self.store.find(name, fresh=True)
        if dataset is None and name == WORDNET and kind in (None, Ontology):
            dataset = self._load_wordnet()
        if dataset is None:
            raise self.not_found(name, kind)
        dataset.check_format()
        if kind and dataset.kind != kind.kind:
            fault = f"Dataset {name!r} is of kind {dataset.kind!r}, not {kind.kind!r}. "
            raise InputError(fault, Call("list"), " shows what each one is.")
        return dataset

    def means_file(self, given: str) -> bool:
        """Whether it is a path, or looks like one. A dataset's name comes before a file's."""
        if given.lower() in (WORDNET, *(dataset.name for dataset in self.store.datasets())):
            return False
        return os.path.exists(given) or os.sep in given or bool(Path(given).suffix)  # noqa: PTH110

    def ontologies(self, ontology: str | Sequence[str] | None) -> list[Dataset]:
        given = [ontology] if isinstance(ontology, str) else ontology or [WORDNET]
        names = dict.fromkeys(map(dataset_name, given))
        if len(names) > _MOST_ONTOLOGIES:
            raise InputError(f"Name at most {_MOST_ONTOLOGIES} ontologies at once.")
        return [self.dataset(name, Ontology) for name in names]

    def not_found(self, name: str, kind: type[Content] | None = None) -> NotFoundError:
        names = {d.name for d in self.store.datasets() if kind is None or d.kind == kind.kind}
        if kind is Ontology:
            names.add(WORDNET)
        what = kind.kind if kind else "dataset"
        return NotFoundError(f"There is no {what} {name!r}. {offer(name, sorted(names))}")

    def open(self, dataset: Dataset, kind: type[Kind]) -> Opened[Kind]:
        def open_version(cache: DiskCache) -> Opened[Any]:
            def read() -> Any:
                if kind is Corpus and dataset.has_stale_terms:
                    return cache.fetch("whole", Corpus, lambda: self._recounted(dataset))
                if isinstance(self.store, LocalStore):
                    return self.store.read(dataset, kind)
                return cache.fetch("whole", kind, lambda: self.store.read(dataset, kind))

            opener = Knowledge if kind is Ontology else Opened
            return opener(read, cache, Origin(self.store, dataset))

        return self.versions.kept([dataset], open_version)

    def _recounted(self, dataset: Dataset) -> Corpus:
        """Readers leave the store as it is: they may have no right to write to it."""
        from semkin.engine.knowledge.corpora.build import CorpusBuilder

        return CorpusBuilder.recounted(self.store.read(dataset, Corpus), Threads(self.threads))

    def current(self, name: str, kind: type[Kind]) -> Opened[Kind]:
        return self.open(self.dataset(name, kind), kind)

    def knowledge(self, datasets: Sequence[Dataset]) -> Knowledge:
        """One ontology, or the union of several."""
        parts = [cast(Knowledge, self.open(dataset, Ontology)) for dataset in datasets]
        if len(parts) == 1:
            return parts[0]
        return self.versions.kept(datasets, lambda cache: Union(parts, cache))

    def english(self) -> Knowledge:
        """The store's WordNet if it has one, and otherwise a copy that is kept on this machine."""
        if dataset := self.store.find(WORDNET):
            return self.knowledge([dataset])
        folder = os.environ.get("SEMKIN_WORDNET_CACHE") or data_folder() / "cache" / WORDNET
        local = _shared(os.fspath(folder), self.threads, os.getpid())
        return local.knowledge(local.ontologies(WORDNET))

    def publish(
        self,
        name: str,
        kind: type[Kind],
        make: Callable[[Dataset | None], Kind | Dataset | None],
        *,
        overwrite: bool,
        force: bool = False,
        only_adds: Callable[[], bool] = lambda: False,
    ) -> Dataset:
        """Publish what `make` returns. It is given the version that it will replace, if any.

        It returns None to leave that version, and what was derived from it, alone. If it has edited
        that version through the store's rows, it returns the new one. If it `only_adds` to the end
        of that version, the new one's index need not read the rest again.
        """
        name = dataset_name(name)
        if force and not overwrite:
            raise InputError(
                Option("force"), " is for a dataset that is being changed. Leave it out."
            )
        # An edit starts from the version before it, so changes to a dataset take turns.
        with uninterrupted(), self.store.turn(name) if overwrite else nullcontext():
            current = self.store.find(name, fresh=True)
            _check_publishable(name, kind, current, overwrite)
            with _collector_paused():
                if (dataset := make(current)) is None:
                    assert current is not None
                    return current
                if not isinstance(dataset, Dataset):
                    replacing = current.version if current else None
                    dataset = self.store.publish(name, dataset, replacing=replacing, force=force)
            if current:
                if only_adds():
                    self.versions.bequeath(current, dataset)
                self.versions.release(name)
            return dataset

    def _load_wordnet(self) -> Dataset | None:
        from semkin.loaders.ontologies.wordnet.database import packaged_wordnet

        def make(_: Dataset | None) -> Ontology:
            announce("Loading WordNet. This happens once, and the first answer may take a minute.")
            return packaged_wordnet()

        # Another thread or process may get there first, which is just as good.
        with self._first_run, showing_progress(), suppress(ConflictError):
            self.publish(WORDNET, Ontology, make, overwrite=False)
        return self.store.find(WORDNET, fresh=True)


def _check_publishable(
    name: str, kind: type[Content], current: Dataset | None, overwrite: bool
) -> None:
    if name == WORDNET and kind is not Ontology:
        raise InputError(f"The name {WORDNET!r} is kept for an ontology. Choose another.")
    if current and current.kind not in (kind.kind, DAMAGED):
        fault = f"{name!r} already names a dataset of kind {current.kind!r}."
        raise ConflictError(fault, " Choose another name, or use ", Call("drop", name), ".")
    if current and not overwrite:
        raise ConflictError(
            f"{name!r} is already loaded. Add ", REPLACE, ", or choose another name."
        )


def _copied(address: str, threads: int) -> Session:
    return _shared(address, threads, os.getpid())  # A fork must not use its parent's sockets.


@lru_cache(maxsize=8)
def _shared(address: str, threads: int, process: int) -> Session:
    """A pool sends a copy with each task, so those in one process share what they have opened."""
    if "://" not in address:
        return Session(open_store(address), threads, is_shared=True)
    from semkin.cypher.store import Neo4jStore

    return Session(Neo4jStore.at(address), threads, is_shared=True)
