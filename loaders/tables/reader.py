"""The one reader of tables: CSV, TSV, spreadsheets, JSON Lines and Parquet."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from typing import IO, Any

from semkin.engine.errors import InputError, LimitError
from semkin.engine.messages import Message, Option
from semkin.loaders.files import Source, as_text, open_bytes, suffix_of
from semkin.loaders.tables.rows import (
    SAMPLE_ROWS,
    SEPARATORS,
    Row,
    delimited_rows,
    keyed_rows,
    parquet_rows,
    record_rows,
    sheet_rows,
)

SHEET_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".parquet", *SHEET_SUFFIXES)
SHEET_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
PARQUET_START = b"PAR1"
WIDEST_TABLE = 20_000
_MOST_TITLE_ROWS = 20
_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE | re.ASCII)


def column_key(name: str) -> str:
    """What "Parent ID", "parent_id" and "parentId" have in common."""
    return "".join(filter(str.isalnum, name.casefold()))


def number_in(cell: str) -> float | None:
    """The number that a cell holds, with a decimal point or a decimal comma."""
    cell = cell.replace("\N{MINUS SIGN}", "-")
    return float(cell.replace(",", ".")) if len(cell) < 99 and _DECIMAL.fullmatch(cell) else None


@dataclass
class Table:
    """Iterating gives each row that is not empty, once, with one stripped cell a column."""

    path: Source
    columns: list[str]
    """The header's cells; "1", "2" and so on where there is no header."""
    has_header: bool
    separator: str
    """Empty unless this is a text file of several columns."""
    sample: list[Row]
    """The first rows. Looking at them does not use them up."""
    _rest: Iterator[Row]

    def __iter__(self) -> Iterator[Row]:
        width = len(self.columns)
        for row in chain(self.sample, self._rest):
            yield row if len(row.cells) == width else self._fitted(row)

    def _fitted(self, row: Row) -> Row:
        width = len(self.columns)
        if any(row.cells[width:]):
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

    def listing(self) -> str:
        if self.has_header:
            return f"The columns are: {_listed(self.columns)}."
        first = self.sample[0].cells if self.sample else []
        return f"The columns are 1 to {len(self.columns)}, and begin: {_listed(first)}."

    def place(self, row: Row | None = None) -> str:
        return f"{self.path}, row {row.number}" if row else str(self.path)

    def error(self, message: str, row: Row | None = None) -> InputError:
        return InputError(f"{self.place(row)}: ", message)


def _listed(cells: list[str]) -> str:
    return ", ".join(repr(cell[:40]) for cell in cells[:40])


@contextmanager
def open_table(
    path: Source,
    known: Iterable[str | None] = (),
    *,
    header: bool | None = None,
    sheet: str | None = None,
    separators: str = SEPARATORS,
    data: IO[bytes] | None = None,
) -> Iterator[Table]:
    """Open a table of any format. Text files are streamed. `data` is the file, if already open.

    `known` holds the column names that the caller will look for; they tell the header from a title
    above it, and pick a workbook's sheet. Where none occurs and `header` is None, the first full
    row is the header only if it has words above a column of numbers.
    """
    keys = {column_key(name) for name in known if name and not name.isdigit()} - {""}
    with ExitStack() as stack:
        data = data or stack.enter_context(open_bytes(path))
        data.seek(0)
        start = data.read(256)
        data.seek(0)
        if start.startswith(SHEET_STARTS):
            sheets = [
                _table(path, iter(rows), keys, header) for rows in sheet_rows(data, path, sheet)
            ]
            table = max(sheets, key=lambda table: _promise(table, keys), default=None)
        elif start.startswith(PARQUET_START):
            table = _keyed_table(path, parquet_rows(data, path))
        else:
            text = stack.enter_context(as_text(data, path))
            if re.match(r'\s*(\[\s*)?\{\s*"', text.read(256)) or suffix_of(path) == ".jsonl":
                table = _keyed_table(path, record_rows(text, path))
            else:
                text.seek(0)
                rows, separator = delimited_rows(text, path, separators)
                table = _table(path, rows, keys, header, separator)
        if table is None or not table.columns:
            raise InputError(f"{path} is empty. Check that it is the right file.")
        yield table


