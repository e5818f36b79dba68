"""From a query's terms to the items that have the most of them, or of terms like them."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.sparse import Sparse
from semkin.engine.arrays.tables import Floats, Ints, Ragged, Singles, owners_of
from semkin.engine.measures.blend.parameters import Parameters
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
from semkin.engine.measures.blend.ranking.vocabulary import MINOR, NO_TERM

_BINS = 512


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
    """Items for each of its words."""
    groups: Ints
    """By item. One with less than 0 is never offered."""
    own_groups: Ints
    """By query: a group that it is not offered, or -1."""


@kernel
def highest(values: Singles, among: Ints, most: int) -> Ints:
    """Of some places, those with the highest values. The earlier wins a near tie."""
    if len(among) <= most:
        return among.copy()
    low = high = values[among[0]]
    for at in among:
        low, high = min(low, values[at]), max(high, values[at])
    counts, scale = np.zeros(_BINS + 1, np.int32), np.float32(_BINS / max(high - low, 1e-9))
    for at in among:
        counts[np.uint32((values[at] - low) * scale)] += 1
    lowest, room = _BINS, most
    while counts[lowest] < room:
        lowest, room = lowest - 1, room - counts[lowest]
    kept, count = np.empty(most + 1, np.int32), 0
    for at in among:
        level = np.int64((values[at] - low) * scale)
        kept[count], is_last = at, (level == lowest) & (room > 0)
        count, room = count + ((level > lowest) | is_last), room - is_last
    return kept[:most]


@kernel
def shortlists(
    postings: Postings, asking: Asking, shares: Floats, neighbours: Links, limits: Limits
) -> tuple[Ragged, Floats]:
    """For each query, items and about what their words are worth.

    `neighbours` has a row for each of the queries' terms, with its best links first.
    """
    worth = np.empty(len(asking.lengths) * min(len(limits.groups), limits.most))
    size, queries, (offsets, items, fullness) = (
        len(limits.groups),
        len(asking.lengths),
        postings.items,
    )
    totals, gains = np.zeros(size, np.float32), np.zeros(size, np.float32)
    latest, touched = np.full(size, -1, np.int32), np.empty(size + 1, np.int32)
    found = Ragged(
        np.zeros(queries + 1, np.int64), np.empty(queries * min(size, limits.most), np.int32)
    )
    for query in range(queries):
        first, end, count, has_content = asking.offsets[query], asking.offsets[query + 1], 0, False
        ahead, back = (
            shares[query, FORWARD] + shares[query, ORDER] / 2 + shares[query, CONTEXT],
            shares[query, BACKWARD],
        )
        for word in range(first, end):
            has_content |= not asking.flags[word] & MINOR
        for word in range(first, end):
            for slot in range(0 if has_content and asking.flags[word] & MINOR else SLOTS):
                term, visits = asking.terms[word, slot], limits.visits
                for link in neighbours.records[
                    neighbours.offsets[term] : neighbours.offsets[term + 1]
                ]:
                    forward, backward = (
                        np.float32(ahead * asking.weights[word] * link.forward),
                        np.float32(back * link.backward),
                    )
                    for at in range(
                        offsets[link.found], offsets[link.found + 1] if forward > 0 else 0
                    ):
                        item = np.uint32(items[at])
                        visits -= 1
                        if visits < 0:
                            break
                        if (
                            limits.groups[item] < 0
                            or limits.groups[item] == limits.own_groups[query]
                        ):
                            continue
                        touched[count], is_new = item, latest[item] < first
                        count += is_new
                        total, before = (
                            totals[item] * (not is_new),
                            gains[item] * (latest[item] == word),
                        )
                        gain = max(before, forward * fullness[at] + backward * postings.shares[at])
                        totals[item], gains[item], latest[item] = total + gain - before, gain, word
        best, start = highest(totals, touched[:count], limits.most), found.offsets[query]
        for at in range(len(best)):
            found.values[start + at], worth[start + at] = best[at], totals[best[at]]
        found.offsets[query + 1] = start + len(best)
    return Ragged(found.offsets, found.values[: found.offsets[-1]]), worth[: found.offsets[-1]]


@kernel
def highest_by_row(rows: Ragged, values: Singles, most: int) -> Ragged:
    kept = Ragged(np.zeros_like(rows.offsets), np.empty_like(rows.values))
    for row in range(len(rows.offsets) - 1):
        places = np.arange(rows.offsets[row], rows.offsets[row + 1]).astype(np.int32)
        best, start = highest(values, places, most), kept.offsets[row]
        for at in range(len(best)):
            kept.values[start + at] = rows.values[best[at]]
        kept.offsets[row + 1] = start + len(best)
    return Ragged(kept.offsets, kept.values[: kept.offsets[-1]])
