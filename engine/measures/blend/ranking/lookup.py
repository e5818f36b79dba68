"""The few terms of a catalogue that are nearest to a term: by stem, meaning, spelling or vector.

Only those can stand for it, as in the soft cosine measure (Charlet and Damnati 2017). So a word is
compared with the catalogue once, however many queries and items have it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.kernels import inner, kernel, long, prefetch
from semkin.engine.arrays.keys import slot_of
from semkin.engine.arrays.selection import Keyed, keep_highest, merged
from semkin.engine.arrays.tables import Bytes, Ints, Longs, Ragged, places_in
from semkin.engine.knowledge.hierarchy import Walk, walk_from
from semkin.engine.measures.blend.kinship import ANCESTOR, FULL, MOST_MARKS, SENSE
from semkin.engine.measures.blend.likeness import set_bits
from semkin.engine.measures.blend.profiles import MAIN_ENTRIES
from semkin.engine.measures.blend.ranking.links import (
    LEAST_COSINE,
    Ancestry,
    Side,
    cosine_of,
    fetch_direction,
)
from semkin.engine.measures.blend.ranking.passages import Passages
from semkin.engine.measures.blend.ranking.substitutes import Substitutes
from semkin.engine.measures.blend.ranking.vocabulary import (
    CONCEPT,
    LETTERS,
    MINOR,
    NO_TERM,
    PHRASE,
    QUANTITY,
    Directions,
    Vocabulary,
)

MOST_BY_STEM, MOST_BY_MEANING, MOST_BY_SPELLING, MOST_BY_VECTOR = 64, 24, 24, 24
MOST_KINDS = 200

_STEMS, _MEANINGS, _SPELLINGS, _SENSES, _ANCESTORS = range(5)
_LONGEST_LIST = 400
"""A key that more terms have says too little to be worth following."""
_STRONG_ENTRY, _STRONG_MARK, _COMMON_SENSE = 60, 5, 24
_FEW_SKETCHES, _MOST_SKETCHED = 4000, 32_000
_SKETCHES_A_BLOCK, _ROWS_A_BLOCK = 512, 8
_SKETCH_WORDS, _FARTHEST_SKETCH = 4, 112
"""Signs of 256 dimensions. Of vectors with a cosine of 0.33, nine in ten differ in no more."""


class Sketches(NamedTuple):
    """Of the commonest words."""

    terms: Ints
    signs: NDArray[np.int64]
    """A column for each."""
    vector_rows: Ints


class Branches(NamedTuple):
    """By concept."""

    children: Ragged
    terms: Ragged


class Lookup(NamedTuple):
    keys: Longs
    terms: Ints
    """Every term's key, sorted, and its number."""
    stems: Keyed
    meanings: Keyed
    spellings: Keyed
    kinds: Keyed
    """By a wordnet's concept, the words below it."""
    sketches: Sketches
    branches: Branches

    def numbers(self, vocabulary: Vocabulary) -> Ints:
        """Those that another vocabulary's terms have in the catalogue, or `NO_TERM`."""
        places = places_in(self.keys, vocabulary.keys)
        return np.where(places < 0, np.int32(NO_TERM), self.terms[places])


@inner
def _add(keys: Longs, count: int, key: int, is_kept: bool) -> int:
    keys[count] = key
    return count + is_kept


@kernel
def _keys_of(side: Side, terms: Ints, kind: int) -> tuple[Longs, Longs]:
    """Where each term's keys start, and the keys."""
    offsets, count = np.zeros(len(terms) + 1, np.int64), long(0)
    keys = np.empty(len(terms) * (MAIN_ENTRIES + MOST_MARKS) + 1, np.int64)
    for place, term in enumerate(terms):
        flags, word = side.terms.flags[term], side.words[term]
        if kind == _STEMS and term != NO_TERM and not flags & CONCEPT:
            count = _add(keys, count, side.terms.stems[term], True)
            count = _add(keys, count, word.letters, word.letters != 0)
            count = _add(keys, count, long(np.float64(word.value).view(np.int64)), word.value > 0)
        elif kind == _MEANINGS and not flags & (MINOR | QUANTITY):
            profile = side.profiles[side.terms.profile_rows[term]]
            for at in range(profile.size):
                entry = long(profile.entries[at])
                count = _add(keys, count, 1 + (entry >> 8), entry & 255 > _STRONG_ENTRY)
            for at in range(profile.mark_count):
                mark = long(profile.marks[at])
                count = _add(keys, count, 1 + (mark >> 8), mark & FULL > _STRONG_MARK)
        elif kind >= _SENSES and not flags & (MINOR | QUANTITY):
            profile = side.profiles[side.terms.profile_rows[term]]
            wanted, least = (SENSE, _COMMON_SENSE) if kind == _SENSES else (ANCESTOR, _STRONG_MARK)
            for at in range(profile.mark_count):
                mark = long(profile.marks[at])
                is_wanted = mark >> 5 & 7 == wanted and mark & FULL > least
                count = _add(keys, count, 1 + (mark >> 8), is_wanted)
        elif kind == _SPELLINGS and not flags & (MINOR | PHRASE):
            starts, letters = side.terms.spellings
            for at in range(starts[term], starts[term + 1] - 2):
                run = long(letters[at]) << 42 | long(letters[at + 1]) << 21 | letters[at + 2]
                count = _add(keys, count, run, True)
        offsets[place + 1] = count
    return offsets, keys[:count]


