"""How far the evidence on two terms makes one stand for the other."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.tables import Floats, Longs, Singles
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.ranking.links import (
    DIFFERENT,
    SAME_STEM,
    SAME_WORD,
    SHORTEST_PART,
    Side,
)
from semkin.engine.measures.blend.ranking.vocabulary import (
    ABSENT_FINDING,
    CONCEPT,
    FIGURES,
    NEGATED,
    PHRASE,
)
from semkin.engine.measures.blend.words import UNKNOWN

LINK = np.dtype(
    [
        ("found", np.int32),
        ("forward", np.float32),  # How far the found term answers the asked one.
        ("backward", np.float32),
        ("conflict", np.float32),
    ]
)
WEAKEST_LINK = 0.03
"""One that is worth no more counts for nothing."""
_SHARED_WORD = 4


class Links(NamedTuple):
    """A row for each term that was asked."""

    offsets: Longs
    records: RecordArray


@inner
def _rise(value: float, floor: float, power: float) -> float:
    if value <= floor:
        return 0.0
    risen = min(1.0, (value - floor) / (1 - floor))
    return float(risen if power == 1 else risen**power)


@inner
def by_meaning(fit: Parameters, pair: Any) -> float:
    return fit.meaning_gain * _rise(pair.meaning, fit.meaning_floor, 1.0)


@inner
def by_vectors(fit: Parameters, pair: Any, is_known: bool) -> float:
    gain = fit.known_cosine_gain if is_known else fit.unknown_cosine_gain
    return gain * _rise(pair.cosine, fit.cosine_floor, fit.cosine_power)


@inner
def by_spelling(
    fit: Parameters, pair: Any, own: int, other: int, is_known: bool, is_code: bool
) -> float:
    """How far a word of `own` letters is answered by one of `other`."""
    is_part = pair.run == min(own, other)
    if is_code:
        part = is_part * pair.run / (own if own > other else (own + other) / 2)
        run = _rise(pair.run / max(own, other), fit.code_floor, fit.code_power)
        return max(fit.code_part_gain * _rise(part, 0.0, fit.code_part_power), fit.code_gain * run)
    gain = fit.known_spelling_gain if is_known else fit.unknown_spelling_gain
    part = fit.known_part_gain if is_known else fit.unknown_part_gain
    part *= is_part * (pair.run >= SHORTEST_PART) * np.sqrt(pair.run / max(own, other))
    return max(part, gain * _rise(pair.overlap, fit.overlap_floor, 1.0))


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
    fit: Parameters, information: Floats, left: Side, right: Side, pair: Any, link: Any
) -> tuple[float, float, float]:
    """Fill in a link's worth. Returns the parts that meaning, vectors and spelling have in it."""
    i, j = pair.asked, pair.found
    a, b = left.terms.flags[i], right.terms.flags[j]
    meaning = vectors = spelling = conflict = 0.0
    if a & CONCEPT:
        own, other = left.terms.concepts[i], right.terms.concepts[j]
        forward = _by_ancestor(fit, information, own, other, pair.ancestor)
        backward = _by_ancestor(fit, information, other, own, pair.ancestor)
        if (a ^ b) & ABSENT_FINDING:
            # Denying a finding denies every kind of it.
            conflict = 1.0 if pair.ancestor == (own if a & ABSENT_FINDING else other) else 0.0
        elif a & ABSENT_FINDING:
            forward, backward = 1.0 * (pair.ancestor == other), 1.0 * (pair.ancestor == own)
    elif pair.sameness == SAME_WORD:
        forward = backward = 1.0
    else:
        is_known = not (left.words[i].flags | right.words[j].flags) & UNKNOWN
        meaning = max(by_meaning(fit, pair), fit.same_stem_gain * (pair.sameness == SAME_STEM))
        vectors, is_code = by_vectors(fit, pair, is_known), (a | b) & FIGURES > 0
        sizes = left.terms.spellings.offsets, right.terms.spellings.offsets
        own, other = sizes[0][i + 1] - sizes[0][i], sizes[1][j + 1] - sizes[1][j]
        if (a | b) & PHRASE:
            # Phrases look alike when they share a word, which counts by itself.
            meaning *= fit.phrase_gain * pair.meaning**fit.phrase_power
            if pair.run >= min(own, other, _SHARED_WORD) and pair.sameness == DIFFERENT:
                meaning *= fit.shared_word_gain
            vectors = spelling = reverse = 0.0
        else:
            spelling = by_spelling(fit, pair, own, other, is_known, is_code)
            reverse = by_spelling(fit, pair, other, own, is_known, is_code)
        meaning += (
            (1 - meaning)
            * fit.substitute_gain
            * min(1.0, pair.substitution / fit.sure_substitution)
        )
        gap, kept = (1 - meaning) * (1 - vectors), 1 - pair.opposed
        forward, backward = kept * (1 - gap * (1 - spelling)), kept * (1 - gap * (1 - reverse))
        conflict = fit.opposite_conflict * pair.opposed * (not (a ^ b) & NEGATED)
    if (a ^ b) & ABSENT_FINDING:
        forward = backward = 0.0
    elif (a ^ b) & NEGATED:
        forward, backward = forward * fit.denied_word_gain, backward * fit.denied_word_gain
    if max(forward, backward, conflict) <= WEAKEST_LINK:
        forward = backward = conflict = 0.0
    link.found, link.forward, link.backward, link.conflict = j, forward, backward, conflict
    return meaning, vectors, spelling


@kernel
def weigh_links(
    parameters: RecordArray, information: Floats, left: Side, right: Side, evidence: RecordArray
) -> tuple[RecordArray, Singles]:
    """A `LINK` for each pair of terms, and its parts as from `weigh_link`."""
    links, parts = np.empty(len(evidence), LINK), np.empty((len(evidence), 3), np.float32)
    for at in range(len(links)):
        parts[at, 0], parts[at, 1], parts[at, 2] = weigh_link(
            parameters[0], information, left, right, evidence[at], links[at]
        )
    return links, parts
