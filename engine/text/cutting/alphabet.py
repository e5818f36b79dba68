"""What each character is, and its plain form: lower case, with no accent or ligature."""

import unicodedata
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.keys import Codes
from semkin.engine.arrays.tables import Bytes, Longs

UNSEEN, SPACE, PUNCTUATION, SOLO, MARK, DIGIT, LOWER, UPPER = range(8)
"""A `SOLO` character is a word by itself, as in scripts that are written without spaces."""

CODE_BITS = 21
LONGEST_FOLD = 3

_ACCENTS = (range(0x300, 0x370), range(0x591, 0x5C8), range(0x64B, 0x653), range(0xFE00, 0xFE10))
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
_FOLDS = {
    **dict.fromkeys("’‘ʼ`´", "'"),
    **dict.fromkeys("‐‑−", "-"),
    **dict.fromkeys("。\r\u2028\u2029", "\n"),
    "、": ",",
    "⁄": "/",
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ı": "i",
    "æ": "ae",
    "œ": "oe",
    "й": "й",  # A letter of its own, on which Russian stems depend.
}


class Alphabet(NamedTuple):
    kinds: Bytes
    folds: Longs
    """Up to `LONGEST_FOLD` code points, the first in the lowest bits."""


def _fold(character: str) -> str:
    lower = character.lower()
    if lower in _FOLDS:
        return _FOLDS[lower]
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    if unicodedata.category(character) == "Cf":
        return ""
    kept = (part for part in parts if not any(ord(part) in accents for accents in _ACCENTS))
    return "".join(_FOLDS.get(part, part) for part in kept)


def folded(word: str) -> str:
    return "".join(map(_fold, word))


def _kind(character: str, fold: str) -> int:
    category = unicodedata.category(character)
    if character.isspace() or character == "\u200b":
        return SPACE
    if category[0] == "M" or category == "Cf":
        return MARK
    if fold == "'" or " " in fold or not fold:
        return PUNCTUATION
    if category[0] == "N":
        return DIGIT
    if category[0] == "L":
        if unicodedata.name(character, "").startswith(_UNSPACED):
            return SOLO
        return UPPER if category in ("Lu", "Lt") else LOWER
    is_emoji = category == "So" and character >= "\u2600" and character != "\ufffd"
    return SOLO if is_emoji else PUNCTUATION


ALPHABET = Alphabet(np.zeros(0x110000, np.uint8), np.zeros(0x110000, np.int64))


def learn(codes: Codes) -> None:
    """Fill in characters on first sight: all of Unicode would take seconds at each start."""
    for code in set(codes[ALPHABET.kinds[codes] == UNSEEN].tolist()):
        fold = _fold(chr(code))
        parts = enumerate(fold[:LONGEST_FOLD])
        ALPHABET.folds[code] = sum(ord(part) << CODE_BITS * place for place, part in parts)
        ALPHABET.kinds[code] = _kind(chr(code), fold)


learn(np.arange(128, dtype=np.uint32))
