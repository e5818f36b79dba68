"""Where snippets come from: a stored corpus, a few rows at a time, or a live search service."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from semkin.engine.arrays.tables import ABSENT, Ints, Longs, Ragged, places_in
from semkin.engine.data.corpus import Corpus, Snippet

_SNIPPETS_A_TALLY = 20_000


class SnippetSource(Protocol):
    """A search service. Safe to share between threads."""

    def search(self, query: str, most: int) -> list[Snippet]:
        """The best distinct results, the same each time. A failed search raises an error."""


class SnippetTerms(NamedTuple):
    """Some snippets' terms. The i-th snippet that was asked for is row `rows[i]` of `table`."""

    table: Ragged
    rows: Ints
    keys: Longs
    counts: Longs
    """By term, and filled in at least for these snippets: its key, and its snippets in all."""


class Sought(NamedTuple):
    """The snippets that mention any of some words, and those known to hold a longer phrase."""

    keys: list[int]
    snippets: Longs


class WithWords(NamedTuple):
    """The snippets that have all of some words, in any order. For one word, only their number."""

    size: int
    snippets: Longs
    texts: list[str]
    """Of the first few."""


class PairCounts(NamedTuple):
    a: int
    b: int
    both: int


class Supports(NamedTuple):
    """Counts in the union of two samples. A count has three rows: in all, with a and with b."""

    words: Longs
    counts: Ints
    totals: Longs

    def without(self, words: Longs) -> "Supports":
        kept = ~np.isin(self.words, words)
        return Supports(self.words[kept], self.counts[:, kept], self.totals)


class Company(NamedTuple):
    """The terms in some snippets, by ascending key."""

    size: int
    """The snippets."""
    keys: Longs
    together: Longs
    counts: Longs
    """Each term's snippets among these, and in all."""
    spelling: Callable[[int], str]


class CorpusRows(Protocol):
    """Parts of one version of a corpus. Each call is complete, or raises `SweptError`."""

    def postings(self, keys: Longs) -> list[Ints]:
        """For each word, the snippets that mention it, ascending."""

    def mentions(self, snippets: Ints) -> SnippetTerms: ...

    def snippets(self, snippets: Ints) -> list[Snippet]: ...

    def company(self, sought: Sought, least: int) -> Company:
        """The terms in at least so many of these snippets, or else in all of them."""


class CountingRows(CorpusRows, Protocol):
    """A store that counts for itself. Each call is one round trip for a batch."""

    def look_up(self, phrases: Sequence[Sequence[int]]) -> list[WithWords]: ...

    def counts(self, sides: Sequence[Sought], pairs: Sequence[tuple[int, int]]) -> list[PairCounts]:
        """A pair is two places in `sides`."""

    def pools(self, sides: Sequence[Sought], most: int) -> list[Ints]:
        """Up to `most` of each side's snippets, as `spread` picks them."""

    def supports(self, samples: Sequence[tuple[Longs, Sought, Sought]]) -> list[Supports]:
        """Of every word in some snippets: alone, and with each of two sides."""


class WholeRows:
    """`CorpusRows` of a corpus that is all at hand."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._counts = np.diff(corpus.postings.offsets)

    def postings(self, keys: Longs) -> list[Ints]:
        postings, terms = self._corpus.postings, places_in(self._corpus.keys, keys).tolist()
        return [postings.values[:0] if term == ABSENT else postings.row(term) for term in terms]

    def mentions(self, snippets: Ints) -> SnippetTerms:
        return SnippetTerms(self._corpus.mentions, snippets, self._corpus.keys, self._counts)

    def snippets(self, snippets: Ints) -> list[Snippet]:
        return list(map(self._corpus.snippet, snippets.tolist()))

    def company(self, sought: Sought, least: int) -> Company:
        corpus, postings = self._corpus, self.postings(np.array(sought.keys, np.int64))
        holders = np.unique(np.concatenate([sought.snippets, *postings]))
        tally = np.zeros(len(corpus.keys), np.int64)
        for start in range(0, len(holders), _SNIPPETS_A_TALLY):
            mentions = corpus.mentions.take(holders[start : start + _SNIPPETS_A_TALLY])
            tally += np.bincount(mentions.values, minlength=len(tally))
        terms = np.flatnonzero(tally >= max(1, min(least, len(holders))))
        keys, together, counts = corpus.keys[terms], tally[terms], self._counts[terms]
        return Company(len(holders), keys, together, counts, lambda at: corpus.terms[terms[at]])
