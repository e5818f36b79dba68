"""What is particular to the Neo4j store: its graph, its neighbours, its rows and its outages."""

from contextlib import closing
from uuid import uuid4

import pytest

from semkin.cypher import connection, sweep, versions
from semkin.cypher.connection import check_server_version
from semkin.cypher.files import enclosed
from semkin.cypher.store import Neo4jStore
from semkin.engine.data.build import build
from semkin.engine.data.draft import Concept, Draft
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.rows import TreeRow
from semkin.engine.errors import InputError, StoreError, SweptError
from semkin.engine.progress import reporting_to
from semkin.engine.text.terms import header_of, terms_of
from tests.servers.neo4j import free_ports
from tests.stores import awkward, chain, flattened


@pytest.fixture
def store(neo4j_server):
    with closing(Neo4jStore(neo4j_server.url)) as opened:
        yield opened


@pytest.fixture
def name(store):
    unique = f"t{uuid4().hex[:8]}"
    yield unique
    store.drop(unique)


def at_stage(word, action):
    """Act once, part of the way through a load or a read."""
    pending = [action]
    return reporting_to(lambda stage, *_: word in stage and pending and pending.pop()())


def one_line(action, kind=StoreError):
    with pytest.raises(kind) as caught:
        action()
    assert "\n" not in str(caught.value)
    return str(caught.value)


def nodes_of(server, name):
    cypher = "MATCH (node:Semkin {dataset: $name}) RETURN count(node) AS nodes"
    return server.query(cypher, name=name)[0]["nodes"]


def test_a_person_can_read_the_graph(neo4j_server, store, name):
    store.publish(name, awkward(), replacing=None)
    found = neo4j_server.query(
        """MATCH (dataset:Semkin:Dataset {name: $name, kind: 'ontology', format: 2})
        MATCH (:Semkin:Term {version: dataset.version, text: 'farm goose', form: 'words'})
          -[names:NAMES]->(goose:Semkin:Concept {dataset: $name})-[is_a:IS_A]->(parent)
        MATCH (goose)-[:PART_OF]->(whole)
        RETURN goose.label AS label, goose.depth AS depth, names.weight AS weight,
          parent.id AS parent, is_a.tree AS tree, whole.id AS whole
        ORDER BY parent""",
        name=name,
    )
    shared = {"label": "goose", "depth": 3, "weight": 0.5, "whole": "thing"}
    assert found == [
        shared | {"parent": "animal", "tree": True},
        shared | {"parent": "pet", "tree": False},
    ]


def test_other_nodes_are_neither_read_nor_touched(neo4j_server, store, name):
    old = store.publish(name, awkward(), replacing=None)
    neo4j_server.query(
        """MATCH (ours:Semkin:Concept {version: $version, id: 'goose'})
        CREATE (a:Concept:Theirs)-[:IS_A {tree: true}]->(b:Term:Theirs),
          (c:Dataset:Theirs {name: $name, handle: 'dataset/' + $name}),
          (:Dataset:Theirs {name: $name, handle: 'dataset/' + $name}),
          (d:Version:Theirs {state: 'retired', version: $version, handle: 'version/' + $version}),
          (ours)-[:IS_A {tree: true}]->(a)
        SET a = properties(ours), b = properties(ours)""",
        name=name,
        version=old.version,
    )
    theirs = """MATCH (node:Theirs) RETURN labels(node), properties(node),
        COUNT { (node)--(:Theirs) } ORDER BY elementId(node)"""
    before = neo4j_server.query(theirs)
    assert len(before) == 5
    assert flattened(store.read(old, Ontology)) == flattened(awkward())
    assert len(store.ontology_rows(old).relevancy(range(len(awkward())))) == len(awkward())
    store.publish(name, chain(2), replacing=old.version, force=True)
    store.drop(name)
    assert neo4j_server.query(theirs) == before
    neo4j_server.query("MATCH (node:Theirs) DETACH DELETE node")