def _signs(vocabulary: Vocabulary, terms: Ints) -> NDArray[np.int64]:
    signs = np.zeros((len(terms), 64 * _SKETCH_WORDS), np.bool_)
    codes = vocabulary.vectors.codes[vocabulary.vector_rows[terms], : signs.shape[1]]
    signs[:, : codes.shape[1]] = codes > 0
    return np.packbits(signs, axis=1).view(np.int64)


def lookup_of(passages: Passages, side: Side, parents: Ragged) -> Lookup:
    vocabulary, flags = side.terms, side.terms.flags
    uses = np.bincount(passages.terms.ravel(), minlength=len(flags))
    common = np.argsort(-uses, kind="stable").astype(np.int32)
    has_meaning = (flags & LETTERS > 0) & (vocabulary.profile_rows > 0) & (side.words["row"] != 0)
    sketched = common[((vocabulary.vector_rows > 0) & (flags & (MINOR | PHRASE) == 0))[common]]
    sketched = sketched[:_MOST_SKETCHED]
    signs = np.ascontiguousarray(_signs(vocabulary, sketched).T)
    named, size = np.flatnonzero(flags & CONCEPT), len(parents.offsets) - 1
    by_key = np.argsort(vocabulary.keys)

    def keyed(terms: Ints, kind: int) -> Keyed:
        return Keyed.of(*_keys_of(side, terms, kind), terms)

    return Lookup(
        vocabulary.keys[by_key],
        by_key.astype(np.int32),
        keyed(common, _STEMS),
        keyed(common[has_meaning[common]], _MEANINGS),
        keyed(common, _SPELLINGS),
        keyed(common[has_meaning[common]], _ANCESTORS),
        Sketches(sketched, signs, vocabulary.vector_rows[sketched]),
        Branches(
            parents.transposed(size), Ragged.from_pairs(vocabulary.concepts[named], named, size)
        ),
    )


@kernel
def _sharing(offsets: Longs, keys: Longs, keyed: Keyed, size: int, most: int) -> Ragged:
    """For each row of keys, the terms that are in the most of their lists, and in the shortest."""
    rows, (starts, listed) = len(offsets) - 1, keyed.lists
    found = Ragged(np.zeros(rows + 1, np.int64), np.empty(rows * most + size + 1, np.int32))
    totals, values = np.zeros(size, np.float32), np.empty(size, np.float32)
    slots = np.empty(len(keys), np.int64)
    for row in range(rows):
        touched, count = found.values[found.offsets[row] :], np.uint64(0)
        for key in range(offsets[row], offsets[row + 1]):
            slots[key] = slot_of(keyed.slots, keys[key])
            prefetch(starts, slots[key])
        for slot in slots[offsets[row] : offsets[row + 1]]:
            prefetch(listed, starts[slot])
        for slot in slots[offsets[row] : offsets[row + 1]]:
            first, length = starts[slot], starts[slot + 1] - starts[slot]
            weight = 1 / np.log(np.float32(2 + length))
            for at in range(first, first + min(length, _LONGEST_LIST)):
                touched[count] = term = np.uint32(listed[np.uint64(at)])
                count += np.uint64(totals[term] == 0)
                totals[term] += weight
        for at in range(count):
            term = np.uint32(touched[at])
            values[at], totals[term] = totals[term], 0
        kept = keep_highest(touched, values, long(count), most)
        found.offsets[row + 1] = found.offsets[row] + kept
    return Ragged(found.offsets, found.values[: found.offsets[-1]])


@inner
def _agree(signs: NDArray[np.int64], others: NDArray[np.int64], agreement: Bytes) -> None:
    """For each row of signs and each of the others, by how much it is within the limit, or 0.

    More words give closer ones, so the limit falls. A block of them stays in the fastest cache.
    """
    size = others.shape[1]
    limit = _FARTHEST_SKETCH + 1 - long(2 * np.log2(max(1.0, size / _FEW_SKETCHES)))
    for start in range(0, size, _SKETCHES_A_BLOCK):
        for row in range(len(signs)):
            a, b, c, d = signs[row, 0], signs[row, 1], signs[row, 2], signs[row, 3]
            for step in range(min(_SKETCHES_A_BLOCK, size - start)):  # Vectorised.
                at = np.uint64(start + step)
                apart = set_bits(a ^ others[0, at]) + set_bits(b ^ others[1, at])
                apart += set_bits(c ^ others[2, at]) + set_bits(d ^ others[3, at])
                agreement[row, at] = max(0, limit - apart)


