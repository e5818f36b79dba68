"""The facade's arguments, in the forms that people give them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from semkin.engine.errors import InputError
from semkin.engine.messages import Option
from semkin.engine.scoring.measure import Setting
from semkin.loaders.files import Source

OneOrMore = str | Sequence[str]

THRESHOLD = 0.8
LIKELIER_THAN_NOT = 0.5
APPEND, REPLACE = Option("append", True), Option("replace", True)

K = Setting("k", 10, "The most results", low=1)
MOST = Setting("most", 100, "The longest list")
MIN_SCORE = Setting("min_score", 0.0, "The least score of a result")
LEAST_LIKENESS = Setting("threshold", THRESHOLD, "The least score of two duplicates", low=0.01)
MIN_SUPPORT = Setting("min_support", 2.0, "A rule's least snippets, or below 1 their least share")
MIN_CONFIDENCE = Setting("min_confidence", 0.0, "A rule's least confidence", high=1)


def listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)


def strings(given: Any) -> list[str]:
    return list(map(str, listed(given)))


def nameless(kind: str) -> InputError:
    fault = f"The {kind} needs a name to be stored under."
    return InputError(fault, " Give one with ", Option("name"), ".")


def paths_among(sources: Iterable[Any]) -> list[Source]:
    """A load's sources, and the members of lists among them, that may name files."""
    members = (m for s in sources for m in (s if isinstance(s, list | tuple) else [s]))
    return [member for member in members if isinstance(member, str | os.PathLike)]


def as_column(given: Any) -> Any:
    """Inputs that can be read again. A whole data frame would give only its headings."""
    if hasattr(given, "columns"):
        raise InputError("Give a list of inputs, or one column of a data frame.")
    return reusable(given)


def reusable(given: Any) -> Any:
    """A generator would be used up if its reader had to start again."""
    return list(given) if isinstance(given, Iterator) else given
