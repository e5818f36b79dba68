"""Adding to an ontology: by a second one that hangs under it, or by appending to it."""

import pytest

from semkin.engine.errors import InputError, NotFoundError

BASE = """id,name,parent,synonyms,definition
T:1,tool,,,
T:2,saw,T:1,,It cuts.
T:3,drill,T:1,borer,
T:4,hacksaw,T:2,,
T:5,other,T:2,,
T:6,other,T:3,,
"""
UNDER = {
    "ids.csv": "id,name,parent\nM:1,jigsaw,T:2\nM:2,scroll saw,M:1\n",
    "names.csv": "child,parent\njigsaw,T:2\nscroll saw,jigsaw\n",
    "a.obo": "[Term]\nid: M:1\nname: jigsaw\nis_a: T:2\n"
    "[Term]\nid: M:2\nname: scroll saw\nis_a: M:1",
}
PAIRS = ["jigsaw", "scroll saw", "saw", "T:2"], ["hacksaw", "drill", "borer", "hacksaw"]


@pytest.mark.parametrize("name", UNDER)
def test_hanging_under_another_ontology_scores_as_one_ontology_does(kin, write, name):
    base, mine = write("base.csv", BASE), write(name, UNDER[name])
    kin.load_ontology(base, name="base")
    kin.load_ontology(mine, name="mine")
    kin.load_ontology(base, write("all.csv", UNDER["ids.csv"]), name="all")
    assert kin.compare("jigsaw", "hacksaw", "path", ontology=["mine", "base"]).score == 1 / 3
    for measure in ("wup", "lin", "hct"):
        expected = kin.score(*PAIRS, measure, ontology="all")
        for names in (["mine", "base"], ["base", "mine"]):
            assert kin.score(*PAIRS, measure, ontology=names) == pytest.approx(expected)


def test_under_wordnet(wordnet_home, local, write):
    content = "id,name,parent\nM:1,phablet,cellular_telephone.n.01\n"
    local.load_ontology(write("a.csv", content), name="mine")
    both = ["mine", "wordnet"]
    assert local.compare("phablet", "cellphone", "path", ontology=both).score == 0.5
    pairs = ["dog", "cook", "run"], ["cat", "pilot", "walk"]
    for measure in ("hct", "wup"):
        assert local.score(*pairs, measure, ontology=both) == pytest.approx(
            local.score(*pairs, measure)
        )


def test_a_number_is_never_another_ontologys_id(load):
    loaded = load("a.csv", "id,name,parent\n1,a,7\n2,b,T:7\n")
    assert loaded.draft.outside_parents == [("2", "T:7")]


@pytest.mark.parametrize("target", ["b.csv", "b.ttl"])
def test_an_export_keeps_outside_parents(local, read, write, tmp_path, target):
    local.load_ontology(write("a.csv", UNDER["ids.csv"]), name="mine")
    local.export("mine", tmp_path / target)
    assert read(tmp_path / target).draft.outside_parents == [("M:1", "T:2")]


def test_append_needs_no_original_file(kin, write):
    kin.load_ontology(base := write("base.csv", BASE), name="tools")
    base.unlink()
    more = write("more.csv", "name,parent,synonyms\njigsaw,Saw,\nborer,,auger\n")
    report = kin.load_ontology(more, name="tools", append=True)
    assert [report[key] for key in ("concepts", "is_a", "added")] == [7, 6, 1]
    scores = kin.score(["jigsaw", "auger"], ["hacksaw", "T:3"], "path", ontology="tools")
    assert scores.tolist() == [pytest.approx(1 / 3), 1]


@pytest.mark.parametrize(
    ("name", "content", "options", "synonyms"),
    [
        ("a.csv", "id,synonyms\nT:2,blade\n", {}, ["blade"]),
        ("a.csv", "id,name,definition\nT:2,blade,Sharp.\n", {}, ["blade"]),
        ("a.csv", "name,synonyms\nsaw,Säge\n", {"language": "de"}, {"de": ["Säge"]}),
        ("a.obo", '[Term]\nid: T:2\nsynonym: "blade" EXACT []\n', {}, ["blade"]),
        ("a.obo", "[Term]\nid: A:1\nname: blade\nequivalent_to: T:2\n", {}, ["blade"]),
    ],
)
def test_append_keeps_ids_labels_and_definitions(local, write, name, content, options, synonyms):
    local.load_ontology(write("base.csv", BASE), name="tools")
    before = dict(local.to_networkx("tools").nodes(data=True))
    local.load_ontology(write(name, content), name="tools", append=True, **options)
    after = dict(local.to_networkx("tools").nodes(data=True))
    after["T:2"].pop("alt_ids", None)
    assert after == before | {"T:2": before["T:2"] | {"synonyms": synonyms}}


def test_append_names_an_id_that_may_mean_something_else(local, write):
    local.load_ontology(write("base.csv", BASE), name="tools")
    report = local.load_ontology(write("a.csv", "id,name\nT:2,ladder\n"), name="tools", append=True)
    assert report["notes"] == ["'T:2' is stored as 'saw', so 'ladder' becomes a synonym."]


def test_an_append_that_is_refused_changes_nothing(local, write):
    version = local.load_ontology(write("base.csv", BASE), name="tools")["version"]
    more = write("more.csv", "name,parent\nbit,other\n")
    with pytest.raises(
        InputError, match="'other' names 2 stored concepts, such as 'T:5' and 'T:6'"
    ):
        local.load_ontology(more, name="tools", append=True)
    with pytest.raises(InputError, match="Give one"):
        local.load_ontology(more, name="tools", append=True, replace=True)
    with pytest.raises(NotFoundError, match="tools"):
        local.load_ontology(more, name="tool", append=True)
    assert local.info("tools")["version"] == version


def test_append_from_the_command_line(cli, write):
    cli("load", "ontology", write("base.csv", BASE), "--name", "tools")
    arguments = [
        "load",
        "ontology",
        write("a.csv", UNDER["ids.csv"]),
        "--name",
        "tools",
        "--append",
    ]
    assert cli(*arguments, "--dry-run").out.endswith("depth 4; 2 new.\n")
    assert (
        cli(*arguments).out == "Loaded tools: 8 concepts, 7 is-a edges, 1 root, depth 4; 2 new.\n"
    )
    assert cli(*arguments).out.endswith("depth 4; 0 new.\n")
