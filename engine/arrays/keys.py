"""Words are known by 64-bit keys, so that kernels never handle strings.

Neo4j finds names by these keys, which makes the hash (FNV-1a over code points) part of format 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.tables import Ints, Longs

Codes = NDArray[np.uint32]

EMPTY_KEY = 0xCBF29CE484222325 - 2**64
_PRIME = 0x100000001B3
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64


class Packed(NamedTuple):
    """Strings end to end, as code points."""

    codes: Codes
    lengths: Longs


def pack(texts: Sequence[str]) -> Packed:
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    return Packed(codes, np.fromiter(map(len, texts), np.int64, len(texts)))


@inner
def extended(key: int, code: int) -> int:
    """The key of a word with one more letter."""
    return (key ^ code) * _PRIME


@inner
def key_of(codes: Codes, start: int, end: int) -> int:
    key = EMPTY_KEY
    for at in range(start, end):
        key = extended(key, codes[at])
    return key


@inner
def scrambled(key: int) -> int:
    """Spread a key's bits, as FNV leaves the low ones weak."""
    key = (key ^ (key >> 32 & 0xFFFFFFFF)) * _GOLDEN
    return key ^ (key >> 29 & 0x7FFFFFFFF)


@inner
def joined(key: int, word: int) -> int:
    """The key of a phrase with one more word."""
    return scrambled(key) ^ word


@inner
def first_slot(slots: Longs, key: int) -> int:
    return scrambled(key) & len(slots) - 1


@inner
def slot_of(slots: Longs, key: int) -> int:
    """Where a key is, or would go, in an open-addressed table whose size is a power of two."""
    mask, slot = len(slots) - 1, first_slot(slots, key)
    while slots[slot] != 0 and slots[slot] != key:
        slot = (slot + 1) & mask
    return slot


def empty_slots(keys: int) -> Longs:
    """A table with room for this many keys."""
    return np.zeros(1 << int(1.3 * keys + 8).bit_length(), np.int64)


@kernel
def claim_slots(slots: Longs, keys: Longs) -> Longs:
    """Put keys in a table, and return the slot of each."""
    places = np.empty(len(keys), np.int64)
    for index, key in enumerate(keys):
        places[index] = slot_of(slots, key)
        slots[places[index]] = key
    return places


@kernel
def _keys_of(strings: Packed) -> Longs:
    keys = np.empty(len(strings.lengths), np.int64)
    start = 0
    for index, length in enumerate(strings.lengths):
        keys[index] = key_of(strings.codes, start, start + length)
        start += length
    return keys


def keys_of(strings: Sequence[str]) -> Longs:
    """The key of each string, exactly as it is spelled."""
    return _keys_of(pack(strings))


@kernel
def _number(slots: Longs, numbers: Ints, keys: Longs, known: int) -> tuple[Ints, Longs]:
    found, firsts, count = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64), 0
    for at in range(len(keys)):
        key = keys[at] or EMPTY_KEY  # 0 marks a free slot.
        slot = slot_of(slots, key)
        if not slots[slot]:
            slots[slot], numbers[slot], firsts[count] = key, known + count, at
            count += 1
        found[at] = numbers[slot]
    return found, firsts[:count]


class Numbering:
    """Numbers 64-bit keys in the order in which they first come, however they are batched."""

    def __init__(self) -> None:
        self.keys = self._slots = np.empty(0, np.int64)
        self._numbers = np.empty(0, np.int32)

    def add(self, keys: Longs) -> tuple[Ints, Longs]:
        """Each key's number, and the first place of each new key."""
        if 1.3 * (room := len(self.keys) + len(keys)) >= len(self._slots):
            self._slots = empty_slots(room)
            self._numbers = np.empty(len(self._slots), np.int32)
            _number(self._slots, self._numbers, self.keys, 0)
        numbers, firsts = _number(self._slots, self._numbers, keys, len(self.keys))
        self.keys = np.append(self.keys, keys[firsts])
        return numbers, firsts
