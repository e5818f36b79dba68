"""Edits, abandoned requests and stalled ones leave the service as it was."""

import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from select import select
from threading import Event

import psutil
import pytest
from starlette.exceptions import HTTPException
from starlette.responses import Response

from semkin.api import Semkin
from semkin.api.http import limits
from semkin.api.http.app import create_app
from semkin.api.http.gate import Gate
from semkin.engine.knowledge.opened import Opened
from semkin.engine.progress import Abandoned, report, stopping_when
from tests.samples import THINGS, load
from tests.servers.service import PATIENCE_SECONDS, eventually, in_this_process


@contextmanager
def unanswered(client, operation, **fields):
    body = json.dumps(fields)
    head = f"POST /v1/{operation} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
    with socket.create_connection(("127.0.0.1", client.base_url.port)) as connection:
        connection.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        yield connection


def test_edits_leave_no_files_open(service, store):
    store.load_collection(items=[f"parcel {n} is late" for n in range(100)], name="edited")
    process, counts = psutil.Process(service.process.pid), []
    for turn in range(24):
        service.ask("add_items", collection="edited", items=[f"guitar {turn}"])
        service.ask("search", query="late parcel", collection="edited")
        counts.append(process.num_fds())
    store.drop("edited")
    assert max(counts[12:]) <= max(counts[:12]) + 2


def test_edits_through_two_workers_all_succeed(guarded):
    guarded.upload("collection", "a.txt", "cook", name="shared", ontology="things", wait=True)

    def add(number):
        body = {"collection": "shared", "items": [{"id": f"n{number}", "text": "dog"}], "id": "id"}
        return guarded.client.post("/v1/add_items", json=body, headers={"Connection": "close"})

    with ThreadPoolExecutor(4) as clients:
        assert {response.status_code for response in clients.map(add, range(24))} == {200}
    assert guarded.ask("info", name="shared")["items"] == 25
    guarded.ask("drop", name="shared")


def test_long_work_holds_up_no_cheap_work_and_stops_when_abandoned(store, tmp_path, monkeypatch):
    plain, started, stopped = Semkin.duplicates, [], []

    def duplicates(kin, collection, **options):
        if collection != "endless":
            return plain(kin, collection, **options)
        started.append(collection)
        try:
            return eventually(lambda: report("Working"))
        except Abandoned:
            stopped.append(collection)
            raise

    monkeypatch.setattr(Semkin, "duplicates", duplicates)
    with in_this_process(create_app(str(store.store.folder), None, tmp_path)) as client:
        endless = partial(unanswered, client, "duplicates", collection="endless")
        with endless(), endless():
            eventually(lambda: len(started) == 2)
            assert client.post("/v1/duplicates", json={"collection": "tickets"}).json()["groups"]
            assert client.post("/v1/matrix", json={"rows": ["cat"]}).json()["scores"] == [[1]]
            assert not stopped
        eventually(lambda: len(stopped) == 2)


def test_a_store_that_does_not_answer_holds_up_only_what_needs_it(local, tmp_path, monkeypatch):
    load(local, "things", THINGS)
    asked, thawed, plain = Event(), Event(), Semkin.info
    monkeypatch.setattr(
        Semkin, "info", lambda kin, name: asked.set() or (thawed.wait() and plain(kin, name))
    )
    with in_this_process(create_app(None, None, tmp_path)) as client, ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.post, "/v1/info", json={"name": "things"})
        try:
            eventually(asked.is_set)
            assert client.get("/healthz").status_code == 200
            assert client.get("/v1/measures").status_code == 200
        finally:
            thawed.set()
        assert waiting.result().json()["name"] == "things"


def test_a_batch_stops_once_abandoned_but_a_shared_table_is_finished(wordnet):
    (abandoned := Event()).set()
    with stopping_when(abandoned):
        assert Opened(lambda: report("Reading") or "table").whole == "table"
        with pytest.raises(Abandoned):
            wordnet.score(["cat"], ["dog"])


@pytest.mark.parametrize("pause", [60, 0.02], ids=["stalls", "trickles"])
def test_a_slow_body_times_out(monkeypatch, pause):
    monkeypatch.setattr(limits, "STALL_SECONDS", 0.2)

    async def receive():
        await asyncio.sleep(pause)
        return {"type": "http.request", "body": b" ", "more_body": True}

    async def read_all(scope, receive, send):
        for _ in range(100):
            await receive()

    scope = {"type": "http", "path": "/v1/compare", "headers": [(b"host", b"localhost")]}
    with pytest.raises(HTTPException, match="408"):
        asyncio.run(Gate(read_all, None)(scope, receive, None))


HALF, WHOLE = b"GET / HTTP/1.1\r\nHost: local", b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.mark.parametrize(
    ("sent", "answers", "trickle"),
    [(b"", 0, b""), (HALF, 0, b"x"), (WHOLE + HALF, 1, b"x"), (WHOLE * 2, 2, b"\r\n")],
    ids=["silent", "first", "second", "pipelined"],
)
def test_slow_headers_time_out_and_a_slow_answer_does_not(monkeypatch, sent, answers, trickle):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.2)

    async def slowly(scope, receive, send):
        if scope["type"] == "http":
            await asyncio.sleep(2 * limits.IDLE_SECONDS)
            await Response("done")(scope, receive, send)

    def is_closed():
        try:
            while select([connection], [], [], 0)[0]:
                received.append(connection.recv(1000))
                if not received[-1]:
                    return True
            connection.sendall(trickle)
        except ConnectionError:
            return True
        return False

    listener, received = socket.create_server(("127.0.0.1", 0)), []
    with socket.create_connection(listener.getsockname(), PATIENCE_SECONDS) as connection:
        connection.sendall(sent)
        with in_this_process(slowly, listener):
            while b"".join(received).count(b"done") < answers:
                received.append(connection.recv(1000))
                assert received[-1]
            eventually(is_closed)
