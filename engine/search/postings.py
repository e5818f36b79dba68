"""From a query's terms to the items that have the most of them, or of terms like them."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, long
from semkin.engine.arrays.selection import keep_highest
from semkin.engine.arrays.sparse import Sparse
from semkin.engine.arrays.tables import Floats, Ints, Longs, Ragged, Singles, owners_of
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.ranking.coverage import (
    BACKWARD,
    CONTEXT,
    FORWARD,
    ORDER,
    Asking,
    Offer,
)
from semkin.engine.measures.blend.ranking.links import Links
from semkin.engine.measures.blend.ranking.passages import SLOTS, SYNONYM
from semkin.engine.measures.blend.ranking.vocabulary import NO_TERM

_LEVELS = 255
_STEP = np.dtype(
    [
        ("start", np.int64),
        ("size", np.int64),  # Of a posting list, or of the part that is read.
        ("word", np.int32),  # The asked one, counting from 1.
        ("level", np.int32),
        ("forward", np.float32),
        ("backward", np.float32),
    ]
)
_SUM = np.dtype([("total", np.float32), ("gain", np.float32), ("word", np.int32)])
"""An item's worth so far, what the latest word to reach it added, and that word."""


class Postings(NamedTuple):
    items: Sparse
    """By term: the items that have it, and how fully."""
    shares: Singles
    """For each of those: the term's part in the item's weight, or in that of a concept's name."""


def postings_of(fit: Parameters, offer: Offer, query_length: int) -> Postings:
    passages, size = offer.passages, len(offer.flags)
    of_word, lengths = owners_of(passages.offsets), np.diff(passages.offsets)
    totals = np.bincount(of_word, offer.weights, len(lengths)).clip(1e-30)
    shares = offer.weights * ((passages.roles <= SYNONYM) / totals).astype(np.float32)[of_word]
    is_filled = (passages.terms != NO_TERM).ravel()
    words, terms = np.flatnonzero(is_filled) // SLOTS, passages.terms.ravel()[is_filled]
    order = Ragged(np.arange(len(terms) + 1), terms).transposed(size)
    words = words[order.values]
    items = owners_of(passages.inputs)[of_word[words]]
    is_first = np.diff(items, prepend=-1) != 0
    is_first[order.offsets[:-1][np.diff(order.offsets) > 0]] = True
    firsts = np.flatnonzero(is_first)
    uses, strengths = np.diff(firsts, append=len(words)), offer.strengths[words]
    longer = (lengths[passages.inputs[items[firsts]]] - query_length).clip(0)
    dilution = fit.dilution * (longer / fit.diluting_length) ** fit.dilution_power
    fullness = (
        np.maximum.reduceat(strengths, firsts)
        * uses
        / (uses + dilution + fit.context_share * fit.context_dilution / 2)
    )
    by_term = Sparse(firsts.searchsorted(order.offsets), items[firsts], fullness.astype(np.float32))
    return Postings(by_term, np.maximum.reduceat(shares[words], firsts))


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
    postings: Postings, asking: Asking, query: int, shares: Floats, neighbours: Links,
    plan: RecordArray,
) -> int:  # fmt: skip
    """List the posting lists that a query's words lead to, word by word, and count them."""
    first, end, count = asking.offsets[query], asking.offsets[query + 1], 0
    ahead = shares[query, FORWARD] + shares[query, ORDER] / 2 + shares[query, CONTEXT]
    for word in range(first, end):
        for slot in range(SLOTS):
            term = asking.terms[word, slot]
            for number in range(neighbours.offsets[term], neighbours.offsets[term + 1]):
                link, step = neighbours.records[number], plan[count]
                step.word, step.start = word + 1, postings.items.offsets[link.found]
                step.size = postings.items.offsets[link.found + 1] - step.start
                step.forward = ahead * asking.weights[word] * link.forward
                step.backward = shares[query, BACKWARD] * link.backward
                count += link.forward > 0 and step.size > 0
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
    postings: Postings, step: Any, first: int, sums: RecordArray, touched: Ints, count: int
) -> int:
    """Add a list to its items' sums, where each asked word counts by its best partner."""
    word, forward, backward, size = step.word, step.forward, step.backward, np.uint64(count)
    for entry in range(step.start, step.start + step.size):
        at = np.uint64(entry)
        touched[size] = item = np.uint32(postings.items.columns[at])
        own = sums[item]
        is_met, before = own.word > first, own.gain * np.float32(own.word == word)
        gain = max(before, forward * postings.items.values[at] + backward * postings.shares[at])
        own.total = own.total * np.float32(is_met) + (gain - before)
        own.gain, own.word, size = gain, word, size + np.uint64(not is_met)
    return long(size)


@kernel
def shortlists(
    postings: Postings, asking: Asking, shares: Floats, neighbours: Links, limits: Limits
) -> tuple[Ragged, Singles]:
    """For each query, items and about what their words are worth.

    `neighbours` has a row for each of the queries' terms.
    """
    size, queries, steps = len(limits.groups), len(asking.lengths), 1
    for term in asking.terms.ravel():
        steps += neighbours.offsets[term + 1] - neighbours.offsets[term]
    plan, sizes = np.empty(steps, _STEP), np.empty(_LEVELS + 1, np.int64)
    room, sums = queries * min(size, limits.most) + size + 1, np.zeros(size, _SUM)
    found = Ragged(np.zeros(queries + 1, np.int64), np.empty(room, np.int32))
    worth = np.empty(room, np.float32)
    for query in range(queries):
        start, count, kept = found.offsets[query], long(0), np.uint64(0)
        touched, totals, own_group = found.values[start:], worth[start:], limits.own_groups[query]
        steps = _fill_plan(postings, asking, query, shares, neighbours, plan)
        _trim_plan(plan, steps, limits.visits, sizes)
        for at in range(steps):
            count = _follow(postings, plan[at], asking.offsets[query], sums, touched, count)
        for at in range(count):
            item = np.uint32(touched[at])
            touched[kept], totals[kept] = item, sums[item].total
            kept += np.uint64((limits.groups[item] >= 0) & (limits.groups[item] != own_group))
        found.offsets[query + 1] = start + keep_highest(touched, totals, long(kept), limits.most)
    return Ragged(found.offsets, found.values[: found.offsets[-1]]), worth[: found.offsets[-1]]
