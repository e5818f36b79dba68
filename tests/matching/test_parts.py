from itertools import product
from math import isnan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.matching import assignment
from semkin.engine.matching.assignment import WORTH_ALONE, assigned, contested
from semkin.engine.matching.confidence import Shortlist, calibration_of
from semkin.engine.matching.fields import amount_in

SEEDS = st.integers(0, 10_000)


def matchings(answers):
    """Each way to give rows a rank, or -1, with no answer used twice."""
    for ranks in product(range(-1, answers.shape[1]), repeat=len(answers)):
        used = [answers[row, rank] for row, rank in enumerate(ranks) if rank >= 0]
        if len(set(used)) == len(used):
            yield ranks


@given(SEEDS, st.sampled_from([1, 2000]))
def test_the_assignment_is_the_best_of_all(seed, size):
    random = np.random.default_rng(seed)
    answers = np.array([random.permutation(7)[:2] for _ in range(5)])
    chances = random.random((5, 2)) ** 4

    def worth(ranks):
        return sum(chances[row, r] if r >= 0 else WORTH_ALONE for row, r in enumerate(ranks))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(assignment, "_ROWS_A_PROBLEM", size)
        found = tuple(assigned(answers, chances))
    assert found in matchings(answers)
    assert worth(found) == pytest.approx(max(map(worth, matchings(answers))), abs=1e-3)


@given(SEEDS)
def test_contested_chances_are_exact_where_rivals_form_no_loop(seed):
    answers = np.array([[0, 1], [1, 2], [1, 3], [3, 4]])
    alone = np.random.default_rng(seed).dirichlet([2, 2, 2], 4)  # The last is for no answer.
    exact = np.zeros(alone.shape)
    for ranks in matchings(answers):
        exact[range(4), ranks] += alone[range(4), ranks].prod()
    expected = exact[:, :2] / exact[0].sum()
    assert contested(answers, alone[:, :2]) == pytest.approx(expected, abs=1e-6)


@given(
    st.lists(st.floats(0.01, 1), min_size=2, max_size=10), st.sampled_from(["items", "concepts"])
)
def test_confidences_follow_scores_and_add_up_to_at_most_one(scores, kind):
    merits, answers = np.array([sorted(scores, reverse=True)]), np.arange(len(scores))[None]
    [found] = calibration_of(kind).confidences(Shortlist(answers, answers, merits, merits))
    assert (np.diff(found) <= 1e-12).all()
    assert 0 <= found.sum() <= 1


@pytest.mark.parametrize(
    ("cell", "amount"),
    [
        *[("1299", 1299), ("$1,299.00", 1299), ("1.299,50 €", 1299.5), ("1,299", 1299)],
        *[("1 299,5", 1299.5), ("EUR 12,5", 12.5), ("0.125", 0.125), ("0,125", 0.125)],
        *[("1.299", 1.299), ("-3", -3), ("1,200,000", 1.2e6), ("1.200.000", 1.2e6)],
        *[("1.55E+01", 15.5), ("１５．５", 15.5), ("−2", -2)],
    ],
)
def test_amounts_are_read_as_people_write_them(cell, amount):
    assert amount_in(cell) == amount


@pytest.mark.parametrize(
    "cell", ["", "007", "4006381333931", "18V", "2024-01-31", "ABC 123", "1.2.3"]
)
def test_a_code_is_no_amount(cell):
    assert isnan(amount_in(cell))


@given(st.integers(0, 10**8), st.sampled_from(["${:,.2f}", "{:.2f}", "{:,.2f} USD"]))
def test_any_price_reads_back(cents, form):
    assert amount_in(form.format(cents / 100)) == cents / 100
