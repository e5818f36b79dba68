"""Edits, abandoned requests and stalled ones leave the service as it was."""

import asyncio
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from urllib.parse import urlsplit

import psutil
import pytest
from starlette.exceptions import HTTPException

from semkin.api.http import limits
from semkin.api.http.gate import Gate
from semkin.engine.knowledge.opened import Opened
from semkin.engine.progress import Abandoned, report, stopping_when
from tests.servers.service import eventually


@contextmanager
def unanswered(server, operation, **fields):
    body = json.dumps(fields)
    head = f"POST /v1/{operation} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as connection:
        connection.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        yield connection


def is_idle(process):
    return process.cpu_percent(interval=0.5) < 3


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


def test_long_work_holds_up_no_cheap_work_and_stops_when_abandoned(service, store):
    alerts = [f"Order {n} was not delivered to the depot" for n in range(4000)]
    store.load_collection(items=alerts, name="alerts")
    service.ask("search", query="order", collection="alerts")
    process = psutil.Process(service.process.pid)
    slow = {"collection": "alerts", "measure": "hct"}
    with unanswered(service, "duplicates", **slow), unanswered(service, "duplicates", **slow):
        eventually(lambda: not is_idle(process))
        assert service.ask("duplicates", collection="tickets")["groups"]
        assert service.ask("matrix", rows=["cat"], columns=["cat"])["scores"] == [[1]]
    eventually(lambda: service.log.count("/v1/duplicates 499") == 2)
    spent = sum(process.cpu_times()[:2])
    eventually(lambda: is_idle(process))
    assert sum(process.cpu_times()[:2]) - spent < 10
    store.drop("alerts")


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
        while time.monotonic() < deadline:
            await receive()

    scope = {"type": "http", "path": "/v1/compare", "headers": [(b"host", b"localhost")]}
    deadline = time.monotonic() + 30
    with pytest.raises(HTTPException, match="408"):
        asyncio.run(Gate(read_all, None)(scope, receive, None))
