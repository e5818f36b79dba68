"""Score two inputs by giving each word its best partner in the other."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, long, monomorphic_kernel
from semkin.engine.arrays.tables import Floats, Ints, Longs
from semkin.engine.measures.blend.embedded import (
    Embedded,
    add_word,
    embed_left,
    embedding_space,
    fetch_embeddings,
    note_cosine,
    start_side,
    with_wholes,
)
from semkin.engine.measures.blend.evidence import (
    NodeIndex,
    Profiles,
    fetch_profile,
    fetch_profiles,
    forget_words,
    gather,
    index_words,
    profile_of,
    vector_of,
)
from semkin.engine.measures.blend.kinship import KINDS_OF_EVIDENCE, MOST_MARKS, SHARED
from semkin.engine.measures.blend.likeness import BlendTables
from semkin.engine.measures.blend.parameters import Parameters
from semkin.engine.measures.blend.profiles import FULL_ENTRIES, MAIN_ENTRIES, RecordArray
from semkin.engine.measures.blend.roles import are_swapped
from semkin.engine.measures.blend.word_pairs import asked_share, match_words
from semkin.engine.measures.blend.words import (
    FUNCTION,
    ID,
    IN_FIGURE,
    IS_DENIED,
    NUMERIC,
    TERM,
    THING,
    UNORDERED,
)

MOST_ALIGNED = 640
"""Words, of which a text aligned both ways has at most `2 * sentence_length / minor_length`."""

PARTNER = np.dtype(
    [
        ("place", np.int64),
        ("likeness", np.float64),  # Of the two words by themselves.
        ("match", np.float64),  # The same, less what their places cost.
        ("conflict", np.float64),  # How far one denies the other.
        ("relevance", np.float64),  # The best likeness, denied or not.
        ("opposed", np.float64),  # How far any word of the other side is its opposite.
        ("credit", np.float64),  # The word's part of its side's coverage.
    ]
)
_PAIR = np.dtype(
    [
        ("place", np.int64),
        ("likeness", np.float64),
        ("opposed", np.float64),
        ("conflict", np.float64),
    ]
)
"""A left word that is like a right one."""
_MOST_REMEMBERED = 1 << 18


class WordLists(NamedTuple):
    """Input i has words `offsets[i]` to `offsets[i + 1]`."""

    offsets: Longs
    words: RecordArray
    fresh: RecordArray


class Workspace(NamedTuple):
    """One thread's. After a pair is aligned, it holds the reasons for that pair's score."""

    lookup: NodeIndex
    partners: RecordArray
    """For each left word and each right word."""
    factors: Floats
    """The coverage; then the factors for contradictions, numbers and roles."""
    embedded: Embedded
    pairs: RecordArray


class _Memo(NamedTuple):
    """Where the pairs of each distinct right word are, for as long as the left text stays."""

    kinds: Ints
    """By word of the right text. Empty if words are not expected to recur."""
    rows: Longs
    """By kind: the `turn` in which it was compared, and the start and end of its pairs."""
    turn: int
    """Counts the left texts."""


class _Profiled(NamedTuple):
    words: RecordArray
    profiles: Profiles


class _Coverage(NamedTuple):
    """Of one side."""

    coverage: float
    contradicted: float
    """The part of its weight that is covered by words which deny it."""
    numbers: float
    """How many are left over."""
    is_swapped: bool
    opposed: float
    """The part of its weight that meets only opposites."""


class _Mode(NamedTuple):
    size: float
    """The number of content words on a side."""
    is_full: bool
    is_prose: bool
    """Word order counts, and a word is used up by its partner."""
    is_strict: bool
    """Findings are being looked up, so a denied one is simply not there."""
    is_technical: bool
    is_embedding: bool


def workspace(nodes: int) -> Workspace:
    index = NodeIndex(
        np.zeros((2, nodes), np.int32),
        np.empty((MOST_ALIGNED * (MAIN_ENTRIES + MOST_MARKS) + FULL_ENTRIES, 2), np.int32),
        np.empty((MOST_ALIGNED, KINDS_OF_EVIDENCE), np.int32),
        np.empty((FULL_ENTRIES + 1, 2), np.int32),
    )
    partners, pairs = np.empty((2, MOST_ALIGNED), PARTNER), np.empty(_MOST_REMEMBERED, _PAIR)
    return Workspace(index, partners, np.empty(4), embedding_space(MOST_ALIGNED), pairs)


@inner
def survey(fit: Parameters, words: RecordArray) -> tuple[int, float, int]:
    """A text's number of content words, its length, and the flags that any of its words has."""
    content = minor = flags = 0
    for at in range(len(words)):
        content += not words[at].flags & FUNCTION
        minor += words[at].flags & (FUNCTION | ID) > 0
        flags |= words[at].flags
    return max(1, content), len(words) - minor * (1 - fit.minor_length), flags


@inner
def centroid_share(fit: Parameters, length: float) -> float:
    """The part of a score that centroids give, for a text of this length."""
    return float(min(1.0, max(0.0, np.log2(length / fit.sentence_length))))


