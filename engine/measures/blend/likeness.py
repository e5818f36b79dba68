"""How alike two words are, from 0 to 1, given the evidence on them."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner
from semkin.engine.arrays.tables import Ints
from semkin.engine.measures.blend import kinship
from semkin.engine.measures.blend.contexts import Contexts, with_contexts
from semkin.engine.measures.blend.embeddings import Embeddings
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.words import (
    CODE,
    FUNCTION,
    GUESSED,
    IN_FIGURE,
    NUMERIC,
    ODD,
    PROPER_NAME,
    SUFFIXED,
    TERM,
    THING,
)
from semkin.engine.text.figures.records import are_equal

_PERFECT = kinship.FULL**2
COSINE_STEPS = 1 << 20
_EVEN_BITS, _EVEN_PAIRS, _EVEN_NIBBLES, _BYTES = (
    np.uint64((2**64 - 1) // divisor) for divisor in (3, 5, 17, 255)
)


class BlendTables(NamedTuple):
    stored: RecordArray
    sharpness: tuple[float, float]
    """As in `BlendModel`."""
    contexts: Contexts
    embeddings: Embeddings
    parameters: RecordArray


@inner
def rise(cosine: float, floor: float) -> float:
    """From 0 at the floor, to 1. Rounding must not keep a vector from scoring 1 against itself."""
    return min(1.0, max(0.0, cosine - floor) / (1 - 1e-5 - floor))


@inner
def _with_embeddings(fit: Parameters, alike: float, evidence: Ints, share: float) -> float:
    """Move the likeness of two words' profiles towards that of their embeddings."""
    steps = evidence[kinship.PRETRAINED_ALONE]
    if steps:
        risen = rise(steps / COSINE_STEPS, fit.pretrained_unknown_floor)
        gap = (1 - risen) * (1 - fit.pretrained_unknown_bend * risen)
        return max(alike, fit.pretrained_unknown_likeness * (1 - gap))
    steps = evidence[kinship.PRETRAINED]
    if steps:
        risen = rise(steps / COSINE_STEPS, fit.pretrained_word_floor)
        gap = (1 - risen) * (1 - fit.pretrained_word_bend * risen)
        return alike + share * (1 - gap - alike)
    return alike


@inner
def _by_cosine(cosine: float, sharpness: float, linear: float, half: float) -> float:
    if cosine > 1 - 1e-6:
        return 1.0
    cosine = cosine**sharpness if sharpness > 1 else cosine
    curve = cosine * (1 + half) / (cosine + half)
    return curve + linear * (cosine - curve)


@inner
def set_bits(signed: int) -> int:
    bits = np.uint64(signed)
    bits -= bits >> np.uint64(1) & _EVEN_BITS
    bits = (bits & _EVEN_PAIRS) + (bits >> np.uint64(2) & _EVEN_PAIRS)
    return int(np.int64((bits + (bits >> np.uint64(4)) & _EVEN_NIBBLES) * _BYTES >> np.uint64(56)))


@inner
def letter_overlap(a: Any, b: Any) -> float:
    """Dice's coefficient of the words' letter pairs."""
    shared = total = 0
    for half in range(2):
        shared += set_bits(a.bigrams[half] & b.bigrams[half])
        total += set_bits(a.bigrams[half]) + set_bits(b.bigrams[half])
    return 2 * shared / max(1, total)


@inner
def spelling(fit: Parameters, a: Any, b: Any) -> float:
    rise = letter_overlap(a, b) / fit.spelling_start - 1
    return fit.spelling_likeness * min(1.0, max(0.0, rise)) ** 2


@inner
def _shared_words(fit: Parameters, a: Any, b: Any) -> float:
    """How much of two names is the same words, as in "race car" and "car"."""
    shared = 0
    for mine in range(a.part_count):
        for other in range(b.part_count):
            shared += a.parts[mine] == b.parts[other]
    fewer = min(a.part_count, b.part_count)
    worth = fit.all_words_gain if shared >= fewer else fit.some_words_gain
    return float(worth * 2 * min(shared, fewer) / (a.part_count + b.part_count))


