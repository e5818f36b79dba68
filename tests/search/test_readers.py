"""Each kind of file that a collection loads from."""

import csv
import gzip
import io

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semkin.engine.data.collection import Collection, Item
from semkin.engine.errors import InputError, LimitError
from semkin.engine.scoring.batches import LONGEST_TEXT
from semkin.loaders.collections.frequencies import frequency_in
from tests.search.samples import NAMES

HPOA = """#description: "HPO annotations"
#version: 2025-01-16
database_id\tdisease_name\tqualifier\thpo_id\treference
OMIM:1\tFlu\t\tF:9\tPMID:1
OMIM:1\tFlu\tNOT\tF:2\tPMID:2
OMIM:2\tEpilepsy\t\tF:2\tPMID:3
OMIM:1\tFlu\t\tF:10\tPMID:4
OMIM:1\tFlu\t\tF:9\tPMID:5
"""
GAF = "!gaf-version: 2.2\n" + "".join(
    f"UniProtKB\t{id}\tABC\t{qualifier}\t{concept}\tPMID:1\tIDA\t\tF\tA kinase\t\tprotein"
    "\ttaxon:9606\t20200101\tUniProt\t\t\n"
    for id, qualifier, concept in [("P1", "enables", "F:9"), ("P1", "NOT|enables", "F:2")]
)
any_fixture = settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def read(local_clinic, tmp_path):
    def items_of(name, content, **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        local_clinic.load_collection(path, name="c", ontology="findings", replace=True, **options)
        return list(local_clinic._session.current("c", Collection).whole)

    return items_of


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,text,ward\n007,a fever,B\n"),
        ("a.csv", "\ufeffID;Text;ward\r\n007;a fever;B\r\n\r\n"),
        ("a.tsv", "Exported today\n\nticket_id\tdescription\tward\n007\t a fever \tB\n"),
        ("a.jsonl", '{"id": "007", "text": "a fever", "ward": "B"}\n'),
        ("a.json", '[{"id": "007", "text": "a fever", "ward": "B"}]'),
        ("a.csv.gz", gzip.compress(b"id,text,ward\n007,a fever,B\n", mtime=0)),
    ],
)
def test_tables_of_text(read, name, content):
    assert read(name, content) == [Item("007", "a fever", {"ward": "B"})]


def test_columns_can_be_named_joined_and_left_out(read):
    table = "no,subject,story,ward,bed\n1,Fever,since Monday,B,4\n"
    found = read("a.csv", table, id="no", text=["subject", "story"], keep="bed")
    assert found == [Item("1", "Fever\nsince Monday", {"bed": "4"})]


def test_a_file_has_an_item_a_line_and_a_folder_one_a_file(read, tmp_path):
    assert read("a.txt", "fever\n\ncough\n") == [Item("1", "fever", {}), Item("2", "cough", {})]
    assert read("a.txt", "café\0") == [Item("1", "café\0", {})]
    (tmp_path / "notes/may").mkdir(parents=True)
    (tmp_path / "notes/may/ann.txt").write_text("fever\ncough\n")
    assert read("notes", None) == [Item("may/ann.txt", "fever\ncough", {})]


def test_hpoa_and_gaf_load_as_they_are_less_their_not_rows(read):
    assert read("phenotype.hpoa", HPOA) == [
        Item("OMIM:1", ("F:9", "F:10"), {"disease_name": "Flu"}),
        Item("OMIM:2", ("F:2",), {"disease_name": "Epilepsy"}),
    ]
    columns = {"database": "UniProtKB", "symbol": "ABC", "name": "A kinase", "taxon": "taxon:9606"}
    assert read("human.gaf.gz", gzip.compress(GAF.encode())) == [Item("P1", ("F:9",), columns)]


def test_the_published_hpoa_has_its_diseases(local, shared_data):
    local.load_ontology(shared_data / "ontologies/hp.obo.gz", name="hpo")
    path = shared_data / "ontologies/phenotype.hpoa.gz"
    report = local.load_collection(path, name="diseases", ontology="hpo")
    with gzip.open(path, "rt") as lines:
        rows = [line.split("\t") for line in lines if not line.startswith(("#", "database_id"))]
    pairs = {(row[0], row[3]) for row in rows if row[2] != "NOT" and not row[7].startswith("0/")}
    assert (report["items"], report["annotations"]) == (len(dict(pairs)), len(pairs))
    assert report["absent"] == len({(row[0], row[3]) for row in rows} - pairs)


