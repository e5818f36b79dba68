"""A result is a dataclass, and its fields are all that its JSON, schema and data frame hold."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache, cached_property
from typing import Any, Literal, TypeVar, dataclass_transform

_Decorated = TypeVar("_Decorated")

UNLISTED = {"listed": False}
"""The metadata of a field that JSON leaves out."""


def lazy(compute: Callable[[Any], object], init: Literal[False] = False) -> Any:
    """A field that is worked out from the rest of its record when it is first read."""
    return field(default=cached_property(compute), init=init, repr=False, compare=False)


@dataclass_transform(field_specifiers=(field, lazy))
def record(**options: bool) -> Callable[[type[_Decorated]], type[_Decorated]]:
    """`dataclass`, for a type checker that must know of lazy fields."""
    return dataclass(**options)


class Record:
    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        """The result as JSON values. With `explain`, each score in it has its reasons."""
        return fields_as_json(self, explain)


@cache
def listed_fields(kind: type) -> dict[str, bool]:
    """Each field that JSON holds, and whether it is optional: left out while it is None."""
    if not is_dataclass(kind):
        return dict.fromkeys(getattr(kind, "_fields", ()), False)
    return {f.name: f.default is None for f in fields(kind) if f.metadata != UNLISTED}


def fields_as_json(result: Any, explain: bool = False) -> dict[str, Any]:
    """An `input` is written as `text` or as `concepts`, whichever it is."""
    written = {}
    for name, is_optional in listed_fields(result.__class__).items():
        value = getattr(result, name)
        if name == "input":
            name = "text" if isinstance(value, str) else "concepts"
        if value is not None or not is_optional:
            written[name] = _as_json(value, explain)
    return written


def _as_json(value: Any, explain: bool) -> Any:
    if value is None or isinstance(value, (str, int, float)):
        return value
    if type(value) in (list, tuple):
        return [_as_json(member, explain) for member in value]
    if isinstance(value, dict):
        return {key: _as_json(member, explain) for key, member in value.items()}
    return value.as_dict(explain) if isinstance(value, Record) else fields_as_json(value, explain)
