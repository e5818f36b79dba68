"""An opened table: its columns, its rows, and what was skipped or guessed in reading it."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import chain, islice

from semkin.engine.errors import InputError
from semkin.engine.messages import Message, Option
from semkin.loaders.files import Source
from semkin.loaders.notes import note
from semkin.loaders.tables.cells import number_in
from semkin.loaders.tables.header import column_key
from semkin.loaders.tables.omissions import Omissions
from semkin.loaders.tables.rows import Row

_TOTAL = re.compile(r"((grand |sub-? ?)?totals?|sum|mean|average):?", re.IGNORECASE)
_previews: ContextVar[list["Table"] | None] = ContextVar("previews", default=None)

PREVIEWED_ROWS = 5_000


@dataclass
class IrregularRows:
    """For a caller that hands every row back, the rows that would be skipped or refused."""

    empty: deque[Row] = field(default_factory=deque)
    overlong: set[int] = field(default_factory=set)
    """The numbers of those with too many cells. Their last cell holds the rest."""

    def without_empty(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            if any(row.cells):
                yield row
            else:
                self.empty.append(row)


@dataclass
class Table:
    """Iterating gives each row that is not empty, once, with one stripped cell a column.

    What was skipped or guessed becomes notes of the load or command when `open_table` ends. A
    caller adds its own with `leave` and `guessed`.
    """

    path: Source
    columns: list[str]
    """The header's cells; "1", "2" and so on where there is no header."""
    has_header: bool
    separator: str
    """Empty unless this is a text file of several columns."""
    sample: list[Row]
    """The first rows. Looking at them does not use them up."""
    _rest: Iterator[Row]
    _omissions: Omissions
    guesses: list[str] = field(default_factory=list)
    roles: dict[int, str] = field(default_factory=dict)
    """What a loader made of each column that it used, once it has read the table."""
    _is_read: bool = False
    irregular: IrregularRows | None = None
    is_keyed: bool = False
    """Whether its format names the columns, as JSON and Parquet do."""

    def opened(self) -> "Table":
        if (previews := _previews.get()) is not None:
            self._rest = islice(self._rest, PREVIEWED_ROWS - len(self.sample))
            previews.append(self)
        return self

    def __iter__(self) -> Iterator[Row]:
        width, self._is_read = len(self.columns), True
        empty = self.irregular.empty if self.irregular else None
        for row in chain(self.sample, self._rest):
            while empty and empty[0].number < row.number:
                # Among several columns, a bare line is only spacing.
                if len((blank := empty.popleft()).cells) > 1 or width == 1:
                    yield self.fitted(blank)
            yield row if len(row.cells) == width else self.fitted(row)

    def leave(self, row: Row, fate: str) -> None:
        """Count a row that is not used. `fate` follows "3 rows", as in "skipped as a total"."""
        self._omissions.add(row.number, fate)

    def guessed(self, *doubt: str | Option) -> None:
        """Name a choice that could have gone another way, and the option that settles it."""
        self.guesses.append(Message(f"{self.path}: ", *doubt))

    def report(self) -> None:
        """A table that was only looked at has nothing to say."""
        if self._is_read:
            for guess in self.guesses:
                note(guess, "guesses about tables")
            self._omissions.report()

    def is_total(self, row: Row) -> bool:
        """A word such as "Total" and only numbers after it, where other rows have more words."""
        label, *others = list(filter(None, row.cells)) or [""]
        if not _TOTAL.fullmatch(label) or None in map(number_in, others):
            return False
        place = row.cells.index(label)
        rest = [other for other in self.sample[:20] if other.number != row.number]
        return 2 * sum(_has_words_beside(other, place) for other in rest) > len(rest)

    def fitted(self, row: Row) -> Row:
        width = len(self.columns)
        if any(row.cells[width:]):
            if self.irregular:
                self.irregular.overlong.add(row.number)
                rest = (self.separator or " ").join(row.cells[width - 1 :])
                return Row(row.number, [*row.cells[: width - 1], rest])
            raise self.error(
                f"more cells than the table has columns ({width}). Put quotation marks around "
                "any cell that holds the separator, or give every column a heading.",
                row,
            )
        return Row(row.number, row.cells[:width] + [""] * (width - len(row.cells)))

    def column(self, chosen: str) -> int:
        """The column that the user chose by name or number."""
        if chosen in self.columns:
            return self.columns.index(chosen)
        if column_key(chosen) and (found := self.find([chosen])) is not None:
            return found
        if chosen in map(str, range(1, len(self.columns) + 1)):
            return int(chosen) - 1
        raise self.error(f"there is no column {chosen!r}. {self.listing()}")

    def find(self, usual: Iterable[str], chosen: str | None = None) -> int | None:
        """The column that the user chose, or else the first of the usual."""
        if chosen is not None:
            return self.column(chosen)
        keys = list(map(column_key, self.columns)) if self.has_header else []
        return next((keys.index(key) for key in map(column_key, usual) if key in keys), None)

    def require(self, usual: Iterable[str], chosen: str | None, what: str, option: Option) -> int:
        """Like `find`, but fails, naming the columns and the option that picks one."""
        if (found := self.find(usual, chosen)) is None:
            raise self.ask(f"which column holds {what}? Name it with ", option)
        return found

    def ask(self, *question: str | Option) -> InputError:
        """An error that asks about the columns, and lists them."""
        return self.error(Message(*question, ". ", self.listing()))

    def cells(self, column: int) -> list[str]:
        """The sample's cells in a column, without the empty ones."""
        return [row.cells[column] for row in self.sample if row.cells[column]]

    def worded(self) -> list[int]:
        """The columns whose sample is not all numbers."""
        rows = [row for row in self.sample if not self.is_total(row)]
        return [
            column
            for column in range(len(self.columns))
            if any(row.text(column) and number_in(row.cells[column]) is None for row in rows)
        ]

    def listing(self) -> str:
        if self.has_header:
            return f"The columns are: {quoted(self.columns)}."
        first = self.sample[0].cells if self.sample else []
        return f"The columns are 1 to {len(self.columns)}, and begin: {quoted(first)}."

    def place(self, row: Row | None = None) -> str:
        return f"{self.path}, row {row.number}" if row else str(self.path)

    def error(self, message: str, row: Row | None = None) -> InputError:
        return InputError(f"{self.place(row)}: ", message)


@contextmanager
def previewing() -> Iterator[list[Table]]:
    """List the tables that are opened meanwhile, and end each after its first rows."""
    previews: list[Table] = []
    token = _previews.set(previews)
    try:
        yield previews
    finally:
        _previews.reset(token)


def _has_words_beside(row: Row, place: int) -> bool:
    others = row.cells[:place] + row.cells[place + 1 :]
    return any(cell and number_in(cell) is None for cell in others)


def quoted(cells: list[str]) -> str:
    return ", ".join(repr(cell[:40]) for cell in cells[:40])
