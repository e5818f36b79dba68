"""Long jobs say how far they have come; the interface that started them decides how to show it.

A report is also where work stops, once nobody wants its answer.
"""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

Step = TypeVar("Step")
Result = TypeVar("Result")
Listener = Callable[[str, int, int | None], None]
"""Hears a stage's name, the steps done, and the steps in all if they are known."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)


class Abandoned(BaseException):
    """Like `KeyboardInterrupt`, it is no fault of the input, and no reader may take it for one."""


@contextmanager
def stopping_when(abandoned: Event | None) -> Iterator[None]:
    token = _abandoned.set(abandoned)
    try:
        yield
    finally:
        _abandoned.reset(token)


def uninterrupted() -> AbstractContextManager[None]:
    """For work that others will need, which a series of impatient callers would never finish."""
    return stopping_when(None)


def stoppable(work: Callable[[Step], Result]) -> Callable[[Step], Result]:
    """The work, but not begun on any thread once this thread's caller has abandoned it."""
    abandoned = _abandoned.get()

    def unless_abandoned(step: Step) -> Result:
        _check(abandoned)
        return work(step)

    return unless_abandoned if abandoned else work


def _check(abandoned: Event | None) -> None:
    if abandoned and abandoned.is_set():
        raise Abandoned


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
    _check(_abandoned.get())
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
