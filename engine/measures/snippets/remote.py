"""Count in the store, so that lists of mentions need not be fetched."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from semkin.engine.arrays.tables import Longs
from semkin.engine.data.corpus import Corpus
from semkin.engine.data.snippets import CountingRows, PairCounts, Sought, Supports, WholeRows
from semkin.engine.knowledge.opened import Opened
from semkin.engine.measures.snippets.finders import BatchCache, CorpusFinder, QueryPair
from semkin.engine.measures.snippets.queries import Phrase, Query, own_words
from semkin.engine.measures.snippets.samples import CANDIDATES_A_SNIPPET

_NONE = np.empty(0, np.int64)


def finder_of(corpus: Opened[Corpus]) -> CorpusFinder:
    def make() -> CorpusFinder:
        origin = corpus.origin
        if origin and (rows := origin.store.corpus_rows(origin.dataset)):
            summary = origin.dataset.summary
            return RemoteFinder(rows, int(summary["snippets"]), str(summary["language"]))
        return CorpusFinder(WholeRows(corpus.whole), len(corpus.whole), corpus.whole.language)

    return corpus.once("finder", make)


class RemoteFinder(CorpusFinder):
    is_remote = True
    rows: CountingRows

    def __init__(self, rows: CountingRows, size: int, language: str) -> None:
        super().__init__(rows, size, language)
        self._by_lists = CorpusFinder(rows, size, language)
        self._phrases = BatchCache(self._look_up, lambda found: len(found[1]))
        self._counts = BatchCache(self._count, len)
        self._chosen = BatchCache(self._choose, len)
        self._supports = BatchCache(self._support, lambda found: 3 * len(found.words))

    def for_matrices(self) -> CorpusFinder:
        return self._by_lists

    def sizes(self, phrases: Sequence[Phrase]) -> list[int]:
        return [size for size, _ in self._phrases(phrases)]

    def counts(self, pairs: Sequence[QueryPair]) -> Iterable[PairCounts]:
        return self._counts(pairs)

    def supports(self, pairs: Sequence[QueryPair], most: int) -> Iterable[Supports]:
        for batch in self._batches(pairs, most):
            yield from self._supports([(pair, most) for pair in batch])

    def sought(self, queries: Sequence[Query]) -> list[Sought]:
        phrases = list({phrase for query in queries for phrase in query if len(phrase.keys) > 1})
        held = {p: found[1] for p, found in zip(phrases, self._phrases(phrases), strict=True)}
        return [
            Sought(
                sorted({phrase.keys[0] for phrase in query if len(phrase.keys) == 1}),
                reduce(np.union1d, (held[phrase] for phrase in query if phrase in held), _NONE),
            )
            for query in queries
        ]

    def _look_up(self, phrases: list[Phrase]) -> list[tuple[int, Longs]]:
        """How many snippets hold each and, for one of several words, which."""
        found = dict(zip(phrases, self.rows.look_up([p.keys for p in phrases]), strict=True))
        texts: dict[int, str] = {}
        for one in found.values():
            texts.update(zip(one.snippets.tolist(), one.texts, strict=False))
        unsure = {phrase: one.snippets for phrase, one in found.items() if len(phrase.keys) > 1}
        held = self._in_a_row(unsure, texts)
        return [(len(held[p]), held[p]) if p in held else (found[p].size, _NONE) for p in phrases]

    def _count(self, pairs: list[QueryPair]) -> list[PairCounts]:
        queries = dict.fromkeys(query for pair in pairs for query in pair)
        places = {query: place for place, query in enumerate(queries)}
        numbered = [(places[a], places[b]) for a, b in pairs]
        return self.rows.counts(self.sought(list(queries)), numbered)

    def _choose(self, wanted: list[tuple[Query, int]]) -> list[Longs]:
        most = wanted[0][1]
        sides = self.sought([query for query, _ in wanted])
        pools = self.rows.pools(sides, CANDIDATES_A_SNIPPET * most)
        samples = iter(self._samples([pool for pool in pools if len(pool) > most], most))
        return [next(samples).snippets if len(p) > most else p.astype(np.int64) for p in pools]

    def _support(self, wanted: list[tuple[QueryPair, int]]) -> list[Supports]:
        queries = [query for pair, _ in wanted for query in pair]
        chosen, sides = self._chosen([(q, wanted[0][1]) for q in queries]), self.sought(queries)
        samples = map(np.union1d, chosen[::2], chosen[1::2])
        found = self.rows.supports(list(zip(samples, sides[::2], sides[1::2], strict=True)))
        return [one.without(own_words(*pair)) for one, (pair, _) in zip(found, wanted, strict=True)]
