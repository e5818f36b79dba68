"""The full is-a graph under one top, and ways through it that never list routes.

A concept's *lineage* is itself and its ancestors, each once, with the fewest steps up to it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, long
from semkin.engine.arrays.tables import Bools, Floats, Ints, Longs, Ragged, offsets_of, owners_of
from semkin.engine.data.ontology import OUTSIDE_TREE, Ontology
from semkin.engine.knowledge.ontologies import Knowledge, Union
from semkin.engine.progress import track

_MOST_LISTED = 32_000_000
_LONGEST_LISTED = 256
_ROWS_A_CALL = 20_000


class Lineages(NamedTuple):
    """Row c is concept c's lineage, nearest first. A long one is left empty, and walked instead."""

    offsets: Longs
    ancestors: Ints
    steps: Ints


class Hierarchy(NamedTuple):
    """Each table has one row more than the ontology. That last row is the virtual root."""

    parents: Ragged
    """The virtual root is the parent of every root, if there are several."""
    depth: Ints
    """As in the ontology, so joining ontologies changes no depth. 0 for the virtual root."""
    order: Ints
    """Parents before children."""
    outside: Bools
    """Adjectives and adverbs that have no is-a edge. They do not hang from the virtual root."""
    lineages: Lineages


class Walk(NamedTuple):
    """Room for one lineage. A thread needs its own."""

    ancestors: Ints
    steps: Ints
    seen: Bools
    """All false between walks."""

    @classmethod
    def over(cls, parents: Ragged) -> "Walk":
        size = len(parents.offsets)
        return cls(np.empty(size, np.int32), np.zeros(size, np.int32), np.zeros(size, np.bool_))


@inner
def walk_up(parents: Ragged, walk: Walk, starts: int, most: int) -> int:
    """Follow the first `starts` of `walk.ancestors` with all of their ancestors, breadth first.

    Returns how many concepts that makes, or 0 if they are more than `most`.
    """
    found, steps, seen = walk
    size = 0
    for start in range(starts):
        if not seen[found[start]]:
            found[size], steps[size], seen[found[start]] = found[start], 0, True
            size += 1
    at = 0
    while at < size <= most:
        concept, step = np.uint32(found[np.uint64(at)]), steps[np.uint64(at)] + 1
        for edge in range(parents.offsets[concept], parents.offsets[concept + np.uint32(1)]):
            # Written whether it is new or not, as a branch here could not be predicted.
            parent = np.uint32(parents.values[np.uint64(edge)])
            found[np.uint64(size)], steps[np.uint64(size)] = parent, step
            size += not seen[parent]
            seen[parent] = True
        at += 1
    for at in range(size):
        seen[found[at]] = False
    return size if size <= most else 0


@inner
def walk_from(parents: Ragged, walk: Walk, concept: int) -> int:
    """Put a concept's whole lineage in `walk`, and return its length."""
    walk.ancestors[0] = concept
    return walk_up(parents, walk, long(1), len(walk.seen))


@kernel
def _list_lineages(parents: Ragged, concepts: Ints, most: int, walk: Walk, out: Lineages) -> None:
    at = 0
    for row, concept in enumerate(concepts):
        walk.ancestors[0] = concept
        for index in range(walk_up(parents, walk, long(1), most)):
            out.ancestors[at], out.steps[at] = walk.ancestors[index], walk.steps[index]
            at += 1
        out.offsets[row + 1] = at


def lineages_of(parents: Ragged, concepts: Ints, most: int, walk: Walk) -> Lineages:
    """A row for each concept, empty if it would be longer than `most`."""
    room = len(concepts) * most  # Pages that are never written take no memory.
    offsets = np.zeros(len(concepts) + 1, np.int64)
    out = Lineages(offsets, np.empty(room, np.int32), np.empty(room, np.int32))
    _list_lineages(parents, concepts, most, walk, out)
    return Lineages(offsets, out.ancestors[: offsets[-1]], out.steps[: offsets[-1]])


def hierarchy_of(knowledge: Knowledge) -> Hierarchy:
    return knowledge.derived("hierarchy", Hierarchy, lambda: _hierarchy(knowledge.whole))


