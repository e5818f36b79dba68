"""The command line's part: arguments in, and tables or JSON out."""

import csv
import json

import pytest

DISEASES = ("--collection", "diseases")

pytestmark = pytest.mark.usefixtures("local_clinic")


def test_search_prints_a_table_with_reasons_or_json(cli):
    printed = cli("search", "a fit and qwzx", *DISEASES, "-k", 1)
    assert "epilepsy" in printed.out
    assert "fit ~ focal seizure" in printed.out
    assert "qwzx" in printed.err
    found = json.loads(cli("search", "F:9", "F:10", *DISEASES, "--json", "--explain").out)
    assert found["settings"]["combine"] == "relevance"
    assert (found["hits"][0]["id"], len(found["hits"][0]["matches"])) == ("flu", 3)


def test_compare_repeats_a_hit(cli):
    found = json.loads(cli("search", "fever and wheeze", *DISEASES, "--json").out)
    hit, options = found["hits"][0], ("--ontology", "findings", "--set", "combine=relevance")
    again = cli(
        "compare", found["query"], json.dumps(hit["concepts"]), *options, *DISEASES, "--json"
    )
    assert json.loads(again.out)["score"] == pytest.approx(hit["score"])


def test_conditions_on_one_column_are_alternatives_and_on_two_must_both_hold(cli):
    where = ("--where", "id=flu", "--where", "id=mono", "--where", "cases>=100")
    found = json.loads(cli("search", "fever", *DISEASES, *where, "--json").out)
    assert [hit["id"] for hit in found["hits"]] == ["flu"]


def test_a_file_of_queries_gives_a_table_of_hits(cli, tmp_path):
    (path := tmp_path / "q.csv").write_text("id,text\nann,cough\nbob,qwzx\n")
    rows = list(csv.reader(cli("search", "--queries", path, *DISEASES, "-k", 1).out.splitlines()))
    assert [row[:3] for row in rows] == [
        ["query", "rank", "id"],
        ["ann", "1", "flu"],
        ["bob", "", ""],
    ]


def test_items_are_loaded_paired_and_removed(cli, tmp_path):
    (path := tmp_path / "more.csv").write_text("id,concept\ngrippe,F:9\ngrippe,F:10\n")
    loaded = cli("load", "collection", path, "--name", "diseases", "--append")
    assert loaded.out == "Loaded diseases: 6 items (1 added, 0 replaced).\n"
    [group] = json.loads(cli("duplicates", *DISEASES, "--threshold", 0.99, "--json").out)["groups"]
    assert (group["ids"], group["reason"]) == (["flu", "grippe"], "identical")
    assert "5 items are left" in cli("remove", "grippe", *DISEASES).out
    assert "No two items" in cli("duplicates", *DISEASES, "--threshold", 0.99).err


def test_annotate_and_nearest(cli):
    [found] = json.loads(cli("annotate", "no fits", "--ontology", "findings", "--json").out)
    assert (found["id"], found["start"], found["denied"]) == ("F:2", 3, True)
    assert "focal seizure" in cli("nearest", "F:2", "--ontology", "findings").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("search", "fever"), "--collection"),
        (("search", *DISEASES), "argument or with --file"),
        (("search", "fever", *DISEASES, "--where", "onset"), "column=value"),
        (("search", "--file", "missing.txt", *DISEASES), "missing.txt"),
        (("duplicates", *DISEASES, "--threshold", 0), "threshold"),
        (("load", "collection", "missing.csv"), "--name"),
    ],
)
def test_a_mistake_gets_one_line(cli, arguments, message):
    outcome = cli(*arguments)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err
