import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from semkin.api.http.app import create_app
from semkin.loaders.tables.reader import open_table
from tests.matching.samples import PRODUCTS, rows_in, write

ADDED = ["match_id", "match_label", "score", "confidence", "why"]
STAFF = "no,title\n007,Physician\n2,\n,\n4,=plumber\n5,nurse, ward\n6,electrician\n"


def test_every_row_and_column_is_kept_in_order(semkin):
    Path("staff.csv").write_text(STAFF)
    done = semkin("match", "staff.csv", "--to", "trades")
    rows = rows_in(done.out)
    assert list(rows[0]) == ["no", "title", *ADDED]
    assert [row["no"] for row in rows] == ["007", "2", "", "4", "5", "6"]
    assert [row["match_id"] for row in rows] == ["T2", "", "", "T6", "", "T7"]
    assert (rows[3]["title"], rows[4]["title"]) == ("'=plumber", "nurse,ward")
    assert rows[4]["why"].startswith("more cells than columns")
    assert "2 rows left unmatched for want of a text (rows 3, 4)" in done.err
    assert done.err.splitlines()[-1].startswith("6 rows: ")
    assert done.err.endswith(" doubtful, 3 unmatched.\n")


@pytest.mark.parametrize("name", ["titles.txt", "titles.csv"])
def test_a_list_keeps_its_empty_lines(semkin, name):
    Path(name).write_text("title\n" * name.endswith("csv") + "plumber\n\ndoctor\n\n")
    rows = json.loads(semkin("match", name, "--to", "trades", "--json").out)
    assert [row["match_id"] for row in rows] == ["T6", None, "T2"]


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "jsonl", "tsv"])
def test_further_hits_go_side_by_side_in_any_format(semkin, ending):
    write("in.csv", [{"title": "nurse"}, {"title": "zzyzx"}])
    assert semkin("match", "in.csv", "--to", "trades", "-k", 2, "-o", f"out.{ending}").code == 0
    with open_table(f"out.{ending}", ["title"]) as table:
        assert table.columns == ["title", *ADDED, *(f"{name}_2" for name in ADDED)]
        first, second = (row.cells for row in table)
    assert {first[1], first[6]} == {"T3", "T4"}
    assert second[:2] == ["zzyzx", ""]


def test_a_second_file_is_a_target_and_is_not_stored(semkin, trades):
    before = trades.datasets()
    write("shop.csv", [{"sku": p["id"], "name": p["title"], "maker": p["brand"]} for p in PRODUCTS])
    write("ours.csv", [{"title": "drill 18V", "brand": b} for b in ("Zetatool", "Acmeco", "Acme")])
    ours, theirs = "--text title --text brand", "--to-text name --to-text maker"
    done = semkin(*f"match ours.csv --to shop.csv --one-to-one {ours} {theirs}".split())
    assert [row["match_id"] for row in rows_in(done.out)][:2] == ["zeta", "acme"]
    assert rows_in(done.out)[2]["match_id"] not in ("zeta", "acme")
    assert trades.datasets() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--to empty.csv", "The target empty.csv is empty"),
        ("--to lost.csv", "lost.csv"),
        ("--to jobs.obo", "jobs.obo is an ontology's file, and no table. Store it with `semkin"),
        ("--to twice.csv", "with --to-id, or give the target no column of ids."),
        ("--to trades --text job", "there is no column 'job'. The columns are: 'title'"),
        ("--to other.csv -o other.csv", "would be written over the input"),
        ("--to trades --to-id sku", "--to-id is for a target that is not stored"),
    ],
)
def test_a_mistake_is_told_before_any_row(semkin, words, message):
    write("in.csv", [{"title": "nurse"}])
    write("other.csv", [{"title": "nurse"}])
    Path("empty.csv").write_text("id,title\n")
    Path("twice.csv").write_text("id,title\n1,nurse\n1,carer\n")
    Path("jobs.obo").write_text("[Term]\nid: J:1\nname: nurse\n")
    done = semkin("match", "in.csv", *words.split())
    assert (done.code, done.out) == (2, "")
    assert message in done.err


def test_the_route_gives_the_facades_answer_and_opens_no_file(trades, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    client = TestClient(create_app(str(trades.store.folder), None, tmp_path), "http://localhost")
    for body in (
        {"rows": ["physician", None], "to": "trades", "k": 2},
        {"rows": [{"title": "drill", "price": 240}], "to": PRODUCTS, "text": ["title", "price"]},
        {"rows": ["sparky"], "to": "trades", "examples": [{"text": "sparky", "match_id": "T7"}]},
    ):
        assert client.post("/v1/match", json=body).json() == trades.match(**body).as_dict()
    write("shop.csv", PRODUCTS)
    for body, status in (
        ({"to": "shop.csv"}, 404),
        ({"rows": "shop.csv"}, 404),
        ({"examples": "shop.csv"}, 422),
        ({"rows": ["a"] * 200, "k": 1000}, 413),
    ):
        response = client.post("/v1/match", json={"rows": ["drill"], "to": "trades"} | body)
        assert response.status_code == status


def test_duplicates_says_when_it_shows_only_some_groups(semkin, trades):
    texts = ["late parcel", "late parcel", "wrong invoice", "wrong invoice"]
    trades.load_collection(items=texts, name="twice")
    try:
        done = semkin("duplicates", "--collection", "twice", "-k", 1)
    finally:
        trades.drop("twice")
    assert done.err == "Note: There are 2 groups in all.\n"


def test_a_target_may_be_a_json_list_and_its_notes_name_options_that_reach_it(semkin):
    write("in.csv", [{"title": "café crème"}])
    Path("menu.json").write_text('["green tea", "café crème"]')
    assert rows_in(semkin("match", "in.csv", "--to", "menu.json").out)[0]["match_id"] == "2"
    Path("menu.csv").write_text("id,title\n1,café crème\n2,thé vert\n", "cp1252")
    assert (
        "`semkin load collection --encoding`" in semkin("match", "in.csv", "--to", "menu.csv").err
    )
