"""An item keeps its id for life, and only an id that the user chose replaces anything."""

import pytest

from semkin.engine.data.collection import Collection, Item
from semkin.engine.errors import InputError


@pytest.fixture
def append(clinic, tmp_path):
    """Write files, and add the first part of each one's path to the collection "c"."""

    def load(files, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(content)
        sources = dict.fromkeys(tmp_path / name.partition("/")[0] for name in files)
        return clinic.load_collection(
            *sources, name="c", ontology="findings", append=True, **options
        )

    return load


def stored(kin):
    return kin._session.current("c", Collection).whole


def texts(kin):
    return {item.id: item.input for item in stored(kin)}


def test_files_of_one_name_are_all_kept(clinic, append):
    append({"jan/001.txt": "fever"})
    assert "feb/001.txt" in append({"feb/001.txt": "cough"})["notes"][-1]
    append({"feb/001.txt": "wheeze"})
    expected = {"001.txt": "fever", "feb/001.txt": "cough", "feb/001.txt (2)": "wheeze"}
    assert texts(clinic) == expected
    version = clinic.info("c")["version"]
    again = append({"feb/001.txt": "cough"})
    assert (again["added"], again["replaced"], again["version"]) == (0, 0, version)
    append({"alone.txt": "a fit\nat night"})
    assert texts(clinic) == expected | {"alone.txt": "a fit\nat night"}


def test_paths_replace_once_they_are_chosen_as_ids(clinic, append):
    append({"notes/a.txt": "fever"})
    append({"notes/a.txt": "cough"}, id="path")
    append({"notes/a.txt": "wheeze"})
    assert texts(clinic) == {"a.txt": "wheeze"}


@pytest.mark.parametrize("column", ["customer_id", "code"])
def test_a_guessed_id_replaces_nothing(local_clinic, tmp_path, column):
    def append(rows, **options):
        (path := tmp_path / "a.csv").write_text(f"{column},text\n{rows}\n")
        local_clinic.load_collection(path, name="c", ontology="findings", append=True, **options)
        return texts(local_clinic)

    append("K7,fever")
    assert append("K7,fever\nK8,a fit") == {"K7": "fever", "K8": "a fit"}
    with pytest.raises(InputError, match=f"row 2.*'K7'.*id='{column}'.*numbered=True"):
        append("K7,cough")
    append("K7,cough", numbered=True)
    assert append("K7,wheeze") == {"K7": "fever", "K8": "a fit", "1": "cough", "2": "wheeze"}
    assert local_clinic.item("2", "c").columns == {column: "K7"}
    append("K7,rash", id=column)
    assert append("K7,headache")["K7"] == "headache"


def test_a_guess_stays_a_guess_and_gives_way_to_repeats(clinic, append):
    append({"a.csv": "customer_id,text\nK7,fever\n"})
    with pytest.raises(InputError, match="only guessed"):
        append({"a.csv": "customer_id,text\nK7,cough\n"})
    report = append({"a.csv": "customer_id,text\nK7,cough\nK7,wheeze\n"})
    assert any("'customer_id' has blanks or repeats" in note for note in report["notes"])
    assert texts(clinic) == {"K7": "fever", "1": "cough", "2": "wheeze"}


@pytest.mark.parametrize("name", ["a.csv", "export.txt"])
def test_columns_are_remembered(clinic, append, name):
    header = "ward,ticket,gist,story,bed\n"
    chosen = {"id": "ticket", "text": ["gist", "story"], "keep": "ward"}
    append({name: header + "B,T1,Fever,since Monday,4\nB,T3,Fit,,1\n"}, **chosen)
    clinic.remove_items("c", "T3")
    clinic.add_items("c", [{"id": "x", "text": "a rash"}])
    report = append({name: header + "C,T1,Fever,has gone,4\nC,T2,Cough,at night,5\n"})
    assert (report["added"], report["replaced"]) == (1, 1)
    assert clinic.item("T1", "c") == Item("T1", "Fever\nhas gone", {"ward": "C"})
    assert stored(clinic).fields_of(2) == {"gist": "Cough", "story": "at night"}


def test_ids_are_never_reused(clinic, append):
    append({"lines.txt": "fever\ncough\n"})
    clinic.remove_items("c", "2")
    clinic.add_items("c", ["wheeze"])
    clinic.add_items("c", ["a fit", ("4", "a rash")])
    assert texts(clinic) == {"1": "fever", "3": "wheeze", "4": "a rash", "5": "a fit"}
    append({"jan/a.txt": "headache"})
    clinic.remove_items("c", "a.txt")
    clinic.add_items("c", {"other": "cough"})
    append({"feb/a.txt": "a big liver"})
    assert list(texts(clinic))[4:] == ["other", "feb/a.txt"]


def test_a_subject_and_a_description_are_both_text(clinic, append):
    rows = "T1,Fever,It began on Monday,open\nT2,Wheeze,,open\nT3,,,closed\n"
    report = append({"a.csv": "Ticket ID,Subject,Description,Status\n" + rows})
    assert texts(clinic) == {"T1": "Fever\nIt began on Monday", "T2": "Wheeze"}
    assert clinic.search("wheeze", "c", measure="wup")[0].id == "T2"
    assert report["notes"][0].endswith(
        "a.csv: 2 of 3 rows; ids guessed to be in 'Ticket ID'; "
        "text from 'Subject', 'Description'; kept 'Status'."
    )


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_lines_that_start_with_a_hash_are_items(clinic, append, name):
    lines = ["#fever all night", "# of fits is rising", "a dry cough"]
    append({name: "\n".join(lines)})
    assert list(texts(clinic).values()) == lines


def test_absent_concepts_are_stored_and_never_found(clinic, append):
    rows = [("F:2", "", "0/12"), ("F:4", "", "HP:0040285"), ("F:6", "NOT", ""), ("F:9", "", "3/4")]
    rows += [("F:9", "", "0/8"), ("F:10", "NOT", ""), ("F:10", "", ""), ("F:11", "", "22%")]
    rows += [("F:7", "", "HP:0040283")]
    table = "database_id\tdisease_name\thpo_id\tqualifier\tfrequency\n"
    table += "".join("\t".join(["D:1", "Flu", *row]) + "\n" for row in rows)
    report = append({"a.hpoa": table + "D:2\tNothing\tF:2\t\t0/1\n"})
    assert (report["items"], report["annotations"], report["absent"]) == (1, 4, 3)
    assert "Skipped 1 with only absent concepts" in report["notes"][-1]
    clinic.add_items("c", {"other": ["F:9"]})
    assert stored(clinic).input(0) == ("F:9", "F:10", "F:11", "F:7")
    present = {"F:9": 3 / 12, "F:11": 0.22, "F:7": 0.17}
    assert stored(clinic).frequencies_of(0) == present | {"F:2": 0, "F:4": 0, "F:6": 0}
    assert not clinic.search("F:2", "c", measure="wup", min_score=0.9)


def test_gaf_rows_with_no_data_are_skipped(clinic, append):
    rows = [
        ("A", "P1", "enables", "F:0", "ND"),
        ("A", "P2", "enables", "F:0", "ND"),
        ("A", "P2", "colocalizes_with|NOT", "F:2", "IDA"),
        ("A", "P2", "NOT|enables", "F:4", "IDA"),
        ("A", "P2", "contributes_to", "F:4", "IEA"),
        ("B", "P2", "", "F:9", "IDA"),
    ]
    line = "{}\t{}\tS\t{}\t{}\tR:1\t{}\t\tF\t\t\tprotein\ttaxon:1|taxon:2\t20200101\tA\n"
    content = "!gaf-version: 2.1\n" + "".join(line.format(*row) for row in rows)
    report = append({"gene_association.a": content})
    assert texts(clinic) == {"P2": ("F:4",), "B:P2": ("F:9",)}
    assert stored(clinic).frequencies_of(0) == {"F:2": 0}
    assert clinic.item("P2", "c").columns["taxon"] == "taxon:1"
    assert any("2 rows skipped as ND" in note for note in report["notes"])
