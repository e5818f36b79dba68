"""Aligning two ontologies: what pairs, what does not, and how it is written."""

import csv
import json
import pickle

import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings

from semkin.api import InputError, NotFoundError
from semkin.api.http import limits
from semkin.api.http.app import create_app
from semkin.engine.data.build import build
from semkin.engine.data.draft import Concept, Draft, Name
from semkin.engine.matching.alignment.names import namings_of
from semkin.engine.matching.alignment.structure import Outline, consistent
from semkin.engine.matching.alignment.substitutions import Substitutions
from semkin.engine.progress import reporting_to
from semkin.engine.text.stems import Stems
from semkin.loaders.ontologies.sssom import write_sssom
from tests.samples import draft_of, hierarchies, load

SHOP = """id,label,parent,synonyms
1,Vehicles,,
2,Cars,1,
3,Bicycles,1,
4,Other,1,
5,Musical instruments,,
6,Guitars,5,
7,Other,5,
8,Violin bows,5,
9,Grey pianos,5,
10,Size 2 drums,5,
11,Saucepans,,
"""
MARKET = """id,label,parent,synonyms
a,vehicle,,
b,automobile,a,car
c,bike,a,
d,other,a,
e,Musical_Instrument,,
f,guitar,e,
g,other,e,
h,bow of the violin,e,
i,gray piano,e,
j,size 3 drum,e,
k,Tax law,,
"""
RIGHT = dict(zip("123456789", "abcdefghi", strict=True))


@pytest.fixture
def files(tmp_path):
    for name, text in (("shop", SHOP), ("market", MARKET)):
        (tmp_path / f"{name}.csv").write_text(text)
    return tmp_path / "shop.csv", tmp_path / "market.csv"


def paired(found):
    return {pair.source_id: pair.target_id for pair in found}


def namings(*concepts):
    listed = [Concept(f"c{at:02}", [*map(Name, own.split("|"))]) for at, own in enumerate(concepts)]
    return namings_of(build(Draft(listed)), Stems("en", []))


def test_stored_ontologies_align_as_their_files_do(kin, files):
    for file in files:
        kin.load_ontology(file, name=file.stem)
    found = kin.align("shop", "market")
    assert paired(found) == RIGHT
    assert list(found) == list(kin.align(*files)) == list(kin.align("Shop", str(files[1])))
    assert paired(kin.align("market", "shop")) == {b: a for a, b in RIGHT.items()}


def test_each_pair_says_why_and_the_surest_come_first(local, files):
    found = local.align(*files)
    why = {pair.source_id: pair.why for pair in found}
    assert why["1"] == "same words; 3 children agree"
    assert why["2"] == 'both are named "Cars"; parents agree'
    assert why["4"] == "same label; parents agree"
    assert why["9"] == "grey ~ gray; parents agree"
    confidences = [pair.confidence for pair in found]
    assert confidences == sorted(confidences, reverse=True)
    least = confidences[-1] + 0.001
    assert paired(local.align(*files, min_confidence=least)) == paired(found[:-1])


def test_the_result_is_plain_data_and_the_work_reports_progress(local, files):
    stages = set()
    with reporting_to(lambda stage, *_: stages.add(stage)):
        found = local.align(*files)
    assert {"Comparing names", "Pairing"} <= stages
    assert pickle.loads(pickle.dumps(found)).as_dict() == found.as_dict()
    assert found.to_frame().to_dict("records") == found.as_dict()["pairs"]


def test_a_label_wins_over_a_synonym(local):
    load(local, "a", "x", {"x": ["sofa"]})
    load(local, "b", "y z", {"y": ["daybed", "sofa"], "z": ["sofa"]})
    assert paired(local.align("a", "b")) == {"x": "z"}


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("upper deck cabin", "lower deck cabin"),
        ("non-stick frying pan", "stick frying pan"),
        ("type II diabetes", "type 1 diabetes"),
        ("cotton shirt", "silk shirt"),
        ("coffee machine", "coffee machine filter"),
        ("cover for a garden table", "garden table"),
    ],
)
def test_near_misses_stay_apart_though_they_have_no_rival(local, a, b):
    load(local, "a", "x>goods", {"x": [a]})
    load(local, "b", "y>goods", {"y": [b]})
    assert paired(local.align("a", "b")) == {"goods": "goods"}


