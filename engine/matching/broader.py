"""Where no one concept is likely enough, an ancestor that the likely ones share may be."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Floats, Ints, offsets_of
from semkin.engine.knowledge.browsing import lineage_of
from semkin.engine.matching.confidence import log_odds
from semkin.engine.matching.targets import ConceptTarget

_LEAST_SHARE = 0.5
_LEAST_TOTAL = 1 / 3
"""With less confidence in all, a row has no likely concepts, and what they share is chance."""


class Ancestors(NamedTuple):
    """Those that hold most of some rows' confidence. A row's lowest is first."""

    rows: Ints
    concepts: Ints
    signs: Floats
    """What tells whether the right concept lies under it."""


def shared_ancestors(
    target: ConceptTarget, answers: Ints, confidences: Floats, rows: Ints
) -> Ancestors:
    """Each is the lowest that joins its candidates. The target's own top says nothing."""
    ontology, allowed, lineages = target.ontology, target.allowed, dict[int, list[int]]()
    top = _sole_top(target)
    found: list[tuple[int, int, float, float]] = []
    for row in rows[confidences[rows].sum(axis=1) >= _LEAST_TOTAL].tolist():
        total, under = confidences[row].sum(), defaultdict[int, list[float]](list)
        for concept, own in zip(answers[row].tolist(), confidences[row].tolist(), strict=True):
            if own > 0:
                if concept not in lineages:
                    above = lineage_of(target.ranker.knowledge, concept).tolist()
                    lineages[concept] = [c for c in above if c < len(allowed) and allowed[c]]
                for ancestor in lineages[concept]:
                    under[ancestor].append(own / total)
        joining: dict[float, int] = {}
        for ancestor in sorted(under, key=lambda concept: -ontology.depth[concept]):
            if len(shares := under[ancestor]) > 1 and ancestor != top:
                joining.setdefault(sum(shares), ancestor)
        found += [(row, c, share, total) for share, c in joining.items() if share > _LEAST_SHARE]
    table = np.array(found).reshape(-1, 4)
    signs = np.column_stack(
        [np.ones(len(table)), log_odds(table[:, 2], 0.01), log_odds(table[:, 3])]
    )
    return Ancestors(table[:, 0].astype(np.int32), table[:, 1].astype(np.int32), signs)


def _sole_top(target: ConceptTarget) -> int | None:
    parents, allowed = target.ontology.parents, target.allowed
    is_inside = np.append(allowed, np.zeros(len(target.ontology) - len(allowed), bool))
    inner = np.diff(offsets_of(is_inside[parents.values])[parents.offsets])
    tops = np.flatnonzero(is_inside & (inner == 0))
    return int(tops[0]) if len(tops) == 1 else None
