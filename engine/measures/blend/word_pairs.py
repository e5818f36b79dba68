"""How well two words match, given denial."""

from typing import Any

from semkin.engine.arrays.kernels import inner
from semkin.engine.arrays.tables import Ints
from semkin.engine.measures.blend.likeness import BlendTables, is_same, likeness, opposition
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.words import FUNCTION, IS_DENIED, NUMERIC, TERM


@inner
def is_contrary(a: Any, b: Any) -> bool:
    """One is denied and the other is stated."""
    return bool((a.flags ^ b.flags) & IS_DENIED)


@inner
def asked_share(fit: Parameters, word: Any, relevance: float) -> float:
    """What a query word's weight is multiplied by, given the best likeness to it, denied or not."""
    if word.flags & IS_DENIED:
        absent = fit.absent_term_weight if word.flags & TERM else fit.absent_word_weight
        return absent + relevance**2
    return 1.0


@inner
def match_words(
    tables: BlendTables, a: Any, b: Any, cosine: float, evidence: Ints, is_full: bool
) -> tuple[float, float, float]:
    """Their likeness, how far they are opposites, and how far one denies the other."""
    fit, alike, opposed = tables.parameters[0], 1.0, 0.0
    if not is_same(a, b):
        alike = likeness(tables, a, b, cosine, evidence, is_full)
        if alike < 1e-9:
            return 0.0, 0.0, 0.0
        opposed = 0.0 if (a.flags | b.flags) & (FUNCTION | NUMERIC) else opposition(evidence)
    if not is_contrary(a, b):
        return alike, opposed, 0.0
    # "Not big" is near to "small". But between two opposite findings lies the normal.
    opposed = 0.0 if a.flags & b.flags & TERM else opposed
    return max(alike, fit.denied_opposite_likeness * opposed), 0.0, 1 - opposed
