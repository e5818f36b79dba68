"""The evidence on pairs of terms, and how far it makes one stand for the other."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, long
from semkin.engine.arrays.tables import Floats, Ints, Longs, Ragged
from semkin.engine.knowledge.hierarchy import Walk, walk_from
from semkin.engine.measures.blend.evidence import (
    NodeIndex,
    Profiles,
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
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.ranking.substitutes import Substitutes, substitution
from semkin.engine.measures.blend.ranking.vocabulary import (
    ABSENT_FINDING,
    CONCEPT,
    FIGURES,
    HEDGED,
    LETTERS,
    MINOR,
    NEGATED,
    PHRASE,
    Directions,
    Vocabulary,
)
from semkin.engine.measures.blend.words import NUMERIC, UNKNOWN

DIFFERENT, SAME_STEM, SAME_WORD = range(3)
LINK = np.dtype(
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
        ("forward", np.float32),  # How far the found term answers the asked one.
        ("backward", np.float32),
        ("conflict", np.float32),
    ]
)
LEAST_MEANING, LEAST_COSINE, LEAST_OVERLAP = 0.2, 0.25, 0.35
"""With less than these, two words have no link."""
_LEAST_PROFILE_COSINE = 0.01
_SHORTEST_PART, _SHARED_WORD = 3, 4
_ROW = np.dtype([("row", np.int32)])


class Links(NamedTuple):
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
def _longest_run(a: Ragged, row: int, b: Ragged, other: int) -> int:
    longest, end, other_end = 0, a.offsets[row + 1], b.offsets[other + 1]
    for i in range(a.offsets[row], end):
        for j in range(b.offsets[other], other_end):
            run = 0
            while i + run < end and j + run < other_end and a.values[i + run] == b.values[j + run]:
                run += 1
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
    if either & MINOR:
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
    link.cosine = cosine_of(left.terms.vectors, rows[0], right.terms.vectors, rows[1])
    scales = (
        left.profiles[left.terms.profile_rows[i]].scale,
        right.profiles[right.terms.profile_rows[j]].scale,
    )
    cosine = evidence[SHARED] * (np.float64(scales[0]) * scales[1])
    if cosine > _LEAST_PROFILE_COSINE:
        link.meaning = likeness(tables, a, b, cosine, evidence, False)
        link.opposed = opposition(evidence)
    is_spelled_alike = link.overlap > LEAST_OVERLAP and link.run >= _SHORTEST_PART - (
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
    links, places, count = np.empty(1024, LINK), np.empty(1024, np.int64), long(0)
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
        index_words(index, rows[first:end], profiles, False)
        for other in others:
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
    links, places, count = np.empty(1024, LINK), np.empty(1024, np.int64), long(0)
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


def links_between(
    tables: BlendTables, substitutes: Substitutes, ancestry: Ancestry, left: Vocabulary,
    right: Vocabulary, asked: Ragged, offered: Ragged, index: NodeIndex,
) -> Links:  # fmt: skip
    """The evidence on each row's asked terms and that row's offered ones."""
    links, places = _word_links(
        tables, substitutes, Side.of(left), Side.of(right), asked, offered, index
    )
    if (left.flags[asked.values] & CONCEPT).any():
        more, own = _concept_links(
            ancestry, left, right, asked, offered, Walk.over(ancestry.parents)
        )
        links, places = np.concatenate([links, more]), np.concatenate([places, own])
    by_place = Ragged(np.arange(len(places) + 1), places.astype(np.int32)).transposed(
        len(asked.values)
    )
    return Links(by_place.offsets, links.take(by_place.values))


@inner
def _rise(value: float, floor: float, power: float) -> float:
    return float(min(1.0, (value - floor) / (1 - floor)) ** power) if value > floor else 0.0


@inner
def by_meaning(fit: Parameters, link: Any) -> float:
    return fit.meaning_gain * _rise(link.meaning, fit.meaning_floor, fit.meaning_power)


@inner
def by_vectors(fit: Parameters, link: Any, is_known: bool) -> float:
    gain = fit.known_cosine_gain if is_known else fit.unknown_cosine_gain
    return gain * _rise(link.cosine, fit.cosine_floor, fit.cosine_power)


@inner
def by_spelling(
    fit: Parameters, link: Any, own: int, other: int, is_known: bool, is_code: bool
) -> float:
    """How far a word of `own` letters is answered by one of `other`."""
    is_part = link.run == min(own, other)
    if is_code:
        part = (
            fit.code_part_gain
            * (link.run / (own if own > other else (own + other) / 2)) ** fit.code_part_power
        )
        return max(
            part * is_part,
            fit.code_gain * _rise(link.run / max(own, other), fit.code_floor, fit.code_power),
        )
    gain = fit.known_spelling_gain if is_known else fit.unknown_spelling_gain
    part = fit.known_part_gain if is_known else fit.unknown_part_gain
    part *= is_part * (link.run >= _SHORTEST_PART) * np.sqrt(link.run / max(own, other))
    return max(part, gain * _rise(link.overlap, fit.overlap_floor, fit.overlap_power))


@inner
def _by_ancestor(
    fit: Parameters, information: Floats, own: int, other: int, ancestor: int
) -> float:
    """How far one concept is answered by another. Whatever has a focal seizure has a seizure."""
    if ancestor == own:
        return 1.0 if own == other else fit.narrower_gain
    gain = fit.broader_gain if ancestor == other else fit.cousin_gain
    return float(gain * min(1.0, information[ancestor] / information[own]) ** fit.ancestor_power)


@inner
def weigh_link(
    fit: Parameters, information: Floats, left: Side, right: Side, link: Any
) -> tuple[float, float, float]:
    """Fill in a link's worth. Returns the parts that meaning, vectors and spelling have in it."""
    i, j = link.asked, link.found
    a, b = left.terms.flags[i], right.terms.flags[j]
    meaning = vectors = spelling = conflict = 0.0
    if a & CONCEPT:
        own, other = left.terms.concepts[i], right.terms.concepts[j]
        forward = _by_ancestor(fit, information, own, other, link.ancestor)
        backward = _by_ancestor(fit, information, other, own, link.ancestor)
        if (a ^ b) & ABSENT_FINDING:
            # Denying a finding denies every kind of it.
            conflict = 1.0 if link.ancestor == (own if a & ABSENT_FINDING else other) else 0.0
        elif a & ABSENT_FINDING:
            forward, backward = 1.0 * (link.ancestor == other), 1.0 * (link.ancestor == own)
    elif link.sameness == SAME_WORD:
        forward = backward = 1.0
    else:
        is_known = not (left.words[i].flags | right.words[j].flags) & UNKNOWN
        meaning = max(by_meaning(fit, link), fit.same_stem_gain * (link.sameness == SAME_STEM))
        vectors, is_code = by_vectors(fit, link, is_known), (a | b) & FIGURES > 0
        sizes = left.terms.spellings.offsets, right.terms.spellings.offsets
        own, other = sizes[0][i + 1] - sizes[0][i], sizes[1][j + 1] - sizes[1][j]
        if (a | b) & PHRASE:
            # Phrases look alike when they share a word, which counts by itself.
            meaning, vectors = (
                meaning * fit.phrase_gain * link.meaning**fit.phrase_power,
                vectors * fit.phrase_cosine_gain,
            )
            if link.run >= min(own, other, _SHARED_WORD) and link.sameness == DIFFERENT:
                meaning, vectors = meaning * fit.shared_word_gain, 0.0
            spelling = reverse = 0.0
        else:
            spelling = by_spelling(fit, link, own, other, is_known, is_code)
            reverse = by_spelling(fit, link, other, own, is_known, is_code)
        meaning += (
            (1 - meaning)
            * fit.substitute_gain
            * min(1.0, link.substitution / fit.sure_substitution)
        )
        gap, kept = (1 - meaning) * (1 - vectors), 1 - link.opposed
        forward, backward = kept * (1 - gap * (1 - spelling)), kept * (1 - gap * (1 - reverse))
        conflict = fit.opposite_conflict * link.opposed * (not (a ^ b) & NEGATED)
    if (a ^ b) & ABSENT_FINDING:
        forward = backward = 0.0
    elif (a ^ b) & NEGATED:
        forward, backward = forward * fit.denied_word_gain, backward * fit.denied_word_gain
    link.forward, link.backward, link.conflict = forward, backward, conflict
    return meaning, vectors, spelling


@kernel
def weigh_links(
    parameters: RecordArray, information: Floats, left: Side, right: Side, links: RecordArray
) -> Floats:
    """As `weigh_link`, with a row for each."""
    parts = np.empty((len(links), 3))
    for at in range(len(links)):
        parts[at, 0], parts[at, 1], parts[at, 2] = weigh_link(
            parameters[0], information, left, right, links[at]
        )
    return parts
