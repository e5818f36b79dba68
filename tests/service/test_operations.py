import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from semkin.api.http import limits
from semkin.api.http.app import create_app
from tests.samples import load

A, B = "A man is playing the guitar.", "Someone strums a zorbly instrument."


def as_json(value):
    return json.loads(json.dumps(value))


def error_of(response, status):
    assert response.status_code == status, response.text
    assert set(response.json()["error"]) == {"code", "message"}
    return response.json()["error"]["message"]


def test_compare_gives_the_facades_answer(service, store):
    comparison = store.compare(A, B)
    assert service.ask("compare", a=A, b=B) == comparison.as_dict()
    assert comparison.unknown == ["zorbly"]
    explained = service.ask("compare", a=A, b=B, explain=True)
    assert explained == as_json(comparison.as_dict(explain=True)) | {"browser_link": None}


def test_settings_work_as_fields_and_as_a_results_object(service, store):
    pair = {"a": ["cook", "dog"], "b": "pilot", "measure": "hct"}
    first = service.ask("compare", **pair, ontology="things", weight=0.3)
    assert first["score"] == store.compare(**pair, ontology="things", weight=0.3).score
    assert service.ask("compare", **pair, settings=first["settings"]) == first
    overridden = service.ask("compare", **pair, settings=first["settings"], weight=0.9)
    assert overridden["score"] == store.compare(**pair, ontology="things", weight=0.9).score
    assert overridden["score"] != first["score"]


def test_batches_give_the_facades_scores(service, store):
    lefts, rights = [A, "cat", ["cat", "car"]] * 400, [B, "dog", "truck"] * 400
    answer = service.ask("score", lefts=lefts, rights=rights, details=True)
    assert answer["scores"] == store.score(lefts, rights).tolist()
    assert answer["unknown"][:2] == [["zorbly"], []]
    matrix = service.ask("matrix", rows=lefts[:3], columns=rights[:2])
    assert matrix["scores"] == store.matrix(lefts[:3], rights[:2]).tolist()


def test_a_pair_with_an_empty_side_has_no_score(service):
    answer = service.ask("score", lefts=["cat", "", None], rights=["cat", "dog", "dog"])
    assert answer["scores"] == [pytest.approx(1), None, None]
    assert "2 of 3 pairs" in answer["notes"][0]
    rated = service.ask("evaluate", pairs=[["cat", "cat", 4], ["cat", None, 1], ["a", "b", None]])
    assert (rated["pairs"], "2 of 3 rows" in rated["notes"][0]) == (1, True)


def test_a_hit_can_be_scored_again_from_its_result(service):
    found = service.ask("search", query="billed two times", collection="tickets", k=2)
    assert {hit["id"] for hit in found["hits"]} == {"1", "3"}
    again = {"measure": found["measure"], "settings": found["settings"]}
    for hit in found["hits"]:
        score = service.ask("compare", a=found["query"], b=hit["text"], **again)["score"]
        assert score == pytest.approx(hit["score"])


def test_annotate_takes_cues_as_rows_and_never_as_a_path(service):
    cues = [{"cue": "sans", "effect": "denied"}]
    found = service.ask("annotate_many", texts=["tea sans milk", ""], cues=cues, under="food.n.01")
    assert [[one["status"] for one in own] for own in found] == [["stated", "denied"], []]
    wrong = service.client.post("/v1/annotate", json={"text": "tea", "cues": "cues.csv"})
    assert wrong.status_code == 422
    cues.append({"cue": "nix", "effect": "gone"})
    wrong = service.client.post("/v1/annotate", json={"text": "tea", "cues": cues})
    assert "row 2: 'gone' is no effect" in wrong.text


def test_finding_gives_the_facades_answers(service, store):
    assert service.ask("duplicates", collection="tickets") == store.duplicates("tickets").as_dict()
    assert service.ask("nearest", query="violin", k=3) == store.nearest("violin", 3).as_dict()
    assert service.ask("annotate", text=A) == [found.as_dict() for found in store.annotate(A)]
    concept = service.ask("concept", id="person", ontology="things")
    assert concept == store.concept("person", "things").as_dict()
    assert service.client.get("/v1/list").json() == store.list()


