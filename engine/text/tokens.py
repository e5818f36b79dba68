"""Cut a batch of texts into normalised words, with their spans."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, monomorphic_kernel
from semkin.engine.arrays.keys import (
    Codes,
    Packed,
    claim_slots,
    empty_slots,
    key_of,
    keys_of,
    pack,
    slot_of,
)
from semkin.engine.arrays.tables import Ints, Longs
from semkin.engine.text.cutting.alphabet import (
    ALPHABET,
    CODE_BITS,
    DIGIT,
    LOWER,
    MARK,
    PUNCTUATION,
    SOLO,
    SPACE,
    UPPER,
    Alphabet,
    learn,
)
from semkin.engine.text.cutting.characters import Characters, fold_at, kind_at
from semkin.engine.text.cutting.codes import is_sign
from semkin.engine.text.cutting.numerals import decimal_mark, roman_numeral, symbol_at, whole_part
from semkin.engine.text.cutting.punctuation import clitic_length, is_not, joins, starts_word
from semkin.engine.text.function_words import function_words
from semkin.engine.text.ids import LONGEST_ID, loose_key, may_list_ids

CAPITAL, ALL_CAPS, NUMBER = 1, 2, 4
AFTER_PAUSE, AFTER_COLON, AFTER_STOP = 8, 16, 32
"""What stands before a word: a comma, bracket or dash; a colon; the end of a sentence or line."""
STOP_WORD, NEGATION, CONJUNCTION = 64, 128, 256
AFTER_BREAK = AFTER_PAUSE | AFTER_COLON | AFTER_STOP

_BLANK, _DOT, _ZERO, _COLON, _MINUS, _PLUS, _AMPERSAND = map(ord, " .0:-+&")
_S, _W, _O, _C, _A = map(ord, "swoca")
_STOPS, _PAUSES = tuple(map(ord, ".!?;\n")), tuple(map(ord, ",()[]{}—–|\t"))
_BANG, _EQUALS, _UNEQUAL = map(ord, "!=≠")
_ROMAN_DIGITS = tuple(map(ord, "ivx"))
_AND, _NOT, _WILL, _POSITIVE, _NEGATIVE = (
    np.array([*map(ord, word)]) for word in ("and", "not", "will", "positive", "negative")
)
_MOST_LETTERS = len(_POSITIVE) + 1
"""That one character is spelled with, and a space."""


class Tokens(NamedTuple):
    offsets: Longs
    """Text i has tokens `offsets[i]` to `offsets[i + 1]`."""
    text_keys: Longs
    """The key of each whole text as written, less outer spaces, which may be a concept's id."""
    id_keys: Longs
    """The key that it shares with other spellings of that id."""
    id_lists: Longs
    """The texts that may be lists of ids."""
    starts: Ints
    ends: Ints
    """Characters in the token's own text."""
    keys: Longs
    flags: Ints
    spellings: Longs
    """Token t is spelled `letters[spellings[t]:spellings[t + 1] - 1]`; a space follows each."""
    letters: Codes
    source: Packed
    """The texts as written."""

    def words(self) -> list[str]:
        """Every token's normalised spelling."""
        return self.letters.tobytes().decode("utf-32-le").split(" ")[:-1]

    def word(self, token: int) -> str:
        letters = self.letters[self.spellings[token] : self.spellings[token + 1] - 1]
        return letters.tobytes().decode("utf-32-le")


class _Roles(NamedTuple):
    slots: Longs
    flags: Ints


@cache
def _roles(language: str) -> _Roles:
    words = function_words(language)
    slots = empty_slots(2 * len(words.every))
    flags = np.zeros(len(slots), np.int32)
    for listed, flag in zip(words, (NEGATION, CONJUNCTION, STOP_WORD), strict=True):
        flags[claim_slots(slots, keys_of(listed))] |= flag
    return _Roles(slots, flags)


@inner
def _write(fold: int, letters: Codes, size: int) -> int:
    while fold:
        letters[size] = fold & ((1 << CODE_BITS) - 1)
        size += 1
        fold >>= CODE_BITS
    return size


