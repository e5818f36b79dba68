"""Find the figures in a batch of texts: dates, times, quantities, versions and codes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.kernels import inner, kernel, long
from semkin.engine.arrays.keys import EMPTY_KEY, extended
from semkin.engine.text.figures.dates import read_numeric_date, read_time, read_worded_date
from semkin.engine.text.figures.joints import FEWEST_SERIAL_DIGITS, MOST_PIECES
from semkin.engine.text.figures.quantities import read_quantity
from semkin.engine.text.figures.records import (
    FIGURE,
    LABEL,
    PLAIN,
    RELEASE,
    Passage,
    entry_of,
    is_digit,
    is_word,
    letters_of,
    link_before,
    read_digits,
    runs_on,
    spelled,
)
from semkin.engine.text.figures.units import (
    AT_LEAST,
    AT_MOST,
    BOUND,
    COMPARATIVE,
    EXTREME,
    SYMBOLIC,
    VERSION,
    QuantityTable,
)
from semkin.engine.text.tokens import CAPITAL, NUMBER, STOP_WORD, Tokens

_DOT, _ZERO, _A, _I, _V, _Z = map(ord, ".0aivz")
_AT, _OR, _TO, _UP, _AND, _THAN, _PLUS = map(spelled, ("at", "or", "to", "up", "and", "than", "+"))
_RELEASE_PARTS, _RELEASE_BASE = 4, 8192
_HYPHEN, _ROMAN = ord("-"), spelled("ivx")
_LONGEST_PREFIX, _LONGEST_LABEL = 6, 2
_NO_PREFIX, _MINOR = STOP_WORD | NUMBER, STOP_WORD | CAPITAL
_MOST_SUBUNITS = 101
"""A metre has 100 centimetres. "4 GB 512 MB" is two quantities."""


@inner
def _clear(figure: Any, token: int) -> None:
    figure.value = figure.other_amount = figure.amount = figure.unit = figure.slack = 0
    figure.dimension = figure.other_dimension = figure.bound = 0
    figure.first = figure.number = figure.after_number = token
    figure.after = token + 1


@inner
def _read_release(text: Passage, token: int, figure: Any) -> bool:
    """A version, in which 1.10 is not 1.1. It has two dots, a "v", or a word that shows it."""
    letters, (start, end) = text.tokens.letters, letters_of(text, token)
    first = start + (letters[start] == _V)
    amount = part = dots = 0
    for at in range(first, end):
        if letters[at] == _DOT:
            amount, part, dots = amount * _RELEASE_BASE + part, 0, dots + 1
        else:
            part = 10 * part + long(letters[at]) - _ZERO
        is_valid = letters[at] == _DOT or is_digit(letters[at])
        if not is_valid or part >= _RELEASE_BASE or dots == _RELEASE_PARTS:
            return False
    is_decimal = dots == 0 or (dots == 1 and (part == 0 or letters[end - 1] != _ZERO))
    slot, follows = entry_of(text, token - 1), runs_on(text, token)
    is_named = follows and text.table.kinds[slot] == VERSION
    follows_name = follows and text.tokens.flags[token - 1] & (CAPITAL | STOP_WORD) == CAPITAL
    is_marked = first > start and (dots > 0 or not text.tokens.flags[token] & CAPITAL)
    if first == end or not (is_marked or dots > 1 or is_named or (follows_name and not is_decimal)):
        return False
    _clear(figure, token)
    figure.value = read_digits(text.tokens.letters, first, end)[0] if is_decimal else -np.inf
    figure.other_dimension, figure.other_amount = PLAIN * is_decimal, figure.value
    figure.amount = (amount * _RELEASE_BASE + part) * _RELEASE_BASE ** (_RELEASE_PARTS - 1 - dots)
    figure.dimension, figure.first = RELEASE, token - is_named
    return True


@inner
def _code_of(text: Passage, first: int, after: int) -> float:
    """A number for some tokens' letters and digits. Dots count only in a row of digits alone."""
    letters, key = text.tokens.letters, EMPTY_KEY
    start, end = text.tokens.spellings[first], text.tokens.spellings[after]
    for at in range(start, end):
        if letters[at] > _DOT or (letters[at] == _DOT and is_digit(letters[start])):
            key = extended(key, letters[at])
    return float(key >> 12)


