"""What the engine asks of a store. A store keeps versions of datasets and knows no measure."""

import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self, TypeVar
from uuid import uuid4

from semkin.engine.data.editing import ItemRows
from semkin.engine.data.rows import OntologyRows
from semkin.engine.data.snippets import CountingRows
from semkin.engine.data.terms import TOKENISER_VERSION
from semkin.engine.errors import ConflictError, InputError, StoreError
from semkin.engine.messages import Call

FORMAT = 2
DAMAGED = "damaged"
"""The kind of a dataset whose record is unreadable. It can still be replaced or dropped."""


class Content(Protocol):
    """An ontology, corpus or collection: a dataclass of tables."""

    kind: ClassVar[str]

    def summary(self) -> Mapping[str, int | str]:
        """What `info` shows."""


Kind = TypeVar("Kind", bound=Content)


@dataclass(frozen=True)
class Dataset:
    """One version of a named dataset. A version never changes."""

    name: str
    kind: str
    version: str
    format: int
    summary: dict[str, int | str]

    @classmethod
    def new(cls, name: str, content: Content) -> Self:
        summary = {**content.summary(), "tokeniser": TOKENISER_VERSION}
        return cls(name, content.kind, uuid4().hex[:16], FORMAT, summary)

    @property
    def has_stale_terms(self) -> bool:
        """Whether another tokeniser made its terms, so that a query's words would miss them."""
        return self.summary.get("tokeniser", 1) != TOKENISER_VERSION

    @property
    def is_outdated(self) -> bool:
        """Whether an earlier Semkin wrote it, in a way that this one no longer does."""
        age = self.format, int(self.summary.get("tokeniser", 1))
        return self.kind != DAMAGED and age < (FORMAT, TOKENISER_VERSION)

    def check_format(self) -> None:
        if self.kind == DAMAGED:
            raise StoreError(
                f"The record of dataset {self.name!r} is damaged. Restore it from a backup, or "
                "use ",
                Call("drop", self.name),
                " and load it again.",
            )
        if self.format > FORMAT:
            raise StoreError(
                f"Dataset {self.name!r} has format {self.format}, and this Semkin reads up to "
                f"format {FORMAT}. Upgrade Semkin."
            )


def dataset_name(name: str) -> str:
    """A name as stores keep it: in lower case, and safe as a folder's name."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name) or name.endswith("."):
        raise InputError(
            f"{name[:80]!r} cannot name a dataset. Use up to 64 letters, digits, dots, hyphens and "
            "underscores, starting with a letter or digit."
        )
    return name.lower()


def check_unchanged(name: str, found: str | None, expected: str | None) -> None:
    """Refuse to switch a name's pointer if another load has moved it since this one began."""
    if found != expected:
        raise ConflictError(
            f"Another process changed dataset {name!r} during this load, and its version was kept. "
            "Run this load again if you still want it."
        )


def waiting_for(name: str) -> str:
    return f"Waiting for any other change to {name}"


Watcher = Callable[[list[Dataset]], None]


class Store(Protocol):
    """Safe to share between threads. Names have passed through `dataset_name`."""

    address: str
    """Tells this store from others, and holds no secret."""
    lag: float
    """The seconds for which `find` may miss another process's change."""
    watcher: Watcher | None
    """Is shown each full list of the datasets that the store reads."""

    def datasets(self) -> list[Dataset]:
        """The current version of each dataset, by name."""

    def find(self, name: str, *, fresh: bool = False) -> Dataset | None:
        """A name's version, in a few microseconds. Unless `fresh`, it may be `lag` behind."""

    def turn(self, name: str) -> AbstractContextManager[None]:
        """Wait until no other thread or process is changing this name, and keep them waiting.

        A holder that is killed gives up its turn.
        """

    def publish(
        self, name: str, content: Content, *, replacing: str | None, force: bool = False
    ) -> Dataset:
        """Write a new version, switch the name to it, then sweep the old one and killed loads.

        Raises `ConflictError` unless the name's version is `replacing` at the switch. So it does,
        unless forced, if something that others attached to the old version has no place in the new.
        """

    def drop(self, name: str, *, force: bool = False) -> bool:
        """Remove a dataset, or what a killed load left of one. False if there was neither.

        Unless forced, raises `ConflictError` if others have attached something to it.
        """

    def read(self, dataset: Dataset, kind: type[Kind]) -> Kind:
        """All of a version, equal to what was published. Raises `SweptError` if it is gone."""

    def ontology_rows(self, dataset: Dataset) -> OntologyRows | None:
        """A way to fetch only what a batch needs; None where `read` is free or the terms stale."""

    def corpus_rows(self, dataset: Dataset) -> CountingRows | None:
        """The same for a corpus."""

    def item_rows(self, dataset: Dataset) -> ItemRows | None:
        """A way to find and change a few of a collection's items, where that is quicker."""

    def close(self) -> None: ...
