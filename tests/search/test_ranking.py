"""What the ranking weighs: meaning, spelling, rarity, denial, frequencies and a concept's names."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semkin.api import Semkin
from tests.samples import load
from tests.search.samples import ids

FOOTER = (
    "This message and any attachments are confidential and are meant only for the person to whom "
    "they are addressed. If you have received it by mistake, please tell the sender at once and "
    "delete every copy from your system. Our company accepts no liability for any damage that is "
    "caused by a virus which this message may carry."
)


@pytest.fixture
def kin_with(wordnet_home):
    def loaded(items, **options):
        kin = Semkin()
        kin.load_collection(items=items, name="items", replace=True, **options)
        return kin

    return loaded


def relations(hit):
    return {match.relation for match in hit.matches}


@pytest.mark.parametrize("query", ["receipt", "print my receipt"])
def test_denial_hides_no_topic(kin_with, query):
    kin = kin_with(["I cannot print my receipt", "My bill is too high", "The printer is jammed"])
    assert kin.search(query, "items")[0].id == "1"


def test_a_shared_footer_makes_no_duplicates_and_hides_none(kin_with):
    lines = ["My laptop will not boot.", "Please refund the second charge.", "Where is the parcel?"]
    kin = kin_with([f"{line} {FOOTER}" for line in lines])
    assert kin.duplicates("items") == []
    kin = kin_with([f"{line} {FOOTER}" for line in lines] + ["Please refund that second charge"])
    assert [group.ids for group in kin.duplicates("items")] == [["2", "4"]]
    first, *others = kin.search(f"The parcel is lost. {FOOTER}", "items")
    assert first.id == "3"
    assert all(hit.score < first.score / 2 for hit in others)


def test_a_word_that_every_item_has_counts_for_less(kin_with):
    kin = kin_with(
        [*(f"acme {thing}" for thing in ("lamp", "desk", "sofa", "rug")), "zenith kettle"]
    )
    assert kin.search("acme kettle", "items")[0].id == "5"


def test_a_code_outweighs_the_words_around_it(kin_with):
    kin = kin_with(
        ["Orla wireless mouse black WM-410B", "Orla mouse WM-520B", "Orla keyboard KB-7"]
    )
    assert kin.search("Orla black wireless mouse WM520B", "items")[0].id == "2"
    assert "similar spelling" in relations(kin.search("WM520", "items")[0])


def test_words_that_wordnet_lacks_are_found_by_their_vectors(kin_with):
    [hit] = kin_with(["coronavirus testing", "garden furniture"]).search("covid", "items", 1)
    assert hit.id == "1"
    assert "close in pretrained vectors" in relations(hit)


@pytest.mark.parametrize(
    "texts",
    [
        ("The parcel has arrived", "The parcel has not arrived"),
        (
            "Orla wireless optical mouse, black, WM-410",
            "Orla wireless optical mouse, black, WM-520",
        ),
    ],
)
def test_texts_that_differ_in_a_fact_are_no_duplicates(kin_with, texts):
    assert kin_with([*texts, "a red fox"]).duplicates("items") == []


@pytest.fixture
def anatomy(local):
    names = {
        "A:1": ["Carotid_Artery", "common carotid artery"],
        "A:2": ["Common_Carotid_Artery"],
        "A:3": ["neoplasm", "tumor"],
        "A:4": ["renal neoplasm"],
        "A:5": ["sternum"],
        "A:6": ["Java developer"],
    }
    load(local, "anatomy", "A:1>A:0 A:2>A:1 A:3>A:0 A:4>A:3 A:5>A:0 A:6>A:0", names)
    return local


def test_an_exact_label_comes_first_and_then_an_exact_synonym(anatomy):
    label, synonym = found = anatomy.nearest("common carotid artery", 2, ontology="anatomy")
    assert (ids(found), label.score) == (["A:2", "A:1"], 1)
    assert 0.99 < synonym.score < 1
    for near in found:
        assert anatomy.compare(found.query, near.id, **found.settings).score == pytest.approx(
            near.score
        )
        assert sum(match.share for match in near.matches) == pytest.approx(near.score)


@pytest.mark.parametrize(("query", "best"), [("tumor in the kidney", "A:4"), ("breastbone", "A:5")])
def test_wordnet_helps_to_read_and_stays_out_of_the_store(anatomy, query, best):
    assert ids(anatomy.nearest(query, 1, ontology="anatomy")) == [best]
    assert [info["name"] for info in anatomy.datasets()] == ["anatomy"]


def test_only_the_first_ontology_answers(wordnet_home, anatomy):
    found = anatomy.nearest("Java", ontology=["anatomy", "wordnet"])
    assert found[0].id == "A:6"
    assert all(near.id.startswith("A:") for near in found)


def test_a_term_keeps_the_synonyms_of_the_word_that_it_hides(wordnet_home, local):
    load(local, "goods", "G:1>G:0", {"G:0": ["mobile phone"], "G:1": ["smartphone"]})
    joined = {"ontology": ["goods", "wordnet"]}
    assert local.compare("mobile phone", "cellphone", **joined).score == 1
    assert local.compare("smartphone", "cellphone", **joined).score < 1


def test_an_id_that_is_its_label_is_read_by_its_words(local, tmp_path):
    (tmp_path / "trades.txt").write_text("Road\n  Lorry driver\n  Courier\nCare\n  Doctor\n")
    local.load_ontology(tmp_path / "trades.txt", name="trades")
    queries = ["driver", "Truck driver", "physician", "courier", "Courier"]
    firsts = [hits[0] for hits in local.match(queries, to="trades")]
    assert ids(firsts) == ["Lorry driver", "Lorry driver", "Doctor", "Courier", "Courier"]
    assert [hit.score for hit in firsts[3:]] == [1, 1]
    local.load_collection(items=["Lorry driver", "Doctor"], name="staff", ontology="trades")
    assert ids(local.search("truck", "staff", 1)) == ["1"]


def test_a_definition_finds_its_concept(local, tmp_path):
    rows = [
        "id,label,parent,definition",
        "1,sign,,",
        "2,Xerostomia,1,Dryness of the mouth",
        "3,Epistaxis,1,Bleeding from the nose",
    ]
    (tmp_path / "signs.csv").write_text("\n".join(rows))
    local.load_ontology(tmp_path / "signs.csv", name="signs")
    assert ids(local.nearest("dry mouth", 1, ontology="signs")) == ["2"]


def test_an_ontologys_synonyms_teach_it_words(local):
    parts = ["valve", "pump", "hose", "tank"]
    names = {f"P:{at}": [f"{part} grob", f"{part} leak"] for at, part in enumerate(parts, 1)}
    names |= {"P:5": ["pipe zink"], "P:6": ["pipe grob"]}
    load(local, "faults", " ".join(f"{id}>P:0" for id in names), names)
    [near] = local.nearest("pipe leak", 1, ontology="faults")
    assert near.id == "P:6"
    assert "stand for each other in the ontology's synonyms" in relations(near)


def test_doubt_and_other_peoples_findings_count_neither_way(local_clinic):
    notes = {
        "stated": "headache and fever",
        "doubt": "headache, possible fever",
        "mother": "headache. Her mother has fever",
        "denied": "headache, no fever",
    }
    local_clinic.load_collection(items=notes, name="notes", ontology="findings")
    stated, *others = local_clinic.search("fever", "notes")
    assert (stated.id, "denied" in ids(others)) == ("stated", False)
    assert all(
        match.right is None or match.right.text != "fever"
        for hit in others
        for match in hit.matches
    )
    hits = local_clinic.search("headache and fever", "notes")
    opposed = [hit.id for hit in hits if "contradicts" in " ".join(hit.explanation.notes)]
    assert (hits[0].id, len(hits), opposed) == ("stated", 4, ["denied"])


def test_frequencies_and_absences_weigh_a_sets_members(local_clinic, tmp_path):
    shares = {"never": 0, "seldom": 0.05, "mostly": 0.9}
    rows = [
        f"{id},{member},{own}"
        for id, share in shares.items()
        for member, own in (("F:4", 1), ("F:9", share))
    ]
    (tmp_path / "sets.csv").write_text("\n".join(["id,concept,frequency", *rows]))
    local_clinic.load_collection(tmp_path / "sets.csv", name="sets", ontology="findings")
    for query, order in (
        (["F:4", "F:9"], ["mostly", "seldom", "never"]),
        (["F:4", "no F:9"], [*shares]),
    ):
        hits = local_clinic.search(query, "sets")
        assert ids(hits) == order
        for hit in hits:
            assert local_clinic.compare(query, hit.input, **hits.settings).score == pytest.approx(
                hit.score
            )
            assert sum(match.share for match in hit.matches) == pytest.approx(hit.score)
    assert hits[1].input == ("F:4 (100%)", "F:9 (5%)")


WORDS = (
    "a the no not fever fit cough F:2 dog puppy hot WM-410 wm41 5 mg . , ! mother possible qwzx é"
)
TEXTS = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8).map(" ".join)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    TEXTS | st.lists(TEXTS, min_size=1, max_size=3),
    TEXTS,
    st.sampled_from(["relevance", "mutual", "one-way"]),
)
def test_scores_are_bounded_and_their_reasons_add_up(local_clinic, a, b, combine):
    options = {"ontology": "findings", "combine": combine}
    result = local_clinic.compare(a, b, **options)
    assert 0 <= result.score <= 1
    assert sum(match.share for match in result.matches) == pytest.approx(result.score, abs=1e-6)
    assert local_clinic.compare(a, a, **options).score == pytest.approx(1)
    if combine == "mutual":
        assert local_clinic.compare(b, a, **options).score == pytest.approx(result.score)


@pytest.mark.parametrize(
    ("whole", "pieces", "other"),
    [("KR418C2", "KR418-C2", "KR418-D7"), ("440001773", "440-001773", "440-001921")],
)
def test_a_code_in_pieces_is_the_code_in_one_word(english, whole, pieces, other):
    for asked, held in ((whole, pieces), (pieces, whole)):
        items = [f"Oak bracket {other}", f"Steel bracket {held}", "A pine table"]
        english.load_collection(items=items, name="shelves", replace=True)
        hit = english.search(f"Oak bracket {asked}", "shelves")[0]
        assert hit.id == "2"
        assert (asked, held) in [(m.left.text, m.right.text) for m in hit.matches if m.right]


@pytest.mark.parametrize(
    ("asked", "same", "other"),
    [("500 ml", "0.5 l", "500 g"), ("2kg", "2,000 grams", "2 lb"), ("8 GB", "8GB", "8 MB")],
)
def test_a_quantity_finds_its_equal_in_other_units(english, asked, same, other):
    english.load_collection(items=[f"Pack {other}", f"Pack {same}"], name="packs", replace=True)
    hit = english.search(f"pack, {asked}", "packs")[0]
    assert hit.id == "2"
    assert "same quantity" in [match.relation for match in hit.matches]
