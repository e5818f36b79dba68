"""What rows are matched to. The ranking finds *items*, and each item gives an *answer*: itself, or
in a vote its value in some column."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar
from unicodedata import normalize

import numpy as np

from semkin.engine.arrays.tables import Bools, Ints
from semkin.engine.data.inputs import Input
from semkin.engine.errors import InputError, NotFoundError, offer
from semkin.engine.knowledge.browsing import branch_of, named_by
from semkin.engine.knowledge.catalogue import Catalogue, Items
from semkin.engine.measures.blend.ranking.ranker import Ranker
from semkin.engine.messages import Option

_LONGEST_LABEL = 500


class Target:
    kind: ClassVar[str]
    """Each kind has numbers of its own for confidence."""
    depth: ClassVar[int] = 10
    """So many items are weighed against each other."""

    def __init__(self, ranker: Ranker, allowed: Bools) -> None:
        assert ranker.catalogue is not None
        self.ranker, self.allowed = ranker, allowed
        self.catalogue: Catalogue = ranker.catalogue
        self.answers: Ints = np.arange(len(allowed), dtype=np.int32)
        """By item."""

    def __len__(self) -> int:
        """The number of answers."""
        return len(self.answers)

    def id(self, answer: int) -> str:
        raise NotImplementedError

    def label(self, answer: int) -> str:
        return self.id(answer)

    def item(self, number: int) -> Input:
        """As it is scored."""
        return self.ranker.item(self.catalogue, number)

    def with_id(self, id: str) -> int | None:
        """A spreadsheet drops a number's leading zeros, so those may be missing."""
        return self._by_id.get(id, self._by_number.get(id))

    def with_label(self, label: str) -> int | None:
        """None unless just one answer has it."""
        return self._by_label.get(text_key(label))

    @cached_property
    def _by_id(self) -> dict[str, int]:
        return {self.id(answer): answer for answer in range(len(self))}

    @cached_property
    def _by_label(self) -> dict[str, int | None]:
        return _sole((text_key(self.label(answer)), answer) for answer in range(len(self)))

    @cached_property
    def _by_number(self) -> dict[str, int | None]:
        return _sole((id.lstrip("0"), at) for id, at in self._by_id.items() if id.isdecimal())


def _sole(answers: Iterable[tuple[str, int]]) -> dict[str, int | None]:
    """None for a key that several have."""
    found: dict[str, int | None] = {}
    for key, answer in answers:
        found[key] = None if key in found else answer
    return found


def text_key(text: str) -> str:
    return " ".join(normalize("NFC", text).casefold().split())


class ConceptTarget(Target):
    """An ontology's concepts: all of them, or those at or `under` some."""

    kind = "concepts"

    def __init__(self, ranker: Ranker, under: Sequence[str] = ()) -> None:
        assert ranker.catalogue is not None
        super().__init__(ranker, ranker.catalogue.searchable.copy())
        self.ontology = ranker.knowledge.whole
        self.allowed[:] = not under
        for given in under:
            top = self.with_id(given)
            if top is None and (top := self.with_label(given)) is None:
                raise NotFoundError(
                    f"There is no concept {given[:80]!r}. Give ",
                    Option("under"),
                    f" an id, such as {self.id(0)!r}.",
                )
            branch = branch_of(ranker.knowledge, top)
            self.allowed[branch[branch < len(self)]] = True

    def id(self, answer: int) -> str:
        return self.ontology.ids[answer]

    def label(self, answer: int) -> str:
        return self.ontology.label(answer)

    def with_id(self, id: str) -> int | None:
        """Also by another spelling of the id, a former id, or a name that no other concept has."""
        if (found := super().with_id(id)) is not None:
            return found
        named = [sense for sense in named_by(self.ranker.knowledge, id) if sense < len(self)]
        return named[0] if len(named) == 1 else None


class ItemTarget(Target):
    """A collection's items."""

    kind = "items"

    def __init__(self, ranker: Ranker, allowed: Bools) -> None:
        super().__init__(ranker, allowed)
        assert isinstance(self.catalogue, Items)
        self.collection = self.catalogue.collection

    def id(self, answer: int) -> str:
        return self.collection.ids[answer]

    def label(self, answer: int) -> str:
        """The start of a text's first field. A set has its first column, which is often a name."""
        collection = self.collection
        if isinstance(text := collection.input(answer), str):
            text = next(iter(collection.fields_of(answer).values()), text)
        else:
            text = next(filter(None, collection.row(answer).values()), collection.ids[answer])
        return " ".join(text[:_LONGEST_LABEL].split())


class VoteTarget(ItemTarget):
    """The values in one of a collection's columns. An item with none has no vote."""

    kind, depth = "votes", 20

    def __init__(self, ranker: Ranker, allowed: Bools, column: str) -> None:
        super().__init__(ranker, allowed)
        names = self.collection.columns
        same = [name for name in names if text_key(name) == text_key(column)]
        if not same:
            raise InputError(
                f"The target has no column {column[:40]!r} to vote by. {offer(column, names)}"
            )
        self.column = column if column in names else same[0]
        cells = list(self.collection.column(self.column))
        self._values = list(dict.fromkeys(filter(None, cells)))
        if not self._values:
            raise InputError(f"The target's column {self.column!r} is empty. Vote by another.")
        self.answers = np.array([self._by_id.get(cell, -1) for cell in cells], np.int32)
        self.allowed = allowed & (self.answers >= 0)

    def __len__(self) -> int:
        return len(self._values)

    def id(self, answer: int) -> str:
        return self._values[answer]

    def label(self, answer: int) -> str:
        return self._values[answer]

    def with_id(self, id: str) -> int | None:
        """A value that no item has is a new answer."""
        if (found := self._by_id.get(id, self.with_label(id))) is None:
            found = self._by_id[id] = self._by_label[text_key(id)] = len(self._values)
            self._values.append(id)
        return found
