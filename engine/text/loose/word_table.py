"""What `Vocabulary` says of the words that an ontology uses, and which others are worth asking it.

Most words of a text are nothing like any in the ontology's names, and a kernel tells that quickly.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, long, monomorphic_kernel
from semkin.engine.arrays.keys import (
    Codes,
    claim_slots,
    empty_slots,
    extended,
    first_slot,
    key_of,
    keys_of,
    slot_of,
)
from semkin.engine.arrays.tables import ABSENT, Ints, Longs
from semkin.engine.text.loose.vocabulary import Vocabulary
from semkin.engine.text.tokens import NUMBER, STOP_WORD, Tokens

_SHORTEST_NEAR, _LONGEST_NEAR, _SHORTEST_STEM, _LONGEST_ENDING = 6, 40, 3, 5
_MOST_REMEMBERED, _RECENT = 50_000, 1024
_STEM, _NEAR = 1, 2
"""Mixed into the key of a stem, and of a word with up to one letter left out."""
_L, _S, _Y = map(ord, "lsy")


class WordTable(NamedTuple):
    slots: Longs
    values: Ints
    """By slot, as from `Vocabulary.read`."""
    likenesses: Longs
    """The slots of stems and near spellings."""


class LooseWords(NamedTuple):
    """By token."""

    roots: Longs
    concepts: Longs
    keys: Longs
    flags: Ints


def word_table(
    vocabulary: Vocabulary, named: Sequence[str], stems: Sequence[str], others: Sequence[str]
) -> WordTable:
    """From the words of names, their stems, and other words that texts are likely to have."""
    derived = (form for word in named for form in vocabulary.derived(word))
    words = sorted({*named, *others, *derived})
    slots = empty_slots(len(words))
    values = np.full((len(slots), 2), ABSENT, np.int32)
    values[claim_slots(slots, keys_of(words))] = np.reshape(vocabulary.read(words), (-1, 2))
    lengthy = (word for word in named if _SHORTEST_NEAR - 1 <= len(word) <= _LONGEST_NEAR)
    near = [word[:at] + word[at + 1 :] for word in lengthy for at in range(1, len(word) + 1)]
    keys = np.concatenate([keys_of([*stems, *named]) ^ _STEM, keys_of(near) ^ _NEAR])
    likenesses = empty_slots(len(keys))
    claim_slots(likenesses, keys)
    return WordTable(slots, values, likenesses)


@inner
def _has(slots: Longs, key: int) -> bool:
    return bool(slots[slot_of(slots, key)] == key)


@inner
def _is_alike(likenesses: Longs, letters: Codes) -> bool:
    length = len(letters)
    if length > _LONGEST_NEAR:
        return False
    for end in range(max(_SHORTEST_STEM, length - _LONGEST_ENDING, (length + 1) // 2), length + 1):
        if _has(likenesses, key_of(letters, long(0), end) ^ _STEM):
            return True
    for left_out in range(1, length + 1 if length >= _SHORTEST_NEAR else 0):
        key = key_of(letters, long(0), left_out)
        for at in range(left_out + 1, length):
            key = extended(key, letters[at])
        if _has(likenesses, key ^ _NEAR):
            return True
    return bool(length > 2 and letters[length - 2] == _L and letters[length - 1] == _Y)


@monomorphic_kernel
def _look_up(table: WordTable, tokens: Tokens) -> tuple[LooseWords, Longs]:
    size, count = len(tokens.keys), 0
    words = LooseWords(
        np.empty(size, np.int64), np.empty(size, np.int64), tokens.keys, tokens.flags
    )
    unsure, unlike = np.empty(size, np.int64), np.zeros(_RECENT, np.int64)
    for token, key in enumerate(tokens.keys):
        slot, recent = slot_of(table.slots, key), first_slot(unlike, key)
        words.roots[token], words.concepts[token] = table.values[slot, 0], table.values[slot, 1]
        is_settled = table.slots[slot] == key or unlike[recent] == key
        if not (is_settled or tokens.flags[token] & (STOP_WORD | NUMBER)):
            letters = tokens.letters[tokens.spellings[token] : tokens.spellings[token + 1] - 1]
            is_alike = _is_alike(table.likenesses, letters)
            if is_alike or (letters[-1] == _S and _is_alike(table.likenesses, letters[:-1])):
                unsure[count], count = token, count + 1
            else:
                unlike[recent] = key
    return words, unsure[:count]


class WordReader:
    def __init__(self, table: WordTable, vocabulary: Vocabulary) -> None:
        self._table, self._vocabulary = table, vocabulary
        self._known: dict[int, tuple[int, int]] = {}

    def read(self, tokens: Tokens) -> LooseWords:
        words, unsure = _look_up(self._table, tokens)
        if len(unsure):
            if len(known := self._known) > _MOST_REMEMBERED:
                known = self._known = {}
            keys = tokens.keys[unsure].tolist()
            new = {
                key: at for key, at in zip(keys, unsure.tolist(), strict=True) if key not in known
            }
            if new:
                read = self._vocabulary.read([*map(tokens.word, new.values())])
                known.update(zip(new, read, strict=True))
            words.roots[unsure], words.concepts[unsure] = np.array([known[key] for key in keys]).T
        return words
