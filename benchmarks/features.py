"""Each feature through Python, the command line and HTTP, on both stores, at two sizes."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from threading import Event
from typing import NamedTuple

import psutil

from benchmarks.harness import SEMKIN, scratch, seconds, sentences, wordnet_store
from benchmarks.jobs import Job, jobs_of
from benchmarks.report import figure
from semkin.api import Semkin
from tests.servers.neo4j import running
from tests.servers.service import Service

WARM_UP, SMALL, LARGE = 0.1, 1, 10
_SENTENCES_A_SIZE = 20_000
_SAMPLE_SECONDS = 0.02
_IN_MANUAL = ("annotate", "matrix", "load_ontology", "load_collection", "search", "align")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Result(NamedTuple):
    job: str
    store: str
    costs: list[tuple[Cost, Cost] | None]
    """For each interface that offers the job: the small input's, and the large one's."""
    against_peer: float | None
    in_manual: bool


Interface = Callable[[Job], Cost | None]


def run() -> Iterator[Result]:
    with scratch() as folder:
        os.environ["SEMKIN_HOME"] = str(folder / "home")
        texts, sizes = iter(sentences(12 * _SENTENCES_A_SIZE)), (WARM_UP, SMALL, LARGE)
        rounds = [
            jobs_of(size, [next(texts) for _ in range(int(size * _SENTENCES_A_SIZE))], folder)
            for size in sizes
        ]
        Semkin(wordnet_store()).copy("wordnet", folder / "local")
        yield from _on_store("local", str(folder / "local"), rounds)
        with running() as server:
            os.environ |= server.environment
            Semkin(wordnet_store()).copy("wordnet", server.url)
            yield from _on_store("Neo4j", server.url, rounds)


def _on_store(label: str, store: str, rounds: list[list[Job]]) -> Iterator[Result]:
    """Each interface loads its own versions, so none finds tables that another has derived."""
    with _python(store) as cost_of:  # Compiling, and deriving WordNet's tables, are in no row.
        list(map(cost_of, rounds[0]))
    columns = []
    for interface in (_python, _command_line, _http):
        with interface(store) as cost_of:
            _, small, large = ([cost_of(job) for job in jobs] for jobs in rounds)
        columns.append([(a, b) if a and b else None for a, b in zip(small, large, strict=True)])
    for warming, job, *costs in zip(rounds[0], rounds[-1], *columns, strict=True):
        against_peer = None
        if warming.peer and job.peer:
            warming.peer()
            against_peer = seconds(job.peer) / costs[0][1].seconds
        yield Result(job.title, label, costs, against_peer, job.method in _IN_MANUAL)


@contextmanager
def _python(store: str) -> Iterator[Interface]:
    with ProcessPoolExecutor(1, get_context("spawn")) as worker:
        pid = worker.submit(os.getpid).result()

        def cost_of(job: Job) -> Cost:
            timing = worker.submit(_call, store, job._replace(peer=None))
            return _watching(pid, timing.result)

        yield cost_of


@cache
def _facade(store: str) -> Semkin:
    return Semkin(store, threads=1)


def _call(store: str, job: Job) -> float:
    def call() -> None:
        result = getattr(_facade(store), job.method)(*filter(None, [job.file]), **keywords)
        if is_explained:
            result.as_dict(explain=True)

    keywords = dict(job.keywords)
    is_explained = keywords.pop("explain", False)
    return seconds(call)


@contextmanager
def _command_line(store: str) -> Iterator[Interface]:
    def cost_of(job: Job) -> Cost:
        command = [SEMKIN, "--store", store, *map(str, job.command)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
            complaints: list[bytes] = []
            finish = partial(seconds, lambda: complaints.append(child.communicate()[1]))
            cost = _watching(child.pid, finish)
        assert child.returncode == 0, complaints
        return cost

    yield cost_of


@contextmanager
def _http(store: str) -> Iterator[Interface]:
    with Service(store) as service:

        def ask(job: Job) -> None:
            if job.file is None:
                service.ask(job.method, **job.keywords)
                return
            kind, content = job.method.removeprefix("load_"), Path(job.file).read_bytes()
            service.upload(
                kind, job.file.name, content, wait=True, **job.keywords
            ).raise_for_status()

        def cost_of(job: Job) -> Cost | None:
            timing = partial(seconds, partial(ask, job))
            return _watching(service.process.pid, timing) if job.is_served else None

        yield cost_of


def _watching(pid: int, timed: Callable[[], float]) -> Cost:
    """A job's own time, and the most memory that a process and its children held meanwhile."""
    finished = Event()

    def held() -> int:
        with suppress(psutil.Error):
            parent = psutil.Process(pid)
            return sum(one.memory_info().rss for one in [parent, *parent.children()])
        return 0

    def watch() -> int:
        peak = held()
        while not finished.wait(_SAMPLE_SECONDS):
            peak = max(peak, held())
        return max(peak, held())

    with ThreadPoolExecutor(1) as pool:
        peak = pool.submit(watch)
        try:
            elapsed = timed()
        finally:
            finished.set()
    return Cost(elapsed, peak.result() / 2**20)


def _times(costs: Iterable[Cost]) -> str:
    return " → ".join(figure(1000 * cost.seconds) for cost in costs) + " ms"


def table_of(results: Iterable[Result]) -> Iterator[str]:
    def cell(costs: tuple[Cost, Cost] | None) -> str:
        if costs is None:
            return "not offered"
        small, large = costs
        return f"{_times(costs)} ({large.seconds / small.seconds:.1f}×), {large.megabytes:,.0f} MB"

    yield "| Job, small → large | Store | Python | Command line | HTTP | Times wordllama's speed |"
    yield "|---|---|---|---|---|---|"
    for job, store, costs, against_peer, _ in results:
        ratio = f"{figure(against_peer)}×" if against_peer else ""
        yield f"| {' | '.join([job, store, *map(cell, costs), ratio])} |"


def excerpt_of(results: Iterable[Result]) -> Iterator[str]:
    """Python's times, with the two stores side by side."""
    by_job = defaultdict(list)
    for result in results:
        if result.in_manual and (costs := result.costs[0]):
            by_job[result.job].append(_times(costs))
    yield "| Job, small → large | Local | Neo4j |\n|---|---|---|"
    for job, times in by_job.items():
        yield f"| {' | '.join([job, *times])} |"
