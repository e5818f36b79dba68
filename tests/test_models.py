"""Sentence models: an object with `encode`, a folder, or a name."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import snapshot_download

from benchmarks import peers
from semkin.api import InputError, Semkin
from semkin.api.models import sentence_model
from semkin.loaders import onnx_model
from tests.blend.texts import FERRY, HARBOUR
from tests.matching.samples import rows_in
from tests.samples import load
from tests.servers.service import Service
from tests.service.test_loads import ended

A, B = "The meeting was put off", "They rescheduled it for next week"


class Agreeing:
    """Finds all texts alike, or else all different."""

    def __init__(self, agrees=True):
        self.agrees, self.seen = agrees, []

    def encode(self, texts):
        self.seen += texts
        return np.eye(64)[[0 if self.agrees else self.seen.index(text) for text in texts]]

    def __repr__(self):
        return "Agreeing"


@pytest.fixture(scope="session")
def minilm():
    """Its folder. This is the one download that the tests make."""
    sentence_model(peers.MINILM, 1)
    return Path(
        snapshot_download(peers.MINILM, allow_patterns="config.json", local_files_only=True)
    )


@pytest.fixture
def variant(minilm, tmp_path):
    def with_files(**files):
        folder = tmp_path / f"model{len(list(tmp_path.iterdir()))}"
        (folder / "1_Pooling").mkdir(parents=True)
        (folder / "model.onnx").symlink_to((minilm / "onnx/model.onnx").resolve())
        (folder / "tokenizer.json").symlink_to(minilm / "tokenizer.json")
        for name, content in files.items():
            path = "1_Pooling/config.json" if name == "pooling" else f"{name}.json"
            (folder / path).write_text(json.dumps(content))
        return folder

    return with_files


@pytest.mark.parametrize(("a", "b"), [("cat", "piano"), (A, B), (HARBOUR, FERRY)])
def test_any_encoder_moves_the_score_and_shows_its_share(wordnet, a, b):
    high, low = (wordnet.compare(a, b, model=Agreeing(agrees)) for agrees in (True, False))
    assert low.score < wordnet.compare(a, b).score < high.score
    [share] = [m.share for m in high.matches if m.relation == "close in the model Agreeing"]
    assert share == pytest.approx(high.score - low.score)
    assert sum(match.share for match in high.matches) == pytest.approx(high.score)
    assert wordnet.compare(a, b, **high.settings).score == high.score


@pytest.mark.parametrize(("a", "b"), [("big", "small"), ("has a fever", "has no fever")])
def test_opposites_and_denial_overrule_it(wordnet, a, b):
    assert wordnet.compare(a, b, model=Agreeing()).score < 0.3


def test_it_reads_each_text_once_and_an_id_as_its_label(wordnet):
    encoder = Agreeing(agrees=False)
    table = wordnet.matrix([A, B, "dog.n.01"], model=encoder)
    assert sorted(encoder.seen) == sorted([A, B, "dog"])
    assert np.allclose(np.diag(table), 1)


def test_evaluate_gives_it_only_to_measures_that_take_one(wordnet):
    rated = [("cat", "dog", 2), ("cat", "piano", 0), ("sofa", "couch", 4)]
    blend, lin = wordnet.evaluate(rated, ["blend", "lin"], model=Agreeing())
    assert ("model" in blend.settings, "model" in lin.settings) == (True, False)
    with pytest.raises(InputError, match="lin uses no sentence model"):
        wordnet.compare("cat", "dog", "lin", model=Agreeing())


@pytest.mark.parametrize("answer", [None, [[1.0]], [1.0, 2.0], [[1.0], [np.nan]], [[1], [1, 2]]])
def test_a_wrong_answer_is_refused(wordnet, answer):
    encoder = Agreeing()
    encoder.encode = lambda texts: answer
    with pytest.raises(InputError, match="one row of finite numbers"):
        wordnet.compare(A, B, model=encoder)


@pytest.mark.parametrize("given", [3, "", ["a"]])
def test_what_is_no_model_is_refused(wordnet, given):
    with pytest.raises(InputError, match="a name, a folder or an object"):
        wordnet.compare(A, B, model=given)


def test_a_missing_extra_is_named(wordnet, monkeypatch, tmp_path):
    monkeypatch.delitem(sys.modules, onnx_model.__name__)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match=r"needs onnxruntime.*semkin\[models\]"):
        wordnet.compare(A, B, model=tmp_path)


def test_a_folder_with_no_model_is_refused(wordnet, tmp_path):
    with pytest.raises(InputError, match="is no folder"):
        wordnet.compare(A, B, model=tmp_path / "missing")
    with pytest.raises(InputError, match=r"needs tokenizer\.json"):
        wordnet.compare(A, B, model=tmp_path)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("junk")
    with pytest.raises(InputError, match="cannot be run"):
        wordnet.compare(A, B, model=tmp_path)


@pytest.mark.usefixtures("minilm")
def test_a_named_model_gives_its_published_vectors():
    lefts, rights = [A, "cat", HARBOUR], [B, "kitten", FERRY]
    model = sentence_model(peers.MINILM, 1)
    cosines = (model.embed(lefts) * model.embed(rights)).sum(axis=1)
    assert np.allclose(cosines, peers.minilm(lefts, rights), atol=1e-5)


def test_its_pooling_and_length_are_honoured(variant):
    def embedded(text, **files):
        return sentence_model(variant(**files), 1).embed([text])[0]

    mean, first = embedded(A), embedded(A, pooling={"pooling_mode_cls_token": True})
    assert mean @ first < 0.9
    both = embedded(A, pooling={"pooling_mode": ["cls", "mean"]}).reshape(2, -1)
    assert np.allclose(both / np.linalg.norm(both, axis=1, keepdims=True), [first, mean], atol=1e-5)
    cut = embedded(f"{A} \ud800 {HARBOUR}", sentence_bert_config={"max_seq_length": 7})
    assert np.allclose(cut, mean, atol=1e-5)
    with pytest.raises(InputError, match="lacks its Dense layer"):
        embedded(A, modules=[{"type": "sentence_transformers.models.Dense"}])


class Pairing:
    """Finds only two texts alike."""

    def __init__(self, *texts):
        self.texts = texts

    def encode(self, texts):
        return [[text in self.texts, text not in self.texts] for text in texts]


def test_it_finds_items_and_concepts_that_share_no_word(wordnet_home):
    kin = Semkin()
    items = {str(number): f"Parcel {number} never arrived" for number in range(300)}
    kin.load_collection(items=items | {"odd": "qqq", "its twin": "zzz"}, name="notes")
    for answer, text in (("odd", "qqq"), ("its twin", "zzz")):
        hits = kin.search("vvv", "notes", model=Pairing("vvv", text))
        assert [hit.id for hit in hits] == [answer]
        assert hits[0].matches[0].relation == "close in the model Pairing"
        assert sum(match.share for match in hits[0].matches) == pytest.approx(hits[0].score)
        assert kin.compare("vvv", text, **hits.settings).score == pytest.approx(hits[0].score)
    groups = kin.duplicates("notes", threshold=0.3, model=Pairing("qqq", "zzz"))
    assert {"odd", "its twin"} in [{item.id for item in group.items} for group in groups]
    load(kin, "things", "a>top b>top", {"a": ["qqq"], "b": ["zzz"]})
    assert kin.nearest("vvv", ontology="things", model=Pairing("vvv", "zzz"))[0].id == "b"


@pytest.mark.parametrize(
    "options",
    [
        {"to": {"a": "qqq", "b": "zzz"}},
        {"to": {"a": "qqq", "b": "zzz"}, "one_to_one": True},
        {"to": "notes"},
        {"to": "notes", "vote": "team"},
        {"to": "things"},
        {"to": "things", "under": "top", "examples": {"other words": "a"}},
        {"to": "things", "examples": {"xxx": "b"}},
    ],
)
def test_it_matches_rows_that_share_no_word(wordnet_home, options):
    kin = Semkin()
    load(kin, "things", "a>top b>top", {"a": ["qqq"], "b": ["zzz"]})
    items = [{"id": id, "text": text, "team": id} for id, text in (("a", "qqq"), ("b", "zzz"))]
    kin.load_collection(items=items, name="notes")
    alike = "xxx" if "xxx" in options.get("examples", ()) else "zzz"
    [[hit]] = found = kin.match(["vvv"], model=Pairing("vvv", alike), **options)
    assert hit.id == "b"
    assert hit.score > max((plain.score for plain in kin.match(["vvv"], **options)[0]), default=0)
    assert hit.matches[0].relation == "close in the model Pairing"
    assert found.to_records()[0]["why"]


def test_the_match_command_and_route_take_it(cli, wordnet_home, minilm, tmp_path):
    (rows := tmp_path / "rows.txt").write_text(f"{A}\n")
    items = {"late": B, "off": "The lamp at the meeting was put off"}
    Semkin().load_collection(items=items, name="notes")
    expected = Semkin().match([A], to="notes", k=2, model=minilm)[0]
    assert expected[0].score != Semkin().match([A], to="notes")[0][0].score
    [row] = rows_in(cli("match", rows, "--to", "notes", "--model", minilm).out)
    assert float(row["score"]) == pytest.approx(expected[0].score, abs=1e-4)
    with Service(wordnet_home, "--model", str(minilm)) as service:
        started = service.post("match", rows=[A], to="notes", k=2, model=str(minilm), wait=False)
        [hits] = service.client.get(ended(service, started)["result"]).json()["hits"]
    assert [hit["score"] for hit in hits] == pytest.approx([hit.score for hit in expected])


def test_items_are_embedded_once_for_each_version_and_model(wordnet_home, variant, monkeypatch):
    seen, encode = [], onnx_model.OnnxEncoder.encode
    monkeypatch.setattr(
        onnx_model.OnnxEncoder,
        "encode",
        lambda own, texts: encode(own, seen.extend(texts) or texts),
    )

    def embedded(pooling):
        """In a new facade, with a new copy of the model."""
        seen.clear()
        Semkin().search("postponed", "notes", model=variant(pooling={"pooling_mode": pooling}))
        return set(seen) - {"postponed"}

    Semkin().load_collection(items={"1": A}, name="notes")
    assert [embedded("mean"), embedded("mean"), embedded("cls")] == [{A}, set(), {A}]
    Semkin().load_collection(items={"1": B}, name="notes", replace=True)
    assert embedded("mean") == {B}


def test_the_command_line_and_the_service_take_it(cli, wordnet_home, minilm, variant):
    found = json.loads(cli("compare", A, B, "--model", minilm, "--json").out)
    assert found["score"] > Semkin().compare(A, B).score
    with Service(wordnet_home, "--model", str(minilm)) as service:
        assert service.client.get("/v1/page/catalogue").json()["models"] == [str(minilm)]
        answer = service.ask("compare", a=A, b=B, settings=found["settings"])
        assert answer["score"] == pytest.approx(found["score"], abs=1e-6)
        refused = service.post("compare", a=A, b=B, model=str(variant()))
        assert refused.status_code == 422
        assert "not among those named at the start" in refused.text
