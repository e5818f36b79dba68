"""How alike two words are, from 0 to 1, given the evidence on them."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner
from semkin.engine.arrays.tables import Ints
from semkin.engine.measures.blend import kinship
from semkin.engine.measures.blend.contexts import Contexts, with_contexts
from semkin.engine.measures.blend.profiles import Records
from semkin.engine.measures.blend.words import (
    CODE,
    FUNCTION,
    GUESSED,
    NUMERIC,
    ODD,
    PROPER_NAME,
    SUFFIXED,
    TERM,
    THING,
)

HALF_COSINE = 0.03
LINEAR_SHARE, TERM_LINEAR_SHARE = 0.27, 0.55
"""Related words have small cosines, so likeness is mostly a curve, half way up at `HALF_COSINE`."""

# The part of the gap to 1 that each kind of evidence closes.
SYNONYM = 0.5
KIND_OF = 0.89
COGNATE = 0.55
SHARED_WORDS, ALL_WORDS_SHARED = 0.6, 0.9

COUSIN = 0.6
"""The least likeness of two terms with a very specific ancestor, which small taxonomies need."""
NOT_THE_SAME, NOT_THE_SAME_ALONE = 0.07, 0.13
"""What the closest words lose if they share neither a sense nor a root: in a text, and alone or as
terms."""
OTHER_NAME, RIVAL = 0.8, 0.27
"""What two names lose in a text, and two words with a close ancestor. Iran and Iraq are alike, as
are cats and dogs, but a text about one is not about the other."""
LOOSENESS = 0.4
"""Verbs and adjectives stand in for each other in a text more freely than nouns do."""
PEER = 0.28
"""The part of the gap to 1 that a close ancestor closes for two words by themselves."""
GUESS = 0.95
UNLIKE_SPELLING, LIKE_SPELLING, SPELLED_ALIKE = 0.35, 0.7, 0.85
"""Between two shares of common letter pairs, an unknown word's likeness rises to the third."""
NEAR_NUMBER, NUMBER_WITH_UNIT = 0.6, 0.9
"""The most that two different numbers score; and "5" with "5mg"."""
SAME_CLASS = 0.95

_PERFECT = kinship.FULL**2
_EVEN_BITS, _EVEN_PAIRS, _EVEN_NIBBLES, _BYTES = (
    np.uint64((2**64 - 1) // divisor) for divisor in (3, 5, 17, 255)
)


class Tables(NamedTuple):
    stored: Records
    sharpness: tuple[float, float]
    """As in `Model`."""
    contexts: Contexts


@inner
def _by_cosine(cosine: float, sharpness: float, linear: float) -> float:
    if cosine > 1 - 1e-6:
        return 1.0
    cosine = cosine**sharpness if sharpness > 1 else cosine
    curve = cosine * (1 + HALF_COSINE) / (cosine + HALF_COSINE)
    return curve + linear * (cosine - curve)


@inner
def _ones(signed: int) -> int:
    bits = np.uint64(signed)
    bits -= bits >> np.uint64(1) & _EVEN_BITS
    bits = (bits & _EVEN_PAIRS) + (bits >> np.uint64(2) & _EVEN_PAIRS)
    return int(np.int64((bits + (bits >> np.uint64(4)) & _EVEN_NIBBLES) * _BYTES >> np.uint64(56)))


@inner
def spelling(a: Any, b: Any) -> float:
    """From Dice's coefficient of the words' letter pairs."""
    shared = total = 0
    for half in range(2):
        shared += _ones(a.bigrams[half] & b.bigrams[half])
        total += _ones(a.bigrams[half]) + _ones(b.bigrams[half])
    rise = (2 * shared / max(1, total) - UNLIKE_SPELLING) / (LIKE_SPELLING - UNLIKE_SPELLING)
    return SPELLED_ALIKE * min(1.0, max(0.0, rise)) ** 2


@inner
def _shared_words(a: Any, b: Any) -> float:
    """How much of two names is the same words, as in "race car" and "car"."""
    shared = 0
    for mine in range(a.part_count):
        for other in range(b.part_count):
            shared += a.parts[mine] == b.parts[other]
    fewer = min(a.part_count, b.part_count)
    worth = ALL_WORDS_SHARED if shared >= fewer else SHARED_WORDS
    return float(worth * 2 * min(shared, fewer) / (a.part_count + b.part_count))


@inner
def is_same(a: Any, b: Any) -> bool:
    if (a.flags ^ b.flags) & FUNCTION:
        return False
    if a.flags & b.flags & (NUMERIC | SUFFIXED) == NUMERIC and a.value == b.value:
        return True
    return bool(a.lemma == b.lemma or a.letters == b.letters or a.concept == b.concept >= 0)


@inner
def opposition(evidence: Ints) -> float:
    """From 0 to 1, how far two words are opposites.

    "Length" is near both "long" and "short", so it is the opposite of neither.
    """
    agreed = max(evidence[kinship.SYNONYM], evidence[kinship.SAME_POLE])
    return float(np.sqrt(max(0, evidence[kinship.OPPOSED] - agreed) / _PERFECT))


@inner
def likeness(tables: Tables, a: Any, b: Any, cosine: float, evidence: Ints, is_full: bool) -> float:
    """Of two words that are not the same, whether or not they are opposites or denied."""
    either, both = a.flags | b.flags, a.flags & b.flags
    if either & FUNCTION:
        return SAME_CLASS if both & FUNCTION and a.value == b.value > 0 else 0.0
    if both & NUMERIC:
        if a.value == b.value and not both & SUFFIXED:
            return NUMBER_WITH_UNIT
        ratio = min(abs(a.value), abs(b.value)) / max(abs(a.value), abs(b.value), 1e-30)
        return NEAR_NUMBER * ratio**4 if a.value * b.value > 0 else 0.0
    if either & GUESSED and a.row == b.row:
        return GUESS

    linear = TERM_LINEAR_SHARE if both & TERM else LINEAR_SHARE
    alike = _by_cosine(cosine, tables.sharpness[int(is_full)], linear)
    synonym, cognate = evidence[kinship.SYNONYM] / _PERFECT, evidence[kinship.COGNATE] / _PERFECT
    kind_of = max(evidence[kinship.NARROWER], evidence[kinship.BROADER]) / _PERFECT
    apart = 1 - max(synonym, cognate)
    cousin = evidence[kinship.COUSIN] / _PERFECT
    if is_full:
        alike += PEER * cousin**3 * (1 - alike)
    elif both & THING and not both & TERM:
        alike *= 1 - (OTHER_NAME if both & PROPER_NAME else RIVAL * cousin**2) * apart
    elif not either & (THING | TERM):
        alike += LOOSENESS * alike * (1 - alike)
    gap = (1 - alike) * (1 - SYNONYM * synonym) * (1 - KIND_OF * kind_of) * (1 - COGNATE * cognate)
    if both & TERM:
        gap = min(gap, 1 - COUSIN * cousin)
    if a.part_count + b.part_count > 2:
        gap *= 1 - _shared_words(a, b)
    loss = (NOT_THE_SAME_ALONE if is_full or both & TERM else NOT_THE_SAME) * apart
    alike = (1 - gap) * (1 - loss * (1 - gap))
    # In a text, a corpus adds nothing to what a wordnet knows of two words.
    if is_full or either & TERM or a.row == 0 or b.row == 0:
        alike = with_contexts(tables.contexts, a, b, alike)
    alike *= GUESS if either & GUESSED else 1
    return max(alike, spelling(a, b)) if either & ODD and not either & CODE else alike
