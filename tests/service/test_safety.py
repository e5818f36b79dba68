import shutil
import socket

import httpx
import pytest

from semkin.api.http.gate import is_loopback
from tests.samples import load
from tests.servers.service import eventually

PAIR = {"a": "cook", "b": "pilot", "ontology": "things", "measure": "hct"}


def status(server, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return server.client.post("/v1/compare", json=PAIR, headers=headers).status_code


@pytest.mark.parametrize("token", [None, "", " "])
def test_an_open_address_needs_a_token(cli, monkeypatch, token):
    monkeypatch.setenv("SEMKIN_TOKEN", token or "")
    if token is None:
        monkeypatch.delenv("SEMKIN_TOKEN")
    # Should the check ever fail, nothing may really listen there.
    monkeypatch.setattr("semkin.api.http.server._listen", lambda *_: pytest.fail("It listened"))
    outcome = cli("serve", "--host", "0.0.0.0")
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert "SEMKIN_TOKEN" in outcome.err


def test_loopback_is_told_by_spelling():
    assert all(map(is_loopback, ["127.0.0.1", "127.0.0.2", "::1", "LocalHost"]))
    assert not any(map(is_loopback, ["", "::", "0", "localhost.example", "127.0.0.1.example"]))


def test_a_port_in_use_gets_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("serve", "--port", taken.getsockname()[1])
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert "--port" in outcome.err


def test_the_token_guards_all_data(guarded):
    assert status(guarded) == 200
    for wrong in ("", "Bearer", "Bearer open", "Basic open sesame", "open sesame"):
        assert status(guarded, authorization=wrong) == 401
    with httpx.Client(base_url=guarded.url, trust_env=False) as stranger:
        paths = stranger.get("/openapi.json").json()["paths"]
        for path in set(paths) - {"/healthz", "/readyz"}:
            for method in paths[path]:
                assert stranger.request(method, path).status_code == 401, path
        for path in ("/", "/healthz", "/readyz", "/guide", "/docs", "/web/main.js"):
            assert stranger.get(path).status_code == 200
        for disguise in ("/%761/list", "/web/../v1/list", "/web/%2e%2e/v1/list", "/V1/list"):
            assert stranger.get(disguise).status_code in (401, 404)


def test_only_a_token_allows_other_host_names(service, guarded):
    for host in ("localhost", "localhost:80", "127.0.0.1:1", "[::1]:8000", "[::1]"):
        assert status(service, host=host) == 200
    for host in ("rebound.example", "localhost.example:80", "127.0.0.1.example", "localhost:1@x"):
        assert status(service, host=host) == 403
    assert status(guarded, host="semkin.example") == 200


def test_other_sites_are_refused(service):
    assert status(service, origin=service.url) == 200
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        assert status(service, origin=origin) == 403
    for site in ("cross-site", "same-site"):
        assert status(service, sec_fetch_site=site) == 403


def test_only_the_guide_may_be_read_from_another_origin(service):
    foreign = {"Origin": "https://other.example", "Sec-Fetch-Site": "cross-site"}
    for method in ("GET", "OPTIONS"):
        guide = service.client.request(method, "/guide", headers=foreign)
        assert (guide.status_code, guide.headers["access-control-allow-origin"]) == (200, "*")
        for path in ("/", "/v1/list", "/v1/compare", "/metrics", "/openapi.json"):
            response = service.client.request(method, path, headers=foreign)
            assert "access-control-allow-origin" not in response.headers


def test_no_request_names_a_path_or_a_url(service, tmp_path):
    ratings = tmp_path / "ratings.csv"
    ratings.write_text("a,b,rating\ncat,dog,1\ncar,sky,0\n")
    rated, live = [["cat", "dog", 1]], {"snippets_from": service.url}
    pair = {"a": "cat", "b": "dog", "measure": "jaccard"}
    refused = [
        service.post("compare", **pair, **live),
        service.post("compare", **pair, settings=live),
        service.post("evaluate", pairs=str(ratings)),
        service.post("evaluate", pairs=rated, threshold_from=str(ratings)),
        service.post("add_items", collection="tickets", items=str(ratings)),
        service.post("info", name="../datasets/things"),
        service.client.post("/v1/load_corpus", data={"files": str(ratings), "name": "x"}),
        service.upload("corpus", "a.txt", "A text.", name="x", **live),
        service.upload("corpus", "a.txt", "A text.", name="x", scheduler=service.url),
        service.upload("ontology", "a.csv", "child,parent\na,b", name="../x"),
    ]
    assert [response.status_code for response in refused] == [422] * len(refused)
    assert {service.post(name).status_code for name in ("copy", "export")} == {404}
    assert service.client.get("/web/%2e%2e/http/app.py").status_code == 404


def test_an_item_that_looks_like_a_path_stays_text(service, store, tmp_path):
    (path := tmp_path / "secret.txt").write_text("a secret")
    store.load_collection(items=["a note"], name="notes", ontology="things")
    service.ask("add_items", collection="notes", items=[str(path)])
    assert service.ask("item", collection="notes", id="2")["text"] == str(path)
    service.ask("drop", name="notes")


def test_a_damaged_store_tells_its_path_only_to_the_log(service, store):
    load(store, "damaged", "a>b")
    folder = store.store.folder / "datasets" / "damaged"
    next(folder.glob("*.tables")).write_bytes(b"nonsense")
    response = service.post("compare", a="a", b="b", ontology="damaged")
    shutil.rmtree(folder)
    assert response.status_code == 503
    assert folder.parent.parent.name not in response.text
    assert str(folder) in service.log


def test_the_log_and_the_metrics_hold_no_text_of_users(guarded):
    def counted():
        line = 'semkin_request_seconds_count{method="POST",route="/v1/annotate",status="200"} '
        return float(guarded.client.get("/metrics").text.partition(line)[2].split("\n")[0] or 0)

    before, closing = counted(), {"Connection": "close"}
    guarded.client.get("/confidential?q=confidential")
    guarded.client.get("/v1/loads/confidential")
    guarded.post("compare", confidential=1)
    for _ in range(20):
        fields = {"text": "confidential", "ontology": "things"}
        guarded.client.post("/v1/annotate", json=fields, headers=closing)
    eventually(lambda: counted() == before + 20)
    eventually(lambda: guarded.log.count("POST /v1/annotate 200 ") == 20)
    for record in (guarded.log, guarded.client.get("/metrics").text):
        assert "confidential" not in record
        assert "sesame" not in record
