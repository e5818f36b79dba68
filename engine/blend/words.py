"""Turn mentions into the records that alignment reads."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.blend.profiles import Records
from semkin.engine.blend.spelling import Speller, likeliest_word
from semkin.engine.blend.usage import form_of
from semkin.engine.kernels import inner, kernel
from semkin.engine.tables import Bools, Floats, Ints, Longs
from semkin.engine.text.keys import (
    EMPTY_KEY,
    claim_slots,
    empty_slots,
    extended,
    key_of,
    keys_of,
    slot_of,
)
from semkin.engine.text.mentions import DENIAL, DENIED, IS_ID, Mentions
from semkin.engine.text.terms import PART_OF_SPEECH, PROPER
from semkin.engine.text.tokens import AFTER_STOP, ALL_CAPS, CAPITAL, STOP_WORD, Tokens

FUNCTION, IS_DENIED, ID, TERM, PROPER_NAME, UNORDERED = (1 << bit for bit in range(6))
"""A word's flags. A `TERM` names a concept outside a wordnet. An `UNORDERED` word is in a set."""
NUMERIC, SUFFIXED, CODE, UNKNOWN, ODD, GUESSED = (1 << bit for bit in range(6, 12))
"""A `SUFFIXED` number runs on, as in "5mg". A `CODE` has a digit in it. An `ODD` word is unknown and
long enough to be judged by its spelling. A `GUESSED` one has the profile of the word probably meant."""

MOST_PARTS = 4
WORD = np.dtype(
    [
        ("lemma", np.int64),
        ("letters", np.int64),  # The key of its letters, without spaces.
        ("bigrams", np.int64, 2),  # A bit for each two neighbouring letters.
        ("value", np.float64),  # A number's value, or a function word's class.
        ("parts", np.int32, MOST_PARTS),  # Keys of the starts of its content words.
        ("part_count", np.int32),
        ("flags", np.int32),
        ("row", np.int32),  # Of its stored profile; or, counting back from -1, of a fresh one.
        ("weight", np.float32),
        ("concept", np.int32),  # Its only sense, or -1.
        ("context", np.int32),  # Its row of a corpus's `Contexts`.
    ]
)

FUNCTION_WEIGHTS = {
    "a an the this that these those some any": 0.04,
    "am is are was were be been being": 0.07,
    "have has had having": 0.08,
    "of in on at by for with to from into onto upon about through": 0.04,
    "no not never neither nor none without cannot": 0.6,
    "will would shall should can could may might must": 0.3,
    "do does did doing": 0.16,
    "i me my mine myself we us our": 0.17,
    "you your yours": 0.17,
    "he him his himself": 0.17,
    "she her hers herself": 0.17,
    "it its they them their": 0.17,
}
"""Classes of English function words that can stand for each other, and their weight in a text."""
DENIALS = 5
"""The class of "no", counting from 1."""
OTHER_FUNCTION_WEIGHT = 0.17
LENGTH_POWER = 0.16
"""Longer words are rarer, in any language."""
USUAL_LENGTH = 5
CAPITAL_WEIGHT = 0.85
"""Names come in runs, as in "Jane Smith", so each word of one counts for less."""
DENIED_WEIGHT = 1.85
SHORTEST_GUESS, SHORTEST_BLIND_GUESS = 5, 7
"""Letters in the shortest word whose spelling is mended: with a wordnet, and without one."""