@given(st.integers(0, 40), st.integers(1, 40))
def test_a_frequency_is_one_share_in_any_form(found, cases):
    share = found / cases
    for cell in (f"{found}/{cases}", f"{found} of {cases}", f"{100 * share:f} %", f"{share:f}"):
        parsed = frequency_in(cell)
        assert parsed is None if share > 1 else parsed.share == pytest.approx(share, abs=1e-6)


def test_frequencies_come_from_a_column_only_if_it_holds_them(read):
    table = "id,concept,{}\nx,F:9,0.5\nx,F:2,{}\n"
    assert read("a.csv", table.format("frequency", "Excluded")) == [Item("x", ("F:9",), {})]
    assert read("a.csv", table.format("p", "0%"), frequency="p") == [Item("x", ("F:9",), {})]
    assert read("a.csv", table.format("frequency", "daily")) == [
        Item("x", ("F:9", "F:2"), {"frequency": "0.5|daily"})
    ]


@pytest.mark.parametrize(
    ("rows", "doubt"),
    [
        ([{"text": "fever", "Ticket ID": "T1"}], "If 'Ticket ID' holds their ids"),
        ([{"id": id, "concept": "F:9"} for id in ("flu", "FLU")], "'flu' and 'FLU' are two items"),
        ([{"concept": "F:9", "frequency": n} for n in (0, 1, 1, 7)], "not read as frequencies"),
    ],
)
def test_a_doubt_is_named(local_clinic, rows, doubt):
    notes = local_clinic.load_collection(rows, name="c", ontology="findings")["notes"]
    assert any(doubt in note for note in notes)


def test_a_load_names_the_columns_that_it_left_and_text_that_it_may_have_missed(local_clinic):
    row = {"id": "a", "text": "fever", "reply": "Rest, and drink a lot of water", "bed": 4}
    notes = local_clinic.load_collection([row], name="c", ontology="findings", keep="bed")["notes"]
    assert notes[0] == (
        "The items: 1 row; ids from 'id'; text from 'text'; kept 'bed'; left out 'reply'."
    )
    assert "more text in 'reply'" in notes[1]


def as_csv(rows):
    csv.writer(out := io.StringIO()).writerows(rows)
    return out.getvalue()


@any_fixture
@given(
    st.lists(
        st.sampled_from([*NAMES, "fever", "focal seizure", "rash, itchy"]), min_size=1, unique=True
    ),
    st.sampled_from(["|", "; ", "\n", ", "]),
)
def test_a_list_in_a_cell_is_split_but_never_a_name(read, members, separator):
    members = [m for m in members if separator != ", " or "," not in m or len(members) == 1]
    table = as_csv([["id", "concepts"], ["x", separator.join(members)], ["y", "F:1 F:2"]])
    assert [item.input for item in read("a.csv", table)] == [tuple(members), ("F:1", "F:2")]


@any_fixture
@given(st.lists(st.text('ab é,;"\n', min_size=1).map("x{}x".format), min_size=1, max_size=5))
def test_any_text_survives_a_table(read, texts):
    table = as_csv([["id", "text"], *enumerate(texts)])
    assert [item.input for item in read("a.csv", table)] == texts


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        (
            "a.csv",
            "id,text\n1,fever\n1,cough\n",
            {},
            r"a.csv, row 3: an earlier item has the id '1'",
        ),
        ("a.csv", "id,text\n,fever\n", {}, "a.csv, row 2: the id is empty"),
        ("a.csv", "id,text\n1,fever\n", {"text": "body"}, "a.csv.*'body'"),
        ("a.csv", "id,left,right\n1,fever,cough\n", {}, "a.csv.*text="),
        ("a.csv", "id,concept\n1,GO:1\n", {}, "such as 'GO:1', is in findings"),
        ("a.csv", "id,text\n", {}, "a.csv"),
        ("a.csv", "id,concept,p\n1,F:9,3/2\n", {"frequency": "p"}, "row 2: '3/2' is no frequency"),
        ("a.csv", "id,text\n1,fever\n", {"frequency": "id"}, "frequency=... is for a table of"),
        ("a.csv", "id,text\n1,fever\n", {"id": "id", "numbered": True}, "not both"),
        ("a.csv", "concept,frequency\nF:9,0\nF:2,1\nF:4,?\n", {}, "row 4: '.' is no frequency"),
        ("a.txt", "fever\n", {"keep": "ward"}, "keep=... is for a table"),
        ("a.txt", "fever\n", {"header": False}, "header=False is for a table"),
        ("a.gaf", "!gaf-version: 2.2\nDB\tP1\n", {}, "a.gaf, line 2: 2 columns"),
        (
            "a.csv",
            "id,text\n1,fever\n",
            {"text": "text", "concept": "id"},
            "either text or concepts",
        ),
    ],
)
def test_bad_input_gets_one_line(read, name, content, options, message):
    with pytest.raises(InputError, match=message) as caught:
        read(name, content, **options)
    assert "\n" not in str(caught.value)


