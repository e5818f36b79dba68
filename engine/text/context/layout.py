"""What stands between words: lines, bullets, the marks of a form, and the breaks of wrapped prose.

A line break ends a statement, as in a list, unless a sentence plainly runs on over it.
"""

import numpy as np

from semkin.engine.arrays.kernels import inner, monomorphic_kernel
from semkin.engine.arrays.keys import Codes
from semkin.engine.arrays.tables import Ints
from semkin.engine.text.tokens import (
    AFTER_COLON,
    AFTER_PAUSE,
    AFTER_STOP,
    ALL_CAPS,
    CAPITAL,
    NUMBER,
    STOP_WORD,
    Tokens,
)

NEW_LINE, NEW_BLOCK, BULLET, AFTER_SEMICOLON, AFTER_QUESTION, AFTER_HYPHEN = (
    1 << bit for bit in range(6)
)
"""What stands before a token. A wrapped line is no new line; a new block follows a blank one."""
QUERIED, AFTER_MINUS, AFTER_PLUS = 1 << 6, 1 << 7, 1 << 8
"""As in "?fever", "(-) fever" and "(+) fever"."""
BEFORE_COLON, BEFORE_MINUS, POSSESSIVE = 1 << 9, 1 << 10, 1 << 11
"""What follows a token."""
_FULL_STOP = 1 << 12

_BLANK, _RETURN, _FEED, _DOT, _COLON, _SEMICOLON, _QUESTION, _HYPHEN, _PLUS = map(
    ord, " \r\n.:;?-+"
)
_LINE_ENDS, _FULL_STOPS = tuple(map(ord, "\n\r\u2028\u2029")), tuple(map(ord, ".!?。"))
_BULLETS, _MINUSES = tuple(map(ord, "-*+•·◦▪●‣–—")), tuple(map(ord, "-−–"))
_OPENERS, _CLOSERS, _APOSTROPHES = (tuple(map(ord, marks)) for marks in ("([", ")]", "'’"))
_LONGEST_LABEL = 4
_SHORT_LINE_WORDS, _SHORT_LINE, _FULL_LINE = 3, 20, 60


@inner
def _marks_between(codes: Codes, start: int, end: int) -> int:
    marks = 0
    for at in range(start, end):
        code = codes[at]
        if code in _LINE_ENDS and not (code == _FEED and at > start and codes[at - 1] == _RETURN):
            marks |= NEW_BLOCK if marks & NEW_LINE else NEW_LINE
        elif code in _OPENERS and at + 2 < end and codes[at + 2] in _CLOSERS:
            marks |= AFTER_MINUS if codes[at + 1] in _MINUSES else 0
            marks |= AFTER_PLUS if codes[at + 1] == _PLUS else 0
        elif code in _BULLETS and marks & NEW_LINE:
            marks |= BULLET
        elif code == _QUESTION and at == end - 1 and (at == 0 or codes[at - 1] <= _BLANK):
            marks |= QUERIED
        elif code in _FULL_STOPS:
            marks |= _FULL_STOP | (AFTER_QUESTION if code == _QUESTION else 0)
        marks |= AFTER_SEMICOLON if code == _SEMICOLON else 0
        marks |= BEFORE_COLON if code == _COLON else 0
    if start < end and codes[start] in _APOSTROPHES:
        marks |= POSSESSIVE
    return marks | (AFTER_HYPHEN if end == start + 1 and codes[start] == _HYPHEN else 0)


@inner
def _is_entry(tokens: Tokens, codes: Codes, marks: Ints, token: int, end: int) -> bool:
    """Whether a line starts as "2." or as "Chest pain:" does."""
    if tokens.flags[token] & NUMBER and tokens.ends[token] < len(codes):
        mark = codes[tokens.ends[token]]
        return token + 1 < end and (mark == _DOT or mark in _CLOSERS)
    for at in range(token + 1, min(end, token + _LONGEST_LABEL + 1)):
        if marks[at - 1] & BEFORE_COLON or tokens.flags[at] & AFTER_STOP:
            return bool(marks[at - 1] & BEFORE_COLON)
    return False


@inner
def _runs_on(tokens: Tokens, marks: Ints, line: int, token: int, is_sentence: bool) -> bool:
    """Whether the line from `line` goes on at `token`. `is_sentence` if a full stop will end it."""
    last, flags = tokens.flags[token - 1], tokens.flags[token]
    # The "no" of "Fever: no" and the A of "Vitamin A" leave nothing hanging.
    is_capitalised = last & (CAPITAL | ALL_CAPS | AFTER_STOP) == CAPITAL
    if last & STOP_WORD and not (last & AFTER_COLON or is_capitalised or token == line + 1):
        return not flags & CAPITAL or is_sentence
    if flags & AFTER_PAUSE and not flags & CAPITAL:
        return True
    if flags & CAPITAL and not flags & ALL_CAPS:
        return False
    width = tokens.ends[token - 1] - tokens.starts[line]
    if is_sentence:
        return token - line >= _SHORT_LINE_WORDS or width >= _SHORT_LINE
    return width >= _FULL_LINE and not flags & CAPITAL


@inner
def _join_lines(tokens: Tokens, codes: Codes, marks: Ints, start: int, end: int, last: int) -> None:
    """Backwards, to know how each sentence ends. `last` has the marks after the last token."""
    is_sentence = last & _FULL_STOP > 0
    for token in range(end - 1, start, -1):
        own = marks[token]
        if own & NEW_LINE:
            is_entry = _is_entry(tokens, codes, marks, token, end)
            marks[token] |= BULLET if is_entry and tokens.flags[token] & NUMBER else 0
            line = token - 1
            while line > start and not marks[line] & NEW_LINE:
                line -= 1
            is_open = not own & (NEW_BLOCK | BULLET | _FULL_STOP | AFTER_SEMICOLON)
            is_open &= not is_entry and not tokens.flags[token] & AFTER_COLON
            if is_open and _runs_on(tokens, marks, line, token, is_sentence):
                marks[token] &= ~NEW_LINE
                tokens.flags[token] &= ~AFTER_STOP
            else:
                is_sentence = False
        is_sentence |= own & _FULL_STOP > 0


@monomorphic_kernel
def read_layout(tokens: Tokens) -> Ints:
    """Each token's marks. Where a line is only wrapped, its first token loses `AFTER_STOP`."""
    marks, first = np.zeros(len(tokens.keys), np.int32), 0
    for text, length in enumerate(tokens.source.lengths):
        start, end = tokens.offsets[text], tokens.offsets[text + 1]
        codes, first = tokens.source.codes[first : first + length], first + length
        gap = between = seen = 0
        for token in range(start, end + 1):
            until = tokens.starts[token] if token < end else length
            is_plain = until <= gap or (until == gap + 1 and codes[gap] == _BLANK)
            between = 0 if is_plain else _marks_between(codes, gap, until)
            seen |= between
            if token > start:
                marks[token - 1] |= between & (BEFORE_COLON | POSSESSIVE)
                marks[token - 1] |= BEFORE_MINUS if between & AFTER_MINUS else 0
            if token < end:
                marks[token], gap = between & ~(BEFORE_COLON | POSSESSIVE), tokens.ends[token]
        if seen & NEW_LINE:
            _join_lines(tokens, codes, marks, start, end, between)
    return marks
