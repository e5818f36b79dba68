"""Share work among the cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Protocol, TypeVar

from semkin.engine.progress import stoppable

Piece = TypeVar("Piece")

Result = TypeVar("Result")


def in_threads(
    work: Callable[[Piece], Result], jobs: Sequence[Piece], threads: int
) -> list[Result]:
    """Kernels release the GIL, so threads use every core."""
    work = stoppable(work)
    if threads == 1 or len(jobs) < 2:
        return [work(job) for job in jobs]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, jobs))


class Workers(Protocol):
    def map(
        self, work: Callable[..., Result], partitions: Iterable[Any], shared: Any
    ) -> Iterator[Result]:
        """`work(partition, shared)` for each partition, in order, reading only a few ahead."""


class Pending(Protocol):
    def result(self) -> Any: ...


def in_order(jobs: Iterable[Pending], ahead: int) -> Iterator[Any]:
    """The results of jobs that start as they are drawn, with at most `ahead` waiting."""
    waiting: deque[Pending] = deque()
    for job in jobs:
        waiting.append(job)
        if len(waiting) > ahead:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


class Threads(NamedTuple):
    """`Workers` on this machine."""

    size: int = 1

    def map(
        self, work: Callable[..., Result], partitions: Iterable[Any], shared: Any
    ) -> Iterator[Result]:
        if self.size == 1:
            yield from (work(partition, shared) for partition in partitions)
            return
        with ThreadPoolExecutor(self.size) as pool:
            yield from in_order((pool.submit(work, part, shared) for part in partitions), self.size)