def _hierarchy(ontology: Ontology) -> Hierarchy:
    size, edges = len(ontology), ontology.parents
    is_root = np.diff(edges.offsets) == 0
    is_leaf = np.bincount(edges.values, minlength=size) == 0
    outside = is_root & is_leaf & (ontology.parts_of_speech & OUTSIDE_TREE > 0)
    roots = np.flatnonzero(is_root & ~outside)
    joined = roots if len(roots) > 1 else roots[:0]
    parents = Ragged.from_pairs(
        np.append(owners_of(edges.offsets), joined),
        np.append(edges.values, np.full(len(joined), size)),
        size + 1,
    )
    depth = np.append(ontology.depth, np.int32(0))
    most = min(_LONGEST_LISTED, _MOST_LISTED // size)
    lineages = lineages_of(parents, np.arange(size + 1, dtype=np.int32), most, Walk.over(parents))
    order = np.argsort(depth, kind="stable").astype(np.int32)
    return Hierarchy(parents, depth, order, np.append(outside, not len(joined)), lineages)


def _parts(rows: int, stage: str) -> Iterator[tuple[int, int]]:
    """Split a kernel's work, so that it shows progress and can be interrupted."""
    for start in track(range(0, rows, _ROWS_A_CALL), stage, every=1):
        yield start, min(rows, start + _ROWS_A_CALL)


@kernel
def _add_upwards(
    parents: Ragged, groups: Ragged, weights: Floats, first: int, end: int, walk: Walk, out: Floats
) -> None:
    for group in range(first, end):
        start, stop = groups.offsets[group], groups.offsets[group + 1]
        for member in range(start, stop):
            walk.ancestors[member - start] = groups.values[member]
        for at in range(walk_up(parents, walk, stop - start, len(walk.seen))):
            out[walk.ancestors[at]] += weights[group]


def totals_of_groups(hierarchy: Hierarchy, groups: Ragged, weights: Floats) -> Floats:
    """For each concept, the weight of the groups with a member at or below it, each group once.

    No group may hold a concept twice.
    """
    out, walk = np.zeros(len(hierarchy.depth)), Walk.over(hierarchy.parents)
    for first, end in _parts(len(weights), "Counting descendants"):
        _add_upwards(hierarchy.parents, groups, weights, first, end, walk, out)
    return out


@kernel
def _carry_along_chains(parents: Ragged, order: Ints, weights: Floats) -> None:
    for concept in order[::-1]:
        if parents.offsets[concept + 1] - parents.offsets[concept] == 1:
            weights[parents.values[parents.offsets[concept]]] += weights[concept]


def totals_below(hierarchy: Hierarchy, weights: Floats) -> Floats:
    """For each concept, its weight and its descendants', each once however many routes lead up.

    Weight passes straight to an only parent, so only concepts with several parents need a walk.
    """
    parents, carried = hierarchy.parents, weights.astype(np.float64)
    _carry_along_chains(parents, hierarchy.order, carried)
    counts = np.diff(parents.offsets)
    forks = (counts > 1) & (carried > 0)
    groups = Ragged(offsets_of(counts[forks]), parents.values[np.repeat(forks, counts)])
    return carried + totals_of_groups(hierarchy, groups, carried[forks])


def descendant_counts(hierarchy: Hierarchy) -> Longs:
    """By any route, each once."""
    return totals_below(hierarchy, np.ones(len(hierarchy.depth)))[:-1].astype(np.int64) - 1


@inner
def _sum_along(ancestors: Ints, steps: Ints, values: Floats, powers: Floats) -> float:
    total = 0.0
    for at in range(len(ancestors)):
        total += values[ancestors[at]] * powers[steps[at]]
    return total


@kernel
def _sum_downwards(
    hierarchy: Hierarchy, concepts: Ints, values: Floats, powers: Floats, walk: Walk, out: Floats
) -> None:
    parents, listed = hierarchy.parents, hierarchy.lineages
    for concept in concepts:
        edge = parents.offsets[concept]
        start, end = listed.offsets[concept], listed.offsets[concept + 1]
        if parents.offsets[concept + 1] - edge == 1:
            out[concept] = values[concept] + powers[1] * out[parents.values[edge]]
        elif start < end:
            steps = listed.steps[start:end]
            out[concept] = _sum_along(listed.ancestors[start:end], steps, values, powers)
        else:
            size = walk_from(parents, walk, long(concept))
            out[concept] = _sum_along(walk.ancestors[:size], walk.steps[:size], values, powers)


def powers_of(hierarchy: Hierarchy, decay: float) -> Floats:
    """`decay` to the power of every number of steps that a lineage can have."""
    return np.power(float(decay), np.arange(hierarchy.depth.max() + 1))


def totals_above(hierarchy: Hierarchy, values: Floats, powers: Floats) -> Floats:
    """For each concept, the sum over its lineage of `values[ancestor] * powers[steps]`."""
    out, walk = np.empty(len(values)), Walk.over(hierarchy.parents)
    for first, end in _parts(len(values), "Counting ancestors"):
        _sum_downwards(hierarchy, hierarchy.order[first:end], values, powers, walk, out)
    return out


@kernel
def inherit_best(parents: Ragged, order: Ints, values: Floats, cost: float) -> Floats:
    """In place, each concept's largest value in its lineage, less `cost` for each step."""
    for concept in order:
        best = values[concept]
        for edge in range(parents.offsets[concept], parents.offsets[concept + 1]):
            best = max(best, values[parents.values[edge]] - cost)
        values[concept] = best
    return values


def tops_of(knowledge: Knowledge) -> Bools:
    """The roots that say nothing: the virtual one, and the only one of its ontology or kind.

    WordNet's `entity` is one, as every noun is under it. A taxonomy's top categories are not.
    """

    def find() -> Bools:
        hierarchy = hierarchy_of(knowledge)
        roots = np.flatnonzero((hierarchy.depth == 1) & ~hierarchy.outside)
        layers = knowledge.joined.layers[roots] if isinstance(knowledge, Union) else 0
        kinds = layers * 256 + knowledge.whole.parts_of_speech[roots]
        tops = np.zeros(len(hierarchy.depth), np.bool_)
        tops[roots[np.bincount(kinds)[kinds] == 1]] = tops[-1] = True
        return tops

    return knowledge.once("tops", find)


def related_to(knowledge: Knowledge, concepts: Ints) -> Bools:
    """By concept: whether it is one of these, or shares more than a top with one of them."""
    hierarchy = hierarchy_of(knowledge)
    group = Ragged(np.array([0, len(distinct := np.unique(concepts))]), distinct)
    shared = np.zeros(len(hierarchy.depth))
    _add_upwards(hierarchy.parents, group, np.ones(1), 0, 1, Walk.over(hierarchy.parents), shared)
    shared[tops_of(knowledge)] = 0
    found = inherit_best(hierarchy.parents, hierarchy.order, shared, 0.0)[:-1] > 0
    found[concepts] = True
    return found
