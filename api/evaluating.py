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

Rated = str | os.PathLike[str] | Iterable[tuple[Given, Given, float]]
"""A file of rated pairs, or rows of (a, b, rating)."""


def evaluate(
    session: Session,
    pairs: Rated,
    names: Sequence[str | None],
    /,
    threshold: float | None = None,
    threshold_from: Rated | None = None,
    a: str | None = None,
    b: str | None = None,
    rating: str | None = None,
    sheet: str | None = None,
    **options: Any,
) -> list[Evaluation]:
    def read(given: Rated, name: str) -> RatedPairs:
        if not isinstance(given, str | os.PathLike):
            return agreement.rated_pairs(name, list(given) if isinstance(given, Iterable) else [])
        from semkin.loaders.tables.pairs import read_rated_pairs

        columns = read_rated_pairs(given, a, b, rating, sheet=sheet)
        return agreement.rated_pairs(os.fspath(given), list(zip(*columns, strict=True)))

    if threshold is not None and threshold_from is not None:
        raise InputError(
            "Give ", Option("threshold"), " or ", Option("threshold_from"), ", not both."
        )
    measures = list(dict.fromkeys(measure_named(name or DEFAULT_MEASURE) for name in names))
    rated = read(pairs, "pairs")
    train = None if threshold_from is None else read(threshold_from, "threshold_from")
    agreement.check_threshold(rated, threshold, train)

    def run() -> list[Evaluation]:
        scorings = [
            scoring_for(session, m.name, agreement.options_for(m, measures, options))
            for m in measures
        ]
        tracked = track(scorings, "Evaluating", every=1)
        return [agreement.evaluation_of(scoring, rated, threshold, train) for scoring in tracked]

    return session.restarting(run)
