"""The terms of a vocabulary that `blend` finds like a word, without trying them all.

Two words are alike through shared nodes, shared marks, shared keys or spelling. Each has a list.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, long
from semkin.engine.arrays.sparse import Sparse, SparseRow
from semkin.engine.arrays.tables import (
    ABSENT,
    Bools,
    Ints,
    Longs,
    Ragged,
    Singles,
    offsets_of,
    places_in,
)
from semkin.engine.arrays.threads import in_threads
from semkin.engine.knowledge.catalogue import Catalogue
from semkin.engine.measures.blend.encoder import Blender
from semkin.engine.measures.blend.evidence import Profiles, add_evidence, profile_of
from semkin.engine.measures.blend.kinship import ANCESTOR, KINDS_OF_EVIDENCE
from semkin.engine.measures.blend.likeness import (
    BlendTables,
    likeness,
    spelling,
)
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.vocabulary import Vocabulary, keys_of_records
from semkin.engine.measures.blend.word_pairs import match_words
from semkin.engine.measures.blend.words import CODE, FUNCTION, IN_FIGURE, ODD, TERM, WORD
from semkin.engine.progress import track

_SPELLED = np.dtype([("bigrams", np.int64, 2)])
_BISECTIONS = 12
_SPELLINGS_A_BLOCK = 128
_PROFILES_A_BATCH, _TERMS_A_STEP = 10_000, 2000
_MOST_PREPARED, _FEWEST_USES = 30_000, 2


class Lookup(NamedTuple):
    """A *slot* numbers one of the profiles that the vocabulary uses."""

    nodes: Ragged
    """By node: a slot whose vector has it, then eight bits of value."""
    marks: Ragged
    """By twice a concept, plus 1 for marks of an ancestor: a slot, then the mark's low byte."""
    scales: Singles
    terms: Ragged
    """By slot."""
    slots: Ints
    """By term."""
    keys: Longs
    keyed: Ints
    """Sorted lemmas, spellings, parts of names and kinds, and a term that has each."""
    bigrams: Longs
    spelled: Ints
    """The letter pairs of terms that are no codes, and those terms."""
    odd: int
    """So many of those come first and are odd, so that any word may be like them."""


@inner
def _kind_of(word: Any) -> int:
    """A key that all figures share, or the function words of one class; or else 0."""
    return -int(word.value) if word.flags & FUNCTION else int(word.flags & IN_FIGURE > 0)


@kernel
def _kinds_of(words: RecordArray) -> Longs:
    kinds = np.empty(len(words), np.int64)
    for at in range(len(words)):
        kinds[at] = _kind_of(words[at])
    return kinds


def lookup_of(vocabulary: Vocabulary, stored: RecordArray, nodes: int) -> Lookup:
    words, everything = vocabulary.words, np.arange(len(vocabulary.words), dtype=np.int32)
    rows, slots = np.unique(words["row"], return_inverse=True)
    vectors, marks, scales = [], [], []
    for start in range(0, len(rows), _PROFILES_A_BATCH):
        part = rows[start : start + _PROFILES_A_BATCH]
        fresh = vocabulary.fresh[-1 - part[part < 0]]
        profiles = np.concatenate([fresh, stored[part[part >= 0]]])
        vectors.append(_listed(profiles["entries"], profiles["size"]))
        marks.append(_listed(profiles["marks"], profiles["mark_count"]))
        scales.append(profiles["scale"].copy())

    is_content = words["flags"] & FUNCTION == 0
    has_parts = is_content[:, None] & (
        np.arange(words["parts"].shape[1]) < words["part_count"][:, None]
    )
    kinds = _kinds_of(words)
    grouped = kinds.nonzero()[0]
    own = [words["lemma"], words["letters"], words["parts"][has_parts]]
    keys = np.concatenate([*own, kinds[grouped]])
    keyed = np.concatenate([everything, everything, np.nonzero(has_parts)[0], grouped])
    order = np.argsort(keys, kind="stable")

    is_spelled = is_content & (words["flags"] & CODE == 0) & words["bigrams"].any(axis=1)
    is_odd = words["flags"] & ODD > 0
    spelled = np.append(everything[is_spelled & is_odd], everything[is_spelled & ~is_odd])
    return Lookup(
        _inverted(vectors, nodes, by_ancestry=False),
        _inverted(marks, 2 * nodes, by_ancestry=True),
        np.concatenate(scales),
        Ragged.from_pairs(slots, everything, len(rows)),
        slots.astype(np.int32),
        keys[order],
        keyed[order].astype(np.int32),
        words["bigrams"][spelled].ravel(),
        spelled,
        int((is_spelled & is_odd).sum()),
    )