@inner
def strictness(fit: Parameters, size: float, is_technical: bool) -> float:
    """The power of the coverage, for texts of this many content words."""
    lenience = (fit.term_lenience if is_technical else fit.word_lenience) / size**2
    power = fit.coverage_power * min(size, fit.many_words) ** -fit.coverage_power_decay
    return float(power * (1 - lenience))


@inner
def _offer(partner: Any, place: int, pair: Any, match: float) -> None:
    partner.relevance = max(partner.relevance, pair.likeness)
    partner.opposed = max(partner.opposed, pair.opposed)
    if match > partner.match:
        partner.place, partner.likeness = place, pair.likeness
        partner.match, partner.conflict = match, pair.conflict


@inner
def _compare(
    tables: BlendTables, left: _Profiled, b: Any, profile: Any, embedding: Any, mode: _Mode,
    space: Workspace, used: int,
) -> int:  # fmt: skip
    """List the left words that are at all like a right one, from `used` on. Returns the end."""
    fit, is_content = tables.parameters[0], not b.flags & FUNCTION
    if is_content:
        gather(space.lookup, len(left.words), profile, mode.is_full)
    scale = vector_of(profile, mode.is_full)[1]
    for i in range(len(left.words)):
        a, evidence, pair = left.words[i], space.lookup.evidence[i], space.pairs[used]
        if (a.flags ^ b.flags) & FUNCTION:
            continue
        other = profile_of(left.profiles, a)
        both = scale * vector_of(other, mode.is_full)[1]
        if mode.is_embedding and is_content:
            has_senses = min(profile.mark_count, other.mark_count) > 0
            note_cosine(a, b, space.embedded.words[i], embedding, has_senses, evidence)
        alike, pair.opposed, pair.conflict = match_words(
            tables, a, b, evidence[SHARED] * both, evidence, mode.is_full
        )
        are_things = mode.is_full and a.flags & b.flags & THING > 0
        loss = fit.counterpart_loss if are_things else fit.opposite_loss
        pair.place, pair.likeness = i, alike * (1 - loss * pair.opposed)
        used += alike > 0
    return used


@inner
def _find_partners(
    tables: BlendTables, left: _Profiled, right: _Profiled, mode: _Mode, space: Workspace,
    memo: _Memo, used: int,
) -> int:  # fmt: skip
    """`used` counts the remembered pairs, and their new number is returned."""
    fit, n, m = tables.parameters[0], len(left.words), len(right.words)
    for side in range(2):
        for place in range(n if side == 0 else min(m, MOST_ALIGNED)):
            partner = space.partners[side, place]
            partner.place = partner.match = partner.conflict = partner.relevance = 0
            partner.opposed = 0
    start_side(space.embedded, long(1))
    denial_loss = 1 if mode.is_strict else fit.contradiction_loss
    step_loss = fit.displacement_loss / (n * m) * mode.is_prose
    for j in range(m):
        b, embedding = right.words[j], space.embedded.words[-1]
        profile, kind = profile_of(right.profiles, b), memo.kinds[j] if len(memo.kinds) else 0
        if mode.is_embedding and not b.flags & FUNCTION:
            embedding = add_word(tables, b, profile, long(1), mode.is_full, space.embedded)
        turn, start, end = memo.rows[kind, 0], memo.rows[kind, 1], memo.rows[kind, 2]
        if turn != memo.turn:
            start, end = used, _compare(tables, left, b, profile, embedding, mode, space, used)
            if len(memo.kinds) and end + MOST_ALIGNED < len(space.pairs):
                memo.rows[kind, 0], memo.rows[kind, 1], memo.rows[kind, 2] = memo.turn, start, end
                used = end
        for at in range(start, end):
            pair = space.pairs[at]
            apart = max(0, pair.place * m - (j + 1) * n, j * n - (pair.place + 1) * m)
            match = pair.likeness * (1 - pair.conflict * denial_loss) * (1 - step_loss * apart)
            _offer(space.partners[0, pair.place], j, pair, match)
            _offer(space.partners[1, j], pair.place, pair, match)
    return used


@inner
def _coverage(
    fit: Parameters, text: _Profiled, others: RecordArray, side: int, mode: _Mode, space: Workspace
) -> _Coverage:
    words, profiles = text
    total = covered = contradicted = numbers = missed = opposed = 0.0
    run = fit.run_weight * min(1.0, mode.size / fit.many_words) ** 2 if mode.is_prose else 0.0
    for place in range(len(words)):
        word, partner = words[place], space.partners[side, place]
        weight, match = np.float64(word.weight) * profile_of(profiles, word).weight, partner.match
        if mode.is_prose and match < space.partners[1 - side, partner.place].match - 1e-9:
            other = others[partner.place]
            is_shared = other.part_count > 1 or word.flags & other.flags & IN_FIGURE
            match *= 1 if is_shared else fit.second_choice
        if mode.is_strict:
            weight *= asked_share(fit, word, partner.relevance)
        elif word.flags & IS_DENIED:
            weight *= fit.denied_weight
        if not word.flags & FUNCTION:
            weight, missed = weight * (1 + run * missed * (1 - match)), 1 - match
        partner.credit = weight * match
        total, covered = total + weight, covered + partner.credit
        opposed += weight * partner.opposed * (1 - partner.match)
        contradicted += 0 if mode.is_strict else partner.credit * partner.conflict
        numbers += max(0.0, 1 - match / fit.good_match) if word.flags & NUMERIC else 0
    for place in range(len(words)):
        space.partners[side, place].credit /= total
    is_swapped = mode.is_prose and are_swapped(words, others, space.partners[side], fit.good_match)
    return _Coverage(covered / total, contradicted / total, numbers, is_swapped, opposed / total)


