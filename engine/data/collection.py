"""A collection as it is stored: items to search, and the names of the ontologies that read them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from math import isnan, nan
from types import MappingProxyType
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from semkin.engine.arrays.tables import (
    Bools,
    Floats,
    Ints,
    Longs,
    Strings,
    offsets_of,
    stacked_offsets,
)
from semkin.engine.data.inputs import Input, members_of

IdTrust = Literal["chosen", "guessed", "ignored"]


class Item(NamedTuple):
    id: str
    input: Input
    """A text, or a tuple of concepts' ids or names."""
    columns: dict[str, str]
    """Whatever else is to be handed back with a hit."""


class StoredItem(NamedTuple):
    """An item, and all else that a collection keeps of it."""

    id: str
    input: Input
    columns: dict[str, str]
    frequencies: Mapping[str, float] = MappingProxyType({})
    """Up to 1 for each member whose frequency is stated. An absent one has 0, and is no input."""
    spans: Mapping[str, tuple[int, int]] = MappingProxyType({})
    """Where each field is in a text that was joined from several."""
    is_numbered: bool = False
    """Whether it came with no id."""


class NodeSet(NamedTuple):
    """The user's own nodes of one label, in a Neo4j database."""

    database: str
    label: str
    id: str | None
    """The property that tells them apart, or None for Neo4j's element id."""


@dataclass(frozen=True)
class ItemLayout:
    """How a collection's sources were read, so that more of them are read alike."""

    id: str | None = None
    id_is: IdTrust = "guessed"
    text: list[str] = field(default_factory=list)
    concept: str | None = None
    frequency: str | None = None
    keep: list[str] | None = None
    whole_files: bool = False
    """Whether a text file is one item, even if it comes alone."""
    nodes: list[Any] | None = None
    """The fields of the `NodeSet` that items were read from."""

    @property
    def node_set(self) -> NodeSet | None:
        return NodeSet(*self.nodes) if self.nodes else None


@dataclass(frozen=True, eq=False)
class Collection:
    """The fields with defaults came with format 2. An array of theirs is empty if it is unused."""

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
    frequencies: Floats = field(default_factory=lambda: np.empty(0))
    """By entry, and NaN where none is stated."""
    absent_offsets: Longs = field(default_factory=lambda: np.empty(0, np.int64))
    absent: Strings = field(default_factory=lambda: Strings.of(()))
    """The concepts that each item is known to lack. They are not among its entries."""
    fields: list[str] = field(default_factory=list)
    spans: Ints = field(default_factory=lambda: np.empty(0, np.int32))
    """By item and field: its start and end in the item's text."""
    is_numbered: Bools = field(default_factory=lambda: np.empty(0, np.bool_))
    layout: ItemLayout = field(default_factory=ItemLayout)
    least_number: int = 1
    """Every number below this one may once have been an id."""
    removed: Longs = field(default_factory=lambda: np.empty(0, np.int64))
    """A hash of each id whose item was removed."""

    @classmethod
    def of(
        cls,
        items: Sequence[StoredItem],
        ontologies: Sequence[str],
        layout: ItemLayout,
        least_number: int,
        removed: Iterable[int] = (),
    ) -> Self:
        columns = list(dict.fromkeys(name for item in items for name in item.columns))
        fields = list(dict.fromkeys(name for item in items for name in item.spans))
        spans = [item.spans.get(name, (0, 0)) for item in items for name in fields]
        weighed = items if any(item.frequencies for item in items) else ()
        absent = [[m for m, share in item.frequencies.items() if not share] for item in weighed]
        return cls(
            Strings.of(item.id for item in items),
            np.array([isinstance(item.input, tuple) for item in items], np.bool_),
            offsets_of(len(members_of(item.input)) for item in items),
            Strings.of(entry for item in items for entry in members_of(item.input)),
            columns,
            Strings.of(item.columns.get(name, "") for name in columns for item in items),
            list(ontologies),
            np.array([i.frequencies.get(m, nan) for i in weighed for m in members_of(i.input)]),
            offsets_of(map(len, absent)) if absent else np.empty(0, np.int64),
            Strings.of(member for members in absent for member in members),
            fields,
            np.array(spans, np.int32).reshape(len(items), len(fields), 2),
            np.array([item.is_numbered for item in items], np.bool_),
            layout,
            least_number,
            np.array(sorted(removed), np.int64),
        )

    def followed_by(self, more: "Collection") -> "Collection | None":
        """With the other's items and settings; or None, if its items have other parts."""
        is_plain = not len(self.frequencies) + len(more.frequencies) and len(self.is_numbered)
        if not is_plain or (self.columns, self.fields) != (more.columns, more.fields):
            return None
        columns = range(len(self.columns))
        cells = (own.cells.part(at * len(own), len(own)) for at in columns for own in (self, more))
        return replace(
            more,
            ids=Strings.stacked([self.ids, more.ids]),
            is_set=np.append(self.is_set, more.is_set),
            offsets=stacked_offsets([self.offsets, more.offsets]),
            entries=Strings.stacked([self.entries, more.entries]),
            cells=Strings.stacked([Strings.of(()), *cells]),
            spans=np.concatenate([self.spans, more.spans]),
            is_numbered=np.append(self.is_numbered, more.is_numbered),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Item]:
        return map(self.item, range(len(self)))

    def item(self, number: int) -> Item:
        return Item(self.ids[number], self.input(number), self.row(number))

    def stored(self) -> Iterator[StoredItem]:
        return map(self.stored_item, range(len(self)))

    def stored_item(self, at: int) -> StoredItem:
        is_numbered = bool(len(self.is_numbered) and self.is_numbered[at])
        return StoredItem(*self.item(at), self.frequencies_of(at), self._spans_of(at), is_numbered)

    def input(self, number: int) -> Input:
        first = self.offsets.item(number)
        if self.is_set.item(number):
            return tuple(map(self.entries.__getitem__, range(first, self.offsets.item(number + 1))))
        return self.entries[first]

    def frequencies_of(self, number: int) -> dict[str, float]:
        """The members whose frequency is stated, and then the absent ones, which have 0."""
        if not len(self.frequencies):
            return {}
        first, end = self.offsets[number : number + 2].tolist()
        shares = enumerate(self.frequencies[first:end].tolist(), first)
        stated = {self.entries[at]: share for at, share in shares if not isnan(share)}
        absent = range(*self.absent_offsets[number : number + 2].tolist())
        return stated | {self.absent[at]: 0.0 for at in absent}

    def fields_of(self, number: int) -> dict[str, str]:
        """The text of each field that has any. Empty unless the text was joined from columns."""
        text = self.entries[self.offsets[number]]
        return {name: text[start:end] for name, (start, end) in self._spans_of(number).items()}

    def _spans_of(self, number: int) -> dict[str, tuple[int, int]]:
        return spans_by_field(self.fields, self.spans[number].tolist()) if self.fields else {}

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
            **({"absent": len(self.absent)} if self.absent else {}),
            "columns": ", ".join(self.columns),
            "ontology": ", ".join(self.ontologies),
        }


def spans_by_field(
    fields: Sequence[str], spans: Iterable[Sequence[int]]
) -> dict[str, tuple[int, int]]:
    """One item's spans, in the order of its text, without the empty ones."""
    ordered = sorted(zip(spans, fields, strict=False))
    return {name: (start, end) for (start, end), name in ordered if end}
