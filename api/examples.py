"""Read the rows whose right matches a person has given."""

from typing import Any

from semkin.api.arguments import listed
from semkin.api.matches import Matching
from semkin.engine.errors import InputError
from semkin.engine.matching.examples import Reviewed
from semkin.engine.matching.fields import Cells
from semkin.engine.scoring.batches import LONGEST_TEXT
from semkin.loaders.files import reading
from semkin.loaders.tables.lists import TEXT_HEADINGS
from semkin.loaders.tables.matches import (
    ADDED,
    added_column,
    is_file,
    is_frame,
    number_at,
    open_rows,
    records_of,
)
from semkin.loaders.tables.reader import Table
from semkin.loaders.tables.rows import Row
from semkin.loaders.tables.table import quoted

Examples = tuple[list[Reviewed], str]
"""Their rows, and what to call them."""

_OVERLONG = "more cells than columns: put quotation marks around any that holds the separator"


def read_examples(
    given: Any, names: list[str], vote: str | None, notes: list[str]
) -> Examples | None:
    if isinstance(given, Matching):
        given = given.to_records()
    if not is_file(given):
        if not is_frame(given):
            rows = given.items() if hasattr(given, "items") else listed(given)
            given = [_record(row, names, number) for number, row in enumerate(rows, 1)]
        if not (given := records_of(given, "examples")):
            return None
    with (
        reading([given] if is_file(given) else []) as own_notes,
        open_rows(given, header=True, name="The examples") as table,
    ):
        id, label, score, confidence, why = (added_column(table, name) for name, _ in ADDED)
        if id is None:
            id = table.find([*filter(None, [vote]), "answer", "answers"])
        if id is None:
            raise table.error(f"there is no column 'match_id' for the right ids. {table.listing()}")
        columns = _text_columns(table, names, {id, label, score, confidence, why})
        reviewed = [
            Reviewed(
                row.number,
                cells,
                row.text(id),
                "" if label is None else row.text(label),
                number_at(table, row, score),
                number_at(table, row, confidence),
            )
            for row in table
            if any(cells := cells_in(table, row, columns, "left out")[0])
        ]
    notes += own_notes
    return reviewed, str(table.path)


def _text_columns(table: Table, names: list[str], added: set[int | None]) -> list[int]:
    """Named as the rows' are. A single one may instead have a usual name, or be the only one."""
    if len(names) == 1 and names[0] not in table.columns:
        own = [column for column in range(len(table.columns)) if column not in added]
        if (usual := table.find([*names, *TEXT_HEADINGS])) in own:
            return [usual]
        if len(own) == 1:
            return own
    return list(map(table.column, names))


def _record(row: Any, names: list[str], number: int) -> Any:
    """From a row's texts and then its id. Several texts may be one tuple, as a dict's key is."""
    if not isinstance(row, tuple | list):
        return row
    if len(row) == 2 and len(names) > 1 and isinstance(row[0], tuple | list):
        row = *row[0], row[1]
    if len(row) != len(keys := [*names, "match_id"]):
        raise InputError(f"The examples, row {number}: give {quoted(keys)}, and no more or less.")
    return dict(zip(keys, row, strict=True))


def cells_in(table: Table, row: Row, columns: list[int], fate: str) -> tuple[Cells, str]:
    """A row that cannot be used meets this fate. Its cells are empty, and any fault is named."""
    cells, fault = tuple(map(row.text, columns)), ""
    if table.irregular and row.number in table.irregular.overlong:
        fault = _OVERLONG
    elif sum(map(len, cells)) > LONGEST_TEXT:
        fault = f"over {LONGEST_TEXT:,} characters"
    elif any(cells):
        return cells, ""
    table.leave(row, f"{fate} with {fault}" if fault else f"{fate} for want of a text")
    return ("",) * len(columns), fault
