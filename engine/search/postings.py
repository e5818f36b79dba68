"""From a query's terms to the items that have the most of them, or of terms like them."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, long, prefetch
from semkin.engine.arrays.selection import keep_highest
from semkin.engine.arrays.tables import (
    Bytes,
    Floats,
    Ints,
    Longs,
    Ragged,
    Singles,
    offsets_of,
    owners_of,
)
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.ranking.coverage import (
    BACKWARD,
    CONTEXT,
    DILUTING_LENGTH,
    FORWARD,
    ORDER,
    Asking,
    Offer,
)
from semkin.engine.measures.blend.ranking.passages import SLOTS, SYNONYM
from semkin.engine.measures.blend.ranking.vocabulary import NO_TERM
from semkin.engine.measures.blend.ranking.worth import Links

WEAKEST_LEAD = 0.15
"""A weaker link counts in a score, but finds no items."""

_LEVELS, _FETCHED_AHEAD = 255, 4
_POSTING = np.dtype(
    [
        ("item", np.uint32),
        ("fullness", np.float32),  # How fully it has the term.
        ("share", np.float32),  # The term's part in its weight, or in that of a concept's name.
    ]
)
_STEP = np.dtype(
    [
        ("start", np.int64),
        ("size", np.int32),  # Of a posting list, or of the part that is read.
        ("place", np.int16),  # Of the asked word.
        ("level", np.int16),
        ("forward", np.float32),
        ("backward", np.float32),
    ]
)
_SUM = np.dtype([("total", np.float32), ("gain", np.float32), ("word", np.int32)])
"""An item's worth so far, what the latest word to reach it added, and that word's
number, counting from 1."""


class Postings(NamedTuple):
    """By term, a list of `_POSTING`."""

    offsets: Longs
    entry_bytes: Bytes


class Neighbours(NamedTuple):
    """By term of the queries."""

    links: Links
    offsets: Longs
    leads: RecordArray
    """A `_STEP` for each link that is strong enough to find items by."""


def neighbours_of(postings: Postings, links: Links) -> Neighbours:
    is_strong = links.records["forward"] >= WEAKEST_LEAD
    strong = links.records.compress(is_strong)
    leads = np.zeros(len(strong), _STEP)
    leads["start"] = postings.offsets[strong["found"]]
    leads["size"] = postings.offsets[strong["found"] + 1] - leads["start"]
    leads["forward"], leads["backward"] = strong["forward"], strong["backward"]
    return Neighbours(links, offsets_of(is_strong)[links.offsets], leads)


def postings_of(fit: Parameters, offer: Offer, query_length: int) -> Postings:
    passages = offer.passages
    of_word, lengths = owners_of(passages.offsets), np.diff(passages.offsets)
    totals = np.bincount(of_word, offer.weights, len(lengths)).clip(1e-30)
    shares = offer.weights * ((passages.roles <= SYNONYM) / totals).astype(np.float32)[of_word]
    longer = (lengths[passages.inputs[:-1]] - query_length).clip(0)
    dilutions = fit.dilution * (longer / DILUTING_LENGTH) ** fit.dilution_power
    dilutions += fit.context_share * fit.context_dilution / 2
    uses = Ragged(np.arange(len(of_word) + 1) * SLOTS, passages.terms.ravel())
    items = owners_of(passages.inputs)[of_word]
    by_term = uses.transposed(len(offer.flags))
    offsets, entries = _entries(by_term, items, offer.strengths, shares, dilutions)
    return Postings(offsets, entries.view(np.uint8))


@kernel
def _entries(
    uses: Ragged, items: Ints, strengths: Singles, shares: Singles, dilutions: Floats
) -> tuple[Longs, RecordArray]:
    """From each term's words, one entry for each item that has any of them."""
    offsets, entries = np.zeros(len(uses.offsets), np.int64), np.zeros(len(uses.values), _POSTING)
    for term in range(NO_TERM + 1, len(offsets) - 1):
        count, repeats, end = offsets[term], 0, uses.offsets[term + 1]
        for at in range(uses.offsets[term], end):
            word, entry, repeats = uses.values[at], entries[count], repeats + 1
            entry.item, entry.share = items[word], max(entry.share, shares[word])
            entry.fullness = max(entry.fullness, strengths[word])
            if at + 1 == end or items[uses.values[at + 1]] != entry.item:
                entry.fullness *= repeats / (repeats + dilutions[entry.item])
                count, repeats = count + 1, 0
        offsets[term + 1] = count
    return offsets, entries[: offsets[-1]]


class Limits(NamedTuple):
    most: int
    """Items for each query."""
    visits: int
    """The entries of posting lists that each query may read."""
    groups: Ints
    """By item. One with less than 0 is never offered."""
    own_groups: Ints
    """By query: a group that it is not offered, or -1."""


