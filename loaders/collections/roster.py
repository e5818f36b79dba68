"""Gives new items their ids. No id is used twice, and only a chosen one replaces an item."""

from collections import defaultdict
from collections.abc import Iterable, Sized
from itertools import chain, count

from semkin.engine.data.collection import StoredItem
from semkin.engine.data.editing import HeldItems, id_hash, number_after
from semkin.engine.errors import InputError, LimitError
from semkin.engine.messages import Message, Option, some_of
from semkin.engine.scoring.batches import LONGEST_TEXT

_OR_ANOTHER_ID = Message(
    ", name another column with ", Option("id"), ", or give ", Option("numbered", True), "."
)
_THERE_ALREADY = "that the collection has already"


def check_length(text: Sized, place: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise LimitError(f"{place} has over {LONGEST_TEXT:,} characters. Load it in parts.")


class Roster:
    """The items to add to a collection, or to start one with. A `place` is for messages."""

    def __init__(self, base: HeldItems | None) -> None:
        self.skipped: dict[str, list[str]] = defaultdict(list)
        """Places, by the reason."""
        self._base = base
        self._removed = set(base.state.removed) if base else set()
        self._items: list[StoredItem] = []
        self._ids: set[str] = set()
        self._renamed: list[str] = []

    def expect(self, ids: Iterable[str]) -> None:
        """Fetch at once the stored items that have these ids."""
        if self._base:
            self._base.expect(ids)

    def has(self, id: str) -> bool:
        return bool(self._base and self._base.get(id))

    def add_numbered(self, item: StoredItem, place: str) -> None:
        """An empty item uses up a number too, so that numbers keep in step with rows."""
        self._is_filled(item, place)
        self._items.append(item._replace(is_numbered=True))

    def add_chosen(self, item: StoredItem, place: str) -> None:
        if not self._is_filled(item, place):
            return
        if not item.id:
            raise InputError(f"{place}: the id is empty. Fill it in", _OR_ANOTHER_ID)
        if item.id in self._ids:
            fault = f"{place}: an earlier item has the id {item.id[:40]!r} too."
            raise InputError(fault, " Give each its own", _OR_ANOTHER_ID)
        self._ids.add(item.id)
        self._items.append(item)

    def add_guessed(self, item: StoredItem, place: str, column: str) -> None:
        if not (item.input and self._was_used(item.id)):
            self.add_chosen(item, place)
        elif self._is_stored(item):
            self.skipped[_THERE_ALREADY].append(place)
        else:
            raise InputError(
                f"{place}: another item has had the id {item.id[:40]!r}, and {column[:40]!r} was "
                "only guessed to hold ids. Give ",
                Option("id", column),
                " to replace such items, or ",
                Option("numbered", True),
                " to keep both.",
            )

    def add_file(self, names: list[str], text: str, place: str) -> None:
        """Its id is the first of its names that is free, or else the last with a number."""
        for id in chain(names, (f"{names[-1]} ({number})" for number in count(2))):
            item = StoredItem(id, text, {})
            if self._is_stored(item):
                self.skipped[_THERE_ALREADY].append(place)
                return
            if id not in self._ids and not self._was_used(id):
                self.add_chosen(item, place)
                self._renamed += [id] * (id != names[0] and bool(text))
                return

    def items(self) -> list[StoredItem]:
        least = self._base.state.next_number if self._base else 1
        numbers = count(max(least, number_after(self._ids)))
        named = (i._replace(id=str(next(numbers))) if i.is_numbered else i for i in self._items)
        return [item for item in named if item.input]

    @property
    def has_repeats(self) -> bool:
        return _THERE_ALREADY in self.skipped

    def notes(self) -> list[str]:
        notes = [
            f"Skipped {len(places):,} {why}: {some_of(places, '; ')}."
            for why, places in self.skipped.items()
        ]
        if self._renamed:
            said = f"Other items have had some files' names, so these are {some_of(self._renamed)}."
            fix = " To replace items by name, give "
            notes.append(Message(said, fix, Option("id", "path"), "."))
        return notes

    def _is_filled(self, item: StoredItem, place: str) -> bool:
        check_length(item.input, place)
        if not item.input:
            why = "with only absent concepts" if item.frequencies else "with no text or concept"
            self.skipped[why].append(place)
        return bool(item.input)

    def _was_used(self, id: str) -> bool:
        return self.has(id) or (bool(self._removed) and id_hash(id) in self._removed)

    def _is_stored(self, item: StoredItem) -> bool:
        if not (self._base and (stored := self._base.get(item.id))):
            return False
        is_same = (stored.input, stored.frequencies) == (item.input, item.frequencies)
        cells = stored.columns
        return is_same and all(cells.get(name, "") == cell for name, cell in item.columns.items())
