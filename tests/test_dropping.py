"""A drop or a replacement harms nothing else, and leaves nothing behind."""

import os

import pytest

from semkin.api import Semkin
from semkin.engine.errors import ConflictError, NotFoundError
from semkin.engine.progress import reporting_to
from tests.stores import kill_a_load

PETS = "id,label,parent\nP:1,pet,\nP:2,cat,P:1\nP:3,dog,P:1\n"


@pytest.fixture
def pets(tmp_path):
    def load(kin, table=PETS, name="pets", **options):
        (path := tmp_path / "pets.csv").write_text(table)
        return kin.load_ontology(path, name=name, replace=True, **options)

    return load


@pytest.fixture
def graph(neo4j_server, home, pets):
    """Neo4j with "pets", and a node of the user's own."""
    with Semkin(neo4j_server.url) as kin:
        before = {info["name"] for info in kin.datasets()}
        pets(kin)
        neo4j_server.query("CREATE (:Owner {id: 'ann'})")
        yield kin
        neo4j_server.query("MATCH (owner:Owner) DETACH DELETE owner")
        for name in {info["name"] for info in kin.datasets()} - before:
            kin.drop(name, force=True)


@pytest.fixture
def attach(neo4j_server):
    def create(source, kind, target):
        neo4j_server.query(f"MATCH (a{source}), (b{target}) CREATE (a)-[:{kind} {{mine: 1}}]->(b)")

    return create


@pytest.fixture
def mine(neo4j_server):
    cypher = """MATCH (a)-[edge {mine: 1}]->(b)
        RETURN a.id + ' ' + type(edge) + ' ' + coalesce(b.id, b.text, b.name, b.state) AS edge"""
    return lambda: sorted(row["edge"] for row in neo4j_server.query(cypher))


CAT, DOG = ":Concept {dataset: 'pets', id: 'P:2'}", ":Concept {dataset: 'pets', id: 'P:3'}"


def test_an_ontology_under_a_collection_is_dropped_only_by_force(kin, pets, cli):
    pets(kin)
    kin.load_collection(items=["a cat"], name="adverts", ontology="pets")
    with pytest.raises(ConflictError, match=r"adverts.*force=True"):
        kin.drop("pets")
    assert kin.search("cat", "adverts", measure="wup")[0].id == "1"
    assert cli("drop", "pets", "--force", "--store", kin.store.address).code == 0
    assert kin.store.find("pets", fresh=True) is None


def test_a_replacement_says_what_it_breaks(kin, pets):
    pets(kin)
    kin.load_collection(items=[["P:3"], ["P:2", "P:3"]], name="homes", ontology="pets")
    kin.load_collection(items=["a dog"], name="adverts", ontology="pets")

    def breakages(table, **options):
        return [note for note in pets(kin, table, **options)["notes"] if "ollection" in note]

    assert breakages(PETS + "P:4,fish,P:1\n") == []
    smaller = PETS.replace("P:3,dog", "P:4,fish")
    texts, sets = breakages(smaller, dry_run=True)
    assert all(part in texts for part in ("'adverts'", "P:3"))
    assert all(part in sets for part in ("'homes'", "P:3", "leaves 1 of its items"))
    assert breakages(smaller) == [texts, sets]


def test_neo4j_carries_relationships_to_the_same_concepts(graph, pets, attach, mine, neo4j_server):
    pets(graph, PETS.replace("P:", "Q:"), name="other")
    graph.load_collection(items=["a cat"], name="adverts", ontology="pets")
    attach(":Owner", "OWNS", CAT)
    attach(DOG, "CHASES", CAT)
    attach(CAT, "IS_A", ":Concept {id: 'Q:1'}")
    attach(":Owner", "SAYS", ":Term {dataset: 'pets', text: 'dog', form: 'words'}")
    attach(":Owner", "MADE", ":Dataset {name: 'pets'}")
    attach(":Owner", "SAW", ":Version {dataset: 'pets'}")
    before = mine()
    assert len(before) == 6
    pets(graph, PETS.replace("P:2,", "P:0,ant,P:1\nP:2,"))
    assert mine() == before
    about = "MATCH (:Item {dataset: 'adverts'})-[:ABOUT]->(concept) RETURN concept.id AS id"
    assert neo4j_server.query(about) == [{"id": "P:2"}]


