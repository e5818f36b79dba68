"""An ontology's names as text is matched against them, which a store may keep and look up."""

from typing import NamedTuple

from semkin.engine.arrays.tables import Ints, Longs, Singles

TOKENISER_VERSION = 2
"""Raise it with any change to tokens, function words or stems, as stored terms depend on those."""


class Terms(NamedTuple):
    """One row for each term and concept that it names."""

    texts: list[str]
    forms: Ints
    heads: Longs
    """A key that every text which matches the term has, by which a store looks terms up."""
    concepts: Ints
    """`NO_CONCEPT` for an obsolete id."""
    weights: Singles
    """Higher for commoner senses: the tagged count, plus one over the sense's rank."""
    traits: Ints


class LexiconHeader(NamedTuple):
    """What a matcher must know of an ontology before it has any terms."""

    language: str
    stemmed: bool
    irregular: list[str]
    rows: int
    words: int
    """The terms' rows, and the words in them, which bound the lexicon's size."""
