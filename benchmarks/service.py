"""The HTTP service on loopback: one worker, and a client too lean to be the limit."""

import json
import random
import socket
import string
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import takewhile
from urllib.parse import urlsplit

import numpy as np
import psutil

from benchmarks.harness import Row, seconds, sentences, wordnet_store
from semkin.api import Semkin
from tests.servers.service import Service

ROUNDS, REQUESTS = 5, 1000
BATCH, BIG_BATCH = 10_000, 100_000
NEW_WORD_REQUESTS = 100_000
BARE_FASTAPI = """
import socket, fastapi, uvicorn
app = fastapi.FastAPI()
@app.get("/healthz")
async def empty(): return {}
listener = socket.create_server(("127.0.0.1", 0))
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
"""
EMPTY = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"


def run() -> Iterator[Row]:
    texts = sentences(2 * BIG_BATCH)
    with Service(wordnet_store()) as service:
        yield from _single_requests(service, texts[: 2 * ROUNDS * REQUESTS])
        yield from _batches(service, texts[-6 * BATCH :])
        yield from _beside_a_big_batch(service, texts)
        yield from _memory(service)


def _single_requests(service: Service, texts: list[str]) -> Iterator[Row]:
    requests = [_post("compare", a=a, b=b) for a, b in zip(texts[::2], texts[1::2], strict=True)]
    ours, same, bare = [], [], []
    with _bare_fastapi() as bare_url:
        # In turns, so that a slow spell of the machine falls on all three.
        for turn in range(ROUNDS):
            ours += _latencies(service.url, requests[turn::ROUNDS])
            same += _latencies(service.url, [EMPTY] * REQUESTS)
            bare += _latencies(bare_url, [EMPTY] * REQUESTS + [EMPTY])[1:]
    job, unit = "Single `compare`, unseen sentences, one connection", "requests/s"
    yield Row(
        job, _rate(ours), unit, "an empty route on the same server", _rate(same), target=0.333
    )
    yield Row(job, _rate(ours), unit, "an empty FastAPI app", _rate(bare), in_manual=True)
    yield Row("Its p99", _p99(ours), "ms", "the empty route", _p99(same), "lower")


def _batches(service: Service, texts: list[str]) -> Iterator[Row]:
    kin = Semkin(wordnet_store())
    kin.compare("cat", "dog")
    here = there = 0.0
    for start in range(0, len(texts), 2 * BATCH):
        pairs = {"lefts": texts[start:][:BATCH], "rights": texts[start + BATCH :][:BATCH]}
        here += seconds(lambda: kin.score(**pairs))  # noqa: B023
        there += seconds(lambda: service.ask("score", **pairs))  # noqa: B023
    count = len(texts) / 2
    job = f"`score`, {BATCH:,} pairs a request, all cores, the client's JSON included"
    yield Row(job, count / there, "pairs/s", "in process", count / here, target=0.7)


def _beside_a_big_batch(service: Service, texts: list[str]) -> Iterator[Row]:
    big = _post("score", lefts=texts[:BIG_BATCH], rights=texts[BIG_BATCH:])
    small = [_post("compare", a="A cat sleeps.", b="The dog barks.")] * 1_000_000
    with ThreadPoolExecutor(1) as pool:
        batch = pool.submit(_latencies, service.url, [big])
        waits = _latencies(service.url, takewhile(lambda _: not batch.done(), small))
    job, [whole] = f"`compare` during a batch of {BIG_BATCH:,} pairs", batch.result()
    yield Row(f"{job}, p99", _p99(waits), "ms", better="lower", target=50)
    yield Row(f"{job}, slowest", 1000 * max(waits), "ms", "the batch", 1000 * whole, "lower")


def _memory(service: Service) -> Iterator[Row]:
    chance = random.Random(0)

    def text() -> str:
        return " ".join("".join(chance.choices(string.ascii_lowercase, k=9)) for _ in range(8))

    def megabytes_after(count: int) -> float:
        _latencies(service.url, (_post("compare", a=text(), b=text()) for _ in range(count)))
        return float(psutil.Process(service.process.pid).memory_info().rss) / 2**20

    before = megabytes_after(REQUESTS)
    growth = megabytes_after(NEW_WORD_REQUESTS) - before
    job = f"Memory gained over {NEW_WORD_REQUESTS:,} requests of 16 new words"
    yield Row(job, growth, "MB", better="lower", target=10)


def _post(operation: str, **fields: object) -> bytes:
    body = json.dumps(fields).encode()
    head = f"POST /v1/{operation} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
    return f"{head}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


def _latencies(url: str, requests: Iterable[bytes]) -> list[float]:
    """Send each request when the one before it has been answered."""
    found = []
    with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as connection:
        answers = connection.makefile("rb")
        for request in requests:
            start = time.perf_counter()
            connection.sendall(request)
            status, *headers = iter(answers.readline, b"\r\n")
            [length] = (line[15:] for line in headers if line.startswith(b"content-length:"))
            body = answers.read(int(length))
            found.append(time.perf_counter() - start)
            if b" 200 " not in status:
                raise RuntimeError(body)
    return found


@contextmanager
def _bare_fastapi() -> Iterator[str]:
    command = [sys.executable, "-c", BARE_FASTAPI]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def _rate(latencies: Sequence[float]) -> float:
    return len(latencies) / sum(latencies)


def _p99(latencies: Sequence[float]) -> float:
    return 1000 * float(np.percentile(latencies, 99))
