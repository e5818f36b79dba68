"""Read dates and times of day. Each reader fills in a figure, and says whether there was one."""

from typing import Any

from semkin.engine.arrays.kernels import inner, outlined
from semkin.engine.text.figures.records import (
    DATE,
    TIME,
    Passage,
    entry_as_written,
    entry_of,
    is_word,
    letters_of,
    link_before,
    read_digits,
    runs_on,
    spelled,
    whole_number,
)
from semkin.engine.text.figures.units import HALF_DAY, MONTH, ORDINAL, ORDINAL_ENDING
from semkin.engine.text.tokens import AFTER_STOP, CAPITAL, STOP_WORD

_DOT, _SLASH, _HYPHEN, _COLON, _ZERO = map(ord, "./-:0")
_OF = spelled("of")
_LAST_SHORT_YEAR = 68
"""As in POSIX, 68 is 2068 and 69 is 1969."""


@inner
def _date(year: int, month: int, day: int) -> float:
    return 10_000.0 * year + 100 * month + day if 1 <= month <= 12 and 0 <= day <= 31 else 0.0


@inner
def _in_full(year: int) -> int:
    return year if year > 99 else year + (2000 if year <= _LAST_SHORT_YEAR else 1900)


@inner
def _fill(figure: Any, first: int, second: int, third: int) -> bool:
    """From three numbers. Where the day and month could be either way round, both are kept."""
    if first > 999:
        usual, other = _date(first, second, third), 0.0
    else:
        usual, other = _date(_in_full(third), second, first), _date(_in_full(third), first, second)
    if min(first, second) < 1 or third < 0 or usual + other == 0:
        return False
    figure.dimension, figure.amount = DATE, usual or other
    if usual and other and usual != other:
        figure.other_dimension, figure.other_amount = DATE, other
    return True


@inner
def read_numeric_date(text: Passage, token: int, figure: Any) -> bool:
    """2030-04-09, 9/4/30 or 9.4.2030."""
    link, (start, end) = link_before(text, token + 1), letters_of(text, token)
    if link in (_SLASH, _HYPHEN) and link_before(text, token + 2) == link:
        first, second = whole_number(text, token, 1, 4), whole_number(text, token + 1, 1, 2)
        shortest = 1 if first > 999 else 2 if link == _SLASH else 4
        third, figure.after = whole_number(text, token + 2, shortest, 4), token + 3
        return _fill(figure, first, second, third)
    letters, dot = text.tokens.letters, start + 1 + (text.tokens.letters[start + 1] != _DOT)
    if not 8 <= end - start <= 10 or letters[dot] != _DOT or letters[end - 5] != _DOT:
        return False
    month, step, _ = read_digits(text.tokens.letters, dot + 1, end - 5)
    year, _, after = read_digits(text.tokens.letters, end - 4, end)
    day, figure.after = read_digits(text.tokens.letters, start, dot)[0], token + 1
    is_date = step == 1 and after == end and 1900 <= year < 2200
    return is_date and _fill(figure, int(day), int(month), int(year))


@outlined
def _day(text: Passage, token: int) -> int:
    """The value of 9, 9th or "ninth", if it could be a day of a month; or else 0."""
    start, end = letters_of(text, token)
    value, step, after = read_digits(text.tokens.letters, start, end)
    if after == start:
        slot = entry_of(text, token)
        return int(text.table.sizes[slot]) if text.table.kinds[slot] == ORDINAL else 0
    is_day = (
        after == end
        or text.table.kinds[entry_as_written(text, token, after, end)] == ORDINAL_ENDING
    )
    return int(value) if is_day and step == 1 and 1 <= value <= 31 else 0


@inner
def read_worded_date(text: Passage, token: int, figure: Any) -> bool:
    """9 April 2030, the 9th of April, Apr. 9, 2030, or a month alone."""
    table, flags, at = text.table, text.tokens.flags, token
    if table.kinds[entry_of(text, at)] != MONTH:
        at += 1 + is_word(text, token + 1, _OF)
        if table.kinds[entry_of(text, at)] != MONTH or not runs_on(text, at):
            return False
    day, after = _day(text, token) if at > token else 0, at + 1
    start, end = letters_of(text, at)
    is_short = end - start <= 4 and not flags[at] & STOP_WORD
    if at > token and not day:
        return False
    if not day and (runs_on(text, after) or is_short):
        day = _day(text, after)
        after += day > 0
    is_near = after < text.end and (is_short or not flags[after] & AFTER_STOP)
    shortest = 2 if link_before(text, after) == _HYPHEN == link_before(text, at) else 4
    year = whole_number(text, after, shortest, 4) if is_near else -1
    # "May" and "march" are also words, and "Jan" is a name.
    is_capital = flags[at] & CAPITAL and (day > 0 or not (flags[at] & AFTER_STOP or is_short))
    if year < 0 and not is_capital and (not day or flags[at] & STOP_WORD):
        return False
    month = int(table.sizes[entry_of(text, at)])
    figure.dimension, figure.after = DATE, after + (year >= 0)
    figure.amount = _date(_in_full(year) if year >= 0 else 0, month, day)
    return True


@inner
def read_time(text: Passage, token: int, figure: Any) -> bool:
    """17:30, 5:30pm or 5 p.m. Without "am" or "pm", 5:30 may be either."""
    table, (first, end) = text.table, letters_of(text, token)
    hours, step, at = read_digits(text.tokens.letters, first, end)
    minutes, last = 0.0, token
    if step != 1 or not 0 <= hours <= 24:
        return False
    while at == end and link_before(text, last + 1) == _COLON and last < token + 2:
        last += 1
        start, end = letters_of(text, last)
        part, _, at = read_digits(text.tokens.letters, start, end)
        if at != start + 2 or not 0 <= part < 60:
            return False
        minutes += part / 60 ** (last - token - 1)
    slot = entry_as_written(text, last, at, end) if at < end else entry_of(text, last + 1)
    has_half = table.kinds[slot] == HALF_DAY and hours <= 12
    has_half = has_half and (at < end or runs_on(text, last + 1))
    if not has_half and (last == token or at < end):
        return False
    figure.value, figure.dimension = hours, TIME
    figure.after = last + 1 + (has_half and at == end)
    figure.amount = 60 * (hours % 12 + table.sizes[slot] if has_half else hours) + minutes
    if not has_half and hours < 12 and text.tokens.letters[first] != _ZERO:
        figure.other_dimension, figure.other_amount = TIME, figure.amount + 12 * 60
    return True
