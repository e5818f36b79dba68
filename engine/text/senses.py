"""Which of a name's senses fit the way that it is written, and in what order."""

from typing import NamedTuple

from semkin.engine.arrays.kernels import inner
from semkin.engine.arrays.tables import Longs
from semkin.engine.data.ontology import ADVERB, NOUN
from semkin.engine.text.lexicon import Lexicon
from semkin.engine.text.mentions import INNER_BREAK, MOST_SENSES, Mentions
from semkin.engine.text.terms import ACRONYM, LAYER, PART_OF_SPEECH, PROPER, PUNCTUATED
from semkin.engine.text.tokens import AFTER_STOP, ALL_CAPS, CAPITAL, NEGATION, STOP_WORD

BY_STEMS = 16
NEVER = 1 << 30
_INFLECTED_WEIGHT = 0.5
_COMMON = 3


class Readings(NamedTuple):
    """Ways to read some words: a key or slot, and how the words were changed to get it."""

    values: Longs
    changes: Longs
    """0 if as written, the parts of speech that inflect so, or `BY_STEMS`."""


@inner
def _rank(traits: int, change: int, flags: int) -> int:
    """How poor a reading of a mention this sense is. Only the best-ranked senses are kept."""
    part = traits & PART_OF_SPEECH
    if flags & INNER_BREAK and not traits & PUNCTUATED:
        return NEVER
    if change & PART_OF_SPEECH and not change & (part or NOUN):
        return NEVER
    if traits & ACRONYM and not flags & ALL_CAPS:
        # A wordnet shows that "dna" is no other word. A taxonomy cannot tell that of "all".
        return traits // LAYER * 8 + 7 if part and not flags & STOP_WORD else NEVER
    # In a wordnet, "saw" is both a tool and the past of "see".
    tier = 0 if not change or (part and not flags & ALL_CAPS) else 2 + 2 * (change == BY_STEMS)
    is_shouted = flags & ALL_CAPS and not traits & ACRONYM and (not part or flags & STOP_WORD)
    return traits // LAYER * 8 + tier + (1 if is_shouted else 0)


@inner
def best_rank(lexicon: Lexicon, readings: Readings, count: int, flags: int) -> int:
    best = NEVER
    for reading in range(count):
        start = lexicon.starts[readings.values[reading]]
        for row in range(start, start + lexicon.counts[readings.values[reading]]):
            best = min(best, _rank(lexicon.senses.traits[row], readings.changes[reading], flags))
            if best == 0:
                return 0
    return best


@inner
def is_accident(lexicon: Lexicon, readings: Readings, flags: int) -> bool:
    """Whether a wordnet's phrase, such as "have not" or "in the air", is likely just its words.

    Of those that start with a function word, only common adverbs and proper names are believed.
    """
    row = lexicon.starts[readings.values[0]]
    traits = lexicon.senses.traits[row]
    if not flags & STOP_WORD or not traits & PART_OF_SPEECH:
        return False
    if traits & PROPER:
        return flags & (CAPITAL | AFTER_STOP) != CAPITAL
    is_common_adverb = traits & ADVERB > 0 and lexicon.senses.weights[row] > _COMMON
    return flags & NEGATION > 0 or not is_common_adverb


@inner
def add_senses(lexicon: Lexicon, readings: Readings, count: int, out: Mentions, at: int) -> None:
    """Merge the best-ranked senses of the readings, each concept once, the commonest first."""
    senses, flags = lexicon.senses, out.flags[at]
    best = best_rank(lexicon, readings, count, flags)
    first = size = out.senses[at]
    scale = 1.0
    for reading in range(count if best < NEVER else 0):
        start, change = lexicon.starts[readings.values[reading]], readings.changes[reading]
        earlier = size > first
        for row in range(start, start + lexicon.counts[readings.values[reading]]):
            if size == first + MOST_SENSES or _rank(senses.traits[row], change, flags) != best:
                continue
            place = first if earlier else size
            while place < size and out.concepts[place] != senses.concepts[row]:
                place += 1
            if place < size:
                continue
            weight = senses.weights[row] * (scale if change else 1)
            while place > first and out.weights[place - 1] < weight:
                out.concepts[place] = out.concepts[place - 1]
                out.weights[place] = out.weights[place - 1]
                out.traits[place] = out.traits[place - 1]
                place -= 1
            out.concepts[place], out.weights[place] = senses.concepts[row], weight
            out.traits[place] = senses.traits[row]
            if place == first and senses.traits[row] & PART_OF_SPEECH:
                out.lemmas[at] = lexicon.slots[readings.values[reading]]
            size += 1
        if size > first and not change:
            scale = _INFLECTED_WEIGHT
    out.senses[at + 1] = size
