"""Score rated pairs, from files or rows, with one measure or several."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from semkin.api.scoring import scoring_for
from semkin.api.session import Session
from semkin.engine.errors import InputError
from semkin.engine.measures import DEFAULT_MEASURE, measure_named
from semkin.engine.messages import Option
from semkin.engine.progress import track
from semkin.engine.scoring import agreement
from semkin.engine.scoring.agreement import Evaluation, RatedPairs
from semkin.engine.scoring.bound import Given
from semkin.loaders.files import reading

Rated = str | os.PathLike[str] | Iterable[tuple[Given, Given, float]]
"""A file or a data frame of rated pairs, or rows of (a, b, rating)."""


def evaluate(
    session: Session,
    pairs: Rated,
    names: Sequence[str | None],
    /,
    threshold: float | None = None,
    threshold_from: Rated | None = None,
    threshold_for: str | None = None,
    a: str | None = None,
    b: str | None = None,
    rating: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    **options: Any,
) -> list[Evaluation]:
    from semkin.loaders.tables.matches import is_frame, records_of
    from semkin.loaders.tables.pairs import rated_columns, read_rated_pairs
    from semkin.loaders.tables.reader import table_of

    files = [given for given in (pairs, threshold_from) if isinstance(given, str | os.PathLike)]

    def read(given: Any, name: str) -> RatedPairs:
        if isinstance(given, str | os.PathLike):
            with reading(files, encoding, sheet) as notes:
                columns = read_rated_pairs(given, a, b, rating, sheet, header)
            found = agreement.rated_pairs(os.fspath(given), list(zip(*columns, strict=True)))
            return found._replace(notes=list(notes))
        if is_frame(given) and (records := records_of(given, name)):
            chosen = rated_columns(table_of(records, name), a, b, rating)
            given = [[record[column] for column in chosen] for record in records]
        return agreement.rated_pairs(name, list(given) if isinstance(given, Iterable) else [])

    unused = {} if files else {"sheet": sheet, "header": header, "encoding": encoding}
    if not (files or is_frame(pairs) or is_frame(threshold_from)):
        unused |= {"a": a, "b": b, "rating": rating}
    for option, value in unused.items():
        if value is not None:
            raise InputError(Option(option), " is for a file, and none is given. Leave it out.")
    goal = agreement.goal_of(threshold, threshold_from, threshold_for, "accuracy")
    measures = list(dict.fromkeys(measure_named(name or DEFAULT_MEASURE) for name in names))
    rated = read(pairs, "pairs")
    train = rated if threshold_for else None
    if threshold_from is not None:
        train = read(threshold_from, "threshold_from")
    agreement.check_threshold(rated, threshold, train)

    def run() -> list[Evaluation]:
        scorings = [
            scoring_for(session, m.name, agreement.options_for(m, measures, options))
            for m in measures
        ]
        tracked = track(scorings, "Evaluating", every=1)
        return [
            agreement.evaluation_of(scoring, rated, threshold, train, goal) for scoring in tracked
        ]

    return session.restarting(run)
