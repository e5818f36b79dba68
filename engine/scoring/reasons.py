"""An explanation in a line."""

from semkin.engine.data.inputs import Word
from semkin.engine.scoring.measure import Explanation

_MINOR_SHARE = 0.3


def reason_of(explanation: Explanation, most: int = 4) -> str:
    """The matches that carry most of a score, in a line."""
    reasons = []
    for match in explanation.matches:
        words = [_label(word) for word in (match.left, match.right) if word]
        # Function words reach no concept and carry little.
        is_minor = match.share < _MINOR_SHARE * explanation.matches[0].share
        if words and not (is_minor and match.left and not match.left.concepts):
            is_same = words[0].casefold() == words[-1].casefold()
            reasons.append(words[0] if is_same else " ~ ".join(words))
    return "; ".join(list(dict.fromkeys(reasons))[:most])


def _label(word: Word) -> str:
    is_id = len(word.concepts) == 1 and word.concepts[0].id == word.text
    return ("no " if word.denied else "") + (word.concepts[0].label if is_id else word.text)