def _listed(table: Any, sizes: Ints) -> tuple[Ints, Ints]:
    return table[np.arange(table.shape[1]) < sizes[:, None]].view(np.int32), sizes.copy()


def _inverted(parts: list[tuple[Ints, Ints]], size: int, by_ancestry: bool) -> Ragged:
    entries, sizes = map(np.concatenate, zip(*parts, strict=True))
    rows = 2 * (entries >> 8) + (entries >> 5 & 7 == ANCESTOR) if by_ancestry else entries >> 8
    matrix = Sparse(offsets_of(sizes), rows, (entries & 255).astype(np.uint8)).scipy(size).tocsc()
    values = matrix.indices.astype(np.int32) << 8 | matrix.data
    return Ragged(matrix.indptr.astype(np.int64), values)


class Aim(NamedTuple):
    floor: float
    """The least likeness that is wanted."""
    one_way: bool
    """Whether to give how far each term covers the word, in place of their likeness."""
    tries_all: bool
    """A corpus may join any two words, and no list leads to those."""


class _SlotEvidence(NamedTuple):
    dots: Ints
    places: Ints
    """By slot: the dot product with the word's vector, and its row of `evidence`."""
    evidence: Ints
    """Row 0 is all zeros."""


class _Chosen(NamedTuple):
    terms: Ints
    is_listed: Bools


@inner
def _choose(chosen: _Chosen, count: int, term: int) -> int:
    chosen.terms[count], is_new = term, not chosen.is_listed[term]
    chosen.is_listed[term] = True
    return count + is_new


@inner
def _gather(lookup: Lookup, word: Any, profile: Any, found: _SlotEvidence) -> None:
    nodes, marks, used = lookup.nodes, lookup.marks, 1
    for entry in profile.entries[: profile.size]:
        value = np.int32(entry & 255)
        for other in nodes.values[nodes.offsets[entry >> 8] : nodes.offsets[(entry >> 8) + 1]]:
            found.dots[np.uint32(other >> 8)] += value * (other & 255)
    found.evidence[0, :] = 0
    for mark in profile.marks[: profile.mark_count]:
        # Only for terms does a shared ancestor count, and a common one has a long list.
        lists, first = 2 if word.flags & TERM or mark >> 5 & 7 != ANCESTOR else 1, 2 * (mark >> 8)
        for other in marks.values[marks.offsets[first] : marks.offsets[first + lists]]:
            if found.places[other >> 8] == 0:
                found.places[other >> 8], used = used, used + 1
                for kind in range(KINDS_OF_EVIDENCE):
                    found.evidence[used - 1, kind] = 0
            add_evidence(found.evidence, found.places[other >> 8], mark, other)


@inner
def _least_cosine(tables: BlendTables, blank: Any, nothing: Ints, floor: float) -> float:
    """Below this, two words with no other tie are less alike than the floor."""
    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        is_enough = likeness(tables, blank, blank, middle, nothing, False) >= floor
        low, high = (low, middle) if is_enough else (middle, high)
    return low


@inner
def _choose_keyed(lookup: Lookup, key: int, chosen: _Chosen, count: int) -> int:
    low, high = 0, len(lookup.keys)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if lookup.keys[middle] < key else (low, middle)
    while low < len(lookup.keys) and lookup.keys[low] == key:
        count, low = _choose(chosen, count, long(lookup.keyed[low])), low + 1
    return count


@inner
def _match(
    tables: BlendTables, word: Any, term: Any, cosine: float, evidence: Ints, aim: Aim
) -> float:
    """From 0 at the floor to 1. It errs high, as it leaves out what alignment would take off."""
    alike, _, conflict = match_words(tables, word, term, cosine, evidence, aim.one_way, False)
    return alike * (1 - conflict) if aim.one_way else (alike - aim.floor) / (1 - aim.floor)


