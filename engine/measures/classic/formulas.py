"""How alike two concepts are, from what their lineages share."""

import math
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, long
from semkin.engine.arrays.tables import Bools, Floats, Ints, Longs
from semkin.engine.knowledge.hierarchy import Hierarchy, Walk, walk_from

RESNIK, LIN, JCN, ZHOU, PATH, LCH, LI, WUP, WANG, SIMGIC = range(10)
"""In this order, so that those which need the same facts are neighbours."""

LEVEL = 1 << 26
"""More steps than any route has, so `depth * LEVEL - steps` ranks by depth and then by steps."""


class Formula(NamedTuple):
    kind: int
    alpha: float
    beta: float
    """The measure's own settings."""
    span: float
    """The concepts on the longest route that there could be."""
    worth: Floats
    """What sharing an ancestor is worth: its information content, or 1 for Wang."""
    powers: Floats
    totals: Floats
    """Each concept's own IC or, for Wang and simGIC, its lineage's `worth * powers[steps]`."""


class Marks(NamedTuple):
    """One concept's lineage, spread out for look-up. A thread needs its own."""

    steps: Longs
    """`base[0]` plus the steps up to each ancestor. Older marks are below that base."""
    base: Longs
    walk: Walk

    @classmethod
    def over(cls, hierarchy: Hierarchy) -> "Marks":
        steps = np.zeros(len(hierarchy.depth), np.int64)
        return cls(steps, np.zeros(1, np.int64), Walk.over(hierarchy.parents))


