"""How far each cue reaches, in the manner of ConText (Harkema et al. 2009).

Here a text is an array of *words*, each a name or a whole cue. A word is one integer: its mention's
flags, its role as a cue, and its marks of layout. Applying a cue sets a status in the flags.
"""

from semkin.engine.arrays.kernels import inner
from semkin.engine.arrays.tables import Longs
from semkin.engine.text.context import layout
from semkin.engine.text.context.cues import (
    AFFIRMS,
    ATTRIBUTES,
    BACKWARD,
    CLAUSE,
    COPULA,
    DENIES,
    DOUBTS,
    ENDS,
    FORWARD,
    OBSERVATION,
    ONE_NAME,
    ONE_PHRASE,
    SHIELDS,
)
from semkin.engine.text.mentions import DENIAL, DENIED, OTHER_PERSON, UNCERTAIN
from semkin.engine.text.tokens import (
    AFTER_BREAK,
    AFTER_COLON,
    AFTER_PAUSE,
    AFTER_STOP,
    CONJUNCTION,
    NEGATION,
    NUMBER,
    STOP_WORD,
)

LAYOUT_SHIFT = 48
_NEW_LINE, _NEW_BLOCK, _BULLET, _AFTER_SEMICOLON, _AFTER_PLUS, _BEFORE_COLON = (
    mark << LAYOUT_SHIFT
    for mark in (
        layout.NEW_LINE, layout.NEW_BLOCK, layout.BULLET, layout.AFTER_SEMICOLON,
        layout.AFTER_PLUS, layout.BEFORE_COLON,
    )
)  # fmt: skip

STARTS_CLAUSE = CLAUSE | ENDS | AFFIRMS
LONGEST_REACH, _LONGEST_ITEM, _LONGEST_LIST, LONGEST_LABEL = 12, 5, 60, 4


@inner
def mark_span(words: Longs, first: int, after: int, status: int) -> int:
    """A shield spares the rest of its item from a denial. Returns the last shield, or 0."""
    shield, is_spared = 0, False
    for at in range(first, after):
        is_spared &= not words[at] & (AFTER_BREAK | CONJUNCTION)
        if not (words[at] & (STOP_WORD | DENIAL) or is_spared):
            words[at] |= status
        if words[at] & SHIELDS and status == DENIED and at + 1 < after:
            shield, is_spared = words[at], True
    return shield


@inner
def item_end(words: Longs, first: int) -> int:
    """Where the words that start at `first` meet punctuation, a conjunction or a clause."""
    at = first + 1
    while at < min(len(words), first + LONGEST_REACH):
        is_denial = words[at] & DENIES and words[at] & FORWARD
        if is_denial or words[at] & (AFTER_BREAK | CONJUNCTION | COPULA | STARTS_CLAUSE):
            break
        at += 1
    return at


@inner
def _is_item(words: Longs, head: int, after: int, is_joined: bool) -> bool:
    """Whether some words are short enough for a list. Its last may end in "of the left knee"."""
    content = 0
    for at in range(head, after):
        if is_joined and words[at] & STOP_WORD and 0 < content <= _LONGEST_ITEM:
            return True
        content += not words[at] & STOP_WORD
    is_short = after - head <= _LONGEST_ITEM or (content < _LONGEST_ITEM and after - head < 8)
    return is_short and (is_joined or not words[after - 1] & OBSERVATION)


@inner
def _has_own_verb(words: Longs, cue: int, head: int, after: int) -> bool:
    """Whether words start a statement. A list may share its verb: "no rash or cyst is seen"."""
    if after == len(words) or words[after] & AFTER_STOP or not words[after] & COPULA:
        return False
    is_seen = after + 1 < len(words) and words[after + 1] & OBSERVATION
    is_joined = words[head - 1] & CONJUNCTION and not words[head] & STOP_WORD
    return not (is_joined and (is_seen or words[cue] & AFTER_STOP))


@inner
def mark_list(words: Longs, cue: int, first: int, status: int) -> None:
    at, end = item_end(words, first), len(words)
    shield = mark_span(words, first, at, status)
    if shield and not shield & STOP_WORD:  # no relief of pain or nausea
        return
    stops = AFTER_STOP | AFTER_COLON | COPULA | STARTS_CLAUSE | DENIES | DOUBTS | _AFTER_PLUS
    stops |= AFTER_PAUSE if words[cue] & ONE_PHRASE else 0
    # "No fever, mild cough" is two statements; a conjunction or a third item makes a list.
    needed = 2 if words[cue] & NEGATION else 1
    start, items = at, 0
    while at < min(end, first + _LONGEST_LIST) and words[at] & (AFTER_PAUSE | CONJUNCTION):
        is_joined = words[at] & CONJUNCTION > 0
        head = at + is_joined
        if head == end or (words[at] | words[head]) & stops:
            break
        after = item_end(words, head)
        follower = words[after] if after < end else AFTER_STOP
        is_label = follower & (AFTER_COLON | AFTER_STOP) == AFTER_COLON
        is_aside = words[head] & SHIELDS and words[head] & STOP_WORD  # no fever, with a cough
        if is_label or is_aside or _has_own_verb(words, cue, head, after):
            break
        if not _is_item(words, head, after, is_joined):
            break
        is_bare = after == head + 1 and follower & (AFTER_STOP | DENIES | ENDS)
        at, items = after, items + 1
        if is_joined or items >= needed or is_bare:
            mark_span(words, start, at, status)
            start = at


