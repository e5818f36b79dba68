"""Find each input's snippets, in a corpus or through a search service, a batch at a time."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import reduce
from threading import Lock
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from cachetools import LRUCache
from xxhash import xxh3_64_intdigest

from semkin.engine.arrays.tables import ABSENT, Ints, Longs, places_in
from semkin.engine.data.corpus import Corpus, Snippet
from semkin.engine.data.snippets import CorpusRows, SnippetSource, WholeRows
from semkin.engine.knowledge.corpora.counting import count_words
from semkin.engine.knowledge.opened import Opened
from semkin.engine.measures.snippets.queries import Phrase, Query, hold
from semkin.engine.measures.snippets.samples import QuerySnippets, Sample, candidates, most_typical
from semkin.engine.text.tokens import tokenize

Key = TypeVar("Key", bound=Hashable)
Kept = TypeVar("Kept")
QueryPair = tuple[Query, Query]

_NUMBERS_A_CACHE = 10_000_000
_NUMBERS_AN_ENTRY = 100
"""What an entry's Python objects weigh, in numbers."""
_SNIPPETS_A_FETCH = 20_000
_NO_SAMPLE = Sample(np.empty(0, np.int64), np.zeros(1, np.int64), np.empty(0, np.int64))


class BatchCache(Generic[Key, Kept]):
    """Makes all that a batch lacks in one call, and keeps what was used last, up to about 80 MB."""

    def __init__(
        self, make: Callable[[list[Key]], Sequence[Kept]], size: Callable[[Kept], int]
    ) -> None:
        self._make, self._lock = make, Lock()
        self._kept: LRUCache[Key, Kept] = LRUCache(
            _NUMBERS_A_CACHE, lambda kept: min(_NUMBERS_A_CACHE, _NUMBERS_AN_ENTRY + size(kept))
        )

    def __call__(self, keys: Sequence[Key]) -> list[Kept]:
        with self._lock:
            found = {key: self._kept[key] for key in keys if key in self._kept}
        if lacking := [key for key in dict.fromkeys(keys) if key not in found]:
            made = dict(zip(lacking, self._make(lacking), strict=True))
            with self._lock:
                self._kept.update(made)
            found |= made
        return [found[key] for key in keys]


class Finder(Protocol):
    language: str

    def holders(self, queries: Sequence[Query]) -> list[Longs]:
        """The snippets found for each query, ascending."""

    def sides(
        self, pairs: Sequence[QueryPair], most: int
    ) -> list[tuple[QuerySnippets, QuerySnippets]]:
        """Each pair's snippets, with a sample of up to `most` for each side."""

    def snippets(self, pair: QueryPair, numbers: Longs) -> list[Snippet]:
        """Some of the snippets that were found for a pair."""


def finder_of(corpus: Opened[Corpus]) -> "CorpusFinder":
    def make() -> CorpusFinder:
        origin = corpus.origin
        if origin and (rows := origin.store.corpus_rows(origin.dataset)):
            summary = origin.dataset.summary
            return CorpusFinder(rows, int(summary["snippets"]), str(summary["language"]))
        return CorpusFinder(WholeRows(corpus.whole), len(corpus.whole), corpus.whole.language)

    return corpus.once("finder", make)


def in_fetches(snippets: Longs | Ints) -> Iterator[Ints]:
    for start in range(0, len(snippets), _SNIPPETS_A_FETCH):
        yield snippets[start : start + _SNIPPETS_A_FETCH].astype(np.int32)


def in_both(first: Longs, second: Longs) -> Longs:
    fewer, more = sorted((first, second), key=len)
    return fewer.compress(places_in(more, fewer) != ABSENT)


