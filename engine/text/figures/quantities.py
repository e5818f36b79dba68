"""Read a number with its sign, unit or currency: "$2m", "two million dollars", "5 mg/kg"."""

from typing import Any

from semkin.engine.arrays.kernels import inner, outlined
from semkin.engine.text.figures.records import (
    MEASURED,
    PLAIN,
    RANK,
    Passage,
    entry_as_written,
    entry_of,
    is_spelled,
    is_word,
    letters_of,
    link_before,
    mark_after,
    read_digits,
    runs_on,
    spelled,
    whole_number,
)
from semkin.engine.text.figures.units import (
    CARDINAL,
    COUNT,
    CURRENCY,
    DURATION,
    FILLER,
    MULTIPLIER,
    ORDINAL,
    ORDINAL_ENDING,
    PER,
    PERIOD,
    POWER,
    SIGN,
    STERLING,
    UNIT,
)
from semkin.engine.text.tokens import NUMBER, STOP_WORD

_SLASH, _TWO, _THREE, _M, _B = map(ord, "/23mb")
_MINUS, _A, _AN, _AND, _CENT, _POUND, _SECOND = map(spelled, "- a an and cent pound second".split())  # noqa: SIM905
_INCH_MARKS = tuple(map(ord, '"″”'))
_DENOMINATORS = (2, 3, 4, 8, 16, 32)
_METRIC, _LEAST_CODE = tuple(map(ord, "mglk")), 10_000
"""48100A is a code and no current."""
_MOST_ROUNDING = 0.015
_LONGEST_NUMBER = 16
"""In words."""


@inner
def _is_article(text: Passage, token: int) -> bool:
    return is_word(text, token, _A) or is_word(text, token, _AN)


@inner
def _read_words(text: Passage, token: int) -> tuple[float, int]:
    """The value of "two hundred and five", and the token after it."""
    table, total, group, room, at = text.table, 0.0, 0.0, 100.0, token
    while at == token or (runs_on(text, at) and at < token + _LONGEST_NUMBER):
        skipped = room == 100 and at > token and is_word(text, at, _AND)
        slot = entry_of(text, at + skipped)
        kind, size = table.kinds[slot], table.sizes[slot]
        if kind == CARDINAL and size < room:
            group, room = group + size, 10.0 if size >= 20 else 0.0
        elif kind == MULTIPLIER and not skipped and (group > 0 or at == token):
            group, room = max(group, 1.0) * size, 100.0
            total, group = (total + group, 0.0) if size > 100 else (total, group)
        else:
            break
        at += 1 + skipped
    return total + group, at


@inner
def _read_fraction(text: Passage, token: int) -> tuple[float, int]:
    """The value of 3/4 or ¾, and the token after it; or 0 and `token`."""
    start, end = letters_of(text, token)
    above, step, after = read_digits(text.tokens.letters, start, end)
    if after > start and step == 0:
        return above, token + 1
    below = whole_number(text, token + 1, 1, 2) if link_before(text, token + 1) == _SLASH else -1
    is_fraction = after == end and step == 1 and 0 < above < below and below in _DENOMINATORS
    return (above / below, token + 2) if is_fraction else (0.0, token)


@inner
def _read_number(text: Passage, token: int) -> tuple[float, float, int, int]:
    """A number's value, what its last digit is worth, and the token after it, which is `token` if
    there is none. Then where the letters start that run on from it, as in 5mg, or else 0."""
    table, slot, (start, end) = text.table, entry_of(text, token), letters_of(text, token)
    if table.kinds[slot] == CARDINAL or (table.kinds[slot] == MULTIPLIER and end - start > 3):
        value, after = _read_words(text, token)
        return value, 1.0, after, 0
    value, step, at = read_digits(text.tokens.letters, start, end)
    if table.kinds[slot] == COUNT:
        value, step = table.sizes[slot], 0.0
    elif at < end or at == start:
        return value, step, token + (at > start), at * (at > start)
    after = token + 1
    for place in range(token, token + 1 + (step == 1 and value > 0 and runs_on(text, after))):
        fraction, stop = _read_fraction(text, place)
        if stop > place:
            value, step, after = fraction + value * (place > token), 0.0, stop
            break
    after += table.kinds[slot] == COUNT and value < 1 and _is_article(text, after)  # half a mile
    while runs_on(text, after) and after < token + _LONGEST_NUMBER:
        slot = entry_of(text, after)
        if table.kinds[slot] != MULTIPLIER:
            break
        value, step, after = value * table.sizes[slot], step * table.sizes[slot], after + 1
    return value, step, after, 0


@inner
def _unit_in(text: Passage, token: int, at: int) -> tuple[int, int]:
    """The slot of a token's letters from `at` on, and the power that they end in, as m2 does."""
    end = letters_of(text, token)[1]
    last = text.tokens.letters[end - 1]
    power = 2 if last == _TWO else 3 if last == _THREE else 1
    return entry_as_written(text, token, at, end - (power > 1)), power


@outlined
def _read_unit(text: Passage, token: int) -> tuple[int, int, int]:
    """A unit or currency in words of its own: its slot, its power and the token after it."""
    table, at, power = text.table, token, 1
    slot = entry_of(text, at)
    if table.kinds[slot] in (FILLER, POWER) and at + 1 < text.end:
        at, power = at + 1, int(table.sizes[slot])
    slot, own_power = _unit_in(text, at, letters_of(text, at)[0])
    start, end = letters_of(text, at)
    # "5 in" is a length, but "5 in Paris" is not.
    is_plain = text.tokens.flags[at] & STOP_WORD and table.kinds[slot] == UNIT and end > start + 1
    if table.kinds[slot] not in (UNIT, CURRENCY) or (is_plain and runs_on(text, at + 1)):
        return slot, 0, token
    return slot, power * own_power, at + 1


