"""One to one: rows compete for answers, and a row may be left with none."""

import numpy as np

from semkin.engine.arrays.tables import ABSENT, Floats, Ints, Longs
from semkin.engine.matching.confidence import chance, log_odds

WORTH_ALONE = 0.02
"""A row is left unmatched before it is given an answer that is less likely than this."""
_USUAL_SHARE, _PRIOR_ROWS = 0.7, 20
"""Confidence is fitted where about this share of rows has a partner, which counts as so many."""
_ROUNDS = 40
_ROWS_A_PROBLEM = 2000
_TINY = 1e-9


def contested(answers: Ints, confidences: Floats, size: int | None = None) -> Floats:
    """Each pair's chance once no two rows may have one answer, from its chance for the row alone.

    This is belief propagation over partial matchings, after Williams and Lau (2014). Given the
    target's `size`, it also learns from the table how usual it is for a row to have a partner.
    """
    rows, ranks = np.nonzero(confidences > _TINY)
    own, found = answers[rows, ranks], np.zeros(confidences.shape)
    alone = confidences[rows, ranks] / (1 - confidences.sum(axis=1)).clip(1e-4)[rows]
    is_free, odds, asking = np.ones(len(rows)), alone, int(confidences.any(axis=1).sum())
    chances = np.zeros(len(rows))
    for _ in range(_ROUNDS):
        hopes = odds * is_free
        totals = 1 + np.bincount(rows, hopes)[rows]
        chances, claims = hopes / totals, odds / (totals - hopes)
        is_free = 1 / (1 + np.bincount(own, claims)[own] - claims)
        if size is not None:
            odds = alone * _readiness(min(chances.sum(), size), asking, size)
    found[rows, ranks] = chances
    return found


def _readiness(pairs: float, rows: int, size: int) -> float:
    """The odds of one more pair, beside the usual. They rise with the share of rows that have a
    partner, and as fewer items are left to choose from."""
    share = (pairs + _PRIOR_ROWS * _USUAL_SHARE) / (rows + _PRIOR_ROWS)
    crowding = (size + _PRIOR_ROWS) / (size - pairs + _PRIOR_ROWS)
    return share / (1 - share) * (1 - _USUAL_SHARE) / _USUAL_SHARE * crowding


def contest_signs(alone: Floats, together: Floats) -> Floats:
    """What the confidence of an assigned pair is fitted on."""
    return np.column_stack([np.ones(len(alone)), log_odds(together), log_odds(alone)])


def assigned_confidence(alone: Floats, together: Floats, weights: Floats) -> Floats:
    return chance(contest_signs(alone, together) @ weights)


def assigned(answers: Ints, chances: Floats) -> Longs:
    """By row, the rank of its answer or `ABSENT`, so that the most are likely to be right."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    found = np.full(len(answers), ABSENT, np.int64)
    rows, ranks = np.nonzero(chances > WORTH_ALONE)
    if not len(rows):
        return found
    own = np.unique(answers[rows, ranks], return_inverse=True)[1]
    size = len(answers) + own.max() + 1
    graph = coo_array((np.ones(len(rows)), (rows, len(answers) + own)), (size, size))
    groups = connected_components(graph, directed=False)[1][: len(answers)]
    # The solver's time grows with the square of the rows, so it gets a few groups at a time.
    problems = (np.bincount(groups).cumsum() // _ROWS_A_PROBLEM)[groups[rows]]
    order = np.argsort(problems, kind="stable")
    for pairs in np.split(order, np.flatnonzero(np.diff(problems[order])) + 1):
        kept = pairs[_solved(rows[pairs], own[pairs], chances[rows[pairs], ranks[pairs]])]
        found[rows[kept]] = ranks[kept]
    return found


def _solved(rows: Longs, answers: Longs, chances: Floats) -> Longs:
    """The places of the pairs that are chosen. Each row has a column of its own to stay alone."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, answers = (np.unique(side, return_inverse=True)[1] for side in (rows, answers))
    each = np.arange(rows.max() + 1)
    # Whole numbers, as the solver can loop for ever on costs that differ only by rounding.
    costs = np.rint(1e4 * (2 - np.append(chances, np.full(len(each), WORTH_ALONE))))
    cells = np.append(rows, each), np.append(answers, answers.max() + 1 + each)
    graph = csr_array((costs, tuple(side.astype(np.int32) for side in cells)))
    return np.flatnonzero(min_weight_full_bipartite_matching(graph)[1][rows] == answers)
