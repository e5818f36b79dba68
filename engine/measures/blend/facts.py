"""One differing fact keeps two short texts from being "the same", however alike their words are."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, monomorphic_kernel, outlined
from semkin.engine.arrays.keys import EMPTY_KEY, extended
from semkin.engine.arrays.tables import Floats, Ints, Longs
from semkin.engine.measures.blend.alignment import WordLists, survey
from semkin.engine.measures.blend.differences import (
    FACTS,
    NO_WORD,
    OF_CODE,
    OF_DATE,
    OF_DENIAL,
    OF_QUANTITY,
    OF_SIGN,
    are_same,
    neighbour,
    note,
    share_subject,
)
from semkin.engine.measures.blend.directions import compare_poles, compare_routes
from semkin.engine.measures.blend.likeness import is_same
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.words import (
    DENIALS,
    FUNCTION,
    IN_FIGURE,
    IS_DENIED,
    STATES_FIGURE,
    UNORDERED,
)
from semkin.engine.text.figures.records import DATE, LABEL, PLAIN, RELEASE, TIME, agree, are_equal
from semkin.engine.text.figures.units import AT_MOST, SYMBOLIC

_KINDS = len(FACTS)
_N, _O = map(ord, "no")
_MOST_WORDS = 320
"""More than this make a document, even if they are all function words."""


class Differences(NamedTuple):
    factors: Floats
    """By pair: what its score is multiplied by."""
    places: Ints
    """By pair, kind of fact and side: the place in its text of a word that differs, or `NO_WORD`.

    Two long texts have none, as one fact is little of either.
    """


@outlined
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


@outlined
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
def _counted(words: RecordArray, place: int) -> int:
    """The word that a figure counts or measures."""
    place = neighbour(words, place, 1)
    while place != NO_WORD and words[place].flags & IN_FIGURE and words[place].dimension:
        if words[place].flags & STATES_FIGURE:
            return NO_WORD
        place = neighbour(words, place, 1)
    return place


@outlined
def _recounted(own: RecordArray, place: int, others: RecordArray) -> int:
    """Another figure for the same thing, as where "2 cats and 3 dogs" change numbers."""
    a, found, thing = own[place], NO_WORD, _counted(own, place)
    for j in range(len(others) if a.dimension == PLAIN or a.dimension > LABEL else 0):
        if others[j].flags & STATES_FIGURE and are_same(own, thing, others, _counted(others, j)):
            if _answers(a, others[j]):
                return NO_WORD
            is_moved = others[j].dimension == a.dimension and _partner(others, j, own) != NO_WORD
            found = j if is_moved else found
    return found


@inner
def _compare_figures(a: RecordArray, b: RecordArray, side: int, places: Ints) -> None:
    """A figure that only one text gives is a detail. It differs if the other has a rival to it."""
    for i in range(len(a)):
        if not a[i].flags & STATES_FIGURE:
            continue
        partner = _partner(a, i, b)
        if partner != NO_WORD and not _are_bounded_alike(a[i], b[partner]):
            note(places, OF_SIGN, side, i, partner)
        if partner != NO_WORD and _recounted(a, i, b) != NO_WORD:
            note(places, OF_QUANTITY, side, i, _recounted(a, i, b))
        for j in range(len(b) if partner == NO_WORD else 0):
            if not b[j].flags & STATES_FIGURE:
                continue
            own, other = a[i].dimension, b[j].dimension
            are_rivals = own == other or a[i].value == b[j].value != 0
            if (are_rivals or share_subject(a, i, b, j)) and _partner(b, j, a) == NO_WORD:
                is_code = own in (LABEL, RELEASE) or other in (LABEL, RELEASE)
                is_date = own in (DATE, TIME) or other in (DATE, TIME)
                note(
                    places, OF_CODE if is_code else OF_DATE if is_date else OF_QUANTITY, side, i, j
                )
                break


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
        # "Not 5" denies a number, and "No 5" names one.
        is_no = own[negator].lemma == extended(extended(EMPTY_KEY, _N), _O)
        is_minor = is_minor or (not is_last and not is_no and own[negator + 1].flags & IN_FIGURE)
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
        note(places, OF_DENIAL, 0, i, in_b)
    elif j != NO_WORD and of_b > of_a:
        note(places, OF_DENIAL, 1, j, in_a)


@inner
def _factor(fit: Parameters, score: float, length: float, places: Ints) -> float:
    """A score bends smoothly under a ceiling, which keeps the order of scores."""
    ceiling = 1.0
    for fact in range(len(places)):
        if places[fact, 0] != NO_WORD or places[fact, 1] != NO_WORD:
            own = fit.figure_ceiling if fact < OF_SIGN else fit.direction_ceiling
            ceiling = min(ceiling, fit.denial_ceiling if fact == OF_DENIAL else own)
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
        compare_routes(a, b, places)
        for side in range(2):
            own, others = (b, a) if side else (a, b)
            if a_flags & b_flags & STATES_FIGURE:
                _compare_figures(own, others, side, places)
            compare_poles(own, others, side, places)
        _compare_denials(a, b, places)
        out.factors[pair] = _factor(fit, scores[pair], length, places)
    return out
