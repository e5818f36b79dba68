"""`evaluate`: its statistics, in Python and on the command line."""

import json

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from semkin.engine.errors import InputError
from semkin.engine.scoring import evaluation
from tests.samples import THINGS, load

RATED = [("cook", "cook", 4), ("cook", "pilot", 3), ("cook", "dog", 3), ("pilot", "dog", 1)]
RATED += [("qwzx", "dog", 0)]
PATHS = [1, 1 / 3, 1 / 4, 1 / 4, 0]
LABELLED = [(a, b, int(rating >= 3)) for a, b, rating in RATED]
PATH = ("--ontology", "things", "--measure", "path")

columns = st.lists(st.tuples(st.integers(0, 8), st.integers(0, 5)), min_size=4).map(
    lambda rows: np.array(rows, float).T
)


@pytest.fixture
def things(local):
    load(local, "things", THINGS)
    return local


@pytest.fixture
def table(tmp_path, things):
    def write(rows, name="pairs.csv"):
        lines = [",".join(map(str, row)) for row in [("a", "b", "score"), *rows]]
        (tmp_path / name).write_text("\n".join(lines))
        return tmp_path / name

    return write


@given(columns)
def test_correlations_agree_with_scipy(columns):
    assume(np.ptp(columns, axis=1).all())
    found, pearson = evaluation.correlations(*columns), stats.pearsonr(*columns)
    expected = (pearson.statistic, *pearson.confidence_interval())
    assert found["pearson"] == pytest.approx(expected, abs=1e-5)
    value, low, high = found["spearman"]
    assert value == pytest.approx(stats.spearmanr(*columns).statistic)
    assert -1 <= low <= value <= high <= 1


@given(columns)
def test_the_best_threshold_is_the_most_accurate(columns):
    scores, labels = columns[0], columns[1] % 2
    best = max(((scores >= threshold) == labels).mean() for threshold in scores)
    found = evaluation.decisions(scores >= evaluation.best_threshold(scores, labels), labels)
    wilson = stats.binomtest(round(best * len(labels)), len(labels)).proportion_ci(method="wilson")
    assert found["accuracy"] == pytest.approx((best, *wilson), abs=1e-6)


def test_intervals_hold_the_truth_about_95_times_in_100():
    draw, held = np.random.default_rng(0), {"spearman": 0, "f1": 0}
    truths = {"spearman": 6 / np.pi * np.arcsin(0.25 * np.sqrt(2)), "f1": 0.75}
    for _ in range(1000):
        ratings = draw.normal(size=100)
        scores = ratings + draw.normal(size=100)
        found = evaluation.correlations(scores, ratings)
        found |= evaluation.decisions(scores > 0, (ratings > 0).astype(float))
        for name, truth in truths.items():
            held[name] += found[name].low <= truth <= found[name].high
    assert held == pytest.approx({"spearman": 950, "f1": 950}, abs=25)


def test_ratings_give_correlations_and_coverage(things):
    result = things.evaluate(iter(RATED), "path", ontology="things")
    ratings = [rating for _, _, rating in RATED]
    assert result.pearson == pytest.approx(stats.pearsonr(PATHS, ratings).statistic)
    assert result.spearman == pytest.approx(stats.spearmanr(PATHS, ratings).statistic)
    assert (result.pairs, result.coverage, result.unknown) == (5, 0.8, ["qwzx"])
    assert "accuracy" not in result.as_dict()


def test_labels_give_decisions_at_a_threshold(cli, table):
    result = json.loads(cli("evaluate", table(LABELLED), *PATH, "--threshold", 0.25, "--json").out)
    figures = [result[name] for name in ("pairs", "accuracy", "precision", "recall", "f1")]
    assert figures == pytest.approx([5, 4 / 5, 3 / 4, 1, 6 / 7])
    assert result["always_yes"]["accuracy"] == 3 / 5
    assert result["intervals"]["f1"][0] < 6 / 7 < result["intervals"]["f1"][1]


def test_a_threshold_comes_from_the_other_file_alone(cli, table):
    train = table([("cook", "cook", 1), ("cook", "pilot", 0)], "train.csv")
    result = json.loads(
        cli("evaluate", table(LABELLED), *PATH, "--threshold-from", train, "--json").out
    )
    assert (result["threshold"], result["recall"]) == pytest.approx((2 / 3, 1 / 3))


@pytest.mark.parametrize(
    "rows", [[("cook", "dog", 3)], [("x", "y", 0), ("z", "y", 0)], [("x", "y", 1), ("z", "y", 0)]]
)
def test_undefined_figures_are_null_and_explained(cli, table, tmp_path, rows):
    outcome = cli("evaluate", table(rows), *PATH, "--json", "--plot", tmp_path / "plot.svg")
    result = json.loads(outcome.out, parse_constant=pytest.fail)
    assert result["pearson"] is result["spearman"] is result.get("precision") is None
    assert "no correlation" in result["notes"][0]
    assert "none" in cli("evaluate", table(rows), *PATH).out


@pytest.mark.parametrize(("rows", "axis"), [(RATED * 5, "rating"), (LABELLED, "threshold")])
def test_several_measures_share_a_table_and_a_plot(cli, table, tmp_path, rows, axis):
    command = ("evaluate", table(rows), *PATH, "-m", "li, tfidf", "--set", "alpha=1")
    outcome = cli(*command, "--plot", tmp_path / "plot.svg")
    assert [line.split()[0] for line in outcome.out.splitlines()[2:5]] == ["path", "li", "tfidf"]
    assert "Unknown: qwzx" in outcome.err
    assert (tmp_path / "plot.svg").read_text().count(f"<!-- {axis} -->") == 3
    settings = [
        result["settings"] for result in json.loads(cli(*command, "--json").out)["measures"]
    ]
    assert [chosen.get("alpha") for chosen in settings] == [None, 1, None]


@pytest.mark.parametrize(
    ("rows", "more", "message"),
    [
        (RATED, ("--threshold", 0.5), "needs labels of 0 and 1"),
        (LABELLED, ("--threshold", "nan"), "must be a number"),
        (LABELLED, ("--threshold", 0.5, "--threshold-from", "x.csv"), "not both"),
        (LABELLED, ("--set", "alpha=1"), "path has no setting"),
        (LABELLED, ("--plot", "plot.gif"), "no kind of picture"),
    ],
)
def test_mistakes_get_one_line(cli, table, rows, more, message):
    outcome = cli("evaluate", table(rows), *PATH, *more)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


@pytest.mark.parametrize("rows", [[], 5, [("a", "b")], [("a", "b", "3")], [("a", "b", np.nan)]])
def test_malformed_rows_are_refused(things, rows):
    with pytest.raises(InputError, match="a, b, rating"):
        things.evaluate(rows, "path", ontology="things")
