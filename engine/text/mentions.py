"""Find the names in tokenised text: at each word, the longest name that starts there."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, monomorphic_kernel
from semkin.engine.arrays.keys import joined, slot_of
from semkin.engine.arrays.tables import Ints, Longs, Singles
from semkin.engine.data.ontology import ADVERB, NO_CONCEPT, NOUN
from semkin.engine.text.lexicon import (
    MOST_FORMS,
    Lexicon,
    base_forms,
    fetch_ahead,
    slot_of_id,
    with_stem,
)
from semkin.engine.text.terms import ACRONYM, LAYER, MOST_STEMS, PART_OF_SPEECH, PROPER, PUNCTUATED
from semkin.engine.text.tokens import (
    AFTER_BREAK,
    AFTER_STOP,
    ALL_CAPS,
    CAPITAL,
    CONJUNCTION,
    NEGATION,
    STOP_WORD,
    Tokens,
)

IS_ID, INNER_BREAK, WHOLE_TEXT = 1 << 16, 1 << 17, 1 << 18
"""A mention has the flags of its first token, and these.

An id is a `WHOLE_TEXT` mention. So is a text with no words, which thereby still matches itself.
"""
REORDERED, DENIED, DENIAL = 1 << 19, 1 << 20, 1 << 21
"""A name matched by its stems alone; something said to be absent; the word that says so."""
UNCERTAIN, OTHER_PERSON = 1 << 22, 1 << 23
"""Something only suspected; something said of someone else, which may be `DENIED` too."""

MOST_SENSES = 100
_MOST_READINGS = 32
_BY_STEMS = 16
_NEVER = 1 << 30
_INFLECTED_WEIGHT = 0.5
_COMMON = 3
_FETCHED_AHEAD = 32


class Mentions(NamedTuple):
    """Every token is in exactly one mention. A mention with no senses is an unknown word."""

    offsets: Longs
    """Text i has mentions `offsets[i]` to `offsets[i + 1]`."""
    tokens: Longs
    """Mention m has tokens `tokens[m]` to `tokens[m + 1]`."""
    keys: Longs
    """The key of its words."""
    lemmas: Longs
    """The key of its likeliest base form in a wordnet, or else of its stem, or of its words."""
    flags: Ints
    senses: Longs
    """Mention m has rows `senses[m]` to `senses[m + 1]` of the next three, the commonest first."""
    concepts: Ints
    weights: Singles
    traits: Ints


class StemKeys(NamedTuple):
    """By token, as from `Stems.of`. Empty where the ontology is not stemmed."""

    inside: Longs
    alone: Longs


class _Readings(NamedTuple):
    """Ways to read some words: a key or slot, and how the words were changed to get it."""

    values: Longs
    changes: Longs
    """0 if as written, the parts of speech that inflect so, or `_BY_STEMS`."""


class _Scratch(NamedTuple):
    forms: _Readings
    open: _Readings
    found: _Readings
    best: _Readings


@inner
def is_neutral(mentions: Mentions, at: int) -> bool:
    """Whether a mention is a finding that counts neither for nor against, even if it is denied.

    A wordnet's words are no findings: "my mother has a new phone" is still about a phone.
    """
    row = mentions.senses[at]
    if not mentions.flags[at] & (UNCERTAIN | OTHER_PERSON) or row == mentions.senses[at + 1]:
        return False
    return not mentions.traits[row] & PART_OF_SPEECH


@inner
def _rank(traits: int, change: int, flags: int) -> int:
    """How poor a reading of a mention this sense is. Only the best-ranked senses are kept."""
    part = traits & PART_OF_SPEECH
    if flags & INNER_BREAK and not traits & PUNCTUATED:
        return _NEVER
    if change & PART_OF_SPEECH and not change & (part or NOUN):
        return _NEVER
    if traits & ACRONYM and not flags & ALL_CAPS:
        # A wordnet shows that "dna" is no other word. A taxonomy cannot tell that of "all".
        return traits // LAYER * 8 + 7 if part and not flags & STOP_WORD else _NEVER
    # In a wordnet, "saw" is both a tool and the past of "see".
    tier = 0 if not change or (part and not flags & ALL_CAPS) else 2 + 2 * (change == _BY_STEMS)
    is_shouted = flags & ALL_CAPS and not traits & ACRONYM and (not part or flags & STOP_WORD)
    return traits // LAYER * 8 + tier + (1 if is_shouted else 0)


@inner
def _best_rank(lexicon: Lexicon, readings: _Readings, count: int, flags: int) -> int:
    best = _NEVER
    for reading in range(count):
        start = lexicon.starts[readings.values[reading]]
        for row in range(start, start + lexicon.counts[readings.values[reading]]):
            best = min(best, _rank(lexicon.senses.traits[row], readings.changes[reading], flags))
            if best == 0:
                return 0
    return best


@inner
def _longest_in_order(
    lexicon: Lexicon, tokens: Tokens, first: int, end: int, scratch: _Scratch
) -> tuple[int, int]:
    """The token after the longest name at `first`, and how many readings `scratch.best` has.

    Any one of the name's words may be inflected.
    """
    forms, open_, found, best = scratch
    after, kept, flags = first + 1, 0, tokens.flags[first]
    open_.changes[0], opened = 0, 1
    for token in range(first, end):
        if token > first:
            flags = flags & ~ALL_CAPS | (INNER_BREAK if tokens.flags[token] & AFTER_BREAK else 0)
        form_count = base_forms(lexicon, tokens, token, forms.values, forms.changes)
        count = 0
        for prefix in range(opened):
            for form in range(1 if open_.changes[prefix] else form_count):
                key = forms.values[form]
                key = key if token == first else joined(open_.values[prefix], key)
                slot = slot_of(lexicon.slots, key)
                if lexicon.slots[slot] == key and count < _MOST_READINGS - 1:
                    found.values[count] = slot
                    found.changes[count] = open_.changes[prefix] | forms.changes[form]
                    count += 1
        is_name = token == first or _best_rank(lexicon, found, count, flags) < _NEVER
        if is_name:
            after, kept = token + 1, count
        opened = 0
        for reading in range(count):
            slot, change = found.values[reading], found.changes[reading]
            if is_name:
                best.values[reading], best.changes[reading] = slot, change
            if lexicon.continues[slot]:
                open_.values[opened], open_.changes[opened] = lexicon.slots[slot], change
                opened += 1
        if opened == 0:
            break
    return after, kept


@inner
def _longest_in_any_order(
    lexicon: Lexicon, tokens: Tokens, stems: StemKeys, first: int, end: int
) -> tuple[int, int]:
    """The token after the longest run of stems at `first` that is a name, and its slot; or 0s."""
    after = best = bag = size = 0
    if len(stems.inside) == 0 or tokens.flags[first] & STOP_WORD:
        return after, best
    for token in range(first, min(end, first + 3 * MOST_STEMS)):
        flags = tokens.flags[token]
        if size == MOST_STEMS or (token > first and flags & (AFTER_BREAK | CONJUNCTION)):
            break
        if not flags & STOP_WORD:
            bag, size = with_stem(bag, stems.inside[token]), size + 1
            slot = slot_of(lexicon.slots, bag if size > 1 else with_stem(0, stems.alone[token]))
            if lexicon.counts[slot]:
                after, best = token + 1, slot
    return after, best


@inner
def _is_accident(lexicon: Lexicon, readings: _Readings, flags: int) -> bool:
    """Whether a wordnet's phrase, such as "have not" or "in the air", is likely just its words.

    Of those that start with a function word, only common adverbs and proper names are believed.
    """
    row = lexicon.starts[readings.values[0]]
    traits = lexicon.senses.traits[row]
    if not flags & STOP_WORD or not traits & PART_OF_SPEECH:
        return False
    if traits & PROPER:
        return flags & (CAPITAL | AFTER_STOP) != CAPITAL
    is_common_adverb = traits & ADVERB > 0 and lexicon.senses.weights[row] > _COMMON
    return flags & NEGATION > 0 or not is_common_adverb


@inner
def _add_senses(lexicon: Lexicon, readings: _Readings, count: int, out: Mentions, at: int) -> None:
    """Merge the best-ranked senses of the readings, each concept once, the commonest first."""
    senses, flags = lexicon.senses, out.flags[at]
    best = _best_rank(lexicon, readings, count, flags)
    first = size = out.senses[at]
    scale = 1.0
    for reading in range(count if best < _NEVER else 0):
        start, change = lexicon.starts[readings.values[reading]], readings.changes[reading]
        earlier = size > first
        for row in range(start, start + lexicon.counts[readings.values[reading]]):
            if size == first + MOST_SENSES or _rank(senses.traits[row], change, flags) != best:
                continue
            place = first if earlier else size
            while place < size and out.concepts[place] != senses.concepts[row]:
                place += 1
            if place < size:
                continue
            weight = senses.weights[row] * (scale if change else 1)
            while place > first and out.weights[place - 1] < weight:
                out.concepts[place] = out.concepts[place - 1]
                out.weights[place] = out.weights[place - 1]
                out.traits[place] = out.traits[place - 1]
                place -= 1
            out.concepts[place], out.weights[place] = senses.concepts[row], weight
            out.traits[place] = senses.traits[row]
            if place == first and senses.traits[row] & PART_OF_SPEECH:
                out.lemmas[at] = lexicon.slots[readings.values[reading]]
            size += 1
        if size > first and not change:
            scale = _INFLECTED_WEIGHT
    out.senses[at + 1] = size


@inner
def _describe(tokens: Tokens, first: int, after: int, out: Mentions, at: int) -> None:
    key, flags = tokens.keys[first], tokens.flags[first]
    for token in range(first + 1, after):
        key = joined(key, tokens.keys[token])
        flags &= ~ALL_CAPS & (tokens.flags[token] | ~STOP_WORD)
        flags |= INNER_BREAK if tokens.flags[token] & AFTER_BREAK else 0
    out.tokens[at + 1], out.keys[at], out.flags[at] = after, key, flags


@inner
def _find_in_text(
    lexicon: Lexicon, tokens: Tokens, stems: StemKeys, text: int, longest: int,
    scratch: _Scratch, out: Mentions,
) -> int:  # fmt: skip
    """Append one text's mentions. Returns their new number, or -1 if `out` is too small."""
    at, best = int(out.offsets[text]), scratch.best
    start, end = tokens.offsets[text], tokens.offsets[text + 1]
    id_slot = slot_of_id(lexicon, tokens, text)
    is_id = lexicon.counts[id_slot] > 0
    is_shouted = end - start > 2
    for token in range(start, end):
        is_shouted &= tokens.flags[token] & (ALL_CAPS | STOP_WORD) > 0
    first = fetched = start
    while first < end or first == start:
        if out.senses[at] + MOST_SENSES > len(out.concepts):
            return -1
        if is_id or start == end:
            out.tokens[at + 1] = end
            out.keys[at] = out.lemmas[at] = tokens.text_keys[text]
            out.flags[at] = WHOLE_TEXT | (IS_ID if is_id else 0)
            best.values[0], best.changes[0] = id_slot, 0
            _add_senses(lexicon, best, int(is_id), out, at)
            return at + 1
        if first >= fetched:
            fetched = min(end, first + _FETCHED_AHEAD)
            fetch_ahead(lexicon, tokens.keys[first:fetched])
        limit = min(end, first + longest)
        after, count = _longest_in_order(lexicon, tokens, first, limit, scratch)
        if 1 < after - first < end - start and _is_accident(lexicon, best, tokens.flags[first]):
            after, count = _longest_in_order(lexicon, tokens, first, first + 1, scratch)
        reordered, slot = _longest_in_any_order(lexicon, tokens, stems, first, limit)
        is_reordered = reordered > after
        if reordered >= after:
            count = count if reordered == after else 0
            best.values[count], best.changes[count] = slot, _BY_STEMS
            after, count = reordered, count + 1
        _describe(tokens, first, after, out, at)
        out.flags[at] |= REORDERED if is_reordered else 0
        has_stem = len(stems.inside) > 0 and after == first + 1
        out.lemmas[at] = stems.inside[first] if has_stem else out.keys[at]
        if is_shouted and out.flags[at] & STOP_WORD:
            out.flags[at] &= ~ALL_CAPS
        _add_senses(lexicon, best, count, out, at)
        is_acronym = out.senses[at + 1] > out.senses[at] and out.traits[out.senses[at]] & ACRONYM
        if is_acronym or after - first == end - start:
            out.flags[at] &= ~STOP_WORD
        first, at = after, at + 1
    return at


