"""The part of an ontology that joins some concepts, to be drawn."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from semkin.engine.data.ontology import Ontology

IS_A = "is_a"
INDIRECT = "related"
"""Stands for a link that no one edge makes, such as a mention in a definition."""


class Edge(NamedTuple):
    source: int
    relation: str
    target: int


def edges_along(ontology: Ontology, routes: Iterable[Sequence[int]]) -> list[Edge]:
    """Join each concept of a route to the next, and each link once."""
    steps = (step for route in routes for step in pairwise(route))
    return list(dict.fromkeys(link for a, b in steps for link in _joining(ontology, a, b)))


def _joining(ontology: Ontology, a: int, b: int) -> list[Edge]:
    if a == b:
        return []
    for join in (_climb, _relation):
        if links := join(ontology, a, b) or join(ontology, b, a):
            return links
    return [Edge(min(a, b), INDIRECT, max(a, b))]


def _climb(ontology: Ontology, start: int, goal: int) -> list[Edge]:
    """The fewest is-a edges from a concept up to another, if that is its ancestor."""
    below, reached = {start: start}, [start]
    for concept in reached:
        for parent in ontology.parents.row(concept).tolist():
            if parent not in below:
                below[parent] = concept
                reached.append(parent)
    links = []
    while goal in below and goal != start:
        links.append(Edge(below[goal], IS_A, goal))
        goal = below[goal]
    return links[::-1]


def _relation(ontology: Ontology, source: int, target: int) -> list[Edge]:
    edges = ontology.relations
    first, after = edges.sources.searchsorted([source, source + 1])
    kinds = edges.kinds[first:after][edges.targets[first:after] == target]
    return [Edge(source, edges.names[kind], target) for kind in kinds[:1]]