@inner
def _score(
    tables: BlendTables, left: _Profiled, right: _Profiled, modelled: float, mode: _Mode,
    space: Workspace,
) -> float:  # fmt: skip
    """Once partners are found."""
    fit = tables.parameters[0]
    a = b = _Coverage(0.0, 0.0, 0.0, False, 0.0)
    for side in range(2):
        text, other = (right, left) if side else (left, right)
        b = _coverage(fit, text, other.words, side, mode, space)
        a = b if side == 0 else a
    coverage, factors = (a.coverage + b.coverage) / 2, space.factors
    contradicted = np.sqrt((a.contradicted + b.contradicted) / 2 / max(coverage, 1e-30))
    loss = fit.contradiction_loss + fit.short_contradiction_loss / mode.size
    factors[0], factors[1] = coverage, 1 - contradicted * loss
    numbers = fit.other_numbers_loss * np.sqrt(min(a.numbers, b.numbers))
    factors[2] = np.exp(-numbers - fit.extra_numbers_loss * np.sqrt(a.numbers + b.numbers))
    factors[3] = 1 - fit.swap_loss * (a.is_swapped or b.is_swapped)
    power = strictness(fit, mode.size, mode.is_technical)
    score = with_wholes(
        fit, coverage**power, (a.opposed + b.opposed) / 2, modelled, mode, space.embedded
    )
    return float(min(1.0, score * factors[1] * factors[2] * factors[3]))


@monomorphic_kernel
def align(
    tables: BlendTables, lefts: WordLists, rights: WordLists, left: Longs, right: Longs,
    by_model: Floats, kinds: Ints, space: Workspace,
) -> Floats:  # fmt: skip
    """For each pair, its score by alignment, and the part of its score that centroids give.

    `by_model` has each pair's cosine by a sentence model, or is empty. `kinds` numbers the distinct
    right words, so that each meets a left text once; it too may be empty.
    """
    out, fit = np.zeros((2, len(left))), tables.parameters[0]
    of_left, of_right = Profiles(tables.stored, lefts.fresh), Profiles(tables.stored, rights.fresh)
    # A search or a matrix has one left input in many pairs running, so its words stay indexed.
    indexed, owner, in_full = lefts.words[0:0:1], -1, False
    known, turn, used = np.zeros((len(kinds) + 1, 3), np.int64), 0, 0
    for pair in range(len(left)):
        start, end = lefts.offsets[left[pair]], lefts.offsets[left[pair] + 1]
        a = lefts.words[start:end:1]
        start, end = rights.offsets[right[pair]], rights.offsets[right[pair] + 1]
        b = rights.words[start:end:1]
        (a_size, a_length, a_flags), (b_size, b_length, b_flags) = survey(fit, a), survey(fit, b)
        flags = a_flags | b_flags
        mode = _Mode(
            (a_size + b_size) / 2,
            a_size + b_size == 2,
            not flags & UNORDERED,
            flags & ID > 0,
            a_flags & b_flags & TERM > 0,
            len(tables.embeddings.stored) > 0,
        )
        out[1, pair] = centroid_share(fit, max(a_length, b_length))
        if out[1, pair] < 1:
            fetch_profiles(of_left, a[: len(a) * (owner != left[pair])])
            for at in range(start, end):
                if not len(kinds) or known[kinds[at], 0] != turn:
                    fetch_profile(profile_of(of_right, rights.words[at]))
            if mode.is_embedding:
                fetch_embeddings(tables, a[: len(a) * (owner != left[pair])])
                fetch_embeddings(tables, b[:])
            if owner != left[pair] or in_full != mode.is_full:
                forget_words(space.lookup, indexed, of_left, in_full)
                indexed, owner, in_full = a, left[pair], mode.is_full
                turn, used = turn + 1, 0
                index_words(space.lookup, indexed, of_left, in_full)
                embed_left(
                    tables, a[: len(a) * mode.is_embedding], of_left, in_full, space.embedded
                )
            modelled = max(0.0, by_model[pair]) if len(by_model) else -1.0
            first, second = _Profiled(a, of_left), _Profiled(b, of_right)
            memo = _Memo(kinds[start:end], known, turn)
            used = _find_partners(tables, first, second, mode, space, memo, used)
            out[0, pair] = _score(tables, first, second, modelled, mode, space)
    forget_words(space.lookup, indexed, of_left, in_full)
    return out
