"""A corpus as it is stored. A term is a normalised word, and its number is the rank of its key."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.tables import Ints, Longs, Ragged, Strings, spans

ABSENT = -1


class Snippet(NamedTuple):
    text: str
    source: str


@dataclass(frozen=True, eq=False)
class Sources:
    """Where snippets came from. Source s gave snippets `offsets[s]` to `offsets[s + 1]`."""

    names: Strings
    digests: Longs
    """Of each source's text, so that a copy is known under any name."""
    offsets: Longs


class Pairs(NamedTuple):
    """Content words that share two snippets or more. A pair is under its lower term, once."""

    partners: Ragged
    counts: Ints


@dataclass(frozen=True, eq=False)
class Corpus:
    kind: ClassVar[str] = "corpus"

    snippets: Strings
    places: Ints
    """Each snippet's line or row in its source, or 0."""
    sources: Sources
    terms: Strings
    keys: Longs
    mentions: Ragged
    """Each snippet's terms, ascending."""
    postings: Ragged
    """Each term's snippets, ascending."""
    pairs: Pairs
    language: str

    def __len__(self) -> int:
        return len(self.snippets)

    def summary(self) -> dict[str, int | str]:
        return {
            "snippets": len(self),
            "terms": len(self.terms),
            "mentions": len(self.mentions.values),
            "pairs": len(self.pairs.counts),
            "sources": len(self.sources.names),
            "language": self.language,
        }

    def counts_of(self, keys: Longs) -> Longs:
        """How many snippets hold each word."""
        terms, offsets = places_in(self.keys, keys), self.postings.offsets
        return np.where(terms == ABSENT, 0, offsets[terms + 1] - offsets[terms])

    def snippet(self, number: int) -> Snippet:
        source = int(self.sources.offsets.searchsorted(number, "right")) - 1
        return Snippet(
            self.snippets[number], cited(self.sources.names[source], int(self.places[number]))
        )


def cited(source: str, place: int) -> str:
    """Such as "notes.txt:12". Texts from a program have only their place."""
    return f"{source or 'text'}:{place}" if place else source


def places_in(ascending: NDArray[Any], wanted: NDArray[Any]) -> Longs:
    """Where each wanted value is, or `ABSENT`."""
    if not len(ascending):
        return np.full(len(wanted), ABSENT)
    places = np.minimum(ascending.searchsorted(wanted), len(ascending) - 1)
    return np.where(ascending[places] == wanted, places, ABSENT)


def rows_of(table: Ragged, rows: NDArray[Any]) -> Ragged:
    """Some rows of a table, as a table."""
    offsets, places = spans(table.offsets[rows], table.offsets[rows + 1])
    return Ragged(offsets, table.values[places])
