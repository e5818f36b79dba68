"""What `Vocabulary` says of the words that an ontology uses, and which others are worth asking it.

Most words of a text are nothing like any in the ontology's names, and a kernel tells that quickly.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, monomorphic_kernel
from semkin.engine.arrays.keys import (
    EMPTY_KEY,
    Codes,
    claim_slots,
    empty_slots,
    extended,
    keys_of,
    slot_of,
)
from semkin.engine.arrays.tables import ABSENT, Ints, Longs
from semkin.engine.text.tokens import NUMBER, STOP_WORD, Tokens
from semkin.engine.text.vocabulary import Vocabulary

_SHORTEST_NEAR, _LONGEST_NEAR, _SHORTEST_STEM, _LONGEST_ENDING = 6, 40, 3, 5
_MOST_REMEMBERED = 50_000
_STEM, _NEAR = 1, 2
"""Added to the key of a stem, and of a word with up to one letter left out."""
_L, _Y = map(ord, "ly")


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
    long = (word for word in named if _SHORTEST_NEAR - 1 <= len(word) <= _LONGEST_NEAR)
    near = [word[:at] + word[at + 1 :] for word in long for at in range(1, len(word) + 1)]
    keys = np.concatenate([keys_of([*stems, *named]) + _STEM, keys_of(near) + _NEAR])
    likenesses = empty_slots(len(keys))
    claim_slots(likenesses, keys)
    return WordTable(slots, values, likenesses)


@inner
def _has(slots: Longs, key: int) -> bool:
    return bool(slots[slot_of(slots, key)] == key)


@inner
def _is_alike(likenesses: Longs, letters: Codes) -> bool:
    length, key = len(letters), EMPTY_KEY
    for at in range(length if length <= _LONGEST_NEAR else 0):
        key = shorter = extended(key, letters[at])
        is_stem = at + 1 >= max(_SHORTEST_STEM, length - min(at + 1, _LONGEST_ENDING))
        if is_stem and _has(likenesses, key + _STEM):
            return True
        if length >= _SHORTEST_NEAR:
            for rest in range(at + 2, length):
                shorter = extended(shorter, letters[rest])
            if _has(likenesses, shorter + _NEAR):
                return True
    return bool(length > 2 and letters[-2] == _L and letters[-1] == _Y)


@monomorphic_kernel
def _look_up(table: WordTable, tokens: Tokens) -> tuple[LooseWords, Longs]:
    size, count = len(tokens.keys), 0
    words = LooseWords(np.empty(size, np.int64), np.empty(size, np.int64), tokens.flags)
    unsure = np.empty(size, np.int64)
    for token, key in enumerate(tokens.keys):
        slot = slot_of(table.slots, key)
        words.roots[token], words.concepts[token] = table.values[slot, 0], table.values[slot, 1]
        if table.slots[slot] != key and not tokens.flags[token] & (STOP_WORD | NUMBER):
            letters = tokens.letters[tokens.spellings[token] : tokens.spellings[token + 1] - 1]
            unsure[count] = token
            count += _is_alike(table.likenesses, letters)
    return words, unsure[:count]


class WordReader:
    def __init__(self, table: WordTable, vocabulary: Vocabulary) -> None:
        self._table = table
        self._read = lru_cache(_MOST_REMEMBERED)(lambda word: vocabulary.read([word])[0])

    def read(self, tokens: Tokens) -> LooseWords:
        words, unsure = _look_up(self._table, tokens)
        for token in unsure.tolist():
            words.roots[token], words.concepts[token] = self._read(tokens.word(token))
        return words
