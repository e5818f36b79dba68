"""A small edit of a collection in Neo4j touches only its own items, and is all or nothing."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from semkin.api import Semkin
from semkin.cypher.store import Neo4jStore
from semkin.engine.data.collection import Collection
from semkin.engine.errors import ConflictError, SweptError
from semkin.engine.progress import reporting_to
from tests.samples import load
from tests.stores import flattened


@pytest.fixture
def remote(neo4j_server, local):
    with Semkin(neo4j_server.url) as remote:
        for kin in (local, remote):
            load(kin, "pets", "cat>pet dog>pet")
        yield remote
        remote.drop("edited", force=True)
        remote.drop("pets")


def stored(kin):
    return kin.store.read(kin.store.find("edited", fresh=True), Collection)


def test_edits_give_the_local_collection_and_never_read_it_whole(remote, local, monkeypatch):
    first = [
        {"id": "a", "title": "cat", "body": "for sale", "town": "Ely"},
        {"id": "b", "body": "dog"},
    ]
    edits = [
        lambda kin: kin.add_items("edited", ["a pet", "two dogs"]),
        lambda kin: kin.add_items("edited", [{"id": "a", "body": "a dog", "version": "7"}]),
        lambda kin: kin.remove_items("edited", ["2", "b"]),
        lambda kin: kin.add_items("edited", {"b": ["cat", "dog"], "9": "cats"}),
        lambda kin: kin.add_items("edited", [{"id": "c", "concept": "cat", "frequency": "0"},
                                             {"id": "c", "concept": "dog", "frequency": "1/4"}],
                                  concept="concept"),
        lambda kin: kin.remove_items("edited", ["9", "c"]),
        lambda kin: kin.add_items("edited", ["no number comes twice"]),
    ]  # fmt: skip
    for kin in (local, remote):
        kin.load_collection(items=first, name="edited", ontology="pets")
    remote.scoring("wup", ontology="pets").resources.ontology.whole  # noqa: B018
    versions = set()
    for edit in edits:
        with monkeypatch.context() as patch:
            patch.setattr(Neo4jStore, "read", lambda *_: pytest.fail("Read whole"))
            patch.delattr(Neo4jStore, "publish")
            theirs = edit(remote)
        versions.add(theirs["version"])
        assert theirs | {"version": 0} == edit(local) | {"version": 0}
        assert flattened(stored(remote)) == flattened(stored(local))
    assert len(versions) == len(edits)
    assert stored(remote).ids[len(stored(remote)) - 1] == "10"


def test_plain_cypher_sees_an_edit_and_its_links(remote, neo4j_server):
    remote.load_collection(items={"a": "a cat", "b": "a dog"}, name="edited", ontology="pets")
    remote.add_items("edited", {"a": "a dog", "c": "a pet"})
    remote.remove_items("edited", "b")
    about = """MATCH (dataset:Dataset {name: 'edited'})
        MATCH (item:Item {version: dataset.version})-[:ABOUT]->(concept)
        RETURN item.id + ' ' + concept.id AS pair ORDER BY pair"""
    assert [row["pair"] for row in neo4j_server.query(about)] == ["a dog", "c pet"]
    remote.load_collection(items=["a cat"], name="edited", ontology="pets", replace=True)
    assert [row["pair"] for row in neo4j_server.query(about)] == ["1 cat"]
    assert len(neo4j_server.query("MATCH (item:Item {dataset: 'edited'}) RETURN item")) == 1


def test_a_read_that_an_edit_overtakes_is_refused(remote):
    def edit_between_pages(_, done, *__):
        if done and edits:
            remote.add_items("edited", edits.pop())

    remote.load_collection(items=["old"] * 300, name="edited", ontology="pets")
    dataset, edits = remote.store.find("edited"), [{"1": "new", "300": "new"}]
    with reporting_to(edit_between_pages), pytest.raises(SweptError):
        remote.store.read(dataset, Collection)


def test_readers_never_see_half_an_edit(remote, neo4j_server):
    def edit():
        with Semkin(neo4j_server.url) as writer:
            for turn in range(8):
                writer.add_items("edited", dict.fromkeys(("1", "150", "300"), f"turn {turn}"))

    remote.load_collection(items=["old"] * 300, name="edited", ontology="pets")
    seen = []
    with ThreadPoolExecutor() as pool:
        editing = pool.submit(edit)
        while {"turn 7"} not in seen and not (editing.done() and editing.exception()):
            with suppress(SweptError):
                seen.append(set(map(stored(remote).input, (0, 149, 299))))
        editing.result()
    assert {len(texts) for texts in seen} == {1}


def test_of_two_edits_from_one_version_the_first_wins(remote):
    remote.load_collection(items=["a", "b", "c"], name="edited", ontology="pets")
    dataset, changing = remote.store.find("edited"), remote.store.changing
    late = remote.store.item_rows(dataset)

    def overtaken():
        del remote.store.changing
        remote.remove_items("edited", "1")
        return changing()

    remote.store.changing = overtaken
    with pytest.raises(ConflictError, match="Another process"):
        late.edit((), ["2"], late.state().layout, False)
    with pytest.raises(ConflictError, match="Another process"):
        remote.store.publish("edited", stored(remote), replacing=dataset.version)
    assert list(stored(remote).ids) == ["2", "3"]