@inner
def _read_rates(text: Passage, figure: Any) -> None:
    """Divide by what follows, as in "/kg", "per hour", "a day" or "daily"."""
    table = text.table
    for _ in range(2):
        at, slot = figure.after, entry_of(text, figure.after)
        power, after = 1, at + 1
        if not runs_on(text, at):
            return
        if table.kinds[slot] != PERIOD:
            is_article = _is_article(text, at)
            is_worded = (is_article or table.kinds[slot] == PER) and runs_on(text, at + 1)
            if not is_worded and link_before(text, at) != _SLASH:
                return
            slot, power, after = _read_unit(text, at + is_worded)
            if power == 0 or (is_article and table.dimensions[slot] != DURATION):
                return
        figure.unit /= table.sizes[slot] ** power
        figure.dimension, figure.after = figure.dimension - power * table.dimensions[slot], after


@inner
def _read_suffix(text: Passage, at: int, is_money: bool, figure: Any) -> tuple[int, int, float]:
    """What runs on from a number: a unit's slot and power, or else power 0; and a multiplier,
    which is 0 if the letters mean nothing."""
    table, token = text.table, figure.number
    slot, power = _unit_in(text, token, at)
    is_letter = at + 1 == letters_of(text, token)[1]
    letter = text.tokens.letters[at] if is_letter else 0
    if letter in (_M, _B):
        size = 1e6 if letter == _M else 1e9
        if is_money or table.kinds[entry_of(text, token + 1)] == CURRENCY:
            return slot, 0, size
        figure.other_dimension, figure.other_amount = PLAIN, figure.value * size
    is_code = is_letter and figure.value >= _LEAST_CODE and letter not in _METRIC
    kind = 0 if is_code else table.kinds[slot]
    if kind in (UNIT, CURRENCY):
        return slot, power, 1.0
    if kind == ORDINAL_ENDING:
        figure.dimension = RANK
    return (
        slot,
        0,
        table.sizes[slot] if kind in (MULTIPLIER, ORDINAL_ENDING) and power == 1 else 0.0,
    )


@inner
def _measure(text: Passage, slot: int, power: int, step: float, figure: Any) -> None:
    """Give a number its unit."""
    table = text.table
    figure.unit = table.sizes[slot] ** power
    figure.dimension = MEASURED + power * table.dimensions[slot]
    start = letters_of(text, figure.after - 1)[0]
    if is_spelled(text, start, min(start + len(_POUND), len(text.tokens.letters)), _POUND):
        figure.other_dimension, figure.other_amount = MEASURED + STERLING, figure.value
    _read_rates(text, figure)
    figure.amount = figure.value * figure.unit + table.zeros[slot]
    figure.slack = min(0.49 * step * figure.unit, _MOST_ROUNDING * abs(figure.amount))


@inner
def read_quantity(text: Passage, token: int, figure: Any) -> bool:
    """Fill in a figure, and say whether one starts at this token."""
    table, slot = text.table, entry_of(text, token)
    if table.kinds[slot] == ORDINAL or is_word(text, token, _SECOND):
        figure.value = figure.amount = table.sizes[slot] if table.kinds[slot] == ORDINAL else 2
        figure.dimension, figure.after = RANK, token + 1
        return True
    is_subtraction = runs_on(text, token) and text.tokens.flags[token - 1] & NUMBER
    is_negative = is_word(text, token, _MINUS) or (table.kinds[slot] == SIGN and not is_subtraction)
    slot = entry_of(text, token + is_negative)
    is_money = table.kinds[slot] == CURRENCY and runs_on(text, token + is_negative + 1)
    number = token + is_negative + is_money
    value, step, after, suffix = _read_number(text, number)
    if after == number:
        return False
    figure.value, figure.dimension = -value if is_negative else value, PLAIN
    figure.number, figure.after_number, figure.after = number, after, after
    power = int(is_money)
    if suffix:
        own, own_power, multiplier = _read_suffix(text, suffix, is_money, figure)
        if multiplier == 0:
            return False
        slot, power = (own, own_power) if own_power else (slot, power)
        figure.value, step = figure.value * multiplier, step * multiplier
    if power == 0 and figure.dimension == PLAIN and mark_after(text, after - 1) in _INCH_MARKS:
        slot, power = table.inch, 1
    elif runs_on(text, after) and figure.dimension == PLAIN:
        own, own_power, stop = _read_unit(text, after)
        if table.kinds[entry_of(text, after)] == PER and is_word(text, after + 1, _CENT):
            own, own_power, stop = table.percent, 1, after + 2
        is_currency = table.kinds[own] == CURRENCY
        # In "5 $10 notes" the symbol belongs to the next number.
        is_taken = is_currency and stop < text.end and whole_number(text, stop, 1, 9) >= 0
        is_taken = is_taken and text.tokens.starts[stop] == text.tokens.ends[after]
        if own_power and not is_taken and (power == 0 or (is_money and is_currency)):
            slot, power, figure.after = own, own_power, stop
        elif power == 0 and table.kinds[entry_of(text, after)] == FILLER:
            figure.after += 1
    figure.amount = figure.value
    if power:
        _measure(text, slot, power, step, figure)
    return True
