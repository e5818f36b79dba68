"""Find the known word that an unknown one is one slip away from."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.keys import Codes, empty_slots, extended, key_of, slot_of
from semkin.engine.arrays.tables import Ints, Longs
from semkin.engine.text.tokens import Tokens

LONGEST_WORD = 30
_ANY_LETTER = ord("?")
_SWAPPED, _MISSING, _EXTRA, _WRONG = range(4)
"""Slips, the likeliest first."""


class Speller(NamedTuple):
    """A hash table of words, whole and with each letter but the first left open."""

    slots: Longs
    rows: Ints


@inner
def _corrected(letters: Codes, start: int, end: int, at: int, slip: int) -> int:
    """The key of a word with a slip at `at` undone."""
    key = key_of(letters, start, at)
    if slip == _SWAPPED:
        key = extended(extended(key, letters[at + 1]), letters[at])
    elif slip != _EXTRA:
        key = extended(key, _ANY_LETTER)
    for rest in range(at + (2 if slip == _SWAPPED else int(slip != _MISSING)), end):
        key = extended(key, letters[rest])
    return key


@kernel
def _fill(speller: Speller, tokens: Tokens, chosen: Longs, rows: Longs) -> None:
    for index, token in enumerate(chosen):
        start, end = tokens.spellings[token], tokens.spellings[token + 1] - 1
        for at in range(start, end):
            is_whole = at == start
            key = (
                tokens.keys[token]
                if is_whole
                else _corrected(tokens.letters, start, end, at, _WRONG)
            )
            slot = slot_of(speller.slots, key)
            if speller.slots[slot] == 0:
                speller.slots[slot], speller.rows[slot] = key, rows[index]


def speller_of(tokens: Tokens, chosen: Longs, rows: Longs) -> Speller:
    """Give each chosen token a row above 0. Where two are as near, the earlier wins."""
    lengths = np.diff(tokens.spellings)[chosen] - 1
    is_kept = lengths <= LONGEST_WORD
    slots = empty_slots(int(lengths[is_kept].sum()))
    speller = Speller(slots, np.zeros(len(slots), np.int32))
    _fill(speller, tokens, chosen[is_kept], rows[is_kept])
    return speller


@inner
def likeliest_word(speller: Speller, letters: Codes, start: int, end: int) -> int:
    """The row of the word that was probably meant, or 0."""
    best = 0
    for slip in range(_WRONG + 1 if end - start <= LONGEST_WORD else 0):
        for at in range(start + 1, end + (slip == _MISSING) - (slip == _SWAPPED)):
            row = speller.rows[slot_of(speller.slots, _corrected(letters, start, end, at, slip))]
            if row and not 0 < best < row:
                best = row
        if best:
            break
    return best
