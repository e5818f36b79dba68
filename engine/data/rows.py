"""The parts of an ontology that a remote store hands out, so that it need not be read whole."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

from semkin.engine.data.terms import LexiconHeader, Terms

_Table = TypeVar("_Table")


class TreeRow(NamedTuple):
    """A concept's place in the concept tree: its descendants are `first` + 1 to `last`."""

    first: int
    last: int
    parent: int
    height: int
    id: str
    label: str


class LineageRow(NamedTuple):
    """A concept's place in the full is-a graph."""

    number: int
    parents: list[int]
    depth: int
    descendants: int
    part_of_speech: str
    id: str
    label: str


class NamesRow(NamedTuple):
    number: int
    id: str
    names: list[str]
    part_of_speech: str


class DetailsRow(NamedTuple):
    definition: str
    examples: list[str]
    child_count: int
    relations: list[tuple[str, int, bool]]
    """Each one's name, its other concept, and whether it comes from there. Those that do, last."""
    relation_count: int


class HierarchySize(NamedTuple):
    """Neither counts what is outside the is-a graph."""

    concepts: int
    roots: int


class OntologyRows(Protocol):
    """Parts of one version of an ontology. Each call is one round trip, or raises `SweptError`."""

    def header(self) -> LexiconHeader: ...

    def hierarchy_size(self) -> HierarchySize:
        """It comes with the header."""

    def terms(self, heads: Sequence[int]) -> Terms:
        """Every row of `terms_of(ontology)` that has one of these heads, in any order."""

    def relevancy(self, concepts: Sequence[int]) -> list[TreeRow]:
        """These concepts and all their ancestors in the concept tree, each once."""

    def lineages(self, concepts: Sequence[int]) -> list[LineageRow]:
        """These concepts and all their ancestors by any route, each once."""

    def children(self, concepts: Sequence[int], most: int) -> dict[int, list[int]]:
        """The first few of each, ascending."""

    def names(self, concepts: Sequence[int]) -> list[NamesRow]: ...

    def details(self, concept: int, most: int) -> DetailsRow: ...

    def holding(self, part: str, most: int) -> list[int]:
        """A few concepts with a name that holds this text, which is in lower case."""

    def loose_names(self, kind: type[_Table]) -> _Table | None:
        """The index that takes every name to make. None if another release of Semkin made it."""
