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
from semkin.engine.arrays.tables import Bools, Ints, Longs
from semkin.engine.data.ontology import NOUN, VERB
from semkin.engine.measures.blend.poles import PARTICLE_AXES, POLES
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.spelling import Speller, likeliest_word
from semkin.engine.measures.blend.usage import form_of
from semkin.engine.text.figures.reader import figures_of
from semkin.engine.text.figures.records import FIGURE, LABEL, MEANING, is_digit, read_digits
from semkin.engine.text.figures.units import CARDINAL, MULTIPLIER, QuantityTable
from semkin.engine.text.mentions import DENIAL, DENIED, IS_ID, Mentions
from semkin.engine.text.terms import PART_OF_SPEECH, PROPER
from semkin.engine.text.tokens import (
    AFTER_BREAK,
    AFTER_STOP,
    ALL_CAPS,
    CAPITAL,
    NUMBER,
    STOP_WORD,
    Tokens,
)

FUNCTION, IS_DENIED, ID, TERM, PROPER_NAME, UNORDERED = (1 << bit for bit in range(6))
"""A word's flags. A `TERM` names a concept outside a wordnet. An `UNORDERED` word is in a set."""
NUMERIC, SUFFIXED, CODE, UNKNOWN, ODD, GUESSED = (1 << bit for bit in range(6, 12))
"""A `SUFFIXED` number runs on, as in "5mg". A `CODE` has a digit in it. An `ODD` word is unknown
and long enough to be judged by its spelling. A `GUESSED` one has the likeliest word's profile."""

THING, ACTION, AGENT = (1 << bit for bit in range(12, 15))
"""A noun, name or term; a word that may be a verb; and "by", which may bring in who acted."""
IN_FIGURE, STATES_FIGURE, PARTICLE = (1 << bit for bit in range(15, 18))
"""Part of a quantity, date or code; the one word that stands for it, or a name that holds one; and
a word or phrase that ends a clause with a verb's particle."""

