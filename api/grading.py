"""Grade a matched table against its known answers."""

from collections.abc import Iterable, Mapping
from itertools import count, takewhile
from typing import Any

from semkin.api.arguments import listed
from semkin.api.matches import Matching
from semkin.engine.errors import InputError
from semkin.engine.messages import Call, Option
from semkin.engine.scoring import grading
from semkin.engine.scoring.agreement import FLATTERING, goal_of
from semkin.engine.scoring.grading import GradedRow, MatchEvaluation
from semkin.loaders.files import reading
from semkin.loaders.tables.cells import cell_text
from semkin.loaders.tables.matches import (
    added_column,
    is_file,
    is_frame,
    number_at,
    open_rows,
    records_of,
)


def evaluate_match(
    matched: Any,
    answers: str | Iterable[Any] | None,
    threshold: float | None = None,
    threshold_from: Any = None,
    threshold_for: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    **others: Any,
) -> MatchEvaluation:
    for name in (name for name, value in others.items() if value not in (None, [])):
        raise InputError(
            Option(name), " is for pairs, and a match is graded as it is. Leave it out."
        )
    if answers is None or isinstance(answers, Mapping) or is_frame(answers):
        raise InputError(
            "Give ", Option("answers"), " a column's name, or each row's ids in order."
        )
    goal = goal_of(threshold, threshold_from, threshold_for, "f1")
    if threshold_from is not None and not isinstance(answers, str):
        raise InputError(
            Option("threshold_from"), " needs ", Option("answers"), " to name a column."
        )
    with reading(filter(is_file, (matched, threshold_from)), encoding, sheet) as read:
        rows = _rows(matched, answers, sheet)
        train = None if threshold_from is None else _rows(threshold_from, answers, sheet)
    if train or threshold_for:
        threshold = grading.threshold_of(train or rows, goal)
    notes = [*read, *[FLATTERING] * bool(threshold_for and not train)]
    return grading.graded(rows, threshold or 0, notes)


def _rows(given: Any, answers: str | Iterable[Any], sheet: str | None) -> list[GradedRow]:
    given = given.to_records() if isinstance(given, Matching) else given
    records = given if is_file(given) else records_of(given, "The match")
    with open_rows(records, sheet=sheet, header=True, name="The match") as table:
        names = (f"match_id_{rank}" if rank > 1 else "match_id" for rank in count(1))
        found = (added_column(table, name) for name in names)
        ids: list[Any] = list(takewhile(lambda column: column is not None, found))
        confidence = added_column(table, "confidence")
        if not ids:
            fault = f"{table.path} has no column 'match_id'."
            raise InputError(fault, " Grade a table that ", Call("match"), " wrote.")
        column = table.column(answers) if isinstance(answers, str) else None
        rows = list(table)
    if column is not None:
        known = [row.text(column) for row in rows]
    else:
        known = [cell_text(listed(own)) for own in listed(answers)]
    if len(known) != len(rows):
        raise InputError(
            f"There are {len(rows):,} rows and {len(known):,} answers. Give one a row."
        )
    if not any(known):
        raise InputError(f"{table.path}: no row has an answer. Give the right ids, between bars.")
    return [
        GradedRow(
            list(filter(None, map(row.text, ids))),
            1 if (own := number_at(table, row, confidence)) is None else own,
            {cell, *map(str.strip, cell.split("|"))} - {""},
        )
        for row, cell in zip(rows, known, strict=True)
    ]
