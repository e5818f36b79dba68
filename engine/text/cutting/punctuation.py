"""Which punctuation is part of a word."""

from semkin.engine.arrays.kernels import inner
from semkin.engine.text.cutting.alphabet import DIGIT, LOWER, MARK, PUNCTUATION, SOLO
from semkin.engine.text.cutting.characters import Characters, fold_at, kind_at
from semkin.engine.text.cutting.codes import is_inside_code
from semkin.engine.text.cutting.numerals import starts_number

_DOT, _COLON, _QUOTE, _PLUS, _SHARP, _AMPERSAND = map(ord, ".:'+#&")
_D, _E, _L, _M, _N, _R, _S, _T, _V = map(ord, "delmnrstv")


@inner
def _is_initial(text: Characters, at: int) -> bool:
    return (
        kind_at(text, at) >= LOWER and kind_at(text, at - 1) < MARK and kind_at(text, at + 1) < MARK
    )


@inner
def _is_sense(text: Characters, at: int) -> bool:
    """Whether the .n.01 of a wordnet's id starts at `at`. A wrong id must not read as words."""
    is_dotted = fold_at(text, at) == _DOT and fold_at(text, at + 2) == _DOT
    is_numbered = kind_at(text, at + 1) == LOWER and kind_at(text, at + 3) == DIGIT
    return is_dotted and is_numbered and kind_at(text, at - 1) >= LOWER


@inner
def joins(text: Characters, start: int, at: int) -> int:
    """1 if punctuation belongs to the word from `start`, -1 if that runs on without it, or 0."""
    mark, before, after = fold_at(text, at), kind_at(text, at - 1), kind_at(text, at + 1)
    if mark == _DOT:
        if (before == DIGIT and after == DIGIT) or _is_sense(text, at) or _is_sense(text, at - 2):
            return 1  # 3.5
        is_last = fold_at(text, at - 2) == _DOT and after < MARK
        return -int(_is_initial(text, at - 1) and (is_last or _is_initial(text, at + 1)))  # U.S.
    if mark == _COLON:  # HP:0001250
        return int(before >= LOWER and after == DIGIT and kind_at(text, at + 4) == DIGIT)
    if mark == _PLUS:  # C++
        return int(_PLUS in (fold_at(text, at - 1), fold_at(text, at + 1)) and after < MARK)
    if mark == _SHARP:
        return int(before != DIGIT and after < MARK)
    return -int(is_inside_code(text, start, at))


@inner
def clitic_length(text: Characters, at: int) -> int:
    """The length of the 's, 'd, 'm, 'll, 're or 've at `at`, or 0."""
    if fold_at(text, at) != _QUOTE or kind_at(text, at - 1) < MARK:
        return 0
    first, second = fold_at(text, at + 1), fold_at(text, at + 2)
    if kind_at(text, at + 2) < MARK:
        return 2 if first in (_S, _D, _M) else 0
    is_clitic = (first == _L and second == _L) or (first in (_R, _V) and second == _E)
    return 3 if is_clitic and kind_at(text, at + 3) < MARK else 0


@inner
def is_not(text: Characters, at: int) -> bool:
    """Whether n't starts at `at`."""
    return (
        fold_at(text, at + 1) == _QUOTE
        and fold_at(text, at) == _N
        and fold_at(text, at + 2) == _T
        and kind_at(text, at + 3) < MARK
    )


@inner
def starts_word(text: Characters, at: int) -> bool:
    kind = kind_at(text, at)
    if kind != PUNCTUATION:
        return kind == SOLO or kind > MARK
    return fold_at(text, at) == _AMPERSAND or starts_number(text, at)