def test_rows_equal_the_engines_and_cost_one_round_trip_each(store, name):
    ontology = awkward()
    rows = store.ontology_rows(store.publish(name, ontology, replacing=None))
    terms, before = terms_of(ontology), store.round_trips

    def listed(table):
        return sorted(zip(table.texts, *(column.tolist() for column in table[1:]), strict=True))

    assert rows.header() == header_of(ontology, terms)
    assert listed(rows.terms(terms.heads)) == listed(terms)
    head = terms.heads[terms.texts.index("goose")]
    assert listed(rows.terms([head, 12345])) == [row for row in listed(terms) if row[2] == head]
    assert listed(rows.terms([])) == []
    ids, (parent, last, height) = list(ontology.ids), ontology.tree
    assert sorted(rows.relevancy([ids.index("goose"), ids.index("animal")])) == [
        TreeRow(at, last[at], parent[at], height[at], ids[at], ids[at])
        for at in map(ids.index, ["thing", "animal", "goose"])
    ]
    assert store.round_trips - before == 5


def test_finding_a_name_again_costs_no_round_trip(store, name, monkeypatch):
    monkeypatch.setattr("semkin.cypher.store.Neo4jStore.lag", 60)
    dataset = store.publish(name, chain(2), replacing=None)
    before = store.round_trips
    assert [store.find(name) for _ in range(5)] == [dataset] * 5
    assert store.round_trips - before == 1


def test_the_relevancy_query_prunes_and_scans_nothing(neo4j_server, store, name):
    dataset = store.publish(name, chain(3), replacing=None)
    cypher = "EXPLAIN " + enclosed("store/unless_swept", "ontology/relevancy")
    with neo4j_server.driver() as driver:
        summary = driver.execute_query(cypher, version=dataset.version, concepts=[2]).summary
    plan = summary.plan["args"]["string-representation"]
    assert "Pruning" in plan
    assert "Scan" not in plan


def test_rows_of_a_swept_version_are_an_error_not_unknown_words(neo4j_server, store, name):
    old = store.publish(name, chain(2), replacing=None)
    rows = store.ontology_rows(store.find(name))
    with closing(Neo4jStore(neo4j_server.url)) as other:
        new = other.publish(name, chain(3), replacing=old.version)
    for fetch in (rows.header, lambda: rows.terms([1]), lambda: rows.relevancy([0])):
        one_line(fetch, SweptError)
    assert store.find(name) == new


def test_a_version_dropped_part_way_through_a_read(store, name):
    dataset = store.publish(name, chain(3), replacing=None)
    with at_stage("Reading", lambda: store.drop(name)):
        one_line(lambda: store.read(dataset, Ontology), SweptError)


def test_loads_and_sweeps_go_in_batches(neo4j_server, store, name, monkeypatch):
    monkeypatch.setattr(versions, "BATCH_ROWS", 7)
    monkeypatch.setattr(sweep, "BATCH_ROWS", 7)
    monkeypatch.setattr(sweep, "EDGE_BATCH", 3)
    dataset = store.publish(name, awkward(), replacing=None)
    assert flattened(store.read(dataset, Ontology)) == flattened(awkward())
    store.drop(name)
    assert nodes_of(neo4j_server, name) == 0


def test_long_texts_go_in_smaller_batches(store, name, monkeypatch):
    ontology = build(Draft([Concept(f"C:{n}", [], "word " * 200) for n in range(300)]))
    monkeypatch.setattr(versions, "BATCH_CHARACTERS", 10_000)
    dataset = store.publish(name, ontology, replacing=None)
    written = store.round_trips
    assert flattened(store.read(dataset, Ontology)) == flattened(ontology)
    assert written > 30
    assert store.round_trips - written > 20


def test_a_sweep_spares_a_load_that_is_running(neo4j_server, store, name):
    with closing(Neo4jStore(neo4j_server.url)) as other, at_stage("Term", lambda: other.drop(name)):
        dataset = store.publish(name, chain(5), replacing=None)
        assert other.round_trips > 0
    assert flattened(store.read(dataset, Ontology)) == flattened(chain(5))


@pytest.mark.parametrize("stage", ["Term", "NAMES"])
def test_a_load_taken_for_dead_fails_and_publishes_nothing(neo4j_server, store, name, stage):
    retire = "MATCH (load:Semkin:Version {dataset: $name}) SET load.state = 'retired'"
    with at_stage(stage, lambda: neo4j_server.query(retire, name=name)):
        assert "again" in one_line(lambda: store.publish(name, chain(5), replacing=None))
    assert nodes_of(neo4j_server, name) == 0


