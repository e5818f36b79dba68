"""The Neo4j store.

A name's `Dataset` node points at a `Version` node, which goes from loading to current to retired,
and never back. Only a loading version takes writes, and only a retired one is swept.
"""

import json
import logging
import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib import import_module
from time import monotonic
from typing import TYPE_CHECKING, Any, Protocol, Self, cast

from semkin.cypher.attachments import check_carried
from semkin.cypher.connection import Connection, Run
from semkin.cypher.files import query
from semkin.cypher.sweep import abandon, sweep
from semkin.cypher.versions import Edition, Facts, VersionReader, VersionWriter, interrupted
from semkin.engine.data.rows import OntologyRows
from semkin.engine.data.store import (
    DAMAGED,
    FORMAT,
    Content,
    Dataset,
    Kind,
    Watcher,
    check_unchanged,
    waiting_for,
)
from semkin.engine.errors import StoreError
from semkin.engine.progress import report

if TYPE_CHECKING:
    from semkin.engine.data.editing import ItemRows
    from semkin.engine.data.snippets import CountingRows

_MODULES = {"ontology": "ontologies", "corpus": "corpora", "collection": "collections"}
_SCHEMA = ("handle_constraint", "number_index", "key_index", "await_indexes")

logger = logging.getLogger(__name__)


class GraphMapping(Protocol):
    """A module that maps one kind of dataset to nodes and edges, and back."""

    def write(self, content: Any, writer: VersionWriter) -> Facts: ...

    def read(self, reader: VersionReader) -> Any: ...


def _mapping(kind: str) -> GraphMapping:
    return cast(GraphMapping, import_module(f"{__package__}.{_MODULES[kind]}"))


def _dataset(name: str, kind: str, version: str, format_: int, summary: str) -> Dataset:
    with suppress(TypeError, ValueError):
        if kind in _MODULES or format_ > FORMAT:
            return Dataset(name, kind, version, int(format_), dict(json.loads(summary)))
    return Dataset(name, DAMAGED, version, 0, {})


class Neo4jStore:
    """Implements `Store`. It connects on first use, and again by itself after an outage."""

    lag = 1.0
    watcher: Watcher | None = None

    def __init__(self, url: str, database: str | None = None) -> None:
        self.connection = Connection(url, database)
        self.address = f"{self.connection.url}/{self.connection.database or ''}".rstrip("/")
        self._listing: tuple[float, dict[str, Dataset]] = (-math.inf, {})
        self._changed_at = -math.inf

    @classmethod
    def at(cls, address: str) -> Self:
        """The store with this `address`, whatever database the environment names."""
        scheme, _, rest = address.partition("://")
        server, _, database = rest.partition("/")
        return cls(f"{scheme}://{server}", database)

    @property
    def round_trips(self) -> int:
        return self.connection.round_trips

    def datasets(self) -> list[Dataset]:
        asked_at = monotonic()
        found = [_dataset(*row) for row in self.connection.read(query("store/datasets"))]
        if asked_at > self._listing[0]:  # A slow answer must not hide a later one.
            self._listing = (asked_at, {dataset.name: dataset for dataset in found})
        if self.watcher:
            self.watcher(found)
        return found

    def find(self, name: str, *, fresh: bool = False) -> Dataset | None:
        asked_at, known = self._listing
        is_recent = asked_at > max(self._changed_at, monotonic() - self.lag)
        if is_recent and not fresh and name in known:
            return known[name]
        return next((dataset for dataset in self.datasets() if dataset.name == name), None)

    def turn(self, name: str) -> AbstractContextManager[None]:
        self._create_schema()
        report(waiting_for(name))
        return self.connection.holding_open(
            {"semkin_turn": name}, query("store/take_turn"), name=name
        )

    def publish(
        self, name: str, content: Content, *, replacing: str | None, force: bool = False
    ) -> Dataset:
        dataset = Dataset.new(name, content)
        self._prepare()
        with self.connection.holding_open({"semkin_load": dataset.version}):
            user = self.connection.username
            self.connection.write(
                query("store/begin"), dataset=name, version=dataset.version, user=user
            )
            try:
                writer = VersionWriter(self, self.connection, dataset)
                facts = _mapping(content.kind).write(content, writer)
                if replacing and not force:
                    old = Edition.of(replacing).version
                    check_carried(self.connection, name, old, dataset.version)
                self._switch(dataset, facts, replacing)
            except Exception:
                with suppress(StoreError):
                    abandon(self.connection, dataset.version)
                    sweep(self.connection)
                raise
        self._tidy()
        return dataset

    def drop(self, name: str, *, force: bool = False) -> bool:
        swept = self._prepare()
        if (current := self.find(name, fresh=True)) is None:
            return name in swept
        if not force:
            check_carried(self.connection, name, Edition.of(current.version).version, None)
        try:
            self.connection.write(query("store/drop"), name=name)
        finally:
            self._forget_listing()
        self._tidy()
        return True

    def read(self, dataset: Dataset, kind: type[Kind]) -> Kind:
        return cast(Kind, _mapping(kind.kind).read(self.reader(dataset)))

    def reader(self, dataset: Dataset) -> VersionReader:
        dataset.check_format()
        return VersionReader(self.connection, dataset, self._forget_listing)

    def ontology_rows(self, dataset: Dataset) -> OntologyRows | None:
        from semkin.cypher.ontology_rows import StoredOntology

        return None if dataset.has_stale_terms else StoredOntology(self.reader(dataset))

    def corpus_rows(self, dataset: Dataset) -> "CountingRows | None":
        from semkin.cypher.corpora import StoredCorpus

        return None if dataset.has_stale_terms else StoredCorpus(self.reader(dataset))

    def item_rows(self, dataset: Dataset) -> "ItemRows | None":
        from semkin.cypher.editing import StoredItems

        return None if dataset.is_outdated else StoredItems(self, dataset)

    @contextmanager
    def changing(self) -> Iterator[Run]:
        """One transaction on current versions, which by then hold all that was to be carried."""
        sweep(self.connection)
        try:
            with self.connection.transaction() as run:
                yield run
        finally:
            self._forget_listing()

    def close(self) -> None:
        self.connection.close()

    def _prepare(self) -> set[str]:
        """Before any change, finish what killed ones left undone. Returns the names swept."""
        self._create_schema()
        return sweep(self.connection)

    def _create_schema(self) -> None:
        for step in _SCHEMA:
            self.connection.write(query(f"store/{step}"))

    def _switch(self, dataset: Dataset, facts: Facts, replacing: str | None) -> None:
        try:
            answer = self.connection.write(
                query("store/switch"),
                name=dataset.name,
                kind=dataset.kind,
                version=dataset.version,
                format=dataset.format,
                summary=json.dumps(dataset.summary),
                facts=json.dumps(facts),
                replacing=replacing,
            )
        finally:
            self._forget_listing()
        if not answer:
            raise interrupted(dataset)
        [[found]] = answer
        if found != dataset.version:  # Equal if the switch was made, but its first answer was lost.
            check_unchanged(dataset.name, found, replacing)

    def _tidy(self) -> None:
        """Sweep after a change that has succeeded, and must not be reported as failed."""
        try:
            sweep(self.connection)
        except StoreError as error:
            logger.warning("The next load or drop will sweep the old version. %s", error)

    def _forget_listing(self) -> None:
        self._changed_at = monotonic()
