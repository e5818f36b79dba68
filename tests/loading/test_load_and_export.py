"""Loading and exporting through the facade and the command line."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semkin.engine.data.build import build
from semkin.engine.data.draft import Concept, Draft, Name
from semkin.engine.errors import ConflictError, InputError, SemkinError
from semkin.loaders.ontologies.common.options import OntologyOptions
from semkin.loaders.ontologies.export import export, to_networkx
from semkin.loaders.ontologies.reader import completed
from tests.loading.documents import CARS, LMF, OBO, PREFIXES
from tests.samples import THINGS

THINGS_CSV = "child,parent\n" + "\n".join(THINGS.replace(">", ",").split())


def test_a_table_scores_in_both_stores(kin, write):
    report = kin.load_ontology(write("things.csv", THINGS_CSV), name="things")
    assert [report[key] for key in ("concepts", "is_a", "roots", "depth")] == [9, 9, 1, 6]
    assert kin.compare("cooks", "dog", measure="wup", ontology="things").score == pytest.approx(
        8 / 11
    )


def test_a_cycle_is_named_and_resolved_the_same_way_each_time(load):
    rows = ["a,b", "b,a", "c,a"]
    one, other = (load("a.csv", "\n".join(["child,parent", *r])) for r in (rows, rows[::-1]))
    assert "A cycle joins a, b" in one.notes
    assert one.draft == other.draft
    assert one.ontology.summary()["is_a"] == 3


def test_only_the_relation_asked_for_is_hierarchy(load):
    content = OBO + "\n[Term]\nid: X:4\nname: pedal\nrelationship: regulates X:3\n"
    assert load("a.obo", content).labelled == ["wheel>part"]
    assert load("a.obo", content, relations=["part_of"]).labelled == ["wheel>car", "wheel>part"]
    with pytest.raises(InputError, match="Did you mean 'part_of'"):
        load("a.obo", content, relations=["parts_of"])


def test_alternative_replaced_and_obsolete_ids(kin, write):
    assert kin.load_ontology(write("a.obo", OBO), name="cars")["concepts"] == 3
    scores = kin.score(["X:1", "X:9", "X:7"], ["X:2"] * 3, measure="path", ontology="cars")
    assert scores.tolist() == [0.5] * 3
    with pytest.raises(SemkinError, match="obsolete"):
        kin.compare("X:6", "X:1", ontology="cars")


def test_an_import_of_a_missing_file_is_a_note(load):
    loaded = load("a.ttl", PREFIXES + ":o owl:imports <absent.owl> . :A a owl:Class .")
    assert "the import of absent.owl was not followed" in loaded.notes


def test_a_restriction_is_an_edge_and_no_concept(load):
    part_of_car = "[a owl:Restriction; owl:onProperty :partOf; owl:someValuesFrom :Car]"
    loaded = load("a.ttl", f"{PREFIXES} :Wheel rdfs:subClassOf :Part, {part_of_car} .")
    assert sorted(loaded.names.values()) == [["Car"], ["Part"], ["Wheel"]]
    assert [relation for _, relation, _ in loaded.draft.relations] == ["part_of"]


def test_a_class_with_only_skos_labels(load):
    content = PREFIXES + ':C1 a owl:Class; skos:prefLabel "car"; skos:altLabel "auto" .'
    assert [*load("a.ttl", content).names.values()] == [["car", "auto"]]


@pytest.mark.parametrize("key", ["child", "id"])
def test_a_parent_in_another_case_or_with_a_space(load, key):
    loaded = load("a.csv", f"{key},parent\npet,\ndog,pet \ncat,Pet\nrat,PET\n")
    assert (loaded.edges, len(loaded.concepts)) == ({"dog>pet", "cat>pet", "rat>pet"}, 4)


def test_a_parent_that_appears_nowhere_else_is_reported_with_its_row(cli, write):
    path = write("a.csv", "id,label,parent\n1,pet,\n2,dog,1\n3,cat,7\n")
    done = cli("load", "ontology", path, "--name", "pets")
    assert done.out == "Loaded pets: 3 concepts, 1 is-a edges, 2 roots, depth 2.\n"
    assert "a.csv, row 4: the parent '7' of '3' appears nowhere else" in done.err


def test_a_dry_run_stores_nothing(cli, local, write):
    done = cli("load", "ontology", write("a.csv", THINGS_CSV), "--dry-run", "--json")
    assert (json.loads(done.out)["concepts"], local.datasets()) == (9, [])


@pytest.mark.parametrize("content", ["", CARS["a.rdf"][:900], "no ontology"])
def test_a_failed_load_changes_nothing(kin, write, content):
    kin.load_ontology(write("a.csv", THINGS_CSV), name="things")
    before = kin.info("things")
    with pytest.raises(InputError, match=r"bad\.owl"):
        kin.load_ontology(write("bad.owl", content), name="things", replace=True)
    assert kin.info("things") == before


def test_a_name_in_use_needs_replace(cli, write):
    arguments = ["load", "ontology", write("a.csv", THINGS_CSV), "--name", "things"]
    assert [cli(*arguments, *more).code for more in ([], [], ["--replace"])] == [0, 2, 0]


def test_options_reach_the_reader(cli, local, write):
    path = write("a.csv", "x;y;z\nTier;Hund;Köter\n")
    options = ["--levels", "x,y", "--synonyms", "z", "--language", "de", "--json"]
    report = json.loads(cli("load", "ontology", path, "--name", "a", *options).out)
    assert (report["concepts"], report["names"], report["language"]) == (2, 3, "de")
    with pytest.raises(InputError, match="Did you mean 'language'"):
        local.load_ontology(path, name="b", langauge="de")


def test_only_a_wordnet_folder_is_a_source(local, tmp_path):
    with pytest.raises(InputError, match="not a WordNet database folder"):
        local.load_ontology(tmp_path, name="a")


def test_a_wordnet_folder(local, tmp_path):
    for part in ("noun", "verb", "adj", "adv"):
        for kind in ("data", "index"):
            (tmp_path / f"{kind}.{part}").touch()
    (tmp_path / "data.noun").write_text("00000000 03 n 01 Hund 0 000 | bellt\n")
    (tmp_path / "index.noun").write_text("hund n 1 0 1 0 00000000\n")
    report = local.load_ontology(tmp_path, name="a", language="de")
    assert (report["concepts"], report["language"]) == (1, "de")


def test_a_hierarchy_in_neo4j(cli, neo4j_server):
    neo4j_server.query("CREATE (:Beast {name: 'dog'})-[:KIND_OF]->(:Beast {name: 'pet'})")
    options = ["--node-label", "Beast", "--relationship", "KIND_OF", "--name", "beasts"]
    done = cli("load", "ontology", neo4j_server.url, *options)
    neo4j_server.query("MATCH (beast:Beast) DETACH DELETE beast")
    assert "2 concepts, 1 is-a edges" in done.out


@pytest.mark.parametrize("target", ["b.csv", "b.tsv.gz", "b.ttl", "graph"])
@pytest.mark.parametrize(("name", "content"), [("a.obo", OBO), ("a.xml", LMF)], ids=["obo", "lmf"])
def test_an_export_loads_back_equal(local, read, write, tmp_path, name, content, target):
    local.load_ontology(write(name, content), name="a")
    if target == "graph":
        exported = local.to_networkx("a")
    else:
        local.export("a", exported := tmp_path / target)
    assert read(exported).draft == read(tmp_path / name).draft


def test_export_writes_over_nothing_but_an_export(cli, local, write, tmp_path):
    source = write("a.csv", THINGS_CSV)
    local.load_ontology(source, name="a")
    with pytest.raises(ConflictError, match="replace=True"):
        local.export("a", source)
    assert source.read_text() == THINGS_CSV
    names = ["b.csv", "b.csv", "b.ttl", "b.ttl", "b.pdf"]
    assert [cli("export", "a", tmp_path / name).code for name in names] == [0, 0, 0, 0, 2]


TEXTS = st.text("aA01 ,;|\"'=[]>:/#%\\é", min_size=1, max_size=5)
TEXTS = TEXTS.map(lambda text: " ".join(text.split())).filter(bool)
NAMES = st.builds(Name, TEXTS, st.sampled_from(["", "de"]), st.just(0), st.just(0))


@st.composite
def drafts(draw):
    ids = draw(st.lists(TEXTS, min_size=2, max_size=6, unique=True))
    *live, alias = ids
    concepts = [
        Concept(id, [Name(draw(TEXTS)), *draw(st.lists(NAMES, max_size=2))], draw(TEXTS))
        for id in live
    ]
    ends = st.sampled_from(live)
    edges = st.lists(st.tuples(ends, ends).filter(lambda edge: edge[0] != edge[1]), max_size=4)
    relations = [(a, "part_of", b) for a, b in draw(edges)] if len(live) > 1 else []
    is_a = draw(edges) if len(live) > 1 else []
    return Draft(concepts, is_a, relations, {alias: draw(st.none() | ends)}, language="fr")


@given(drafts())
def test_any_ontology_loads_back_equal(read, tmp_path_factory, draft):
    ontology = build(completed(draft, OntologyOptions()))
    assert read(to_networkx(ontology)).draft == ontology.draft()
    for name in ("any.csv", "any.tsv", "any.ttl"):
        export(ontology, path := tmp_path_factory.getbasetemp() / name)
        assert read(path).draft == ontology.draft()
