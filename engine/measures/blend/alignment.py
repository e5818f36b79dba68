"""Score two inputs by giving each word its best partner in the other."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, monomorphic_kernel
from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.measures.blend.covering import asked_share, covering
from semkin.engine.measures.blend.evidence import (
    Index,
    Profiles,
    fetch_profiles,
    forget_words,
    gather,
    index_words,
    profile_of,
    vector_of,
)
from semkin.engine.measures.blend.kinship import KINDS_OF_EVIDENCE, MOST_MARKS, SHARED
from semkin.engine.measures.blend.likeness import Tables, is_same, likeness, opposition
from semkin.engine.measures.blend.profiles import FULL_ENTRIES, MAIN_ENTRIES, Records
from semkin.engine.measures.blend.roles import are_swapped
from semkin.engine.measures.blend.words import (
    FUNCTION,
    ID,
    IS_DENIED,
    NUMERIC,
    TERM,
    THING,
    UNORDERED,
)

OPPOSITE, COUNTERPART = 0.85, 0.42
"""What a match loses when its words are opposites; and when they are two things by themselves,
such as king and queen, which have more in common than they have apart."""
DENIED_OPPOSITE = 0.75
"""The likeness of "not big" and "small"."""
DISPLACED = 0.2
"""What it loses when they are at opposite ends of their texts."""
SECOND_CHOICE = 0.7
"""What it keeps when the partner has a better match, and is no phrase with room for two."""
DISFAVOURED = 0.95
"""A word prefers a partner that does not contradict it."""
CONTRADICTION, SHORT_CONTRADICTION = 0.08, 0.65
"""What a score loses if one side denies all that matches; the second is shared among the words."""
OTHER_NUMBERS, EXTRA_NUMBERS = 0.075, 0.05
"""The cost of numbers left over on both sides, and on either side."""
OTHER_THINGS = 0.035
"""The cost of nouns and names left over on both sides, which are swapped rather than added."""
SWAPPED = 0.25
"""What a score loses when "dog bites man" meets "man bites dog"."""
RUN = 0.9
"""The extra weight of an unmatched word after another. In a long sentence, they add a statement."""
MATCHED = 0.65
"""A number or a noun with a weaker match than this is partly left over."""
STRICTNESS, STRICTNESS_FADE = 1.2, 0.48
"""Coverage is raised to a power. One wrong word says more in a short text, so the power falls
with length."""
WORD_LENIENCE, TERM_LENIENCE = 0.71, 0.62
"""It is lower again for single words, which have no others to agree on; and less so for the terms
of a taxonomy, which have no stray senses to weaken their ties."""
USUAL_WORDS, MANY_WORDS = 5, 12
LUCKY_WORDS = 20
"""Among this many words, any word finds some partner, so a low score is put down to chance."""

SENTENCE, DOCUMENT = 19, 38
"""Between these numbers of content words, gists take over from alignment."""
MINOR_LENGTH = 1 / 8
"""What a function word or an id adds to that number."""
MOST_ALIGNED = 640
"""Words, of which a text that is aligned both ways has under `DOCUMENT / MINOR_LENGTH`."""

PARTNER = np.dtype(
    [
        ("place", np.int64),
        ("likeness", np.float64),  # Of the two words by themselves.
        ("match", np.float64),  # The same, less what their places cost.
        ("conflict", np.float64),  # How far one denies the other.
        ("relevance", np.float64),  # The best likeness, denied or not.
        ("credit", np.float64),  # The word's part of its side's coverage.
    ]
)


class Side(NamedTuple):
    """Input i has words `offsets[i]` to `offsets[i + 1]`."""

    offsets: Longs
    words: Records
    fresh: Records


class Workspace(NamedTuple):
    """One thread's. After a pair is aligned, it holds the reasons for that pair's score."""

    lookup: Index
    partners: Records
    """For each left word and each right word."""
    factors: Floats
    """The coverage; then the factors for contradictions, numbers, nouns and roles."""


class _Text(NamedTuple):
    words: Records
    profiles: Profiles


class _Tally(NamedTuple):
    """Of one side."""

    coverage: float
    contradicted: float
    """The part of its weight that is covered by words which deny it."""
    numbers: float
    things: float
    """How many of each are left over."""
    is_swapped: bool


class _Mode(NamedTuple):
    size: float
    """The number of content words on a side that is to be covered."""
    one_way: bool
    is_full: bool
    is_prose: bool
    """Word order counts, and a word is used up by its partner."""
    is_strict: bool
    """Findings are being looked up, so a denied one is simply not there."""
    is_technical: bool


def workspace(nodes: int) -> Workspace:
    index = Index(
        np.zeros((2, nodes), np.int32),
        np.empty((MOST_ALIGNED * (MAIN_ENTRIES + MOST_MARKS) + FULL_ENTRIES, 2), np.int32),
        np.empty((MOST_ALIGNED, KINDS_OF_EVIDENCE), np.int32),
    )
    return Workspace(index, np.empty((2, MOST_ALIGNED), PARTNER), np.empty(5))


@inner
def survey(words: Records) -> tuple[int, float, int]:
    """A text's number of content words, its length, and the flags that any of its words has."""
    content = minor = flags = 0
    for at in range(len(words)):
        content += not words[at].flags & FUNCTION
        minor += words[at].flags & (FUNCTION | ID) > 0
        flags |= words[at].flags
    return max(1, content), len(words) - minor * (1 - MINOR_LENGTH), flags


