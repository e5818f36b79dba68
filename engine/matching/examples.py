"""Tell what a person checked in an earlier output from what Semkin only guessed there."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import ABSENT
from semkin.engine.errors import InputError
from semkin.engine.matching.fields import Cells
from semkin.engine.matching.matcher import Example, RowMatcher
from semkin.engine.matching.targets import text_key
from semkin.engine.messages import some_of

RULE = (
    "A row counts if its match_id was changed or cleared, or if its confidence is 1, empty or not "
    "a column at all."
)
_SAME_SCORE = 1e-6


class Reviewed(NamedTuple):
    """A row of the examples. What its file lacks is empty, or None."""

    number: int
    cells: Cells
    id: str
    label: str
    score: float | None
    confidence: float | None


def learn_from(matcher: RowMatcher, rows: Sequence[Reviewed], name: str) -> list[str]:
    """Teach the matcher the rows that count, and return notes on them."""
    if not rows:
        return [f"{name}: no row has a text, so there are no examples."]
    size = len(matcher.target)
    guessed = [row for row in rows if row.id and row.confidence not in (None, 1)]
    scores = dict(zip((row.number for row in guessed), _scores(matcher, guessed), strict=True))
    examples, unknown = [], []
    for row in rows:
        if (meant := _meant(matcher, row, scores.get(row.number))) is None:
            continue
        answer = matcher.target.with_id(meant) if meant else ABSENT
        if answer is None and (answer := matcher.target.with_label(meant)) is None:
            unknown.append(f"{meant[:40]!r} (row {row.number})")
        else:
            examples.append(Example(row.cells, answer))
    lacking = (
        f"{name}: the target has no {some_of(unknown)}. Its ids are like {matcher.target.id(0)!r}."
    )
    if unknown and not examples:
        raise InputError(lacking)
    if not examples:
        return [f"{name}: no row is used, as all are still guesses. {RULE}"]
    is_refitted = matcher.learn(examples)
    notes = [
        f"{name}: {len(examples):,} of {len(rows):,} rows are examples"
        + (", and confidence is fitted to them." if is_refitted else ".")
    ]
    if len(set(examples)) > len(matcher.examples):
        notes.append(f"{name}: some texts are given more than once, and the last of each holds.")
    if new := [repr(matcher.target.id(at)[:40]) for at in range(size, len(matcher.target))]:
        notes.append(f"{name}: no item has {some_of(new)}, so only examples vote for those.")
    return notes + [f"{lacking} Those rows are not used."] * bool(unknown)


def _scores(matcher: RowMatcher, rows: Sequence[Reviewed]) -> list[dict[int, float]]:
    """For each row, today's score of each candidate, the best first."""
    found = []
    for _, shortlist in matcher.shortlists((row.cells for row in rows), len(rows)):
        for answers, scores in zip(shortlist.answers, shortlist.scores, strict=True):
            firsts = np.sort(np.unique(answers, return_index=True)[1])
            found.append(dict(zip(answers[firsts].tolist(), scores[firsts].tolist(), strict=True)))
    return found


def _meant(matcher: RowMatcher, row: Reviewed, scores: dict[int, float] | None) -> str | None:
    """The id or label that a person gave the row, "" if they gave it no match, or else None.

    A change shows because the label or the score beside it still belongs to the guess.
    """
    if not row.id:
        return row.label or None if row.confidence is None and row.score is None else ""
    answer = matcher.target.with_id(row.id) if scores is not None else None
    if scores is None or answer is None:
        return row.id
    scored = [
        candidate
        for candidate, score in scores.items()
        if row.score is not None and abs(score - row.score) < _SAME_SCORE
    ]
    if not row.label or text_key(row.label) == text_key(matcher.target.label(answer)):
        return row.id if scored and answer not in (*scored, next(iter(scores))) else None
    return row.label if scored[:1] == [answer] else row.id
