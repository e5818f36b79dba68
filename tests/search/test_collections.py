"""Loading and editing collections, in both stores."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.api import Semkin
from semkin.engine.data.collection import Collection, Item, ItemLayout, StoredItem
from semkin.engine.data.editing import with_items
from semkin.engine.errors import ConflictError, InputError, NotFoundError
from semkin.engine.measures.blend.ranking.reader import Reader
from tests.search.samples import ids, load_clinic
from tests.stores import AWKWARD_IDS, flattened


def test_items_are_added_replaced_and_removed(clinic):
    assert ids(clinic.search("wheeze", "diseases", min_score=0.9)) == []
    report = clinic.add_items("diseases", {"asthma": ["F:11"], "flu": ["F:11", "F:9"]})
    assert (report["items"], report["added"], report["replaced"]) == (6, 1, 1)
    assert ids(clinic.search("wheeze", "diseases", min_score=0.9)) == ["asthma", "flu"]
    assert clinic.remove_items("diseases", "asthma")["items"] == 5
    assert ids(clinic.search("wheeze", "diseases", min_score=0.9)) == ["flu"]
    assert clinic.item("epilepsy", "diseases") == Item(
        "epilepsy", ("F:3",), {"onset": "child", "cases": "50"}
    )


def test_a_refused_change_changes_nothing(clinic):
    before = clinic.info("diseases")
    with pytest.raises(ConflictError, match="append=True or replace=True"):
        clinic.load_collection(items=["fever"], name="diseases", ontology="findings")
    with pytest.raises(NotFoundError, match="no item 'gout'"):
        clinic.remove_items("diseases", ["flu", "gout"])
    with pytest.raises(InputError, match="would leave no item"):
        clinic.remove_items("diseases", ["epilepsy", "migraine", "mono", "flu", "storage"])
    with pytest.raises(InputError, match="Item 2 must be a text"):
        clinic.add_items("diseases", ["fever", 7])
    assert clinic.info("diseases") == before


def test_text_like_code_stays_text(clinic):
    columns = ["version", "a b", "x`}) DELETE n //", "text 2"]
    rows = [{"id": id, "text": f"fever {id}"} | dict.fromkeys(columns, id) for id in AWKWARD_IDS]
    clinic.load_collection(items=rows, name="odd", ontology="findings")
    for id in AWKWARD_IDS:
        assert clinic.item(id, "odd") == Item(id, f"fever {id}", dict.fromkeys(columns, id))


def test_items_with_no_id_are_numbered_on(local_clinic):
    local_clinic.load_collection(items=iter(["fever", "cough"]), name="notes", ontology="findings")
    report = local_clinic.add_items("notes", ["wheeze", {}, " "])
    assert local_clinic.item("3", "notes").input == "wheeze"
    assert report["notes"] == ["Skipped 2 with no text or concept: Item 2; Item 3."]


def test_concepts_that_the_ontology_lacks_are_reported(local_clinic):
    report = local_clinic.add_items("diseases", {"odd": ["F:99", "F:9"]})
    assert "F:99" in report["notes"][0]
    assert local_clinic.search("F:9", "diseases", where={"id": "odd"})[0].input == ("F:9",)


def test_neo4j_links_items_to_what_they_state(neo4j_server, home, tmp_path):
    (obo := tmp_path / "old.obo").write_text("[Term]\nid: F:77\nname: old\nis_obsolete: true\n"
                                             "[Term]\nid: G:1\nname: gout\n")  # fmt: skip
    with Semkin(neo4j_server.url) as kin:
        load_clinic(kin)
        kin.load_ontology(obo, name="old")
        items = {
            "text": "Fits, a fit and gout, but no fever. ?cough. Dad has a headache",
            "set": ["F:77", "F:9", "F:4"],
        }
        kin.load_collection(items=items, name="notes", ontology=["findings", "old"])
        found = neo4j_server.query(
            """MATCH (item:Item {dataset: 'notes'})-[:ABOUT]->(concept:Concept)
            RETURN item.id + ' ' + concept.id AS edge ORDER BY edge"""
        )
        for name in ("diseases", "notes", "findings", "old"):
            kin.drop(name)
    assert [row["edge"] for row in found] == ["set F:4", "set F:9", "text F:2", "text G:1"]


def test_after_an_append_only_the_new_items_are_read_and_the_hits_are_a_fresh_loads(
    clinic, monkeypatch
):
    texts = ["focal seizure at night", "no fever, but a cough", "a rash", "fever and a new rash"]
    options, read, scan = {"ontology": "findings"}, [], Reader.scan

    def hits(name):
        found = clinic.search_many(["seizure", "fever with rash", "nightly coughing"], name)
        return [[(hit.id, hit.score) for hit in own] for own in found]

    clinic.load_collection(items=texts, name="fresh", **options)
    clinic.load_collection(items=texts[:2], name="grown", **options)
    expected, _ = hits("fresh"), hits("grown")
    for text in texts[2:]:
        clinic.load_collection(items=[text], name="grown", append=True)
    monkeypatch.setattr(Reader, "scan", lambda self, own: read.extend(own) or scan(self, own))
    assert hits("grown") == expected
    assert [text for text in texts if text in read] == texts[2:]

    clinic.load_collection(items={"1": "a cough"}, name="grown", append=True)
    assert clinic.search("a cough", "grown")[0].score == 1


@given(st.lists(st.tuples(st.text(min_size=1), st.text(), st.booleans()), min_size=2, max_size=6))
def test_appending_in_bulk_equals_storing_all_at_once(rows):
    items = [
        StoredItem(str(at), (text, "b") if is_set else text, {"x": cell, "y": text})
        for at, (text, cell, is_set) in enumerate(rows)
    ]
    first = with_items(None, items[:-1], ["wordnet"], ItemLayout())
    grown = with_items(first, items[-1:], ["wordnet"], ItemLayout())
    whole = Collection.of(items, ["wordnet"], ItemLayout(), grown.least_number)
    assert flattened(grown) == flattened(whole)