def table_of(records: list[dict[str, Any]], path: Source) -> Table:
    """JSON objects that are already parsed, as a table."""
    return _keyed_table(path, keyed_rows(lambda: enumerate(records, 1)))


def _promise(table: Table, keys: set[str]) -> tuple[int, int]:
    return min(_hits(table.columns, keys), 2), min(len(table.sample), 2)


def _hits(cells: list[str], keys: set[str]) -> int:
    return len(keys.intersection(column_key(cell) for cell in cells if len(cell) < 99))


def _keyed_table(path: Source, rows: Iterator[Row]) -> Table:
    columns = next(rows).cells
    return Table(path, columns, True, "", list(islice(rows, SAMPLE_ROWS)), rows)


def _table(
    path: Source, rows: Iterator[Row], keys: set[str], header: bool | None, separator: str = ""
) -> Table:
    rows = (row for row in rows if any(row.cells) and not _is_fence(row.cells))
    head = list(islice(dropwhile(lambda row: _is_comment(row, keys), rows), SAMPLE_ROWS))
    place = None if header is False or not head else _header_place(head, keys, bool(header))
    sample = head if place is None else head[place + 1 :]
    width = max((len(row.cells) for row in sample), default=0)
    if max(width, *(len(row.cells) for row in head[:_MOST_TITLE_ROWS]), 0) > WIDEST_TABLE:
        raise LimitError(f"{path} has over {WIDEST_TABLE:,} columns. Is it the right file?")
    if place is None:
        while width and not any(any(row.cells[width - 1 :]) for row in sample):
            width -= 1
        columns = [str(number + 1) for number in range(width)]
    else:
        columns = head[place].cells
        while not columns[-1] and not any(any(row.cells[len(columns) - 1 :]) for row in sample):
            columns.pop()
    table = Table(path, columns, place is not None, separator, sample, rows)
    table.sample = [table._fitted(row) for row in sample]
    return table


def _is_fence(cells: list[str]) -> bool:
    """What is left around a table that was copied from Markdown."""
    return len(cells) == 1 and cells[0].startswith("```")


def _is_comment(row: Row, keys: set[str]) -> bool:
    """A line such as "#version: 3", but not a header that starts with "#" nor a row of hashtags."""
    first, filled = row.cells[0], sum(map(bool, row.cells))
    if not first.startswith("#") or _hits(row.cells, keys) > 1:
        return False
    return filled == 1 or bool(re.match(r"#+ \S|#\S+: ", first))


def _header_place(head: list[Row], keys: set[str], is_certain: bool) -> int | None:
    top = head[:_MOST_TITLE_ROWS]
    filled = [sum(map(bool, row.cells)) for row in head]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    enough = 1 if usual == 1 else max(2, usual // 2 + 1)
    first_full = next((place for place in range(len(top)) if filled[place] >= enough), 0)
    # A known name may also be data: it is if its row holds a number or follows rows like itself.
    hits = [0 if any(map(_is_measure, row.cells)) else _hits(row.cells, keys) for row in top]
    named = [
        place
        for place, row in enumerate(top)
        if hits[place]
        and (hits[place] > 1 or filled[place] >= enough)
        and (
            filled[place] > max(filled[:place], default=0) or row.number > top[place - 1].number + 1
        )
    ]
    if named:
        return max(named, key=lambda place: min(hits[place], 2))
    below = head[first_full + 1 :]
    return first_full if is_certain or _heads_numbers(head[first_full], below) else None


def _is_measure(cell: str) -> bool:
    """A number other than a year, which may head a column."""
    return number_in(cell) is not None and not re.fullmatch(r"(19|20)\d\d", cell)


def _heads_numbers(row: Row, below: list[Row]) -> bool:
    if any(number_in(cell) is not None for cell in row.cells):
        return False
    for column, heading in enumerate(row.cells):
        cells = [cell for other in below for cell in other.cells[column : column + 1] if cell]
        if heading and cells and all(number_in(cell) is not None for cell in cells):
            return True
    return False
