"""What an index is built over: a collection's items as an ontology reads them, or its concepts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Bools, Longs, owners_of
from semkin.engine.data.collection import Collection
from semkin.engine.data.inputs import Input
from semkin.engine.data.ontology import NO_CONCEPT
from semkin.engine.errors import InputError
from semkin.engine.knowledge.ontologies import Knowledge, Union
from semkin.engine.knowledge.opened import Derived, Opened
from semkin.engine.messages import Option
from semkin.engine.progress import report

_CHARACTERS_A_BATCH = 1_000_000
_INPUTS_A_BATCH = 20_000
_MOST_NAMED = 5


class Catalogue:
    """Inputs by number, and the tables that are derived from them.

    This one lists the first ontology's concepts. Any others only help to read.
    """

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge: Knowledge | None = knowledge
        self._owner: Opened[Any] = knowledge
        self._stamp = "concepts"
        self._is_own = np.ones(len(knowledge.whole), np.bool_)
        if isinstance(knowledge, Union):
            self._is_own = np.trim_zeros(knowledge.joined.layers == 0, "b")
        self._size = len(self._is_own)

    def __len__(self) -> int:
        return self._size

    def input(self, number: int) -> Input:
        """Empty if nothing of it can be scored."""
        return str(self._owner.whole.ids[number]) if self._is_own[number] else ""

    def once(self, name: str, make: Callable[[], Derived]) -> Derived:
        return self._owner.once(f"search {name} {self._stamp}", make)

    def derived(self, recipe: str, kind: type[Derived], make: Callable[[], Derived]) -> Derived:
        return self._owner.derived(f"search {recipe} {self._stamp}", kind, make)

    def inherited(self, recipe: str, kind: type[Derived]) -> Derived | None:
        """The table of an earlier version, whose inputs were the first of these."""
        return self._owner.inherited(f"search {recipe} {self._stamp}", kind)

    @cached_property
    def searchable(self) -> Bools:
        return self._is_own

    @cached_property
    def sizes(self) -> Longs:
        """What breaks ties: the smaller comes first."""
        return np.zeros(len(self), np.int64)

    def inputs(self, numbers: Iterable[int]) -> list[Input]:
        """With a text of no words in place of an empty input, so that all can be encoded."""
        return [self.input(number) or "." for number in numbers]

    def batches(
        self, stage: str, input_of: Callable[[int], Input] | None = None, start: int = 0
    ) -> Iterator[list[Input]]:
        """The inputs from `start` on, in lists that are small enough to read at once."""
        batch: list[Input] = []
        size, last = 0, len(self) - 1
        for number in range(start, len(self)):
            batch.append(given := (input_of or self.input)(number) or ".")
            size += len(given) if isinstance(given, str) else 50 * len(given)
            is_full = size > _CHARACTERS_A_BATCH or len(batch) == _INPUTS_A_BATCH
            if is_full or number == last:
                report(stage, number, len(self))
                yield batch
                batch, size = [], 0


class _Missing(NamedTuple):
    entries: Bools


class Items(Catalogue):
    """A collection, less the concepts that the ontology does not have."""

    def __init__(self, collection: Opened[Collection], knowledge: Knowledge | None) -> None:
        self.knowledge, self._owner, self._stamp = knowledge, collection, stamp_of(knowledge)
        self.collection = whole = collection.whole
        self._size = len(whole)
        self._missing = self.derived("missing", _Missing, lambda: _missing(whole, knowledge))[0]

    def input(self, number: int) -> Input:
        given = self.collection.input(number)
        if not self.missing:
            return given
        missing = self._missing[slice(*self.collection.offsets[number : number + 2])]
        if isinstance(given, str):
            return () if missing[0] else given
        return tuple(member for member, lost in zip(given, missing, strict=True) if not lost)

    def frequencies(self, number: int) -> dict[str, float]:
        """As `Collection.frequencies_of`."""
        stated = self.collection.frequencies_of(number)
        return (
            {member: own for member, own in stated.items() if member not in self._unreadable}
            if stated
            else {}
        )

    @cached_property
    def _unreadable(self) -> set[str]:
        absent = set(self.collection.absent)
        known = concepts_among(self.knowledge, absent) if self.knowledge else absent
        return (absent - known) | set(self.missing)

    @cached_property
    def searchable(self) -> Bools:
        kept = owners_of(self.collection.offsets)[~self._missing]
        return np.bincount(kept, minlength=len(self)) > 0

    @cached_property
    def sizes(self) -> Longs:
        return np.diff(self.collection.entries.offsets[self.collection.offsets])

    @cached_property
    def missing(self) -> list[str]:
        """The stored concepts that the ontology does not have, each once."""
        places = np.flatnonzero(self._missing).tolist()
        return list(dict.fromkeys(self.collection.entries[place] for place in places))

    def check(self, ontologies: Sequence[str]) -> list[str]:
        """Refuse items that the ontologies cannot read, and warn of those that they half can."""
        if not self.searchable.any():
            raise InputError(
                f"None of the collection's concepts, such as {self.missing[0][:40]!r}, is in "
                f"{' or '.join(ontologies)}. Load the ontology that has them, and name it with ",
                Option("ontology"),
                ".",
            )
        if not self.missing:
            return []
        examples = ", ".join(entry[:40] for entry in self.missing[:_MOST_NAMED])
        examples += ", ..." if len(self.missing) > _MOST_NAMED else ""
        lost = int((~self.searchable).sum())
        return [
            f"{len(self.missing):,} of the collection's concepts are not in "
            f"{' or '.join(ontologies)}, or are obsolete there, so searches pass over them: "
            f"{examples}." + (f" That leaves {lost:,} of its items with none." if lost else "")
        ]


def items_of(collection: Opened[Collection], knowledge: Knowledge | None) -> Items:
    return collection.once(f"items {stamp_of(knowledge)}", lambda: Items(collection, knowledge))


def concepts_of(knowledge: Knowledge) -> Catalogue:
    return knowledge.once("concept catalogue", lambda: Catalogue(knowledge))


def stamp_of(opened: Opened[Any] | None) -> str:
    """Changes whenever a dataset is replaced."""
    parts = opened.parts if isinstance(opened, Union) else [opened] if opened else []
    return " ".join(part.origin.dataset.version if part.origin else str(id(part)) for part in parts)


def _obsolete_ids(knowledge: Knowledge) -> set[str]:
    def collect() -> set[str]:
        ontology = knowledge.whole
        places = np.flatnonzero(ontology.aliases.concepts == NO_CONCEPT).tolist()
        return {ontology.aliases.ids[place] for place in places} - set(ontology.ids)

    return knowledge.once("obsolete ids", collect)


def concepts_among(knowledge: Knowledge, entries: Iterable[str]) -> set[str]:
    """Those entries that are a live concept's id, or one of its names."""
    distinct, found = list(set(entries) - _obsolete_ids(knowledge)), set[str]()
    for start in range(0, len(distinct), _INPUTS_A_BATCH):
        batch = distinct[start : start + _INPUTS_A_BATCH]
        reading = knowledge.matcher.read(batch)
        is_named = np.diff(reading.mentions.senses)[reading.offsets[:-1]] > 0
        places = np.flatnonzero(is_named & (np.diff(reading.offsets) == 1))
        found.update(batch[place] for place in places.tolist())
    return found


def _missing(collection: Collection, knowledge: Knowledge | None) -> _Missing:
    missing = np.zeros(len(collection.entries), np.bool_)
    if knowledge is not None and (collection.is_set.any() or _obsolete_ids(knowledge)):
        in_set = collection.is_set[owners_of(collection.offsets)].tolist()
        members = (entry for entry, kept in zip(collection.entries, in_set, strict=True) if kept)
        known, obsolete = concepts_among(knowledge, members), _obsolete_ids(knowledge)
        missing[:] = [
            entry not in known if is_member else entry in obsolete
            for entry, is_member in zip(collection.entries, in_set, strict=True)
        ]
    return _Missing(missing)
