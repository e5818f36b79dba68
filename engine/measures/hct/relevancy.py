"""Liu and Wang's concept vectors, as runs of equal entries along the concept tree's pre-order.

A concept's descendants are one run, so a vector with thousands of entries is a few dozen runs.
"""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.tables import Bools, Floats, Ints, Longs
from semkin.engine.data.ontology import NO_CONCEPT, OUTSIDE_TREE, Tree
from semkin.engine.text.mentions import Mentions
from semkin.engine.text.tokens import STOP_WORD

VIRTUAL_ROOT = NO_CONCEPT
FIRST_LEAF = 1 << 60
"""A word outside the tree may be a leaf of its own, numbered from here by its key."""
DROPPED = -2


class ConceptVectors(NamedTuple):
    """Vector i has runs `offsets[i]` to `offsets[i + 1]`, in order and without overlap."""

    offsets: Longs
    firsts: Longs
    lasts: Longs
    direct: Bools


class Weights(NamedTuple):
    related: float
    descendants: bool
    virtual_root: float
    """Its squared weight, or 0 where the tree has one root."""
    by_height: Floats
    """A concept's squared weight."""
    cumulative: Floats
    """Prefix sums of squared weights. Empty where those are all 1, or runs are single concepts."""


@inner
def _leaf(key: int) -> int:
    return FIRST_LEAF | key & (FIRST_LEAF - 1)


@inner
def _commonest_in_tree(mentions: Mentions, mention: int) -> int:
    for row in range(mentions.senses[mention], mentions.senses[mention + 1]):
        if not mentions.traits[row] & OUTSIDE_TREE:
            return int(mentions.concepts[row])
    return DROPPED


@kernel
def direct_concepts(mentions: Mentions, offsets: Longs, leaves: bool) -> Longs:
    """Each mention's concept, own leaf, or `DROPPED`.

    An input with nothing in the tree keeps its words as leaves, so that it still equals itself.
    """
    direct = np.empty(len(mentions.keys), np.int64)
    for index in range(len(offsets) - 1):
        own = range(offsets[index], offsets[index + 1])
        in_tree = content = False
        for mention in own:
            is_content = not mentions.flags[mention] & STOP_WORD
            direct[mention] = _commonest_in_tree(mentions, mention) if is_content else DROPPED
            in_tree |= direct[mention] != DROPPED
            content |= is_content
        if leaves or not in_tree:
            for mention in own:
                is_kept = not (content and mentions.flags[mention] & STOP_WORD)
                if direct[mention] == DROPPED and is_kept:
                    direct[mention] = _leaf(mentions.keys[mention])
    return direct


@inner
def _shell_sort(values: Longs, start: int, end: int) -> None:
    gap = 1
    while gap < (end - start) // 3:
        gap = 3 * gap + 1
    while gap:
        for at in range(start + gap, end):
            value, place = values[at], at
            while place - gap >= start and values[place - gap] > value:
                values[place] = values[place - gap]
                place -= gap
            values[place] = value
        gap //= 3


@inner
def _put(out: ConceptVectors, size: int, first: int, last: int, direct: bool) -> int:
    out.firsts[size], out.lasts[size], out.direct[size] = first, last, direct
    return size + (first <= last)


@inner
def _expand(
    concepts: Longs,
    start: int,
    end: int,
    tree: Tree,
    weights: Weights,
    out: ConceptVectors,
    size: int,
) -> int:
    """Append the runs for one input's sorted direct concepts, and return the new size."""
    previous = covered = VIRTUAL_ROOT
    for at in range(start, end):
        concept = concepts[at]
        if concept <= previous:
            continue
        if previous == VIRTUAL_ROOT and concept < FIRST_LEAF and weights.virtual_root > 0:
            size = _put(out, size, previous, previous, concept < 0)
        size = _put(out, size, previous + 1, min(covered, concept - 1), concept < 0)
        if covered < concept < FIRST_LEAF:
            # In pre-order, the ancestors up to `previous` are its ancestors too, and already in.
            ancestor, count = tree.parent[concept], 0
            while ancestor > previous:
                ancestor, count = tree.parent[ancestor], count + 1
            ancestor = concept
            for place in range(size + count - 1, size - 1, -1):
                ancestor = tree.parent[ancestor]
                _put(out, place, ancestor, ancestor, concept < 0)
            size += count
            covered = tree.last[concept] if weights.descendants else concept
        size = _put(out, size, concept, concept, concept >= 0)
        previous = concept
    return _put(out, size, previous + 1, covered, previous < VIRTUAL_ROOT)


@kernel
def concept_vectors(direct: Longs, offsets: Longs, tree: Tree, weights: Weights) -> ConceptVectors:
    """Each input's vector: its direct concepts, and their ancestors and descendants."""
    concepts = np.empty(len(direct), np.int64)
    room = 2 * len(offsets)
    for mention, concept in enumerate(direct):
        concepts[mention] = concept
        room += 2 * (concept >= 0)
        while 0 <= concept < FIRST_LEAF:
            concept, room = tree.parent[concept], room + 1
    out = ConceptVectors(
        np.empty(len(offsets), np.int64),
        np.empty(room, np.int64),
        np.empty(room, np.int64),
        np.empty(room, np.bool_),
    )
    out.offsets[0] = 0
    for index in range(len(offsets) - 1):
        start, end = offsets[index], offsets[index + 1]
        _shell_sort(concepts, start, end)
        out.offsets[index + 1] = _expand(
            concepts, start, end, tree, weights, out, out.offsets[index]
        )
    return out


@inner
def _mass(first: int, last: int, height: Ints, weights: Weights) -> float:
    """The sum of squared weights over a run."""
    if first == VIRTUAL_ROOT:
        return weights.virtual_root
    if first >= FIRST_LEAF:
        return 1.0
    if first == last:
        return float(weights.by_height[height[first]])
    if len(weights.cumulative):
        return float(weights.cumulative[last + 1] - weights.cumulative[first])
    return last - first + 1.0


@inner
def _dot(
    a: ConceptVectors,
    i: int,
    b: ConceptVectors,
    j: int,
    height: Ints,
    weights: Weights,
    parts: Floats,
) -> float:
    """Merge two vectors' runs. `parts`, unless empty, gets each of a's runs' share."""
    total = 0.0
    x, y = a.offsets[i], b.offsets[j]
    while x < a.offsets[i + 1] and y < b.offsets[j + 1]:
        first, last = max(a.firsts[x], b.firsts[y]), min(a.lasts[x], b.lasts[y])
        if first <= last:
            entries = (1 if a.direct[x] else weights.related) * (
                1 if b.direct[y] else weights.related
            )
            part = entries * _mass(first, last, height, weights)
            total += part
            if len(parts):
                parts[x] += part
        x, y = x + (a.lasts[x] == last), y + (b.lasts[y] == last)
    return total


@kernel
def cosines(
    a: ConceptVectors,
    b: ConceptVectors,
    left: Longs,
    right: Longs,
    height: Ints,
    weights: Weights,
    parts: Floats,
) -> Floats:
    scores = np.empty(len(left), np.float64)
    nowhere = parts[:0]
    for pair in range(len(left)):
        i, j = left[pair], right[pair]
        dot = _dot(a, i, b, j, height, weights, parts)
        norms = _dot(a, i, a, i, height, weights, nowhere) if dot else 1.0
        norms *= _dot(b, j, b, j, height, weights, nowhere) if dot else 1.0
        scores[pair] = min(1.0, dot / norms**0.5) if norms else 0.0
    return scores