@inner
def _is_letter_label(text: Passage, token: int) -> bool:
    """Whether a token is like the last of "vitamin A" or "Henry VI"."""
    flags, (start, end) = text.tokens.flags, letters_of(text, token)
    letter = text.tokens.letters[start]
    is_numeral = (
        flags[token] & CAPITAL and letter in _ROMAN and text.tokens.letters[end - 1] in _ROMAN
    )
    if (
        end > start + (_LONGEST_LABEL if is_numeral else 1)
        or not runs_on(text, token)
        or flags[token - 1] & STOP_WORD
    ):
        return False
    if letter == _I and end == start + 1 and runs_on(text, token + 1):
        return False
    return bool(_A <= letter <= _Z and flags[token] & _MINOR != STOP_WORD)


@inner
def _read_figure(text: Passage, token: int, has_digit: bool, figure: Any) -> bool:
    _clear(figure, token)
    if has_digit and (read_numeric_date(text, token, figure) or read_time(text, token, figure)):
        return True
    if read_worded_date(text, token, figure):
        return True
    is_quantity = read_quantity(text, token, figure)
    is_bare = is_quantity and figure.dimension == PLAIN and figure.after == token + 1
    if has_digit and (is_bare or not is_quantity) and _read_release(text, token, figure):
        return True
    if not is_quantity and (has_digit or _is_letter_label(text, token)):
        _clear(figure, token)
        figure.dimension, figure.amount = LABEL, _code_of(text, token, token + 1)
    return bool(figure.dimension)


@inner
def _read_bound(text: Passage, free: int, figure: Any) -> None:
    """Take in "over", "at most", "fewer than", "or more" and the like, from token `free` on."""
    table, first, after = text.table, figure.first, figure.after
    last, before = entry_of(text, first - 1), entry_of(text, first - 2)
    following = entry_of(text, after + 1)
    is_pair = first - 2 >= free and runs_on(text, first - 1)
    if is_pair and is_word(text, first - 1, _THAN) and table.kinds[before] == COMPARATIVE:
        figure.bound, figure.first = table.sizes[before], first - 2
    elif is_pair and is_word(text, first - 2, _AT) and table.kinds[last] == EXTREME:
        figure.bound, figure.first = table.sizes[last], first - 2
    elif is_pair and is_word(text, first - 2, _UP) and is_word(text, first - 1, _TO):
        figure.bound, figure.first = AT_MOST, first - 2
    elif first > free and runs_on(text, first) and table.kinds[last] == BOUND:
        figure.bound, figure.first = table.sizes[last], first - 1
    elif is_word(text, after, _PLUS):
        figure.bound, figure.after = AT_LEAST + SYMBOLIC, after + 1
    elif table.kinds[following] in (BOUND, COMPARATIVE) and (
        is_word(text, after, _OR) or is_word(text, after, _AND)
    ):
        start = letters_of(text, after + 2)[0]
        if not (runs_on(text, after + 2) and is_digit(text.tokens.letters[start])):
            figure.bound = AT_MOST if table.sizes[following] % SYMBOLIC <= AT_MOST else AT_LEAST
            figure.after = after + 2


@inner
def _add_to(earlier: Any, figure: Any) -> bool:
    """Make one quantity of "1 hour 30 minutes", and say whether these are such a pair."""
    if earlier.dimension != figure.dimension or not 0 < figure.amount < earlier.unit > figure.unit:
        return False
    if earlier.unit > _MOST_SUBUNITS * figure.unit:
        return False
    earlier.amount, earlier.slack = earlier.amount + figure.amount, figure.slack
    earlier.unit, earlier.after = figure.unit, figure.after
    return True


