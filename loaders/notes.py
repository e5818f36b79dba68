"""What readers skipped or guessed, gathered for whichever load or command is running."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_MOST_OF_A_KIND = 10


class Notes:
    """Each note once, in order. A folder may give thousands of a kind, so those are counted."""

    def __init__(self) -> None:
        self._kinds: dict[str, str] = {}

    def add(self, message: str, kind: str) -> None:
        self._kinds.setdefault(message, kind)

    def __iter__(self) -> Iterator[str]:
        counts: Counter[str] = Counter()
        for message, kind in self._kinds.items():
            counts[kind] += 1
            if counts[kind] <= _MOST_OF_A_KIND:
                yield message
        for kind, count in counts.items():
            if count > _MOST_OF_A_KIND:
                yield f"{count - _MOST_OF_A_KIND:,} more notes on {kind} are not listed."


_gathered: ContextVar[Notes | None] = ContextVar("notes", default=None)


@contextmanager
def gathering() -> Iterator[Notes]:
    token = _gathered.set(notes := Notes())
    try:
        yield notes
    finally:
        _gathered.reset(token)


def note(message: str, kind: str) -> None:
    """Tell the user. The message names its file, and `kind` is a plural such as "encodings"."""
    if (notes := _gathered.get()) is not None:
        notes.add(message, kind)
