"""Given the links between their terms, how much of a query an item covers, and the reverse."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, long, prefetch
from semkin.engine.arrays.tables import Floats, Ints, Longs, Ragged, Singles
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.ranking.links import cosine_of
from semkin.engine.measures.blend.ranking.passages import LABEL, SLOTS, SYNONYM, Passages
from semkin.engine.measures.blend.ranking.vocabulary import (
    FIGURES,
    MINOR,
    NEGATED,
    Directions,
)
from semkin.engine.measures.blend.ranking.worth import Links

MOST_ASKED = 64
"""A longer query is asked by so many of its most telling words."""
DILUTING_LENGTH = 100
"""The extra words at which an item's dilution is the fitted one."""
FORWARD, ORDER, BACKWARD, VECTOR, CONTEXT = range(5)
PARTS = 5
"""The query's words in the item; those of them that keep their order; the item's words in the
query; the two texts' pretrained vectors; and the query's words in all of a concept's passages."""

COVER = np.dtype(
    [
        ("parts", np.float64, PARTS),  # Each from 0 to 1.
        ("passage", np.int64),  # The name that does best.
        ("exact", np.bool_),
        ("is_hit", np.bool_),  # It has more in common with the query than function words.
        ("conflict", np.float64),  # The part of the query's weight that the item contradicts.
        ("clash", np.float64),  # How far each side has a code or a number that the other lacks.
        ("denial", np.float64),  # The best match between a denied word and a stated one.
    ]
)
PARTNER = np.dtype(
    [
        ("match", np.float64),
        ("place", np.int64),  # Of the word on the other side.
        ("link", np.int64),
        ("mass", np.float64),  # The sum of its matches.
        ("last", np.int64),  # The item's content words up to its latest good match.
        ("order", np.float64),
        ("conflict", np.float64),
        ("context", np.float64),
        ("context_mass", np.float64),
    ]
)
_ENTRY = np.dtype(
    [
        ("next", np.uint32),  # 0 ends a chain.
        ("place", np.uint32),  # Of the asked word.
        ("link", np.int64),
        ("forward", np.float32),
        ("backward", np.float32),
        ("conflict", np.float32),
        ("best", np.float32),  # The highest `forward` from here on.
    ]
)
_GOOD_MATCH = 0.5
_LEAST_WEIGHT = 1e-3
_WORDS_A_LINE = 5


class Asking(NamedTuple):
    """Queries. Query i has words `offsets[i]` to `offsets[i + 1]`."""

    offsets: Longs
    places: Longs
    """By word: where it is in its passages."""
    terms: Ints
    weights: Floats
    """A query's add up to 1."""
    flags: Ints
    lengths: Longs
    """By query: all its words, asked or not."""
    keys: Longs
    directions: Directions


class Offer(NamedTuple):
    """Items."""

    passages: Passages
    weights: Singles
    strengths: Singles
    certainties: Singles
    """By word: its part in its passage, how far it can answer a query, and contradict one."""
    flags: Ints
    """By term."""
    directions: Directions


class _Chains(NamedTuple):
    """For each term of the items, a linked list of one query's links to it."""

    heads: Ints
    entries: RecordArray
    links: RecordArray


class Partners(NamedTuple):
    """Each asked word's best partner in the passage that its query covered last; and the reverse,
    for the last of those."""

    asked: RecordArray
    found: RecordArray


@inner
def _chain(chains: _Chains, rows: Ints, offsets: Longs) -> int:
    """Enter the links of one query's words. Returns the number of entries in use."""
    size = 1
    for place in range(len(rows)):
        for slot in range(SLOTS):
            for number in range(offsets[rows[place, slot]], offsets[rows[place, slot] + 1]):
                link, entry = chains.links[number], chains.entries[size]
                entry.next, entry.place, entry.link = chains.heads[link.found], place, number
                entry.forward, entry.backward = link.forward, link.backward
                entry.conflict = link.conflict
                entry.best = max(link.forward, chains.entries[entry.next].best)
                chains.heads[link.found], size = size, size + 1
    return size


@inner
def _head(chains: _Chains, offer: Offer, word: int, slot: int) -> int:
    return long(np.uint32(chains.heads[np.uint32(offer.passages.terms[np.uint64(word), slot])]))


