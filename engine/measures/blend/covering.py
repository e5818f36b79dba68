"""How far a word of an item answers a word of a query, in `blend`'s one-way match."""

from typing import Any

from semkin.engine.arrays.kernels import inner
from semkin.engine.arrays.tables import Ints
from semkin.engine.measures.blend.kinship import BROADER, FULL, SYNONYM
from semkin.engine.measures.blend.words import FUNCTION, IS_DENIED, TERM

FLOOR = 0.5
"""Likeness up to this is chance: any long item has such a word, so it counts for nothing."""
RELATIVE_SHARE, RELATIVE_POWER = 0.7, 5
"""An ontology's terms are precise, so a mere relative of one is a poor stand-in for it."""
FUNCTION_SHARE = 0.21
ABSENT_FINDING, ABSENT_WORD = 0.01, 0.3
"""The weight of something denied that the other side does not speak of. "No fever" asks nothing of
a disease, but "does not print" is what a ticket is about."""


@inner
def asked_share(word: Any, relevance: float) -> float:
    """What a word's weight is multiplied by, given the best likeness to it, denied or not."""
    if word.flags & IS_DENIED:
        return (ABSENT_FINDING if word.flags & TERM else ABSENT_WORD) + relevance**2
    return FUNCTION_SHARE if word.flags & FUNCTION else 1.0


@inner
def covering(asked: Any, found: Any, alike: float, evidence: Ints) -> float:
    """From 0 to 1, given the likeness of two words that are not the same."""
    if not asked.flags & found.flags & TERM:
        return max(0.0, alike - FLOOR) / (1 - FLOOR)
    # Whatever has a focal seizure has a seizure.
    if evidence[BROADER] or evidence[SYNONYM] == FULL**2:
        return 1.0
    return RELATIVE_SHARE * alike**RELATIVE_POWER if alike > FLOOR else 0.0