MOST_PARTS, MOST_PIECES = 4, 8
WORD = np.dtype(
    [
        ("lemma", np.int64),
        ("letters", np.int64),  # The key of its letters, without spaces.
        ("bigrams", np.int64, 2),  # A bit for each two neighbouring letters.
        *MEANING,  # Of the figure that it is in or has. A function word's `value` is its class.
        ("parts", np.int32, MOST_PARTS),  # Keys of the starts of its content words.
        ("part_count", np.int32),
        ("flags", np.int32),
        ("row", np.int32),  # Of its stored profile; or, counting back from -1, of a fresh one.
        ("weight", np.float32),
        ("concept", np.int32),  # Its only sense, or -1.
        ("pieces", np.int16, MOST_PIECES),  # Pretrained ones, if no embedding of it is stored.
        ("context", np.int32),  # Its row of a corpus's `Contexts`.
        ("pole", np.int64),  # From `POLES`: its own, or that of one of its words.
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

_SPACE, _B, _S, _Y = map(ord, " bsy")
_STUB_LENGTH = 6
_LONGEST_USUAL_NAME = 8
_MOST_BIGRAMS = 40


class Dictionary(NamedTuple):
    """What reading a word takes. The first three are from `small_words`."""

    slots: Longs
    classes: Ints
    poles: Ints
    quantities: QuantityTable
    lemmas: Longs
    """The graph's table of words."""
    forms: Longs
    rows: Ints
    is_term: Bools
    speller: Speller
    shortest_guess: int
    parameters: RecordArray


@cache
def small_words(language: str) -> tuple[Longs, Ints, Ints]:
    """A hash table of each function word's class, and of the pole that a word names."""
    classes = {w: at for at, words in enumerate(FUNCTION_CLASSES, 1) for w in words.split()}
    slots = empty_slots(4 * (len(classes) + len(POLES)))
    columns = np.zeros((2, len(slots)), np.int32)
    for column, known in zip(columns, (classes, POLES) if language == "en" else (), strict=False):
        column[claim_slots(slots, keys_of(list(known)))] = list(known.values())
    return slots, columns[0], columns[1]


@inner
def table_size(keys: int) -> int:
    """Of a hash table with room for this many keys."""
    size = 16
    while size < 2 * keys:
        size *= 2
    return size


@inner
def _add_part(letters: Codes, start: int, end: int, word: Any) -> None:
    end = min(start + _STUB_LENGTH, end - (letters[end - 1] == _S))
    word.parts[word.part_count] = key_of(letters, start, end) >> 32
    word.part_count += 1


@inner
def _split_code(tokens: Tokens, token: int, word: Any) -> None:
    """Make a part of each run of letters or digits, so that WX220B is like WX-220."""
    letters, start, end = tokens.letters, tokens.spellings[token], tokens.spellings[token + 1] - 1
    word.part_count = 0
    for at in range(start + 1, end + 1):
        is_cut = at == end or is_digit(letters[at]) != is_digit(letters[at - 1])
        if is_cut and word.part_count < MOST_PARTS:
            word.parts[word.part_count] = key_of(letters, start, at) >> 32
            word.part_count, start = word.part_count + 1, at


@inner
def _take_figure(
    dictionary: Dictionary, tokens: Tokens, figure: Any, first: int, after: int, word: Any
) -> None:
    """Give a word the meaning of a figure that shares some of its tokens, `first` to `after`."""
    is_inside = figure.first <= first and after <= figure.after
    is_head = first <= figure.number < after and figure.dimension != 0
    if not (is_inside or is_head):
        return
    word.amount, word.dimension = figure.amount, figure.dimension
    word.other_amount, word.other_dimension = figure.other_amount, figure.other_dimension
    word.slack, word.bound = figure.slack, figure.bound
    word.flags |= (STATES_FIGURE if is_head else 0) | (IN_FIGURE if is_inside else 0)
    if word.flags & FUNCTION:
        if figure.after > figure.first + 1 and not figure.bound:  # Its number says what "$" does.
            word.weight = dictionary.parameters[0].light_word_weight
        return
    word.value, table = figure.value, dictionary.quantities
    start, end = tokens.spellings[first], tokens.spellings[first + 1] - 1
    if (figure.dimension == LABEL or figure.value == -np.inf) and after == first + 1:
        _split_code(tokens, first, word)
    elif is_inside and figure.dimension not in (0, LABEL) and figure.value > -np.inf:
        kind = table.kinds[slot_of(table.slots, tokens.keys[first])]
        if kind in (CARDINAL, MULTIPLIER) or (word.flags & CODE and first >= figure.number):
            word.flags |= NUMERIC
            if first >= figure.after_number and tokens.flags[first] & NUMBER:
                word.value = read_digits(tokens.letters, start, end)[0]
            elif word.flags & CODE and not tokens.flags[first] & NUMBER:
                word.flags |= SUFFIXED
                _split_code(tokens, first, word)


@inner
def _spell(tokens: Tokens, first: int, after: int, word: Any) -> None:
    """Note what a word's letters show."""
    key, previous, count = EMPTY_KEY, _SPACE, 0
    for at in range(tokens.spellings[first], tokens.spellings[after]):
        letter = tokens.letters[at]
        if letter != _SPACE:
            key, count = extended(key, letter), count + 1
        if is_digit(letter):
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


@inner
def _find_pole(dictionary: Dictionary, tokens: Tokens, first: int, after: int, word: Any) -> None:
    for token in range(first, after):
        pole = dictionary.poles[slot_of(dictionary.slots, tokens.keys[token])]
        is_inner = first < token < after - 1 or token == first < after - 1
        if pole and not (is_inner and tokens.flags[token] & STOP_WORD):
            word.pole = pole
            is_last = after == len(tokens.keys) or tokens.flags[after] & AFTER_BREAK
            word.flags |= PARTICLE if pole >> 3 in PARTICLE_AXES and is_last else 0


@inner
def _describe(
    dictionary: Dictionary, tokens: Tokens, mentions: Mentions, at: int, figure: Any, word: Any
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
    _find_pole(dictionary, tokens, first, after, word)
    if flags & (STOP_WORD | DENIAL):
        word.flags |= FUNCTION
        word.letters = word.lemma = mentions.keys[at]
        word.flags |= AGENT if word.lemma == extended(extended(EMPTY_KEY, _B), _Y) else 0
        word.concept = -1
        kind = dictionary.classes[slot_of(dictionary.slots, mentions.keys[at])]
        word.value = DENIALS if flags & DENIAL else kind
        weight = fit.light_word_weight if 0 < word.value < DENIALS else fit.function_weight
        word.weight = fit.negation_weight if word.value == DENIALS else weight
        _take_figure(dictionary, tokens, figure, first, after, word)
        return

    _spell(tokens, first, after, word)
    _take_figure(dictionary, tokens, figure, first, after, word)
    if not has_senses and not word.flags & (NUMERIC | IN_FIGURE * (word.dimension > LABEL)):
        word.flags |= UNKNOWN
    is_capital = flags & (CAPITAL | AFTER_STOP) == CAPITAL
    is_proper = mentions.traits[sense] & PROPER if has_senses else is_capital
    word.flags |= PROPER_NAME | THING if is_proper else 0
    if has_senses and mentions.traits[sense] & NOUN and not word.flags & NUMERIC:
        word.flags |= THING
    may_act = word.flags & UNKNOWN > 0
    for row in range(sense, mentions.senses[at + 1]):
        may_act |= mentions.traits[row] & VERB > 0
    word.flags |= ACTION if may_act and not flags & AFTER_BREAK else 0
    word.weight = fit.capital_weight if is_capital and not word.flags & TERM else 1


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


@inner
def _next_figure(figures: RecordArray, at: int, first: int, after: int) -> int:
    """The first figure from `at` on that may bear on the word with these tokens."""
    while at < len(figures) and (
        figures[at].after <= first or (figures[at].dimension == 0 and figures[at].after < after)
    ):
        at += 1
    return at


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
    figures, none, ahead = figures_of(dictionary.quantities, tokens), np.zeros(1, FIGURE)[0], 0
    none.number = -1
    for text in range(len(offsets) - 1):
        content = last = 0
        for at in range(offsets[text], offsets[text + 1]):
            own_forms[at] = form_of(mentions, at)
            prefetch(dictionary.forms, first_slot(dictionary.forms, own_forms[at]))
            prefetch(dictionary.rows, first_slot(dictionary.forms, own_forms[at]))
        for at in range(offsets[text], offsets[text + 1]):
            word = words[at]
            ahead = _next_figure(figures, ahead, mentions.tokens[at], mentions.tokens[at + 1])
            figure = figures[ahead] if ahead < len(figures) else none
            _describe(dictionary, tokens, mentions, at, figure, word)
            if word.flags & FUNCTION:
                continue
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
