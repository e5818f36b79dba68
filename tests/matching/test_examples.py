import re
from itertools import pairwise
from pathlib import Path

import pytest

from semkin.api import InputError
from tests.matching.samples import firsts, rows_in, write

TITLES = ["school sparky", "nurse", "doctor of philosophy", "physician", "senior school sparky"]


@pytest.fixture
def again(semkin):
    """Match, edit the output by row, and match again with it."""
    write("in.csv", [{"title": title} for title in TITLES])
    rows = rows_in(semkin("match", "in.csv", "--to", "trades").out)

    def run(edits):
        nonlocal rows
        write("checked.csv", [row | edits.get(at, {}) for at, row in enumerate(rows)])
        done = semkin("match", "in.csv", "--to", "trades", "--examples", "checked.csv")
        before, rows = rows, rows_in(done.out)
        return before, rows, done.err

    return run


def test_an_uncorrected_guess_is_no_confirmation(again):
    before, after, notes = again({})
    assert after == before
    assert "no row is used, as all are still guesses" in notes


@pytest.mark.parametrize(
    "edit",
    [
        {"match_id": "T7"},
        {"match_label": "Electrician"},
        {"match_id": "T7", "match_label": "electrician"},
        {"match_id": "electrician"},
        {"match_id": "T7", "match_label": "", "score": "", "confidence": ""},
    ],
)
def test_a_correction_is_obeyed_and_names_like_rows(again, edit):
    before, after, notes = again({0: edit})
    assert "T7" not in (before[0]["match_id"], before[4]["match_id"])
    assert [after[0]["match_id"], float(after[0]["confidence"])] == ["T7", 1]
    assert [after[4]["match_id"], after[4]["why"]] == ["T7", 'like the example "school sparky"']
    assert float(after[4]["confidence"]) < 1
    assert "1 of 5 rows are examples." in notes


def test_rejections_and_confirmations_last_through_the_next_round(again):
    before, after, _ = again({1: {"confidence": "1"}, 2: {"match_id": ""}})
    assert (after[1]["match_id"], after[1]["why"]) == (before[1]["match_id"], "as in the examples")
    assert (after[2]["match_id"], after[2]["why"]) == ("", "no match, as in the examples")
    assert again({})[1] == after


def test_an_unknown_id_costs_only_its_row(again, trades):
    _, after, notes = again({0: {"match_id": "T7"}, 1: {"match_id": "T77"}})
    assert after[0]["match_id"] == "T7"
    assert "the target has no 'T77' (row 3)" in notes
    with pytest.raises(InputError, match="no 'T77'"):
        trades.match(["nurse"], to="trades", examples={"nurse": "T77"})


def test_an_example_that_cannot_be_used_is_named(semkin):
    write("in.csv", [{"title": "sparky"}])
    Path("checked.csv").write_text(
        "title,match_id,confidence\nsparky,T7,1\nnurse, ward,T3,1\n,T2,1\n"
    )
    done = semkin("match", "in.csv", "--to", "trades", "--examples", "checked.csv")
    assert rows_in(done.out)[0]["match_id"] == "T7"
    told = " ".join(done.err.split())
    assert re.search(r"checked.csv: 1 row left out with more cells .*? \(row 3\)", told)
    assert "checked.csv: 1 row left out for want of a text (row 4)" in told


def test_an_example_is_obeyed_however_its_accents_are_encoded(trades):
    [[hit]] = trades.match(["caf\u00e9 medic"], to="trades", examples={"cafe\u0301 medic": "T2"})
    assert (hit.id, hit.confidence) == ("T2", 1)
    assert "no row has a text" in trades.match(["a"], to="trades", examples={"": "T2"}).notes[-1]


def test_a_row_past_the_limit_costs_only_itself(trades):
    found = trades.match(["doctor " * 800_000, "doctor"], to="trades")
    assert firsts(found) == [None, "T2"]
    assert "1 row left unmatched with over 5,000,000 characters" in found.notes[0]


def test_an_example_from_python_has_a_cell_for_each_text_and_an_id(trades):
    for row in (("nurse", "ward", "T3"), ("nurse",)):
        with pytest.raises(InputError, match="row 2: give 'text', 'match_id'"):
            trades.match(["nurse"], to="trades", examples=[("sparky", "T7"), row])
    rows, examples = [{"a": "sparky", "b": "night"}], {("sparky", "night"): "T7"}
    assert trades.match(rows, to="trades", text=["a", "b"], examples=examples)[0][0].confidence == 1


def test_an_example_takes_its_item_from_the_other_rows(trades):
    rows, items = ["garden hose", "lawn tube"], {"a": "garden hose", "b": "garden hose reel"}
    found = trades.match(rows, to=items, one_to_one=True, examples={"Lawn  tube": "a"})
    assert firsts(found) == ["b", "a"]


def test_an_example_may_bring_a_new_value_to_a_vote(trades):
    examples = [("reset my password", "accounts")]
    found = trades.match(["password reset"], to="tickets", vote="team", examples=examples)
    assert firsts(found) == ["accounts"]
    assert "no item has 'accounts'" in found.notes[-1]


def test_confidence_follows_what_was_confirmed_and_not_corrections_alone(trades):
    things = "kettle violin ladder pillow candle hammer wallet carpet helmet bucket mirror saddle"
    things += " anchor basket camera drum fork glove jacket lamp magnet needle oven piano"
    *known, last = things.split()
    items = {thing: f"{thing} deluxe edition" for thing in things.split()}

    def confidence(examples):
        found = trades.match([f"zorbly vexil {last}"], to=items, examples=examples)
        return found[0][0].confidence

    usual = confidence(None)
    assert confidence({f"{thing} quux{thing[::-1]}": thing for thing in known}) > usual + 0.05
    wrong = {f"{a} quux{a[::-1]}": b for a, b in pairwise(known)}
    assert confidence(wrong) == pytest.approx(usual, abs=0.02)


def test_the_examples_text_is_never_guessed_among_several_columns(trades):
    rows, example = [{"title": "sparky"}], {"job": "sparky", "match_id": "T7"}
    assert trades.match(rows, to="trades", examples=[example])[0][0].id == "T7"
    with pytest.raises(InputError, match="no column 'title'"):
        trades.match(rows, to="trades", examples=[{"person": "Di"} | example])
