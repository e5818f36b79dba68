"""What search, `nearest` and `duplicates` return. A new field needs only its line here."""

from dataclasses import InitVar, field
from typing import Any

from semkin.api.scoring import Explained, Provenance
from semkin.engine.data.collection import Item
from semkin.engine.data.inputs import Input
from semkin.engine.data.links import Written
from semkin.engine.data.records import Record, lazy, record
from semkin.engine.scoring.bound import Keywords
from semkin.engine.scoring.reasons import reason_of


@record(frozen=True)
class _Finding(Explained):
    source: InitVar[Provenance]
    scored: InitVar[tuple[Input, Input]]

    def __post_init__(self, source: Provenance, scored: tuple[Input, Input]) -> None:
        vars(self).update(provenance=source, sides=scored)


@record(frozen=True)
class Hit(_Finding):
    """An item, with its text or concepts as they were scored."""

    id: str
    score: float
    input: Input = field(repr=False)
    columns: dict[str, str] = field(repr=False)


@record(frozen=True)
class Neighbour(_Finding):
    """A concept, or a corpus's term, which is then both the id and the label."""

    id: str
    label: str
    score: float
    definition: str = field(repr=False)


@record(frozen=True)
class Pair(_Finding):
    """Two items. `reason` is what they share, in a line."""

    a: str
    b: str
    score: float
    reason: str = lazy(
        lambda self: "identical" if len(set(self.sides)) == 1 else reason_of(self.explanation)
    )


@record(frozen=True)
class Group(Record):
    """`pairs` are the fewest and best that join the items. The weakest, last, gives the score."""

    ids: list[str] = lazy(lambda self: [item.id for item in self.items])
    score: float = lazy(lambda self: self.pairs[-1].score)
    reason: str = lazy(lambda self: self.pairs[-1].reason)
    items: list[Item]
    pairs: list[Pair]


@record(eq=False, repr=False)
class _Ranking(Record):
    """A list, best first. `compare` with its `measure` and `settings` gives its scores."""

    found: InitVar[list[Any]]
    source: InitVar[Provenance]
    measure: str = lazy(lambda self: self.provenance.measure)
    settings: Keywords = lazy(lambda self: dict(self.provenance.options))
    notes: list[str]

    def __post_init__(self: Any, found: list[Any], source: Provenance) -> None:
        self.extend(found)
        self.provenance = source


@record(eq=False, repr=False)
class _QueryRanking(_Ranking):
    query: Input
    unknown: list[str] = lazy(
        lambda self: self.provenance.ask(lambda scoring: scoring.unknown([self.query])[0])
    )


@record(eq=False, repr=False)
class Hits(_QueryRanking, list[Hit]):
    """Best first. `unknown` has the query's words that the datasets do not know."""

    hits: list[Hit] = lazy(list)


@record(eq=False, repr=False)
class Nearest(_QueryRanking, list[Neighbour]):
    """Closest first. `unknown` has the query's words that the datasets do not know."""

    neighbours: list[Neighbour] = lazy(list)


@record(eq=False, repr=False)
class Groups(_Ranking, list[Group]):
    """The tightest first."""

    groups: list[Group] = lazy(list)
    written: Written | None = None