def test_a_long_file_is_refused_and_never_cut_at_a_space(read):
    with pytest.raises(LimitError, match="Load it in parts"):
        read("a.txt", "x" * LONGEST_TEXT + " and a fever", id="path")


def test_a_linked_folder_is_named_as_skipped(local_clinic, tmp_path):
    for folder in ("notes", "older"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text("a fever")
    (tmp_path / "notes" / "2020").symlink_to(tmp_path / "older")
    report = local_clinic.load_collection(
        tmp_path / "notes", name="c", ontology="findings", replace=True
    )
    assert report["items"] == 1
    assert "Skipped 1 that are neither text nor tables: notes/2020." in report["notes"]


@pytest.mark.parametrize(
    "content",
    [
        "concept,Patient ID\nF:9,Zoé\nF:2,Zoé\n",
        "id,concept\nZoé,F:9\nZoe\u0301,F:2\n",
        "id,concept,negated\nZoé,F:9,False\nZoé,F:2,\nZoé,F:10,True\n",
        "id,concept,Negation\nZoé,F:9,no\nZoé,F:2,0\nZoé,F:10,yes\n",
        "id,concept,qualifier\nZoé,F:9,yes\nZoé,F:2,\nZoé,F:10,NOT\n",
        "id,concept,frequency\nZoé,F:9,５０％\nZoé,F:2,n/a\nZoé,F:10,０\n",
    ],
)
def test_one_set_however_its_rows_are_written(read, content):
    assert read("a.csv", content) == [Item("Zoé", ("F:9", "F:2"), {})]


def test_rows_that_list_their_concepts_are_not_joined_by_what_they_refer_to(read):
    items = read("a.csv", "concepts,ward_id\nF:9|F:2,B\nF:10,B\n")
    assert [item.id for item in items] == ["1", "2"]


def test_a_data_frames_array_is_a_list_of_concepts(local_clinic):
    rows = [{"id": "x", "concepts": np.array(["fever", "F:2"], object)}]
    local_clinic.load_collection(items=rows, name="c", ontology="findings", replace=True)
    [item] = local_clinic._session.current("c", Collection).whole
    assert item == Item("x", ("fever", "F:2"), {})


def test_an_append_stays_numbered_beside_a_column_of_ids(read, local_clinic, tmp_path):
    read("a.csv", "Ticket ID,text\nT1,a fever\n", numbered=True)
    local_clinic.load_collection(tmp_path / "a.csv", name="c", append=True)
    assert list(local_clinic._session.current("c", Collection).whole.ids) == ["1", "2"]


def test_json_is_never_read_as_lines_of_text(read):
    items = read("a.json", '[\n "a fever, high",\n null,\n "a cough"\n]')
    assert items == [Item("1", "a fever, high", {}), Item("3", "a cough", {})]
    assert read("a.json", '{\n "id": "x",\n "text": "a fever"\n}') == [Item("x", "a fever", {})]
    for content, cause in [
        ('{"tickets": [{"text": "a fever"}]}', "rows are under 'tickets'"),
        ('[\n["x", "a fever"]\n]', "row 1: each row must be a JSON object"),
        ("[]", "is empty"),
    ]:
        with pytest.raises(InputError, match=cause):
            read("a.json", content)
