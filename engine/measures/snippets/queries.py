"""An input as something to search for, and whether a text holds it."""

from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Bools, Longs, owners_of
from semkin.engine.data.inputs import Input
from semkin.engine.text.tokens import AFTER_BREAK, Tokens, tokenize


class Phrase(NamedTuple):
    text: str
    keys: tuple[int, ...]
    language: str

    @property
    def identity(self) -> tuple[int, ...]:
        """The same for "Ice-Cream" and "ice cream". A text with no words is only itself."""
        return self.keys or (0, *map(ord, self.text))


Query = tuple[Phrase, ...]
"""A snippet holds a query if it holds any of its phrases. A set has one for each member."""


def queries_of(inputs: Sequence[Input], language: str) -> list[Query]:
    members = [(given,) if isinstance(given, str) else given for given in inputs]
    texts = [" ".join(text.split()) for row in members for text in row]
    tokens = tokenize(texts, language)
    keys = tokens.keys.tolist()
    spans = pairwise(tokens.offsets.tolist())
    phrases = (
        Phrase(text, tuple(keys[start:end]), language)
        for text, (start, end) in zip(texts, spans, strict=True)
    )
    return [tuple(sorted(set(islice(phrases, len(row))))) for row in members]


def identity_of(query: Query) -> list[tuple[int, ...]]:
    return sorted({phrase.identity for phrase in query})


def own_words(*queries: Query) -> Longs:
    keys = {key for query in queries for phrase in query for key in phrase.keys}
    return np.fromiter(keys, np.int64, len(keys))


def hold(texts: Tokens, phrase: Phrase) -> Bools:
    """Which texts have the phrase's words in a row, with no punctuation that it has not."""
    found = np.zeros(len(texts.offsets) - 1, np.bool_)
    if not phrase.keys:
        return found
    owners, own_flags = owners_of(texts.offsets), tokenize([phrase.text], phrase.language).flags
    ends = np.flatnonzero(texts.keys == phrase.keys[0])
    for key, flags in zip(phrase.keys[1:], own_flags[1:].tolist(), strict=True):
        ends = ends[ends + 1 < texts.offsets[owners[ends] + 1]] + 1
        ends = ends[texts.keys[ends] == key]
        if not flags & AFTER_BREAK:
            ends = ends[texts.flags[ends] & AFTER_BREAK == 0]
    found[owners[ends]] = True
    return found
