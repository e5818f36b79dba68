"""Ids as people copy them: HP:0001250, hp_0001250 or its IRI; and several in a list."""

import re
from collections.abc import Sequence

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel, long
from semkin.engine.arrays.keys import EMPTY_KEY, Codes, Packed, extended, key_of, pack
from semkin.engine.arrays.tables import Longs

LONGEST_ID = 1000

_SEPARATORS = " \t\r\n\xa0,;|\"'[]{}"
_LISTED = re.compile(f"[^{re.escape(_SEPARATORS)}]+")
_BETWEEN_IDS = tuple(map(ord, _SEPARATORS))
_BEFORE_LOCAL_NAME = tuple(map(ord, "/#="))
_SPACE, _ZERO, _NINE, _A, _Z, _COLON, _UNDERSCORE, _SLASH, _OPEN, _CLOSE = map(ord, " 09AZ:_/<>")
_TELLING_DIGITS = 5


@inner
def _is_marked(code: int) -> bool:
    """Whether this character tells an id from a word."""
    return _ZERO <= code <= _NINE or code in (_COLON, _UNDERSCORE)


@inner
def _telling_part(codes: Codes, start: int, end: int) -> int:
    """Where an IRI starts after its scheme, or its last part if that is an id by itself."""
    at = start
    while at < end and codes[at] != _COLON:
        at += 1
    if at + 2 >= end or codes[at + 1] != _SLASH:
        return start
    local, digits, is_prefixed = end, 0, False
    while codes[local - 1] not in _BEFORE_LOCAL_NAME:
        local -= 1
        digits += _ZERO <= codes[local] <= _NINE
        is_prefixed |= digits > 0 and codes[local] in (_COLON, _UNDERSCORE)
    return local if is_prefixed or digits >= _TELLING_DIGITS else at


@inner
def loose_key(codes: Codes, start: int, end: int) -> int:
    """The key that an id's spellings share, or else 0: a word or phrase has only one spelling."""
    is_marked = False
    for at in range(start, end if end - start <= LONGEST_ID else start):
        if codes[at] <= _SPACE:
            return 0
        is_marked |= _is_marked(codes[at])
    if not is_marked:
        return 0
    if codes[start] == _OPEN and codes[end - 1] == _CLOSE:
        start, end = start + 1, end - 1
    key = EMPTY_KEY
    for at in range(_telling_part(codes, start, end), end):
        code = _COLON if codes[at] == _UNDERSCORE else long(codes[at])
        key = extended(key, code | 32 if _A <= code <= _Z else code)
    return key


@kernel
def _shared_keys(ids: Packed) -> Longs:
    keys, start = np.empty(len(ids.lengths), np.int64), 0
    for index, length in enumerate(ids.lengths):
        end = start + length
        keys[index] = loose_key(ids.codes, start, end) or key_of(ids.codes, start, end)
        start = end
    return keys


def shared_keys(ids: Sequence[str]) -> Longs:
    """For each id, the key that all its spellings have."""
    return _shared_keys(pack(ids))


@inner
def may_list_ids(codes: Codes, start: int, end: int) -> bool:
    """Whether a text has separators, and between them only what could be ids."""
    pieces, is_inside, is_marked, is_parted = 0, False, True, False
    for at in range(start, end):
        if codes[at] in _BETWEEN_IDS:
            if not is_marked:
                return False
            is_inside, is_parted = False, True
        else:
            is_marked = (is_inside and is_marked) or _is_marked(codes[at])
            pieces, is_inside = pieces + (not is_inside), True
    return is_marked and is_parted and pieces > 0


def listed_ids(text: str) -> tuple[str, ...]:
    """A list's members, padded so that each keeps its place when they are joined as a set's are."""
    members, end = [], -1
    for found in _LISTED.finditer(text):
        members.append(" " * (found.start() - end - 1) + found[0])
        end = found.end()
    return tuple(members)
