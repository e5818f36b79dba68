"""Count the rows that were left out, by cause, so that none goes in silence."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from semkin.loaders.files import Source
from semkin.loaders.notes import note

_Numbered = TypeVar("_Numbered", bound=tuple[int, object])
_MOST_NAMED = 5


class Omissions:
    def __init__(self, path: Source, unit: str = "row") -> None:
        self._path, self._unit = path, unit
        self._counts: Counter[str] = Counter()
        self._first: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, number: int, fate: str) -> None:
        """`fate` follows "3 rows", as in "skipped as empty"."""
        self._counts[fate] += 1
        if self._counts[fate] <= _MOST_NAMED:
            self._first[fate].append(number)

    def without_empty(
        self, rows: Iterable[_Numbered], is_filled: Callable[[_Numbered], object]
    ) -> Iterator[_Numbered]:
        """Empty rows are counted, except those after the last, which are only the file's end."""
        gap = 0
        for row in rows:
            if not is_filled(row):
                gap = gap or row[0]
                continue
            if gap:
                for number in range(gap, row[0]):
                    self.add(number, "skipped as empty")
                gap = 0
            yield row

    def report(self) -> None:
        for fate, count in self._counts.items():
            unit = self._unit + "s" * (count > 1)
            places = ", ".join([*map(str, self._first[fate]), *["..."] * (count > _MOST_NAMED)])
            note(
                f"{self._path}: {count:,} {unit} {fate} ({unit} {places}).", f"{self._unit}s {fate}"
            )