@kernel
def _close(
    signs: NDArray[np.int64], rows: Ints, vectors: Directions, sketches: Sketches,
    theirs: Directions, most: int,
) -> Ragged:  # fmt: skip
    """For each row of `vectors`, the closest of the words whose signs agree most with its own."""
    size = len(sketches.terms) + -len(sketches.terms) % 8
    found = Ragged(np.zeros(len(rows) + 1, np.int64), np.empty(len(rows) * most, np.int32))
    agreement, near = np.zeros((_ROWS_A_BLOCK, size), np.uint8), np.empty(size + 1, np.int32)
    eights, values = agreement.view(np.int64), np.empty(size + 1, np.float32)
    for row in range(len(rows)):
        place, count, kept = row % _ROWS_A_BLOCK, long(0), long(0)
        if place == 0:
            _agree(signs[row : row + _ROWS_A_BLOCK], sketches.signs, agreement)
        for eight in range(size // 8 if rows[row] else 0):
            for at in range(8 * eight, 8 * eight + 8 if eights[place, eight] else 0):
                near[count], values[count] = at, agreement[place, at]
                count += agreement[place, at] > 0
        count = keep_highest(near, values, count, 2 * most)
        for at in range(count):
            fetch_direction(theirs, sketches.vector_rows[near[at]])
        for at in range(count):
            cosine = cosine_of(vectors, rows[row], theirs, sketches.vector_rows[near[at]])
            near[kept], values[kept] = sketches.terms[near[at]], cosine
            kept += cosine > LEAST_COSINE
        start, kept = found.offsets[row], keep_highest(near, values, kept, most)
        for at in range(kept):
            found.values[start + at] = near[at]
        found.offsets[row + 1] = start + kept
    return Ragged(found.offsets, found.values[: found.offsets[-1]])


@kernel
def _relatives(
    concepts: Ints, ancestry: Ancestry, branches: Branches, most: int, walk: Walk
) -> Ragged:
    """The terms of each concept's kinds and ancestors, and then of its nearest other relatives."""
    (children, named), size = branches, len(ancestry.information)
    offsets, room = np.zeros(len(concepts) + 1, np.int64), len(named.values)
    found, count = np.empty((concepts >= 0).sum() * room, np.int32), 0
    queue, latest = np.empty(size, np.int32), np.zeros(size, np.int32)
    for row in range(1, len(offsets)):
        own, queued, others = long(concepts[row - 1]), 0, 0
        lineage = walk_from(ancestry.parents, walk, own) if own >= 0 else 0
        for step in range(lineage):
            latest[walk.ancestors[step]] = row
        for step in range(lineage):
            queue[queued], at, queued = walk.ancestors[step], queued, queued + 1
            is_telling = ancestry.information[queue[at]] > 0
            while at < queued:
                concept, at = queue[at], at + 1
                for term in range(named.offsets[concept], named.offsets[concept + 1]):
                    found[count], count = named.values[term], count + 1
                for edge in range(children.offsets[concept], children.offsets[concept + 1]):
                    child = children.values[edge]
                    if latest[child] != row and (step == 0 or (is_telling and others < most)):
                        queue[queued], latest[child] = child, row
                        queued, others = queued + 1, others + (step > 0)
        offsets[row] = count
    return Ragged(offsets, found[:count])


def nearest_terms(
    lookup: Lookup, catalogue: Vocabulary, substitutes: Substitutes, ancestry: Ancestry,
    relatives: int, side: Side, terms: Ints,
) -> Ragged:  # fmt: skip
    """For each of some terms, the catalogue's that are worth comparing with it."""
    own, size = side.terms, len(catalogue.flags)
    rows = own.vector_rows[terms] * (own.flags[terms] & PHRASE == 0)
    vectors = rows, own.vectors, lookup.sketches, catalogue.vectors
    found = _close(_signs(own, terms), *vectors, MOST_BY_VECTOR)
    sources = [
        (_keys_of(side, terms, _STEMS), lookup.stems, MOST_BY_STEM),
        (_keys_of(side, terms, _MEANINGS), lookup.meanings, MOST_BY_MEANING),
        (_keys_of(side, terms, _SPELLINGS), lookup.spellings, MOST_BY_SPELLING),
        (_keys_of(side, terms, _SENSES), lookup.kinds, MOST_KINDS),
    ]
    if len(substitutes.stems):
        sources.append((substitutes.of(own.stems[terms]), lookup.stems, MOST_BY_STEM))
    for keys, keyed, most in sources:
        if len(keys[1]):
            found = merged(found, _sharing(*keys, keyed, size, most), size)
    if (own.flags[terms] & CONCEPT).any():
        walk = Walk.over(ancestry.parents)
        related = _relatives(own.concepts[terms], ancestry, lookup.branches, relatives, walk)
        found = merged(found, related, size)
    return found
