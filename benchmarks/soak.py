"""`python -m benchmarks.soak [MINUTES]`: does the service stay the same size under a mixed load?

It starts a server on loopback, with a store of its own, and stops it at the end. No client sends
faster than its stated pace. The collection keeps its size, so whatever grows is a leak.
"""

import argparse
import random
import socket
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from threading import Event
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx
import numpy as np
import psutil

from benchmarks.harness import scratch, sentences, wordnet_store
from semkin.api import Semkin
from tests.servers.service import Service
from tests.stores import link_wordnet

ITEMS, ALERTS, SAMPLES = 500, 5_000, 20
Client = Callable[[int], object]
"""Makes its nth request, and raises if the answer is wrong."""


class Size(NamedTuple):
    megabytes: float
    descriptors: int
    threads: int
    deleted_files: int
    disk_megabytes: float


def size_of(service: Service, store: Path) -> Size:
    process, disk = psutil.Process(service.process.pid), 0
    for path in (*store.rglob("*"), *service.scratch.rglob("*")):
        with suppress(FileNotFoundError):
            disk += path.lstat().st_size
    mapped = (Path(m.path) for m in process.memory_maps() if m.path.startswith(str(store)))
    deleted = sum(not path.exists() for path in mapped)
    memory = process.memory_info().rss
    return Size(memory / 2**20, process.num_fds(), process.num_threads(), deleted, disk / 2**20)


def clients_of(service: Service, texts: list[str]) -> dict[str, tuple[float, Client]]:
    """Each with its seconds between requests."""
    some, ask = partial(random.Random(0).choices, texts), service.ask
    slow = {"collection": "alerts", "measure": "hct"}

    def edit(number: int) -> None:
        if number % 2:
            ask("remove_items", collection="notes", ids=[f"new {number - 1}"])
        else:
            item = {"id": f"new {number}", "text": some()[0]}
            ask("add_items", collection="notes", items=[item], id="id", text=["text"])

    def abandon(_: int) -> None:
        with suppress(httpx.ReadTimeout):
            service.client.post("/v1/duplicates", json=slow, timeout=1).raise_for_status()

    def job(number: int) -> None:
        """One is cancelled, and the next is followed to its result."""
        asked = {"collection": "notes"} if number % 2 else slow
        place = service.post("duplicates", wait=False, **asked).headers["location"]
        time.sleep(2)
        while number % 2 and service.client.get(place).json()["state"] in ("waiting", "running"):
            time.sleep(0.5)
        if number % 2:
            service.client.get(f"{place}/result").raise_for_status()
        else:
            service.client.delete(place).raise_for_status()

    def stall(_: int) -> None:
        head = "POST /v1/compare HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"
        with socket.create_connection(("127.0.0.1", urlsplit(service.url).port), 60) as connection:
            connection.sendall(head.encode())
            if b" 408 " not in (status := connection.recv(20)):
                raise RuntimeError(status)

    return {
        "compare": (0.1, lambda _: ask("compare", a=some()[0], b=some()[0])),
        "explain": (1, lambda _: ask("compare", a=some()[0], b=some()[0], explain=True)),
        "search": (0.5, lambda _: ask("search", query=some()[0], collection="notes")),
        "score": (5, lambda _: ask("score", lefts=some(k=200), rights=some(k=200))),
        "edit": (2, edit),
        "abandon": (15, abandon),
        "job": (60, job),
        "stall": (60, stall),
    }


def soak(service: Service, store: Path, texts: list[str], seconds: float) -> int:
    """Prints the figures, and returns how many requests failed."""
    waits: dict[str, list[float]] = defaultdict(list)
    failures: Counter[str] = Counter()
    ended = Event()

    def keep_asking(name: str, pause: float, client: Client) -> None:
        for number in count():
            start = time.monotonic()
            try:
                client(number)
            except Exception as error:
                failures[name] += 1
                print(f"{name} failed: {error!r}", file=sys.stderr)
            waits[name].append(time.monotonic() - start)
            if ended.wait(pause - waits[name][-1]):
                return

    clients, start = clients_of(service, texts), time.monotonic()
    with ThreadPoolExecutor(len(clients)) as pool:
        try:
            for name, (pause, client) in clients.items():
                pool.submit(keep_asking, name, pause, client)
            print("seconds  memory MB  descriptors  threads  deleted files  disk MB")
            for moment in np.linspace(0, seconds, SAMPLES + 1)[1:]:
                time.sleep(max(0, start + moment - time.monotonic()))
                row = "{:7.0f}{:11.0f}{:13}{:9}{:15}{:9.1f}"
                print(row.format(moment, *size_of(service, store)), flush=True)
        finally:
            ended.set()
    print("\nclient    requests  failed  median ms   p99 ms")
    for name in clients:
        median, p99 = 1000 * np.percentile(waits[name], [50, 99])
        print(f"{name:8}{len(waits[name]):10}{failures[name]:8}{median:11.1f}{p99:9.1f}")
    print(f"\nAbandoned before their answer: {service.log.count(' 499 ')}")
    return failures.total()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minutes", nargs="?", type=float, default=10)
    seconds, texts = 60 * parser.parse_args().minutes, sentences(20_000)
    Semkin(wordnet_store()).compare("a cat", "the dog")
    with scratch() as store:
        link_wordnet(wordnet_store(), store)
        with Semkin(store) as kin:
            kin.load_collection(items=texts[:ITEMS], name="notes")
            alerts = [f"Order {number} was not delivered" for number in range(ALERTS)]
            kin.load_collection(items=alerts, name="alerts")
            # Kernels are compiled and tables derived here, and not in the server.
            kin.search("a cat", "notes")
            kin.duplicates("notes")
            kin.search("order", "alerts", measure="hct")
            kin.compare(*texts[:2]).as_dict(explain=True)
        with Service(store) as service:
            return soak(service, store, texts, seconds)


if __name__ == "__main__":
    sys.exit(main() > 0)
