"""Two servers on one Neo4j, under a steady stream of requests."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from urllib.parse import parse_qs, urlsplit

import pytest

from semkin.api import Semkin
from tests.samples import load
from tests.servers.service import Service, eventually

NEAR = "cat>pet dog>pet pet>animal fish>animal"
FAR = "cat>feline feline>animal dog>canine canine>animal fish>animal"
PAIRS = {"lefts": ["cat", "cat"], "rights": ["dog", "fish"], "ontology": "zoo"}
MEASURES = ("hct", "path")


@pytest.fixture(scope="module")
def shared(neo4j_server):
    with Semkin(neo4j_server.url) as kin:
        load(kin, "zoo", NEAR)
        yield kin
        kin.drop("zoo")


@pytest.fixture(scope="module")
def servers(neo4j_server, shared, tmp_path_factory):
    first, second = (
        Service(neo4j_server.url, SEMKIN_HOME=str(tmp_path_factory.mktemp("empty")))
        for _ in range(2)
    )
    with first, second:
        yield first, second


@pytest.fixture(scope="module")
def right_scores(tmp_path_factory):
    """For each version, what each measure gives on a local store."""
    kin, scores = Semkin(tmp_path_factory.mktemp("local")), {}
    for edges in (NEAR, FAR):
        load(kin, "zoo", edges)
        scores[edges] = {m: kin.score(**PAIRS, measure=m).tolist() for m in MEASURES}
    assert scores[NEAR]["hct"] != scores[FAR]["hct"]
    return scores


@contextmanager
def traffic(servers, right_scores):
    """Yields the statuses so far. Every score must be wholly one version's."""
    statuses, finished = [], Event()

    def ask(server, measure):
        while not finished.wait(0.02):
            response = server.post("score", **PAIRS, measure=measure)
            statuses.append(response.status_code)
            if response.is_success:
                allowed = [pytest.approx(scores[measure]) for scores in right_scores.values()]
                assert response.json()["scores"] in allowed

    with ThreadPoolExecutor(8) as pool:
        clients = [pool.submit(ask, s, measure) for s in servers for measure in MEASURES * 2]
        try:
            eventually(lambda: len(statuses) > 20)
            yield statuses
        finally:
            finished.set()
        for client in clients:
            client.result()


def serves(server, scores):
    answers = {m: server.post("score", **PAIRS, measure=m).json().get("scores") for m in MEASURES}
    return all(answers[m] == pytest.approx(scores[m]) for m in MEASURES)


def test_replacing_a_dataset_disturbs_no_request(servers, shared, right_scores):
    first, second = servers
    with traffic(servers, right_scores) as statuses:
        table = "child,parent\n" + FAR.replace(">", ",").replace(" ", "\n")
        first.upload("ontology", "zoo.csv", table, name="zoo", replace=True, wait=True)
        assert serves(first, right_scores[FAR])
        eventually(lambda: serves(second, right_scores[FAR]))
        for edges in (NEAR, FAR, NEAR):
            load(shared, "zoo", edges)
            eventually(lambda edges=edges: serves(second, right_scores[edges]))
    assert set(statuses) == {200}


def test_the_service_outlives_neo4j(servers, neo4j_server, right_scores):
    with traffic(servers, right_scores) as statuses:
        neo4j_server.kill()
        try:
            eventually(lambda: 503 in statuses)
            for server in servers:
                assert server.client.get("/healthz").status_code == 200
                not_ready = server.client.get("/readyz")
                assert not_ready.status_code == 503
                assert neo4j_server.url not in not_ready.text
        finally:
            neo4j_server.start()
        for server in servers:
            eventually(lambda server=server: serves(server, right_scores[NEAR]))
            assert server.client.get("/readyz").status_code == 200
    assert set(statuses) == {200, 503}


def test_a_frozen_neo4j_is_given_up_on(servers, neo4j_server):
    with neo4j_server.frozen():
        assert servers[0].post("info", name="absent").status_code == 503


def test_cypher_and_markup_stay_text(servers, neo4j_server):
    server, hostile = servers[0], "x'}) DETACH DELETE n // <b>&#"
    table = f"child,parent\n{hostile},thing\ncup,thing\n"
    server.upload("ontology", "odd.csv", table, name="odd", wait=True)
    assert server.ask("concept", id=hostile, ontology="odd")["label"] == hostile
    result = server.ask("compare", a=hostile, b="cup", ontology="odd", measure="wup", explain=True)
    [cypher] = parse_qs(urlsplit(result["browser_link"]).query)["arg"]
    assert hostile in str(neo4j_server.query(cypher)).replace("\\'", "'")
    assert server.ask("info", name="odd")["concepts"] == 3
    server.ask("drop", name="odd")
