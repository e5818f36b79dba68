"""The threads that call the facade, which may wait for Neo4j or derive a table."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from weakref import WeakValueDictionary

from semkin.api.http import limits

Answering = Callable[[], bytes]

_PATIENCE_SECONDS = 0.002
_SMALL_THREADS = 64
_STARTING, _BRIEF_SECONDS = 2, 1.0


class SmallLane:
    """One thread takes every call that finds it free, which keeps its work space in cache."""

    def __init__(self) -> None:
        self._favourite = ThreadPoolExecutor(1)
        self._latest: Future[bytes] = self._favourite.submit(lambda: b"")
        self._others = ThreadPoolExecutor(_SMALL_THREADS)

    def start(self, call: Answering) -> Future[bytes]:
        """Most calls finish sooner than the loop could turn to other work and be woken again."""
        if not self._latest.done():
            return self._others.submit(call)
        future = self._latest = self._favourite.submit(call)
        with suppress(TimeoutError):
            future.exception(_PATIENCE_SECONDS)
        return future


class LargeLane:
    """Calls run two at a time, but one that proves long stands aside, and lets the next start."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(limits.LARGE_REQUESTS)
        self._starting = asyncio.Semaphore(_STARTING)

    async def __call__(self, call: Answering) -> bytes:
        async with self._starting:
            future = asyncio.wrap_future(self._threads.submit(call))
            try:
                await asyncio.wait([future], timeout=_BRIEF_SECONDS)
            except asyncio.CancelledError:
                future.cancel()
                raise
        return await future


class EditLane:
    """Changes to one dataset wait in the order of their coming, and hold no thread until then."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_SMALL_THREADS)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, name: str, call: Answering) -> bytes:
        async with self._turns.setdefault(name.lower(), asyncio.Lock()):
            return await asyncio.wrap_future(self._threads.submit(call))


class Lanes:
    """No kind of work can take the threads of another."""

    def __init__(self) -> None:
        self.small = SmallLane()
        self.large, self.long = LargeLane(), LargeLane()
        self.edits = EditLane()
