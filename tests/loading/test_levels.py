"""Level columns, codes, lists of children, and ids that a spreadsheet has rewritten."""

import json

import pytest

from semkin.engine.errors import InputError

FOODS = "food,fruit,pear\nfood,fruit,plum\nfood,bread,rye\n"
EDGES = ["bread>food", "fruit>food", "pear>fruit", "plum>fruit", "rye>bread"]
CODED = "10,food,11,fruit,111,pear\n10,food,11,fruit,112,plum\n10,food,12,bread,121,rye\n"
STAIRS = "1-0,,,food\n,1-1,,fruit\n,,1-11,pear\n,,1-12,plum\n,1-2,,bread\n,,1-21,rye\n"
TREE_NUMBERS = "Sport;S1\nBall;S1.1\nPolo;S1.1.1\nRiding;S1.2\nPolo;S1.2.1\n"


def mirrored(content):
    return "".join(",".join(line.split(",")[::-1]) + "\n" for line in content.splitlines())


@pytest.mark.parametrize("turn", [str, mirrored])
@pytest.mark.parametrize(
    "header", ["Category,Subcategory,Item", "Level 1,Level 2,Product", "Aisle,Sub-aisle,Skill"]
)
def test_every_level_is_read(load, header, turn):
    loaded = load("a.csv", turn(f"{header}\n{FOODS}"))
    assert (loaded.labelled, loaded.notes) == (EDGES, "")


def test_a_level_with_an_unknown_heading_is_a_doubt(local, write):
    report = local.load_ontology(
        write("a.csv", "Category,Subcategory,Grub\n" + FOODS), dry_run=True
    )
    assert report["concepts"] == 6
    assert "'Grub' is taken for a level. If it is none, give levels=" in report["notes"][0]


@pytest.mark.parametrize("heading", ["Notes", "Shelf life"])
def test_a_column_that_is_no_level_is_named(load, heading):
    cells = ["ripe", "soft", "dark"] if heading == "Notes" else ["short", "long", "short"]
    rows = [
        f"food,{kind},{cell}" for kind, cell in zip(["fruit", "fruit", "bread"], cells, strict=True)
    ]
    loaded = load("a.csv", "\n".join([f"Category,Subcategory,{heading}", *rows]))
    assert loaded.labelled == EDGES[:2]
    assert f"not used: {heading!r}. To use a column, name it with levels=" in loaded.notes


@pytest.mark.parametrize("turn", [str, mirrored])
@pytest.mark.parametrize(
    "header",
    [
        "Segment,Segment Name,Family,Family Name,Class,Class Name",
        "Realm Code,Realm Title,Branch Code,Branch Title,Twig Code,Twig Title",
        "L1 ID,L1 Name,L2 ID,L2 Name,L3 ID,L3 Name",
        "category_id,category,subcategory_id,subcategory,item_id,item_description",
    ],
)
def test_a_level_has_a_code_and_a_name(load, header, turn):
    loaded = load("a.csv", turn(f"{header}\n{CODED}"))
    assert (loaded.labelled, loaded.notes) == (EDGES, "")
    assert loaded.edges == {"11>10", "12>10", "111>11", "112>11", "121>12"}


def test_a_chosen_level_brings_its_code(load):
    content = "A,A name,B,B name,C,C name\n" + CODED
    assert load("a.csv", content, levels=["A name", "B", "C"]).edges >= {"11>10", "121>12"}


def test_codes_that_start_again_are_joined_to_their_parents(load):
    content = "Group ID,Group,Class ID,Class\n1,fruit,1,pear\n1,fruit,2,plum\n2,bread,1,rye\n"
    assert load("a.csv", content).edges == {"1.1>1", "1.2>1", "2.1>2"}