@inner
def _has_digit(tokens: Tokens, token: int) -> bool:
    found = False
    for at in range(tokens.spellings[token], tokens.spellings[token + 1] - 1):
        found |= is_digit(tokens.letters[at])
    return found


@inner
def _code_end(text: Passage, token: int) -> int:
    """The token after some that may be one code in pieces, as in "COVID 19" or "12-AB-34"."""
    after, has_digit = token + 1, False
    while after < token + MOST_PIECES and link_before(text, after) == _HYPHEN:
        after += 1
    if after == token + 1:
        start, end = letters_of(text, token)
        is_prefix = end - start <= _LONGEST_PREFIX and not text.tokens.flags[token] & _NO_PREFIX
        is_alone = runs_on(text, after) and link_before(text, after + 1) != _HYPHEN
        return after + 1 if is_prefix and is_alone and _has_digit(text.tokens, after) else token
    for piece in range(token, after):
        has_digit |= _has_digit(text.tokens, piece)
    return after if has_digit else token


@inner
def _as_one(text: Passage, first: int, after: int) -> tuple[int, float]:
    """The dimension and amount that some pieces would have, written without their hyphens."""
    letters, value, digits = text.tokens.letters, 0.0, 0
    for at in range(text.tokens.spellings[first], text.tokens.spellings[after]):
        if is_digit(letters[at]):
            value, digits = 10 * value + (letters[at] - _ZERO), digits + 1
        elif letters[at] > _DOT:
            return LABEL, _code_of(text, first, after)
    if digits < FEWEST_SERIAL_DIGITS:  # 1-2 is not 12.
        return 0, 0.0
    is_padded = letters[text.tokens.spellings[first]] == _ZERO
    return (LABEL, _code_of(text, first, after)) if is_padded else (PLAIN, value)


@inner
def _read_text(text: Passage, figures: NDArray[Any], count: int) -> int:
    """Append one text's figures, and return their new number."""
    tokens, token, free, first = text.tokens, text.start, text.start, count
    code_end, dimension, amount = token, 0, 0.0
    while token < text.end:
        has_digit, figure = _has_digit(tokens, token), figures[count]
        is_short = tokens.spellings[token + 1] - tokens.spellings[token] <= _LONGEST_LABEL + 1
        is_symbol = tokens.letters[tokens.spellings[token]] == _HYPHEN
        may_start = (
            has_digit or is_symbol or (is_short and tokens.flags[token] & _MINOR != STOP_WORD)
        )
        may_start = may_start or text.table.kinds[entry_of(text, token)] > 0
        is_figure = may_start and _read_figure(text, token, has_digit, figure)
        if token >= code_end or (token == code_end - 1 and has_digit):
            end = _code_end(text, token)
            if end > token:
                code_end, (dimension, amount) = end, _as_one(text, token, end)
        if not is_figure and token >= code_end:
            token += 1
            continue
        if not is_figure:
            _clear(figure, token)
        if token < code_end and not figure.other_dimension:
            figure.other_dimension, figure.other_amount = dimension, amount
        if not is_figure:
            token, count = token + 1, count + 1
            continue
        figure.first = max(free, figure.first)
        if figure.dimension != LABEL:
            _read_bound(text, free, figure)
        follows = count > first and figure.first == free and runs_on(text, token)
        token = free = figure.after
        while count > first and figures[count - 1].after > figure.first:  # The "v" of "v 2".
            figures[count - 1] = figures[count]
            count -= 1
            figure = figures[count]
        count += not (follows and _add_to(figures[count - 1], figure))
    return count


@kernel
def figures_of(table: QuantityTable, tokens: Tokens) -> NDArray[Any]:
    """A `FIGURE` for each, in order. One of dimension 0 is only a piece of a code."""
    figures, count = np.empty(len(tokens.keys) + 1, FIGURE), 0
    origin = 0
    for index, length in enumerate(tokens.source.lengths):
        text = Passage(
            table, tokens, origin, length, tokens.offsets[index], tokens.offsets[index + 1]
        )
        count, origin = _read_text(text, figures, count), origin + length
    return figures[:count]
