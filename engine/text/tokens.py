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
from semkin.engine.text.alphabet import (
    ALPHABET,
    CODE_BITS,
    DIGIT,
    LONGEST_FOLD,
    LOWER,
    MARK,
    PUNCTUATION,
    SOLO,
    SPACE,
    UPPER,
    Alphabet,
    learn,
)
from semkin.engine.text.function_words import function_words
from semkin.engine.text.ids import LONGEST_ID, loose_key, may_list_ids

CAPITAL, ALL_CAPS, NUMBER = 1, 2, 4
AFTER_PAUSE, AFTER_COLON, AFTER_STOP = 8, 16, 32
"""What stands before a word: a comma, bracket or dash; a colon; the end of a sentence or line."""
STOP_WORD, NEGATION, CONJUNCTION = 64, 128, 256
AFTER_BREAK = AFTER_PAUSE | AFTER_COLON | AFTER_STOP

TOKENISER_VERSION = 2
"""Stores keep terms, so this rises with any change to the words or keys of a text or an id."""

_BLANK, _DOT, _COMMA, _COLON, _QUOTE, _MINUS, _PLUS, _SHARP, _AMPERSAND = map(ord, " .,:'-+#&")
_D, _E, _L, _M, _N, _R, _S, _T, _V, _W, _O, _C, _A = map(ord, "delmnrstvwoca")
_STOPS, _PAUSES = tuple(map(ord, ".!?;\n")), tuple(map(ord, ",()[]{}—–|\t"))
_AND, _NOT, _WILL = (np.array([ord(letter) for letter in word]) for word in ("and", "not", "will"))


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


class _Characters(NamedTuple):
    codes: Codes
    alphabet: Alphabet
    start: int
    end: int


@cache
def _roles(language: str) -> _Roles:
    words = function_words(language)
    slots = empty_slots(2 * len(words.every))
    flags = np.zeros(len(slots), np.int32)
    for listed, flag in zip(words, (NEGATION, CONJUNCTION, STOP_WORD), strict=True):
        flags[claim_slots(slots, keys_of(listed))] |= flag
    return _Roles(slots, flags)


@inner
def _kind(text: _Characters, at: int) -> int:
    return text.alphabet.kinds[text.codes[at]] if text.start <= at < text.end else SPACE


@inner
def _fold(text: _Characters, at: int) -> int:
    return text.alphabet.folds[text.codes[at]] if text.start <= at < text.end else _BLANK


@inner
def _is_initial(text: _Characters, at: int) -> bool:
    return _kind(text, at) >= LOWER and _kind(text, at - 1) < MARK and _kind(text, at + 1) < MARK


@inner
def _is_sense(text: _Characters, at: int) -> bool:
    """Whether the .n.01 of a wordnet's id starts at `at`. A wrong id must not read as words."""
    is_dotted = _fold(text, at) == _DOT and _fold(text, at + 2) == _DOT
    is_numbered = _kind(text, at + 1) == LOWER and _kind(text, at + 3) == DIGIT
    return is_dotted and is_numbered and _kind(text, at - 1) >= LOWER


@inner
def _joins(text: _Characters, at: int) -> int:
    """1 if punctuation belongs to the word before it, -1 if the word runs on without it, or 0."""
    mark, before, after = _fold(text, at), _kind(text, at - 1), _kind(text, at + 1)
    if mark == _DOT:
        if (before == DIGIT and after == DIGIT) or _is_sense(text, at) or _is_sense(text, at - 2):
            return 1  # 3.5
        is_last = _fold(text, at - 2) == _DOT and after < MARK
        return -int(_is_initial(text, at - 1) and (is_last or _is_initial(text, at + 1)))  # U.S.
    if mark == _COMMA and before == DIGIT:  # 1,000
        digits = 0
        while _kind(text, at + 1 + digits) == DIGIT:
            digits += 1
        return -int(digits == 3)
    if mark == _COLON:  # HP:0001250
        return int(before >= LOWER and after == DIGIT and _kind(text, at + 4) == DIGIT)
    return int(mark in (_PLUS, _SHARP) and before != DIGIT and after < MARK)  # C++


