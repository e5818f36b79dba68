"""A classic measure between concepts: its tables, one concept against all, and who joins two."""

import math
from functools import partial
from threading import local
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.tables import Floats, Ints
from semkin.engine.knowledge.hierarchy import (
    hierarchy_of,
    inherit_best,
    lineages_of,
    powers_of,
    totals_above,
)
from semkin.engine.knowledge.information import by_concept, information_content
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures.classic.formulas import (
    LCH,
    LEVEL,
    LI,
    PATH,
    RESNIK,
    SIMGIC,
    WANG,
    WUP,
    ZHOU,
    Formula,
    Marks,
    keep_best,
    score_concepts,
)
from semkin.engine.scoring.measure import Settings

WANG_WEIGHT = 0.8

_UNUSED = np.empty(0)


def uses_information(kind: int) -> bool:
    return kind <= ZHOU or kind == SIMGIC


class ConceptMeasure:
    def __init__(self, kind: int, resources: Resources, settings: Settings) -> None:
        self.knowledge = resources.ontology
        self.hierarchy = hierarchy_of(self.knowledge)
        self.virtual_root = len(self.hierarchy.depth) - 1
        self.formula = self._formula(kind, resources, settings)
        self.ceiling = 1.0
        """The highest score there can be."""
        if kind in (RESNIK, LCH):
            top = self.formula.worth.max() if kind == RESNIK else math.log(self.formula.span)
            self.ceiling = float(top)
        self._threads = self.knowledge.once("classic marks", local)

    def _formula(self, kind: int, resources: Resources, settings: Settings) -> Formula:
        hierarchy = self.hierarchy
        worth = powers = totals = _UNUSED
        if kind == WANG:
            worth = np.append(np.ones(self.virtual_root), 0)
            powers = powers_of(hierarchy, float(settings["weight"]))
            add_up = partial(totals_above, hierarchy, worth, powers)
            # A table kept for every weight that is ever tried would fill the disk.
            is_usual = settings["weight"] == WANG_WEIGHT
            totals = by_concept(self.knowledge, "wang", add_up) if is_usual else add_up()
        elif uses_information(kind):
            owner, recipe, worth = information_content(resources, str(settings["ic"]))
            totals = worth = worth / (worth.max() or 1) if kind == ZHOU else worth
            if kind == SIMGIC:
                powers = powers_of(hierarchy, 1)
                add_up = partial(totals_above, hierarchy, worth, powers)
                totals = by_concept(owner, f"totals of {recipe}", add_up)
        depth = int(hierarchy.depth.max())
        span = 2 * depth if kind == LCH else 2 * (depth + (not hierarchy.outside[-1])) - 1
        alpha = float(settings.get("alpha", settings.get("weight", 0)))
        beta = float(settings.get("beta", 0))
        return Formula(kind, alpha, beta, float(span), worth, powers, totals)

    @property
    def marks(self) -> Marks:
        """This thread's room to work in."""
        if not hasattr(self._threads, "marks"):
            self._threads.marks = Marks.over(self.hierarchy)
        marks: Marks = self._threads.marks
        return marks

    def lineage(self, concept: int) -> tuple[Ints, Ints]:
        """A concept and its ancestors, nearest first, and the steps up to each."""
        parents, walk = self.hierarchy.parents, self.marks.walk
        return lineages_of(parents, np.array([concept], np.int32), len(walk.seen), walk)[1:]

    def score(self, xs: Ints, ys: Ints) -> Floats:
        """One score for each pair of concepts."""
        return score_concepts(self.hierarchy, self.formula, self.marks, xs, ys)

    def against_all(self, senses: Ints) -> Floats:
        """Each concept's best score against any of these, in one pass down the graph a sense."""
        scores = np.zeros(self.virtual_root)
        for concept in senses.tolist():
            facts = self._shared_with_all(concept)
            keep_best(self.formula, self.hierarchy.outside, concept, *facts, scores)
        return scores

    def _shared_with_all(self, concept: int) -> tuple[Floats, Floats, Floats]:
        hierarchy, formula, kind = self.hierarchy, self.formula, self.formula.kind
        ancestors, steps = self.lineage(concept)
        shared = route = deepest = np.zeros(len(hierarchy.depth))
        if kind <= ZHOU:
            shared = self._inherited(ancestors, formula.worth[ancestors], 0)
        if ZHOU <= kind <= LI:
            route = -self._inherited(ancestors, -steps, 1)
        if kind in (LI, WUP):
            deepest = self._inherited(
                ancestors, hierarchy.depth[ancestors] * 1.0 * LEVEL - steps, 1
            )
        if kind >= WANG:
            values = np.zeros(len(shared))
            values[ancestors] = formula.worth[ancestors]
            shared = totals_above(hierarchy, values, formula.powers)
            values[ancestors] *= formula.powers[steps]
            shared += totals_above(hierarchy, values, np.ones(len(formula.powers)))
        return shared, route, deepest

    def _inherited(self, ancestors: Ints, values: Floats | Ints, cost: float) -> Floats:
        spread = np.full(len(self.hierarchy.depth), -float(LEVEL))
        spread[ancestors] = values
        return inherit_best(self.hierarchy.parents, self.hierarchy.order, spread, float(cost))

    def joint(self, x: int, y: int) -> tuple[int, int, int] | None:
        """The common ancestor that the measure goes by, and the steps up to it from each."""
        (lefts, ups), (rights, downs) = self.lineage(x), self.lineage(y)
        common, left, right = np.intersect1d(lefts, rights, True, return_indices=True)
        if not len(common):
            return None
        kind, steps = self.formula.kind, ups[left] + downs[right]
        ranks: list[NDArray[Any]] = [steps, -self.hierarchy.depth[common]]
        if kind in (PATH, LCH):
            ranks.reverse()
        if uses_information(kind):
            ranks.append(-self.formula.worth[common])
        best = np.lexsort(ranks)[0]
        return int(common[best]), int(ups[left[best]]), int(downs[right[best]])
