"""Signs, particles and directions that differ: on and off, left and right, to and from."""

from typing import Any

from semkin.engine.arrays.kernels import inner, outlined
from semkin.engine.arrays.tables import Ints
from semkin.engine.measures.blend.differences import (
    NO_WORD,
    OF_DATE,
    OF_DIRECTION,
    OF_PARTICLE,
    OF_SIGN,
    note,
    share_subject,
)
from semkin.engine.measures.blend.likeness import is_same
from semkin.engine.measures.blend.poles import DAY_AXES, FROM, PARTICLE_AXES, SIGN_AXES, TO
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.words import (
    FUNCTION,
    IN_FIGURE,
    PARTICLE,
)
from semkin.engine.text.figures.records import LABEL


@outlined
def _has_own_pole(own: RecordArray, place: int, others: RecordArray) -> bool:
    """Whether a word names a pole that the other text does not name of the same thing."""
    word = own[place]
    if word.pole in (0, FROM, TO) or (word.flags & IN_FIGURE and word.bound):
        return False
    for j in range(len(others)):
        is_named = others[j].pole == word.pole and share_subject(own, place, others, j)
        if is_named or (not word.flags & FUNCTION and word.concept == others[j].concept >= 0):
            return False
    return True


@inner
def compare_poles(own: RecordArray, others: RecordArray, side: int, places: Ints) -> None:
    for i in range(len(own)):
        if not _has_own_pole(own, i, others):
            continue
        axis, is_opposed = own[i].pole >> 3, False
        fact = (
            OF_PARTICLE if axis in PARTICLE_AXES else OF_DATE if axis in DAY_AXES else OF_DIRECTION
        )
        fact = OF_SIGN if axis in SIGN_AXES else fact
        for j in range(len(others)):
            are_rivals = others[j].pole >> 3 == axis or own[i].flags & others[j].flags & PARTICLE
            are_rivals = are_rivals and others[j].pole != own[i].pole
            if are_rivals and _has_own_pole(others, j, own) and share_subject(own, i, others, j):
                note(places, fact, side, i, j)
                is_opposed = True
        if fact == OF_SIGN and not is_opposed and i > 0 and own[i - 1].dimension == LABEL:  # S21+
            for j in range(len(others)):
                has_pole = j + 1 < len(others) and others[j + 1].pole != 0
                if is_same(own[i - 1], others[j]) and not has_pole:
                    note(places, OF_SIGN, side, i, NO_WORD)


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
def compare_routes(a: RecordArray, b: RecordArray, places: Ints) -> None:
    """One goes to what the other comes from; or "PDF to Word" meets "Word to PDF"."""
    (i, in_b, a_is_reversed), (j, in_a, b_is_reversed) = _rerouted(a, b), _rerouted(b, a)
    if a_is_reversed:
        note(places, OF_DIRECTION, 0, i, in_b)
    elif b_is_reversed:
        note(places, OF_DIRECTION, 1, j, in_a)
    elif i != NO_WORD and j != NO_WORD and in_a < i and in_b < j:
        note(places, OF_DIRECTION, 0, i, j)
