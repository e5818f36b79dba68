"""Mark what a text says is absent: "no fever", "denies cough or rash", "fever: none".

A cue reaches to the end of its clause, or along a list, much as in NegEx (Chapman et al. 2001).
A cue inside a name, as in "migraine without aura", is part of that name.
"""

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.tables import Ints, Longs
from semkin.engine.text.mentions import DENIAL, DENIED, REORDERED
from semkin.engine.text.tokens import (
    AFTER_BREAK,
    AFTER_COLON,
    AFTER_PAUSE,
    AFTER_STOP,
    CLAUSE,
    CONJUNCTION,
    COPULA,
    DENIES_NEXT,
    DENIES_PREVIOUS,
    NEGATION,
    NUMBER,
    OBSERVATION,
    STOP_WORD,
)

_CUE = DENIES_NEXT | DENIES_PREVIOUS
_LONGEST_REACH = 12
_LONGEST_ITEM = 5
_LONGEST_LIST = 60


@inner
def _deny(flags: Ints, first: int, after: int) -> None:
    for at in range(first, after):
        if not flags[at] & (STOP_WORD | DENIAL):
            flags[at] |= DENIED


@inner
def _next_content(flags: Ints, cue: int, end: int) -> int:
    """The first content word after a cue and before any punctuation, or else -1."""
    for at in range(cue + 1, min(end, cue + _LONGEST_REACH)):
        if flags[at] & (AFTER_BREAK | CONJUNCTION):
            break
        if not flags[at] & STOP_WORD:
            return at
    return -1


@inner
def _item_end(flags: Ints, first: int, end: int) -> int:
    """Where the words that start at `first` meet punctuation, a conjunction or a clause."""
    at = first + 1
    while at < min(end, first + _LONGEST_REACH) and not flags[at] & (
        AFTER_BREAK | CONJUNCTION | CLAUSE | COPULA | DENIES_NEXT
    ):
        at += 1
    return at


@inner
def _deny_next(flags: Ints, cue: int, first: int, end: int) -> None:
    at = _item_end(flags, first, end)
    _deny(flags, first, at)
    # "No fever, mild cough" is two statements; a conjunction or a third item makes a list.
    needed = 2 if flags[cue] & NEGATION else 1
    start, items = at, 0
    while at < min(end, first + _LONGEST_LIST) and flags[at] & (AFTER_PAUSE | CONJUNCTION):
        is_joined = flags[at] & CONJUNCTION > 0
        head = at + is_joined
        if head == end or (flags[at] | flags[head]) & (
            AFTER_STOP | AFTER_COLON | CLAUSE | COPULA | _CUE
        ):
            break
        after = _item_end(flags, head, end)
        follower = flags[after] if after < end else AFTER_STOP
        is_statement = follower & (COPULA | AFTER_COLON) and not follower & AFTER_STOP
        # A comma list shares its verb, as in "no fever, cough or rash was seen".
        if is_statement and (follower & AFTER_COLON or not (is_joined and flags[cue] & AFTER_STOP)):
            break
        if after - head > _LONGEST_ITEM or (flags[after - 1] & OBSERVATION and not is_joined):
            break
        at, items = after, items + 1
        if is_joined or items >= needed:
            _deny(flags, start, at)
            start = at


@inner
def _deny_previous(flags: Ints, start: int, cue: int) -> None:
    after = cue
    while after > start + 1 and flags[after - 1] & STOP_WORD and not flags[after] & AFTER_BREAK:
        after -= 1
    if after == start or flags[after] & AFTER_STOP:
        return
    first, is_list = after - 1, False
    while first > max(start, after - _LONGEST_REACH):
        is_list |= flags[first] & CONJUNCTION > 0
        ends = (
            AFTER_STOP
            | AFTER_COLON
            | (0 if is_list and not flags[first] & CONJUNCTION else AFTER_PAUSE)
        )
        if flags[first] & ends or flags[first - 1] & (CLAUSE | COPULA | OBSERVATION):
            break
        first -= 1
    _deny(flags, first, after)


@inner
def _apply_cue(flags: Ints, start: int, cue: int, end: int) -> int:
    """Deny what one cue reaches. Returns the mention at which to look for the next."""
    own = flags[cue]
    following = _next_content(flags, cue, end)
    next_flags = flags[following] if following >= 0 else 0
    if own & NEGATION and next_flags & _CUE and not next_flags & NEGATION:  # cannot be ruled out
        return following + 1
    if following == cue + 1 and next_flags & NUMBER and own & NEGATION and not own & AFTER_STOP:
        return following  # the No 1 seed
    before = flags[cue - 1] if cue > start and not own & AFTER_BREAK else 0
    is_predicate = following < 0 or before & COPULA
    is_unobserved = (
        next_flags & OBSERVATION
        and own & NEGATION
        and not (before & CLAUSE and following == cue + 1)
        and (following + 1 == end or flags[following + 1] & (AFTER_BREAK | STOP_WORD))
    )
    is_answer = following < 0 and own & (AFTER_COLON | AFTER_PAUSE) and own & NEGATION
    if (own & DENIES_PREVIOUS and is_predicate) or is_unobserved or is_answer:
        _deny_previous(flags, start, cue)
        if is_unobserved:
            flags[following] |= DENIAL
    elif own & DENIES_NEXT and following >= 0:
        _deny_next(flags, cue, following, end)
    else:
        return cue + 1
    flags[cue] = flags[cue] & ~DENIED | DENIAL
    return cue + 1


@kernel
def mark_denied(offsets: Longs, tokens: Longs, flags: Ints, token_flags: Ints) -> None:
    """Set `DENIED` and `DENIAL` in the flags of mentions. The first three are of `Mentions`."""
    for text in range(len(offsets) - 1):
        start, end = offsets[text], offsets[text + 1]
        for at in range(start, end):
            for token in range(tokens[at] + 1, tokens[at + 1]):
                if not token_flags[token] & (STOP_WORD | _CUE | CLAUSE):
                    flags[at] &= ~(_CUE | CLAUSE | COPULA | OBSERVATION | CONJUNCTION)
                is_negation = token_flags[token] & NEGATION and token_flags[token] & DENIES_NEXT
                if is_negation and flags[at] & REORDERED:  # the spleen is not enlarged
                    flags[at] |= DENIED
        at = start
        while at < end:
            is_cue = flags[at] & _CUE and end - start > 1
            at = _apply_cue(flags, start, at, end) if is_cue else at + 1