@inner
def mark_sentence(words: Longs, first: int, status: int) -> None:
    after = first
    while after < min(len(words), first + _LONGEST_LIST) and not words[after] & (AFTER_STOP | ENDS):
        if words[after] & status == status and words[after - 1] & status:
            break  # An earlier cue has been here.
        after += 1
    mark_span(words, first, after, status)


@inner
def _has_label(words: Longs, first: int) -> bool:
    """Whether the words at `first` end in a colon, as a heading or a field's name does."""
    for at in range(first, min(len(words), first + LONGEST_LABEL)):
        if at > first and words[at] & AFTER_BREAK:
            break
        if words[at] & _BEFORE_COLON:
            return True
    return False


@inner
def mark_section(words: Longs, first: int, status: int) -> None:
    """What a heading covers: the rest of its sentence, or else the lines below it."""
    is_below, is_bulleted = words[first] & _NEW_LINE, words[first] & _BULLET
    ends = ENDS if status == OTHER_PERSON else ENDS | AFFIRMS | _AFTER_PLUS
    is_open = True
    for at in range(first, len(words)):
        word = words[at]
        if word & _NEW_LINE and is_below:
            is_next = word & _BULLET if is_bulleted else not word & _NEW_BLOCK
            if at > first and (not is_next or not (is_open or is_bulleted)):
                break
            # Under "Family history:", "- Mother: asthma" is an entry and no heading.
            is_entry = status == OTHER_PERSON and (is_bulleted or word & ATTRIBUTES)
            if _has_label(words, at) and not is_entry:
                break
            is_open = True
        elif word & AFTER_STOP and at > first and not word & _AFTER_SEMICOLON:
            is_numbered = words[at - 1] & _BULLET and words[at - 1] & NUMBER
            if not is_below:
                break
            is_open &= status == OTHER_PERSON or is_numbered > 0
        under = section_start(words, at) if word & FORWARD and status_set_by(word) == status else -1
        if under >= 0 and (not is_below or words[under] & _NEW_LINE):
            break  # That one goes on from here.
        is_open &= not word & ends
        if is_open:
            mark_span(words, at, at + 1, status)


@inner
def mark_previous(words: Longs, cue: int, own: int, status: int) -> None:
    after = cue
    while after > max(1, cue - LONGEST_REACH) and words[after - 1] & STOP_WORD:
        if words[after] & AFTER_BREAK:
            break
        after -= 1
    if after == 0 or (after < len(words) and words[after] & AFTER_STOP):
        return
    first, is_list = after - 1, False
    while first > max(0, after - LONGEST_REACH) and not own & ONE_NAME:
        is_list |= words[first] & CONJUNCTION > 0
        is_listed = is_list and not words[first] & CONJUNCTION
        if words[first] & (AFTER_STOP | AFTER_COLON | (0 if is_listed else AFTER_PAUSE)):
            break
        if words[first - 1] & (STARTS_CLAUSE | SHIELDS | COPULA | OBSERVATION):
            break
        if words[first - 1] & CONJUNCTION and words[first] & STOP_WORD:  # and the test was negative
            break
        first -= 1
    mark_span(words, first, after, status)


@inner
def status_set_by(word: int) -> int:
    return DENIED if word & DENIES else UNCERTAIN if word & DOUBTS else OTHER_PERSON


@inner
def section_start(words: Longs, cue: int) -> int:
    """The first word under a cue that is a heading, as in "Denies any of these:", or else -1."""
    at = cue
    while at + 1 < min(len(words), cue + LONGEST_LABEL) and not words[at + 1] & AFTER_BREAK:
        if not words[at + 1] & STOP_WORD:
            return -1
        at += 1
    if at + 1 == len(words):
        return -1
    is_line = (cue == 0 or words[cue] & _NEW_LINE) and words[at + 1] & _NEW_LINE
    is_line = is_line and not words[cue] & (NEGATION | BACKWARD) and at == cue
    return at + 1 if words[at] & _BEFORE_COLON or is_line else -1
