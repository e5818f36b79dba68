"""The names that were found in texts, with their senses and what is said of each."""

from typing import NamedTuple

from semkin.engine.arrays.kernels import inner
from semkin.engine.arrays.tables import Ints, Longs, Singles
from semkin.engine.text.terms import PART_OF_SPEECH

IS_ID, INNER_BREAK, WHOLE_TEXT = 1 << 16, 1 << 17, 1 << 18
"""A mention has the flags of its first token, and these.

An id is a `WHOLE_TEXT` mention. So is a text with no words, which thereby still matches itself.
"""
REORDERED, DENIED, DENIAL = 1 << 19, 1 << 20, 1 << 21
"""A name matched by its stems alone; something said to be absent; the word that says so."""
UNCERTAIN, OTHER_PERSON = 1 << 22, 1 << 23
"""Something only suspected; something said of someone else, which may be `DENIED` too."""

MOST_SENSES = 100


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


@inner
def is_neutral(mentions: Mentions, at: int) -> bool:
    """Whether a mention is a finding that counts neither for nor against, even if it is denied.

    A wordnet's words are no findings: "my mother has a new phone" is still about a phone.
    """
    row = mentions.senses[at]
    if not mentions.flags[at] & (UNCERTAIN | OTHER_PERSON) or row == mentions.senses[at + 1]:
        return False
    return not mentions.traits[row] & PART_OF_SPEECH
