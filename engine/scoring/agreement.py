"""How well a measure agrees with people's ratings of pairs."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import field
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Floats
from semkin.engine.data.inputs import is_blank
from semkin.engine.data.records import UNLISTED, Record, lazy, record
from semkin.engine.errors import InputError
from semkin.engine.messages import Message, Option
from semkin.engine.scoring import evaluation
from semkin.engine.scoring.bound import BoundMeasure, Given, Keywords
from semkin.engine.scoring.measure import Measure

DEFAULT_THRESHOLD = 0.5
FLATTERING = Message(
    "The threshold is judged on the rows that chose it, which flatters it. Give others with ",
    Option("threshold_from"),
    ".",
)
_MOST_UNKNOWN = 100


class RatedPairs(NamedTuple):
    name: str
    lefts: list[Given]
    rights: list[Given]
    ratings: Floats
    notes: list[str]


@record(frozen=True, eq=False, repr=False)
class Evaluation(Record):
    """One measure on one set of pairs. A figure that is undefined is None, and `notes` says why."""

    measure: str
    settings: Keywords
    scores: Floats = field(metadata=UNLISTED)
    ratings: Floats = field(metadata=UNLISTED)
    pairs: int = lazy(lambda self: len(self.scores))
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
    always_yes: dict[str, float | None] | None = None
    """For 0/1 labels, the figures of answering yes to every pair."""

    @property
    def figures(self) -> dict[str, float | None]:
        names = ["pearson", "spearman"]
        names += [] if self.threshold is None else ["accuracy", "precision", "recall", "f1"]
        return {name: getattr(self, name) for name in names}

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        return super().as_dict() | self.figures | {"unknown": self.unknown[:_MOST_UNKNOWN]}

    def __repr__(self) -> str:
        shown = (f"{name}={v:.3f}" for name, v in self.figures.items() if v is not None)
        return f"Evaluation({', '.join([f'measure={self.measure!r}, pairs={self.pairs}', *shown])})"


def options_for(
    measure: Measure, measures: list[Measure], options: dict[str, Any]
) -> dict[str, Any]:
    """Less the options that are meant for another of the measures."""

    def own(measure: Measure) -> set[str]:
        live = {"snippets_from"} if measure.needs == "corpus" else set()
        model = {"model"} if measure.takes_model else set()
        return live | model | {setting.name for setting in measure.settings}

    others = set().union(*map(own, measures)) - own(measure)
    return {name: value for name, value in options.items() if name not in others}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.number | np.bool_) and math.isfinite(value)


def rated_pairs(name: str, rows: Sequence[Any]) -> RatedPairs:
    if not rows:
        raise InputError(f"{name} must be a file, or rows of (a, b, rating).")
    whole, blank = [], []
    for number, row in enumerate(rows, 1):
        is_triple = isinstance(row, list | tuple) and len(row) == 3
        if is_triple and any(map(is_blank, row)):
            blank.append(number)
        elif is_triple and _is_number(row[2]):
            whole.append(row)
        else:
            raise InputError(f"{name}, pair {number}: give (a, b, rating), not {repr(row)[:40]}.")
    if not whole:
        raise InputError(f"{name}: every row has an empty cell. Give rows of (a, b, rating).")
    notes = [
        f"{name}: {len(blank):,} of {len(rows):,} rows are skipped for an empty side or rating. "
        f"The first is row {first:,}."
        for first in blank[:1]
    ]
    lefts, rights, ratings = map(list, zip(*whole, strict=True))
    return RatedPairs(name, lefts, rights, np.array(ratings, np.float64), notes)


def goal_of(
    threshold: float | None, threshold_from: object, threshold_for: str | None, usual: str
) -> evaluation.Goal:
    """Check the ways to set a threshold, and say what one is to be chosen for."""
    if threshold is not None and (threshold_from is not None or threshold_for):
        other = Option("threshold_for" if threshold_for else "threshold_from")
        raise InputError("Give ", Option("threshold"), " or ", other, ", not both.")
    if threshold is not None and not _is_number(threshold):
        raise InputError(f"The threshold must be a number, not {repr(threshold)[:40]}.")
    return evaluation.Goal.parse(threshold_for or usual)


def check_threshold(pairs: RatedPairs, threshold: float | None, train: RatedPairs | None) -> None:
    if threshold is not None or train is not None:
        _require_labels(pairs)
    if train is not None:
        _require_labels(train)
        if train.ratings.min() == train.ratings.max():
            raise InputError(f"{train.name} needs both labels, 0 and 1, to give a threshold.")


def _require_labels(pairs: RatedPairs) -> None:
    if not evaluation.is_binary(pairs.ratings):
        raise InputError(
            f"{pairs.name} has ratings from {pairs.ratings.min():g} to {pairs.ratings.max():g}, "
            "and a threshold needs labels of 0 and 1. Leave the threshold out."
        )


def _values(figures: evaluation.Figures) -> dict[str, float | None]:
    return {name: estimate and estimate.value for name, estimate in figures.items()}


def evaluation_of(
    scoring: BoundMeasure,
    pairs: RatedPairs,
    threshold: float | None,
    train: RatedPairs | None,
    goal: evaluation.Goal,
) -> Evaluation:
    scores, unknown = scoring.score_in_detail(pairs.lefts, pairs.rights)
    figures = evaluation.correlations(scores, pairs.ratings)
    notes = pairs.notes + ([FLATTERING] if train is pairs else train.notes if train else [])
    always_yes = None
    if figures["pearson"] is None:
        equal = "rating" if pairs.ratings.min() == pairs.ratings.max() else "score"
        notes.append(f"Every {equal} is the same, so there is no correlation.")
    if evaluation.is_binary(pairs.ratings):
        if train:
            trained = scores if train is pairs else scoring.score(train.lefts, train.rights)
            threshold = evaluation.best_threshold(trained, train.ratings, goal)
        elif threshold is None:
            threshold = DEFAULT_THRESHOLD
            notes.append(
                Message(
                    f"The threshold is the default, {threshold}. Give ",
                    Option("threshold"),
                    ", or ",
                    Option("threshold_from"),
                    " with other labelled pairs.",
                )
            )
        figures |= evaluation.decisions(scores.round(12) >= threshold, pairs.ratings)
        always_yes = _values(evaluation.decisions(np.ones(len(scores), np.bool_), pairs.ratings))
        if figures["precision"] is None:
            notes.append("No score reaches the threshold, so there is no precision.")
        if figures["recall"] is None:
            notes.append("No label is 1, so there is no recall.")
    counts = Counter(word for words in unknown for word in words)
    return Evaluation(
        scoring.measure.name,
        dict(scoring.options),
        scores,
        pairs.ratings,
        coverage=unknown.count([]) / len(scores),
        unknown=[word for word, _ in counts.most_common()],
        intervals={name: (found.low, found.high) for name, found in figures.items() if found},
        notes=notes,
        threshold=None if threshold is None else float(threshold),
        always_yes=always_yes,
        **_values(figures),
    )
