"""An id means its concept however it was copied, and a list of ids means their set."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.errors import InputError
from semkin.engine.measures import MEASURES
from semkin.engine.text.ids import listed_ids
from tests.samples import draft_of, knowledge_of

OBO = "[Term]\nid: ZO:0000001\nname: animal\n\n" + "".join(
    f"[Term]\nid: ZO:000000{number}\nname: {name}\nalt_id: ZO:000009{number}\n"
    f"is_a: ZO:000000{parent}\n\n"
    for number, name, parent in ((2, "bird", 1), (3, "wren", 2), (4, "owl", 2), (5, "newt", 1))
)
SPELLINGS = [
    "ZO_0000003",
    "zo:0000003",
    "zo_0000093",
    "http://purl.obolibrary.org/obo/ZO_0000003",
    "<https://identifiers.org/ZO:0000003>",
]
LISTS = ["ZO:0000003, ZO:0000005", "zo_0000003;ZO:0000005", '["ZO:0000003", "ZO:0000005"]']


def test_every_measure_reads_them_in_both_stores(kin, tmp_path):
    (tmp_path / "zoo.obo").write_text(OBO)
    kin.load_ontology(tmp_path / "zoo.obo", name="zoo")
    for measure in (name for name, found in MEASURES.items() if found.needs == "ontology"):
        for typed, meant in ((SPELLINGS, "ZO:0000003"), (LISTS, ["ZO:0000003", "ZO:0000005"])):
            for other in ("ZO:0000003", "ZO:0000004"):
                *found, right = kin.score(
                    [*typed, meant], [other] * (len(typed) + 1), measure, ontology="zoo"
                )
                assert found == pytest.approx([right] * len(typed)), measure
                assert right > 0 or other == "ZO:0000004"


def read(ids, text):
    knowledge = knowledge_of(draft_of(" ".join(ids), {id: ["thing"] for id in ids}))
    reading = knowledge.matcher.read([text])
    return [
        (text[word.start : word.end], knowledge.ref(concept).id)
        for mention in range(reading.offsets[1])
        for word in [reading.word(mention)]
        for concept in reading.senses(mention)
    ]


@pytest.mark.parametrize(
    ("id", "typed"),
    [
        ("http://example.org/efo/EFO_0000270", "EFO:0000270"),
        ("http://example.org/menu#Calzone", "https://example.org/menu#calzone"),
        ("D001249", "http://example.org/mesh/D001249"),
        ("J45.9", "j45.9"),
        ("http://example.org/Paris,_Texas", "http://example.org/Paris,_Texas"),
    ],
)
def test_other_kinds_of_id(id, typed):
    assert read([id, "http://example.org/Paris"], typed) == [(typed, id)]


def test_a_word_or_a_bare_name_is_no_spelling_of_an_id():
    assert read(["PEAR", "http://example.org/c1"], "pear") == []
    assert read(["PEAR", "http://example.org/c1"], "c1") == []


def test_ids_that_differ_only_in_spelling_stay_apart():
    ids = ["Ab:1", "AB_1"]
    assert [read(ids, typed) for typed in (*ids, "aB:1")] == [[(id, id)] for id in ids] + [[]]


def test_a_list_keeps_its_places_and_may_have_a_mistyped_id():
    assert read(["A:1", "A:2"], " a:2 ,\n A:77|A:1") == [("a:2", "A:2"), ("A:1", "A:1")]
    assert read(["1", "2"], "1 500mg") == []


def test_an_obsolete_id_is_refused_in_any_spelling():
    draft = draft_of("A:1")
    draft.aliases = {"A:7": None}
    with pytest.raises(InputError, match="a_7 is obsolete"):
        knowledge_of(draft).matcher.read(["A:1, a_7"])


@given(st.text("a1:, ;\n["))
def test_members_joined_by_one_character_stand_where_they_did(text):
    joined = " ".join(listed_ids(text))
    assert joined == text.translate(str.maketrans(",;\n[", "    ")).rstrip()
