"""One differing fact keeps two short texts from being "the same", however alike their words are."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, monomorphic_kernel
from semkin.engine.arrays.tables import Floats, Ints, Longs
from semkin.engine.measures.blend.alignment import WordLists, survey
from semkin.engine.measures.blend.likeness import is_same
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.poles import DAY_AXES, FROM, PARTICLE_AXES, SIGN_AXES, TO
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.words import (
    DENIALS,
    FUNCTION,
    IN_FIGURE,
    IS_DENIED,
    PARTICLE,
    STATES_FIGURE,
    UNORDERED,
)
from semkin.engine.text.figures import DATE, LABEL, PLAIN, RELEASE, TIME, agree, are_equal
from semkin.engine.text.units import AT_MOST, SYMBOLIC

FACTS = ("code", "quantity", "date", "sign", "direction", "particle", "denial")
_CODE, _QUANTITY, _DATE, _SIGN, _DIRECTION, _PARTICLE, _DENIAL = range(len(FACTS))
_KINDS = len(FACTS)
NO_WORD = -1
_MOST_WORDS = 320
"""More than this make a document, even if they are all function words."""


class Differences(NamedTuple):
    factors: Floats
    """By pair: what its score is multiplied by."""
    places: Ints
    """By pair, kind of fact and side: the place in its text of a word that differs, or `NO_WORD`.

    Two long texts have none, as one fact is little of either.
    """


@inner
def _note(places: Ints, fact: int, side: int, own: int, other: int) -> None:
    if places[fact, 0] == places[fact, 1] == NO_WORD:
        places[fact, side], places[fact, 1 - side] = own, other


@inner
def _answers(a: Any, b: Any) -> bool:
    """Whether a word of one text says what a figure of the other does."""
    is_name = not a.flags & b.flags & IN_FIGURE or a.dimension == LABEL
    if (is_name or PLAIN in (a.dimension, b.dimension)) and is_same(a, b):
        return True
    return are_equal(a, b) or (b.flags & STATES_FIGURE > 0 and agree(a, b))


@inner
def _are_bounded_alike(a: Any, b: Any) -> bool:
    """In words, "over 100" and "at least 100" are loose for 100. Symbols are meant exactly."""
    own, other = a.bound & ~SYMBOLIC, b.bound & ~SYMBOLIC
    if own == 0 or other == 0:
        return not (a.bound | b.bound) & SYMBOLIC
    return bool(
        own == other if a.bound & b.bound & SYMBOLIC else (own > AT_MOST) == (other > AT_MOST)
    )


@inner
def _partner(own: RecordArray, place: int, others: RecordArray) -> int:
    """The word that answers a figure, if possible with its bound. "2 and 2" needs two answers."""
    a, partner, repeats, answers = own[place], NO_WORD, 0, 0
    for i in range(place if a.dimension != LABEL else 0):
        repeats += own[i].flags & STATES_FIGURE > 0 and are_equal(a, own[i])
    for j in range(len(others)):
        if _answers(a, others[j]):
            answers += others[j].flags & STATES_FIGURE > 0
            partner = j if partner == NO_WORD or _are_bounded_alike(a, others[j]) else partner
    return NO_WORD if 0 < answers <= repeats else partner


@inner
def _compare_figures(a: RecordArray, b: RecordArray, side: int, places: Ints) -> None:
    """A figure that only one text gives is a detail. It differs if the other has a rival to it."""
    for i in range(len(a)):
        if not a[i].flags & STATES_FIGURE:
            continue
        partner = _partner(a, i, b)
        if partner != NO_WORD and not _are_bounded_alike(a[i], b[partner]):
            _note(places, _SIGN, side, i, partner)
        for j in range(len(b) if partner == NO_WORD else 0):
            if not b[j].flags & STATES_FIGURE:
                continue
            own, other = a[i].dimension, b[j].dimension
            are_rivals = own == other or a[i].value == b[j].value != 0
            if (are_rivals or _share_subject(a, i, b, j)) and _partner(b, j, a) == NO_WORD:
                is_code = own in (LABEL, RELEASE) or other in (LABEL, RELEASE)
                is_date = own in (DATE, TIME) or other in (DATE, TIME)
                _note(places, _CODE if is_code else _DATE if is_date else _QUANTITY, side, i, j)
                break


@inner
def _neighbour(words: RecordArray, place: int, step: int) -> int:
    """The nearest content word on one side."""
    place += step
    while 0 <= place < len(words) and words[place].flags & FUNCTION:
        place += step
    return place if 0 <= place < len(words) else NO_WORD


@inner
def _are_same(a: RecordArray, i: int, b: RecordArray, j: int) -> bool:
    return i != NO_WORD and j != NO_WORD and is_same(a[i], b[j])


@inner
def _share_subject(a: RecordArray, i: int, b: RecordArray, j: int) -> bool:
    """Whether two words are said of one thing. "A before B" does not deny "B after A"."""
    before_a, after_a = _neighbour(a, i, -1), _neighbour(a, i, 1)
    before_b, after_b = _neighbour(b, j, -1), _neighbour(b, j, 1)
    if _are_same(a, before_a, b, before_b) or _are_same(a, after_a, b, after_b):
        return True
    crossings = _are_same(a, before_a, b, after_b) + _are_same(a, after_a, b, before_b)
    if crossings:
        return crossings == 1
    is_phrase = a[i].parts[0] == b[j].parts[0] != 0
    is_alone = before_a == after_a == before_b == after_b
    return bool(is_phrase or is_alone)


@inner
def _has_own_pole(own: RecordArray, place: int, others: RecordArray) -> bool:
    """Whether a word names a pole that the other text does not name of the same thing."""
    word = own[place]
    if word.pole in (0, FROM, TO) or (word.flags & IN_FIGURE and word.bound):
        return False
    for j in range(len(others)):
        is_named = others[j].pole == word.pole and _share_subject(own, place, others, j)
        if is_named or (not word.flags & FUNCTION and word.concept == others[j].concept >= 0):
            return False
    return True


@inner
def _compare_poles(own: RecordArray, others: RecordArray, side: int, places: Ints) -> None:
    for i in range(len(own)):
        if not _has_own_pole(own, i, others):
            continue
        axis, is_opposed = own[i].pole >> 3, False
        fact = _PARTICLE if axis in PARTICLE_AXES else _DATE if axis in DAY_AXES else _DIRECTION
        fact = _SIGN if axis in SIGN_AXES else fact
        for j in range(len(others)):
            are_rivals = others[j].pole >> 3 == axis or own[i].flags & others[j].flags & PARTICLE
            are_rivals = are_rivals and others[j].pole != own[i].pole
            if are_rivals and _has_own_pole(others, j, own) and _share_subject(own, i, others, j):
                _note(places, fact, side, i, j)
                is_opposed = True
        if fact == _SIGN and not is_opposed and i > 0 and own[i - 1].dimension == LABEL:  # S21+
            for j in range(len(others)):
                has_pole = j + 1 < len(others) and others[j + 1].pole != 0
                if is_same(own[i - 1], others[j]) and not has_pole:
                    _note(places, _SIGN, side, i, NO_WORD)


@inner
def _route_ends(words: RecordArray, word: Any) -> tuple[bool, bool, int]:
    """Whether a text has a word after "from", whether after "to", and its last place."""
    is_source = is_target = has_started = False
    pole, place = 0, NO_WORD
    for at in range(len(words)):
        own = words[at]
        if not own.flags & FUNCTION:
            is_end = not has_started or own.flags & IN_FIGURE
            has_started = True
            if is_same(own, word):
                pole = pole if is_end else 0
                is_source, is_target, place = is_source or pole == FROM, is_target or pole == TO, at
        if own.pole in (FROM, TO) or (
            has_started and own.flags & (FUNCTION | IN_FIGURE) == FUNCTION
        ):
            pole, has_started = own.pole, False
    return is_source, is_target, place


@inner
def _rerouted(own: RecordArray, others: RecordArray) -> tuple[int, int, bool]:
    """A word that only one text goes to, its place in the other, and whether that comes from it."""
    found, partner, is_near = NO_WORD, NO_WORD, False
    for i in range(len(own)):
        is_near |= own[i].pole == TO
        if is_near and not own[i].flags & FUNCTION:
            is_source, is_target, _ = _route_ends(own, own[i])
            if is_target and not is_source:
                is_source, is_target, place = _route_ends(others, own[i])
                if is_source and not is_target:
                    return i, place, True
                if place != NO_WORD and not is_target and own[i - 1].flags & FUNCTION:
                    found, partner = i, place
    return found, partner, False


@inner
def _compare_routes(a: RecordArray, b: RecordArray, places: Ints) -> None:
    """One goes to what the other comes from; or "PDF to Word" meets "Word to PDF"."""
    (i, in_b, a_is_reversed), (j, in_a, b_is_reversed) = _rerouted(a, b), _rerouted(b, a)
    if a_is_reversed:
        _note(places, _DIRECTION, 0, i, in_b)
    elif b_is_reversed:
        _note(places, _DIRECTION, 1, j, in_a)
    elif i != NO_WORD and j != NO_WORD and in_a < i and in_b < j:
        _note(places, _DIRECTION, 0, i, j)


@inner
def _is_negator(word: Any) -> bool:
    return bool(word.flags & FUNCTION and word.value == DENIALS)


@inner
def _stated(words: RecordArray, word: Any) -> int:
    """The place of a word that a text states and nowhere denies."""
    found = NO_WORD
    for at in range(len(words)):
        if is_same(words[at], word):
            if words[at].flags & IS_DENIED:
                return NO_WORD
            found = at
    return found


@inner
def _denied(own: RecordArray, others: RecordArray) -> tuple[int, int, int]:
    """A word that one text denies, its place in the other that states it, and the denials."""
    found = partner = negator = NO_WORD
    denials, denies_content = 0, False
    for i in range(len(own)):
        word = own[i]
        if _is_negator(word):
            denials, negator = denials + (i == 0 or not _is_negator(own[i - 1])), i
        elif word.flags & IS_DENIED:
            denies_content = True
            if partner == NO_WORD:
                found, partner = i, _stated(others, word)
    if negator != NO_WORD and not denies_content:  # "Is not up" has no content word to deny.
        is_last = negator + 1 == len(own)
        is_minor = not is_last and own[negator + 1].flags & FUNCTION
        partner = _stated(others, own[negator + 1]) if is_minor else NO_WORD
        return negator if is_last or partner != NO_WORD else NO_WORD, partner, denials
    return found if partner != NO_WORD else NO_WORD, partner, max(denials, int(denies_content))


@inner
def _compare_denials(a: RecordArray, b: RecordArray, places: Ints) -> None:
    """Two texts that deny as often may be read with scopes that differ by a word, so those differ
    only if each denies what the other states."""
    (i, in_b, of_a), (j, in_a, of_b) = _denied(a, b), _denied(b, a)
    is_crossed = min(i, j) != NO_WORD and a[i].flags & b[j].flags & IS_DENIED
    if i != NO_WORD and (of_a > of_b or is_crossed):
        _note(places, _DENIAL, 0, i, in_b)
    elif j != NO_WORD and of_b > of_a:
        _note(places, _DENIAL, 1, j, in_a)


@inner
def _factor(fit: Parameters, score: float, length: float, places: Ints) -> float:
    """A score bends smoothly under a ceiling, which keeps the order of scores."""
    ceiling = 1.0
    for fact in range(len(places)):
        if places[fact, 0] != NO_WORD or places[fact, 1] != NO_WORD:
            own = fit.figure_ceiling if fact < _SIGN else fit.direction_ceiling
            ceiling = min(ceiling, fit.denial_ceiling if fact == _DENIAL else own)
    if ceiling == 1:
        return 1.0
    factor = (1 + (score / ceiling) ** fit.ceiling_sharpness) ** (-1 / fit.ceiling_sharpness)
    return float(1 - (1 - factor) * _shortness(fit, length))


@inner
def _shortness(fit: Parameters, length: float) -> float:
    """1 for a short text, falling to 0 for a long one."""
    fall = (length - fit.fact_length) / fit.fact_fade
    return float(min(1.0, max(0.0, 1 - fall)))


@monomorphic_kernel
def differing_facts(
    lefts: WordLists, rights: WordLists, left: Longs, right: Longs, scores: Floats,
    parameters: RecordArray,
) -> Differences:  # fmt: skip
    fit = parameters[0]
    out = Differences(np.ones(len(left)), np.full((len(left), _KINDS, 2), NO_WORD, np.int32))
    for pair in range(len(left)):
        a = lefts.words[lefts.offsets[left[pair]] : lefts.offsets[left[pair] + 1]]
        b = rights.words[rights.offsets[right[pair]] : rights.offsets[right[pair] + 1]]
        if max(len(a), len(b)) > _MOST_WORDS:
            continue
        (_, a_length, a_flags), (_, b_length, b_flags) = survey(fit, a), survey(fit, b)
        length, places = max(a_length, b_length), out.places[pair]
        # A set's members are findings, and are weighed one by one.
        if _shortness(fit, length) == 0 or (a_flags | b_flags) & UNORDERED:
            continue
        _compare_routes(a, b, places)
        for side in range(2):
            own, others = (b, a) if side else (a, b)
            if a_flags & b_flags & STATES_FIGURE:
                _compare_figures(own, others, side, places)
            _compare_poles(own, others, side, places)
        _compare_denials(a, b, places)
        out.factors[pair] = _factor(fit, scores[pair], length, places)
    return out