_NUMBER_WORDS = dict(
    zip(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
        ninety hundred thousand million billion""".split(),  # noqa: SIM905
        [*range(20), *range(20, 101, 10), 1e3, 1e6, 1e9],
        strict=True,
    )
)
_CLASS_WEIGHTS = np.array([OTHER_FUNCTION_WEIGHT, *FUNCTION_WEIGHTS.values()])
_ZERO, _NINE, _DOT, _MINUS, _SPACE, _S = map(ord, "09.- s")
_STUB_LENGTH = 6
_MOST_DIGITS = 15
_LONGEST_USUAL_NAME = 8
_MOST_BIGRAMS = 40


class Dictionary(NamedTuple):
    """What reading a word takes. The first two are a hash table of function and number words."""

    slots: Longs
    values: Floats
    lemmas: Longs
    """The graph's table of words."""
    forms: Longs
    rows: Ints
    speller: Speller
    shortest_guess: int


@cache
def small_words(language: str) -> tuple[Longs, Floats]:
    """Each function word's class, and each number word's value plus 1."""
    classes = {w: at + 1.0 for at, words in enumerate(FUNCTION_WEIGHTS) for w in words.split()}
    known = classes | {word: value + 1.0 for word, value in _NUMBER_WORDS.items()}
    known = known if language == "en" else {}
    slots = empty_slots(4 * len(known))
    values = np.zeros(len(slots))
    values[claim_slots(slots, keys_of(list(known)))] = list(known.values())
    return slots, values


@inner
def table_size(keys: int) -> int:
    """Of a hash table with room for this many keys."""
    size = 16
    while size < 2 * keys:
        size *= 2
    return size


@inner
def _read_number(tokens: Tokens, token: int, word: Any) -> None:
    """Note the number that a token starts with, if any, as in "3.5" or "50mg"."""
    start, value, unit = tokens.spellings[token], 0.0, 0.0
    first = at = start + (tokens.letters[start] == _MINUS)
    while _ZERO <= tokens.letters[at] <= _NINE or (tokens.letters[at] == _DOT and unit == 0):
        if tokens.letters[at] == _DOT:
            unit = 1.0
        else:
            value, unit = 10 * value + (tokens.letters[at] - _ZERO), 10 * unit
        at += 1
    if first < at <= first + _MOST_DIGITS:
        word.value = value / max(unit, 1.0) * (1 if first == start else -1)
        word.flags |= NUMERIC if tokens.letters[at] == _SPACE else NUMERIC | SUFFIXED


@inner
def _spell(tokens: Tokens, first: int, after: int, word: Any) -> int:
    """Note what a word's letters show, and count them."""
    key, previous, count = EMPTY_KEY, _SPACE, 0
    for at in range(tokens.spellings[first], tokens.spellings[after]):
        letter = tokens.letters[at]
        if letter != _SPACE:
            key, count = extended(key, letter), count + 1
        if _ZERO <= letter <= _NINE:
            word.flags |= CODE
        bit = ((previous * 0x9E3779B1 + letter) * 0x85EBCA6B >> 20) & 127
        word.bigrams[bit >> 6] |= 1 << (bit & 63)
        previous = letter
    word.letters = key
    word.flags |= CODE if count > _MOST_BIGRAMS else 0
    for token in range(first, after):
        if word.part_count < MOST_PARTS and not tokens.flags[token] & STOP_WORD:
            start, end = tokens.spellings[token], tokens.spellings[token + 1] - 1
            end = min(start + _STUB_LENGTH, end - (tokens.letters[end - 1] == _S))
            word.parts[word.part_count] = key_of(tokens.letters, start, end) >> 32
            word.part_count += 1
    return count


@inner
def _describe(
    dictionary: Dictionary, tokens: Tokens, mentions: Mentions, at: int, word: Any
) -> None:
    """Fill in all but the row. The weight is yet to be multiplied by the profile's."""
    first, after, flags = mentions.tokens[at], mentions.tokens[at + 1], mentions.flags[at]
    sense = mentions.senses[at]
    has_senses = mentions.senses[at + 1] > sense
    word.lemma = word.letters = mentions.lemmas[at]
    word.concept = mentions.concepts[sense] if mentions.senses[at + 1] == sense + 1 else -1
    word.flags = IS_DENIED if flags & DENIED else 0
    if has_senses and not mentions.traits[sense] & PART_OF_SPEECH:
        word.flags |= TERM
    if flags & IS_ID or first == after:
        word.flags |= ID if has_senses else UNKNOWN | CODE
        word.weight = 1
        return
    small = dictionary.values[slot_of(dictionary.slots, mentions.keys[at])]
    if flags & (STOP_WORD | DENIAL):
        word.flags |= FUNCTION
        word.letters = word.lemma = mentions.keys[at]
        word.concept = -1
        word.value = DENIALS if flags & DENIAL else small
        word.weight = _CLASS_WEIGHTS[int(word.value)]
        return

    length = _spell(tokens, first, after, word)
    if small > 0 and not tokens.flags[first] & STOP_WORD:
        word.value, word.flags = small - 1, word.flags | NUMERIC
    elif after == first + 1:
        _read_number(tokens, first, word)
    if not has_senses and not word.flags & NUMERIC:
        word.flags |= UNKNOWN
    is_capital = flags & (CAPITAL | AFTER_STOP) == CAPITAL
    is_proper = mentions.traits[sense] & PROPER if has_senses else is_capital
    word.flags |= PROPER_NAME if is_proper else 0
    word.weight = DENIED_WEIGHT if flags & DENIED else 1
    if not word.flags & TERM:
        word.weight *= (min(length, 3 * USUAL_LENGTH) / USUAL_LENGTH) ** LENGTH_POWER
        word.weight *= CAPITAL_WEIGHT if is_capital else 1


@inner
def _guess(dictionary: Dictionary, tokens: Tokens, token: int, word: Any) -> None:
    start, end = tokens.spellings[token], tokens.spellings[token + 1] - 1
    if end - start < dictionary.shortest_guess:
        return
    word.flags |= ODD
    # A capital may just start a sentence, but the word is likelier to be a name.
    is_name = tokens.flags[token] & CAPITAL and end - start < _LONGEST_USUAL_NAME
    if not (is_name or word.flags & PROPER_NAME or tokens.flags[token] & ALL_CAPS):
        word.row = likeliest_word(dictionary.speller, tokens.letters, start, end)
        word.flags |= GUESSED if word.row else 0


@inner
def _find_row(
    dictionary: Dictionary, tokens: Tokens, mentions: Mentions, at: int, word: Any
) -> int:
    """Give a content word its stored profile. Returns its form if it needs a fresh one, or 0."""
    form = form_of(mentions, at)
    word.row = dictionary.rows[slot_of(dictionary.forms, form)]
    has_senses = mentions.senses[at + 1] > mentions.senses[at]
    if word.row or has_senses or dictionary.lemmas[slot_of(dictionary.lemmas, word.lemma)]:
        word.flags &= ~UNKNOWN
        return 0 if word.row else form
    if not word.flags & CODE:
        _guess(dictionary, tokens, mentions.tokens[at], word)
    return 0


@kernel
def words_of(
    dictionary: Dictionary, tokens: Tokens, mentions: Mentions, offsets: Longs
) -> tuple[Records, Longs, Bools]:
    """A record for each mention. Then, for each profile that must be made afresh, a mention that
    has it, and whether it is ever an input's only content word."""
    count, made = len(mentions.keys), 0
    words, fresh = np.zeros(count, WORD), np.empty(count, np.int64)
    forms, is_alone = np.zeros(table_size(count), np.int64), np.zeros(count, np.bool_)
    rows = np.empty(len(forms), np.int32)
    for text in range(len(offsets) - 1):
        content = last = 0
        for at in range(offsets[text], offsets[text + 1]):
            word = words[at]
            _describe(dictionary, tokens, mentions, at, word)
            if word.flags & FUNCTION:
                continue
            form = _find_row(dictionary, tokens, mentions, at, word)
            if form:
                slot = slot_of(forms, form)
                if forms[slot] == 0:
                    forms[slot], rows[slot], fresh[made] = form, -1 - made, at
                    made += 1
                word.row = rows[slot]
            content, last = content + 1, word.row
        if content == 1 and last < 0:
            is_alone[-1 - last] = True
    return words, fresh[:made], is_alone
