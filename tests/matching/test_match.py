import pickle

import pandas as pd
import pytest

from semkin.api import InputError, NotFoundError
from semkin.engine.matching import matcher
from semkin.engine.progress import reporting_to
from semkin.engine.scoring.batches import LONGEST_TEXT
from tests.matching.samples import EDGES, PRODUCTS, TRADES, firsts
from tests.samples import load

TITLES = ["Physician", "pipe fitter", "", "teacher at a school", None, "Physician"]


def test_each_row_gets_its_concepts_the_likeliest_first(trades):
    found = trades.match(TITLES, to="trades", k=3)
    assert firsts(found) == ["T2", "T6", None, "T9", None, "T2"]
    assert (found[0][0].label, found[0][0].why) == ("doctor", "physician ~ doctor")
    assert found.why[1:3] == ["one of its synonyms", "the row has no text"]
    assert "2 rows left unmatched for want of a text (rows 3, 5)" in found.notes[0]
    assert (found.summary["rows"], found.summary["unmatched"]) == (6, 2)
    assert found.summary["sure"] == sum(hits[0].confidence >= 0.9 for hits in found if hits)
    for hits in found:
        confidences = [hit.confidence for hit in hits]
        assert confidences == sorted(confidences, reverse=True)
        assert sum(confidences) <= 1
    for hit in found[3]:
        assert hit.score == pytest.approx(trades.compare(TITLES[3], hit.id, **found.settings).score)
        assert sum(match.share for match in hit.matches) == pytest.approx(hit.score)


def test_both_stores_agree(kin, trades, request):
    if kin.store.address.startswith("/"):
        request.getfixturevalue("wordnet_home")
    load(kin, "trades", EDGES, TRADES)
    kin.load_collection(items=["ward nurse", "plumber"], name="staff", ontology="trades")
    assert firsts(kin.match(["plumbers"], to="staff")) == ["2"]
    here, there = (own.match(TITLES, to="trades", k=3).as_dict() for own in (trades, kin))
    assert here == there


def test_a_rival_lowers_confidence_and_not_the_score(trades):
    [[alone]] = trades.match(["red kettle"], to=["red kettle, large", "garden hose"])
    [[paired]] = trades.match(["red kettle"], to=["red kettle, large", "red kettle, small"])
    assert paired.confidence < 0.6 < alone.confidence
    assert paired.score == pytest.approx(alone.score, abs=0.2)


def test_an_unsure_row_gets_a_broader_concept_or_nothing(trades):
    found = trades.match(
        ["nurse", "apprentice site sparky", "plumber"], "trades", min_confidence=0.9
    )
    assert firsts(found) == ["T1", None, "T6"]
    assert [found[0][0].broader, found[2][0].broader] == [True, False]
    assert found.why[0].startswith("broader: it may be ")
    assert found.why[1].startswith("unsure: the likeliest is ")
    assert found[0][0].score == pytest.approx(trades.compare("nurse", "T1", **found.settings).score)
    assert (found.summary["broader"], found.summary["unmatched"]) == (1, 1)


def test_under_and_where_keep_to_part_of_the_target(trades):
    assert firsts(trades.match(["school"], to="trades", under="T1")) == ["T4"]
    assert firsts(trades.match(["school"], to="trades", under=["builder", "T8"])) == ["T9"]
    assert firsts(trades.match(["drill"], to="products", where={"brand": "Zetatool"})) == ["zeta"]


def test_a_vote_gives_a_columns_value(trades):
    found = trades.match(
        ["charged two times", "where is my parcel"], to="tickets", vote="Team", k=5
    )
    assert firsts(found) == ["billing", "shipping"]
    assert {hit.id for hits in found for hit in hits} == {"billing", "shipping"}
    assert all(len(hits) == len({hit.id for hit in hits}) for hits in found)
    assert found.why[1].startswith("2 of the ")


