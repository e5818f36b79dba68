import gzip
import signal

import psutil
import pytest

from semkin.api import Semkin
from semkin.api.http import limits
from tests.samples import load
from tests.servers.service import PATIENCE_SECONDS, Service, eventually

ANIMALS = "child,parent\ncat,animal\ndog,animal\n"


def ended(server, started):
    """Each poll has a new connection, and so may reach any worker."""
    assert started.status_code == 202, started.text

    def poll():
        response = server.client.get(started.headers["location"], headers={"Connection": "close"})
        assert response.status_code == 200
        return response.json() if response.json()["state"] in ("done", "failed") else None

    return eventually(poll)


def loaders(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def test_any_worker_tells_how_a_load_is_going(guarded):
    packed = gzip.compress(ANIMALS.encode())
    load = ended(guarded, guarded.upload("ontology", "Pets.CSV.gz", packed, name="Pets"))
    assert (load["state"], load["name"], load["report"]["concepts"]) == ("done", "pets", 3)
    assert guarded.ask("info", name="pets")["version"] == load["report"]["version"]
    again = guarded.upload("ontology", "pets.csv", ANIMALS, name="pets", wait=True)
    assert again.status_code == 409
    assert 'Add "replace"' in again.json()["error"]["message"]
    more = "name,parent\nrat,animal\n"
    added = guarded.upload("ontology", "More.csv", more, name="pets", append=True, wait=True)
    report = added.json()["report"]
    assert (report["concepts"], report["used"][0][:21]) == (4, "More.csv, as a table:")
    assert guarded.ask("drop", name="pets") == {"dropped": "pets"}
    assert guarded.post("info", name="pets").status_code == 404
    assert not list(guarded.scratch.rglob("upload-*"))


def test_a_bad_file_is_called_by_its_own_name(guarded):
    name = "../../my taxonomy.obo"
    load = ended(guarded, guarded.upload("ontology", name, b"\0\1\2" * 50, name="bad"))
    assert (load["state"], load["error"]["code"]) == ("failed", "invalid")
    assert load["error"]["message"].startswith(name)
    assert guarded.scratch.name not in load["error"]["message"]
    assert not list(guarded.scratch.parent.rglob("*taxonomy*"))


def test_an_upload_cannot_pull_in_a_file_of_the_server(guarded, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hush")
    owl = f"""<?xml version="1.0"?><!DOCTYPE r [<!ENTITY s SYSTEM "{secret.as_uri()}">]>
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
          xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
        <rdfs:Class rdf:about="urn:a"><rdfs:label>&s;</rdfs:label>
        <rdfs:subClassOf rdf:resource="urn:b"/></rdfs:Class></rdf:RDF>"""
    response = guarded.upload("ontology", "x.owl", owl, name="leak", wait=True)
    assert response.is_client_error
    assert "hush" not in response.text


def test_a_corpus_and_a_collection_load_and_keep_no_path(guarded):
    corpus = guarded.upload("corpus", "a.txt", "A cook met a dog.", name="texts", wait=True)
    assert corpus.json()["report"]["snippets"] == 1
    why = guarded.ask("compare", a="cook", b="dog", measure="jaccard", corpus="texts", explain=True)
    assert "A cook met a dog." in str(why["evidence"])
    assert guarded.scratch.name not in str(why)
    table, options = "key,job\nx,cook\ny,dog\n", {"id": "key", "text": "job", "ontology": "things"}
    guarded.upload("collection", "a.csv", table, name="staff", wait=True, **options)
    assert guarded.ask("search", query="cook", collection="staff")["hits"][0]["id"] == "x"


def test_uploads_go_by_their_own_names_and_a_harmful_drop_takes_force(guarded):
    def upload(kind, texts, **fields):
        files = [("files", one) for one in texts.items()]
        fields |= {"name": f"mail-{kind}", "append": True, "wait": True}
        return guarded.client.post(f"/v1/load_{kind}", files=files, data=fields).json()["report"]

    guarded.upload("ontology", "a.csv", ANIMALS, name="beasts", wait=True)
    for texts in ({"a.txt": "Hi. A cat.", "b.txt": "A dog."}, {"c.txt": "Hi. Cats.", "d": "Dogs."}):
        items, corpus = upload("collection", texts, ontology="beasts"), upload("corpus", texts)
    assert (items["items"], corpus["snippets"]) == (4, 6)
    assert guarded.ask("item", collection="mail-collection", id="c.txt")["text"] == "Hi. Cats."
    why = guarded.ask(
        "compare", a="hi", b="cats", measure="dice", corpus="mail-corpus", explain=True
    )
    assert "c.txt:1" in str(why["evidence"])
    assert guarded.post("drop", name="beasts").json()["error"]["message"].endswith('"force": true.')
    for name in ("beasts", "mail-collection", "mail-corpus"):
        assert guarded.ask("drop", name=name, force=True) == {"dropped": name}


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_killed_loads_and_shutdown_leave_everything_whole(tmp_path, stop):
    kin = Semkin(tmp_path)
    version = load(kin, "pets", "cat>animal").version
    # While the test holds the name's lock, a load can get no further than its last step.
    with Service(tmp_path) as server, kin.store.writing("pets"):
        started = [
            server.upload("ontology", "pets.csv", ANIMALS, name="pets", replace=True)
            for _ in range(limits.OPEN_JOBS + 1)
        ]
        assert started[-1].status_code == 429
        eventually(lambda: server.client.get(started[0].headers["location"]).json()["stage"])
        assert server.ask("info", name="pets")["version"] == version
        [first] = loaders(server)
        first.kill()
        assert "killed" in ended(server, started[0])["error"]["message"]

        [second] = eventually(lambda: loaders(server))
        server.process.send_signal(stop)
        assert server.process.wait(PATIENCE_SECONDS) == 0, server.log
        assert not second.is_running()
        assert not list(server.scratch.iterdir())
        assert "Traceback" not in server.log
    assert kin.info("pets")["version"] == version
