"""Turn mentions into the records that alignment reads."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, monomorphic_kernel, prefetch
from semkin.engine.arrays.keys import (
    EMPTY_KEY,
    Codes,
    claim_slots,
    empty_slots,
    extended,
    first_slot,
    key_of,
    keys_of,
    slot_of,
)
from semkin.engine.arrays.tables import Bools, Floats, Ints, Longs
from semkin.engine.data.ontology import NOUN, VERB
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.spelling import Speller, likeliest_word
from semkin.engine.measures.blend.usage import form_of
from semkin.engine.text.mentions import DENIAL, DENIED, IS_ID, Mentions
from semkin.engine.text.terms import PART_OF_SPEECH, PROPER
from semkin.engine.text.tokens import AFTER_BREAK, AFTER_STOP, ALL_CAPS, CAPITAL, STOP_WORD, Tokens

FUNCTION, IS_DENIED, ID, TERM, PROPER_NAME, UNORDERED = (1 << bit for bit in range(6))
"""A word's flags. A `TERM` names a concept outside a wordnet. An `UNORDERED` word is in a set."""
NUMERIC, SUFFIXED, CODE, UNKNOWN, ODD, GUESSED = (1 << bit for bit in range(6, 12))
"""A `SUFFIXED` number runs on, as in "5mg". A `CODE` has a digit in it. An `ODD` word is unknown
and long enough to be judged by its spelling. A `GUESSED` one has the likeliest word's profile."""

THING, ACTION, AGENT = (1 << bit for bit in range(12, 15))
"""A noun, name or term; a word that may be a verb; and "by", which may bring in who acted."""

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

FUNCTION_CLASSES = (
    "a an the this that these those some any",
    "am is are was were be been being",
    "have has had having",
    "of in on at by for with to from into onto upon about through",
    "no not never neither nor none without cannot",
    "will would shall should can could may might must",
    "do does did doing",
    "i me my mine myself we us our",
    "you your yours",
    "he him his himself",
    "she her hers herself",
    "it its they them their",
    *("up above", "down below under", "before until", "after since"),
)
"""English function words that can stand for each other. The classes before "no" weigh little."""
ARTICLES, DENIALS = 1, 5
"""The classes of "the" and of "no", counting from 1."""
SHORTEST_GUESS, SHORTEST_BLIND_GUESS = 5, 7
"""Letters in the shortest word whose spelling is corrected: with a wordnet, and without one."""

