"""Two numbers that Python works out for a word, kept so that each word is worked out once."""

from collections.abc import Callable
from threading import Lock

import numpy as np

from semkin.engine.arrays.kernels import monomorphic_kernel
from semkin.engine.arrays.keys import empty_slots, slot_of
from semkin.engine.arrays.tables import Ints, Longs
from semkin.engine.text.tokens import Tokens

_MOST_WORDS = 50_000


@monomorphic_kernel
def _recall(slots: Longs, values: Longs, keys: Longs, flags: Ints, own: int) -> tuple[Longs, Longs]:
    found, missing, count = np.empty((2, len(keys)), np.int64), np.empty(len(keys), np.int64), 0
    for token, key in enumerate(keys):
        slot, is_own = slot_of(slots, key), flags[token] & own > 0
        found[0, token] = key if is_own else values[slot, 0]
        found[1, token] = key if is_own else values[slot, 1]
        missing[count] = token
        count += slots[slot] != key and not is_own
    return found, missing[:count]


@monomorphic_kernel
def _numbered(keys: Longs, chosen: Longs) -> tuple[Longs, Longs]:
    """The first of these tokens with each key, and each one's place among those."""
    size = 2
    while size <= 2 * len(chosen):
        size *= 2
    slots, numbers = np.zeros(size, np.int64), np.empty(size, np.int64)
    firsts, rows, count = np.empty_like(chosen), np.empty_like(chosen), 0
    for at, token in enumerate(chosen):
        slot = slot_of(slots, keys[token])
        if slots[slot] == 0:
            slots[slot], numbers[slot], firsts[count] = keys[token], count, token
            count += 1
        rows[at] = numbers[slot]
    return firsts[:count], rows


@monomorphic_kernel
def _fill(
    slots: Longs, values: Longs, keys: Longs, missing: Longs, rows: Longs, new: Longs, found: Longs
) -> None:
    for token, row in zip(missing, rows):  # noqa: B905
        found[0, token], found[1, token] = new[row, 0], new[row, 1]
        if row < _MOST_WORDS:
            slot = slot_of(slots, keys[token])
            slots[slot], values[slot, 0], values[slot, 1] = keys[token], new[row, 0], new[row, 1]


class WordCache:
    def __init__(self, work_out: Callable[[list[str]], Longs], own: int = 0) -> None:
        """`work_out` gives a row for each word. Tokens with the flag `own` just get their key."""
        self._work_out, self._own = work_out, own
        self._lock = Lock()
        self._forget()

    def _forget(self) -> None:
        self._slots, self._count = empty_slots(_MOST_WORDS), 0
        self._values = np.zeros((len(self._slots), 2), np.int64)

    def of(self, tokens: Tokens) -> Longs:
        """Two rows, with a column for each token."""
        with self._lock:
            found, missing = _recall(
                self._slots, self._values, tokens.keys, tokens.flags, self._own
            )
        if len(missing):
            firsts, rows = _numbered(tokens.keys, missing)
            # For many, it is quicker to spell every token at once.
            spell = tokens.words().__getitem__ if 8 * len(firsts) > len(found[0]) else tokens.word
            values = np.ascontiguousarray(self._work_out([*map(spell, firsts.tolist())]))
            with self._lock:
                if self._count + len(firsts) > _MOST_WORDS:
                    self._forget()
                self._count += len(firsts)
                _fill(self._slots, self._values, tokens.keys, missing, rows, values, found)
        return found
