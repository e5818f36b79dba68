"""Each word's best partner in a long text, without scoring every pair of words.

From each sense, the search climbs one ancestor at a time and scores the other text's senses below
it. It stops when nothing that is reached from higher up could beat the best so far, so it is exact.
"""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, long
from semkin.engine.arrays.tables import Bools, Floats, Ints, Longs, Ragged
from semkin.engine.knowledge.hierarchy import Hierarchy, Walk, walk_from, walk_up
from semkin.engine.measures.classic.formulas import (
    Formula,
    Marks,
    against_marked,
    fill_bounds,
    mark,
)
from semkin.engine.measures.classic.words import ClassicModel
from semkin.engine.text.content_words import ContentWords

_NO_WORD = -1


class _Targets(NamedTuple):
    """The other text's senses."""

    words: Ints
    """By concept: a word that has it as a sense, or `_NO_WORD`."""
    children: Ragged
    """Only the edges that lead down to one of them."""


class _Frontier(NamedTuple):
    up: Walk
    down: Walk
    bounds: Floats


def best_partners(
    model: ClassicModel,
    marks: Marks,
    lefts: ContentWords,
    left: Longs,
    rights: ContentWords,
    right: Longs,
) -> tuple[Floats, Longs]:
    """For each of the words `left`, its best score against the words `right`, and that word."""
    hierarchy, parents = model.hierarchy, model.hierarchy.parents
    room = _Frontier(Walk.over(parents), Walk.over(parents), np.empty(len(parents.offsets)))
    best, partners = np.zeros(len(left)), np.full(len(left), right[0])
    for denied in (False, True):
        places = np.flatnonzero(lefts.denied[left] == denied)
        others = right[rights.denied[right] == denied]
        if len(places) and len(others):
            targets = _targets(parents, rights.senses_of(others), others, room.up)
            senses = lefts.senses_of(left[places])
            _search(hierarchy, model.formula, marks, targets, room, senses, places, best, partners)
    unknown = np.flatnonzero(lefts.starts[left] == lefts.ends[left])
    _, here, there = np.intersect1d(
        lefts.keys[left[unknown]], rights.keys[right], return_indices=True
    )
    best[unknown[here]], partners[unknown[here]] = model.ceiling, right[there]
    return best, partners


@kernel
def _with_ancestors(parents: Ragged, walk: Walk, starts: int) -> int:
    return walk_up(parents, walk, starts, len(walk.seen))


def _targets(parents: Ragged, senses: Ragged, words: Longs, walk: Walk) -> _Targets:
    size = len(parents.offsets) - 1
    distinct, firsts = np.unique(senses.values, return_index=True)
    holders = np.full(size, _NO_WORD, np.int32)
    holders[distinct] = np.repeat(words, np.diff(senses.offsets))[firsts]
    walk.ancestors[: len(distinct)] = distinct
    above = walk.ancestors[: _with_ancestors(parents, walk, len(distinct))]
    edges = parents.take(above)
    children = np.repeat(above, np.diff(edges.offsets))
    return _Targets(holders, Ragged.from_pairs(edges.values, children, size))


@inner
def _enqueue(queue: Ints, seen: Bools, size: int, concept: int) -> int:
    if seen[concept]:
        return size
    queue[size], seen[concept] = concept, True
    return size + 1


@inner
def _improve(
    hierarchy: Hierarchy, formula: Formula, marks: Marks, targets: _Targets, room: _Frontier,
    x: int,
    best: float, partner: int,
) -> tuple[float, int]:  # fmt: skip
    """The best score and partner, once the sense x has been tried."""
    (queue, _, seen), children = room.down, targets.children
    length = walk_from(hierarchy.parents, room.up, x)
    fill_bounds(formula, hierarchy.depth, room.up, length, room.bounds)
    mark(hierarchy, marks, x)
    at = size = 0
    for step in range(length):
        size = _enqueue(queue, seen, size, room.up.ancestors[step])
        while at < size and best < room.bounds[step]:
            y, at = long(queue[at]), at + 1
            if targets.words[y] != _NO_WORD:
                score = against_marked(hierarchy, formula, marks, x, y)
                if score > best:
                    best, partner = score, targets.words[y]
            for edge in range(children.offsets[y], children.offsets[y + 1]):
                size = _enqueue(queue, seen, size, children.values[edge])
    for at in range(size):
        seen[queue[at]] = False
    return best, partner


@kernel
def _search(
    hierarchy: Hierarchy, formula: Formula, marks: Marks, targets: _Targets, room: _Frontier,
    senses: Ragged, places: Longs, best: Floats, partners: Longs,
) -> None:  # fmt: skip
    for word, place in enumerate(places):
        for row in range(senses.offsets[word], senses.offsets[word + 1]):
            x = long(senses.values[row])
            best[place], partners[place] = _improve(
                hierarchy, formula, marks, targets, room, x, best[place], partners[place]
            )
