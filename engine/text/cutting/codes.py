"""Codes such as PS-LX350H, whose inner punctuation means nothing, and signs as in HER2+."""

import re
from collections.abc import Iterator
from itertools import chain, product

from semkin.engine.arrays.kernels import inner
from semkin.engine.text.cutting.alphabet import DIGIT, LOWER, MARK, SPACE
from semkin.engine.text.cutting.characters import (
    Characters,
    fold_at,
    kind_at,
    place_among,
    short_words,
)

_PLAIN_WORDS = """
a i the and or to of in on at by for with from is as it me my we he so no not up out off per vs
anti non pre post mid sub pro ex top low high age old new day era ray type year week half over all
jan feb mar apr may jun jul aug sep sept oct nov dec
"""
"""Short enough to be part of a code, but they are words: anti-HER2, top-10, 5-Mar-24."""
_PLAIN = short_words(_PLAIN_WORDS)
_NEVER_RESPELLED = {*_PLAIN_WORDS.split(), "st", "nd", "rd", "th"} - {"type"}
_SUSPENDING = short_words("and or to und oder")

_LETTERS, _DIGITS, _SUFFIXED, _NAMED, _MIXED = range(5)
"""Shapes: PS, 350, 350H, LX350 and LX350H."""
_LONGEST_CODE = 32
_MINUS, _PLUS, _SLASH, _UNDERSCORE = map(ord, "-+/_")
_AFTER_SIGNS = tuple(map(ord, "/,;.)"))

_SEAM = re.compile(r"(?<=[^\W\d_])[-‐‑ ]?(?=\d)|(?<=\d)[-‐‑ ]?(?=[^\W\d_])")
_WORD = re.compile(r"[^\W\d_]*")
_ORDINAL = re.compile(r"\d+(st|nd|rd|th)\b")
_LINK = re.compile(r"[-‐‑/_]")
_LONGEST_PREFIX, _LONGEST_SUFFIX, _MOST_SEAMS = 5, 3, 3


@inner
def _shape(text: Characters, start: int, end: int) -> tuple[int, int]:
    """Of some letters and digits; and how many are digits."""
    digits = changes = 0
    was_digit = starts_with_digit = kind_at(text, start) == DIGIT
    for at in range(start, end):
        if kind_at(text, at) >= DIGIT:
            is_digit = kind_at(text, at) == DIGIT
            digits, changes = digits + is_digit, changes + (is_digit != was_digit)
            was_digit = is_digit
    if changes == 0:
        return _DIGITS if starts_with_digit else _LETTERS, digits
    return _MIXED if changes > 1 else _SUFFIXED if starts_with_digit else _NAMED, digits


@inner
def _is_short(text: Characters, start: int, end: int, most: int) -> bool:
    """Whether some letters could be part of a code."""
    return end - start == 1 or (end - start <= most and place_among(_PLAIN, text, start) < 0)


@inner
def is_inside_code(text: Characters, start: int, at: int) -> bool:
    """Whether the word from `start` runs on over the punctuation at `at`, as one code.

    Ranges (18-55mm), rates (5mg/kg) and pairs of names (BRCA1-BRCA2, CD4/8) stay apart.
    """
    mark, end = fold_at(text, at), at + 1
    if mark not in (_MINUS, _SLASH, _UNDERSCORE) or at - start > _LONGEST_CODE:
        return False
    while kind_at(text, end) >= DIGIT and end - at < _LONGEST_CODE:
        end += 1
    if end == at + 1:
        return False
    (left, digits), (right, _) = _shape(text, start, at), _shape(text, at + 1, end)
    if mark == _SLASH:
        is_variant = right == _DIGITS or (right == _LETTERS and _is_short(text, at + 1, end, 2))
        return left >= _NAMED and digits >= 3 and is_variant
    if left == _LETTERS:
        return right != _LETTERS and _is_short(text, start, at, 3 if right == _DIGITS else 4)
    if left < _NAMED or right >= _NAMED:
        return right >= _NAMED and not left == right == _NAMED
    return digits > 1 and (right != _LETTERS or _is_short(text, at + 1, end, 3))


@inner
def _is_suspended(text: Characters, at: int) -> bool:
    """Whether a hyphen waits for its second half, as in "CD4- and CD8-positive"."""
    end, words = at + 1, 0
    while words < 2 and kind_at(text, end) == SPACE:
        end, words = end + 1, words + 1
        while kind_at(text, end) >= DIGIT and end - at < _LONGEST_CODE:
            end += 1
    is_compound = fold_at(text, end) == _MINUS and kind_at(text, end + 1) >= LOWER
    return is_compound and place_among(_SUSPENDING, text, at + 2) >= 0


@inner
def is_sign(text: Characters, start: int, at: int) -> bool:
    """Whether the word from `start` ends in a plus or minus at `at`, as CD4+ and Rh- do."""
    mark, after = fold_at(text, at), fold_at(text, at + 1)
    is_last = kind_at(text, at + 1) == SPACE or after in _AFTER_SIGNS
    if mark == _PLUS:
        return is_last or (kind_at(text, at + 1) < MARK and after != _PLUS)
    if mark != _MINUS or not is_last or _is_suspended(text, at):
        return False
    shape, digits = _shape(text, start, at)
    if shape != _LETTERS:
        return shape >= _NAMED and digits <= 2 and at - start <= 6
    return _is_short(text, start, at, 2 if kind_at(text, at - 1) == LOWER else 3)


def respellings(name: str) -> Iterator[str]:
    """Other ways to type a name, with its letters and digits run together or set apart."""
    seams = [seam for seam in _SEAM.finditer(name) if _may_differ(name, seam)]
    edges = [0, *chain.from_iterable(seam.span() for seam in seams), len(name)]
    pieces = [name[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    if len(seams) > _MOST_SEAMS:
        yield from ("".join(pieces), " ".join(pieces))
    elif seams:
        for gaps in product(("", " "), repeat=len(seams)):
            yield "".join(map(str.__add__, pieces, (*gaps, "")))
    if _LINK.search(name):
        yield _LINK.sub(" ", name)
    if "<" in name or ">" in name:
        yield name.replace("<", " under ").replace(">", " over ")


def _may_differ(name: str, seam: re.Match[str]) -> bool:
    start, end = seam.span()
    is_prefix = name[end].isdigit()
    letters = name[max(0, start - _LONGEST_CODE) : start][::-1] if is_prefix else name[end:]
    word = _WORD.findall(letters[:_LONGEST_CODE])[0][:: -1 if is_prefix else 1].lower()
    is_short = len(word) <= (_LONGEST_PREFIX if is_prefix else _LONGEST_SUFFIX)
    return (
        (is_short or start == end)
        and word not in _NEVER_RESPELLED
        and not _ORDINAL.match(name, end)
    )
