"""How a match stands against known answers: how many rows it answers, and how many rightly."""

from collections.abc import Sequence
from dataclasses import field
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Bools, Floats
from semkin.engine.data.records import UNLISTED, Record, record
from semkin.engine.errors import InputError
from semkin.engine.scoring.evaluation import Goal, best_threshold, proportion

SURE = 0.9
"""A match is sure from this confidence on."""


class GradedRow(NamedTuple):
    hits: Sequence[str]
    """Ids, the best first."""
    confidence: float
    """That of the first."""
    answers: set[str]
    """The right ids. With none, the row should have no match."""


@record(frozen=True, eq=False, repr=False)
class MatchEvaluation(Record):
    """The figures for keeping first hits with a confidence of `threshold` or more.

    A figure that is undefined is None. `sure` has the same figures at a confidence of 0.9.
    """

    rows: int
    threshold: float
    coverage: float | None
    """The share of rows that keep a match."""
    precision: float | None
    """The share of those that are right."""
    recall: float | None
    """The share of rows with an answer that get it."""
    f1: float | None
    accuracy: float | None
    """The share of rows that get their answer, or rightly get none."""
    reciprocal_rank: float | None
    """Over the rows with an answer, and all of their hits."""
    intervals: dict[str, tuple[float, float]]
    sure: dict[str, float | None]
    notes: list[str]
    confidences: Floats = field(metadata=UNLISTED)
    are_right: Bools = field(metadata=UNLISTED)
    """For each row that has a hit."""

    def __repr__(self) -> str:
        names = "threshold", "coverage", "precision", "recall"
        shown = (f"{name}={v:.3f}" for name in names if (v := getattr(self, name)) is not None)
        return f"MatchEvaluation(rows={self.rows}, {', '.join(shown)})"


def _outcomes(rows: Sequence[GradedRow]) -> tuple[Floats, Bools, Bools]:
    """For the rows with a hit: its confidence, whether it is right, and whether any could be."""
    own = [row for row in rows if row.hits]
    return (
        np.array([row.confidence for row in own], float),
        np.array([row.hits[0] in row.answers for row in own], np.bool_),
        np.array([bool(row.answers) for row in own], np.bool_),
    )


def threshold_of(rows: Sequence[GradedRow], goal: Goal) -> float:
    confidences, are_right, are_answerable = _outcomes(rows)
    if not are_right.any():
        raise InputError("No match is right, so none gives a threshold. Do the ids agree?")
    if goal.figure == "accuracy":  # A wrong hit costs nothing more where none would be wrong too.
        counted = are_right | ~are_answerable
        confidences, are_right = confidences[counted], are_right[counted]
    wanted = sum(bool(row.answers) for row in rows)
    return best_threshold(confidences, are_right.astype(float), goal, wanted)


def graded(rows: Sequence[GradedRow], threshold: float, notes: list[str]) -> MatchEvaluation:
    confidences, are_right, are_answerable = _outcomes(rows)
    answerable = [row for row in rows if row.answers]

    def counts(least: float) -> dict[str, tuple[int, int]]:
        is_kept = confidences.round(12) >= least
        kept, right = int(is_kept.sum()), int((is_kept & are_right).sum())
        rightly_none = len(rows) - len(answerable) - int((is_kept & ~are_answerable).sum())
        return {
            "coverage": (kept, len(rows)),
            "precision": (right, kept),
            "recall": (right, len(answerable)),
            "f1": (2 * right, kept + len(answerable)),
            "accuracy": (right + rightly_none, len(rows)),
        }

    def figures(least: float) -> dict[str, float | None]:
        return {name: some / of if of else None for name, (some, of) in counts(least).items()}

    estimates = {name: proportion(*own) for name, own in counts(threshold).items() if name != "f1"}
    ranks = [
        next((1 / rank for rank, id in enumerate(row.hits, 1) if id in row.answers), 0)
        for row in answerable
    ]
    if len(answerable) < len(rows):
        blank = len(rows) - len(answerable)
        notes = [
            *notes,
            f"There is no answer for {blank:,} of the rows, so any match there is wrong.",
        ]
    return MatchEvaluation(
        rows=len(rows),
        threshold=float(threshold),
        reciprocal_rank=float(np.mean(ranks)) if ranks else None,
        intervals={name: (own.low, own.high) for name, own in estimates.items() if own},
        sure=figures(SURE),
        notes=notes,
        confidences=confidences,
        are_right=are_right,
        **figures(threshold),
    )
