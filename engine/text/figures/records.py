"""A figure is a number, quantity, date or code in a text: its record, and when two agree."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, long, outlined
from semkin.engine.arrays.keys import Codes, key_of, slot_of
from semkin.engine.text.figures.units import QuantityTable
from semkin.engine.text.tokens import AFTER_BREAK, Tokens

PLAIN, RANK, DATE, TIME, RELEASE, LABEL = range(1, 7)
"""Dimensions that no unit has: of 5, 5th, 5 May, 5 pm, version 5.1 and X5."""
MEASURED = 1 << 60
"""This is added to a unit's dimension, which may be 0."""

MEANING = [
    ("value", np.float64),  # The number as written: 500 for 500 ml.
    ("amount", np.float64),  # In base units; a date's yyyymmdd; a code's key.
    ("dimension", np.int64),
    ("other_amount", np.float64),  # A second reading: "pounds" are also money.
    ("other_dimension", np.int64),
    ("slack", np.float32),  # How far the amount may have been rounded.
    ("bound", np.int32),  # As in "over 65", or else 0.
]
FIGURE = np.dtype(
    [
        *MEANING,
        ("unit", np.float64),  # The size of its unit.
        ("first", np.int64),
        ("after", np.int64),  # Its tokens.
        ("number", np.int64),
        ("after_number", np.int64),  # Those of them that are its number.
    ]
)

_ZERO, _NINE, _DOT, _MINUS, _SLASH = map(ord, "09.-/")
_MOST_DIGITS = 15
_ROUNDING = 1e-12


class Passage(NamedTuple):
    """One text's tokens, from `start` to `end`."""

    table: QuantityTable
    tokens: Tokens
    origin: int
    length: int
    """Where its characters are in the tokens' source."""
    start: int
    end: int


def spelled(word: str) -> tuple[int, ...]:
    return tuple(map(ord, word))


@inner
def is_spelled(text: Passage, at: int, end: int, word: tuple[int, ...]) -> bool:
    """Whether the batch's letters from `at` to `end` are a word."""
    if end - at != len(word):
        return False
    for place in range(len(word)):  # noqa: SIM110
        if text.tokens.letters[at + place] != word[place]:
            return False
    return True


@inner
def letters_of(text: Passage, token: int) -> tuple[int, int]:
    """Where a token's letters start and end. One outside the text has none."""
    if not text.start <= token < text.end:
        return 0, 0
    return text.tokens.spellings[token], text.tokens.spellings[token + 1] - 1


@inner
def is_word(text: Passage, token: int, word: tuple[int, ...]) -> bool:
    start, end = letters_of(text, token)
    return is_spelled(text, start, end, word)


@inner
def runs_on(text: Passage, token: int) -> bool:
    """Whether a token follows another with no punctuation that parts them."""
    return text.start < token < text.end and not text.tokens.flags[token] & AFTER_BREAK


@inner
def mark_after(text: Passage, token: int) -> int:
    """The character that directly follows a token, or else 0."""
    end = text.tokens.ends[token]
    return long(text.tokens.source.codes[text.origin + end]) if end < text.length else 0


@inner
def link_before(text: Passage, token: int) -> int:
    """The one character between a token and the one before it, or else 0."""
    tokens = text.tokens
    if not text.start < token < text.end or tokens.starts[token] != tokens.ends[token - 1] + 1:
        return 0
    return mark_after(text, token - 1)


@inner
def entry_of(text: Passage, token: int) -> int:
    """A token's slot in the table. It is an empty one for a token outside the text."""
    key = text.tokens.keys[token] if text.start <= token < text.end else 0
    return slot_of(text.table.slots, key)


@outlined
def entry_as_written(text: Passage, token: int, at: int, end: int) -> int:
    """The slot of some of a token's letters. Case counts where the table has it: MW, mW."""
    tokens, slots = text.tokens, text.table.slots
    shift = text.origin + tokens.ends[token] - (tokens.spellings[token + 1] - 1)
    if at + shift >= text.origin:
        slot = slot_of(slots, key_of(tokens.source.codes, at + shift, end + shift))
        if slots[slot]:
            return slot
    return slot_of(slots, key_of(tokens.letters, at, end))


@inner
def is_digit(letter: int) -> bool:
    return _ZERO <= letter <= _NINE


@outlined
def read_digits(letters: Codes, start: int, end: int) -> tuple[float, float, int]:
    """The number that some letters start with, what its last digit is worth, and where it ends.

    That is `start` if there is none, or if the digits are too many or too padded to count things.
    """
    value = scale = 0.0
    first = at = start + (start < end and letters[start] == _MINUS)
    while at < end and (is_digit(letters[at]) or (letters[at] == _DOT and scale == 0)):
        if letters[at] == _DOT:
            scale = 1.0
        else:
            value, scale = 10 * value + (letters[at] - _ZERO), 10 * scale
        at += 1
    if not first < at <= first + _MOST_DIGITS or (
        at > first + 3 and scale == 0 and letters[first] == _ZERO
    ):
        return 0.0, 0.0, start
    step = 1 / max(scale, 1.0)
    value /= max(scale, 1.0)
    if at + 2 == end and letters[at] == _SLASH and letters[at + 1] > _ZERO:  # ½
        value, step, at = value / (letters[at + 1] - _ZERO), 0.0, end
    return value if first == start else -value, step, at


@outlined
def whole_number(text: Passage, token: int, least: int, most: int) -> int:
    """A token's value if it is just a whole number of so many digits, or else -1."""
    start, end = letters_of(text, token)
    value, step, after = read_digits(text.tokens.letters, start, end)
    is_whole = after == end and step == 1 and value >= 0
    return int(value) if is_whole and least <= end - start <= most else -1


@inner
def _has_reading(a: Any, b: Any) -> bool:
    """Whether the second reading of `a` is the first of `b`."""
    return bool(a.other_dimension == b.dimension != 0 and a.other_amount == b.amount)


@inner
def are_equal(a: Any, b: Any) -> bool:
    """Whether two figures are one, such as 500 ml and 0.5 l, or 1 mile and 1.6 km."""
    slack = min(a.slack, b.slack) + (_ROUNDING * abs(a.amount) if a.dimension > LABEL else 0)
    if a.dimension == b.dimension != 0 and abs(a.amount - b.amount) <= slack:
        return True
    # 3/4/2030 may be 3 April, but it is not 4/3/2030.
    if a.other_dimension == b.other_dimension and a.dimension == b.dimension in (DATE, TIME):
        return False
    return _has_reading(a, b) or _has_reading(b, a)


@inner
def _is_part_of(a: Any, b: Any) -> bool:
    if b.dimension != DATE:
        return bool(a.dimension == PLAIN and a.amount == b.value and b.dimension != LABEL)
    whole, part = int(b.amount), int(a.amount)
    if a.dimension != DATE:
        return a.dimension in (PLAIN, RANK) and part in (whole // 10_000, whole % 100)
    is_year = part // 10_000 in (0, whole // 10_000) or whole < 10_000
    is_day = part % 100 in (0, whole % 100) or whole % 100 == 0
    return is_year and is_day and part // 100 % 100 == whole // 100 % 100


@inner
def agree(a: Any, b: Any) -> bool:
    """Whether two figures are equal, or one just says less: 50 and 50 cm, May and 5 May."""
    return are_equal(a, b) or _is_part_of(a, b) or _is_part_of(b, a)
