"""The terms of a catalogue that may be like a word: by meaning, spelling or pretrained vectors."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.tables import (
    ABSENT,
    Ints,
    Longs,
    Ragged,
    offsets_of,
    owners_of,
    places_in,
)
from semkin.engine.measures.blend.likeness import set_bits
from semkin.engine.measures.blend.ranking.substitutes import Substitutes
from semkin.engine.measures.blend.ranking.vocabulary import (
    CONCEPT,
    LETTERS,
    MINOR,
    NO_TERM,
    PHRASE,
    Vocabulary,
)
from semkin.engine.search.postings import highest

_STEMS, _MEANINGS, _SPELLINGS = range(3)
_LONGEST_LIST = 400
"""A key that more terms have says too little to be worth following."""
_STRONG_ENTRY, _STRONG_MARK = 60, 5
_MOST_SKETCHED, _MOST_CLOSE = 32_000, 64
_SKETCH_WORDS, _FARTHEST_SKETCH = 4, 112
"""Signs of 256 dimensions. Of vectors with a cosine of 0.33, nine in ten differ in no more."""


class Keyed(NamedTuple):
    keys: Longs
    """Sorted."""
    terms: Ragged


class Lookup(NamedTuple):
    stems: Keyed
    meanings: Keyed
    spellings: Keyed
    sketched: Ints
    sketches: NDArray[np.int64]
    """The commonest words, and a column of signs for each."""
    concepts: Ints


def _keys_of(vocabulary: Vocabulary, terms: Ints, kind: int) -> tuple[Longs, Longs]:
    """Places among these terms, in order, and a key of each."""
    flags = vocabulary.flags[terms]
    if kind == _STEMS:
        words = vocabulary.words[terms]
        keys = np.stack(
            [vocabulary.stems[terms], words["letters"], words["value"].clip(0).view(np.int64)], 1
        )
        is_key = (keys != 0) & ((flags & CONCEPT == 0) & (terms != NO_TERM))[:, None]
    elif kind == _MEANINGS:
        profiles = vocabulary.profiles.take(vocabulary.profile_rows[terms])
        keys = np.concatenate([profiles["entries"], profiles["marks"]], 1) >> 8
        is_key = np.concatenate(
            [profiles["entries"] & 255 > _STRONG_ENTRY, profiles["marks"] & 31 > _STRONG_MARK], 1
        )
        is_key &= (flags & MINOR == 0)[:, None]
    else:
        offsets, letters = vocabulary.spellings.take(terms)
        owners, codes = owners_of(offsets), letters.astype(np.int64)
        is_run = (owners[:-2] == owners[2:]) & (flags & (MINOR | PHRASE) == 0)[owners[2:]]
        return owners[2:][is_run].astype(np.int64), (
            codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:]
        )[is_run]
    return is_key.nonzero()[0], keys[is_key].astype(np.int64)


def _sketches(vocabulary: Vocabulary, terms: Ints) -> NDArray[np.int64]:
    signs = np.zeros((len(terms), 64 * _SKETCH_WORDS), np.bool_)
    codes = vocabulary.vectors.codes[vocabulary.vector_rows[terms], : signs.shape[1]]
    signs[:, : codes.shape[1]] = codes > 0
    return np.packbits(signs, axis=1).view(np.int64)


def lookup_of(vocabulary: Vocabulary, uses: Longs) -> Lookup:
    common = np.argsort(-uses, kind="stable").astype(np.int32)

    def keyed(kind: int) -> Keyed:
        has_keys = (
            (vocabulary.flags & LETTERS > 0)
            & (vocabulary.profile_rows > 0)
            & vocabulary.words["row"].astype(bool)
        )
        terms = common[has_keys[common]] if kind == _MEANINGS else common
        places, keys = _keys_of(vocabulary, terms, kind)
        distinct, numbers = np.unique(keys, return_inverse=True)
        by_term = Ragged(
            offsets_of(np.bincount(places, minlength=len(terms))), numbers.astype(np.int32)
        )
        offsets, holders = by_term.transposed(len(distinct))
        return Keyed(distinct, Ragged(offsets, terms[holders]))

    has_vector = (vocabulary.vector_rows > 0) & (vocabulary.flags & MINOR == 0)
    sketched = common[has_vector[common]][:_MOST_SKETCHED]
    sketches = np.ascontiguousarray(_sketches(vocabulary, sketched).T)
    concepts = np.flatnonzero(vocabulary.flags & CONCEPT).astype(np.int32)
    return Lookup(keyed(_STEMS), keyed(_MEANINGS), keyed(_SPELLINGS), sketched, sketches, concepts)


@kernel
def _sharing(asked: Ragged, lists: Ragged, size: int, most: int) -> Ragged:
    """For each row of lists, the terms that are in the most of them, and in the shortest."""
    rows = len(asked.offsets) - 1
    found = Ragged(np.zeros(rows + 1, np.int64), np.empty(rows * most, np.int32))
    totals, touched = np.zeros(size, np.float32), np.empty(size + 1, np.int32)
    for row in range(rows):
        count = 0
        for key in asked.values[asked.offsets[row] : asked.offsets[row + 1]]:
            terms = lists.values[lists.offsets[key] : lists.offsets[key + 1]]
            weight = np.float32(1 / np.log(2 + len(terms)))
            for term in terms[:_LONGEST_LIST]:
                touched[count] = term
                count += totals[term] == 0
                totals[term] += weight
        best, start = highest(totals, touched[:count], most), found.offsets[row]
        for at in range(len(best)):
            found.values[start + at] = best[at]
        for term in touched[:count]:
            totals[term] = 0
        found.offsets[row + 1] = start + len(best)
    return Ragged(found.offsets, found.values[: found.offsets[-1]])


@kernel
def _close(asked: NDArray[np.int64], sketches: NDArray[np.int64], terms: Ints) -> Ragged:
    found = Ragged(np.zeros(len(asked) + 1, np.int64), np.empty(len(asked) * _MOST_CLOSE, np.int32))
    closeness, near = np.empty(len(terms), np.float32), np.empty(len(terms) + 1, np.int32)
    for row in range(len(asked)):
        a, b, c, d = asked[row, 0], asked[row, 1], asked[row, 2], asked[row, 3]
        size, count = len(terms) if a | b | c | d else 0, 0
        for at in range(size):  # With no branch in it, this loop is vectorised.
            apart = set_bits(a ^ sketches[0, at]) + set_bits(b ^ sketches[1, at])
            closeness[at] = -np.int32(
                apart + set_bits(c ^ sketches[2, at]) + set_bits(d ^ sketches[3, at])
            )
        for at in range(size):
            if closeness[at] >= -_FARTHEST_SKETCH:
                near[count], count = at, count + 1
        best, start = highest(closeness, near[:count], _MOST_CLOSE), found.offsets[row]
        for at in range(len(best)):
            found.values[start + at] = terms[best[at]]
        found.offsets[row + 1] = start + len(best)
    return Ragged(found.offsets, found.values[: found.offsets[-1]])


@kernel
def merged(first: Ragged, second: Ragged, size: int) -> Ragged:
    """Row by row, the values of both, each once. All are below `size`."""
    offsets, latest = np.zeros(len(first.offsets), np.int64), np.full(size, -1, np.int32)
    values, count = np.empty(len(first.values) + len(second.values) + 1, np.int32), 0
    for row in range(len(offsets) - 1):
        for table in (first, second):
            for value in table.values[table.offsets[row] : table.offsets[row + 1]]:
                values[count] = value
                count, latest[value] = count + (latest[value] != row), row
        offsets[row + 1] = count
    return Ragged(offsets, values[:count])


def offered_for(
    lookup: Lookup, substitutes: Substitutes, size: int, vocabulary: Vocabulary, terms: Ints
) -> Ragged:
    """For each of some terms, the catalogue's that are worth comparing with it."""
    is_concept = vocabulary.flags[terms] & CONCEPT > 0
    found = Ragged(
        offsets_of(is_concept * len(lookup.concepts)), np.tile(lookup.concepts, is_concept.sum())
    )
    found = merged(
        found, _close(_sketches(vocabulary, terms), lookup.sketches, lookup.sketched), size
    )
    for keyed, (places, keys), most in (
        (lookup.stems, _keys_of(vocabulary, terms, _STEMS), 64),
        (lookup.stems, substitutes.of(vocabulary.stems[terms]), 64),
        (lookup.meanings, _keys_of(vocabulary, terms, _MEANINGS), 80),
        (lookup.spellings, _keys_of(vocabulary, terms, _SPELLINGS), 16),
    ):
        lists = places_in(keyed.keys, keys)
        counts = np.bincount(places[lists != ABSENT], minlength=len(terms))
        asked = Ragged(offsets_of(counts), lists[lists != ABSENT].astype(np.int32))
        found = merged(found, _sharing(asked, keyed.terms, size, most), size)
    return found
