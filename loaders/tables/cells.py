"""A table's cells are text. This turns typed values into them, and finds numbers in them."""

import datetime
import json
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple, cast

from semkin.engine.data.inputs import is_blank

_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE | re.ASCII)
_LARGEST_ID = 2**64
NO_NUMBER = {"", "nan", "na", "n/a", "null", "none", "-"}
"""In lower case, what people write where a number is missing."""


class Column(NamedTuple):
    """A column to write. Its cells are of its `kind`, or None where they are missing."""

    name: str
    kind: type = str
    """str, int, float, or list for a list of texts."""


class NumberText(str):
    """A cell that was a number in the user's file, and so is one again in a workbook."""

    __slots__ = ()


def number_in(cell: str) -> float | None:
    """The number that a cell holds, with a decimal point or a decimal comma."""
    cell = cell.replace("\N{MINUS SIGN}", "-")
    return float(cell.replace(",", ".")) if len(cell) < 99 and _DECIMAL.fullmatch(cell) else None


def share_in(cell: str) -> float | None:
    """A number, or a percentage as its share of 1."""
    number = number_in(cell.removesuffix("%").strip())
    return number / 100 if number and cell.endswith("%") else number


def cell_text(value: object) -> str:
    """A typed value as a person would write it, no digit lost: 31 for 31.0, and a list as a|b."""
    match value:
        case str():
            return value.strip()
        case _ if is_blank(value):
            return ""
        case bool():
            return str(value)
        case float() if value.is_integer() and abs(value) < _LARGEST_ID:
            return NumberText(int(value))
        case int() | float():
            return NumberText(value)
        case Decimal():
            return NumberText(f"{value:f}")
        case bytes():
            return _decoded(value)
        case dict():
            return json.dumps(value, ensure_ascii=False, default=cell_text)
        case list() if value and all(isinstance(e, tuple) and len(e) == 2 for e in value):
            return cell_text({cell_text(key): entry for key, entry in value})  # Parquet's map
        case list():
            return "|".join(map(cell_text, value))
        case set() | frozenset():
            return cell_text(sorted(value, key=str))
        case _ if isinstance(value, tuple) or getattr(value, "ndim", None):  # Or a NumPy array.
            return cell_text(list(cast(Iterable[object], value)))
        case datetime.date():
            return value.isoformat()
    return str(value)


def _decoded(value: bytes) -> str:
    """Older writers of Parquet store text as plain bytes. Other bytes are given in hexadecimal."""
    try:
        return value.decode().strip()
    except UnicodeDecodeError:
        return value.hex()