@pytest.mark.parametrize("turn", [str, mirrored])
@pytest.mark.parametrize("header", ["Top,Middle,Low,Title", "Level 1,Level 2,Level 3,Wording"])
def test_a_staircase_of_codes_beside_titles(load, header, turn):
    loaded = load("a.csv", turn(f"{header}\n{STAIRS}"))
    assert (loaded.labelled, loaded.names["1-11"], len(loaded.names)) == (EDGES, ["pear"], 6)


def test_full_levels_of_codes_beside_titles(load):
    content = "Major Group,Minor Group,Occupation,Title\n1,,,food\n1,11,,fruit\n1,11,111,pear\n"
    assert load("a.csv", content).edges == {"11>1", "111>11"}


def test_items_may_be_model_numbers_but_not_row_numbers(load):
    content = "Category,Subcategory,Item\nparts,chips,{}\nparts,chips,{}\n"
    assert load("a.csv", content.format("Z80", "M68")).edges >= {"Z80>chips", "M68>chips"}
    assert load("a.csv", content.format(1, 2)).edges == {"chips>parts"}


def test_a_name_with_several_tree_numbers(load):
    apart = load("a.txt", TREE_NUMBERS)
    assert (len(apart.concepts), "repeated_names='same'" in apart.notes) == (5, True)
    joined = load("a.txt", TREE_NUMBERS, repeated_names="same")
    assert joined.labelled == ["Ball>Sport", "Polo>Ball", "Polo>Riding", "Riding>Sport"]
    assert (len(joined.concepts), joined.draft.aliases) == (4, {"S1.2.1": "S1.1.1"})


def test_a_stray_space_makes_no_outline(load):
    assert "Ball>Sport" in load("a.txt", TREE_NUMBERS.replace("Ball", " Ball")).labelled


def test_a_dash_is_an_empty_level(load):
    assert load("a.csv", "L1,L2,L3\n-,-,-\nfood,bread,-\n" + FOODS).labelled == EDGES


def test_a_name_under_itself_stays_distinct(load):
    loaded = load("a.csv", "code,name\n1,a\n1.1,b\n1.1.1,a\n", repeated_names="same")
    assert (len(loaded.concepts), "lies under another" in loaded.notes) == (3, True)


@pytest.mark.parametrize("key", ["child_ids", "children"])
def test_objects_that_list_their_children_by_id(load, key):
    sounds = [("/m/1", "Sound", ["/m/2", "/m/3"]), ("/m/2", "Hum", ["/m/3"]), ("/m/3", "Buzz", [])]
    records = [{"id": id, "name": name, key: below, "uses": 3} for id, name, below in sounds]
    loaded = load("a.json", json.dumps(records))
    assert (loaded.labelled, len(loaded.names)) == (["Buzz>Hum", "Buzz>Sound", "Hum>Sound"], 3)


def test_rows_that_list_their_children_by_name(load):
    content = "name,narrower\nfood,fruit|bread\nfruit,pear|plum\nbread,rye\n"
    assert load("a.csv", content).labelled == EDGES


@pytest.mark.parametrize(
    "rows",
    [
        "1200,a,\n7,b,1.2E+03",
        "1.2E+03,a,\n７,b,１２００",
        "1200.0,a,\n7.0,b,1200.0",
        "1 200,a,\n7,b,1200",
    ],
)
def test_ids_as_spreadsheets_write_them(load, rows):
    assert load("a.csv", "id,name,parent\n" + rows).edges == {"7>1200"}


def test_an_id_that_lost_digits_is_refused(load):
    with pytest.raises(InputError, match=r"row 2: the id '1.23457E\+15' has lost digits"):
        load("a.csv", "id,name,parent\n1.23457E+15,a,\n")


def test_a_row_of_totals_is_no_concept(local, write):
    path = write("a.csv", "id,name,parent\n1,cost,\n2,total cost,1\n3,rent,1\nTotal,,2\n")
    report = local.load_ontology(path, dry_run=True)
    assert (report["concepts"], "1 row skipped as a total (row 5)" in report["notes"][0]) == (
        3,
        True,
    )
