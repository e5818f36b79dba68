"""Two numbers that Python works out for a word, kept so that each word is worked out once."""

from collections.abc import Callable
from threading import Lock

import numpy as np

from semkin.engine.arrays.kernels import monomorphic_kernel
from semkin.engine.arrays.keys import claim_slots, empty_slots, slot_of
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
            places = dict(zip(tokens.keys[missing].tolist(), missing.tolist(), strict=True))
            keys = np.array(sorted(places), np.int64)
            values = self._work_out([tokens.word(places[key]) for key in keys.tolist()])
            found[:, missing] = values[keys.searchsorted(tokens.keys[missing])].T
            self._keep(keys[:_MOST_WORDS], values[:_MOST_WORDS])
        return found

    def _keep(self, keys: Longs, values: Longs) -> None:
        with self._lock:
            if self._count + len(keys) > _MOST_WORDS:
                self._forget()
            self._values[claim_slots(self._slots, keys)] = values
            self._count += len(keys)
