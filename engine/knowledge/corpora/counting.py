"""The two steps of counting. Each is one function of a partition, wherever that runs.

Words are counted by partitions of the snippets. Pairs are counted by partitions of the terms, so
each count is final where it is made, and the many pairs seen once never leave their partition.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.keys import empty_slots, keys_of, slot_of
from semkin.engine.arrays.tables import (
    ABSENT,
    Bools,
    Ints,
    Longs,
    Ragged,
    places_in,
)
from semkin.engine.arrays.threads import Workers
from semkin.engine.data.corpus import Cooccurrences
from semkin.engine.progress import track
from semkin.engine.text.function_words import function_words
from semkin.engine.text.tokens import tokenize

LEAST_PAIR_COUNT = 2
_MENTIONS_A_PARTITION = 500_000


class SnippetWords(NamedTuple):
    """The distinct words of some snippets."""

    keys: Longs
    spellings: str
    """Each word, followed by a space."""
    mentions: Ragged
    """Each snippet's words, as places in `keys`."""


def count_words(snippets: Sequence[str], language: str) -> SnippetWords:
    tokens = tokenize(snippets, language)
    firsts, offsets, words = _distinct(tokens.offsets, tokens.keys, empty_slots(len(tokens.keys)))
    is_first = np.zeros(len(tokens.keys), np.bool_)
    is_first[firsts] = True
    letters = tokens.letters[np.repeat(is_first, np.diff(tokens.spellings))]
    return SnippetWords(
        tokens.keys[firsts], letters.tobytes().decode("utf-32-le"), Ragged(offsets, words.copy())
    )


@kernel
def _distinct(starts: Longs, keys: Longs, slots: Longs) -> tuple[Ints, Longs, Ints]:
    """Each word's first token, and then each snippet's words, once each."""
    firsts, words = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    numbers, last_seen = np.empty(len(slots), np.int32), np.empty(len(keys), np.int32)
    offsets = np.empty(len(starts), np.int64)
    offsets[0] = distinct = size = 0
    for snippet in range(len(starts) - 1):
        for token in range(starts[snippet], starts[snippet + 1]):
            slot = slot_of(slots, keys[token])
            if slots[slot] == 0:
                slots[slot], numbers[slot] = keys[token], distinct
                firsts[distinct], last_seen[distinct] = token, -1
                distinct += 1
            word = numbers[slot]
            words[size] = word
            size += last_seen[word] != snippet
            last_seen[word] = snippet
        offsets[snippet + 1] = size
    return firsts[:distinct], offsets, words[:size]


@cache
def _function_words(language: str) -> Longs:
    return np.unique(keys_of(function_words(language).every))


def is_content(keys: Longs, language: str) -> Bools:
    """Which words are not function words, such as "the"."""
    return np.asarray(places_in(_function_words(language), keys) == ABSENT)


class PairIndex(NamedTuple):
    mentions: Ragged
    """Only of the terms that can be in a pair."""
    postings: Ragged
    can_pair: Bools


def count_pairs(terms: range, index: PairIndex) -> Cooccurrences:
    """The pairs whose lower term is one of these."""
    tally = np.zeros(len(index.can_pair), np.int32)
    offsets, packed = _pairs_of(index, terms.start, terms.stop, tally)
    for start, end in pairwise(offsets.tolist()):
        if end - start > 1:
            packed[start:end].sort()
    return Cooccurrences(Ragged(offsets, (packed >> 32).astype(np.int32)), packed.astype(np.int32))


@kernel
def _pairs_of(index: PairIndex, first: int, stop: int, tally: Ints) -> tuple[Longs, Longs]:
    """Rows of partner << 32 | count, in no order."""
    mentions, postings = index.mentions, index.postings
    offsets, met = np.empty(stop - first + 1, np.int64), np.empty(len(tally) + 1, np.int32)
    packed = np.empty(len(tally), np.int64)
    offsets[0] = size = 0
    for term in range(first, stop):
        partners = 0
        for row in range(postings.offsets[term], postings.offsets[term + 1] * index.can_pair[term]):
            # A snippet's terms ascend, so the higher ones are at its end.
            at = mentions.offsets[postings.values[row] + 1] - 1
            while mentions.values[at] != term:
                met[partners] = partner = mentions.values[at]
                partners += tally[partner] == 0
                tally[partner] += 1
                at -= 1
        if size + partners > len(packed):
            grown = np.empty(2 * len(packed), np.int64)
            for pair in range(size):
                grown[pair] = packed[pair]
            packed = grown
        for partner in met[:partners]:
            packed[size] = np.int64(partner) << 32 | tally[partner]
            size += tally[partner] >= LEAST_PAIR_COUNT
            tally[partner] = 0
        offsets[term - first + 1] = size
    return offsets, packed[:size]


def all_pairs(postings: Ragged, snippets: int, content: Bools, workers: Workers) -> Cooccurrences:
    can_pair = content & (np.diff(postings.offsets) >= LEAST_PAIR_COUNT)
    index = PairIndex(postings.transposed(snippets, can_pair), postings, can_pair)
    cuts = postings.offsets.searchsorted(range(0, len(postings.values), _MENTIONS_A_PARTITION))
    partitions = [range(*ends) for ends in pairwise([*cuts.tolist(), len(content)])]
    counted = workers.map(count_pairs, partitions, index)
    parts = list(track(counted, "Counting pairs", len(partitions), every=1))
    return Cooccurrences(
        Ragged.stacked([part.partners for part in parts]),
        np.concatenate([part.counts for part in parts]),
    )