_NUMBER_WORDS = dict(
    zip(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
        ninety hundred thousand million billion""".split(),  # noqa: SIM905
        [*range(20), *range(20, 101, 10), 1e3, 1e6, 1e9],
        strict=True,
    )
)
_ZERO, _NINE, _DOT, _MINUS, _SPACE, _A, _B, _S, _Y = map(ord, "09.- absy")
_STUB_LENGTH = 6
_MOST_DIGITS = _MOST_LETTERS = 15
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
    is_term: Bools
    speller: Speller
    shortest_guess: int
    parameters: RecordArray


@cache
def small_words(language: str) -> tuple[Longs, Floats]:
    """Each function word's class, and each number word's value plus 1."""
    classes = {w: at + 1.0 for at, words in enumerate(FUNCTION_CLASSES) for w in words.split()}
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
        word.flags |= NUMERIC
        if tokens.letters[at] != _SPACE:
            word.flags |= SUFFIXED
            _add_part(tokens.letters, at, tokens.spellings[token + 1] - 1, word)


@inner
def _whole_number(before: float, after: float) -> float:
    """The value of a number in two words, such as "2 million" or "twenty five", or else 0."""
    if after >= 100 and 0 < before < 10 * after:
        return before * after
    return before + after if before >= 20 and before % 10 == 0 and 0 < after < 10 else 0.0


@inner
def _join_number(words: RecordArray, first: int, last: int) -> int:
    """If a word continues the number that starts at `first`, give all its words the whole value.

    Returns where the word's own number starts.
    """
    before, word = words[last - 1], words[last]
    if before.flags & (NUMERIC | SUFFIXED) != NUMERIC or word.flags & (NUMERIC | CODE) != NUMERIC:
        return last
    value = _whole_number(before.value, word.value)
    for at in range(first, last + 1 if value else first):
        words[at].value = value
    return first if value else last


@inner
def _number_word(dictionary: Dictionary, tokens: Tokens, token: int) -> float:
    """The value of a word such as "five", or else -1."""
    value = dictionary.values[slot_of(dictionary.slots, tokens.keys[token])]
    return -1.0 if tokens.flags[token] & STOP_WORD else float(value - 1)


@inner
def _add_part(letters: Codes, start: int, end: int, word: Any) -> None:
    end = min(start + _STUB_LENGTH, end - (letters[end - 1] == _S))
    word.parts[word.part_count] = key_of(letters, start, end) >> 32
    word.part_count += 1


@inner
def _split_code(tokens: Tokens, token: int, word: Any) -> None:
    """Give "covid19" the parts of "COVID-19"."""
    letters, start, end = tokens.letters, tokens.spellings[token], tokens.spellings[token + 1] - 1
    cut = end
    while cut > start and _ZERO <= letters[cut - 1] <= _NINE:
        cut -= 1
    if start + 2 < cut < end and letters[cut - 1] >= _A:
        word.part_count = 0
        _add_part(letters, start, cut, word)
        _add_part(letters, cut, end, word)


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
            _add_part(
                tokens.letters, tokens.spellings[token], tokens.spellings[token + 1] - 1, word
            )
    return count


@inner
def _describe(
    dictionary: Dictionary, tokens: Tokens, mentions: Mentions, at: int, word: Any
) -> None:
    """Fill in all but the row. The weight is yet to be multiplied by the profile's."""
    first, after, flags = mentions.tokens[at], mentions.tokens[at + 1], mentions.flags[at]
    sense, fit = mentions.senses[at], dictionary.parameters[0]
    has_senses = mentions.senses[at + 1] > sense
    word.lemma = word.letters = mentions.lemmas[at]
    word.concept = mentions.concepts[sense] if mentions.senses[at + 1] == sense + 1 else -1
    word.flags = IS_DENIED if flags & DENIED else 0
    if has_senses and not mentions.traits[sense] & PART_OF_SPEECH:
        word.flags |= TERM | THING
    if flags & IS_ID or first == after:
        word.flags |= ID if has_senses else UNKNOWN | CODE
        word.weight = 1
        return
    if flags & (STOP_WORD | DENIAL):
        word.flags |= FUNCTION
        word.letters = word.lemma = mentions.keys[at]
        word.flags |= AGENT if word.lemma == extended(extended(EMPTY_KEY, _B), _Y) else 0
        word.concept = -1
        kind = dictionary.values[slot_of(dictionary.slots, mentions.keys[at])]
        word.value = DENIALS if flags & DENIAL else kind
        weight = fit.light_word_weight if 0 < word.value < DENIALS else fit.function_weight
        word.weight = fit.negation_weight if word.value == DENIALS else weight
        return

    length = _spell(tokens, first, after, word)
    value = _number_word(dictionary, tokens, first)
    for token in range(first + 1, after):
        value = _whole_number(value, _number_word(dictionary, tokens, token)) or -1.0
    if value >= 0:
        word.value, word.flags = value, word.flags | NUMERIC
    elif after == first + 1:
        _read_number(tokens, first, word)
    if not has_senses and not word.flags & NUMERIC:
        word.flags |= UNKNOWN
        _split_code(tokens, first, word)
    is_capital = flags & (CAPITAL | AFTER_STOP) == CAPITAL
    is_proper = mentions.traits[sense] & PROPER if has_senses else is_capital
    word.flags |= PROPER_NAME | THING if is_proper else 0
    if has_senses and mentions.traits[sense] & NOUN and not word.flags & NUMERIC:
        word.flags |= THING
    may_act = word.flags & UNKNOWN > 0
    for row in range(sense, mentions.senses[at + 1]):
        may_act |= mentions.traits[row] & VERB > 0
    word.flags |= ACTION if may_act and not flags & AFTER_BREAK else 0
    word.weight = 1
    if not word.flags & TERM:
        word.weight *= (min(length, _MOST_LETTERS) / fit.usual_length) ** fit.length_power
        word.weight *= fit.capital_weight if is_capital else 1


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
        word.flags |= TERM | THING if dictionary.is_term[word.row] else 0


@inner
def _find_row(
    dictionary: Dictionary, tokens: Tokens, mentions: Mentions, at: int, word: Any, form: int
) -> int:
    """Give a content word its stored profile. Returns its form if it needs a fresh one, or 0."""
    word.row = dictionary.rows[slot_of(dictionary.forms, form)]
    has_senses = mentions.senses[at + 1] > mentions.senses[at]
    if word.row or has_senses or dictionary.lemmas[slot_of(dictionary.lemmas, word.lemma)]:
        word.flags &= ~UNKNOWN
        return 0 if word.row else form
    if not word.flags & CODE:
        _guess(dictionary, tokens, mentions.tokens[at], word)
    return 0


@monomorphic_kernel
def words_of(
    dictionary: Dictionary, tokens: Tokens, mentions: Mentions, offsets: Longs
) -> tuple[RecordArray, Longs, Bools]:
    """A record for each mention. Then, for each profile that must be made afresh, a mention that
    has it, and whether it is ever an input's only content word."""
    count, made = len(mentions.keys), 0
    words, fresh = np.zeros(count, WORD), np.empty(count, np.int64)
    forms, is_alone = np.zeros(table_size(count), np.int64), np.zeros(count, np.bool_)
    rows, own_forms = np.empty(len(forms), np.int32), np.empty(count, np.int64)
    for text in range(len(offsets) - 1):
        content = last = number = 0
        for at in range(offsets[text], offsets[text + 1]):
            own_forms[at] = form_of(mentions, at)
            prefetch(dictionary.forms, first_slot(dictionary.forms, own_forms[at]))
            prefetch(dictionary.rows, first_slot(dictionary.forms, own_forms[at]))
        for at in range(offsets[text], offsets[text + 1]):
            word = words[at]
            _describe(dictionary, tokens, mentions, at, word)
            if word.flags & FUNCTION:
                continue
            number = at if mentions.flags[at] & AFTER_BREAK else _join_number(words, number, at)
            form = _find_row(dictionary, tokens, mentions, at, word, own_forms[at])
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
