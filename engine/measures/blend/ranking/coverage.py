"""Given the links between their terms, how much of a query an item covers, and the reverse."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.tables import Floats, Ints, Longs, Ragged, Singles
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.ranking.links import Links, cosine_of
from semkin.engine.measures.blend.ranking.passages import LABEL, SLOTS, SYNONYM, Passages
from semkin.engine.measures.blend.ranking.vocabulary import (
    FIGURES,
    MINOR,
    NEGATED,
    Directions,
)

MOST_ASKED = 64
"""A longer query is asked by so many of its most telling words."""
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
_GOOD_MATCH = 0.5
_LEAST_WEIGHT = 1e-3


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
    """For each term of the items, a linked list of one query's links. Entry 0 ends a list."""

    heads: Ints
    entries: Ints
    """The next entry, the asked word, and the link."""
    links: RecordArray


class Partners(NamedTuple):
    """The best partner of each word, for the passage that was covered last."""

    asked: RecordArray
    found: RecordArray


@inner
def _meet(
    fit: Parameters,
    chains: _Chains,
    offer: Offer,
    word: int,
    seen: int,
    asked: RecordArray,
    before: Ints,
) -> None:
    """Offer one word of an item to the query's words. The one that it fits best uses it up."""
    best, strength = 0.0, offer.strengths[word]
    for is_known in range(2):
        for slot in range(SLOTS):
            entry = chains.heads[offer.passages.terms[word, slot]]
            while entry:
                entry, place, number = (
                    chains.entries[entry, 0],
                    chains.entries[entry, 1],
                    chains.entries[entry, 2],
                )
                link, partner = chains.links[number], asked[place]
                if not is_known:
                    best = max(best, link.forward)
                    continue
                match = strength * link.forward * (fit.second_match if link.forward < best else 1)
                partner.conflict = max(partner.conflict, link.conflict * offer.certainties[word])
                partner.mass += match * match * (slot == 0)
                if match > partner.match:
                    partner.match, partner.place, partner.link = match, word, number
                if match > _GOOD_MATCH:
                    follows = before[place] < 0 or asked[before[place]].last == seen - 1
                    partner.order = max(partner.order, match * follows)
                    partner.last = seen


@inner
def _answer(
    fit: Parameters, chains: _Chains, offer: Offer, word: int, asked: RecordArray, own: Any
) -> None:
    """Find the word of the query that best answers one of an item."""
    own.match = 0
    for slot in range(SLOTS):
        entry = chains.heads[offer.passages.terms[word, slot]]
        while entry:
            entry, place, number = (
                chains.entries[entry, 0],
                chains.entries[entry, 1],
                chains.entries[entry, 2],
            )
            link = chains.links[number]
            is_second = link.forward * offer.strengths[word] < asked[place].match - 1e-6
            match = link.backward * (fit.second_match if is_second else 1)
            if match > own.match:
                own.match, own.place, own.link = match, place, number


@inner
def _find_partners(
    fit: Parameters, chains: _Chains, offer: Offer, passage: int, asked: RecordArray, before: Ints
) -> None:
    for place in range(len(asked)):
        partner = asked[place]
        partner.match = partner.mass = partner.order = partner.conflict = 0
        partner.last = -2
    seen, terms = 0, offer.passages.terms
    for word in range(offer.passages.offsets[passage], offer.passages.offsets[passage + 1]):
        seen += not offer.flags[terms[word, 0]] & MINOR
        if (
            chains.heads[terms[word, 0]]
            | chains.heads[terms[word, 1]]
            | chains.heads[terms[word, 2]]
        ):
            _meet(fit, chains, offer, word, seen, asked, before)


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
    dilution = (
        fit.dilution
        * (max(0, end - start - asking.lengths[query]) / fit.diluting_length) ** fit.dilution_power
    )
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
    own, found = (
        np.zeros(MOST_ASKED, PARTNER),
        np.zeros(_longest(passages, candidates.values), PARTNER),
    )
    for query in range(len(asking.lengths)):
        first, end, size, latest = asking.offsets[query], asking.offsets[query + 1], 1, -1
        for word in range(first, end):
            is_minor = asking.flags[word] & MINOR > 0
            before[word - first], latest = (
                -1 if is_minor else latest,
                latest if is_minor else word - first,
            )
            for slot in range(SLOTS):
                size += links.offsets[rows[word, slot] + 1] - links.offsets[rows[word, slot]]
        chains, size = _Chains(heads, np.empty((size, 3), np.int32), links.records), 1
        for word in range(first, end):
            for slot in range(SLOTS):
                for link in range(
                    links.offsets[rows[word, slot]], links.offsets[rows[word, slot] + 1]
                ):
                    term = links.records[link].found
                    chains.entries[size, 0], chains.entries[size, 1], chains.entries[size, 2] = (
                        heads[term],
                        word - first,
                        link,
                    )
                    heads[term], size = size, size + 1
        partners = Partners(own[: end - first], found)
        for pair in range(candidates.offsets[query], candidates.offsets[query + 1]):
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
            heads[links.records[chains.entries[entry, 2]].found] = 0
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
