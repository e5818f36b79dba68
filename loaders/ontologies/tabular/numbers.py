"""Ids that a spreadsheet or a data frame took for numbers and wrote in its own way."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from unicodedata import normalize

from semkin.loaders.tables.reader import Table
from semkin.loaders.tables.rows import Row

_EXPONENT = re.compile(r"\d([.,]\d{1,30})?[Ee]\+\d\d", re.ASCII)
_POINT_ZERO = re.compile(r"(\d+)[.,]0", re.ASCII)
_THOUSANDS = re.compile(r"\d{1,3}(\s\d{3})+")
_ROUNDED_FROM = 11
"""Excel shows a number of more digits than this with an exponent, and saves what it shows."""


def with_plain_ids(table: Table, rows: Iterable[Row], columns: list[int]) -> Iterator[Row]:
    """1200 for 1.2E+03, 1 200 and full-width digits, and for 1200.0 if the whole column is so."""
    floats = {c for c in columns if all(map(_POINT_ZERO.fullmatch, table.cells(c)))}
    for row in rows:
        for column in columns:
            cell = row.cells[column]
            if _THOUSANDS.fullmatch(cell):
                cell = "".join(cell.split())
            if not cell.isascii() and any(map(str.isdecimal, cell)):
                plain = normalize("NFKC", cell)
                cell = plain if re.fullmatch(r"[\d.-]+", plain) else cell
            if column in floats and (match := _POINT_ZERO.fullmatch(cell)):
                cell = match[1]
            elif _EXPONENT.fullmatch(cell):
                cell = _written_out(cell, table, row)
            row.cells[column] = cell
        yield row


def _written_out(cell: str, table: Table, row: Row) -> str:
    number = Decimal(cell.replace(",", "."))
    if number.adjusted() >= _ROUNDED_FROM and len(number.as_tuple().digits) <= number.adjusted():
        raise table.error(
            f"the id {cell!r} has lost digits in a spreadsheet. Format the column as text, enter "
            "the ids again and save.",
            row,
        )
    return str(int(number)) if number == int(number) else cell
