"""Codes that are written in pieces, such as MF209-B1 or 010-10747-03."""

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.keys import EMPTY_KEY, Codes, extended
from semkin.engine.arrays.tables import Longs
from semkin.engine.text.figures.records import is_digit
from semkin.engine.text.tokens import Tokens

_JOINTS = tuple(map(ord, "-/‐‑"))
_SPACE = ord(" ")
MOST_PIECES, FEWEST_SERIAL_DIGITS = 6, 7


@inner
def _key(letters: Codes, start: int, end: int) -> int:
    """Of some tokens without their spaces, or 0 if they are no code: 1-2 is not 12."""
    key, digits, size = EMPTY_KEY, 0, 0
    for at in range(start, end):
        if letters[at] != _SPACE:
            key = extended(key, letters[at])
            digits += is_digit(letters[at])
            size += 1
    return key if digits >= (1 if digits < size else FEWEST_SERIAL_DIGITS) else 0


@kernel
def joined_codes(tokens: Tokens) -> Longs:
    """A row for each: its first token, the one after its last, and its key as one word."""
    found, count, origin = np.empty((len(tokens.keys) // 2 + 1, 3), np.int64), 0, 0
    for text, length in enumerate(tokens.source.lengths):
        first, end = tokens.offsets[text], tokens.offsets[text + 1]
        for after in range(first + 1, end + 1):
            gap = tokens.ends[after - 1]
            is_tight = after < end and tokens.starts[after] == gap + 1
            if is_tight and tokens.source.codes[origin + gap] in _JOINTS:
                continue
            if 1 < after - first <= MOST_PIECES:
                key = _key(tokens.letters, tokens.spellings[first], tokens.spellings[after])
                found[count, 0], found[count, 1], found[count, 2] = first, after, key
                count += key != 0
            first = after
        origin += length
    return found[:count]