@inner
def _meet(
    fit: Parameters, chains: _Chains, offer: Offer, word: int, seen: int, asked: RecordArray,
    before: Ints,
) -> None:  # fmt: skip
    """Offer one word of an item to the query's words. The one that it fits best uses it up."""
    best, strength = 0.0, offer.strengths[word]
    for slot in range(SLOTS):
        best = max(best, chains.entries[_head(chains, offer, word, slot)].best)
    for slot in range(SLOTS):
        at = _head(chains, offer, word, slot)
        while at:
            entry = chains.entries[at]
            at, partner, earlier = long(entry.next), asked[entry.place], before[entry.place]
            match = strength * entry.forward * (fit.second_match if entry.forward < best else 1)
            partner.conflict = max(partner.conflict, entry.conflict * offer.certainties[word])
            partner.mass += match * match * (slot == 0)
            if match > partner.match:
                partner.match, partner.place, partner.link = match, word, entry.link
            if match > _GOOD_MATCH:
                follows = earlier < 0 or asked[earlier].last == seen - 1
                partner.order = max(partner.order, match * follows)
                partner.last = seen


@inner
def _answer(
    fit: Parameters, chains: _Chains, offer: Offer, word: int, asked: RecordArray, own: Any
) -> None:
    """Find the word of the query that best answers one of an item."""
    own.match = 0
    for slot in range(SLOTS):
        at = _head(chains, offer, word, slot)
        while at:
            entry = chains.entries[at]
            is_second = entry.forward * offer.strengths[word] < asked[entry.place].match - 1e-6
            at, match = long(entry.next), entry.backward * (fit.second_match if is_second else 1)
            if match > own.match:
                own.match, own.place, own.link = match, entry.place, entry.link


@inner
def _find_partners(
    fit: Parameters, chains: _Chains, offer: Offer, passage: int, asked: RecordArray, before: Ints
) -> None:
    for place in range(len(asked)):
        partner = asked[place]
        partner.match = partner.mass = partner.order = partner.conflict = 0
        partner.last = -2
    seen = 0
    for word in range(offer.passages.offsets[passage], offer.passages.offsets[passage + 1]):
        seen += not offer.flags[offer.passages.terms[word, 0]] & MINOR
        is_linked = 0
        for slot in range(SLOTS):
            is_linked |= _head(chains, offer, word, slot)
        if is_linked:
            _meet(fit, chains, offer, word, seen, asked, before)


@inner
def _fetch(offer: Offer, item: int) -> None:
    passage = offer.passages.inputs[item]
    word = offer.passages.offsets[passage]
    for at in range(word, offer.passages.offsets[passage + 1], _WORDS_A_LINE):
        prefetch(offer.passages.terms[at], 0)
    prefetch(offer.weights, word)
    prefetch(offer.strengths, word)
    prefetch(offer.certainties, word)
    prefetch(offer.passages.keys, passage)


@inner
def _cover(
    fit: Parameters,
    chains: _Chains,
    asking: Asking,
    query: int,
    offer: Offer,
    passage: int,
    partners: Partners,
    cover: Any,
) -> None:
    """Fill in all that one passage shows, once its partners are found."""
    first, asked = asking.offsets[query], partners.asked
    start, end = offer.passages.offsets[passage], offer.passages.offsets[passage + 1]
    # As in BM25, a word must recur to count in full, but only as far as the item is the longer.
    excess = (end - start - asking.lengths[query]) / DILUTING_LENGTH
    dilution = fit.dilution * excess**fit.dilution_power if excess > 0 else 0.0
    total = backward = lost = 0.0
    for word in range(start, end):
        own = partners.found[word - start]
        _answer(fit, chains, offer, word, asked, own)
        total, backward = total + offer.weights[word], backward + offer.weights[word] * own.match
        if offer.flags[offer.passages.terms[word, 0]] & FIGURES:
            lost = max(lost, (1 - own.match) * offer.strengths[word])
    forward = order = conflict = missed = denial = 0.0
    for place in range(asking.offsets[query + 1] - first):
        partner, weight, flags = (
            asked[place],
            asking.weights[first + place],
            asking.flags[first + place],
        )
        conflict += weight * max(
            0.0, partner.conflict - partner.match * (partner.match > _GOOD_MATCH)
        )
        missed = max(missed, (1 - partner.match) * (flags & FIGURES > 0 and weight > _LEAST_WEIGHT))
        if partner.match > 0:
            if (flags ^ offer.flags[chains.links[partner.link].found]) & NEGATED:
                denial = max(denial, partner.match)
            mass = max(1.0, partner.mass / partner.match**2)
            partner.match *= mass / (mass + dilution)
            forward, order = forward + weight * partner.match, order + weight * partner.order
    cover.parts[FORWARD], cover.parts[ORDER] = forward, order
    cover.parts[BACKWARD] = backward / total if total else 0.0
    cover.parts[VECTOR] = max(0.0, cosine_of(asking.directions, query, offer.directions, passage))
    cover.passage, cover.exact = passage, asking.keys[query] == offer.passages.keys[passage]
    cover.conflict, cover.clash, cover.denial = conflict, min(lost, missed), denial


