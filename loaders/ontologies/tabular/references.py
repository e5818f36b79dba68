"""Cells that refer to other concepts, by id, code or label, however they were typed."""

import re
from collections import defaultdict
from functools import cached_property

from semkin.loaders.ontologies.common.collector import LABEL, Collector, Place
from semkin.loaders.ontologies.common.naming import folded, identity, items_in, tidy

_NO_PARENT = {"0", "-1", "-", "–", "—", "\\n", "[]"}
_NO_PARENT |= {"null", "none", "nil", "nan", "na", "n/a", "#n/a"}
_NO_PARENT |= {"owl:thing", "http://www.w3.org/2002/07/owl#thing"}
_TOP = {"root", "top", "(root)", "<root>"}
"""Means "no parent" too in a table of ids, but in a table of names it is a name."""
_WHOLE_NUMBER = re.compile(r"0*(\d+?)([.,]0+)?")
_GROUPED_NUMBER = re.compile(r"[1-9]\d{0,2}([.,]\d{3})+")


class References:
    def __init__(self, into: Collector) -> None:
        self._into = into
        self._spellings: dict[str, str] = {}
        self._mentioned: dict[str, None] = {}
        self._links: list[tuple[str, str, str, Place, bool]] = []
        self._codes: dict[str, str] = {}
        self.has_used_codes = False

    def declare(self, name: str) -> str:
        """The id of a concept that is known only by its name: the first spelling of it."""
        return self._spellings.setdefault(identity(name), tidy(name))

    def mention(self, id: str) -> None:
        """The child in a table of edges, which another table may describe."""
        self._mentioned[id] = None

    def link(self, source: str, relation: str, cell: str, place: Place, by_name: bool) -> None:
        """In a table of names, a target that appears nowhere else is a concept too."""
        self._links.append((source, relation, cell, place, by_name))

    def resolve(self, codes: dict[str, str]) -> None:
        into, self._codes = self._into, codes
        # Beside a table of concepts, edges must refer to those; alone, they bring their own.
        stands_alone = not into.entries or into.entries.keys() <= set(self._spellings.values())
        for id in self._mentioned:
            is_concept = stands_alone or id in into.entries
            if is_concept and all(name.kind != LABEL for name in into.entries[id].names):
                into.entries[id].name(id)
        for source, relation, cell, place, by_name in self._links:
            source = self._find(source) or source
            for target in self._targets(cell, by_name and stands_alone):
                into.relate(source, relation, target, place)

    def _targets(self, cell: str, may_create: bool) -> list[str]:
        entries = self._into.entries
        items = [cell] if cell in entries else items_in(cell)
        if _GROUPED_NUMBER.fullmatch(cell) and all(id in entries for id in cell.split(",")):
            return [cell] if cell in entries else cell.split(",")  # 1,200 lists 1 and 200.
        if all(item in entries for item in items):
            return items
        if found := self._find(cell):
            return [found]
        if cell.lower() in _NO_PARENT or (cell.lower() in _TOP and not may_create):
            return []
        if len(items) == 1 and not cell.startswith("["):
            between_commas = items_in(cell.strip("[]"), ",")
            known = list(map(self._find, between_commas))
            items = between_commas if all(known) or (any(known) and not may_create) else items
        return [self._find(item) or (self._create(item) if may_create else item) for item in items]

    def _create(self, name: str) -> str:
        id = tidy(name)
        self._into.entries[id].name(id)
        self._loosely[_loose(id)] = {id}
        return id

    def _find(self, text: str) -> str | None:
        if text in self._into.entries or text in self._into.aliases:
            return text
        found = self._codes.get(text) or self._spellings.get(identity(text))
        if found in self._into.entries:
            self.has_used_codes |= text in self._codes
            return found
        candidates = self._loosely.get(_loose(text), ())
        return next(iter(candidates)) if len(candidates) == 1 else None

    @cached_property
    def _loosely(self) -> dict[str, set[str]]:
        """Concepts by id and, where no id is like it, by label."""
        by_id, by_label = defaultdict(set), defaultdict(set)
        for id, entry in self._into.entries.items():
            by_id[_loose(id)].add(id)
            for name in entry.names:
                if name.kind == LABEL:
                    by_label[_loose(name.text)].add(id)
        return dict(by_label | by_id)


def _loose(text: str) -> str:
    """A spreadsheet turns 007 into 7 and 1200 into 1,200, and a data frame 7 into 7.0."""
    if _GROUPED_NUMBER.fullmatch(text):
        return re.sub(r"\D", "", text)
    number = _WHOLE_NUMBER.fullmatch(text) if len(text) < 30 else None
    return number[1] if number else folded(text)