class CorpusFinder:
    def __init__(self, rows: CorpusRows, size: int, language: str) -> None:
        self.rows, self.size, self.language = rows, size, language
        self._holders = BatchCache(self._search, len)
        self._sides = BatchCache(self._sample, lambda side: len(side.holders) + len(side.sample[2]))

    def holders(self, queries: Sequence[Query]) -> list[Longs]:
        return self._holders(queries)

    def sides(
        self, pairs: Sequence[QueryPair], most: int
    ) -> list[tuple[QuerySnippets, QuerySnippets]]:
        queries = [query for pair in pairs for query in pair]
        if most:
            sides = self._sides([(query, most) for query in queries])
        else:
            sides = [QuerySnippets(holders, _NO_SAMPLE) for holders in self.holders(queries)]
        return list(zip(sides[::2], sides[1::2], strict=True))

    def snippets(self, pair: QueryPair, numbers: Longs) -> list[Snippet]:
        return self.rows.snippets(numbers.astype(np.int32))

    def _search(self, queries: list[Query]) -> list[Longs]:
        keys = list({key for query in queries for phrase in query for key in phrase.keys})
        postings = dict(zip(keys, self.rows.postings(np.array(keys, np.int64)), strict=True))
        phrases = dict.fromkeys(phrase for query in queries for phrase in query)
        found = {phrase: _with_all_words(phrase, postings) for phrase in phrases}
        self._check_texts({p: held for p, held in found.items() if len(p.keys) > 1}, found)
        return [reduce(np.union1d, map(found.__getitem__, query)) for query in queries]

    def _check_texts(self, unsure: dict[Phrase, Longs], found: dict[Phrase, Longs]) -> None:
        """Keep the snippets in which a phrase's words stand in a row."""
        if not unsure:
            return
        fetched = (
            snippet.text
            for numbers in in_fetches(np.concatenate(list(unsure.values())))
            for snippet in self.rows.snippets(numbers)
        )
        for phrase, numbers in unsure.items():
            checks = (tokenize([next(fetched) for _ in part]) for part in in_fetches(numbers))
            if holds := [hold(texts, phrase) for texts in checks]:
                found[phrase] = numbers[np.concatenate(holds)]

    def _sample(self, wanted: list[tuple[Query, int]]) -> list[QuerySnippets]:
        most = wanted[0][1]
        holders = self.holders([query for query, _ in wanted])
        pools = [candidates(found, most) for found in holders]
        mentions = self.rows.mentions(np.concatenate(pools))
        sides, start = [], 0
        for found, pool in zip(holders, pools, strict=True):
            own = mentions._replace(rows=mentions.rows[start : start + len(pool)])
            sides.append(QuerySnippets(found, most_typical(pool, own, most, self.size)))
            start += len(pool)
        return sides


def _with_all_words(phrase: Phrase, postings: dict[int, Ints]) -> Longs:
    lists = [postings[key] for key in set(phrase.keys)] or [np.empty(0, np.int32)]
    rarest, *others = sorted(lists, key=len)
    for other in others:
        rarest = rarest[places_in(other, rarest) != ABSENT]
    return rarest.astype(np.int64)


class _Results(NamedTuple):
    sample: Sample
    snippets: list[Snippet]


class LiveFinder:
    """A term's snippets are its own results, whatever else has been searched for."""

    language = "en"

    def __init__(self, source: SnippetSource, most: int) -> None:
        self._source, self._most = source, most
        self._results: BatchCache[Query, _Results] = BatchCache(
            lambda queries: list(map(self._search, queries)),
            lambda results: 4 * len(results.sample.words),
        )

    def holders(self, queries: Sequence[Query]) -> list[Longs]:
        return [results.sample.snippets for results in self._results(queries)]

    def sides(
        self, pairs: Sequence[QueryPair], most: int
    ) -> list[tuple[QuerySnippets, QuerySnippets]]:
        sides = []
        for pair in pairs:
            a, b = self._results(pair)
            sides.append((_live_side(pair[0], a, b), _live_side(pair[1], b, a)))
        return sides

    def snippets(self, pair: QueryPair, numbers: Longs) -> list[Snippet]:
        found = {_number(s): s for results in self._results(pair) for s in results.snippets}
        return [found[number] for number in numbers.tolist()]

    def _search(self, query: Query) -> _Results:
        texts = (phrase.text for phrase in query if phrase.keys)
        found = {_number(s): s for text in texts for s in self._source.search(text, self._most)}
        numbers = sorted(found)
        snippets = [found[number] for number in numbers]
        keys, _, (offsets, words) = count_words([s.text for s in snippets], self.language)
        return _Results(Sample(np.array(numbers, np.int64), offsets, keys[words]), snippets)


def _number(snippet: Snippet) -> int:
    return xxh3_64_intdigest(repr(tuple(snippet)).encode()) >> 1


def _live_side(query: Query, own: _Results, other: _Results) -> QuerySnippets:
    """A term is in each of its own results, and in those of the other's that name it."""
    if not own.snippets:
        return QuerySnippets(own.sample.snippets, own.sample)
    texts = tokenize([snippet.text for snippet in other.snippets])
    named = np.any([hold(texts, phrase) for phrase in query], axis=0)
    return QuerySnippets(np.union1d(own.sample.snippets, other.sample.snippets[named]), own.sample)
