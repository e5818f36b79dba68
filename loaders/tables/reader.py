"""The one reader of tables: CSV, TSV, spreadsheets, JSON Lines and Parquet."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import IO, Any

from semkin.engine.errors import InputError, LimitError
from semkin.engine.messages import Message, Option
from semkin.loaders.files import (
    PARQUET_START,
    SHEET_STARTS,
    Source,
    as_text,
    needless,
    open_bytes,
    suffix_of,
)
from semkin.loaders.tables.header import (
    MOST_TITLE_ROWS,
    Header,
    column_key,
    filled,
    find_header,
    is_like_data,
    known_names,
    may_be_comment,
)
from semkin.loaders.tables.omissions import Omissions
from semkin.loaders.tables.rows import (
    SAMPLE_ROWS,
    SEPARATORS,
    Row,
    delimited_rows,
    keyed_rows,
    record_rows,
    sheet_rows,
)
from semkin.loaders.tables.table import IrregularRows, Table, quoted

__all__ = ["TABLE_SUFFIXES", "Table", "column_key", "open_table", "table_of"]

SHEET_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".parquet", *SHEET_SUFFIXES)
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
WIDEST_TABLE = 20_000


@contextmanager
def open_table(
    path: Source,
    known: Iterable[str | None] = (),
    *,
    chosen: Sequence[str | None] = (),
    header: bool | None = None,
    sheet: str | None = None,
    separators: str = SEPARATORS,
    data: IO[bytes] | None = None,
    every_row: bool = False,
) -> Iterator[Table]:
    """Open a table of any format. Text files are streamed. `data` is the file, if already open.

    `known` holds the column names that the caller will look for; they tell the header from a title
    above it, and pick a workbook's sheet. Where none occurs and `header` is None, the first full
    row is the header only if it has words above a column of numbers. With `every_row`, an empty or
    overlong row is given like any other.

    `chosen` holds the user's columns. Whoever names one says that there is a header.
    """
    named = [name for name in chosen if name and not name.isdigit()]
    header = True if header is None and named else header
    keys = {column_key(name) for name in (*named, *known) if name and not name.isdigit()} - {""}
    with ExitStack() as stack:
        data = data or stack.enter_context(open_bytes(path))
        data.seek(0)
        start = data.read(256)
        data.seek(0)
        if start.startswith(SHEET_STARTS):
            table = _best_sheet(data, path, sheet, keys, header, every_row)
        elif sheet is not None and not os.path.isfile(path):  # noqa: PTH113
            raise needless(Option("sheet"), "workbooks", [path])  # `reading` cannot see into pipes.
        elif start.startswith(PARQUET_START):
            from semkin.loaders.tables.parquet import parquet_rows

            table = _keyed_table(path, parquet_rows(data, path))
        else:
            text = stack.enter_context(as_text(data, path))
            if re.match(r'\s*(\[\s*)?\{\s*"', text.read(256)) or suffix_of(path) in _JSON_SUFFIXES:
                table = _keyed_table(path, record_rows(text, path))
            else:
                text.seek(0)
                rows, separator = delimited_rows(text, path, separators)
                table = _table(path, rows, keys, header, every_row, separator)
        if table is None or not table.columns:
            raise InputError(f"{path} is empty. Check that it is the right file.")
        if header is False and table.is_keyed:
            fault = f"{path}: its format names the columns. Leave out "
            raise InputError(fault, Option("header", False), ".")
        yield table.opened()
        table.report()


def table_of(records: list[dict[str, Any]], path: Source) -> Table:
    """JSON objects that are already parsed, as a table."""
    return _keyed_table(path, keyed_rows(lambda: enumerate(records, 1))).opened()


def _best_sheet(
    data: IO[bytes],
    path: Source,
    sheet: str | None,
    keys: set[str],
    header: bool | None,
    every_row: bool,
) -> Table | None:
    """The first with known headings."""
    sheets = sheet_rows(data, path, sheet)
    tables = {name: _table(path, iter(rows), keys, header, every_row) for name, rows in sheets}
    names = [name for name, table in tables.items() if table.columns]

    def promise(name: str) -> tuple[int, int]:
        return min(known_names(tables[name].columns, keys), 2), min(len(tables[name].sample), 2)

    if not names:
        return None
    names.remove(best := max(names, key=promise))
    if names:
        doubt = f"the sheet {best!r} is read, and not {quoted(names)}. Choose one with "
        tables[best].guessed(doubt, Option("sheet"), ".")
    return tables[best]


def _keyed_table(path: Source, rows: Iterator[Row]) -> Table:
    columns = next(rows).cells
    sample = list(islice(rows, SAMPLE_ROWS))
    return Table(path, columns, True, "", sample, rows, Omissions(path), is_keyed=True)


def _table(
    path: Source,
    rows: Iterator[Row],
    keys: set[str],
    header: bool | None,
    every_row: bool,
    separator: str = "",
) -> Table:
    omissions, irregular = Omissions(path), IrregularRows() if every_row else None
    if irregular:
        rows = irregular.without_empty(rows)
    else:
        rows = omissions.without_empty(rows, lambda row: any(row.cells))
    rows = _without(rows, _is_fence, omissions, "skipped as a Markdown fence")
    comments, head = _comments_and_head(rows, keys)
    place, doubtful = Header(None)
    if header is not False and head:
        place, doubtful = find_header(head, keys, bool(header))
    doubt = None if doubtful is None else _doubt(head[doubtful], is_header=place is not None)
    like_data = [row for row in comments if place is None and is_like_data(row, head)]
    for number in sorted({row.number for row in comments} - {row.number for row in like_data}):
        omissions.add(number, "skipped as a comment")
    for row in head[: place or 0]:
        omissions.add(row.number, "skipped as a title above the header")
    sample = like_data + head if place is None else head[place + 1 :]
    if place is not None and filled(head[place]) > 2:  # Two words may recur as a pair.
        heading, fate = head[place].cells.copy(), "skipped as a repeat of the header"
        sample = list(_without(sample, heading.__eq__, omissions, fate))
        rows = _without(rows, heading.__eq__, omissions, fate)
    width = max((len(row.cells) for row in sample), default=0)
    if max(width, *(len(row.cells) for row in head[:MOST_TITLE_ROWS]), 0) > WIDEST_TABLE:
        raise LimitError(f"{path} has over {WIDEST_TABLE:,} columns. Is it the right file?")
    if place is None:
        while width and not any(any(row.cells[width - 1 :]) for row in sample):
            width -= 1
        columns = [str(number + 1) for number in range(width)]
    else:
        columns = head[place].cells
        while not columns[-1] and not any(any(row.cells[len(columns) - 1 :]) for row in sample):
            columns.pop()
    table = Table(
        path, columns, place is not None, separator, sample, rows, omissions, irregular=irregular
    )
    while irregular and head and irregular.empty and irregular.empty[0] < head[place or 0]:
        irregular.empty.popleft()
    table.sample = [table.fitted(row) for row in sample]
    if doubt and not like_data:
        table.guessed(doubt)
    return table


def _without(
    rows: Iterable[Row], is_unwanted: Callable[[list[str]], bool], omissions: Omissions, fate: str
) -> Iterator[Row]:
    for row in rows:
        if is_unwanted(row.cells):
            omissions.add(row.number, fate)
        else:
            yield row


def _comments_and_head(rows: Iterator[Row], keys: set[str]) -> tuple[list[Row], list[Row]]:
    comments: list[Row] = []
    for row in rows:
        if not may_be_comment(row, keys):
            return comments, [row, *islice(rows, SAMPLE_ROWS - 1)]
        comments.append(row)
    return comments, []


def _doubt(row: Row, is_header: bool) -> Message:
    taken, other = ("the header", "data") if is_header else ("data", "the header")
    return Message(
        f"row {row.number} ({quoted(row.cells[:3])}) is read as {taken}. If it is {other}, give ",
        Option("header", not is_header),
        ".",
    )


def _is_fence(cells: list[str]) -> bool:
    """What is left around a table that was copied from Markdown."""
    return len(cells) == 1 and cells[0].startswith("```")