@pytest.mark.parametrize(
    ("a", "b", "parent"),
    [("left femur", "left femur bone", "goods"), ("paper cone", "paper cone filter", "filters")],
)
def test_an_added_head_may_only_name_the_kind(local, a, b, parent):
    load(local, "a", f"x>{parent}", {"x": [a]})
    load(local, "b", f"y>{parent}", {"y": [b]})
    assert paired(local.align("a", "b"))["x"] == "y"


def test_namesakes_that_nothing_tells_apart_are_not_sure(local):
    load(local, "a", "x", {"x": ["crane"]})
    load(local, "b", "y z", {"y": ["crane"], "z": ["crane"]})
    [pair] = local.align("a", "b", min_confidence=0.1)
    assert pair.confidence <= 0.5


def test_wholes_tell_their_parts_apart(local, tmp_path):
    for name, rows in (("a", "3,door,1\n4,door,2"), ("b", "3,door,2\n4,door,1")):
        (tmp_path / f"{name}.csv").write_text(f"id,label,part_of\n1,house,\n2,truck,\n{rows}\n")
        local.load_ontology(tmp_path / f"{name}.csv", name=name, flat=True)
    assert paired(local.align("a", "b")) == {"1": "1", "2": "2", "3": "4", "4": "3"}


def test_pairs_may_not_turn_the_hierarchy_over(local):
    load(local, "a", "tool>product hammer>tool")
    load(local, "b", "tool>product product>hammer")
    assert paired(local.align("a", "b")) == {"product": "product", "tool": "tool"}


@given(hierarchies())
def test_a_hierarchy_never_contradicts_itself(edges):
    outline = Outline(build(draft_of(edges)))
    assert all(consistent(outline, outline, [(c, c) for c in range(len(outline.above))]))


def test_any_two_hierarchies_pair_one_to_one(local):
    @settings(max_examples=8)
    @given(hierarchies(), hierarchies())
    def check(here, there):
        names = {f"c{at}": [["red hat", "hat", "red cap", "-"][at % 4]] for at in range(12)}
        load(local, "a", here, names)
        load(local, "b", there, names)
        found = local.align("a", "b", min_confidence=0)
        assert len(found) == len(set(paired(found).values())) > 0
        assert all(0 <= pair.score <= 1 and 0 < pair.confidence < 1 for pair in found)

    check()


@pytest.mark.parametrize(
    ("a", "b", "is_same"),
    [
        ("Halley_s_Comet", "comet of Halley", True),
        ("PostalAddress", "postal addresses", True),
        ("Café", "cafe", True),
        ("2nd gear", "Gear II", True),
        ("ice cream", "Icecream", True),
        ("vitamin A", "vitamin", False),
        ("C++", "C#", False),
        ("level 1.2", "level 12", False),
        ("row 2 seat 3", "row 3 seat 2", False),
        ("above ground", "below ground", False),
        ("with sugar", "without sugar", False),
        ("animation", "animals", False),
    ],
)
def test_names_are_equal_only_if_they_differ_in_form(a, b, is_same):
    [this], [that] = namings(a, b)
    assert (this.letters == that.letters or this.bag == that.bag) == is_same


def test_substitutions_are_learned_for_and_against():
    source = namings("zorb lamp|quix lamp", "zorb desk|quix desk", "red lamp", "blue lamp")
    learned = Substitutions(source, namings("sofa"), {})
    assert learned.precedents(frozenset(["zorb"]), frozenset(["quix"])) == (2 / 3, 0, 0)
    assert learned.precedents(frozenset(["red"]), frozenset(["blue"])) == (0, 1 / 2, 0)


def test_an_empty_result_says_why_and_keeps_its_columns(local, cli, files):
    load(local, "a", "saucepan")
    load(local, "b", "qqqq")
    found = local.align("a", "b")
    assert (list(found), found.to_frame().shape) == ([], (0, 7))
    assert "No concept" in found.notes[0]
    done = cli("align", *files, "--min-confidence", 1)
    assert (done.code, done.out.count("\n")) == (0, 1)
    assert "a lower --min-confidence" in done.err


