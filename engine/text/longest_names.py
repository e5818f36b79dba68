"""Find the names in tokenised text: at each word, the longest name that starts there."""

from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.kernels import inner, monomorphic_kernel
from semkin.engine.arrays.keys import joined, slot_of
from semkin.engine.data.ontology import NO_CONCEPT
from semkin.engine.text.context.cues import BACKWARD, FORWARD, CueTrie, denial_at
from semkin.engine.text.lexicon import (
    MOST_FORMS,
    Lexicon,
    base_forms,
    fetch_ahead,
    slot_of_id,
    with_stem,
)
from semkin.engine.text.mentions import (
    INNER_BREAK,
    IS_ID,
    MOST_SENSES,
    REORDERED,
    WHOLE_TEXT,
    Mentions,
    StemKeys,
)
from semkin.engine.text.senses import BY_STEMS, NEVER, Readings, add_senses, best_rank, is_accident
from semkin.engine.text.terms import ACRONYM, MOST_STEMS
from semkin.engine.text.tokens import AFTER_BREAK, ALL_CAPS, CONJUNCTION, STOP_WORD, Tokens

_MOST_READINGS = 32
_FETCHED_AHEAD = 32


class _Scratch(NamedTuple):
    forms: Readings
    open: Readings
    found: Readings
    best: Readings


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
        is_name = token == first or best_rank(lexicon, found, count, flags) < NEVER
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
def _governing_denial(
    lexicon: Lexicon, tokens: Tokens, stems: StemKeys, cues: CueTrie, first: int, after: int
) -> int:
    """A cue among these tokens that denies a name made of the rest; or else `after`.

    So "absence of seizures" is no absence seizure, and "absence of speech" may be absent speech.
    """
    for cue in range(first, after):
        role, rest = denial_at(cues, tokens.keys, tokens.flags, cue, after)
        start, end = (rest, after) if rest < after else (first, cue)
        if role & (FORWARD if rest < after else BACKWARD) and start < end:
            while start < end - 1 and tokens.flags[start] & STOP_WORD:
                start += 1
            while start < end - 1 and tokens.flags[end - 1] & STOP_WORD:
                end -= 1
            if _longest_in_any_order(lexicon, tokens, stems, start, end)[0] == end:
                return cue
    return after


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
    lexicon: Lexicon, tokens: Tokens, stems: StemKeys, cues: CueTrie, text: int, longest: int,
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
            add_senses(lexicon, best, int(is_id), out, at)
            return at + 1
        if first >= fetched:
            fetched = min(end, first + _FETCHED_AHEAD)
            fetch_ahead(lexicon, tokens.keys[first:fetched])
        limit = min(end, first + longest)
        after, count = _longest_in_order(lexicon, tokens, first, limit, scratch)
        if 1 < after - first < end - start and is_accident(lexicon, best, tokens.flags[first]):
            after, count = _longest_in_order(lexicon, tokens, first, first + 1, scratch)
        reordered, slot = _longest_in_any_order(lexicon, tokens, stems, first, limit)
        if reordered > after:
            limit = _governing_denial(lexicon, tokens, stems, cues, first, reordered)
            reordered, slot = _longest_in_any_order(lexicon, tokens, stems, first, limit)
        is_reordered = reordered > after
        if reordered >= after:
            count = count if reordered == after else 0
            best.values[count], best.changes[count] = slot, BY_STEMS
            after, count = reordered, count + 1
        _describe(tokens, first, after, out, at)
        out.flags[at] |= REORDERED if is_reordered else 0
        has_stem = len(stems.inside) > 0 and after == first + 1
        out.lemmas[at] = stems.inside[first] if has_stem else out.keys[at]
        if is_shouted and out.flags[at] & STOP_WORD:
            out.flags[at] &= ~ALL_CAPS
        add_senses(lexicon, best, count, out, at)
        is_acronym = out.senses[at + 1] > out.senses[at] and out.traits[out.senses[at]] & ACRONYM
        if is_acronym or after - first == end - start:
            out.flags[at] &= ~STOP_WORD
        first, at = after, at + 1
    return at


@monomorphic_kernel
def find_mentions(
    lexicon: Lexicon, tokens: Tokens, stems: StemKeys, cues: CueTrie, longest: int
) -> tuple[Mentions, int]:
    """The mentions of at most `longest` words, and the first text that is an obsolete id, or -1."""
    space = np.empty((8, max(MOST_FORMS, _MOST_READINGS)), np.int64)
    scratch = _Scratch(
        Readings(space[0], space[1]),
        Readings(space[2], space[3]),
        Readings(space[4], space[5]),
        Readings(space[6], space[7]),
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
            count = _find_in_text(lexicon, tokens, stems, cues, text, longest, scratch, out)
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