@inner
def gist_share(length: float) -> float:
    """The part of a score that gists give, for a text of this length."""
    return float(min(1.0, max(0.0, np.log(length / SENTENCE) / np.log(DOCUMENT / SENTENCE))))


@inner
def strictness(size: float, is_technical: bool) -> float:
    """The power of the coverage, for texts of this many content words."""
    lenience = (TERM_LENIENCE if is_technical else WORD_LENIENCE) / size**2
    return float(
        STRICTNESS * (min(size, MANY_WORDS) / USUAL_WORDS) ** -STRICTNESS_FADE * (1 - lenience)
    )


@inner
def _offer(partner: Any, place: int, alike: float, match: float, conflict: float) -> None:
    partner.relevance = max(partner.relevance, alike)
    if match > partner.match:
        partner.place, partner.likeness = place, alike
        partner.match, partner.conflict = match, conflict


@inner
def _find_partners(
    tables: Tables, left: _Text, right: _Text, mode: _Mode, space: Workspace
) -> None:
    n, m = len(left.words), len(right.words)
    for side in range(2):
        for place in range(n if side == 0 else min(m, MOST_ALIGNED)):
            partner = space.partners[side, place]
            partner.place = partner.match = partner.conflict = partner.relevance = 0
    for j in range(m):
        b = right.words[j]
        profile = profile_of(right.profiles, b)
        if not b.flags & FUNCTION:
            gather(space.lookup, n, profile, mode.is_full)
        scale = vector_of(profile, mode.is_full)[1]
        for i in range(n):
            a, evidence = left.words[i], space.lookup.evidence[i]
            if (a.flags ^ b.flags) & FUNCTION:
                continue
            alike, opposed = 1.0, 0.0
            if not is_same(a, b):
                both = scale * vector_of(profile_of(left.profiles, a), mode.is_full)[1]
                alike = likeness(tables, a, b, evidence[SHARED] * both, evidence, mode.is_full)
                if alike < 1e-9:
                    continue
                opposed = 0.0 if a.flags & (FUNCTION | NUMERIC) else opposition(evidence)
                alike = covering(a, b, alike, evidence) if mode.one_way else alike
            # "Not big" is near to "small", and far from "huge".
            is_contrary = (a.flags ^ b.flags) & IS_DENIED
            conflict = 0.0
            if is_contrary:
                # Between two opposite findings lies the normal, so neither's denial is the other.
                opposed = 0.0 if a.flags & b.flags & TERM else opposed
                conflict = 1 - opposed
                alike = max(alike, DENIED_OPPOSITE * opposed)
            else:
                are_things = mode.is_full and a.flags & b.flags & THING > 0
                alike *= 1 - (COUNTERPART if are_things else OPPOSITE) * opposed
            match = alike * (1 - conflict * (1 if mode.is_strict else 1 - DISFAVOURED))
            if mode.is_prose:
                apart = max(0, i * m - (j + 1) * n, j * n - (i + 1) * m)
                match *= 1 - DISPLACED / (n * m) * apart
            _offer(space.partners[0, i], j, alike, match, conflict)
            if not mode.one_way:
                _offer(space.partners[1, j], i, alike, match, conflict)


