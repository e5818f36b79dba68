"""Look at one text's characters from a kernel. Beyond its ends there are spaces."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner
from semkin.engine.arrays.keys import Codes
from semkin.engine.arrays.tables import Longs
from semkin.engine.text.cutting.alphabet import DIGIT, LOWER, SPACE, Alphabet

_BLANK = ord(" ")
_LONGEST_PACKED = 9


class Characters(NamedTuple):
    codes: Codes
    alphabet: Alphabet
    start: int
    end: int
    decimal_mark: int
    """That of its language."""


@inner
def kind_at(text: Characters, at: int) -> int:
    return text.alphabet.kinds[text.codes[at]] if text.start <= at < text.end else SPACE


@inner
def fold_at(text: Characters, at: int) -> int:
    return text.alphabet.folds[text.codes[at]] if text.start <= at < text.end else _BLANK


@inner
def digits_at(text: Characters, at: int) -> int:
    """How many there are in a row."""
    end = at
    while kind_at(text, end) == DIGIT:
        end += 1
    return end - at


def short_words(words: str) -> Longs:
    """ASCII words of up to nine letters as numbers, which a kernel can have as a constant."""
    return np.array(
        [sum(ord(c) << 7 * place for place, c in enumerate(word)) for word in words.split()]
    )


@inner
def place_among(words: Longs, text: Characters, at: int) -> int:
    """Which of some `short_words` the letters at `at` spell, or else -1."""
    word = length = 0
    while kind_at(text, at + length) >= LOWER:
        if length == _LONGEST_PACKED or fold_at(text, at + length) > 127:
            return -1
        word |= fold_at(text, at + length) << 7 * length
        length += 1
    for place in range(len(words)):
        if words[place] == word:
            return place
    return -1
