import os
import time
from uuid import uuid4

import psutil

from semkin.api import Semkin
from semkin.api.http import limits
from semkin.api.http.job_folder import Job, expire, job_folder
from tests.samples import load
from tests.servers.service import Service, eventually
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


def test_cancelling_frees_a_place_and_no_job_outlives_its_worker(tmp_path):
    kin = Semkin(tmp_path)
    version = load(kin, "pets", "cat>animal").version
    with Service(tmp_path) as server, kin.store.writing("pets"):

        def start():
            return server.upload("ontology", "pets.csv", ANIMALS, name="pets", replace=True)

        jobs = [f"/v1/jobs/{start().json()['id']}" for _ in range(limits.OPEN_JOBS)]
        assert start().status_code == 429
        assert server.client.delete(jobs[-1]).json()["state"] == "cancelled"
        assert start().status_code == 202

        eventually(lambda: server.client.get(jobs[0]).json()["stage"])
        [first] = loaders(server)
        assert server.client.delete(jobs[0]).json()["state"] == "cancelled"
        assert not first.is_running()

        eventually(lambda: server.client.get(jobs[1]).json()["stage"])
        [second] = loaders(server)
        server.process.kill()
        eventually(lambda: not second.is_running() or second.status() == psutil.STATUS_ZOMBIE)
        [root] = server.scratch.glob("*/jobs")
        assert "killed" in job_folder(root, jobs[1][-32:]).read().error.message
    assert kin.info("pets")["version"] == version


def test_results_expire_by_age_and_by_size(tmp_path, monkeypatch):
    def finished(age):
        folder = job_folder(tmp_path, uuid4().hex)
        folder.results.mkdir(parents=True)
        (folder.results / "answer.json").write_text("x" * 10)
        folder.save(Job(id=folder.path.name, kind="match", state="done", result="there"))
        os.utime(folder.state, (time.time() - age,) * 2)
        return folder

    *kept, forgotten = map(finished, (0, 9, limits.RESULT_SECONDS + 9, limits.JOB_SECONDS + 9))
    expire(tmp_path)
    assert [folder.read().result for folder in kept] == ["there", "there", None]
    assert not forgotten.path.exists()
    monkeypatch.setattr(limits, "RESULT_BYTES", 15)
    expire(tmp_path)
    assert [folder.read().result for folder in kept] == ["there", None, None]
