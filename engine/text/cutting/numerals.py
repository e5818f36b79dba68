"""How numbers are written: the marks between digits, Roman numerals, and symbols beside them."""

import re
from functools import cache

from semkin.engine.arrays.kernels import inner
from semkin.engine.text.cutting.alphabet import DIGIT, LOWER, MARK, SPACE
from semkin.engine.text.cutting.characters import (
    Characters,
    digits_at,
    fold_at,
    kind_at,
    place_among,
    short_words,
)

_BLANK, _DOT, _COMMA, _QUOTE, _MINUS, _EQUALS, _ZERO, _A, _D, _E = map(ord, " .,'-=0ade")
_LESS, _MORE, _AT_MOST, _AT_LEAST = map(ord, "<>≤≥")
_CURRENCIES, _AFTER_NUMBERS = tuple(map(ord, "$¢£¥")), tuple(map(ord, "%‰°"))
_FIRST_CURRENCY, _LAST_CURRENCY = 0x20A0, 0x20CF
_CELSIUS, _FAHRENHEIT = map(ord, "℃℉")
_BEFORE_SIGNS = tuple(map(ord, "([=:<>≤≥~"))
_LONGEST_NUMBER = 40
_FEWEST_SERIAL_DIGITS = 7

_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = short_words(" ".join(tens * "x" + ones for tens in range(4) for ones in _ONES))
_LETTERED = short_words(" ".join(ones + letter for ones in _ONES[1:5] for letter in "abc"))
_ALSO_WORDS = (1, 4, 5, 6, 10, 11, 20, 30)
"""The pronoun, "IV" for intravenous, the X chromosome and so on."""
_NUMBERED = short_words(
    """type types typ tipo stage stages stade stadium grade grades grad phase phases class classes
    factor factors complex collagen nerve level group category tier part chapter section title
    article volume vol act schedule annex appendix mark mk war"""
)
_AFTER_PRONOUN = short_words(
    """am was have had do did don didn can cannot could will would should must need want like love
    use get got think know see saw take took bought read wrote sent paid chose made found just"""
)
_DECIMAL_COMMA = re.compile(
    r"(af|az|be|bg|bs|ca|cs|da|de|el|es|et|eu|fi|fr|gl|hr|hu|hy|id|is|it|ka|kk|lt|lv|mk|nb|nl|nn|no"
    r"|pl|pt|ro|ru|sk|sl|sq|sr|sv|tr|uk|vi)(-.*)?"
)
_DECIMAL_POINT = re.compile(r"(de|it)-(ch|li)|es-(419|cu|do|gt|hn|mx|ni|pa|pe|pr|sv|us)")
"""Regions that differ from their language. Stored terms depend on both, so no library's table."""


@cache
def decimal_mark(language: str) -> int:
    tag = language.lower().replace("_", "-")
    return _COMMA if _DECIMAL_COMMA.fullmatch(tag) and not _DECIMAL_POINT.match(tag) else _DOT


@inner
def whole_part(text: Characters, start: int) -> tuple[int, bool]:
    """Where a number's groups of digits end, and whether a decimal comma stands there.

    Of 1,500 and 1.500, the one with the language's decimal mark is a fraction. The rest of the text
    has no say, so that a stored name is spelled the same inside any longer text.
    """
    first = digits_at(text, start)
    at, mark = start + first, fold_at(text, start + first)
    if kind_at(text, at + 1) != DIGIT:
        return at, False
    if mark == _MINUS:
        return max(at, _serial_end(text, start)), False
    groups = 0
    can_group = first <= 3 and fold_at(text, start) != _ZERO
    while can_group and fold_at(text, at) == mark:
        size = _group_at(text, at)
        if size == 0:
            break
        at, groups = at + 1 + size, groups + 1
        can_group = at - start < _LONGEST_NUMBER
    last, decimals = fold_at(text, at), digits_at(text, at + 1)
    has_decimals = decimals > 0 and last in (_DOT, _COMMA)
    if groups and not (has_decimals and last == mark):
        if groups == 1 and mark == text.decimal_mark and not has_decimals:
            return start + first, mark == _COMMA
        is_address = mark == _DOT and groups > 2 and fold_at(text, at - 3) != _ZERO  # Of IP
        if has_decimals or not is_address:
            return at, has_decimals and last == _COMMA
    elif mark == _COMMA and not groups:
        is_fraction = decimals < 3 or fold_at(text, start) == _ZERO or mark == text.decimal_mark
        return at, is_fraction and not _is_listed(text, start, at + 1 + decimals)
    return start + first, False


@inner
def _group_at(text: Characters, at: int) -> int:
    """The digits after a mark, if they could be a group of thousands; or else 0."""
    mark, size = fold_at(text, at), digits_at(text, at + 1)
    if size == 2 and mark == _COMMA:  # 1,00,000
        return 2 if fold_at(text, at + 3) == _COMMA and digits_at(text, at + 4) == 3 else 0
    if size == 3 and mark == _BLANK:  # A plain space also parts two numbers.
        return 3 if text.codes[at] != _BLANK or fold_at(text, at + 1) == _ZERO else 0
    return 3 if size == 3 and mark in (_COMMA, _DOT, _QUOTE) else 0