@inner
def _worth(fit: Parameters, cover: Any, shares: Floats, role: int) -> float:
    total = 2.0 * cover.exact
    for part in range(CONTEXT):
        total += shares[part] * cover.parts[part]
    return float(total * (1 if role == LABEL else 1 - fit.synonym_loss))


@kernel
def covers_of(
    parameters: RecordArray, asking: Asking, rows: Ints, links: Links, offer: Offer,
    candidates: Ragged, shares: Floats,
) -> tuple[RecordArray, Partners]:  # fmt: skip
    """A `COVER` for each candidate of each query. `rows` has the links of each word's slots."""
    fit, passages = parameters[0], offer.passages
    covers, trial = np.zeros(len(candidates.values), COVER), np.zeros(1, COVER)
    heads, before = np.zeros(len(offer.flags), np.int32), np.empty(MOST_ASKED, np.int32)
    own = np.zeros(len(asking.weights), PARTNER)
    found, room = np.zeros(_longest(passages, candidates.values), PARTNER), 0
    for query in range(len(asking.lengths)):
        size = 0
        for word in range(asking.offsets[query], asking.offsets[query + 1]):
            for slot in range(SLOTS):
                size += links.offsets[rows[word, slot] + 1] - links.offsets[rows[word, slot]]
        room = max(room, size)
    chains = _Chains(heads, np.zeros(room + 1, _ENTRY), links.records)
    for query in range(len(asking.lengths)):
        first, end, latest = asking.offsets[query], asking.offsets[query + 1], -1
        if candidates.offsets[query] == candidates.offsets[query + 1]:
            continue
        for place in range(end - first):
            is_minor = asking.flags[first + place] & MINOR > 0
            before[place], latest = (-1, latest) if is_minor else (latest, place)
        size, partners = (
            _chain(chains, rows[first:end], links.offsets),
            Partners(own[first:end], found),
        )
        for pair in range(candidates.offsets[query], candidates.offsets[query + 1]):
            _fetch(offer, candidates.values[min(pair + 2, len(covers) - 1)])
            item, best, asked = candidates.values[pair], -1.0, partners.asked
            for place in range(len(asked)):
                asked[place].context = asked[place].context_mass = 0
            for passage in range(passages.inputs[item], passages.inputs[item + 1]):
                role = passages.roles[passage]
                _find_partners(fit, chains, offer, passage, asked, before)
                for place in range(len(asked)):
                    asked[place].context = max(asked[place].context, asked[place].match)
                    asked[place].context_mass += asked[place].match ** 2
                if role <= SYNONYM:
                    _cover(fit, chains, asking, query, offer, passage, partners, trial[0])
                    worth = _worth(fit, trial[0], shares[query], role)
                    if worth > best:
                        best, covers[pair] = worth, trial[0]
            cover = covers[pair]
            for place in range(len(asked)):
                match = asked[place].context
                if match > 0:
                    mass = asked[place].context_mass / match**2
                    cover.parts[CONTEXT] += (
                        asking.weights[first + place] * match * mass / (mass + fit.context_dilution)
                    )
                    cover.is_hit |= latest < 0 or not asking.flags[first + place] & MINOR
        for entry in range(1, size):
            heads[links.records[chains.entries[entry].link].found] = 0
    return covers, Partners(own, found)


@inner
def _longest(passages: Passages, items: Ints) -> int:
    longest = 0
    for item in items:
        longest = max(
            longest,
            passages.offsets[passages.inputs[item + 1]] - passages.offsets[passages.inputs[item]],
        )
    return longest


@kernel
def terms_in(passages: Passages, candidates: Ragged, size: int) -> Ragged:
    """For each query, its candidates' distinct terms, of which there are `size` in all."""
    offsets, latest = np.zeros(len(candidates.offsets), np.int64), np.full(size, -1, np.int32)
    starts, room = passages.offsets, 0
    for query in range(len(offsets) - 1):
        words = 0
        for item in candidates.values[candidates.offsets[query] : candidates.offsets[query + 1]]:
            words += starts[passages.inputs[item + 1]] - starts[passages.inputs[item]]
        room += min(size, SLOTS * words)
    terms, count = np.empty(room + 1, np.int32), 0
    for query in range(len(offsets) - 1):
        latest[0] = query
        for item in candidates.values[candidates.offsets[query] : candidates.offsets[query + 1]]:
            for word in range(starts[passages.inputs[item]], starts[passages.inputs[item + 1]]):
                for slot in range(SLOTS):
                    terms[count] = term = passages.terms[word, slot]
                    count, latest[term] = count + (latest[term] != query), query
        offsets[query + 1] = count
    return Ragged(offsets, terms[:count])
