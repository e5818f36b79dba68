"""What `match` returns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import InitVar
from functools import cached_property
from typing import TYPE_CHECKING, Any

from semkin.api.scoring import Explained, Provenance, Scoring
from semkin.engine.data.inputs import Input
from semkin.engine.data.links import Written
from semkin.engine.data.records import Record, lazy, record
from semkin.engine.matching import NO_MATCH
from semkin.engine.scoring.bound import Keywords
from semkin.engine.scoring.grading import SURE
from semkin.engine.scoring.measure import Explanation

if TYPE_CHECKING:
    from semkin.engine.matching.matcher import RowMatcher, Verdicts
    from semkin.engine.matching.reasons import Grounds

SUMMARY = ("rows", "sure", "doubtful", "broader", "unmatched")


class StoredName(str):
    """A target that is never taken for a file."""

    __slots__ = ()


class MatchedPart:
    """Some rows' verdicts. Their reasons are worked out together, when one is first asked for."""

    def __init__(self, matcher: "RowMatcher", verdicts: "Verdicts", source: Provenance) -> None:
        self.matcher, self.verdicts, self.source = matcher, verdicts, source
        self.faults: Sequence[str] = [""] * len(verdicts.rows)
        """For each row, what kept its text from being read, if anything did."""

    @cached_property
    def grounds(self) -> "list[list[Grounds]]":
        from semkin.engine.matching.reasons import grounds_of

        return grounds_of(self.matcher, self.verdicts)

    def why(self) -> list[str]:
        return [fault or own[0].why for fault, own in zip(self.faults, self.grounds, strict=True)]

    def hits(self) -> "Iterator[list[MatchHit]]":
        from semkin.engine.matching.matcher import BROADER

        target, (_, shortlist, confidences, counts, fates) = self.matcher.target, self.verdicts
        tables = shortlist.answers, shortlist.scores, confidences
        answers, scores, chances = (table[:, : self.matcher.k].tolist() for table in tables)
        for row, (count, fate) in enumerate(zip(counts.tolist(), fates.tolist(), strict=True)):
            hits = []
            for rank, answer in enumerate(answers[row][:count]):
                named = target.id(answer), target.label(answer)
                figures = scores[row][rank], chances[row][rank]
                hits.append(MatchHit((self, row, rank), *named, *figures, fate == BROADER))
            yield hits

    def summary(self) -> Counter[str]:
        from semkin.engine.matching.matcher import BROADER

        _, _, confidences, counts, fates = self.verdicts
        is_plain, is_sure = (counts > 0) & (fates != BROADER), confidences[:, 0] >= SURE
        kinds = counts >= 0, is_plain & is_sure, is_plain & ~is_sure, fates == BROADER, counts == 0
        return Counter({name: int(own.sum()) for name, own in zip(SUMMARY, kinds, strict=True)})


@record(frozen=True)
class MatchHit(Explained):
    """A concept, an item, or the value that a vote gave. `score` is its likeness to the row, and
    `confidence` the chance that it is right. A `broader` concept is above the right one."""

    place: InitVar[tuple[MatchedPart, int, int]]
    id: str
    label: str
    score: float
    confidence: float
    broader: bool
    why: str = lazy(lambda self: self._grounds.why)

    def __post_init__(self, place: tuple[MatchedPart, int, int]) -> None:
        vars(self).update(provenance=place[0].source, _place=place)

    @cached_property
    def sides(self) -> tuple[Input, Input]:  # type: ignore[override]
        from semkin.engine.matching.reasons import sides_of

        part, row, rank = vars(self)["_place"]
        return sides_of(part.matcher, part.verdicts, row, rank)

    @cached_property
    def _grounds(self) -> Any:
        part, row, rank = vars(self)["_place"]
        return part.grounds[row][rank]

    def _explain(self, scoring: Scoring) -> Explanation:
        from semkin.engine.matching.reasons import explanation_by_fields

        if fields := self._grounds.fields:
            return explanation_by_fields(scoring.scorer, fields)
        return super()._explain(scoring)

    def __getstate__(self) -> dict[str, Any]:
        scoring = self.provenance.scoring
        if scoring and scoring.resources.collection and "collection" not in scoring.options:
            _ = self.explanation  # A target that was never stored cannot be opened again.
        return vars(self) | {"sides": self.sides, "_grounds": self._grounds, "_place": None}


def cells_of(hits: list[MatchHit], why: str, k: int) -> list[Any]:
    """What is added to a row. `why` is for one with no hit, which a person may vouch for."""
    cells: list[Any] = [
        cell for h in hits for cell in (h.id, h.label, h.score, h.confidence, h.why)
    ]
    cells = cells or [None, None, None, 1.0 if why == NO_MATCH else None, why]
    return cells + [None] * (5 * k - len(cells))


@record(eq=False, repr=False)
class Matching(Record, list[list[MatchHit]]):
    """For each row its hits, the likeliest first. `why` has a line for each row, matched or not."""

    parts: InitVar[list[MatchedPart]]
    given: InitVar[Any]
    k: int
    hits: list[list[MatchHit]] = lazy(list)
    why: list[str] = lazy(lambda self: [why for part in self._parts for why in part.why()])
    summary: dict[str, int]
    settings: Keywords
    notes: list[str]
    written: Written | None = None

    def __post_init__(self, parts: list[MatchedPart], given: Any) -> None:
        self._parts, self._given = parts, given
        self.extend(hits for part in parts for hits in part.hits())

    def to_records(self) -> list[dict[str, Any]]:
        """The rows as dicts, with the match's columns added."""
        from semkin.loaders.tables.matches import records_of

        rows = records_of(self._given, "rows")
        columns, added = self._added(dict.fromkeys(name for row in rows for name in row))
        return [
            row | dict(zip(columns, own, strict=True)) for row, own in zip(rows, added, strict=True)
        ]

    def to_frame(self) -> Any:
        """The same as a data frame: in Polars if the rows came in it, or else in pandas."""
        from semkin.loaders.tables.matches import is_frame, records_of

        if not is_frame(frame := self._given):
            import pandas

            index = frame.index if isinstance(frame, pandas.Series) else None
            frame = pandas.DataFrame(records_of(frame, "rows"), index)
        columns, rows = self._added(frame.columns)
        added = {name: [row[at] for row in rows] for at, name in enumerate(columns)}
        if hasattr(frame, "with_columns"):
            return frame.hstack(type(frame)(added, schema=columns))
        numbers = {name: kind for name, kind in columns.items() if kind is float}
        return frame.assign(**added).astype(numbers)

    def _added(self, own: Iterable[object]) -> tuple[dict[str, type], list[list[Any]]]:
        from semkin.loaders.tables.matches import added_columns
        from semkin.loaders.tables.writer import added_to

        names = list(map(str, own))
        columns: Any = added_to(names, *added_columns(self.k))[len(names) :]
        rows = zip(self, self.why, strict=True)
        return dict(columns), [cells_of(hits, why, self.k) for hits, why in rows]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"why": self.why, "_parts": []}
