"""Neo4j is a source of answers: with only its URL, a process scores as the local store does."""

import csv
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from semkin.api import Semkin
from semkin.engine.data.ontology import Ontology
from semkin.engine.errors import InputError
from tests.samples import PAPER, load
from tests.servers.neo4j import free_ports
from tests.stores import AWKWARD_IDS, awkward, with_wordnet

SCORE_FILES = """
import json, sys
from semkin.api import Semkin

kin, jobs = Semkin(sys.argv[1]), json.load(sys.stdin)
json.dump([kin.score(*job).tolist() for job in jobs], sys.stdout)
"""


@pytest.fixture(scope="module")
def url(neo4j_server, wordnet):
    return with_wordnet(neo4j_server, wordnet)


def sides_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return [row[0] for row in rows], [row[1] for row in rows]


def test_a_process_with_an_empty_data_folder_gives_the_local_scores(
    url, wordnet, shared_data, tmp_path
):
    msrp, lee = (sides_of(shared_data / f"report/{name}.tsv") for name in ("msrp-test", "lee50"))
    assert (len(msrp[0]), len(lee[0])) == (1725, 1225)
    jobs = [(*sides, measure) for measure in ("hct", "hct-document") for sides in (msrp, lee)]
    jobs.append((*msrp, "wup"))  # This one reads the whole graph.
    answer = subprocess.check_output(
        [sys.executable, "-c", SCORE_FILES, url],
        input=json.dumps(jobs).encode(),
        env=os.environ | {"SEMKIN_HOME": str(tmp_path)},
    )
    for job, scores in zip(jobs, json.loads(answer), strict=True):
        assert np.std(scores) > 0.01
        np.testing.assert_allclose(scores, wordnet.score(*job), rtol=0, atol=1e-6)
    assert not (tmp_path / "datasets").exists()


def test_a_cold_batch_takes_four_round_trips_and_a_warm_one_none(url, wordnet, home, monkeypatch):
    monkeypatch.setattr("semkin.cypher.store.Neo4jStore.lag", 600)
    lefts = ["The geese ran to the Ice-Creams.", "dog.n.01", "qwzx and a car"]
    rights = ["A duck walked to the sorbet.", "wolves", "an automobile"]
    # Enough text to be scored in several chunks, each with new words.
    ontology = wordnet.store.read(wordnet.store.find("wordnet"), Ontology)
    definitions = [text for text in list(ontology.definitions)[::12] if text]
    lefts, rights = lefts + definitions[:4000], rights + definitions[4000:8000]
    with Semkin(url) as kin:
        for _ in range(2):
            scores = kin.score(lefts, rights, "hct", details=True).scores
            assert kin.store.round_trips == 4
        assert scores.tolist() == wordnet.score(lefts, rights, "hct").tolist()
        ours, local = (one.compare(lefts[0], lefts[2], "hct") for one in (kin, wordnet))
        assert ours.as_dict(explain=True) == local.as_dict(explain=True)
    assert not list(home.rglob("*.tables"))


def test_the_papers_example(kin):
    load(kin, "paper", PAPER)
    result = kin.compare(["C3", "C4"], ["C2", "C9"], "hct", ontology="paper")
    assert result.score == pytest.approx(0.75)


def test_ids_aliases_and_inflections_reach_their_concepts(kin):
    kin.store.publish("awkward", awkward(), replacing=None)

    def score(a, b):
        return kin.compare(a, b, "hct", ontology="awkward").score

    assert score("X:old", "geese") == score("Gans", "goose") == pytest.approx(1)
    assert all(0.1 < score(id_, "goose") < 1 for id_ in AWKWARD_IDS)
    with pytest.raises(InputError, match="obsolete"):
        score("X:gone", "goose")


def test_a_reader_follows_a_replacement_by_another_process(neo4j_server, home, monkeypatch):
    monkeypatch.setattr("semkin.cypher.store.Neo4jStore.lag", 600)
    with Semkin(neo4j_server.url) as reader, Semkin(neo4j_server.url) as writer:
        load(writer, "moving", "cat>pet dog>pet fern>plant")
        assert reader.compare("cat", "dog", "hct", ontology="moving").score > 0
        load(writer, "moving", "cat>pet fern>pet")
        result = reader.compare("cat", "fern", "hct", ontology="moving")
        assert result.unknown == []
        assert result.score == writer.compare("cat", "fern", "hct", ontology="moving").score > 0
        writer.drop("moving")


def test_a_wrong_password_and_a_dead_server_get_one_line(neo4j_server):
    def error_from(url, **environment):
        command = [sys.executable, "-c", "from semkin.api.cli import main; main()"]
        done = subprocess.run(
            [*command, "compare", "cat", "dog", "--store", url],
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stdout) == (2, "")
        [line] = done.stderr.splitlines()
        return line

    assert "NEO4J_PASSWORD" in error_from(neo4j_server.url, NEO4J_PASSWORD="not-the-password")
    assert "does not answer" in error_from(f"neo4j://127.0.0.1:{free_ports(1)[0]}")
