"""Errors that a user can fix. Each message is one line with the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches

from semkin.engine.messages import Call, Message, Option


class SemkinError(Exception):
    """The base of every error that Semkin raises on purpose."""

    def __init__(self, *parts: str | Option | Call) -> None:
        self.message = Message(*parts)
        super().__init__(self.message)


class InputError(SemkinError, ValueError):
    """A text, file, name or setting that cannot be used as it is."""


class LimitError(InputError):
    """Input past a stated limit of size or nesting."""


class NotFoundError(SemkinError, LookupError):
    """No dataset, concept or item has that name."""


class ConflictError(SemkinError):
    """The name is in use, or its dataset changed while this load ran."""


class StoreError(SemkinError):
    """The store cannot be reached, read or written."""


class SweptError(StoreError):
    """A version was replaced or dropped while it was being read, so the reader starts again."""


def offer(wrong: str, choices: Iterable[str]) -> str:
    """End an error message with the likeliest choice, and then all of them."""
    names = list(choices)
    close = get_close_matches(wrong.lower(), names, n=1)
    guess = f"Did you mean {close[0]!r}? " if close else ""
    return f"{guess}Choose from: {', '.join(names)}." if names else "There are none."
