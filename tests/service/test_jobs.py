import os
import time
from functools import partial
from uuid import uuid4

import psutil
import pytest
from filelock import FileLock

from semkin.api import Semkin
from semkin.api.http import jobs, limits
from semkin.api.http.app import create_app
from semkin.api.http.job_folder import Job, expire, job_folder
from semkin.engine.progress import rewording
from tests.samples import THINGS, load
from tests.servers.service import Service, eventually, in_this_process
from tests.service.test_loads import ANIMALS, ended, loaders


def test_a_job_gives_the_answer_that_waiting_would_have(guarded):
    table = "text\ncook\ndog\na cook\n"
    guarded.upload("collection", "a.csv", table, name="twins", ontology="things", wait=True)
    asked = {"collection": "twins", "measure": "lin", "explain": True}
    job = ended(guarded, guarded.post("duplicates", wait=False, **asked))
    assert (job["kind"], job["state"]) == ("duplicates", "done")
    result = guarded.client.get(job["result"]).json()
    assert result == guarded.ask("duplicates", **asked)
    assert len(result["groups"]) == 1
    assert guarded.client.delete(f"/v1/jobs/{job['id']}").json()["result"] is None
    assert guarded.client.get(job["result"]).status_code == 404

    guarded.ask("drop", name="twins")
    failed = ended(guarded, guarded.post("duplicates", wait=False, **asked))
    assert failed["error"] == guarded.post("duplicates", **asked).json()["error"]
    assert guarded.client.get(f"/v1/jobs/{failed['id']}/result").status_code == 409


def pausing(lock, stage, work, kin):
    """In a job's process: work as ever, but once a stage is reported, wait for the test's lock."""
    stages = []

    def hear(next_stage):
        if stage in stages:
            with FileLock(lock):
                pass
        stages.append(next_stage)
        return next_stage

    with rewording(hear):
        return work(kin)


@pytest.mark.parametrize(
    ("kind", "asked", "stage", "total"),
    [
        ("match", {"rows": ["the cook", "a dog", None], "to": "things", "k": 2}, "Matching", 3),
        ("match", {"rows": "staff", "to": ["cook", "dog"], "explain": True}, "Matching", 2),
        ("align", {"source": "things", "target": "others"}, "Pairing", 3),
    ],
)
def test_long_work_tells_its_progress_and_can_be_cancelled(
    wordnet_home, tmp_path, monkeypatch, kind, asked, stage, total
):
    for name in ("things", "others"):
        load(Semkin(), name, THINGS)
    Semkin().load_collection(items=["a cook", "a puppy"], name="staff")
    monkeypatch.setattr(jobs, "_restarting", partial(pausing, tmp_path / "pause", stage))
    with in_this_process(create_app(str(wordnet_home), None, tmp_path)) as client:

        def reached(place, wanted):
            def look():
                job = client.get(place).json()
                assert job["state"] != "failed", job
                return job if wanted in (job["stage"], job["state"]) else None

            return eventually(look)

        with FileLock(tmp_path / "pause"):
            started = [client.post(f"/v1/{kind}", json=asked | {"wait": False}) for _ in range(2)]
            assert [(s.status_code, s.json()["kind"]) for s in started] == [(202, kind)] * 2
            kept, dropped = (response.headers["location"] for response in started)
            for place in (kept, dropped):
                job = reached(place, stage)
                assert (job["state"], job["done"], job["total"]) == ("running", 0, total)
            assert client.get(f"{kept}/result").status_code == 409
            assert client.delete(dropped).json()["state"] == "cancelled"
        result = client.get(reached(kept, "done")["result"]).json()
        assert result == client.post(f"/v1/{kind}", json=asked).json()
        assert any(result["hits" if kind == "match" else "pairs"])
        assert client.get(f"{dropped}/result").status_code == 409


def test_cancelling_frees_a_place_and_no_job_outlives_its_worker(tmp_path):
    kin = Semkin(tmp_path)
    version = load(kin, "pets", "cat>animal").version
    with Service(tmp_path) as server, kin.store.writing("pets"):

        def start():
            return server.upload("ontology", "pets.csv", ANIMALS, name="pets", replace=True)

        places = [f"/v1/jobs/{start().json()['id']}" for _ in range(limits.OPEN_JOBS)]
        assert start().status_code == 429
        assert server.client.delete(places[-1]).json()["state"] == "cancelled"
        assert start().status_code == 202

        eventually(lambda: server.client.get(places[0]).json()["stage"])
        [first] = loaders(server)
        assert server.client.delete(places[0]).json()["state"] == "cancelled"
        assert not first.is_running()

        eventually(lambda: server.client.get(places[1]).json()["stage"])
        [second] = loaders(server)
        server.process.kill()
        eventually(lambda: not second.is_running() or second.status() == psutil.STATUS_ZOMBIE)
        [root] = server.scratch.glob("*/jobs")
        assert "killed" in job_folder(root, places[1][-32:]).read().error.message
    assert kin.info("pets")["version"] == version


def test_results_expire_by_age_and_by_size(tmp_path, monkeypatch):
    now = time.time()

    def finished(age):
        folder = job_folder(tmp_path, uuid4().hex)
        folder.results.mkdir(parents=True)
        (folder.results / "answer.json").write_text("x" * 10)
        folder.save(Job(id=folder.path.name, kind="match", state="done", result="there"))
        os.utime(folder.state, (now - age,) * 2)
        return folder

    *kept, forgotten = map(finished, (0, 9, limits.RESULT_SECONDS + 9, limits.JOB_SECONDS + 9))
    expire(tmp_path)
    assert [folder.read().result for folder in kept] == ["there", "there", None]
    assert not forgotten.path.exists()
    monkeypatch.setattr(limits, "RESULT_BYTES", 15)
    expire(tmp_path)
    assert [folder.read().result for folder in kept] == ["there", None, None]
