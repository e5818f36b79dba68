"""How far a word of an item answers a word of a query, in `blend`'s one-way match."""

from typing import Any

from semkin.engine.blend.kinship import BROADER, FULL, SYNONYM
from semkin.engine.blend.words import TERM
from semkin.engine.kernels import inner
from semkin.engine.tables import Ints

FLOOR = 0.3
"""Likeness up to this is chance: any long item has such a word, so it counts for nothing."""
RELATIVE_SHARE, RELATIVE_POWER = 0.7, 5
"""An ontology's terms are precise, so a mere relative of one is a poor stand-in for it."""


@inner
def covering(asked: Any, found: Any, alike: float, evidence: Ints) -> float:
    """From 0 to 1, given the likeness of two words that are not the same."""
    if not asked.flags & found.flags & TERM:
        return max(0.0, alike - FLOOR) / (1 - FLOOR)
    # Whatever has a focal seizure has a seizure.
    if evidence[BROADER] or evidence[SYNONYM] == FULL**2:
        return 1.0
    return RELATIVE_SHARE * alike**RELATIVE_POWER if alike > FLOOR else 0.0