def test_neo4j_deletes_relationships_only_by_force(graph, pets, attach, mine):
    attach(":Owner", "OWNS", CAT)
    attach(":Owner", "WALKS", DOG)
    before, smaller = graph.info("pets"), PETS.replace("P:3,dog,P:1\n", "")
    with pytest.raises(ConflictError, match=r"delete 1 .*WALKS at Concept 'P:3'.*force=True"):
        pets(graph, smaller)
    with pytest.raises(ConflictError, match="delete 2 "):
        graph.drop("pets")
    assert (graph.info("pets"), len(mine())) == (before, 2)
    pets(graph, smaller, force=True)
    assert mine() == ["ann OWNS P:2"]
    graph.drop("pets", force=True)
    assert mine() == []


def test_neo4j_carries_them_after_an_interrupted_replacement(graph, pets, attach, mine):
    def interrupt(stage, *_):
        if "Carrying" in stage:
            raise KeyboardInterrupt

    attach(":Owner", "OWNS", CAT)
    with reporting_to(interrupt), pytest.raises(KeyboardInterrupt):
        pets(graph)
    with pytest.raises(ConflictError, match="OWNS"):
        graph.drop("pets")
    assert mine() == ["ann OWNS P:2"]


def test_neo4j_keeps_relationships_through_edits_of_items_and_snippets(graph, attach, mine):
    adverts = {"name": "adverts", "ontology": "pets"}
    graph.load_collection(items=["a cat", "a dog", "a pet"], **adverts)
    graph.load_corpus(texts=["Cats purr."], name="sounds")
    first, second = (f":Item {{dataset: 'adverts', id: '{id}'}}" for id in "12")
    attach(first, "MENTIONS", second)
    attach(first, "ABOUT", DOG)
    attach(":Owner", "WROTE", ":Snippet {dataset: 'sounds'}")
    graph.add_items("adverts", {"2": "a big dog", "x": "a cat"})
    graph.remove_items("adverts", "3")
    graph.load_corpus(texts=["Dogs bark."], name="sounds", append=True)
    assert mine() == ["1 ABOUT P:3", "1 MENTIONS 2", "ann WROTE Cats purr."]
    with pytest.raises(ConflictError, match="MENTIONS at Item '2'"):
        graph.remove_items("adverts", "2")
    graph.remove_items("adverts", "2", force=True)
    with pytest.raises(ConflictError, match="ABOUT at Item '1'"):
        graph.load_collection(items=["another text that is first"], replace=True, **adverts)
    graph.load_collection(items=["a cat"], replace=True, **adverts)
    assert mine() == ["1 ABOUT P:3", "ann WROTE Cats purr."]


@pytest.mark.parametrize("change", ["drop", "remove"])
def test_neo4j_text_leaves_a_cache_that_learns_it_is_gone(graph, home, monkeypatch, change):
    def is_cached():
        return any(b"Tiddles" in path.read_bytes() for path in home.rglob("*.tables"))

    graph.load_collection(items=["Tiddles the cat", "a dog"], name="adverts", ontology="pets")
    graph.search("cat", "adverts", measure="wup")
    with monkeypatch.context() as patch:
        patch.setenv("SEMKIN_HOME", str(home.with_name("elsewhere")))
        with Semkin(graph.store.address) as other:
            other.drop("adverts") if change == "drop" else other.remove_items("adverts", "1")
    assert is_cached()
    with Semkin(graph.store.address) as later:
        later.info("pets")
    assert not is_cached()
    assert list(home.glob("cache/*/pets/*/*.tables"))


def test_drop_removes_what_a_killed_first_load_left(kin, home):
    kill_a_load(kin.store, "first")
    kin.drop("first")
    assert not list(home.rglob("*.partial"))
    with pytest.raises(NotFoundError):
        kin.drop("first")


def test_any_load_sweeps_partial_files_but_not_those_being_written(local, home, pets):
    pets(local)
    local.compare("cat", "dog", "wup", ontology="pets")
    [cache] = home.glob("cache/derived/pets/*")
    folders = [home / "datasets/killed", home / "datasets/running", cache]
    for folder in folders:
        folder.mkdir(exist_ok=True)
        (folder / ".1.partial").touch()
        os.utime(folder / ".1.partial", (0, 0))
    with local.store.writing("running"):
        pets(local, name="other")
    local.datasets()
    assert [path.parent.name for path in home.rglob("*.partial")] == ["running"]
    assert not folders[0].exists()
