import json
from pathlib import Path

import numpy as np
import pytest

from semkin.api import InputError
from semkin.engine.scoring.evaluation import Goal, best_threshold

CODED = """code,match_id,confidence,match_id_2
a,a,0.95,
b|c,c,0.9,
d,x,0.7,d
e,e,0.6,
,y,0.3,
f,,,
"""


def test_a_matched_table_is_graded_and_drawn(semkin):
    Path("coded.csv").write_text(CODED)

    def graded(*words):
        return json.loads(
            semkin("evaluate", "coded.csv", "--answers", "code", "--json", *words).out
        )

    found = graded("--plot", "curve.png")
    names = "coverage", "precision", "recall", "f1", "accuracy", "reciprocal_rank"
    assert [found[name] for name in names] == pytest.approx([5 / 6, 0.6, 0.6, 0.6, 0.5, 0.7])
    assert (found["sure"]["coverage"], found["sure"]["precision"]) == (2 / 6, 1)
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")
    assert graded("--threshold-for", "f1")["threshold"] == pytest.approx(0.45)
    assert graded("--threshold-for", "precision=0.9")["threshold"] == pytest.approx(0.8)
    assert "flatters" in graded("--threshold-for", "f1")["notes"][0]
    assert graded("--threshold", "0.65")["precision"] == 2 / 3
    assert "0.600" in semkin("evaluate", "coded.csv", "--answers", "code").out


def test_a_result_is_graded_by_a_list_of_answers(trades):
    found = trades.match(["plumber", "physician"], to="trades")
    assert trades.evaluate(found, answers=[{"T6", "T5"}, "T7"]).precision == 0.5
    assert trades.evaluate(found, answers=[np.array(["T5", "T6"]), frozenset(["T2"])]).recall == 1
    for answers in (None, {"plumber": "T6", "physician": "T2"}):
        with pytest.raises(InputError, match="each row's ids in order"):
            trades.evaluate(found, answers=answers)
    with pytest.raises(InputError, match="2 rows and 1 answers"):
        trades.evaluate(found, answers=["T6"])
    with pytest.raises(InputError, match="no column 'match_id'"):
        trades.evaluate([{"text": "plumber", "code": "T6"}], answers="code")


def test_a_threshold_suits_its_goal():
    scores, labels = np.arange(10) / 10, np.array([0, 0, 0, 0, 1, 1, 0, 0, 0, 1.0])
    found = [
        best_threshold(scores, labels, Goal.parse(g)) for g in ("accuracy", "F1", "precision=.5")
    ]
    assert found == pytest.approx([0.85, 0.35, 0.35])
    with pytest.raises(InputError, match=r"at most 0\.4"):
        best_threshold(scores[:-1], labels[:-1], Goal.parse("precision=0.9"))


def test_pairs_take_a_goal_too(trades):
    rows = [("car", "automobile", 1), ("coast", "shore", 0), ("noon", "string", 1)]
    assert trades.evaluate(rows, "lin", threshold_for="precision=1").recall == 0.5
    assert trades.evaluate(rows, "lin", threshold_from=rows, threshold_for="f1").recall == 1