@inner
def _read_word(text: _Characters, at: int, letters: Codes, size: int) -> tuple[int, int, int]:
    """Spell the word that starts at `at`. Returns its end, the letters' new size and its flags."""
    start, first = at, _kind(text, at)
    uppers = lowers = 0
    while at < text.end:
        kind = _kind(text, at)
        if at > start and kind != MARK:
            if kind == SPACE or SOLO in (kind, first):
                break
            if kind == PUNCTUATION:
                joins = _joins(text, at)
                if joins == 0:
                    break
                if joins < 0:
                    at += 1
                    continue
        uppers += kind == UPPER
        lowers += kind == LOWER
        fold = _fold(text, at)
        while fold:
            letters[size] = fold & ((1 << CODE_BITS) - 1)
            size += 1
            fold >>= CODE_BITS
        at += 1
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
def _clitic_length(text: _Characters, at: int) -> int:
    """The length of the 's, 'd, 'm, 'll, 're or 've at `at`, or 0."""
    if _fold(text, at) != _QUOTE or _kind(text, at - 1) < MARK:
        return 0
    first, second = _fold(text, at + 1), _fold(text, at + 2)
    if _kind(text, at + 2) < MARK:
        return 2 if first in (_S, _D, _M) else 0
    is_clitic = (first == _L and second == _L) or (first in (_R, _V) and second == _E)
    return 3 if is_clitic and _kind(text, at + 3) < MARK else 0


@inner
def _is_not(text: _Characters, at: int) -> bool:
    """Whether n't starts at `at`."""
    return (
        _fold(text, at + 1) == _QUOTE
        and _fold(text, at) == _N
        and _fold(text, at + 2) == _T
        and _kind(text, at + 3) < MARK
    )


@inner
def _read_token(text: _Characters, at: int, letters: Codes, size: int) -> tuple[int, int, int]:
    """As `_read_word`, but & is spelled "and", and don't is "do" and then "not"."""
    if _fold(text, at) == _AMPERSAND:
        return at + 1, _spell(_AND, letters, size), 0
    if _is_not(text, at):
        return at + 3, _spell(_NOT, letters, size), 0
    end, spelled, flags = _read_word(text, at, letters, size)
    if not _is_not(text, end - 1):
        return end, spelled, flags
    if end - at == 3 and letters[size] == _W and letters[size + 1] == _O:
        return end - 1, _spell(_WILL, letters, size), flags
    is_can = end - at == 3 and letters[size] == _C and letters[size + 1] == _A
    return end - 1, spelled - (not is_can), flags


@inner
def _starts_token(text: _Characters, at: int) -> bool:
    kind, mark = _kind(text, at), _fold(text, at)
    if kind != PUNCTUATION:
        return kind == SOLO or kind > MARK
    is_sign = mark == _MINUS and _kind(text, at - 1) == SPACE and _kind(text, at + 1) == DIGIT
    return is_sign or mark == _AMPERSAND


@inner
def _break_at(text: _Characters, at: int) -> int:
    mark = _fold(text, at)
    if mark == _BLANK:
        return 0
    if mark in _STOPS:
        return AFTER_STOP
    if mark in _PAUSES or (mark == _MINUS and _kind(text, at - 1) < SOLO):
        return AFTER_PAUSE
    return AFTER_COLON if mark == _COLON else 0


@inner
def _cut(text: _Characters, roles: _Roles, out: Tokens, count: int) -> int:
    """Append one text's tokens, and return the new number of tokens."""
    at, pending = text.start, AFTER_STOP
    while at < text.end:
        if not _starts_token(text, at):
            pending |= _break_at(text, at)
            at += max(1, _clitic_length(text, at))
            continue
        size = out.spellings[count]
        end, spelled, flags = _read_token(text, at, out.letters, size)
        key = key_of(out.letters, size, spelled)
        out.letters[spelled] = _BLANK
        out.starts[count], out.ends[count] = at - text.start, end - text.start
        out.keys[count] = key
        out.flags[count] = flags | pending | roles.flags[slot_of(roles.slots, key)]
        out.spellings[count + 1] = spelled + 1
        at, pending, count = end, 0, count + 1
    return count


@inner
def _text_keys(text: _Characters) -> tuple[int, int]:
    start, end = text.start, text.end
    while start < end and _kind(text, start) == SPACE:
        start += 1
    while start < end and _kind(text, end - 1) == SPACE:
        end -= 1
    key = key_of(text.codes, start, min(end, start + LONGEST_ID + 1))
    return key, loose_key(text.codes, start, end) or key


@monomorphic_kernel
def _tokenize(texts: Packed, alphabet: Alphabet, roles: _Roles) -> Tokens:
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
        np.empty(most * (LONGEST_FOLD + 1), np.uint32),
        texts,
    )
    out.offsets[0] = out.spellings[0] = start = lists = 0
    for index, length in enumerate(texts.lengths):
        text = _Characters(texts.codes, alphabet, start, start + length)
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
    return _tokenize(packed, ALPHABET, _roles(language))