@inner
def _read_word(text: Characters, at: int, letters: Codes, size: int) -> tuple[int, int, int]:
    """Spell the word that starts at `at`. Returns its end, the letters' new size and its flags."""
    if kind_at(text, at) == PUNCTUATION:  # -3 or .5
        is_negative = fold_at(text, at) == _MINUS
        size, at = _write(_MINUS * is_negative, letters, size), at + is_negative
        size = _write(_ZERO * (fold_at(text, at) == _DOT), letters, size)
    start, first, previous = at, kind_at(text, at), SPACE
    uppers = lowers = whole = 0
    has_comma = False
    while at < text.end:
        kind, fold = kind_at(text, at), fold_at(text, at)
        if kind == DIGIT:
            if at > start and fold >> 2 * CODE_BITS:  # 1½
                break
            if at == start or previous >= LOWER:
                whole, has_comma = whole_part(text, at)
                has_comma &= at == start
        if at > start and kind != MARK and (kind <= SOLO or first == SOLO):
            if kind == SOLO or first == SOLO:
                break
            if at == whole and has_comma:
                fold = _DOT
            elif at < whole:
                fold = 0
            else:
                joint = 0 if kind == SPACE else joins(text, start, at)
                if joint == 0:
                    break
                fold *= joint > 0
        uppers += kind == UPPER
        lowers += kind == LOWER
        size, at, previous = _write(fold, letters, size), at + 1, kind
    flags = CAPITAL if first == UPPER else 0
    if uppers > 1 and lowers <= (text.codes[at - 1] == _S):
        flags |= ALL_CAPS
    if uppers + lowers == 0 and first != SOLO:
        flags |= NUMBER
    return at, size, flags


@inner
def _spell(word: Longs, letters: Codes, size: int) -> int:
    for letter in word:
        letters[size] = letter
        size += 1
    return size


@inner
def _read_token(text: Characters, at: int, letters: Codes, size: int) -> tuple[int, int, int]:
    """As `_read_word`, but & is spelled "and", and don't is "do" and then "not"."""
    if fold_at(text, at) == _AMPERSAND:
        return at + 1, _spell(_AND, letters, size), 0
    if is_not(text, at):
        return at + 3, _spell(_NOT, letters, size), 0
    end, spelled, flags = _read_word(text, at, letters, size)
    if not is_not(text, end - 1):
        return end, spelled, flags
    if end - at == 3 and letters[size] == _W and letters[size + 1] == _O:
        return end - 1, _spell(_WILL, letters, size), flags
    is_can = end - at == 3 and letters[size] == _C and letters[size + 1] == _A
    return end - 1, spelled - (not is_can), flags


@inner
def _read_symbol(
    text: Characters, at: int, word: int, is_number: bool, letters: Codes, size: int
) -> tuple[int, int, int]:
    """As `_read_word`, for punctuation with a meaning. Any other ends where it starts.

    A token ends just here if `word`, its start, is not `at`. Its sign is spelled as a word, so
    that HER2+ is "HER2-positive". A number's symbols are function words.
    """
    if word < at and kind_at(text, at - 1) >= MARK and is_sign(text, word, at):
        if is_number:  # 65+
            return at + 1, _write(_PLUS, letters, size), STOP_WORD
        sign = _POSITIVE if fold_at(text, at) == _PLUS else _NEGATIVE
        return at + 1, _spell(sign, letters, size), 0
    is_spelled_out = text.codes[at] == _BANG and fold_at(text, at + 1) == _EQUALS
    if is_spelled_out or text.codes[at] == _UNEQUAL:
        return at + 1 + is_spelled_out, _spell(_NOT, letters, size), 0
    symbol, length = symbol_at(text, at)
    return at + length, _write(symbol, letters, size), STOP_WORD


