"""Find each input's snippets, in a corpus or through a search service, a batch at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from cachetools import LRUCache
from xxhash import xxh3_64_intdigest

from semkin.engine.arrays.tables import ABSENT, Ints, Longs, places_in
from semkin.engine.data.corpus import Snippet
from semkin.engine.data.snippets import CorpusRows, PairCounts, SnippetSource, Sought, Supports
from semkin.engine.knowledge.corpora.counting import count_words
from semkin.engine.measures.snippets.queries import Phrase, Query, hold, own_words
from semkin.engine.measures.snippets.samples import (
    SNIPPETS,
    QuerySnippets,
    Sample,
    candidates,
    most_typical,
    supports,
)
from semkin.engine.text.tokens import tokenize

Key = TypeVar("Key", bound=Hashable)
Kept = TypeVar("Kept")
QueryPair = tuple[Query, Query]

_NUMBERS_A_CACHE = 10_000_000
_NUMBERS_AN_ENTRY = 100
"""What an entry's Python objects weigh, in numbers."""
_SNIPPETS_A_FETCH = 20_000
_SNIPPETS_A_BATCH = 25_000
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


class Finder(ABC):
    language: str
    is_remote = False
    """Whether each batch of pairs costs a query."""

    @abstractmethod
    def holders(self, queries: Sequence[Query]) -> list[Longs]:
        """The snippets found for each query, ascending."""

    @abstractmethod
    def sides(
        self, pairs: Sequence[QueryPair], most: int
    ) -> list[tuple[QuerySnippets, QuerySnippets]]:
        """Each pair's snippets, with a sample of up to `most` for each side."""

    @abstractmethod
    def snippets(self, pair: QueryPair, numbers: Longs) -> list[Snippet]:
        """Some of the snippets that were found for a pair."""

    def for_matrices(self) -> "Finder":
        """One that works an input at a time, which costs less where each is in many pairs."""
        return self

    def sizes(self, phrases: Sequence[Phrase]) -> list[int]:
        """How many snippets hold each."""
        return list(map(len, self.holders([(phrase,) for phrase in phrases])))

    def counts(self, pairs: Sequence[QueryPair]) -> Iterable[PairCounts]:
        for batch in self._batches(pairs, 0):
            for (a, _), (b, _) in self.sides(batch, 0):
                yield PairCounts(len(a), len(b), len(in_both(a, b)))

    def supports(self, pairs: Sequence[QueryPair], most: int) -> Iterable[Supports]:
        """Within a sample of up to `most` snippets for each side."""
        for batch in self._batches(pairs, most):
            for pair, sides in zip(batch, self.sides(batch, most), strict=True):
                yield supports(*sides, own_words(*pair))

    @staticmethod
    def _batches(pairs: Sequence[QueryPair], most: int) -> Iterator[Sequence[QueryPair]]:
        step = max(1, _SNIPPETS_A_BATCH // max(most, SNIPPETS))
        return (pairs[start : start + step] for start in range(0, len(pairs), step))


def in_fetches(snippets: Longs | Ints) -> Iterator[Ints]:
    for start in range(0, len(snippets), _SNIPPETS_A_FETCH):
        yield snippets[start : start + _SNIPPETS_A_FETCH].astype(np.int32)


def in_both(first: Longs, second: Longs) -> Longs:
    fewer, more = sorted((first, second), key=len)
    return fewer.compress(places_in(more, fewer) != ABSENT)


class CorpusFinder(Finder):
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

    def sought(self, queries: Sequence[Query]) -> list[Sought]:
        """Each query as the store takes it."""
        return [Sought([], holders) for holders in self.holders(queries)]

    def _search(self, queries: list[Query]) -> list[Longs]:
        keys = list({key for query in queries for phrase in query for key in phrase.keys})
        postings = dict(zip(keys, self.rows.postings(np.array(keys, np.int64)), strict=True))
        phrases = dict.fromkeys(phrase for query in queries for phrase in query)
        found = {phrase: _with_all_words(phrase, postings) for phrase in phrases}
        found |= self._in_a_row({p: held for p, held in found.items() if len(p.keys) > 1}, {})
        return [reduce(np.union1d, map(found.__getitem__, query)) for query in queries]

    def _in_a_row(
        self, unsure: dict[Phrase, Longs], known: Mapping[int, str]
    ) -> dict[Phrase, Longs]:
        """Keep the snippets in which a phrase's words stand in a row. Some texts are `known`."""
        if not unsure:
            return {}
        every, at_hand = np.concatenate(list(unsure.values())), np.array(list(known), np.int64)
        fetched = (
            snippet.text
            for numbers in in_fetches(every[~np.isin(every, at_hand)])
            for snippet in self.rows.snippets(numbers)
        )
        found = dict(unsure)
        for phrase, numbers in unsure.items():
            parts = (part.tolist() for part in in_fetches(numbers))
            texts = ([known[n] if n in known else next(fetched) for n in part] for part in parts)
            if holds := [hold(tokenize(part, self.language), phrase) for part in texts]:
                found[phrase] = numbers[np.concatenate(holds)]
        return found

    def _sample(self, wanted: list[tuple[Query, int]]) -> list[QuerySnippets]:
        most = wanted[0][1]
        holders = self.holders([query for query, _ in wanted])
        samples = self._samples([candidates(found, most) for found in holders], most)
        return list(map(QuerySnippets, holders, samples))

    def _samples(self, pools: list[Ints], most: int) -> list[Sample]:
        if not pools:
            return []
        mentions = self.rows.mentions(np.concatenate(pools))
        samples, start = [], 0
        for pool in pools:
            own = mentions._replace(rows=mentions.rows[start : start + len(pool)])
            samples.append(most_typical(pool, own, most, self.size))
            start += len(pool)
        return samples


def _with_all_words(phrase: Phrase, postings: dict[int, Ints]) -> Longs:
    lists = [postings[key] for key in set(phrase.keys)] or [np.empty(0, np.int32)]
    rarest, *others = sorted(lists, key=len)
    for other in others:
        rarest = rarest[places_in(other, rarest) != ABSENT]
    return rarest.astype(np.int64)


class _Results(NamedTuple):
    sample: Sample
    snippets: list[Snippet]


class LiveFinder(Finder):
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