@inner
def _fill_plan(
    asking: Asking, query: int, shares: Floats, near: Neighbours, plan: RecordArray
) -> int:
    """List the posting lists that a query's words lead to, word by word, and count them."""
    first, end, count = asking.offsets[query], asking.offsets[query + 1], 0
    ahead = shares[query, FORWARD] + shares[query, ORDER] / 2 + shares[query, CONTEXT]
    for word in range(first, end):
        for slot in range(SLOTS):
            term = asking.terms[word, slot]
            for number in range(near.offsets[term], near.offsets[term + 1]):
                lead, step, count = near.leads[number], plan[count], count + 1
                step.place, step.start, step.size = word - first, lead.start, lead.size
                step.forward = ahead * asking.weights[word] * lead.forward
                step.backward = shares[query, BACKWARD] * lead.backward
    return count


@inner
def _trim_plan(plan: RecordArray, count: int, visits: int, sizes: Longs) -> None:
    """Spend the visits on the lists that are worth most, and of those on the shorter."""
    total = 0
    for at in range(count):
        total += plan[at].size
    if total <= visits:
        return
    for level in range(_LEVELS + 1):
        sizes[level] = 0
    for at in range(count):
        step = plan[at]
        step.level = _LEVELS * np.sqrt(step.forward / np.sqrt(np.sqrt(np.float32(step.size))))
        sizes[step.level] += step.size
    lowest = _LEVELS
    while sizes[lowest] < visits:
        lowest, visits = lowest - 1, visits - sizes[lowest]
    for at in range(count):
        step = plan[at]
        if step.level <= lowest:
            step.size = min(step.size, visits) if step.level == lowest else 0
            visits -= step.size


@inner
def _follow(
    entries: RecordArray, step: Any, first: int, sums: RecordArray, touched: Ints, count: int
) -> int:
    """Add a list to its items' sums, where each asked word counts by its best partner."""
    word, forward, backward = np.int32(first + step.place + 1), step.forward, step.backward
    size = np.uint64(count)
    for at in range(step.start, step.start + step.size):
        entry = entries[np.uint64(at)]
        touched[size] = item = entry.item
        own = sums[item]
        is_met, before = own.word > first, own.gain * np.float32(own.word == word)
        gain = max(before, forward * entry.fullness + backward * entry.share)
        own.total = own.total * np.float32(is_met) + (gain - before)
        own.gain, own.word, size = gain, word, size + np.uint64(not is_met)
    return long(size)


@kernel
def _best(
    sums: RecordArray, touched: Ints, totals: Singles, count: int, limits: Limits, query: int
) -> int:
    """Move the best of the touched items to the front. A rising floor passes over most at once."""
    kept, floor = long(0), np.float32(0)
    for at in range(count):
        item = np.uint32(touched[at])
        if sums[item].total > floor and 0 <= limits.groups[item] != limits.own_groups[query]:
            touched[kept], totals[kept], kept = item, sums[item].total, kept + 1
            if kept == 3 * limits.most:
                kept, floor = keep_highest(touched, totals, kept, limits.most), totals[0]
                for place in range(kept):
                    floor = min(floor, totals[place])
    return keep_highest(touched, totals, kept, limits.most)


@kernel
def shortlists(
    postings: Postings, asking: Asking, shares: Floats, near: Neighbours, limits: Limits
) -> tuple[Ragged, Singles]:
    """For each query, items and about what their words are worth."""
    size, queries, steps = len(limits.groups), len(asking.lengths), 0
    entries = postings.entry_bytes.view(_POSTING)
    for term in asking.terms.ravel():
        steps += near.offsets[term + 1] - near.offsets[term]
    plan, sizes = np.empty(steps, _STEP), np.empty(_LEVELS + 1, np.int64)
    room, sums = queries * min(size, limits.most) + size + 1, np.zeros(size, _SUM)
    found = Ragged(np.zeros(queries + 1, np.int64), np.empty(room, np.int32))
    worth = np.empty(room, np.float32)
    for query in range(queries):
        start, count = found.offsets[query], long(0)
        touched, totals = found.values[start:], worth[start:]
        steps = _fill_plan(asking, query, shares, near, plan)
        _trim_plan(plan, steps, limits.visits, sizes)
        for at in range(steps):
            prefetch(entries, plan[min(at + _FETCHED_AHEAD, steps - 1)].start)
            count = _follow(entries, plan[at], asking.offsets[query], sums, touched, count)
        found.offsets[query + 1] = start + _best(sums, touched, totals, count, limits, query)
    return Ragged(found.offsets, found.values[: found.offsets[-1]]), worth[: found.offsets[-1]]
