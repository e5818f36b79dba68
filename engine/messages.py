"""Messages that mention an option or a call, which each interface spells in its own way."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self


class Option(NamedTuple):
    """A keyword of the facade, or a measure's setting. `value` is one to give it, if any."""

    name: str
    value: object = None


class Call(NamedTuple):
    """A method of the facade, with its first argument or an option if they matter."""

    method: str
    argument: str | Option | None = None


Spelling = Callable[[Option | Call], str]


def in_python(mention: Option | Call) -> str:
    if isinstance(mention, Option):
        return f"{mention.name}={'...' if mention.value is None else repr(mention.value)}"
    if isinstance(mention.argument, Option):
        return f"{mention.method}({in_python(mention.argument)})"
    return f"{mention.method}({'' if mention.argument is None else repr(mention.argument)})"


class Message(str):
    """Reads as it would to a Python user, and keeps its parts for `worded`."""

    parts: tuple["str | Option | Call", ...]

    def __new__(cls, *parts: str | Option | Call) -> Self:
        message = super().__new__(cls, "".join(worded(part, in_python) for part in parts))
        message.parts = parts
        return message


def worded(part: str | Option | Call, spelling: Spelling) -> str:
    """A message in one interface's terms. Plain text, and so all of a user's, stays as it is."""
    if isinstance(part, Message):
        return "".join(worded(inner, spelling) for inner in part.parts)
    return part if isinstance(part, str) else spelling(part)


def some_of(names: Sequence[str], separator: str = ", ", most: int = 5) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(names[:most]) + more


def with_worded_notes(report: dict[str, Any], spelling: Spelling) -> dict[str, Any]:
    return report | {"notes": [worded(note, spelling) for note in report["notes"]]}
