"""Which way each cue, form field and sign points in its text, and so which scope it takes."""

from semkin.engine.arrays.kernels import inner
from semkin.engine.arrays.tables import Longs
from semkin.engine.text.context import layout
from semkin.engine.text.context.cues import (
    AFFIRMS,
    BACKWARD,
    CLAUSE,
    COPULA,
    DENIES,
    FORWARD,
    OBSERVATION,
    ONE_NAME,
    SENTENCE,
    SETS_STATUS,
    SHIELDS,
)
from semkin.engine.text.context.scopes import (
    LAYOUT_SHIFT,
    LONGEST_LABEL,
    LONGEST_REACH,
    STARTS_CLAUSE,
    item_end,
    mark_list,
    mark_previous,
    mark_section,
    mark_sentence,
    mark_span,
    section_start,
    status_set_by,
)
from semkin.engine.text.mentions import DENIAL, DENIED, UNCERTAIN
from semkin.engine.text.tokens import (
    AFTER_BREAK,
    AFTER_COLON,
    AFTER_PAUSE,
    AFTER_STOP,
    CAPITAL,
    CONJUNCTION,
    NEGATION,
    NUMBER,
    STOP_WORD,
)

_AFTER_QUESTION, _AFTER_HYPHEN, _QUERIED = (
    mark << LAYOUT_SHIFT for mark in (layout.AFTER_QUESTION, layout.AFTER_HYPHEN, layout.QUERIED)
)
_AFTER_MINUS, _AFTER_PLUS, _BEFORE_COLON, _BEFORE_MINUS = (
    mark << LAYOUT_SHIFT
    for mark in (layout.AFTER_MINUS, layout.AFTER_PLUS, layout.BEFORE_COLON, layout.BEFORE_MINUS)
)


@inner
def _next_content(words: Longs, cue: int) -> int:
    """The first content word after a cue and before any punctuation, or else -1."""
    for at in range(cue + 1, min(len(words), cue + LONGEST_REACH)):
        if words[at] & (AFTER_BREAK | CONJUNCTION):
            break
        if not words[at] & STOP_WORD or words[at] & SHIELDS:
            return at
    return -1


@inner
def _apply_cue(words: Longs, cue: int) -> int:
    """Mark what one cue reaches. Returns the word at which to look for the next."""
    own, status = words[cue], status_set_by(words[cue])
    following = _next_content(words, cue)
    content = words[following] if following >= 0 else 0
    is_negation = own & NEGATION and own & DENIES
    if is_negation and content & DENIES and not content & NEGATION:  # does not deny
        return following + 1
    before = words[cue - 1] if cue > 0 and not own & AFTER_BREAK else 0
    is_numbered = following == cue + 1 and content & NUMBER and not own & AFTER_STOP
    if is_negation and is_numbered and not before & (COPULA | CLAUSE):
        return following  # the No 1 seed
    after = words[cue + 1] if cue + 1 < len(words) else AFTER_STOP
    is_unobserved = (
        content & OBSERVATION
        and is_negation
        and not (before & STARTS_CLAUSE and following == cue + 1)
        and (
            following + 1 == len(words)
            or words[following + 1] & (AFTER_BREAK | STOP_WORD | OBSERVATION)
        )
    )
    is_answer = following < 0 and not own & _BEFORE_COLON and (
        own & AFTER_COLON or (own & AFTER_PAUSE and is_negation)
    )  # fmt: skip
    if own & ONE_NAME:
        is_predicate = own & _AFTER_HYPHEN or (after & AFTER_BREAK and not before & STOP_WORD)
    else:
        is_predicate = following < 0 or before & COPULA or (after & OBSERVATION and before)
        is_predicate = is_predicate or (after & STOP_WORD and not own & FORWARD)
    is_bare = following < 0 and is_negation and before & COPULA  # the parcel is not here
    section = section_start(words, cue) if own & FORWARD else -1
    if section >= 0:
        mark_section(words, section, status)
    elif (own & BACKWARD and is_predicate) or is_unobserved or is_answer or is_bare:
        mark_previous(words, cue, own, status)
        if is_unobserved:
            words[following] |= DENIAL
    elif own & FORWARD and own & SENTENCE:
        mark_sentence(words, cue + 1, status)
    elif own & FORWARD and following >= 0:
        if own & ONE_NAME:
            mark_span(words, following, following + 1, status)
        else:
            mark_list(words, cue, following, status)
    else:
        return cue + 1
    if own & (DENIES | NEGATION):
        words[cue] = words[cue] & ~DENIED | DENIAL
    return cue + 1


@inner
def _separate_fields(words: Longs) -> None:
    """Read "Fever: No Cough: Yes" as two lines, and "Fever? No" as a field."""
    answers, value = SETS_STATUS | AFFIRMS, -1
    for at in range(1, len(words)):
        word = words[at]
        is_asked = word & (AFTER_COLON | _AFTER_QUESTION)
        if is_asked and 0 <= value < at - 1:
            label = at - 1
            while label > max(value + 1, at - LONGEST_LABEL) and not words[label] & CAPITAL:
                label -= 1
            if words[value] & answers and (word & answers or at == value + 2):
                words[value + 1] |= AFTER_STOP
            elif words[label] & CAPITAL:
                words[label] |= AFTER_STOP
        if is_asked or word & AFTER_BREAK:
            value = at if is_asked else -1
    for at in range(1, len(words)):
        is_alone = at + 1 == len(words) or words[at + 1] & AFTER_BREAK
        if words[at] & answers and words[at] & (AFTER_COLON | _AFTER_QUESTION) and is_alone:
            words[at] = words[at] & ~AFTER_STOP | AFTER_COLON


@inner
def _apply_signs(words: Longs) -> None:
    """A sign stands before its finding or after it, and those of one sentence all do the same."""
    leads = False
    for at in range(len(words) + 1):
        word = words[at] if at < len(words) else AFTER_STOP
        if word & _QUERIED:
            mark_span(words, at, item_end(words, at), UNCERTAIN)
        if word & (AFTER_STOP | AFTER_COLON):
            leads = word & (_AFTER_MINUS | _AFTER_PLUS) > 0 and not (
                at > 0 and words[at - 1] & _BEFORE_MINUS
            )
        if at > 0 and words[at - 1] & _BEFORE_MINUS and not leads:
            mark_previous(words[:at], at, 0, DENIED)
        elif word & _AFTER_MINUS:
            mark_span(words, at, item_end(words, at), DENIED)


@inner
def apply_cues(words: Longs) -> None:
    _separate_fields(words)
    _apply_signs(words)
    at = 0
    while at < len(words):
        at = _apply_cue(words, at) if words[at] & SETS_STATUS else at + 1
