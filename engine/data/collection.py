"""A collection as it is stored: items to search, and the names of the ontologies that read them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, NamedTuple, Self

import numpy as np

from semkin.engine.arrays.tables import Bools, Longs, Strings, offsets_of
from semkin.engine.data.inputs import Input, members_of


class Item(NamedTuple):
    id: str
    input: Input
    """A text, or a tuple of concepts' ids or names."""
    columns: dict[str, str]
    """Whatever else is to be handed back with a hit."""


@dataclass(frozen=True, eq=False)
class Collection:
    kind: ClassVar[str] = "collection"

    ids: Strings
    is_set: Bools
    offsets: Longs
    entries: Strings
    """Item i has entries `offsets[i]` to `offsets[i + 1]`: its one text, or its concepts."""
    columns: list[str]
    cells: Strings
    """Column after column, with a cell for each item."""
    ontologies: list[str]

    @classmethod
    def of(cls, items: Sequence[Item], ontologies: Sequence[str]) -> Self:
        columns = list(dict.fromkeys(name for item in items for name in item.columns))
        return cls(
            Strings.of(item.id for item in items),
            np.array([isinstance(item.input, tuple) for item in items], np.bool_),
            offsets_of(len(members_of(item.input)) for item in items),
            Strings.of(entry for item in items for entry in members_of(item.input)),
            columns,
            Strings.of(item.columns.get(name, "") for name in columns for item in items),
            list(ontologies),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Item]:
        return map(self.item, range(len(self)))

    def item(self, number: int) -> Item:
        return Item(self.ids[number], self.input(number), self.row(number))

    def input(self, number: int) -> Input:
        first, end = self.offsets[number : number + 2].tolist()
        if self.is_set[number]:
            return tuple(map(self.entries.__getitem__, range(first, end)))
        return self.entries[first]

    def row(self, number: int) -> dict[str, str]:
        size = len(self)
        return {name: self.cells[at * size + number] for at, name in enumerate(self.columns)}

    def column(self, name: str) -> Iterable[str]:
        start = self.columns.index(name) * len(self)
        return islice(self.cells, start, start + len(self))

    def summary(self) -> dict[str, int | str]:
        sets = int(self.is_set.sum())
        return {
            "items": len(self),
            "texts": len(self) - sets,
            "annotations": len(self.entries) - len(self) + sets,
            "columns": ", ".join(self.columns),
            "ontology": ", ".join(self.ontologies),
        }