@inner
def _spell_numeral(value: int, letter: int, letters: Codes, size: int) -> int:
    size = _write(_ZERO + value // 10 if value > 9 else 0, letters, size)
    return _write(letter, letters, _write(_ZERO + value % 10, letters, size))


@inner
def _break_at(text: Characters, at: int) -> int:
    mark = fold_at(text, at)
    if mark == _BLANK:
        return 0
    if mark in _STOPS:
        return AFTER_STOP
    if mark in _PAUSES or (mark == _MINUS and kind_at(text, at - 1) < SOLO):
        return AFTER_PAUSE
    return AFTER_COLON if mark == _COLON else 0


@inner
def _cut(text: Characters, roles: _Roles, out: Tokens, count: int) -> int:
    """Append one text's tokens, and return the new number of tokens."""
    at, pending, flags = text.start, AFTER_STOP, 0
    previous, previous_end, last_numeral = at - 1, at - 1, -3
    while at < text.end:
        size, is_number = out.spellings[count], flags & NUMBER > 0
        end = spelled = at
        if starts_word(text, at):
            end, spelled, flags = _read_token(text, at, out.letters, size)
        elif kind_at(text, at) == PUNCTUATION:
            word = previous if previous_end == at else at
            end, spelled, flags = _read_symbol(text, at, word, is_number, out.letters, size)
        if end == at:
            pending |= _break_at(text, at)
            at += max(1, clitic_length(text, at))
            continue
        if out.letters[size] in _ROMAN_DIGITS:
            is_listed = count - last_numeral == 1 and not pending & AFTER_STOP
            is_listed |= count - last_numeral == 2 and out.flags[count - 1] & CONJUNCTION > 0
            before = text.end if pending & AFTER_STOP else previous
            value, letter = roman_numeral(text, at, end, before, is_listed)
            if value:
                spelled = _spell_numeral(value, letter, out.letters, size)
                flags, last_numeral = 0 if letter else NUMBER, count
        key = key_of(out.letters, size, spelled)
        out.letters[spelled] = _BLANK
        out.starts[count], out.ends[count] = at - text.start, end - text.start
        out.keys[count] = key
        out.flags[count] = flags | pending | roles.flags[slot_of(roles.slots, key)]
        out.spellings[count + 1] = spelled + 1
        previous, previous_end, at, pending, count = at, end, end, 0, count + 1
    return count


@inner
def _text_keys(text: Characters) -> tuple[int, int]:
    start, end = text.start, text.end
    while start < end and kind_at(text, start) == SPACE:
        start += 1
    while start < end and kind_at(text, end - 1) == SPACE:
        end -= 1
    key = key_of(text.codes, start, min(end, start + LONGEST_ID + 1))
    return key, loose_key(text.codes, start, end) or key


@monomorphic_kernel
def _tokenize(texts: Packed, alphabet: Alphabet, roles: _Roles, mark: int) -> Tokens:
    # Room for the worst case costs nothing: untouched pages are never mapped.
    most = len(texts.codes)
    out = Tokens(
        np.empty(len(texts.lengths) + 1, np.int64),
        np.empty(len(texts.lengths), np.int64),
        np.empty(len(texts.lengths), np.int64),
        np.empty(len(texts.lengths), np.int64),
        np.empty(most, np.int32),
        np.empty(most, np.int32),
        np.empty(most, np.int64),
        np.empty(most, np.int32),
        np.empty(most + 1, np.int64),
        np.empty(most * _MOST_LETTERS, np.uint32),
        texts,
    )
    out.offsets[0] = out.spellings[0] = start = lists = 0
    for index, length in enumerate(texts.lengths):
        text = Characters(texts.codes, alphabet, start, start + length, mark)
        out.text_keys[index], out.id_keys[index] = _text_keys(text)
        out.id_lists[lists] = index
        lists += may_list_ids(texts.codes, start, start + length)
        out.offsets[index + 1] = _cut(text, roles, out, out.offsets[index])
        start += length
    count = out.offsets[-1]
    return Tokens(
        out.offsets,
        out.text_keys,
        out.id_keys,
        out.id_lists[:lists],
        out.starts[:count],
        out.ends[:count],
        out.keys[:count],
        out.flags[:count],
        out.spellings[: count + 1],
        out.letters[: out.spellings[count]],
        texts,
    )


def tokenize(texts: Sequence[str], language: str = "en") -> Tokens:
    """Cut texts into words. Function words are flagged by the language."""
    packed = pack(texts)
    if not all(map(str.isascii, texts)):
        learn(packed.codes[packed.codes > 127])
    return _tokenize(packed, ALPHABET, _roles(language), decimal_mark(language))