@inner
def _apply(
    formula: Formula, is_same: bool, own: float, shared: float, route: int, deepest: int
) -> float:
    """The score of two concepts that have a common ancestor.

    `own` is the sum of their totals. `shared` is the largest IC among those ancestors or, for Wang
    and simGIC, their sum from both sides. `route` is the fewest steps from one to the other, and
    `deepest` the best `depth * LEVEL - steps`.
    """
    kind = formula.kind
    if kind == RESNIK:
        return shared
    if kind == LCH:
        return max(0.0, math.log(formula.span / (route + 1)))
    if is_same:
        return 1.0
    if kind == LIN:
        return 2 * shared / own if shared else 0.0
    if kind == JCN:
        return 1 / (1 + (own - 2 * shared))
    if kind == ZHOU:
        apart = math.log(route + 1) / math.log(formula.span)
        return max(0.0, 1 - formula.alpha * apart - (1 - formula.alpha) * (own / 2 - shared))
    if kind == PATH:
        return 1 / (route + 1)
    if kind <= WUP:
        # The virtual root has depth 1 where it is all that joins the two.
        depth, steps = max(1, -(-deepest // LEVEL)), -deepest % LEVEL
        if kind == LI:
            return math.exp(-formula.alpha * route) * math.tanh(formula.beta * depth)
        return 2 * depth / (steps + 2 * depth)
    return min(1.0, shared / (own if kind == WANG else 2 * own - shared)) if shared else 0.0


@inner
def _own(formula: Formula, x: int, y: int) -> float:
    totals = formula.totals
    return float(totals[np.uint64(x)] + totals[np.uint64(y)]) if len(totals) else 0.0


@inner
def fill_bounds(formula: Formula, depth: Ints, lineage: Walk, length: int, out: Floats) -> None:
    """For each i, the most that a concept can score if it shares only the lineage from i on.

    That would be a concept with nothing of its own, at no distance from any of those ancestors.
    """
    kind, x = formula.kind, lineage.ancestors[0]
    total, shared, theirs, lowest = _own(formula, x, x) / 2, 0.0, 0.0, 0
    for at in range(length - 1, -1, -1):
        ancestor, steps = lineage.ancestors[at], long(lineage.steps[at])
        lowest = max(lowest, depth[ancestor])
        if kind <= ZHOU:
            theirs = shared = max(shared, formula.worth[ancestor])
        elif kind >= WANG:
            theirs += formula.worth[ancestor]
            shared += formula.worth[ancestor] * (formula.powers[steps] + 1)
        out[at] = _apply(formula, at == 0, total + theirs, shared, steps, lowest * LEVEL - steps)


@inner
def _set_marks(marks: Marks, ancestors: Ints, steps: Ints, start: int, end: int) -> None:
    marks.base[0] += LEVEL
    base = marks.base[0]
    # Unsigned indices spare Numba's check for negative ones, which would be half of the work.
    for at in range(np.uint64(start), np.uint64(end)):
        marks.steps[np.uint32(ancestors[at])] = base + steps[at]


@inner
def mark(hierarchy: Hierarchy, marks: Marks, concept: int) -> None:
    listed, walk = hierarchy.lineages, marks.walk
    start, end = listed.offsets[np.uint64(concept)], listed.offsets[np.uint64(concept + 1)]
    if start < end:
        _set_marks(marks, listed.ancestors, listed.steps, start, end)
    else:
        end = walk_from(hierarchy.parents, walk, concept)
        _set_marks(marks, walk.ancestors, walk.steps, long(0), end)


@inner
def _meet(
    formula: Formula, depth: Ints, marks: Marks, ancestors: Ints, steps: Ints, start: int, end: int
) -> tuple[float, int, int]:
    """What a lineage shares with the marked one, as `_apply` takes it."""
    kind, worth, base = formula.kind, formula.worth, marks.base[0]
    shared, route, deepest = 0.0, LEVEL, -LEVEL
    if kind <= ZHOU:
        for at in range(np.uint64(start), np.uint64(end)):
            ancestor = np.uint32(ancestors[at])
            if marks.steps[ancestor] >= base and worth[ancestor] > shared:
                shared = worth[ancestor]
    if kind >= ZHOU:
        for at in range(np.uint64(start), np.uint64(end)):
            ancestor = np.uint32(ancestors[at])
            up, down = marks.steps[ancestor] - base, steps[at]
            if up >= 0 and kind >= WANG:
                shared += worth[ancestor] * (formula.powers[up] + formula.powers[down])
            elif up >= 0:
                route = min(route, up + down)
                deepest = max(deepest, depth[ancestor] * LEVEL - up - down)
    return shared, route, deepest


@inner
def against_marked(hierarchy: Hierarchy, formula: Formula, marks: Marks, x: int, y: int) -> float:
    """The score of x, which is marked, and y."""
    if x != y and (hierarchy.outside[x] or hierarchy.outside[y]):
        return 0.0
    listed, walk, depth = hierarchy.lineages, marks.walk, hierarchy.depth
    start, end = listed.offsets[np.uint64(y)], listed.offsets[np.uint64(y + 1)]
    if start < end:
        met = _meet(formula, depth, marks, listed.ancestors, listed.steps, start, end)
    else:
        end = walk_from(hierarchy.parents, walk, y)
        met = _meet(formula, depth, marks, walk.ancestors, walk.steps, long(0), end)
    shared, route, deepest = met
    return _apply(formula, x == y, _own(formula, x, y), shared, route, deepest)


@kernel
def score_concepts(
    hierarchy: Hierarchy, formula: Formula, marks: Marks, xs: Ints, ys: Ints
) -> Floats:
    scores = np.empty(len(xs))
    for pair in range(len(xs)):
        x, y = long(np.uint32(xs[pair])), long(np.uint32(ys[pair]))
        if pair == 0 or x != xs[pair - 1]:
            mark(hierarchy, marks, x)
        scores[pair] = against_marked(hierarchy, formula, marks, x, y)
    return scores


@kernel
def keep_best(
    formula: Formula, outside: Bools, x: int, shared: Floats, route: Floats, deepest: Floats,
    out: Floats,
) -> None:  # fmt: skip
    """Raise each concept's entry in `out` to its score against x, given what they share."""
    for y in range(len(out)):
        if y == x or not (outside[x] or outside[y]):
            own = _own(formula, x, y)
            score = _apply(formula, x == y, own, shared[y], int(route[y]), int(deepest[y]))
            out[y] = max(out[y], score)
