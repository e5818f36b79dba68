"""How a measure is declared, and what it must be able to do."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeVar

from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.data.inputs import ConceptRef, Input, Word
from semkin.engine.data.records import UNLISTED, Record, lazy, record
from semkin.engine.errors import InputError, offer
from semkin.engine.knowledge.resources import Resources

Value = bool | int | float | str
Settings = Mapping[str, Value]
Encoded = TypeVar("Encoded")

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Match:
    """One reason for a score."""

    left: Word | None
    right: Word | None
    share: float
    """The part of the score that this match carries. Shares add up to the score."""
    relation: str
    """How the two are joined, in a few plain words."""
    via: tuple[ConceptRef, ...] = ()
    """The concepts that join them, from left to right."""
    similarity: float | None = None
    """How alike the two words are by themselves."""


@dataclass(frozen=True)
class Explanation:
    left: list[Word] = field(default_factory=list)
    right: list[Word] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    """Largest share first."""
    notes: list[str] = field(default_factory=list)
    """What else moved the score, or that there was too little to go on."""
    evidence: dict[str, list[dict[str, Value]]] = field(default_factory=dict)
    """Further named tables, such as a corpus measure's feature terms and snippets."""

    def as_dict(self) -> dict[str, Any]:
        from pydantic_core import to_jsonable_python  # Ten times as quick as `asdict`.

        return dict(to_jsonable_python(self))


class Scorer(Protocol[Encoded]):
    """A measure with its settings and datasets. Safe to share between threads."""

    def encode(self, inputs: Sequence[Input]) -> Encoded:
        """Do the work that each input needs once, however many pairs it is in."""

    def score(self, lefts: Encoded, rights: Encoded, left: Longs, right: Longs) -> Floats:
        """For each i, the score of input `left[i]` of `lefts` and input `right[i]` of `rights`."""

    def unknown(self, encoded: Encoded, /) -> list[list[str]]:
        """For each input, the words that the datasets do not know, as they were written."""

    def explain(self, a: Input, b: Input) -> Explanation: ...


@dataclass(frozen=True)
class Setting(Record):
    name: str
    default: Value
    """Its type is the setting's type."""
    help: str
    choices: tuple[str, ...] = ()
    low: float = field(default=0, metadata=UNLISTED)
    high: float = field(default=math.inf, metadata=UNLISTED)

    def parse(self, given: object) -> Value:
        """Check a value, which may be text from a command line."""
        text = str(given).strip()
        if isinstance(self.default, bool):
            if text.lower() in _TRUTH:
                return _TRUTH[text.lower()]
            wanted = "true or false"
        elif isinstance(self.default, str):
            if not self.choices:
                return text
            if text.lower() in self.choices:
                return text.lower()
            wanted = f"one of {', '.join(self.choices)}"
        else:
            try:
                number = type(self.default)(text)
                if self.low <= number <= self.high and abs(number) < 2**31:
                    return number
            except ValueError:
                pass
            wanted = "a whole number" if isinstance(self.default, int) else "a number"
            wanted += f" from {self.low:g}" + (f" to {self.high:g}" if self.high < math.inf else "")
        raise InputError(f"Setting {self.name!r} must be {wanted}, not {text[:40]!r}.")


@record(frozen=True)
class Measure(Record):
    name: str
    summary: str
    scorer: Callable[[Resources, Settings], Scorer[Any]] = field(metadata=UNLISTED)
    settings: tuple[Setting, ...] = ()
    needs: Literal["ontology", "corpus"] = "ontology"
    takes_model: bool = field(default=False, metadata=UNLISTED)
    unit_range: bool = field(default=True, metadata=UNLISTED)
    """Scores lie in [0, 1], and identical inputs score 1. Otherwise they are 0 or more."""
    heeds_denial: bool = field(default=True, metadata=UNLISTED)
    range: tuple[float, float | None] = lazy(lambda self: (0, 1 if self.unit_range else None))

    def resolve(self, given: Mapping[str, object]) -> dict[str, Value]:
        """Every setting's value: the given ones checked, and defaults for the rest."""
        declared = {setting.name: setting for setting in self.settings}
        for name in given:
            if name not in declared:
                raise InputError(f"{self.name} has no setting {name!r}. {offer(name, declared)}")
        return {
            name: setting.parse(given[name]) if name in given else setting.default
            for name, setting in declared.items()
        }
