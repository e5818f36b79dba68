"""The kinds of fact in which two texts can differ, and what finding any of them takes."""

from semkin.engine.arrays.kernels import inner, outlined
from semkin.engine.arrays.tables import Ints
from semkin.engine.measures.blend.likeness import is_same
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.words import (
    FUNCTION,
)

FACTS = ("code", "quantity", "date", "sign", "direction", "particle", "denial")
OF_CODE, OF_QUANTITY, OF_DATE, OF_SIGN, OF_DIRECTION, OF_PARTICLE, OF_DENIAL = range(len(FACTS))
NO_WORD = -1


@inner
def note(places: Ints, fact: int, side: int, own: int, other: int) -> None:
    if places[fact, 0] == places[fact, 1] == NO_WORD:
        places[fact, side], places[fact, 1 - side] = own, other


@inner
def neighbour(words: RecordArray, place: int, step: int) -> int:
    """The nearest content word on one side."""
    place += step
    while 0 <= place < len(words) and words[place].flags & FUNCTION:
        place += step
    return place if 0 <= place < len(words) else NO_WORD


@outlined
def are_same(a: RecordArray, i: int, b: RecordArray, j: int) -> bool:
    return i != NO_WORD and j != NO_WORD and is_same(a[i], b[j])


@outlined
def share_subject(a: RecordArray, i: int, b: RecordArray, j: int) -> bool:
    """Whether two words are said of one thing. "A before B" does not deny "B after A"."""
    before_a, after_a = neighbour(a, i, -1), neighbour(a, i, 1)
    before_b, after_b = neighbour(b, j, -1), neighbour(b, j, 1)
    if are_same(a, before_a, b, before_b) or are_same(a, after_a, b, after_b):
        return True
    crossings = are_same(a, before_a, b, after_b) + are_same(a, after_a, b, before_b)
    if crossings:
        return crossings == 1
    is_phrase = a[i].parts[0] == b[j].parts[0] != 0
    is_alone = before_a == after_a == before_b == after_b
    return bool(is_phrase or is_alone)
