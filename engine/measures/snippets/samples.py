"""Choose a term's snippets, as a search engine would, and count the words in them."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.keys import empty_slots, slot_of
from semkin.engine.arrays.tables import Ints, Longs
from semkin.engine.data.snippets import SnippetTerms, Supports

SNIPPETS = 100
"""How many to take for each term, unless the user says."""
CANDIDATES_A_SNIPPET = 3


class Sample(NamedTuple):
    """Snippets as sets of words. The i-th has `words[offsets[i]:offsets[i + 1]]`."""

    snippets: Longs
    """Ascending."""
    offsets: Longs
    words: Longs


class QuerySnippets(NamedTuple):
    """What was found for one input of a pair."""

    holders: Longs
    """Every snippet known to hold it, ascending."""
    sample: Sample


def spread(holders: Longs, most: int) -> Ints:
    """Up to `most` snippets, evenly spaced through the corpus."""
    if len(holders) > most:
        holders = holders[np.arange(most) * len(holders) // most]
    return holders.astype(np.int32)


def candidates(holders: Longs, most: int) -> Ints:
    return spread(holders, CANDIDATES_A_SNIPPET * most)


def most_typical(pool: Ints, mentions: SnippetTerms, most: int, corpus_size: int) -> Sample:
    """The snippets whose words go best with the term: by their mean PPMI with it in the pool."""
    if len(pool) <= most:
        chosen = np.arange(len(pool))
    else:
        chosen = np.argsort(-_typicality(mentions, corpus_size), kind="stable")[:most]
        chosen.sort()
    return Sample(pool[chosen].astype(np.int64), *_words_of(mentions, chosen))


@kernel
def _typicality(mentions: SnippetTerms, corpus_size: int) -> Longs:
    """In fixed point, so that ties fall the same way on every machine."""
    offsets, terms, rows = mentions.table.offsets, mentions.table.values, mentions.rows
    size, room = 0, 8
    for row in rows:
        size += offsets[row + 1] - offsets[row]
    while room < size + size // 4 + 1:
        room *= 2
    slots, weights = np.zeros(room, np.int64), np.zeros(room, np.int32)
    places, repeated = np.empty(size, np.int32), np.empty(size, np.int32)
    size = repeats = 0
    for row in rows:
        for at in range(offsets[row], offsets[row + 1]):
            places[size] = repeated[repeats] = slot = slot_of(slots, terms[at] + 1)
            weights[slot] += slots[slot] != 0  # Each word's other snippets in the pool.
            repeats += weights[slot] == 1
            slots[slot] = terms[at] + 1
            size += 1
    for slot in repeated[:repeats]:
        lift = weights[slot] * corpus_size / (len(rows) * mentions.counts[slots[slot] - 1])
        is_in_all = weights[slot] == len(rows) - 1
        weights[slot] = 0 if is_in_all or lift < 1 else np.log(lift) * 1024
    means, size = np.zeros(len(rows), np.int64), 0
    for index, row in enumerate(rows):
        length = offsets[row + 1] - offsets[row]
        for slot in places[size : size + length]:
            means[index] += weights[slot]
        means[index] //= length
        size += length
    return means


@kernel
def _words_of(mentions: SnippetTerms, chosen: Longs) -> tuple[Longs, Longs]:
    table, offsets = mentions.table, np.zeros(len(chosen) + 1, np.int64)
    for index, row in enumerate(chosen):
        row = mentions.rows[row]
        offsets[index + 1] = offsets[index] + table.offsets[row + 1] - table.offsets[row]
    words = np.empty(offsets[-1], np.int64)
    for index, row in enumerate(chosen):
        shift = table.offsets[mentions.rows[row]] - offsets[index]
        for at in range(offsets[index], offsets[index + 1]):
            words[at] = mentions.keys[table.values[at + shift]]
    return offsets, words


def supports(a: QuerySnippets, b: QuerySnippets, own_words: Longs) -> Supports:
    """The support of every word but the pair's own, alone and with each of the two."""
    slots = empty_slots(len(own_words) + len(a.sample.words) + len(b.sample.words))
    words, counts, totals = _supports(a, b, own_words, slots)
    return Supports(words[len(own_words) :], counts[len(own_words) :].T, totals)


@inner
def _has(ascending: Longs, wanted: int) -> bool:
    low, high = 0, len(ascending)
    while low < high:
        middle = (low + high) // 2
        if ascending[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return bool(low < len(ascending) and ascending[low] == wanted)


@kernel
def _supports(
    a: QuerySnippets, b: QuerySnippets, own_words: Longs, slots: Longs
) -> tuple[Longs, Ints, Longs]:
    most = len(own_words) + len(a.sample.words) + len(b.sample.words)
    words, counts = np.empty(most, np.int64), np.zeros((most, 3), np.int32)
    numbers, totals = np.empty(len(slots), np.int32), np.zeros(3, np.int64)
    for number, word in enumerate(own_words):
        slot = slot_of(slots, word)
        slots[slot], numbers[slot] = word, number
    size = len(own_words)
    for is_b, sample in enumerate((a.sample, b.sample)):
        for row, snippet in enumerate(sample.snippets):
            if is_b and _has(a.sample.snippets, snippet):
                continue
            with_a = not is_b or _has(a.holders, snippet)
            with_b = is_b == 1 or _has(b.holders, snippet)
            totals[0], totals[1], totals[2] = totals[0] + 1, totals[1] + with_a, totals[2] + with_b
            for at in range(sample.offsets[row], sample.offsets[row + 1]):
                slot = slot_of(slots, sample.words[at])
                if slots[slot] == 0:
                    slots[slot] = words[size] = sample.words[at]
                    numbers[slot] = size
                    size += 1
                counts[numbers[slot], 0] += 1
                counts[numbers[slot], 1] += with_a
                counts[numbers[slot], 2] += with_b
    return words[:size], counts[:size], totals
