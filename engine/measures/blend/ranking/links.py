"""The evidence on pairs of terms: by stem, meaning, spelling, vector or hierarchy."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, long, prefetch
from semkin.engine.arrays.tables import Floats, Ints, Longs, Ragged, offsets_of
from semkin.engine.knowledge.hierarchy import Walk, walk_from
from semkin.engine.measures.blend.evidence import (
    NodeIndex,
    Profiles,
    fetch_profile,
    forget_words,
    gather,
    index_words,
)
from semkin.engine.measures.blend.kinship import SHARED
from semkin.engine.measures.blend.likeness import (
    BlendTables,
    is_same,
    letter_overlap,
    likeness,
    opposition,
)
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.ranking.substitutes import Substitutes, substitution
from semkin.engine.measures.blend.ranking.vocabulary import (
    CONCEPT,
    FIGURES,
    HEDGED,
    LETTERS,
    MINOR,
    PHRASE,
    QUANTITY,
    Directions,
    Vocabulary,
)
from semkin.engine.measures.blend.words import NUMERIC, WORD

DIFFERENT, SAME_STEM, SAME_WORD = range(3)
EVIDENCE = np.dtype(
    [
        ("asked", np.int32),  # A term of the queries' vocabulary.
        ("found", np.int32),  # One of the items'.
        ("sameness", np.int16),
        ("run", np.int16),  # The most letters in a row that the two share.
        ("ancestor", np.int32),  # Of two concepts, the most informative.
        ("meaning", np.float32),  # As `blend` has it.
        ("substitution", np.float32),  # In the ontology's own synonyms.
        ("opposed", np.float32),
        ("cosine", np.float32),  # Of pretrained vectors.
        ("overlap", np.float32),  # Of letter pairs.
    ]
)
LEAST_MEANING, LEAST_COSINE, LEAST_OVERLAP = 0.2, 0.25, 0.35
"""With less than these, two words have no link."""
_LEAST_PROFILE_COSINE = 0.01
SHORTEST_PART = 3
_FETCHED_AHEAD, _LINE, _WORD_BYTES = 3, 64, WORD.itemsize
_ROW = np.dtype([("row", np.int32)])


class Evidence(NamedTuple):
    """A row for each term that was asked."""

    offsets: Longs
    records: RecordArray


class Side(NamedTuple):
    """A vocabulary, with its records as kernels can read them."""

    terms: Vocabulary
    words: RecordArray
    profiles: RecordArray

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "Side":
        return cls(vocabulary, vocabulary.words, vocabulary.profiles)


class Ancestry(NamedTuple):
    parents: Ragged
    information: Floats


@inner
def cosine_of(a: Directions, row: int, b: Directions, other: int) -> float:
    first, second, total = a.codes[row], b.codes[other], np.int32(0)
    for at in range(len(first)):
        total = np.int32(total + np.int32(first[at]) * np.int32(second[at]))
    return float(total * (np.float64(a.scales[row]) * b.scales[other]))


@inner
def fetch_direction(directions: Directions, row: int) -> None:
    prefetch(directions.scales, row)
    for at in range(0, directions.codes.shape[1] + 1, _LINE):
        prefetch(directions.codes[row], at)


@inner
def _longest_run(a: Ragged, row: int, b: Ragged, other: int) -> int:
    first, second = (
        a.values[a.offsets[row] : a.offsets[row + 1]],
        b.values[b.offsets[other] : b.offsets[other + 1]],
    )
    longest = 0
    for shift in range(1 - len(second), len(first)):
        run = 0
        for at in range(max(0, shift), min(len(first), len(second) + shift)):
            run = (run + 1) * (first[np.uint64(at)] == second[np.uint64(at - shift)])
            longest = max(longest, run)
    return longest


@inner
def _compare_words(
    tables: BlendTables,
    substitutes: Substitutes,
    left: Side,
    right: Side,
    evidence: Ints,
    link: Any,
) -> bool:
    """Fill in the evidence on two words or phrases, and say whether there is enough."""
    i, j = link.asked, link.found
    a, b, either = left.words[i], right.words[j], left.terms.flags[i] | right.terms.flags[j]
    if left.terms.stems[i] == right.terms.stems[j]:
        link.sameness = SAME_WORD if a.lemma == b.lemma else SAME_STEM
    if either & (MINOR | QUANTITY):
        return bool(link.sameness)
    if is_same(a, b):
        link.sameness = SAME_WORD
    if link.sameness == SAME_WORD or not either & LETTERS:
        return bool(link.sameness)
    if a.flags & b.flags & NUMERIC and a.value != b.value:
        return False
    link.overlap = letter_overlap(a, b)
    link.substitution = substitution(substitutes, left.terms.stems[i], right.terms.stems[j])
    if link.overlap > LEAST_OVERLAP or (either & PHRASE and evidence[SHARED]):
        link.run = _longest_run(left.terms.spellings, i, right.terms.spellings, j)
    rows = left.terms.vector_rows[i], right.terms.vector_rows[j]
    if not either & PHRASE:
        link.cosine = cosine_of(left.terms.vectors, rows[0], right.terms.vectors, rows[1])
    scales = (
        left.profiles[left.terms.profile_rows[i]].scale,
        right.profiles[right.terms.profile_rows[j]].scale,
    )
    cosine = evidence[SHARED] * (np.float64(scales[0]) * scales[1])
    if cosine > _LEAST_PROFILE_COSINE:
        link.meaning = likeness(tables, a, b, cosine, evidence, False)
        link.opposed = opposition(evidence)
    is_spelled_alike = link.overlap > LEAST_OVERLAP and link.run >= SHORTEST_PART - (
        either & FIGURES > 0
    )
    return bool(
        link.sameness
        or link.substitution > 0
        or link.meaning > LEAST_MEANING
        or link.cosine > LEAST_COSINE
        or is_spelled_alike
    )


@inner
def _start(link: Any, asked: int, found: int) -> None:
    link.asked, link.found, link.sameness, link.run, link.ancestor = asked, found, DIFFERENT, 0, -1
    link.meaning = link.substitution = link.opposed = link.cosine = link.overlap = 0


@inner
def _fetch_places(side: Side, term: int) -> None:
    prefetch(side.terms.flags, term)
    prefetch(side.terms.stems, term)
    prefetch(side.terms.profile_rows, term)
    prefetch(side.terms.vector_rows, term)
    prefetch(side.terms.spellings.offsets, term)


@inner
def _fetch(side: Side, term: int) -> None:
    for at in range(term * _WORD_BYTES, (term + 1) * _WORD_BYTES + _LINE - 1, _LINE):
        prefetch(side.terms.word_bytes, at)
    prefetch(side.terms.spellings.values, side.terms.spellings.offsets[term])
    fetch_profile(side.profiles[side.terms.profile_rows[term]])
    fetch_direction(side.terms.vectors, side.terms.vector_rows[term])


@kernel
def _word_links(
    tables: BlendTables,
    substitutes: Substitutes,
    left: Side,
    right: Side,
    asked: Ragged,
    offered: Ragged,
    index: NodeIndex,
) -> tuple[RecordArray, Longs]:
    """The links between each row's asked and offered words, and the asked place of each."""
    links, places, count = np.empty(1024, EVIDENCE), np.empty(1024, np.int64), long(0)
    profiles, rows = Profiles(left.profiles, left.profiles), np.empty(len(asked.values), _ROW)
    for at in range(len(rows)):
        rows[at].row = left.terms.profile_rows[asked.values[at]]
    for row in range(len(asked.offsets) - 1):
        first, end = asked.offsets[row], asked.offsets[row + 1]
        own, others = (
            asked.values[first:end],
            offered.values[offered.offsets[row] : offered.offsets[row + 1]],
        )
        room = count + len(own) * len(others)
        if room > len(links):
            links, places = _grown(links, count, room), _grown(places, count, room)
        for other in others:
            _fetch_places(right, other)
        index_words(index, rows[first:end], profiles, False)
        for at, other in enumerate(others):
            _fetch(right, others[min(at + _FETCHED_AHEAD, len(others) - 1)])
            if right.terms.flags[other] & (CONCEPT | HEDGED):
                continue
            if not right.terms.flags[other] & MINOR:
                gather(index, len(own), right.profiles[right.terms.profile_rows[other]], False)
            for place in range(len(own)):
                if not left.terms.flags[own[place]] & CONCEPT:
                    _start(links[count], own[place], other)
                    places[count] = first + place
                    count += _compare_words(
                        tables, substitutes, left, right, index.evidence[place], links[count]
                    )
        forget_words(index, rows[first:end], profiles, False)
    return links[:count], places[:count]


