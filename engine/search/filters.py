"""Choose items by their columns."""

import math
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Bools, Ints
from semkin.engine.data.collection import Collection
from semkin.engine.errors import InputError, offer
from semkin.engine.knowledge.opened import Opened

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
_ISO_DATE = re.compile(r"\d{4}-\d\d(?!\d)")


class _CodedColumn(NamedTuple):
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


def _column(opened: Opened[Collection], given: str) -> _CodedColumn:
    collection = opened.whole
    names = ["id", *collection.columns]
    name = given if given in names else next((n for n in names if _key(n) == _key(given)), None)
    if name is None:
        raise InputError(f"The collection has no column {given[:40]!r}. {offer(given, names)}")

    def code() -> _CodedColumn:
        cells = collection.column(name) if name in collection.columns else collection.ids
        codes: dict[str, int] = defaultdict(count().__next__)
        coded = np.fromiter((codes[_key(cell)] for cell in cells), np.int32, len(collection))
        return _CodedColumn(list(codes), coded)

    return opened.once(f"column {name}", code)


def _key(value: object) -> str:
    text = f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)
    return text.strip().casefold()


def _meets(values: list[str], sign: str, wanted: object) -> list[bool]:
    if sign not in OPERATORS:
        raise InputError(f"{str(sign)[:20]!r} is no comparison. Use one of {' '.join(OPERATORS)}.")
    if sign in ORDERINGS:
        return _ordered(values, ORDERINGS[sign], _key(wanted))
    keys = set(map(_key, wanted if isinstance(wanted, list | tuple | set) else [wanted]))
    starts = tuple(key[:-1] for key in keys if key.endswith("*"))

    def is_wanted(cell: str) -> bool:
        return cell in keys or any(p in keys or p.startswith(starts) for p in cell.split("|"))

    return [is_wanted(value) == (sign == "=") for value in values]


def _ordered(values: list[str], compare: Callable[[Any, Any], bool], bound: str) -> list[bool]:
    """A cell with no digit has no value. One that might be misread, like 1/2/24, is refused."""
    is_date = bool(_ISO_DATE.match(bound))
    if not is_date and math.isnan(_number(bound)):
        raise InputError(f"Compare with a number or a date like 2024-01-31, not {bound[:40]!r}.")

    def meets(cell: str) -> bool:
        if is_date and _ISO_DATE.match(cell):
            return compare(cell[: len(bound)].replace("t", " "), bound.replace("t", " "))
        if not is_date and not math.isnan(number := _number(cell)):
            return compare(number, float(bound))
        if any(map(str.isdigit, cell)):
            raise InputError(
                f"The cell {cell[:40]!r} cannot be compared with {bound[:40]}. Write numbers like "
                "1200.5 and dates like 2024-01-31, in both."
            )
        return False

    return [any(map(meets, value.split("|"))) for value in values]


def _number(text: str) -> float:
    with suppress(ValueError):
        return float(text)
    return math.nan
