"""Who does what to whom: the same words can say opposite things in another order."""

from semkin.engine.arrays.kernels import inner
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.words import ACTION, AGENT, ARTICLES, FUNCTION, NUMERIC, THING


@inner
def _roles(words: RecordArray, verb: int) -> tuple[int, int]:
    """The places of the nouns that do and undergo what a verb says, or -1s if that is not plain."""
    before, after = verb - 1, verb + 1
    while before >= 0 and not words[before].flags & THING:
        before -= 1
    is_passive = after < len(words) and words[after].flags & AGENT > 0
    after += is_passive
    while after < len(words) and not words[after].flags & THING:
        if words[after].flags & FUNCTION and words[after].value != ARTICLES:
            return -1, -1
        after += 1
    if before < 0 or after == len(words):
        return -1, -1
    return (after, before) if is_passive else (before, after)


@inner
def _went_to(partners: RecordArray, place: int, other: int, sure: float) -> bool:
    return bool(place >= 0 and partners[place].match >= sure and partners[place].place == other)


@inner
def are_swapped(
    words: RecordArray, others: RecordArray, partners: RecordArray, sure: float
) -> bool:
    """Whether the other text swaps the nouns around a verb, or two neighbouring numbers."""
    for place in range(1, len(words)):
        word, previous, other = words[place], words[place - 1], partners[place].place
        if partners[place].match < sure or not word.flags & (ACTION | NUMERIC):
            continue
        if word.flags & NUMERIC:
            is_pair = previous.flags & NUMERIC and previous.value != word.value
            if is_pair and _went_to(partners, place - 1, other + 1, sure):
                return True
            continue
        doer, done = _roles(words, place)
        other_doer, other_done = _roles(others, other)
        if _went_to(partners, doer, other_done, sure) and _went_to(
            partners, done, other_doer, sure
        ):
            return True
    return False
