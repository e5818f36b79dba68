"""What is compared, and how results point back into it and into an ontology."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal

Input = str | tuple[str, ...]
"""A text or a concept's id, or a set of those."""
Status = Literal["stated", "denied", "uncertain", "other person"]


@dataclass(frozen=True)
class ConceptRef:
    id: str
    label: str


@dataclass(frozen=True)
class Word:
    """A word or name in an input, and the concepts that it reached."""

    text: str
    start: int
    end: int
    """Characters in the input. A set's members count as joined by line breaks."""
    concepts: tuple[ConceptRef, ...] = ()
    denied: bool = False
    status: Status = "stated"


def members_of(given: Input) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else given


def is_blank(given: object) -> bool:
    """An empty cell, as text, Python, NumPy or pandas gives one."""
    if isinstance(given, str):
        return not given or given.isspace()
    if isinstance(given, Real):
        return given != given
    return given is None or type(given).__name__ in ("NAType", "NaTType")
