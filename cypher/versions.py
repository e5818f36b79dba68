"""Writing and reading the nodes and edges of one version, whatever kind of dataset it is.

Every node has the label `Semkin`, its `dataset` and `version`, and a `number` that counts from 0
within its own label. `Semkin(version, number)` is indexed, and so is `Semkin(version, key)`, where
`key` is an integer by which a kind may look its nodes up.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from semkin.cypher.connection import Connection, Rows
from semkin.cypher.files import enclosed
from semkin.engine.data.store import Dataset, Store
from semkin.engine.errors import StoreError, SweptError
from semkin.engine.messages import Option
from semkin.engine.progress import report, track

BATCH_ROWS = 10_000
BATCH_CHARACTERS = 4_000_000
"""Long documents go in smaller batches, so that they fit in the server's heap."""
_FIRST_PAGE = 100
Facts = dict[str, Any]
"""What is true of a version as a whole, such as its language: a few JSON values."""
Nodes = NDArray[np.object_]
"""Stored nodes, by number. Index it with an array of numbers to get the ends of edges."""
PropertyValues = Iterable[Any] | NDArray[Any]


class Edition(NamedTuple):
    """A dataset's version as nodes have it, and how often it has since been edited in place."""

    version: str
    edits: int

    @classmethod
    def of(cls, whole: str) -> Self:
        version, _, edits = str(whole).partition(".")
        return cls(version, int(edits)) if edits.isdecimal() else cls(whole, 0)

    def __str__(self) -> str:
        return f"{self.version}.{self.edits}" if self.edits else self.version


def _plain(column: PropertyValues) -> Iterator[Any]:
    """A column's values as Python objects, a batch at a time."""
    if isinstance(column, np.ndarray):
        for start in range(0, len(column), BATCH_ROWS):
            yield from column[start : start + BATCH_ROWS].tolist()
    else:
        yield from column


def _characters(cells: Iterable[Any]) -> int:
    return sum([len(cell) for cell in cells if type(cell) in (str, bytes)])


def batches(rows: Iterable[Any]) -> Iterator[list[Any]]:
    batch, characters = [], 0
    for row in rows:
        batch.append(row)
        if type(row) is dict:
            characters += _characters(row.values())
        if len(batch) == BATCH_ROWS or characters > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


class VersionWriter:
    """Adds to a version that is loading. Columns are of equal length; None leaves a value out."""

    def __init__(self, store: Store, connection: Connection, dataset: Dataset) -> None:
        self.store = store
        """For a kind whose edges lead into other datasets."""
        self._connection = connection
        self._dataset = dataset

    def nodes(self, label: str, size: int, /, **properties: PropertyValues) -> Nodes:
        """Create all the version's nodes of one label."""
        rows = self._maps({"number": range(size), **properties})
        made = self.write("store/create_nodes", rows, f"{label} nodes", size, label=label)
        return np.array(made, np.object_)

    def edges(
        self, kind: str, sources: Nodes, targets: Nodes, /, **properties: PropertyValues
    ) -> None:
        """Create edges of one type."""
        columns: list[Iterable[Any]] = [_plain(sources), _plain(targets)]
        if properties:
            columns.append(self._maps(properties))
        rows = zip(*columns, strict=True)
        self.write("store/create_edges", rows, f"{kind} edges", len(sources), type=kind)

    def write(
        self, name: str, rows: Iterable[Any], what: str, size: int, /, **parameters: Any
    ) -> list[Any]:
        """Run a query on batches of `$rows`, and gather the column `made` that it must return."""
        cypher = enclosed("store/while_loading", name)
        parameters |= {"dataset": self._dataset.name, "version": self._dataset.version}
        made = []
        for batch in batches(track(rows, f"Writing {what} to Neo4j", size)):
            answer = self._connection.write(cypher, repeatable=False, rows=batch, **parameters)
            if not answer:
                raise interrupted(self._dataset)
            made += answer[0][0]
        return made

    @staticmethod
    def _maps(columns: Mapping[str, PropertyValues]) -> Iterator[dict[str, Any]]:
        for row in zip(*map(_plain, columns.values()), strict=True):
            yield {key: cell for key, cell in zip(columns, row, strict=True) if cell is not None}


def interrupted(dataset: Dataset) -> StoreError:
    return StoreError(
        f"The load of {dataset.name!r} lost its connection to Neo4j, and changed nothing. "
        "Run it again."
    )


class VersionReader:
    """Reads a published version. Each answer is complete, or else `SweptError` is raised."""

    def __init__(
        self, connection: Connection, dataset: Dataset, on_swept: Callable[[], None]
    ) -> None:
        self.dataset, self.edition = dataset, Edition.of(dataset.version)
        self._connection = connection
        self._on_swept = on_swept
        self._stage = f"Reading {dataset.name} from Neo4j"

    def fetch(self, name: str, /, **parameters: Any) -> Rows:
        """In one round trip, the column `row` of a query, which is given `$version`."""
        cypher = enclosed("store/unless_swept", name)
        [(rows, is_whole)] = self._connection.read(cypher, **self.edition._asdict(), **parameters)
        if not is_whole:
            self._on_swept()
            raise SweptError(
                f"Dataset {self.dataset.name!r} was replaced or dropped while it was being read. "
                "Try again."
            )
        return list(rows)

    def pages(
        self, name: str, size: int, /, *, page: int = BATCH_ROWS, **parameters: Any
    ) -> Iterator[Rows]:
        """`fetch` for numbers from `$start` up to `$stop`, a page at a time until `size`."""
        for start in range(0, size, page):
            report(self._stage, start, size)
            yield self.fetch(name, start=start, stop=start + page, **parameters)

    def nodes(
        self, label: str, size: int, properties: Sequence[str], gaps: int = 0
    ) -> list[list[Any]]:
        """A column for each property of a label's nodes, by number. None marks a missing value.

        `gaps` counts the numbers whose nodes were removed.
        """
        columns: list[list[Any]] = [[] for _ in properties]
        wanted = {"label": label, "properties": list(properties)}
        start, page = 0, _FIRST_PAGE
        while start < size + gaps:
            report(self._stage, start, size + gaps)
            rows = self.fetch("store/nodes", start=start, stop=start + page, **wanted)
            for place, column in enumerate(columns):
                column += [row[place] for row in rows]
            start += page
            fitting = page * BATCH_CHARACTERS // (1 + sum(map(_characters, rows)))
            page = max(1, min(fitting, 10 * page, BATCH_ROWS))
        self.check_count(f"{label} nodes", len(columns[0]), size)
        return columns

    def check_count(self, what: str, found: int, written: int) -> None:
        """Kernels trust their tables, so refuse a graph that was edited by hand."""
        if found != written:
            self.facts()  # Unless it was an edit of Semkin's own, which this would raise.
            raise StoreError(
                f"Dataset {self.dataset.name!r} has {found:,} {what} in place of {written:,}, so "
                "something else has changed it. Load it again with ",
                Option("replace", True),
                ".",
            )

    def facts(self) -> Facts:
        [[text]] = self.fetch("store/facts")
        return dict(json.loads(text))