@inner
def _is_listed(text: Characters, start: int, end: int) -> bool:
    """Whether two numbers around a comma are in a list, or a chemical's name such as 2,4-D."""
    if fold_at(text, start - 1) == _COMMA and kind_at(text, start - 2) == DIGIT:
        return True
    mark, after = fold_at(text, end), kind_at(text, end + 1)
    return (mark in (_COMMA, _DOT) and after == DIGIT) or (mark == _MINUS and after >= LOWER)


@inner
def _serial_end(text: Characters, start: int) -> int:
    """The end of one long number with hyphens, such as a part's; or 0 for a range or a date."""
    at, groups, longest = start, 0, 0
    while at - start < _LONGEST_NUMBER and kind_at(text, at) == DIGIT:
        size = digits_at(text, at)
        at, groups, longest = at + size + 1, groups + 1, max(longest, size)
        if fold_at(text, at - 1) != _MINUS:
            break
    digits = at - start - groups
    is_date = groups == 3 and longest == 4 and digits <= 8
    is_long = groups > 2 and longest > 2 and digits >= _FEWEST_SERIAL_DIGITS
    return at - 1 if is_long and not is_date else 0


@inner
def is_currency(mark: int) -> bool:
    return mark in _CURRENCIES or _FIRST_CURRENCY <= mark <= _LAST_CURRENCY


@inner
def starts_number(text: Characters, at: int) -> bool:
    """Whether the punctuation at `at` is a minus sign, or the point of .5."""
    mark, before = fold_at(text, at), fold_at(text, at - 1)
    if mark == _MINUS and fold_at(text, at + 1) == _DOT:
        at += 1
    if mark not in (_MINUS, _DOT) or kind_at(text, at + 1) != DIGIT:
        return False
    if mark == _DOT and before == _MINUS:
        return False
    if is_currency(before):
        return kind_at(text, at - 2) != DIGIT
    return before in _BEFORE_SIGNS or before == _BLANK or kind_at(text, at - 1) == SPACE


@inner
def _leads_number(text: Characters, at: int) -> bool:
    at += kind_at(text, at) == SPACE
    at += is_currency(fold_at(text, at))
    return kind_at(text, at) == DIGIT or starts_number(text, at)


@inner
def symbol_at(text: Characters, at: int) -> tuple[int, int]:
    """The symbol at `at` and its length, if it says something of a number beside it; or 0s."""
    mark = fold_at(text, at)
    if mark in (_LESS, _MORE, _AT_MOST, _AT_LEAST):
        is_inclusive = mark in (_LESS, _MORE) and fold_at(text, at + 1) == _EQUALS
        is_arrow = fold_at(text, at - 1) in (_MINUS, _EQUALS)
        if is_arrow or not _leads_number(text, at + 1 + is_inclusive):
            return 0, 0
        return ((_AT_MOST if mark == _LESS else _AT_LEAST), 2) if is_inclusive else (mark, 1)
    if mark == _MINUS:
        is_symbol = is_currency(fold_at(text, at + 1)) and kind_at(text, at - 1) < MARK
        is_symbol = is_symbol and _leads_number(text, at + 1)
    elif is_currency(mark) or mark in _AFTER_NUMBERS or text.codes[at] in (_CELSIUS, _FAHRENHEIT):
        before = at - 1 - (kind_at(text, at - 1) == SPACE)
        before -= is_currency(mark) and kind_at(text, before) >= LOWER  # 2m €
        is_symbol = kind_at(text, before) == DIGIT
        is_symbol |= is_currency(mark) and _leads_number(text, at + 1)
    else:
        return 0, 0
    return (mark, 1) if is_symbol else (0, 0)


@inner
def roman_numeral(
    text: Characters, start: int, end: int, previous: int, is_listed: bool
) -> tuple[int, int]:
    """The value of a word as a Roman numeral, or 0; and the "b" of IIIb, or 0.

    One that is also a word counts only in a list of numerals, or after a word such as "type",
    which starts at `previous`.
    """
    for at in range(start, end):
        if kind_at(text, at) < LOWER:
            return 0, 0
    value, letter = place_among(_ROMAN, text, start) + 1, 0
    if not value:
        place = place_among(_LETTERED, text, start)
        value, letter = place // 3 + 1, _A + place % 3
    if not value or not (letter or value in _ALSO_WORDS):
        return value, 0
    if value == 1 and not letter:
        is_listed, after = False, end + 1
        while kind_at(text, after) >= LOWER:
            after += 1
        is_past = fold_at(text, after - 2) == _E and fold_at(text, after - 1) == _D
        is_subject = is_past or place_among(_AFTER_PRONOUN, text, end + 1) >= 0
        if fold_at(text, end) == _QUOTE or (is_subject and fold_at(text, end) == _BLANK):
            return 0, 0
    return (value, letter) if is_listed or place_among(_NUMBERED, text, previous) >= 0 else (0, 0)