def test_mistakes_are_named(local, files, tmp_path):
    load(local, "things", "a>b")
    with pytest.raises(NotFoundError, match="Did you mean 'things'"):
        local.align("thing", files[0])
    for twice in (("things", "THINGS"), (files[0], f"{tmp_path}/./shop.csv")):
        with pytest.raises(InputError, match="both the source and the target"):
            local.align(*twice)
    with pytest.raises(InputError, match=r"missing\.obo"):
        local.align("things", "missing.obo")
    with pytest.raises(InputError, match="min_confidence"):
        local.align(*files, min_confidence=50)
    (tmp_path / "flat.csv").write_text("id,label\nx1,cat\nx2,dog\n")
    with pytest.raises(InputError, match="load the file, and align it by its name"):
        local.align("things", tmp_path / "flat.csv")


def test_the_command_writes_tables_and_never_over_an_input(cli, files, tmp_path):
    rows = csv.DictReader(cli("align", *files).out.splitlines())
    assert {row["source_id"]: row["target_id"] for row in rows} == RIGHT
    assert "Paired 9 of the 11" in cli("align", *files, "-o", tmp_path / "out.json").err
    written = json.loads((tmp_path / "out.json").read_text())
    assert written == json.loads(cli("align", *files, "--json").out)["pairs"]
    assert cli("align", *files, "-o", files[1]).code == 2
    assert files[1].read_text() == MARKET


def valid_sssom(path):
    from sssom.constants import DEFAULT_VALIDATION_TYPES
    from sssom.parsers import parse_sssom_table
    from sssom.validators import validate

    table = parse_sssom_table(path)
    reports = validate(table, DEFAULT_VALIDATION_TYPES, fail_on_error=True)
    assert not any(report.results for report in reports.values())
    return table


def test_sssom_is_valid_and_its_ids_expand_to_distinct_iris(cli, files, tmp_path, caplog):
    path = tmp_path / "out.sssom.tsv"
    assert cli("align", *files, "-o", path).code == 0
    rows = valid_sssom(path).df
    assert dict(zip(rows.subject_id, rows.object_id, strict=True)) == {
        f"shop:{a}": f"market:{b}" for a, b in RIGHT.items()
    }
    assert set(rows.mapping_justification) == {"semapv:LexicalMatching", "semapv:CompositeMatching"}

    iris = {
        "HP:0001250": "http://purl.obolibrary.org/obo/HP_0001250",
        "NO:1": "http://purl.obolibrary.org/obo/NO_1",
        "http://example.org/a#Cat": "http://example.org/a#Cat",
        "http://example.org/b/Cat/": "http://example.org/b/Cat/",
        "http://www.w3.org/2002/07/owl#Thing": "http://www.w3.org/2002/07/owl#Thing",
        "urn:isbn:123": "urn:isbn:123",
        "Home > Tea|Café": "urn:semkin:skos:Home%20%3E%20Tea%7CCaf%C3%A9",
        "1": "urn:semkin:skos:1",
    }
    pairs = [(id, 'a\t"b"\n# c', "1", "=d", 0.5, 0.5, "e") for id in iris]
    write_sssom(path, "skos", "2024 list.csv", pairs)
    table = valid_sssom(path)
    assert set(map(table.converter.expand, table.df.subject_id)) == set(iris.values())
    assert set(map(table.converter.expand, table.df.object_id)) == {"urn:semkin:2024%20list:1"}
    assert (
        not caplog.messages
    )  # The parser only warns of a prefix or a field that it does not know.


def test_the_route_takes_stored_ontologies_of_bounded_size(local, files, tmp_path, monkeypatch):
    for file in files:
        local.load_ontology(file, name=file.stem)
    monkeypatch.chdir(tmp_path)
    client = TestClient(create_app(str(local.store.folder), None, tmp_path), "http://localhost")

    def ask(target):
        return client.post("/v1/align", json={"source": "shop", "target": target})

    assert ask("market").json() == local.align("shop", "market").as_dict()
    assert ask("market.csv").status_code == 404
    with pytest.raises(NotFoundError):
        local.align("shop", "market.csv", stored_only=True)
    monkeypatch.setattr(limits, "ALIGNED_CONCEPTS", 10)
    assert "over 10 concepts" in ask("market").json()["error"]["message"]