@kernel
def _grown(array: Any, used: int, room: int) -> Any:
    larger = np.empty(room + used, array.dtype)
    for at in range(used):
        larger[at] = array[at]
    return larger


@kernel
def _concept_links(
    ancestry: Ancestry, left: Vocabulary, right: Vocabulary, asked: Ragged, offered: Ragged,
    walk: Walk,
) -> tuple[RecordArray, Longs]:  # fmt: skip
    """The same for concepts. Those that share only a top have no link."""
    links, places, count = np.empty(1024, EVIDENCE), np.empty(1024, np.int64), long(0)
    parents, information = ancestry
    heads, chain = np.zeros(len(information), np.int32), np.empty((1024, 3), np.int32)
    for row in range(len(asked.offsets) - 1):
        first, end, used = asked.offsets[row], asked.offsets[row + 1], 1
        for place in range(first, end):
            if left.flags[asked.values[place]] & CONCEPT:
                size = walk_from(parents, walk, long(left.concepts[asked.values[place]]))
                if used + size > len(chain):
                    chain = np.concatenate((chain, np.empty((used + size, 3), np.int32)))
                for above in walk.ancestors[:size]:
                    chain[used, 0], chain[used, 1], chain[used, 2] = (
                        heads[above],
                        place - first,
                        above,
                    )
                    heads[above], used = used, used + 1
        best = np.empty(end - first, np.int32)
        for at in range(offered.offsets[row], offered.offsets[row + 1] if used > 1 else 0):
            other = offered.values[at]
            if right.flags[other] & (CONCEPT | HEDGED) != CONCEPT:
                continue
            best[:] = -1
            for step in range(walk_from(parents, walk, long(right.concepts[other]))):
                above = walk.ancestors[step]
                link = heads[above]
                while link:
                    place, link = chain[link, 1], chain[link, 0]
                    is_asked = above == left.concepts[asked.values[first + place]]
                    if is_asked or information[above] > (
                        information[best[place]] if best[place] >= 0 else 0
                    ):
                        best[place] = above
            if count + len(best) > len(links):
                links, places = (
                    _grown(links, count, count + len(best)),
                    _grown(places, count, count + len(best)),
                )
            for place in range(len(best)):
                _start(links[count], asked.values[first + place], other)
                links[count].ancestor, places[count] = best[place], first + place
                count += best[place] >= 0
        for link in range(1, used):
            heads[chain[link, 2]] = 0
    return links[:count], places[:count]


def evidence_between(
    tables: BlendTables, substitutes: Substitutes, ancestry: Ancestry, left: Side, right: Side,
    asked: Ragged, offered: Ragged, index: NodeIndex,
) -> Evidence:  # fmt: skip
    """The evidence on each row's asked terms and that row's offered ones."""
    links, places = _word_links(tables, substitutes, left, right, asked, offered, index)
    if (left.terms.flags[asked.values] & CONCEPT).any():
        more, own = _concept_links(
            ancestry, left.terms, right.terms, asked, offered, Walk.over(ancestry.parents)
        )
        links, places = np.concatenate([links, more]), np.concatenate([places, own])
    offsets = offsets_of(np.bincount(places, minlength=len(asked.values)))
    is_ordered = (places[:-1] <= places[1:]).all()
    return Evidence(offsets, links if is_ordered else links.take(np.argsort(places, kind="stable")))
