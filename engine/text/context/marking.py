"""Mark what a text denies, doubts or says of someone else.

A cue inside a name, as in "migraine without aura", is part of that name.
"""

import numpy as np

from semkin.engine.arrays.kernels import inner, monomorphic_kernel
from semkin.engine.arrays.keys import joined
from semkin.engine.arrays.tables import Ints, Longs
from semkin.engine.data.inputs import Status
from semkin.engine.text.context.cues import (
    CONTINUES,
    DENIES,
    FILLER,
    LONGEST_CUE,
    MARKED,
    SETS_STATUS,
    TRIGGER,
    CueTrie,
    role_of,
)
from semkin.engine.text.context.directions import apply_cues
from semkin.engine.text.context.layout import (
    AFTER_HYPHEN,
    AFTER_MINUS,
    BEFORE_COLON,
    BEFORE_MINUS,
    POSSESSIVE,
    QUERIED,
)
from semkin.engine.text.context.scopes import LAYOUT_SHIFT
from semkin.engine.text.mentions import (
    DENIAL,
    DENIED,
    OTHER_PERSON,
    REORDERED,
    UNCERTAIN,
    WHOLE_TEXT,
)
from semkin.engine.text.tokens import (
    AFTER_BREAK,
    AFTER_PAUSE,
    CONJUNCTION,
    NEGATION,
    STOP_WORD,
    Tokens,
)

_STATUS = DENIED | UNCERTAIN | OTHER_PERSON

_ROLE = -DENIES
_TRAILING = BEFORE_COLON | BEFORE_MINUS | POSSESSIVE
_SIGNS = AFTER_MINUS | BEFORE_MINUS | QUERIED


def status_of(flags: int) -> Status:
    if flags & OTHER_PERSON:
        return "other person"
    return "denied" if flags & DENIED else "uncertain" if flags & UNCERTAIN else "stated"


@inner
def _is_plain(trie: CueTrie, tokens: Tokens, marks: Ints, first: int, after: int) -> bool:
    for token in range(first, after):
        if marks[token] & _SIGNS or role_of(trie, tokens.keys[token]) & TRIGGER:
            return False
    return True


@inner
def _longest_cue(
    trie: CueTrie, tokens: Tokens, marks: Ints, bounds: Longs, name: int
) -> tuple[int, int]:
    """The role of the longest cue that starts at a name, and the name after that cue."""
    first, best, after = bounds[name], 0, name + 1
    key = tokens.keys[first]
    role = role_of(trie, key)
    for token in range(first, min(bounds[-1], first + LONGEST_CUE)):
        if token > first:
            is_filler = role_of(trie, tokens.keys[token]) & FILLER
            breaks = tokens.flags[token] & AFTER_BREAK
            if not role & CONTINUES or breaks & ~(AFTER_PAUSE if is_filler else 0):
                break
            name += token == bounds[name + 1]
            longer = joined(key, tokens.keys[token])
            if not role_of(trie, longer) and is_filler:
                continue
            key, role = longer, role_of(trie, longer)
        found = role
        for mark in (marks[first] & AFTER_HYPHEN, marks[token] & POSSESSIVE,
                     marks[token] & BEFORE_COLON):  # fmt: skip
            if role & MARKED and mark:
                found = role_of(trie, joined(key, mark)) or found
        for rest in range(token + 1, bounds[name + 1]):
            found = found if tokens.flags[rest] & STOP_WORD else 0
        if found & _ROLE:
            best, after = found & _ROLE, name + 1
    return best, after


@inner
def _read_words(
    trie: CueTrie, tokens: Tokens, marks: Ints, bounds: Longs, flags: Ints, words: Longs,
    names: Longs,
) -> int:  # fmt: skip
    """Fill in `words` as `apply_cues` takes them, and each one's first name. Returns the count."""
    name = count = 0
    while name < len(flags):
        role, after = _longest_cue(trie, tokens, marks, bounds, name)
        word = np.int64(flags[name]) & (DENIES - 1) & ~(0 if after == name + 1 else CONJUNCTION)
        for token in range(bounds[name] + 1, bounds[after]):
            own = tokens.flags[token]
            word &= own | ~STOP_WORD
            word &= ~0 if own & STOP_WORD or role else ~CONJUNCTION
            if own & NEGATION and flags[name] & REORDERED and not role:
                word |= DENIED  # the spleen is not enlarged
        around = marks[bounds[name]] & ~_TRAILING | marks[bounds[after] - 1] & _TRAILING
        word &= ~STOP_WORD if role & SETS_STATUS and not role & DENIES else ~0
        words[count], names[count] = word | role | np.int64(around) << LAYOUT_SHIFT, name
        name, count = after, count + 1
    names[count] = name
    return count


@monomorphic_kernel
def mark_context(
    trie: CueTrie, tokens: Tokens, marks: Ints, offsets: Longs, bounds: Longs, flags: Ints
) -> None:
    """Set a status, and `DENIAL`, in the flags of names.

    The last three are as the `offsets`, `tokens` and `flags` of `Mentions`.
    """
    words, names = np.empty(len(flags), np.int64), np.empty(len(flags) + 1, np.int64)
    for text in range(len(offsets) - 1):
        start, end = offsets[text], offsets[text + 1]
        if flags[start] & WHOLE_TEXT or _is_plain(trie, tokens, marks, bounds[start], bounds[end]):
            continue
        own = flags[start:end]
        count = _read_words(trie, tokens, marks, bounds[start : end + 1], own, words, names)
        apply_cues(words[:count])
        for at in range(count):
            # "No sign of a possible fracture" is a denial.
            status = words[at] & (_STATUS | DENIAL) & ~(UNCERTAIN if words[at] & DENIED else 0)
            for name in range(names[at], names[at + 1]):
                own[name] |= status & (DENIAL if own[name] & STOP_WORD else ~0)
