"""Results are plain data: they outlive their version, pickle, and make data frames."""

import json
import multiprocessing
import os
import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

import pandas as pd
import pytest

from semkin.api import Hit, InputError, Semkin
from semkin.api.http.answers import schema_of
from semkin.engine.errors import SweptError
from semkin.engine.measures.hct.scorer import TreeScorer
from tests.samples import THINGS, load

HCT = {"measure": "hct", "ontology": "things"}


@pytest.fixture
def things(kin):
    load(kin, "things", THINGS)
    items = [
        {"id": id, "text": text, "team": "blue"} for id, text in enumerate(["cook", "pilot"] * 2)
    ]
    kin.load_collection(items=items, name="staff", ontology="things")
    return kin


def explained(result):
    return result.as_dict(explain=True)


def test_a_process_pool_takes_the_facade_and_results_both_ways(things):
    calls = [
        partial(things.compare, "cook", "pilot zorbly", **HCT),
        partial(things.search, "cook", "staff", **HCT),
        partial(things.nearest, "cook", 2, **HCT),
        partial(things.duplicates, "staff", **HCT),
        partial(things.evaluate, [("cook", "pilot", 1), ("cook", "dog", 0)], **HCT),
        partial(things.concept, "cook", "things"),
        partial(things.scoring(**HCT).compare, "cook", "dog"),
    ]
    wanted = [explained(call()) for call in calls]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert [explained(pool.submit(call).result()) for call in calls] == wanted
        assert list(pool.map(explained, [call() for call in calls])) == wanted
        with pytest.raises(InputError, match="corpus=") as raised:
            pool.submit(things.compare, "a", "b", "jaccard").result()
    assert len(raised.value.message.parts) > 1
    assert wanted[0]["matches"]
    assert wanted[1]["hits"]


def test_pickling_leaves_reasons_for_later_and_keeps_those_that_were_read(things):
    unread, read = (things.compare("cook", "pilot", **HCT) for _ in range(2))
    matches = read.matches
    unread, read = pickle.loads(pickle.dumps([unread, read]))
    assert "explanation" not in vars(unread)
    things.drop("things", force=True)
    assert read.matches == matches
    assert unread.score == read.score


def test_a_pickle_has_the_address_and_no_password(monkeypatch, neo4j_server):
    monkeypatch.setenv("NEO4J_DATABASE", "neo4j")
    with Semkin(neo4j_server.url) as kin:
        pickled, names = pickle.dumps(kin), kin.list()
    assert os.environ["NEO4J_PASSWORD"].encode() not in pickled
    monkeypatch.setenv("NEO4J_DATABASE", "another")
    with pickle.loads(pickled) as copy:
        assert (copy.store.address, copy.list()) == (kin.store.address, names)
    assert pickle.loads(pickled).list() == names
    with pytest.raises(InputError, match="cannot hold a login") as raised:
        Semkin(neo4j_server.url.replace("://", "://ann:secret@"))
    assert b"secret" not in pickle.dumps(raised.value)


def test_each_list_makes_a_data_frame(local):
    load(local, "things", THINGS)
    local.load_collection(items=["cook", "pilot", "cook"], name="staff", ontology="things")
    local.load_corpus(texts=["Hot soup.", "Hot soup again.", "Cold ice."], name="menu")
    for found, columns in (
        (local.search("cook", "staff", **HCT), "id score input columns"),
        (local.nearest("cook", 2, **HCT), "id label score definition"),
        (local.duplicates("staff", **HCT), "ids score reason items pairs"),
        (
            local.annotate("no cook", "things"),
            "text start end id label denied other_senses status exact",
        ),
        (local.rules("soup", "menu"), "feature support confidence converse lift"),
    ):
        frame = pd.DataFrame(found)
        assert list(frame.columns) == columns.split()
        for name in frame.columns[:3]:
            assert list(frame[name]) == [getattr(row, name) for row in found]


def test_one_line_adds_a_field_to_json_schema_and_frame(local):
    @dataclass(frozen=True)
    class Sure(Hit):
        confidence: float

    hit = Sure(None, ("a", "b"), "7", 0.5, "b", {}, 0.9)
    assert hit.as_dict() == {"id": "7", "score": 0.5, "text": "b", "columns": {}, "confidence": 0.9}
    assert "confidence" in schema_of(Sure).model_json_schema()["required"]
    assert pd.DataFrame([hit])["confidence"][0] == 0.9


@pytest.fixture
def replace_when_explaining(things, monkeypatch):
    """Another process replaces the ontology just as the first explanation reads from it."""
    explain = TreeScorer.explain

    def swept(*_):
        monkeypatch.setattr(TreeScorer, "explain", explain)
        with Semkin(things.store.address) as other:
            load(other, "things", "x", {"x": ["cook", "pilot"]})
        raise SweptError("Gone.")

    monkeypatch.setattr(TreeScorer, "explain", swept)


@pytest.mark.usefixtures("replace_when_explaining")
@pytest.mark.parametrize("method", ["compare", "search"])
def test_late_reasons_start_again_and_say_so(things, method):
    if method == "compare":
        result = things.compare("cook", "pilot", **HCT)
    else:
        result = things.search("cook", "staff", **HCT)[-1]
    assert result.score < 1
    assert sum(match.share for match in result.matches) == pytest.approx(1)
    assert "where the score is 1.0000" in result.explanation.notes[0]


@pytest.mark.usefixtures("replace_when_explaining")
@pytest.mark.parametrize(
    "words",
    [
        "compare cook pilot",
        "search cook --collection staff",
        "nearest cook",
        "duplicates --collection staff --threshold 0.01",
    ],
)
def test_a_command_starts_again_as_a_whole(things, cli, words):
    options = ["--store", things.store.address, "-m", "hct", "--ontology", "things"]
    first, second = (cli(*words.split(), *options, "--explain", "--json") for _ in range(2))
    assert first.code == 0, first.err
    assert json.loads(first.out) == json.loads(second.out)


@pytest.mark.parametrize("measure", ["hct", "lin", "blend"])
def test_reasons_outlive_a_version_that_is_really_swept(things, measure):
    with Semkin(things.store.address) as reader:
        result = reader.compare("cook", "pilot", measure, ontology="things")
        load(things, "things", THINGS)
        assert sum(match.share for match in result.matches) == pytest.approx(result.score)
        assert result.unknown == []


def test_files_keep_their_line_breaks_in_every_command(local, cli, tmp_path):
    load(local, "things", THINGS)
    (path := tmp_path / "note.txt").write_bytes(b"a\r\n\r\ncook")
    options = ["--ontology", "things", "--json"]
    [annotation] = json.loads(cli("annotate", "--file", path, *options).out)
    compared = json.loads(
        cli("compare", path, path, "--files", "-m", "hct", "--explain", *options).out
    )
    assert compared["left"][-1]["start"] == annotation["start"] == 5
