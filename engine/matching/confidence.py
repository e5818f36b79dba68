"""The chance that a hit is the right answer, as a nested logit with a few fitted numbers.

One part says how likely it is that any candidate is right, and the other shares that out among
them. `tuning/confidence.py` fits the numbers in `confidence.tsv`.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.tables import Bools, Floats, Ints

MOST_CONFIDENCE = 0.99
"""Only a person's word counts as certain."""
NUMBERS = Path(__file__).with_name("confidence.tsv")

_TINY = 1e-9
_RIDGE = 0.01
_CROWD = 10
"""The score at this rank says what an item gets for nothing in particular."""


class Shortlist(NamedTuple):
    """By row and rank, the best first. A short row is filled with `ABSENT` answers."""

    answers: Ints
    sources: Ints
    """The item that was found. Examples are numbered after the items."""
    scores: Floats
    merits: Floats
    """The score, or less where either side lacks a field."""

    @property
    def arrays(self) -> list[Any]:
        return list(self)

    def taken(self, order: NDArray[Any]) -> Self:
        """Each row in this order."""
        return type(self)(*(np.take_along_axis(own, order, 1) for own in self.arrays))

    def pooled(self, values: Floats) -> Floats:
        """The sum for each answer, in the place where its row first has that answer."""
        keys = np.arange(len(values))[:, None] << 32 | self.answers + 1
        _, firsts, places = np.unique(keys.ravel(), return_index=True, return_inverse=True)
        totals = np.zeros(values.size)
        totals[firsts] = np.bincount(places, values.ravel())
        return totals.reshape(values.shape)


def chance(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def weighed(signs: Floats, weights: Floats) -> Floats:
    """A matrix product would round a row by how many others there are."""
    return np.asarray((signs * weights).sum(axis=-1))


def log_odds(chances: Floats, limit: float = 1e-4) -> Floats:
    kept = chances.clip(limit, 1 - limit)
    return np.asarray(np.log(kept / (1 - kept)))


def _curves(merits: Floats) -> Floats:
    """Rising functions of a score, which stretch its middle, its low end and its high end."""
    return np.stack([merits, np.log(merits + 0.02), -np.log(1.01 - merits)], axis=-1)


def _shares(weights: Floats, curves: Floats, is_listed: Bools) -> Floats:
    utilities = weighed(curves, weights)
    odds = np.exp(utilities - utilities[:, :1]) * is_listed
    return np.asarray(odds / odds.sum(axis=1, keepdims=True).clip(_TINY))


def _signs(shortlist: Shortlist, shares: Floats) -> Floats:
    """By row, what tells whether any candidate is right."""
    answers, merits = shortlist.answers, shortlist.merits
    best = merits[:, 0]
    rival = (merits * (answers != answers[:, :1])).max(axis=1)
    crowd = merits[:, :_CROWD][:, -1]
    leading = log_odds(shortlist.pooled(shares).max(axis=1), 0.01)
    return np.column_stack([np.ones(len(best)), _curves(best), best - rival, leading, crowd])


class Calibration(NamedTuple):
    sharing: Floats
    """The weights of `_curves`, by which candidates share a row's chance."""
    presence: Floats
    """The weights of `_signs`."""

    def confidences(self, shortlist: Shortlist) -> Floats:
        """An answer that a row has several times gets all of its confidence in the first place."""
        shares = _shares(self.sharing, _curves(shortlist.merits), shortlist.answers >= 0)
        present = chance(weighed(_signs(shortlist, shares), self.presence))
        return shortlist.pooled(shares) * present[:, None]

    def refitted(self, shortlist: Shortlist, is_right: Bools, trust: float) -> Self:
        """For rows whose right candidates are known. The present numbers count as `trust` rows."""
        is_listed, curves = shortlist.answers >= 0, _curves(shortlist.merits)
        is_found, has_any = is_right.any(axis=1), is_listed[:, 0]
        before, old = _shares(self.sharing, curves, is_listed), trust / (trust + len(is_right))

        def loss(weights: Floats) -> float:
            shares = _shares(weights, curves, is_listed)
            known = np.log((shares * is_right).sum(axis=1)[is_found] + _TINY).sum()
            return float(-(1 - old) * known - old * (before * np.log(shares + _TINY)).sum())

        sharing = _minimum(loss, self.sharing, least=0)
        expected = chance(_signs(shortlist, before) @ self.presence)
        signs = _signs(shortlist, _shares(sharing, curves, is_listed))
        outcomes = (1 - old) * is_found + old * expected
        return type(self)(sharing, logistic_fit(signs[has_any], outcomes[has_any], self.presence))


def logistic_fit(signs: Floats, outcomes: Floats, start: Floats) -> Floats:
    def loss(weights: Floats) -> float:
        sums = signs @ weights
        return float((np.logaddexp(0, sums) - outcomes * sums).sum())

    return _minimum(loss, start)


def _minimum(loss: Callable[[Floats], float], start: Floats, least: float | None = None) -> Floats:
    from scipy.optimize import minimize

    def penalised(weights: Floats) -> float:
        return loss(weights) + _RIDGE * float(((weights - start) ** 2).sum())

    bounds = [(least, None)] * len(start)
    return np.asarray(minimize(penalised, start, method="L-BFGS-B", bounds=bounds).x)


@cache
def fitted(name: str) -> Floats:
    rows = (line.split("\t") for line in NUMBERS.read_text().splitlines())
    return np.array(next(values for own, *values in rows if own == name), float)


def calibration_of(kind: str) -> Calibration:
    return Calibration(*(fitted(f"{kind} {part}") for part in Calibration._fields))
