"""Names that the matcher passes over: reworded, mistyped, or sharing words across an "and"."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, long, monomorphic_kernel
from semkin.engine.arrays.tables import ABSENT, Ints, Longs
from semkin.engine.text.context.cues import CueTrie, denial_at
from semkin.engine.text.loose.names import BagTable, concept_of
from semkin.engine.text.loose.vocabulary import ADVERB
from semkin.engine.text.loose.word_table import LooseWords
from semkin.engine.text.mentions import REORDERED, WHOLE_TEXT, Mentions
from semkin.engine.text.terms import MOST_STEMS, PART_OF_SPEECH
from semkin.engine.text.tokens import AFTER_BREAK, AFTER_PAUSE, CONJUNCTION, STOP_WORD

_LONGEST_CONJUNCT, _MOST_CONJUNCTS = 3, 8


class Phrases(NamedTuple):
    """Mentions, with those that make up a loose name joined. The first three are as theirs."""

    offsets: Longs
    tokens: Longs
    flags: Ints
    mentions: Longs
    """The first of each phrase."""
    concepts: Longs
    """That of a loose name, or else `ABSENT`."""


@inner
def _is_term(mentions: Mentions, at: int) -> bool:
    row = mentions.senses[at]
    return bool(row < mentions.senses[at + 1] and not mentions.traits[row] & PART_OF_SPEECH)


@inner
def _concept_in(table: BagTable, words: LooseWords, first: int, after: int, bag: Longs) -> int:
    """The concept that some tokens name, with their adverbs or else without."""
    concept = long(ABSENT)
    for skipped in (ADVERB - 1, ADVERB):
        size = adverbs = 0
        for token in range(first, after):
            adverbs += words.concepts[token] == ADVERB
            is_skipped = words.concepts[token] == skipped and first < token < after - 1
            if not (words.flags[token] & STOP_WORD or is_skipped):
                bag[size], size = words.roots[token], size + 1
        concept = concept_of(table, bag[:size])
        if concept != ABSENT or not adverbs:
            break
    return concept


@inner
def _denies_term(
    words: LooseWords, mentions: Mentions, cues: CueTrie, first: int, after: int, end: int
) -> bool:
    """Whether some mentions hold a denial and a name, as "seizures are absent" does."""
    has_denial = has_term = False
    for at in range(first, after):
        word, last = mentions.tokens[at], mentions.tokens[at + 1] - 1
        role, rest = denial_at(cues, words.keys, words.flags, word, mentions.tokens[end])
        if role and rest > last:
            has_denial = True
        elif not mentions.flags[at] & STOP_WORD:
            has_term |= _is_term(mentions, at) or (word == last and words.concepts[word] > ABSENT)
    return has_denial and has_term


@inner
def _longest_loose(
    table: BagTable, words: LooseWords, mentions: Mentions, cues: CueTrie, first: int, end: int,
    bag: Longs,
) -> tuple[int, int]:  # fmt: skip
    """The mention after the longest loose name at `first`, and its concept."""
    start, after, concept = mentions.tokens[first], first + 1, ABSENT
    if mentions.flags[first] & (STOP_WORD | WHOLE_TEXT) or words.flags[start] & STOP_WORD:
        return after, concept
    if mentions.senses[first] == mentions.senses[first + 1]:
        concept = max(ABSENT, words.concepts[start])
    size = 0
    for at in range(first, min(end, first + 3 * MOST_STEMS)):
        for token in range(mentions.tokens[at], mentions.tokens[at + 1]):
            is_content = not words.flags[token] & STOP_WORD
            is_foreign = words.roots[token] == ABSENT and words.concepts[token] != ADVERB
            is_break = token > start and words.flags[token] & (AFTER_BREAK | CONJUNCTION)
            size += is_content
            if is_break or (is_content and is_foreign) or size > MOST_STEMS:
                return after, concept
        is_open = at > first or not _is_term(mentions, at)
        if size > 1 and is_open and not mentions.flags[at] & STOP_WORD:
            found = _concept_in(table, words, start, mentions.tokens[at + 1], bag)
            if found != ABSENT and not _denies_term(words, mentions, cues, first, at + 1, end):
                after, concept = at + 1, found
    return after, concept


@monomorphic_kernel
def join_loose_names(
    table: BagTable, words: LooseWords, mentions: Mentions, cues: CueTrie
) -> Phrases:
    most, bag = len(mentions.flags), np.empty(MOST_STEMS, np.int64)
    offsets, flags = np.zeros(len(mentions.offsets), np.int64), np.empty(most, np.int32)
    firsts, concepts = np.empty(most + 1, np.int64), np.empty(most, np.int64)
    count = at = 0
    for text in range(1, len(offsets)):
        end = mentions.offsets[text]
        while at < end:
            after, concepts[count] = _longest_loose(table, words, mentions, cues, at, end, bag)
            firsts[count], flags[count] = at, mentions.flags[at] | REORDERED * (after > at + 1)
            at, count = after, count + 1
        offsets[text] = count
    firsts[count] = at
    tokens = mentions.tokens[firsts[: count + 1]]
    return Phrases(offsets, tokens, flags[:count], firsts[:count], concepts[:count])


@inner
def _shared(
    table: BagTable, words: LooseWords, own: Longs, first: int, after: int, is_before: bool,
    bag: Longs,
) -> int:  # fmt: skip
    """The concept named when some tokens replace the first of a name's roots, or the last."""
    size = after - first
    for token in range(first, after):
        bag[token - first] = words.roots[token]
    for kept in range(len(own) - 1, 0, -1):
        for at in range(kept):
            bag[size + at] = own[len(own) - kept + at if is_before else at]
        concept = concept_of(table, bag[: size + kept])
        if concept != ABSENT:
            return concept
    return ABSENT