@monomorphic_kernel
def find_mentions(
    lexicon: Lexicon, tokens: Tokens, stems: StemKeys, longest: int
) -> tuple[Mentions, int]:
    """The mentions of at most `longest` words, and the first text that is an obsolete id, or -1."""
    space = np.empty((8, max(MOST_FORMS, _MOST_READINGS)), np.int64)
    scratch = _Scratch(
        _Readings(space[0], space[1]),
        _Readings(space[2], space[3]),
        _Readings(space[4], space[5]),
        _Readings(space[6], space[7]),
    )
    texts = len(tokens.text_keys)
    most = len(tokens.keys) + texts
    room = 8 * most + MOST_SENSES
    while True:
        out = Mentions(
            np.empty(texts + 1, np.int64),
            np.empty(most + 1, np.int64),
            np.empty(most, np.int64),
            np.empty(most, np.int64),
            np.empty(most, np.int32),
            np.empty(most + 1, np.int64),
            np.empty(room, np.int32),
            np.empty(room, np.float32),
            np.empty(room, np.int32),
        )
        out.offsets[0] = out.tokens[0] = out.senses[0] = count = 0
        obsolete = -1
        for text in range(texts):
            count = _find_in_text(lexicon, tokens, stems, text, longest, scratch, out)
            if count < 0:
                break
            out.offsets[text + 1] = count
            is_id = out.flags[count - 1] & IS_ID
            if is_id and obsolete < 0 and out.concepts[out.senses[count - 1]] == NO_CONCEPT:
                obsolete = text
        if count >= 0:
            break
        room *= 4
    rows = out.senses[count]
    found = Mentions(
        out.offsets,
        out.tokens[: count + 1],
        out.keys[:count],
        out.lemmas[:count],
        out.flags[:count],
        out.senses[: count + 1],
        out.concepts[:rows],
        out.weights[:rows],
        out.traits[:rows],
    )
    return found, obsolete
