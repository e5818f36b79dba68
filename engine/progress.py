"""Long jobs say how far they have come; the interface that started them decides how to show it."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

Step = TypeVar("Step")
Listener = Callable[[str, int, int | None], None]
"""Hears a stage's name, the steps done, and the steps in all if they are known."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def rewording(reword: Callable[[str], str]) -> AbstractContextManager[None]:
    """Pass reports on to whoever listens now, with the stages' names changed."""
    listener = _listener.get() or (lambda *_: None)
    return reporting_to(lambda stage, done, total: listener(reword(stage), done, total))


def is_heard() -> bool:
    return _listener.get() is not None


def report(stage: str, done: int = 0, total: int | None = None) -> None:
    if listener := _listener.get():
        listener(stage, done, total)


def track(
    items: Iterable[Step], stage: str, total: int | None = None, every: int = 1000
) -> Iterator[Step]:
    """Yield the items, and report once in `every`."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    for done, item in enumerate(items):
        if done % every == 0:
            report(stage, done, total)
        yield item
