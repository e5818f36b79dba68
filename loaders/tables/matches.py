"""The rows to match, from a file or from Python; and a table that has been matched."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from semkin.engine.errors import InputError
from semkin.engine.messages import Option
from semkin.loaders.files import Source, open_text
from semkin.loaders.tables.cells import Column, share_in
from semkin.loaders.tables.lists import TEXT_HEADINGS, is_plain_list, text_column
from semkin.loaders.tables.reader import Table, open_table, table_of
from semkin.loaders.tables.rows import Row

ADDED = (
    Column("match_id"),
    Column("match_label"),
    Column("score", float),
    Column("confidence", float),
    Column("why"),
)
_KNOWN = [*TEXT_HEADINGS, "id", "match_id", "job title", "job", "occupation"]
_KNOWN += ["product", "product name"]


def added_columns(k: int) -> list[Column]:
    """Those of the second hit end in _2, and so on."""
    ends = ["", *(f"_{rank}" for rank in range(2, k + 1))]
    return [Column(name + end, kind) for end in ends for name, kind in ADDED]


def is_file(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def is_frame(given: object) -> bool:
    return hasattr(given, "columns") and hasattr(given, "to_dict")


def frame_records(frame: Any) -> Any:
    """From Polars or pandas."""
    return frame.to_dicts() if hasattr(frame, "to_dicts") else frame.to_dict("records")


def records_of(given: Any, name: str) -> list[dict[str, Any]]:
    """A data frame, dicts, or else texts, which make a column "text"."""
    given = frame_records(given) if is_frame(given) else given
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"{name} must be a list or a data frame, not {repr(given)[:40]}.")
    return [
        {str(key): cell for key, cell in row.items()}
        if isinstance(row, Mapping)
        else {"text": list(row) if isinstance(row, tuple) else row}
        for row in given
    ]


@contextmanager
def open_rows(
    given: Any,
    text: Sequence[str] = (),
    sheet: str | None = None,
    header: bool | None = None,
    name: str = "The rows",
) -> Iterator[Table]:
    """A file, or records. Every row is kept, so that it can be handed back."""
    if not is_file(given):
        yield (table := table_of(given, name))
        table.report()
    elif is_plain_list(given) and not (text or header):
        yield table_of([{"text": line} for line in _lines_of(given)], given)
    else:
        with open_table(
            given, _KNOWN, chosen=text, header=header, sheet=sheet, every_row=True
        ) as table:
            yield table


def _lines_of(path: Source) -> list[str]:
    with open_text(path) as file:
        if not (text := file.read().rstrip()):
            raise InputError(f"{path} is empty. Check that it is the right file.")
        return text.split("\n")


def text_columns(table: Table, chosen: Sequence[str], usual: Sequence[str] = ()) -> list[int]:
    """The user's choice; or those that are named like the `usual`; or the one that holds text."""
    if chosen:
        return list(dict.fromkeys(map(table.column, chosen)))
    found = [column for name in usual if (column := table.find([name])) is not None]
    if not found or len(found) < len(usual):
        try:
            found.insert(0, text_column(table, None))
        except InputError:
            if not found:
                raise
    found = list(dict.fromkeys(found))
    if set(table.worded()) - {*found, table.find(["id"])}:
        names = " and ".join(repr(table.columns[column]) for column in found)
        table.guessed(f"the text is in {names}. Name other columns with ", Option("text"), ".")
    return found


def added_column(table: Table, name: str) -> int | None:
    """Where a match wrote this column, which gave way to any of the user's of the same name."""
    found = None
    while (column := table.find([name])) is not None:
        found, name = column, f"semkin_{name}"
    return found


def number_at(table: Table, row: Row, column: int | None) -> float | None:
    """None for an empty cell. A spreadsheet may have saved it as a percentage."""
    if column is None or not (cell := row.text(column)):
        return None
    if (number := share_in(cell)) is None:
        raise table.error(
            f"{table.columns[column]!r} must be a number or empty, not {cell[:40]!r}.", row
        )
    return number
