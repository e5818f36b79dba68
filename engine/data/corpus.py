"""A corpus as it is stored. A term is a normalised word, and its number is the rank of its key."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from semkin.engine.arrays.tables import (
    Ints,
    Longs,
    Ragged,
    Strings,
)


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


class Cooccurrences(NamedTuple):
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
    pairs: Cooccurrences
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

    def snippet(self, number: int) -> Snippet:
        source = int(self.sources.offsets.searchsorted(number, "right")) - 1
        return Snippet(
            self.snippets[number], cited(self.sources.names[source], int(self.places[number]))
        )


def cited(source: str, place: int) -> str:
    """Such as "notes.txt:12". Texts from a program have only their place."""
    return f"{source or 'text'}:{place}" if place else source
