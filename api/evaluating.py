"""How well measures agree with people's ratings of pairs."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, overload

import numpy as np

from semkin.api.comparing import Comparing
from semkin.api.scoring import Given, Scoring
from semkin.api.session import restarting
from semkin.engine.arrays.tables import Floats
from semkin.engine.errors import InputError
from semkin.engine.measures import DEFAULT_MEASURE, measure_named
from semkin.engine.progress import track
from semkin.engine.scoring import evaluation
from semkin.engine.scoring.measure import Measure

Rated = str | os.PathLike[str] | Iterable[tuple[Given, Given, float]]
"""A file of rated pairs, or rows of (a, b, rating)."""

DEFAULT_THRESHOLD = 0.5
_MOST_UNKNOWN = 100


class _Pairs(NamedTuple):
    name: str
    lefts: list[Given]
    rights: list[Given]
    ratings: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """One measure on one set of pairs. A figure that is undefined is None, and `notes` says why."""

    measure: str
    settings: dict[str, Any]
    scores: Floats
    ratings: Floats
    coverage: float
    """The share of pairs in which every word is known. All pairs count in the figures."""
    unknown: list[str]
    """The commonest first."""
    intervals: dict[str, tuple[float, float]]
    """Each figure's 95% confidence interval."""
    notes: list[str]
    pearson: float | None
    spearman: float | None
    threshold: float | None = None
    """For 0/1 labels: a score at or above it is a yes."""
    accuracy: float | None = None
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None

    @property
    def pairs(self) -> int:
        return len(self.scores)

    @property
    def figures(self) -> dict[str, float | None]:
        names = ["pearson", "spearman"]
        names += [] if self.threshold is None else ["accuracy", "precision", "recall", "f1"]
        return {name: getattr(self, name) for name in names}

    @property
    def always_yes(self) -> dict[str, float | None]:
        """For 0/1 labels, the figures of answering yes to every pair."""
        return _values(evaluation.decisions(np.ones(self.pairs, np.bool_), self.ratings))

    def as_dict(self) -> dict[str, Any]:
        decided = {}
        if self.threshold is not None:
            decided = {"threshold": self.threshold, "always_yes": self.always_yes}
        return {
            "measure": self.measure,
            "settings": self.settings,
            "pairs": self.pairs,
            **self.figures,
            **decided,
            "intervals": {name: list(bounds) for name, bounds in self.intervals.items()},
            "coverage": self.coverage,
            "unknown": self.unknown[:_MOST_UNKNOWN],
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        shown = (f"{name}={v:.3f}" for name, v in self.figures.items() if v is not None)
        return f"Evaluation({', '.join([f'measure={self.measure!r}, pairs={self.pairs}', *shown])})"


class Evaluating(Comparing):
    @overload
    def evaluate(self, pairs: Rated, measure: str | None = None, **options: Any) -> Evaluation: ...

    @overload
    def evaluate(self, pairs: Rated, measure: list[str], **options: Any) -> list[Evaluation]: ...

    def evaluate(
        self,
        pairs: Rated,
        measure: str | Sequence[str] | None = None,
        *,
        threshold: float | None = None,
        threshold_from: Rated | None = None,
        a: str | None = None,
        b: str | None = None,
        rating: str | None = None,
        sheet: str | None = None,
        **options: Any,
    ) -> Evaluation | list[Evaluation]:
        """Score rated pairs with one measure, or with each of a list.

        With 0/1 labels, a score at or above `threshold` is a yes; `threshold_from` instead takes
        the most accurate threshold on other pairs. `a`, `b` and `rating` name a file's columns.
        """
        if threshold is not None and threshold_from is not None:
            raise InputError("Give --threshold or --threshold-from, not both.")
        if threshold is not None and not _is_number(threshold):
            raise InputError(f"The threshold must be a number, not {repr(threshold)[:40]}.")
        is_one = measure is None or isinstance(measure, str)
        names = [measure] if isinstance(measure, str) else measure or [DEFAULT_MEASURE]
        measures = list(dict.fromkeys(measure_named(name or DEFAULT_MEASURE) for name in names))

        rated = _read(pairs, "pairs", a, b, rating, sheet)
        if threshold is not None or threshold_from is not None:
            _require_labels(rated)
        train = None
        if threshold_from is not None:
            train = _require_labels(_read(threshold_from, "threshold_from", a, b, rating, sheet))
            if train.ratings.min() == train.ratings.max():
                raise InputError(f"{train.name} needs both labels, 0 and 1, to give a threshold.")

        @restarting
        def run(_: Comparing) -> list[Evaluation]:
            scorings = [self.scoring(m.name, **_taken_by(m, measures, options)) for m in measures]
            tracked = track(scorings, "Evaluating", every=1)
            return [_evaluate(scoring, rated, threshold, train) for scoring in tracked]

        results = run(self)
        return results[0] if is_one else results


def _taken_by(measure: Measure, measures: list[Measure], options: dict[str, Any]) -> dict[str, Any]:
    """Less the options that are meant for another of the measures."""

    def own(measure: Measure) -> set[str]:
        live = {"snippets_from"} if measure.needs == "corpus" else set()
        return live | {setting.name for setting in measure.settings}

    others = set().union(*map(own, measures)) - own(measure)
    return {name: value for name, value in options.items() if name not in others}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.number | np.bool_) and math.isfinite(value)