@pytest.mark.parametrize("deleted", ["(gone {id: 'C:1'})", "({id: 'C:1'})-[gone:IS_A]->()"])
def test_a_graph_damaged_by_hand_is_refused(neo4j_server, store, name, deleted):
    dataset = store.publish(name, chain(3), replacing=None)
    anchored = deleted.replace("{", "{version: $version, ")
    neo4j_server.query(f"MATCH {anchored} DETACH DELETE gone", version=dataset.version)
    assert "replace=True" in one_line(lambda: store.read(dataset, Ontology))


def test_a_damaged_record_spares_other_datasets_and_can_be_replaced(neo4j_server, store, name):
    store.publish(name, chain(3), replacing=None)
    neo4j_server.query(
        "MATCH (record:Semkin:Dataset {name: $name}) REMOVE record.summary", name=name
    )
    [damaged] = (dataset for dataset in store.datasets() if dataset.name == name)
    assert "damaged" in one_line(lambda: store.read(damaged, Ontology))
    assert store.publish(name, chain(2), replacing=damaged.version) == store.find(name)


def test_routing_urls_work(neo4j_server, store, name):
    with closing(Neo4jStore(neo4j_server.url.replace("bolt", "neo4j"))) as routed:
        dataset = routed.publish(name, chain(3), replacing=None)
        assert flattened(routed.read(dataset, Ontology)) == flattened(chain(3))


@pytest.mark.parametrize(
    ("variable", "value"),
    [("NEO4J_PASSWORD", "not-the-password"), ("NEO4J_PASSWORD", ""), ("NEO4J_DATABASE", "absent")],
)
def test_a_wrong_login_names_its_variable(neo4j_server, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with closing(Neo4jStore(neo4j_server.url)) as store:
        message = one_line(store.datasets)
    assert variable in message
    assert "not-the-password" not in message + store.address


@pytest.mark.parametrize(
    "url",
    [
        "neo4j://",
        "http://127.0.0.1:7474",
        "bolt://127.0.0.1:port",
        "bolt://127.0.0.1/db",
        "bolt://me:secret@127.0.0.1",
    ],
)
def test_a_malformed_url_is_refused(url):
    assert "secret" not in one_line(lambda: Neo4jStore(url), InputError)


def test_a_port_that_is_closed_or_not_bolt(neo4j_server):
    for port in (*free_ports(1), neo4j_server.http_port):
        with closing(Neo4jStore(f"bolt://127.0.0.1:{port}")) as store:
            assert f"does not answer at bolt://127.0.0.1:{port}" in one_line(store.datasets)


def test_old_servers_are_refused():
    for agent in ("Neo4j/5.26.0", "Neo4j/5.27-aura", "Neo4j/2025.01.0"):
        check_server_version("bolt://host", agent)
    for agent in ("Neo4j/4.4.30", "Neo4j/5.9.0"):
        assert "5.26 or later" in one_line(lambda old=agent: check_server_version("", old))


def test_a_frozen_server_is_an_error_and_the_store_recovers(neo4j_server, store, name, monkeypatch):
    dataset = store.publish(name, chain(2), replacing=None)
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 1.5)
    monkeypatch.setattr(connection, "CHECK_SECONDS", 0.2)
    with closing(Neo4jStore(neo4j_server.url)) as used, closing(Neo4jStore(used.address)) as new:
        used.datasets()
        with neo4j_server.frozen():
            assert "does not answer" in one_line(used.datasets)
            assert "does not answer" in one_line(new.datasets)
        assert used.find(name, fresh=True) == new.find(name) == dataset


def test_a_server_killed_during_a_load_loses_nothing_and_the_store_recovers(
    neo4j_server, store, name
):
    old = store.publish(name, chain(3), replacing=None)
    try:
        with at_stage("Term", neo4j_server.kill):
            failed = one_line(lambda: store.publish(name, chain(9), replacing=old.version))
        assert "does not answer" in failed
        assert "does not answer" in one_line(store.datasets)
    finally:
        neo4j_server.start()
    assert flattened(store.read(store.find(name), Ontology)) == flattened(chain(3))
    store.drop(name)
    assert nodes_of(neo4j_server, name) == 0
