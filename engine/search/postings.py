"""Sparse rows, and the sums over posting lists that an index of words comes down to."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.sparse import Sparse
from semkin.engine.arrays.tables import Bools, Ints, Longs, Singles

_LEVELS = 255
_FORWARD, _BACKWARD, _UNIT = 36, 15, 2.0**-20
"""An item's sums share one integer, so that a posting costs one load and one store: the forward sum
at the top, then the backward sum, and then the last word that reached it."""
_STAMP = (1 << _BACKWARD) - 1


class Coverages(NamedTuple):
    """The items that some words reach, and how much of each side that covers."""

    items: Longs
    forward: Singles
    """Each word's weight times its best match in the item, added up."""
    backward: Singles
    """The same for the item's words, whose weights add up to 1."""


class _Accumulators(NamedTuple):
    sums: Longs
    """By item. All 0 between uses."""
    best: Singles
    """By term: its best match so far. All 0 between uses."""
    reached: Ints


@kernel
def _accumulators(postings: Sparse, items: int) -> _Accumulators:
    best = np.zeros(len(postings.offsets), np.float32)
    return _Accumulators(np.zeros(items, np.int64), best, np.empty(items + 1, np.int32))


@inner
def _covered(sums: int) -> tuple[float, float]:
    return (sums >> _FORWARD) * _UNIT, ((sums & (1 << _FORWARD) - 1) >> _BACKWARD) * _UNIT


@inner
def _add_words(
    postings: Sparse, near: Sparse, words: Ints, weights: Singles, below: int, room: _Accumulators
) -> int:
    """Row `words[i]` of `near` has a word's matches, best first, so the first to reach an item is
    its best there. Lists the items that are reached, of those below some number."""
    (sums, best, reached), count = room, 0
    for place in range(len(words)):
        stamp = place % _STAMP + 1
        for at in range(near.offsets[words[place]], near.offsets[words[place] + 1]):
            term, match = np.uint32(near.columns[at]), near.values[at]
            gain = int(weights[place] * match / _UNIT) << _FORWARD
            rise = max(np.float32(0), match - best[term])
            best[term] += rise
            start, end = postings.offsets[term], postings.offsets[term + np.uint32(1)]
            for posting in range(np.uint64(start), np.uint64(end)):
                item = np.uint32(postings.columns[posting])
                if item >= below:
                    break
                own, reached[np.uint64(count)] = sums[item], item
                count += own == 0
                own += gain if own & _STAMP != stamp else 0
                own += int(rise * postings.values[posting] * np.float32(1 / _UNIT)) << _BACKWARD
                sums[item] = own & ~_STAMP | stamp
    for word in words:
        for at in range(near.offsets[word], near.offsets[word + 1]):
            best[np.uint32(near.columns[at])] = 0
    return count


@kernel
def coverages_of(
    postings: Sparse, near: Sparse, weights: Singles, allowed: Bools, most: int
) -> Coverages:
    """Each row of `near` is a word's matches among the terms, best first. Keeps at least the
    `most` items that cover the words best."""
    size, words = len(allowed), np.arange(len(weights), dtype=np.int32)
    sums, _, reached = room = _accumulators(postings, size)
    count = _add_words(postings, near, words, weights, size, room)
    levels, counts = np.empty(count, np.uint8), np.zeros(_LEVELS + 1, np.int64)
    for at in range(count):
        item = np.uint32(reached[at])
        levels[at] = min(_LEVELS, 1 + int(_covered(sums[item])[0] * _LEVELS)) * allowed[item]
        counts[levels[at]] += 1
    least, total, kept = _LEVELS + 1, 0, 0
    while least > 1 and total < most:
        least -= 1
        total += counts[least]
    out = Coverages(
        np.empty(total, np.int64), np.empty(total, np.float32), np.empty(total, np.float32)
    )
    for at in range(count):
        if levels[at] >= least:
            item = out.items[kept] = reached[at]
            out.forward[kept], out.backward[kept] = _covered(sums[item])
            kept += 1
    return out


class Overlaps(NamedTuple):
    """What tells which pairs of items may be duplicates."""

    shares: Sparse
    """By item: its terms, and each one's share of its weight."""
    postings: Sparse
    near: Sparse
    """By term: the terms that match it, best first."""
    needed: Singles
    """By item: the least overlap, as the mean of both directions, that a duplicate could have."""


@kernel
def overlapping(overlaps: Overlaps, groups: Ints, start: int, enough: int) -> tuple[Longs, int]:
    """Pairs of an item and an earlier one that overlap, from item `start` until there are enough;
    and where to go on. Items in one group are not paired, and nor are those whose group is -1."""
    shares, postings, near, needed = overlaps
    sums, _, reached = room = _accumulators(postings, len(groups))
    pairs, found, item = np.empty((enough + len(groups), 2), np.int64), 0, start
    while item < len(groups) and found < enough:
        first, end = shares.offsets[item], shares.offsets[item + (groups[item] >= 0)]
        words, weights = shares.columns[first:end], shares.values[first:end]
        for other in reached[: _add_words(postings, near, words, weights, item, room)]:
            (forward, backward), sums[other] = _covered(sums[other]), 0
            if (
                forward + backward >= needed[item] + needed[other]
                and 0 <= groups[other] != groups[item]
            ):
                pairs[found, 0], pairs[found, 1] = other, item
                found += 1
        item += 1
    return pairs[:found], item