def test_every_example_in_the_reference_works(service, store):
    load(store, "animals", "cat>animal")
    document = service.client.get("/openapi.json").json()
    tried = []
    for path, methods in document["paths"].items():
        content = methods.get("post", {}).get("requestBody", {}).get("content", {})
        if body := content.get("application/json"):
            schema = document["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]]
            response = service.client.post(path, json=schema["examples"][0])
            assert response.status_code == 200, (path, response.text)
            tried.append(path.removeprefix("/v1/"))
    assert {"compare", "search", "drop"} <= set(tried)
    assert all(hasattr(store, name) for name in tried)


@pytest.mark.parametrize(
    ("fields", "status", "said"),
    [
        ({"b": None}, 422, "b: "),
        ({"a": " "}, 422, "empty"),
        ({"b": ["dog", 1]}, 422, "b[1]: "),
        ({"measure": "linn"}, 422, "Did you mean 'lin'?"),
        ({"measure": "jaccard"}, 422, 'Name one with "corpus"'),
        ({"measure": "hct", "weight": -1}, 422, "'weight' must be"),
        ({"wieght": 1}, 422, "no field 'wieght'"),
        ({"ontology": "nowhere"}, 404, "no ontology 'nowhere'"),
        ({"a": "x" * (limits.TEXT_CHARACTERS + 1)}, 422, "at most 1000000 characters"),
        ({"a": ["x"] * (limits.SET_MEMBERS + 1)}, 422, "at most 10000 items"),
    ],
)
def test_a_mistake_is_named(service, fields, status, said):
    assert said in error_of(service.post("compare", **{"a": "cat", "b": "dog"} | fields), status)


def test_errors_of_the_protocol_have_the_same_shape(service):
    client, headers = service.client, {"Content-Type": "application/json"}
    error_of(client.get("/v1/nothing"), 404)
    error_of(client.get("/v1/compare"), 405)
    error_of(client.get("/web/nothing.js"), 404)
    error_of(client.post("/v1/compare", content='{"a": "cat", "b": "dog"}'), 415)
    error_of(client.post("/v1/load_ontology", data={"name": "x"}), 422)
    for body in (b"", b"{", b"\xff", b'{"a": "\\ud800", "b": "x"}', b"[" * 10_000):
        error_of(client.post("/v1/compare", content=body, headers=headers), 422)


def test_too_much_is_refused(service):
    many = ["x"] * (limits.BATCH + 1)
    assert "100000 items" in error_of(service.post("score", lefts=many, rights=many), 422)
    assert "fewer rows" in error_of(service.post("matrix", rows=many[:1001]), 413)
    assert "fewer rows" in error_of(service.post("matrix", rows=["x" * 10_000] * 200), 413)
    headers, megabyte = {"Content-Type": "application/json"}, b" " * 2**20
    for body in (megabyte * 33, iter([megabyte] * 33)):
        response = service.client.post("/v1/compare", content=body, headers=headers)
        assert "32 MB" in error_of(response, 413)


def test_requests_at_once_each_get_their_own_answer(service, store):
    words = ["cat", "car", "violin", "river", "run", "happy"] * 30
    with ThreadPoolExecutor(12) as pool:
        scores = pool.map(lambda word: service.ask("compare", a=word, b="dog")["score"], words)
        assert list(scores) == store.score(words, ["dog"] * len(words)).tolist()


def test_a_fault_has_the_same_shape_and_keeps_its_cause_to_itself(tmp_path, monkeypatch):
    monkeypatch.setattr("semkin.api.Semkin.info", lambda *_: {}["confidential"])
    client = TestClient(create_app(str(tmp_path), None, tmp_path), base_url="http://localhost")
    assert "confidential" not in error_of(client.post("/v1/info", json={"name": "x"}), 500)