class _List(NamedTuple):
    """A name beside a conjunction, and what is needed to read the rest of its list."""

    table: BagTable
    words: LooseWords
    sizes: Longs
    """By token: the words in the name that holds it, or 0."""
    bag: Longs
    out: Longs


@inner
def _add(out: Longs, count: int, first: int, after: int, concept: int, phrase: int) -> int:
    out[count, 0], out[count, 1], out[count, 2], out[count, 3] = first, after, concept, phrase
    return count + (concept != ABSENT)


@inner
def _add_before(at: _List, own: Longs, start: int, name: tuple[int, int, int], count: int) -> int:
    """The "palmar" of "palmar and plantar pits". `name` is its phrase, and its tokens' span."""
    (phrase, first, end), flags = name, at.words.flags
    if first - start < 2 or flags[first] & AFTER_BREAK or not flags[first - 1] & CONJUNCTION:
        return count
    after = first - 1
    for _ in range(_MOST_CONJUNCTS):
        if flags[after] & AFTER_BREAK & ~AFTER_PAUSE or flags[after - 1] & STOP_WORD:
            break
        if at.sizes[after - 1] > 1:
            break
        first = after - 1
        while first > after - _LONGEST_CONJUNCT and not flags[first] & AFTER_BREAK:
            if flags[first - 1] & STOP_WORD:
                break
            first -= 1
        for head in range(first, after):
            concept = _shared(at.table, at.words, own, head, after, True, at.bag)
            count = _add(at.out, count, head, end, concept, phrase)
            if concept != ABSENT:
                break
        if first == start or not flags[first] & AFTER_PAUSE:
            break
        after = first
    return count


@inner
def _add_after(at: _List, own: Longs, end: int, name: tuple[int, int, int], count: int) -> int:
    """The "palate" of "cleft lip and palate". Only a list that ends in a conjunction counts."""
    (phrase, start, first), flags, added = name, at.words.flags, count
    for _ in range(_MOST_CONJUNCTS):
        if first + 1 >= end or flags[first] & AFTER_BREAK & ~AFTER_PAUSE:
            break
        is_last = flags[first] & CONJUNCTION > 0
        if not (is_last or flags[first] & AFTER_PAUSE):
            break
        first += is_last
        after = first
        while after < min(end, first + _LONGEST_CONJUNCT) and at.words.roots[after] != ABSENT:
            if flags[after] & (STOP_WORD | (AFTER_BREAK if after > first or is_last else 0)):
                break
            after += 1
        if after == first or at.sizes[first] or at.sizes[after - 1]:
            break
        concept = _shared(at.table, at.words, own, first, after, False, at.bag)
        added = _add(at.out, added, start, after, concept, phrase)
        if is_last:
            return added
        first = after
    return count


@monomorphic_kernel
def coordinated_names(
    table: BagTable, words: LooseWords, mentions: Mentions, phrases: Phrases
) -> Longs:
    """A row for each: its first token, the one after it, its concept, and the phrase it shares."""
    sizes, own = np.zeros(len(words.roots), np.int64), np.empty(MOST_STEMS, np.int64)
    bounds = phrases.tokens
    for phrase, mention in enumerate(phrases.mentions):
        if phrases.concepts[phrase] != ABSENT or _is_term(mentions, mention):
            sizes[bounds[phrase] : bounds[phrase + 1]] = bounds[phrase + 1] - bounds[phrase]
    bag, out = np.empty(2 * MOST_STEMS, np.int64), np.empty((2 * len(sizes) + 1, 4), np.int64)
    at, count = _List(table, words, sizes, bag, out), 0
    for text in range(len(phrases.offsets) - 1):
        first, end = phrases.offsets[text], phrases.offsets[text + 1]
        for phrase in range(first, end):
            name, size = (long(phrase), bounds[phrase], bounds[phrase + 1]), 0
            if name[2] - name[1] < 2 or not sizes[name[1]] or phrases.flags[phrase] & WHOLE_TEXT:
                continue
            for token in range(name[1], name[2]):
                if size < MOST_STEMS and not words.flags[token] & STOP_WORD:
                    own[size], size = words.roots[token], size + 1
            count = _add_before(at, own[:size], bounds[first], name, count)
            count = _add_after(at, own[:size], bounds[end], name, count)
    return out[:count]
