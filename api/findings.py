"""What search, `nearest` and `duplicates` return."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

from semkin.api.scoring import Comparison, Scoring
from semkin.engine.data.collection import Item
from semkin.engine.data.inputs import Input, Word
from semkin.engine.scoring.measure import Explanation, Match

_MINOR_SHARE = 0.3


class _Finding(Protocol):
    def as_dict(self, explain: bool = False) -> dict[str, Any]: ...


Finding = TypeVar("Finding", bound=_Finding)


@dataclass(frozen=True)
class _Scored:
    """A score, whose reasons are worked out when they are first asked for."""

    comparison: Comparison = field(repr=False, compare=False)

    @property
    def explanation(self) -> Explanation:
        return self.comparison.explanation

    @property
    def matches(self) -> list[Match]:
        return self.explanation.matches

    def _reasons(self, explain: bool) -> dict[str, Any]:
        return self.explanation.as_dict() if explain else {}


@dataclass(frozen=True)
class Hit(_Scored):
    id: str
    score: float
    input: Input = field(repr=False)
    """The item's text or concepts, as they were scored."""
    columns: dict[str, str] = field(repr=False)

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        item = item_dict(Item(self.id, self.input, self.columns))
        return {"id": self.id, "score": self.score} | item | self._reasons(explain)


@dataclass(frozen=True)
class Neighbour(_Scored):
    """A concept, or a corpus's term, which is then both the id and the label."""

    id: str
    label: str
    score: float
    definition: str = field(repr=False)

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        own = {"id": self.id, "label": self.label, "score": self.score}
        return own | {"definition": self.definition} | self._reasons(explain)


@dataclass(frozen=True)
class Pair(_Scored):
    a: str
    b: str
    score: float

    @property
    def reason(self) -> str:
        """What the two share, in a line."""
        if self.comparison.a == self.comparison.b:
            return "identical"
        return reason_of(self.explanation)

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        own = {"a": self.a, "b": self.b, "score": self.score, "reason": self.reason}
        return own | self._reasons(explain)


@dataclass(frozen=True)
class Group:
    items: list[Item]
    pairs: list[Pair]
    """The fewest and best pairs that join the items, best first."""

    @property
    def ids(self) -> list[str]:
        return [item.id for item in self.items]

    @property
    def score(self) -> float:
        """That of the weakest pair that holds the group together."""
        return self.pairs[-1].score

    @property
    def reason(self) -> str:
        return self.pairs[-1].reason

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        return {
            "ids": self.ids,
            "score": self.score,
            "reason": self.reason,
            "items": list(map(item_dict, self.items)),
            "pairs": [pair.as_dict(explain) for pair in self.pairs],
        }


class _Findings(list[Finding], Generic[Finding]):
    """A list, best first. `compare` with its `measure` and `settings` gives its scores."""

    _KEY: str

    def __init__(self, found: Iterable[Finding], scoring: Scoring, notes: Iterable[str]) -> None:
        super().__init__(found)
        self.scoring = scoring
        self.notes = list(notes)

    @property
    def measure(self) -> str:
        return self.scoring.measure.name

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.scoring.options)

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        about = {"measure": self.measure, "settings": self.settings, "notes": self.notes}
        return about | {self._KEY: [found.as_dict(explain) for found in self]}


class _Answers(_Findings[Finding]):
    def __init__(
        self, found: Iterable[Finding], scoring: Scoring, notes: Iterable[str], query: Input
    ) -> None:
        super().__init__(found, scoring, notes)
        self.query = query

    @cached_property
    def unknown(self) -> list[str]:
        """The query's words that the datasets do not know."""
        return self.scoring.unknown([self.query])[0]

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        query = self.query if isinstance(self.query, str) else list(self.query)
        return {"query": query, "unknown": self.unknown} | super().as_dict(explain)


class Hits(_Answers[Hit]):
    _KEY = "hits"


class Neighbours(_Answers[Neighbour]):
    _KEY = "neighbours"


class Groups(_Findings[Group]):
    _KEY = "groups"


def item_dict(item: Item) -> dict[str, Any]:
    given = item.input
    content = {"text": given} if isinstance(given, str) else {"concepts": list(given)}
    return {"id": item.id, **content, "columns": item.columns}


def reason_of(explanation: Explanation, most: int = 4) -> str:
    """The matches that carry most of a score, in a line."""
    reasons = []
    for match in explanation.matches:
        words = [_label(word) for word in (match.left, match.right) if word]
        # Function words reach no concept and carry little.
        is_minor = match.share < _MINOR_SHARE * explanation.matches[0].share
        if words and not (is_minor and match.left and not match.left.concepts):
            is_same = words[0].casefold() == words[-1].casefold()
            reasons.append(words[0] if is_same else " ~ ".join(words))
    return "; ".join(list(dict.fromkeys(reasons))[:most])


def _label(word: Word) -> str:
    is_id = len(word.concepts) == 1 and word.concepts[0].id == word.text
    return ("no " if word.denied else "") + (word.concepts[0].label if is_id else word.text)
