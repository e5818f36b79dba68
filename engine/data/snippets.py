"""Where snippets come from: a stored corpus, a few rows at a time, or a live search service."""

from typing import NamedTuple, Protocol

import numpy as np

from semkin.engine.arrays.tables import ABSENT, Ints, Longs, Ragged, places_in
from semkin.engine.data.corpus import Corpus, Snippet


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


class CorpusRows(Protocol):
    """Parts of one version of a corpus. Each call is complete, or raises `SweptError`."""

    def postings(self, keys: Longs) -> list[Ints]:
        """For each word, the snippets that mention it, ascending."""

    def mentions(self, snippets: Ints) -> SnippetTerms: ...

    def snippets(self, snippets: Ints) -> list[Snippet]: ...

    def words(self, keys: Longs) -> list[str]:
        """How these terms are spelled."""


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

    def words(self, keys: Longs) -> list[str]:
        return [self._corpus.terms[term] for term in places_in(self._corpus.keys, keys).tolist()]
