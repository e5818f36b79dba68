"""Write CSV or TSV that a spreadsheet will not run and that `open_table` reads back equal."""

import csv
import re
from collections.abc import Iterable
from typing import IO

from semkin.loaders.files import Source, suffix_of
from semkin.loaders.tables.reader import number_in

_FORMULA = re.compile(r"\s*'*[=+\-@]")


def separator_for(path: Source, otherwise: str = ",") -> str:
    """The separator that a file's name promises."""
    return {".csv": ",", ".tsv": "\t", ".tab": "\t"}.get(suffix_of(path), otherwise)


def write_rows(text: IO[str], rows: Iterable[Iterable[object]], separator: str = ",") -> None:
    """Write rows, the header among them. Call it again to add more."""
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows(map(_guarded, row) for row in rows)


def _guarded(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    if "\r" in cell:
        cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{cell.lstrip()}" if _FORMULA.match(cell) and number_in(cell) is None else cell
