"""The part of an ontology that joins some concepts, to be drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from semkin.engine.data.inputs import ConceptRef
from semkin.engine.data.ontology import Ontology
from semkin.engine.data.records import Record
from semkin.engine.errors import NotFoundError
from semkin.engine.knowledge.ontologies import Knowledge

IS_A = "is_a"
INDIRECT = "related"
"""Stands for a link that no one edge makes, such as a mention in a definition."""


@dataclass(frozen=True)
class Edge:
    source: str
    relation: str
    """An edge's own name, such as "is_a" or "part_of", or "related" where there is no edge."""
    target: str


@dataclass(frozen=True)
class Subgraph(Record):
    concepts: list[ConceptRef]
    edges: list[Edge]


class _Link(NamedTuple):
    source: int
    relation: str
    target: int


def subgraph_of(knowledge: Knowledge, routes: Iterable[Sequence[str]]) -> Subgraph:
    ids = knowledge.whole.ids
    # Backwards, so that the first of several ontologies wins an id that they share.
    numbers = knowledge.once("ids", lambda: {id: n for n, id in [*enumerate(ids)][::-1]})
    try:
        numbered = [[numbers[id] for id in route] for route in routes]
    except KeyError as error:
        raise NotFoundError(f"No concept has the id {error.args[0][:80]!r}.") from None
    links = edges_along(knowledge.whole, numbered)
    used = [*(n for route in numbered for n in route), *(link.target for link in links)]
    return Subgraph(
        [knowledge.ref(number) for number in dict.fromkeys(used)],
        [Edge(ids[source], relation, ids[target]) for source, relation, target in links],
    )


def edges_along(ontology: Ontology, routes: Iterable[Sequence[int]]) -> list[_Link]:
    """Join each concept of a route to the next, and each link once."""
    steps = (step for route in routes for step in pairwise(route))
    return list(dict.fromkeys(link for a, b in steps for link in _joining(ontology, a, b)))


def _joining(ontology: Ontology, a: int, b: int) -> list[_Link]:
    if a == b:
        return []
    for join in (_climb, _relation):
        if links := join(ontology, a, b) or join(ontology, b, a):
            return links
    return [_Link(min(a, b), INDIRECT, max(a, b))]


def _climb(ontology: Ontology, start: int, goal: int) -> list[_Link]:
    """The fewest is-a edges from a concept up to another, if that is its ancestor."""
    below, reached = {start: start}, [start]
    for concept in reached:
        for parent in ontology.parents.row(concept).tolist():
            if parent not in below:
                below[parent] = concept
                reached.append(parent)
    links = []
    while goal in below and goal != start:
        links.append(_Link(below[goal], IS_A, goal))
        goal = below[goal]
    return links[::-1]


def _relation(ontology: Ontology, source: int, target: int) -> list[_Link]:
    edges = ontology.relations
    first, after = edges.sources.searchsorted([source, source + 1])
    kinds = edges.kinds[first:after][edges.targets[first:after] == target]
    return [_Link(source, edges.names[kind], target) for kind in kinds[:1]]