def test_many_neighbours_outvote_one_that_is_as_near(trades):
    items = [{"text": "late parcel", "team": team} for team in ("a", "b", "b", "b")]
    [[first, second]] = trades.match(["parcel is late"], to=items, vote="team", k=2)
    assert (first.id, first.confidence) == ("b", pytest.approx(3 * second.confidence))


def test_one_to_one_gives_each_item_once_and_leaves_rows_over(trades):
    rows = ["blue garden hose", "garden hose", "hose", "violin lessons"]
    items = {"plain": "garden hose", "blue": "garden hose, blue, 20 m", "kettle": "kettle"}
    assert firsts(trades.match(rows, to=items))[:3].count("plain") > 1
    found = trades.match(rows, to=items, one_to_one=True)
    assert firsts(found) == ["blue", "plain", None, None]


def test_fields_are_compared_with_their_counterparts(trades):
    rows = [
        {"brand": "Zetatool", "title": "18V drill, cordless", "price": None},
        {"brand": None, "title": "18V drill, cordless", "price": "$92"},
        {"brand": None, "title": "18V drill, cordless", "price": "235,00 €"},
        {"brand": "Acmeco", "title": "garden hose", "price": None},
    ]
    for target in ("products", PRODUCTS, tuple(PRODUCTS), {item["id"]: item for item in PRODUCTS}):
        found = trades.match(rows, to=target, text=["title", "brand", "price"])
        assert firsts(found) == ["zeta", "acme", "zeta", "plain"]
        assert found[3][0].score == 1  # Neither the missing brand nor the price counts against it.
        assert found.why[0].endswith("brand the same")
        assert found.why[1].endswith("price close")
        assert sum(m.share for m in found[1][0].matches) == pytest.approx(found[1][0].score)
    assert firsts(trades.match(rows, to="products")) == firsts(found)


def test_a_word_in_the_wrong_field_is_no_match(trades):
    items = [{"from": "Paris", "until": "Rome"}, {"from": "Rome", "until": "Paris"}]
    rows = [{"a": "Rome", "b": "Paris"}]
    assert firsts(trades.match(rows, to=items, text=["a", "b"], to_text=["from", "until"])) == ["2"]
    assert firsts(trades.match(rows, to=items, text=["a", "b"], to_text=["until", "from"])) == ["1"]


def test_a_field_that_agrees_beats_one_that_is_empty(trades):
    items = [{"title": "kettle", "brand": brand} for brand in ("Zetatool", "", "Acmeco")]
    [hits] = trades.match(
        [{"title": "kettle", "brand": "Acmeco"}], items, 3, text=["title", "brand"]
    )
    assert [hit.id for hit in hits] == ["3", "2", "1"]


def test_a_frame_comes_back_with_its_own_index_and_types(trades):
    frame = pd.DataFrame({"title": ["plumber", None], "score": [3, 4]}, index=["x", "y"])
    back = trades.match(frame, to="trades").to_frame()
    assert list(back.columns[2:]) == [
        "match_id",
        "match_label",
        "semkin_score",
        "confidence",
        "why",
    ]
    pd.testing.assert_frame_equal(back[["title", "score"]], frame)
    assert back.loc["x", "match_id"] == "T6"
    assert back.loc["y", ["match_id", "confidence"]].isna().all()
    assert trades.match(frame[:0], to="trades").to_frame().shape == (0, 7)
    assert firsts(trades.match(["hose"], to=pd.DataFrame(PRODUCTS))) == ["plain"]


def test_partitions_change_nothing_and_report_progress(trades, monkeypatch):
    whole, heard = trades.match(TITLES, to="trades", one_to_one=True).as_dict(), []
    monkeypatch.setattr(matcher, "_PAIRS_A_PARTITION", 60)
    with reporting_to(lambda *step: heard.append(step)):
        assert trades.match(TITLES, to="trades", one_to_one=True).as_dict() == whole
    assert list(dict.fromkeys(heard)) == [("Matching", done, 6) for done in (0, 2, 4, 6)]


