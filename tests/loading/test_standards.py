"""OBO, OBO Graphs, OWL, SKOS and WN-LMF."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.data.draft import Concept, Irregular, Name
from semkin.engine.errors import InputError
from tests.loading.documents import CARS, LMF, PREFIXES

E = "http://example.org/"
THESAURUS = f"""{PREFIXES}
:1 a skos:Concept; skos:prefLabel "Tier"@de, "animal"@en-GB; skos:narrower :2, :3;
    skos:definition "Lebt."@de, "It lives."@en .
:2 a skos:Concept; xl:prefLabel [xl:literalForm "Hund"@de], [xl:literalForm "dog"@en];
    xl:altLabel [xl:literalForm "Köter"@de]; skos:related :3 .
:3 a skos:Concept; skos:prefLabel "cat"@en; skos:related :2 .
"""


@pytest.mark.parametrize("name", CARS)
@pytest.mark.parametrize("form", ["named", "misnamed", "windows"])
def test_every_format_says_the_same(load, name, form):
    content = CARS[name]
    if form == "windows":
        content = gzip.compress(content.replace("\n", "\r\n").encode("utf-8-sig"))
    loaded = load("download" if form == "misnamed" else name, content)
    assert loaded.names == {"X:1": ["part"], "X:2": ["wheel", "roller"], "X:3": ["car"]}
    assert loaded.concepts["X:2"].definition == 'It "rolls".'
    assert (loaded.edges, loaded.draft.relations) == ({"X:2>X:1"}, [("X:2", "part_of", "X:3")])
    aliases = {"X:6": None, "X:7": "X:1", "X:8": "X:1", "X:9": "X:1"}
    assert aliases.items() <= loaded.draft.aliases.items()


def test_names_in_every_language_are_kept(load):
    loaded = load("a.ttl", THESAURUS)
    assert loaded.draft.language == "en"
    assert loaded.concepts[E + "2"].names == [Name("dog"), Name("Hund", "de"), Name("Köter", "de")]
    assert loaded.labelled == ["cat>animal", "dog>animal"]
    assert loaded.draft.relations == [(E + "2", "related_to", E + "3")]


def test_one_language_is_picked(load):
    loaded = load("a.ttl", THESAURUS, language="DE")
    assert sorted(loaded.names.values()) == [["Hund", "Köter"], ["Tier"], ["cat"]]
    assert (loaded.draft.language, loaded.concepts[E + "1"].definition) == ("de", "Lebt.")
    with pytest.raises(InputError, match=r"No name is in 'fr'\. Choose from: de, en"):
        load("a.ttl", THESAURUS, language="fr")


def test_classes_without_labels_are_named_by_their_iris(load):
    loaded = load("a.ttl", PREFIXES + ":RedWine rdfs:subClassOf :Alcoholic_drink .")
    assert loaded.labelled == ["Red Wine>Alcoholic drink"]


def test_a_defined_class_with_no_parent_goes_under_its_genus(load):
    red = "[owl:intersectionOf (:Wine [owl:onProperty :colour; owl:hasValue :red])]"
    content = f"{PREFIXES} :Wine a owl:Class . :Claret a owl:Class; owl:equivalentClass {red} ."
    assert load("a.ttl", content).labelled == ["Claret>Wine"]


def test_labels_may_come_in_a_file_of_their_own(read, write):
    edges = write("a.ttl", PREFIXES + ":2 skos:broader :1 .")
    labels = write("b.ttl", PREFIXES + ':2 skos:prefLabel "dog" . :1 skos:prefLabel "animal" .')
    assert read(edges, labels).labelled == ["dog>animal"]


def test_xml_in_the_encoding_that_it_declares(load):
    content = CARS["a.rdf"].replace("UTF-8", "ISO-8859-1").replace(">wheel<", ">£ wheel<")
    assert load("a.rdf", content.encode("latin-1")).names["X:2"][0] == "£ wheel"


def test_wn_lmf(load):
    loaded = load("a.xml", LMF)
    names = [Name("goose", tagged=3, rank=1), Name("honker", rank=1)]
    assert loaded.concepts["goose"] == Concept(
        "goose", names, "a web-footed bird", ["the goose flew"], "n", "noun.animal"
    )
    assert loaded.concepts["fool"].names == [Name("goose", rank=2)]
    assert loaded.edges == {"goose>bird"}
    assert {*loaded.draft.relations} == {
        ("goose", "part_of", "fool"),
        ("bird", "antonym_of", "fool"),
    }
    assert Irregular("geese", "goose", "n") in loaded.draft.irregular


def test_obo_notes_give_the_line(load):
    loaded = load("a.obo", "[Term]\nid: X:1\nis_a: Y:1\nstray words\n\n[Term]\nid: X:1\n")
    assert "line 3: the parent 'Y:1' of 'X:1' appears nowhere else" in loaded.notes
    assert "line 4: 'stray words'" in loaded.notes
    assert "line 6: X:1 is also defined on line 1" in loaded.notes


def test_notes_of_one_kind_are_cut_off(load):
    loaded = load("a.obo", "".join(f"[Term]\nid: X:{n}\nis_a: Y:{n}\n" for n in range(100)))
    assert loaded.notes.splitlines()[10:] == ["90 more notes on missing parents are not listed."]


@given(st.text('ab !{}[]":\\é', min_size=1).map(lambda text: " ".join(text.split())).filter(bool))
def test_any_escaped_obo_text_reads_back(read, tmp_path_factory, text):
    escaped = "".join("\\" + c if c in '!{"\\' else c for c in text)
    path = tmp_path_factory.getbasetemp() / "escaped.obo"
    path.write_text(f'[Term]\nid: X:1\nname: {escaped} ! x\ndef: "{escaped}" []\n', "utf-8")
    assert read(path).concepts["X:1"] == Concept("X:1", [Name(text)], text)