@inner
def _tally(text: _Text, others: Records, side: int, mode: _Mode, space: Workspace) -> _Tally:
    words, profiles = text
    total = covered = contradicted = numbers = things = missed = 0.0
    run = RUN * min(1.0, mode.size / MANY_WORDS) ** 2 if mode.is_prose else 0.0
    for place in range(len(words)):
        word, partner = words[place], space.partners[side, place]
        weight, match = np.float64(word.weight) * profile_of(profiles, word).weight, partner.match
        if mode.is_prose and match < space.partners[1 - side, partner.place].match - 1e-9:
            match *= SECOND_CHOICE if others[partner.place].part_count < 2 else 1
        if mode.is_strict:
            weight *= asked_share(word, partner.relevance)
        if not word.flags & FUNCTION:
            weight, missed = weight * (1 + run * missed * (1 - match)), 1 - match
        partner.credit = weight * match
        total, covered = total + weight, covered + partner.credit
        contradicted += 0 if mode.is_strict else partner.credit * partner.conflict
        left_over = max(0.0, 1 - match / MATCHED)
        numbers += left_over if word.flags & NUMERIC else 0
        things += left_over if word.flags & THING else 0
    for place in range(len(words)):
        space.partners[side, place].credit /= total
    is_swapped = mode.is_prose and are_swapped(words, others, space.partners[side])
    return _Tally(covered / total, contradicted / total, numbers, things, is_swapped)


@inner
def _score(tables: Tables, left: _Text, right: _Text, mode: _Mode, space: Workspace) -> float:
    _find_partners(tables, left, right, mode, space)
    a = b = _Tally(0.0, 0.0, 0.0, 0.0, False)
    for side in range(1 if mode.one_way else 2):
        text, other = (right, left) if side else (left, right)
        b = _tally(text, other.words, side, mode, space)
        a = b if side == 0 else a
    coverage, factors = (a.coverage + b.coverage) / 2, space.factors
    if coverage == 0:
        return 0.0
    contradicted = np.sqrt((a.contradicted + b.contradicted) / 2 / coverage)
    numbers = OTHER_NUMBERS * np.sqrt(min(a.numbers, b.numbers))
    things = min(a.things, b.things) if mode.is_prose and not mode.is_full else 0.0
    factors[0] = coverage
    factors[1] = 1 - contradicted * (CONTRADICTION + SHORT_CONTRADICTION / mode.size)
    factors[2] = np.exp(-numbers - EXTRA_NUMBERS * np.sqrt(a.numbers + b.numbers))
    factors[3] = np.exp(-OTHER_THINGS * np.sqrt(things))
    factors[4] = 1 - SWAPPED * (a.is_swapped or b.is_swapped)
    power = strictness(mode.size, mode.is_technical)
    score = min(1.0, coverage**power * factors[1] * factors[2] * factors[3] * factors[4])
    luck = min(1.0, (mode.size - 1) / LUCKY_WORDS) if mode.is_prose else 0.0
    return float(score * (1 - luck * (1 - score) ** 4))


@monomorphic_kernel
def align(
    tables: Tables, lefts: Side, rights: Side, left: Longs, right: Longs, one_way: bool,
    space: Workspace,
) -> Floats:  # fmt: skip
    """For each pair, its score by alignment, and the part of its score that gists should give."""
    out = np.zeros((2, len(left)))
    of_left, of_right = Profiles(tables.stored, lefts.fresh), Profiles(tables.stored, rights.fresh)
    # A search or a matrix has one left input in many pairs running, so its words stay indexed.
    indexed, owner, in_full = lefts.words[0:0:1], -1, False
    for pair in range(len(left)):
        start, end = lefts.offsets[left[pair]], lefts.offsets[left[pair] + 1]
        # Evenly spaced words stand for a long text that is to be covered.
        step = (end - start - 1) // MOST_ALIGNED + 1 if one_way else 1
        a = lefts.words[start:end:step]
        start, end = rights.offsets[right[pair]], rights.offsets[right[pair] + 1]
        b = rights.words[start:end:1]
        (a_size, a_length, a_flags), (b_size, b_length, b_flags) = survey(a), survey(b)
        flags = a_flags | b_flags
        mode = _Mode(
            float(a_size) if one_way else (a_size + b_size) / 2,
            one_way,
            not one_way and a_size + b_size == 2,
            not one_way and not flags & UNORDERED,
            one_way or flags & ID > 0,
            a_flags & (TERM if one_way else b_flags) & TERM > 0,
        )
        length = a_length if one_way else max(a_length, b_length)
        out[1, pair] = 0 if one_way and flags & (ID | UNORDERED) else gist_share(length)
        if out[1, pair] < 1:
            fetch_profiles(of_left, a[: len(a) * (owner != left[pair])])
            fetch_profiles(of_right, b[:MOST_ALIGNED])
            if owner != left[pair] or in_full != mode.is_full:
                forget_words(space.lookup, indexed, of_left, in_full)
                indexed, owner, in_full = a, left[pair], mode.is_full
                index_words(space.lookup, indexed, of_left, in_full)
            out[0, pair] = _score(tables, _Text(a, of_left), _Text(b, of_right), mode, space)
    forget_words(space.lookup, indexed, of_left, in_full)
    return out
