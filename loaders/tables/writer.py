"""The one writer of tables: CSV, TSV, xlsx, Parquet, JSON and JSON Lines.

    output = TableOutput(path, inputs=[source])     # Refuses a bad name before any work.
    output.write([*table.columns, Column("score", float)], rows)

Rows stream through. Text stays text, and `open_table` reads it back equal.
"""

import csv
import io
import json
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from semkin.engine.errors import InputError, LimitError
from semkin.loaders.files import Source, suffix_of
from semkin.loaders.output import check_output, create_bytes, is_device
from semkin.loaders.tables.cells import Column, NumberText, number_in

Rows = Iterable[Sequence[Any]]

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS, EXCEL_DIGITS = 1_048_576, 16_384, 32_767, 15
_FORMULA = re.compile(r"\s*'*[=+\-@]")
_KEYED = (".json", ".jsonl", ".ndjson", ".parquet")
_BLOCK = 1 << 16


class TableOutput:
    """A file in the format that its name says. With no `path` it is stdout, in the `default`."""

    def __init__(
        self, path: Source | None, *, inputs: Iterable[Source | None], default: str = ".csv"
    ) -> None:
        check_output(path, inputs)
        self.path, self.format = path, default
        if path is not None and (suffix_of(path) or not is_device(path)):
            self.format = suffix_of(path)
        if self.format not in WRITERS:
            raise InputError(f"{path}: which format is wanted? End the name in {TABLE_ENDINGS}.")

    def write(self, columns: Sequence[str | Column], rows: Rows) -> None:
        """A plain name is a column of text. A missing value is None, or NaN among floats."""
        typed = [Column(column) if isinstance(column, str) else column for column in columns]
        rows = iter(rows)
        first = list(islice(rows, 1))  # A mistake at the start should leave no header on stdout.
        try:
            with create_bytes(self.path) as file:
                named = distinct(typed) if self.format in _KEYED else typed
                WRITERS[self.format](file, named, chain(first, rows))
        except _TooLargeError as error:
            raise LimitError(
                f"{self.path}: {error}, which is all that Excel holds. Write .csv or .parquet."
            ) from None
        except UnicodeEncodeError as error:
            shown = error.object[max(0, error.start - 20) : error.end]
            raise InputError(f"{shown!a} ends in half a character. Fix it in the input.") from None


def added_to(own: Sequence[str], *added: Column) -> list[str | Column]:
    """The user's columns and then ours, which give way to any of the same name."""
    taken = {name.casefold() for name in own}

    def unused(name: str) -> str:
        return unused(f"semkin_{name}") if name.casefold() in taken else name

    return [*own, *(Column(unused(name), kind) for name, kind in added)]


def distinct(columns: Sequence[Column]) -> list[Column]:
    """Where a name is a key, one that is empty or repeated takes its column's number."""
    found: dict[str, Column] = {}
    for number, (name, kind) in enumerate(columns, 1):
        while not name or name in found:
            name = f"{name or 'column'}_{number}"
        found[name] = Column(name, kind)
    return list(found.values())


def _write_delimited(
    file: IO[bytes], columns: Sequence[Column], rows: Rows, separator: str
) -> None:
    # A matrix's numbers need no quoting, and one format for them all is many times quicker.
    is_matrix = len(columns) > 1 and all(kind is float for _, kind in columns[1:])
    numbers = f"{separator}%.6f" * (len(columns) - 1) + "\n"
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(_field(name) for name, _ in columns)
    for row in rows:
        if is_matrix and None not in row:
            writer.writerow([_field(row[0])])
            text.seek(text.tell() - 1)
            text.write((numbers % tuple(row[1:])).replace("nan", ""))
        else:
            writer.writerow(map(_field, row))
        if text.tell() > _BLOCK:
            file.write(text.getvalue().encode())
            text.seek(0)
            text.truncate()
    file.write(text.getvalue().encode())


def _field(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    if isinstance(cell, float):
        return f"{cell:.6f}" if cell == cell else None
    if isinstance(cell, list):
        cell = "; ".join(cell)
    if not isinstance(cell, str):
        return cell
    if "\r" in cell:
        cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{cell.lstrip()}" if _FORMULA.match(cell) and number_in(cell) is None else cell


def _objects(columns: Sequence[Column], rows: Rows) -> Iterator[bytes]:
    names = [name for name, _ in columns]
    for row in rows:
        cells = (cell if cell == cell else None for cell in row)
        yield json.dumps(dict(zip(names, cells, strict=True)), ensure_ascii=False).encode()


def _write_json_lines(file: IO[bytes], columns: Sequence[Column], rows: Rows) -> None:
    for line in _objects(columns, rows):
        file.write(line + b"\n")


def _write_json(file: IO[bytes], columns: Sequence[Column], rows: Rows) -> None:
    file.write(b"[")
    for number, line in enumerate(_objects(columns, rows)):
        file.write((b",\n" if number else b"\n") + line)
    file.write(b"\n]\n")


def _write_parquet(file: IO[bytes], columns: Sequence[Column], rows: Rows) -> None:
    from semkin.loaders.tables.parquet import write_parquet_rows

    write_parquet_rows(file, columns, rows)


class _TooLargeError(Exception):
    """Past a limit of Excel's, where XlsxWriter would drop the rest in silence."""


def _write_workbook(file: IO[bytes], columns: Sequence[Column], rows: Rows) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if len(columns) > EXCEL_COLUMNS:
        raise _TooLargeError(f"there are over {EXCEL_COLUMNS:,} columns")
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "book.xlsx")  # A zip archive needs to seek, which `file` may not.
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        try:
            with Workbook(saved, options) as book:
                sheet = book.add_worksheet()
                sheet.freeze_panes(1, 0)
                for number, row in enumerate(chain([[name for name, _ in columns]], rows)):
                    if number == EXCEL_ROWS:
                        raise _TooLargeError(f"there are over {EXCEL_ROWS:,} rows")
                    for place, cell in enumerate(row):
                        _write_cell(sheet, number, place, cell)
        except FileCreateError as error:
            raise error.args[0] from None
        with saved.open("rb") as content:
            shutil.copyfileobj(content, file)


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> None:
    if isinstance(cell, list):
        cell = "; ".join(cell)
    if isinstance(cell, NumberText) and (number := number_in(cell)) is not None:
        is_long_id = cell.lstrip("-").isdigit() and abs(number) >= 10**EXCEL_DIGITS
        cell = cell if is_long_id else number
    if cell is None or cell == "" or cell != cell:
        return
    if not isinstance(cell, str):
        sheet.write_number(row, column, cell)
    elif len(cell.encode("utf-16-le")) > 2 * EXCEL_CHARACTERS:
        raise _TooLargeError(f"a cell in row {row + 1:,} has over {EXCEL_CHARACTERS:,} characters")
    elif cell.startswith("<r>"):  # In one piece, XlsxWriter may take this for its own markup.
        sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
    else:
        sheet.write_string(row, column, cell)


WRITERS: dict[str, Callable[[IO[bytes], Sequence[Column], Rows], None]] = {
    ".csv": partial(_write_delimited, separator=","),
    ".tsv": partial(_write_delimited, separator="\t"),
    ".tab": partial(_write_delimited, separator="\t"),
    ".xlsx": _write_workbook,
    ".parquet": _write_parquet,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
}
TABLE_ENDINGS = ".csv, .tsv, .xlsx, .parquet, .jsonl or .json"