@inner
def is_same(a: Any, b: Any) -> bool:
    if (a.flags ^ b.flags) & FUNCTION:
        return False
    if a.flags & b.flags & IN_FIGURE:
        if (
            a.flags & b.flags & NUMERIC
            and not (a.flags | b.flags) & SUFFIXED
            and a.value == b.value
        ):
            return True
        if are_equal(a, b):
            return True
    return bool(a.lemma == b.lemma or a.letters == b.letters or a.concept == b.concept >= 0)


@inner
def opposition(evidence: Ints) -> float:
    """From 0 to 1, how far two words are opposites.

    "Length" is near both "long" and "short", so it is the opposite of neither.
    """
    agreed = max(evidence[kinship.SYNONYM], evidence[kinship.SAME_POLE])
    opposed = evidence[kinship.OPPOSED] - agreed
    return float(np.sqrt(opposed / _PERFECT)) if opposed > 0 else 0.0


@inner
def likeness(
    tables: BlendTables, a: Any, b: Any, cosine: float, evidence: Ints, is_full: bool
) -> float:
    """Of two words that are not the same, whether or not they are opposites or denied."""
    fit: Parameters = tables.parameters[0]
    either, both = a.flags | b.flags, a.flags & b.flags
    if either & FUNCTION:
        return fit.variant_likeness if both & FUNCTION and a.value == b.value > 0 else 0.0
    if both & NUMERIC:
        if a.value == b.value and not both & SUFFIXED:
            return fit.variant_likeness
        ratio = min(abs(a.value), abs(b.value)) / max(abs(a.value), abs(b.value), 1e-30)
        ratio *= a.value * b.value > 0
        return float(fit.near_number_likeness * ratio**fit.near_number_power)
    if either & GUESSED and a.row == b.row:
        return fit.variant_likeness

    linear = fit.term_linear_share if both & TERM else fit.linear_share
    alike = _by_cosine(cosine, tables.sharpness[int(is_full)], linear, fit.word_half_cosine)
    share = fit.pretrained_word_share if is_full else fit.pretrained_partner_share
    share = fit.pretrained_term_share if both & TERM else share
    alike = _with_embeddings(fit, alike, evidence, share)
    synonym, cognate = evidence[kinship.SYNONYM] / _PERFECT, evidence[kinship.COGNATE] / _PERFECT
    kind_of = max(evidence[kinship.NARROWER], evidence[kinship.BROADER]) / _PERFECT
    apart = 1 - max(synonym, cognate)
    # Iran and Iraq are alike, but a text about one is not about the other.
    if both & PROPER_NAME and not (is_full or both & TERM):
        alike *= 1 - fit.other_name_loss * apart
    elif not (is_full or either & (THING | TERM)):
        alike += fit.predicate_gain * alike * (1 - alike)
    gap = (1 - alike) * (1 - fit.kind_of_gain * kind_of)
    gap *= (1 - fit.synonym_gain * synonym) * (1 - fit.synonym_gain * cognate)
    if both & TERM:
        gap = min(gap, 1 - fit.term_cousin_floor * evidence[kinship.COUSIN] / _PERFECT)
    if a.part_count + b.part_count > 2:
        gap *= 1 - _shared_words(fit, a, b)
    loss = (fit.distinct_loss_alone if is_full or both & TERM else fit.distinct_loss) * apart
    alike = (1 - gap) * (1 - loss * (1 - gap))
    # In a text, a corpus adds nothing to what a wordnet knows of two words.
    if is_full or either & TERM or a.row == 0 or b.row == 0:
        alike = with_contexts(fit, tables.contexts, a, b, alike)
    alike *= fit.variant_likeness if either & GUESSED else 1
    return max(alike, spelling(fit, a, b)) if either & ODD and not either & CODE else alike