@kernel
def _neighbours(
    tables: BlendTables, lookup: Lookup, terms: RecordArray, spelled: RecordArray,
    aim: Aim, words: RecordArray, profiles: Profiles,
) -> SparseRow:  # fmt: skip
    word, profile, size = words[0], profile_of(profiles, words[0]), len(lookup.scales)
    dots, places = np.zeros(size, np.int32), np.zeros(size, np.int32)
    evidence = np.empty((size + 1, KINDS_OF_EVIDENCE), np.int32)
    _gather(lookup, word, profile, _SlotEvidence(dots, places, evidence))

    chosen = _Chosen(np.empty(len(terms) + 1, np.int32), np.zeros(len(terms), np.bool_))
    count, fit = 0, tables.parameters[0]
    for term in range(len(terms) if aim.tries_all else 0):
        count = _choose(chosen, count, term)
    least = _least_cosine(tables, np.zeros(1, WORD)[0], evidence[0], aim.floor) / profile.scale
    for slot in range(size if profile.size else 0):
        if (dots[slot] * lookup.scales[slot] > least) | (places[slot] > 0):
            for at in range(lookup.terms.offsets[slot], lookup.terms.offsets[slot + 1]):
                count = _choose(chosen, count, long(lookup.terms.values[at]))
    for key in (word.lemma, word.letters, _kind_of(word)):
        count = _choose_keyed(lookup, key, chosen, count)
    for part in range(word.part_count):
        count = _choose_keyed(lookup, long(word.parts[part]), chosen, count)
    tried = len(spelled) if word.flags & ODD else lookup.odd
    for start in range(0, 0 if word.flags & (CODE | FUNCTION) else tried, _SPELLINGS_A_BLOCK):
        block, close = spelled[start : min(tried, start + _SPELLINGS_A_BLOCK)], 0
        for at in range(len(block)):  # With no branch in it, this loop is vectorised.
            close += spelling(fit, word, block[at]) >= aim.floor
        for at in range(len(block) if close else 0):
            if spelling(fit, word, block[at]) >= aim.floor:
                count = _choose(chosen, count, long(lookup.spelled[start + at]))

    found, matches, kept = np.empty(count, np.int32), np.empty(count, np.float32), 0
    for term in chosen.terms[:count]:
        slot = lookup.slots[term]
        cosine = dots[slot] * (np.float64(profile.scale) * lookup.scales[slot])
        match = _match(tables, word, terms[term], cosine, evidence[places[slot]], aim)
        found[kept], matches[kept] = term, match
        kept += match > 0
    return found[:kept], matches[:kept]


class _Common(NamedTuple):
    keys: Longs
    """Sorted."""
    rows: Sparse


class SimilarWords:
    """For one aim. Each answer lists the terms that match a word, best first, and how well."""

    def __init__(self, blender: Blender, vocabulary: Vocabulary, lookup: Lookup, aim: Aim) -> None:
        spelled = lookup.bigrams.view(_SPELLED)
        self._find = partial(_neighbours, blender.tables, lookup, vocabulary.words, spelled, aim)
        self._stored, self._vocabulary = blender.stored, vocabulary
        self._common = _Common(np.empty(0, np.int64), Sparse.of([]))

    def of_words(self, words: RecordArray, fresh: RecordArray) -> list[SparseRow]:
        known, rows = self._common
        places = places_in(known, _keys_of(words))
        return [
            rows.row(place) if place != ABSENT else self._of_word(words[at : at + 1], fresh)
            for at, place in enumerate(places.tolist())
        ]

    def of_terms(self, terms: Sequence[int], threads: int) -> Sparse:
        def of_term(term: int) -> SparseRow:
            return self._of_word(self._vocabulary.words[term : term + 1], self._vocabulary.fresh)

        rows = []
        for start in track(range(0, len(terms), _TERMS_A_STEP), "Matching words", every=1):
            rows += in_threads(of_term, terms[start : start + _TERMS_A_STEP], threads)
        return Sparse.of(rows)

    def prepare(self, catalogue: Catalogue) -> None:
        """Work out the commonest words ahead, as most of any query is made of those."""

        def find() -> _Common:
            words, holders = self._vocabulary.words, np.diff(self._vocabulary.postings.offsets)
            keys, terms, repeats = np.unique(_keys_of(words), True, True)
            uses = np.bincount(repeats, holders * (words["flags"] & FUNCTION == 0))
            chosen = np.sort(np.argsort(-uses, kind="stable")[:_MOST_PREPARED])
            chosen = chosen[uses[chosen] >= _FEWEST_USES]
            return _Common(keys[chosen], self.of_terms(terms[chosen].tolist(), 1))

        self._common = catalogue.derived("common words", _Common, find)

    def _of_word(self, word: RecordArray, fresh: RecordArray) -> SparseRow:
        found, matches = self._find(word, Profiles(self._stored, fresh))
        order = np.argsort(-matches)
        return found[order], matches[order]


def _keys_of(words: RecordArray) -> Longs:
    """Neither a word's weight nor the place of its fresh profile bears on its neighbours."""
    plain = words.copy()
    plain["weight"], plain["row"] = 0, np.maximum(-1, plain["row"])
    return keys_of_records(plain)
