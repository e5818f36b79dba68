"""How well scores agree with people's ratings, and how sure each figure is."""

import math
import re
from typing import NamedTuple, Self

import numpy as np

from semkin.engine.arrays.tables import Bools, Floats
from semkin.engine.errors import InputError
from semkin.engine.messages import Option

_Z = 1.959964
"""Intervals hold the true value 95 times in 100."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


Figures = dict[str, Estimate | None]
"""None where a figure is undefined, such as the correlation of scores that are all equal."""


def is_binary(ratings: Floats) -> bool:
    return bool(((ratings == 0) | (ratings == 1)).all())


def ranks_of(values: Floats) -> Floats:
    """Equal values share the mean of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (counts.cumsum() - (counts - 1) / 2)[places]
    return ranks


def correlations(scores: Floats, ratings: Floats) -> Figures:
    """Intervals are Fisher's, with Bonett and Wright's variance for Spearman's."""
    # Scores that differ only by rounding are ties.
    scores = scores.round(12)
    if scores.min() == scores.max() or ratings.min() == ratings.max():
        return {"pearson": None, "spearman": None}
    pearson = float(np.corrcoef(scores, ratings / np.abs(ratings).max())[0, 1])
    spearman = float(np.corrcoef(ranks_of(scores), ranks_of(ratings))[0, 1])
    return {
        "pearson": _fisher(pearson, 1, len(scores)),
        "spearman": _fisher(spearman, 1 + spearman**2 / 2, len(scores)),
    }


def _fisher(correlation: float, variance: float, pairs: int) -> Estimate:
    if pairs <= 3:
        return Estimate(correlation, -1.0, 1.0)
    spread = math.tanh(_Z * math.sqrt(variance / (pairs - 3)))
    low, high = ((correlation + s) / (1 + correlation * s) for s in (-spread, spread))
    return Estimate(correlation, low, high)


def decisions(answers: Bools, labels: Floats) -> Figures:
    """Accuracy, precision, recall and F1 of yes-or-no answers, with Wilson's intervals."""
    truths = labels == 1
    hits = int((answers & truths).sum())
    # F1 is no proportion, but it is 2J / (1 + J) of this one, which carries the interval over.
    overlap = proportion(hits, int((answers | truths).sum()))
    return {
        "accuracy": proportion(int((answers == truths).sum()), len(labels)),
        "precision": proportion(hits, int(answers.sum())),
        "recall": proportion(hits, int(truths.sum())),
        "f1": overlap and Estimate(*(2 * share / (1 + share) for share in overlap)),
    }


def proportion(successes: int, trials: int) -> Estimate | None:
    """With Wilson's interval."""
    if not trials:
        return None
    share, widened = successes / trials, trials + _Z**2
    middle = (successes + _Z**2 / 2) / widened
    spread = _Z * math.sqrt(successes * (1 - share) + _Z**2 / 4) / widened
    return Estimate(share, max(0, min(share, middle - spread)), min(1, max(share, middle + spread)))


class Curve(NamedTuple):
    """The figures for answering yes at or above each distinct score, lowest first."""

    thresholds: Floats
    accuracy: Floats
    precision: Floats
    recall: Floats


def curve_of(scores: Floats, labels: Floats) -> Curve:
    thresholds, places = np.unique(scores.round(12), return_inverse=True)
    yeses, hits = (np.bincount(places, w)[::-1].cumsum()[::-1] for w in (None, labels))
    right = hits + (len(labels) - labels.sum()) - (yeses - hits)
    return Curve(thresholds, right / len(labels), hits / yeses, hits / max(1, labels.sum()))


class Goal(NamedTuple):
    """What a threshold is chosen for: the best accuracy or F1, or the most rows at a precision."""

    figure: str = "accuracy"
    least: float = 0

    @classmethod
    def parse(cls, given: object) -> Self:
        text = "".join(str(given).lower().split())
        if text in ("accuracy", "f1"):
            return cls(text)
        if wanted := re.fullmatch(r"precision=(0?\.\d+|1(\.0*)?)", text):
            return cls("precision", float(wanted[1]))
        fix = f" must be accuracy, f1 or the like of precision=0.95, not {text[:40]!r}."
        raise InputError(Option("threshold_for"), fix)


_ACCURACY = Goal()


def best_threshold(
    scores: Floats,
    labels: Floats,
    goal: Goal = _ACCURACY,
    wanted: int | None = None,
) -> float:
    """Half-way through the best gap between scores. `wanted` counts the 1s, unscored ones too."""
    curve = curve_of(scores, labels)
    if goal.figure == "precision":
        if not (curve.precision >= goal.least).any():
            raise InputError(
                f"No threshold gives a precision of {goal.least:g}. Ask for at most "
                f"{math.floor(100 * curve.precision.max()) / 100:g}."
            )
        merits = curve.recall * (curve.precision >= goal.least) + 1e-9 * curve.precision
    elif goal.figure == "f1":
        recall = curve.recall * labels.sum() / (wanted or labels.sum())
        merits = curve.precision * recall / (curve.precision + recall).clip(1e-12)
    else:
        merits = curve.accuracy
    best = int(merits.argmax())
    return float(curve.thresholds[best - 1 : best + 1].mean()) if best else 0.0
