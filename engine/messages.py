"""Messages that mention an option or a call, which each interface spells in its own way."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
        message = super().__new__(cls, _spelled(parts, in_python))
        message.parts = parts
        return message


def worded(part: str | Option | Call, spelling: Spelling) -> str:
    """A message in one interface's terms. Plain text, and so all of a user's, stays as it is."""
    return _spelled(part.parts if isinstance(part, Message) else [part], spelling)


def _spelled(parts: Iterable[str | Option | Call], spelling: Spelling) -> str:
    """The dots of a mention such as `name=...` serve as its sentence's full stop too."""
    pieces, is_open = [], False
    for part in _flattened(parts):
        if isinstance(part, str):
            pieces.append(part.removeprefix(".") if is_open else part)
        else:
            pieces.append(spelling(part))
        is_open = not isinstance(part, str) and pieces[-1].endswith("...")
    return "".join(pieces)


def _flattened(parts: Iterable[str | Option | Call]) -> Iterator[str | Option | Call]:
    for part in parts:
        yield from _flattened(part.parts) if isinstance(part, Message) else [part]


def some_of(names: Sequence[str], separator: str = ", ", most: int = 5) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(names[:most]) + more


def with_worded_notes(report: dict[str, Any], spelling: Spelling) -> dict[str, Any]:
    return report | {"notes": [worded(note, spelling) for note in report["notes"]]}