@pytest.mark.parametrize("to", ["trades", ["doctor", None, "school nurse", "school teacher"]])
def test_a_result_can_be_pickled(trades, to):
    found = trades.match(TITLES, to=to)
    assert pickle.loads(pickle.dumps(found)).as_dict(True) == found.as_dict(True)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (["a"], {"to": []}, "The target is empty"),
        (["a"], {"to": ["", " "]}, "The target is empty"),
        (["a"], {"to": "trade"}, "Did you mean 'trades'"),
        (["a"], {"to": "trades", "text": "title"}, "no column 'title'"),
        (["a"], {"to": "trades", "under": "T77"}, "no concept 'T77'"),
        (["a"], {"to": "trades", "vote": "team"}, "vote=... is for a collection"),
        (["a"], {"to": "tickets", "under": "T1"}, "is for a target that is an ontology"),
        (["a"], {"to": "tickets", "vote": "teams"}, "Did you mean 'team'"),
        (["a"], {"to": "tickets", "vote": "team", "one_to_one": True}, "not both"),
        (["a"], {"to": [{"x": "one two", "y": "three four"}]}, "Name it with to_text="),
        (["a"], {"to": "trades", "example": {"a": "T1"}}, "Did you mean 'examples'"),
        ("plumber", {"to": "trades"}, "put it in a list"),
    ],
)
def test_a_mistake_names_its_cause(trades, rows, options, message):
    with pytest.raises((InputError, NotFoundError), match=message):
        trades.match(rows, **options)


def test_a_series_keeps_its_index_and_may_hold_the_examples(trades):
    titles = pd.Series(["plumber", "sparky"], index=[1, 0])
    back = trades.match(titles, to="trades", examples=pd.Series({"sparky": "T7"})).to_frame()
    assert back["match_id"].to_dict() == {1: "T6", 0: "T7"}


def test_a_file_keeps_columns_of_one_name_and_says_why_a_row_was_not_read(trades, tmp_path):
    path = tmp_path / "staff.csv"
    path.write_text("title,note,note\nplumber,a,b\nnurse,a,b\nnurse, ward,c,d\n")
    first, _, last = trades.match(path, to="trades", text="title").to_records()
    assert (first["note"], first["note_3"], first["match_id"]) == ("a", "b", "T6")
    assert last["why"].startswith("more cells than columns")
    assert trades.match(["a " * LONGEST_TEXT], to="trades").why[0].endswith("0 characters")


def test_a_frame_is_never_taken_for_its_headings(trades):
    frame = pd.DataFrame({"title": ["kettle"]})
    with pytest.raises(InputError, match="one column of a data frame"):
        trades.search_many(frame, "products")
    with pytest.raises(InputError, match="one column of a data frame"):
        trades.score(frame, frame)
    with pytest.raises(InputError, match="one column of a data frame"):
        trades.matrix(frame)
    assert trades.search_many(frame["title"], "products")[0][0].id == "kettle"


def test_a_brand_alone_makes_no_sure_match(trades):
    shop = [
        {"name": "Electric kettle with a steel body", "brand": "Tefal"},
        {"name": "Garden hose on a reel", "brand": "Gardena"},
    ]
    rows = [{"name": "", "brand": "Tefal"}, {"name": "Garden hose on a reel", "brand": ""}]
    [[by_brand], [by_name]] = trades.match(rows, shop, text=["name", "brand"])
    assert by_brand.confidence < 0.8 < by_name.confidence


def test_an_example_finds_an_id_whose_leading_zero_a_spreadsheet_dropped(trades):
    shop = {"071": "electric kettle", "072": "garden hose"}
    [[hit]] = trades.match(["tea maker"], shop, examples={"tea maker": "71"})
    assert (hit.id, hit.confidence) == ("071", 1)
