"""Choose items by their columns."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.collection import Collection
from semkin.engine.errors import InputError, offer
from semkin.engine.opened import Opened
from semkin.engine.tables import Bools, Ints

Where = Mapping[str, Any]
"""For each column: a value, a list of values, or comparisons such as {">=": 10}."""

ORDERINGS: dict[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
OPERATORS = ("!=", *ORDERINGS, "=")
_MOST_REMEMBERED = 16


class _Column(NamedTuple):
    values: list[str]
    """Each distinct cell, in lower case."""
    codes: Ints


def chosen_by(opened: Opened[Collection], where: Where) -> Bools:
    """By item: whether it meets every condition."""
    if not isinstance(where, Mapping):
        raise InputError("`where` maps columns to values, as in {'status': 'open'}.")
    remembered: dict[str, Bools] = opened.once("filters", dict)
    if (chosen := remembered.get(repr(where))) is None:
        chosen = np.ones(len(opened.whole), np.bool_)
        for name, condition in where.items():
            values, codes = _column(opened, str(name))
            tests = condition if isinstance(condition, Mapping) else {"=": condition}
            for sign, wanted in tests.items():
                chosen &= np.array(_meets(values, sign, wanted), np.bool_)[codes]
        if len(remembered) >= _MOST_REMEMBERED:
            remembered.clear()
        remembered[repr(where)] = chosen
    return chosen


def _column(opened: Opened[Collection], given: str) -> _Column:
    collection = opened.whole
    names = ["id", *collection.columns]
    name = given if given in names else next((n for n in names if _key(n) == _key(given)), None)
    if name is None:
        raise InputError(f"The collection has no column {given[:40]!r}. {offer(given, names)}")

    def code() -> _Column:
        cells = collection.column(name) if name in collection.columns else collection.ids
        codes: dict[str, int] = defaultdict(count().__next__)
        coded = np.fromiter((codes[_key(cell)] for cell in cells), np.int32, len(collection))
        return _Column(list(codes), coded)

    return opened.once(f"column {name}", code)


def _key(value: object) -> str:
    text = f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)
    return text.strip().casefold()


def _meets(values: list[str], sign: str, wanted: object) -> list[bool]:
    if sign not in OPERATORS:
        raise InputError(f"{str(sign)[:20]!r} is no comparison. Use one of {' '.join(OPERATORS)}.")
    if sign in ORDERINGS:
        compare, bound = ORDERINGS[sign], _key(wanted)
        if math.isnan(number := _number(bound)):  # ISO dates sort as text.
            return [bool(value) and compare(value, bound) for value in values]
        return [compare(_number(value), number) for value in values]
    keys = set(map(_key, wanted if isinstance(wanted, list | tuple | set) else [wanted]))
    starts = tuple(key[:-1] for key in keys if key.endswith("*"))

    def is_wanted(cell: str) -> bool:
        return cell in keys or any(p in keys or p.startswith(starts) for p in cell.split("|"))

    return [is_wanted(value) == (sign == "=") for value in values]


def _number(text: str) -> float:
    with suppress(ValueError):
        return float(text)
    return math.nan
