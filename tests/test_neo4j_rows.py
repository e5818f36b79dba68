"""Small jobs fetch only rows of an ontology from Neo4j, and answer as the local store does."""

from itertools import product
from random import Random

import pytest

from semkin.api import Semkin
from semkin.cypher.store import Neo4jStore
from semkin.engine.data.build import build
from semkin.engine.data.draft import Concept, Draft, Name
from semkin.engine.errors import NotFoundError
from semkin.engine.measures.classic import MEASURES
from tests.stores import awkward


def tangle(roots):
    """Many routes between concepts, words with several senses, and two adjectives apart."""
    random = Random(roots)
    concepts = [Concept(f"T:{at}", [Name(f"kind{at % 45}x")]) for at in range(60)]
    concepts += [Concept(word, [Name(word)], "", [], "a") for word in ("red", "tall")]
    is_a = {
        (f"T:{at}", f"T:{random.randrange(at)}")
        for at in range(roots, 60)
        for _ in range(at % 3 + 1)
    }
    relations = [
        (f"T:{random.randrange(9)}", kind, f"T:{at % 7}") for at in range(20) for kind in "ab"
    ]
    return build(Draft(concepts, sorted(is_a), relations))


@pytest.fixture
def stores(neo4j_server, local, monkeypatch):
    """Both stores with an ontology called "rows", which Neo4j cannot read whole."""
    with Semkin(neo4j_server.url) as remote:

        def load(ontology):
            for kin in (local, remote):
                kin.store.publish("rows", ontology, replacing=None)
            monkeypatch.delattr(Neo4jStore, "read")
            return local, remote

        yield load
        remote.drop("rows", force=True)


@pytest.mark.parametrize("roots", [1, 3])
def test_classic_measures_fetch_ancestors(stores, roots):
    local, remote = stores(tangle(roots))
    inputs = ["red", "T:0", "T:59", "kind3x", "kind7x and no kind50x", ["T:2", "tall"], "qwzx"]
    for measure in (measure.name for measure in MEASURES):
        for a, b in [("red", "red"), ("qwzx", "qwzx"), ("T:31", "T:17"), ("kind5x tall", "kind9x")]:
            ours, theirs = (kin.compare(a, b, measure, ontology="rows") for kin in (local, remote))
            assert theirs.as_dict(explain=True) == ours.as_dict(explain=True)
        sides = list(zip(*product(inputs, inputs), strict=True))
        ours, theirs = (kin.score(*sides, measure, ontology="rows") for kin in (local, remote))
        assert len(set(ours)) > 2
        assert theirs.tolist() == ours.tolist()


def test_a_large_batch_goes_on_with_the_whole_ontology(stores, monkeypatch):
    read = Neo4jStore.read
    local, remote = stores(tangle(2))
    before = remote.store.round_trips
    remote.compare("T:40", "T:50", "lin", ontology="rows")
    assert remote.store.round_trips - before <= 4
    monkeypatch.setattr(Neo4jStore, "read", read, raising=False)
    texts = [f"kind{at % 45}x of sort {at}" for at in range(2000)]
    for jobs in [(texts, texts[::-1]), (["T:3"], ["T:58"])]:
        ours, theirs = (kin.score(*jobs, "lin", ontology="rows") for kin in (local, remote))
        assert theirs.tolist() == ours.tolist()
    assert remote.scoring("lin", ontology="rows").resources.ontology.is_at_hand


@pytest.mark.parametrize("ontology", [awkward, lambda: tangle(2)])
def test_a_concept_is_fetched_alone(stores, neo4j_server, ontology):
    local, remote = stores(whole := ontology())
    neo4j_server.query(
        """MATCH (concept:Concept {dataset: 'rows'}) WITH collect(concept) AS all
        WITH all[-1] AS a, all[-2] AS b, all[0] AS c
        CREATE (c)-[:IS_A]->(:Stray)-[:IS_A]->(b), (:Stray)-[:IS_A]->(a), (a)-[:MINE]->(b)"""
    )
    for id, most in product(list(whole.ids)[:14], (0, 3, 100)):
        assert remote.concept(id, "rows", most) == local.concept(id, "rows", most)
    neo4j_server.query("MATCH (stray:Stray) DETACH DELETE stray")
    with pytest.raises(NotFoundError, match="Did you mean"):
        remote.concept("in", "rows")


def findings():
    names = {
        "all": ["Finding"],
        "hand": ["Hand finding"],
        "palm": ["Palmar pits"],
        "sole": ["Plantar pits"],
        "liver": ["Enlarged liver", "Hepatomegaly"],
        "go": ["Go"],
        "aura": ["Aura"],
        "migraine": ["Migraine without aura"],
    }
    concepts = [Concept(f"F:{id}", list(map(Name, own))) for id, own in names.items()]
    is_a = [(f"F:{id}", "F:all") for id in list(names)[1:]] + [("F:palm", "F:hand")]
    return build(Draft(concepts, is_a))


NOTE = "Palmar and plantar pits. No hepatomegally. We go on: a migraine without aura."


@pytest.mark.parametrize("options", [{}, {"nested": True}, {"under": ["F:hand", "aura"]}])
def test_annotate_fetches_names_and_their_index(stores, options):
    ours, theirs = (kin.annotate(NOTE, "rows", **options) for kin in stores(findings()))
    assert theirs == ours
    assert (ours[0].id, ours[0].exact) == ("F:palm", False)


def test_annotate_makes_its_own_index_if_other_code_stored_one(stores, monkeypatch):
    read = Neo4jStore.read
    local, remote = stores(findings())
    monkeypatch.setattr(Neo4jStore, "read", read, raising=False)
    monkeypatch.setattr("semkin.cypher.derived.engine_digest", lambda: "another release")
    monkeypatch.delattr("semkin.loaders.store.tablefile.from_bytes")
    assert remote.annotate(NOTE, "rows") == local.annotate(NOTE, "rows")