def _read(
    given: Rated, name: str, a: str | None, b: str | None, rating: str | None, sheet: str | None
) -> _Pairs:
    rows: list[Any]
    if isinstance(given, str | os.PathLike):
        from semkin.loaders.tables.pairs import read_rated_pairs

        name = os.fspath(given)
        rows = list(zip(*read_rated_pairs(given, a, b, rating, sheet=sheet), strict=True))
    else:
        rows = list(given) if isinstance(given, Iterable) else []
    if not rows:
        raise InputError(f"{name} must be a file, or rows of (a, b, rating).")
    for number, row in enumerate(rows, 1):
        if not (isinstance(row, list | tuple) and len(row) == 3 and _is_number(row[2])):
            raise InputError(f"{name}, pair {number}: give (a, b, rating), not {repr(row)[:40]}.")
        if any(isinstance(side, str) and not side.strip() for side in row[:2]):
            raise InputError(f"{name}, pair {number}: one side is empty. Fill or remove it.")
    lefts, rights, ratings = map(list, zip(*rows, strict=True))
    return _Pairs(name, lefts, rights, np.array(ratings, np.float64))


def _require_labels(pairs: _Pairs) -> _Pairs:
    if not evaluation.is_binary(pairs.ratings):
        raise InputError(
            f"{pairs.name} has ratings from {pairs.ratings.min():g} to {pairs.ratings.max():g}, "
            "and a threshold needs labels of 0 and 1. Leave the threshold out."
        )
    return pairs


def _values(figures: evaluation.Figures) -> dict[str, float | None]:
    return {name: estimate and estimate.value for name, estimate in figures.items()}


def _evaluate(
    scoring: Scoring, pairs: _Pairs, threshold: float | None, train: _Pairs | None
) -> Evaluation:
    scores, unknown = scoring.score_in_detail(pairs.lefts, pairs.rights)
    figures, notes = evaluation.correlations(scores, pairs.ratings), []
    if figures["pearson"] is None:
        equal = "rating" if pairs.ratings.min() == pairs.ratings.max() else "score"
        notes.append(f"Every {equal} is the same, so there is no correlation.")
    if evaluation.is_binary(pairs.ratings):
        if train:
            trained = scoring.score(train.lefts, train.rights)
            threshold = evaluation.best_threshold(trained, train.ratings)
        elif threshold is None:
            threshold = DEFAULT_THRESHOLD
            notes.append(
                f"The threshold is the default, {threshold}. Give --threshold, or "
                "--threshold-from with other labelled pairs."
            )
        figures |= evaluation.decisions(scores.round(12) >= threshold, pairs.ratings)
        if figures["precision"] is None:
            notes.append("No score reaches the threshold, so there is no precision.")
        if figures["recall"] is None:
            notes.append("No label is 1, so there is no recall.")
    counts = Counter(word for words in unknown for word in words)
    return Evaluation(
        scoring.measure.name,
        scoring.options,
        scores,
        pairs.ratings,
        coverage=unknown.count([]) / len(scores),
        unknown=[word for word, _ in counts.most_common()],
        intervals={name: (found.low, found.high) for name, found in figures.items() if found},
        notes=notes,
        threshold=None if threshold is None else float(threshold),
        **_values(figures),
    )
