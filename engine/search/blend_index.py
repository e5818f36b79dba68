"""`blend`'s index: cheap look-ups offer a few items for each query, and only those are scored."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from semkin.engine.arrays.selection import Keyed, highest_by_row, merged
from semkin.engine.arrays.tables import (
    ABSENT,
    Floats,
    Longs,
    Ragged,
    offsets_of,
    owners_of,
    spans,
)
from semkin.engine.arrays.threads import in_threads
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.catalogue import Catalogue
from semkin.engine.measures.blend.ranking.coverage import PARTS, VECTOR
from semkin.engine.measures.blend.ranking.encoding import Queries, RankEncoding
from semkin.engine.measures.blend.ranking.linker import Linked
from semkin.engine.measures.blend.ranking.modelled import closest
from semkin.engine.measures.blend.ranking.passages import SYNONYM
from semkin.engine.measures.blend.ranking.ranker import Ranker
from semkin.engine.measures.blend.ranking.weigher import MUTUAL
from semkin.engine.measures.blend.ranking.wholes import cosines_of
from semkin.engine.search.postings import (
    Limits,
    Neighbours,
    Postings,
    neighbours_of,
    postings_of,
    shortlists,
)
from semkin.engine.search.ranking import Index, Ranking, Wanted, tracked

SCORED, SCORED_A_HIT = 6, 10
"""Beside the hits, so many items are scored, and so many more for each that must be the best."""
VISITS, VISITS_A_HIT = 10_000, 10_000
"""The same for the entries of posting lists that are read."""

_USUAL_QUERY, _WIDER = 8, 10
_QUERIES_A_BATCH, _CHARACTERS_A_BATCH = 100_000, 6_000_000
_QUERIES_A_JOB, _PAIRS_A_JOB = 512, 100_000

Source = Callable[[Queries, Limits], Ragged]
"""Offers each query some items. Those that the limits rule out are dropped afterwards."""


class BlendIndex(Index):
    scorer: Ranker

    def __init__(self, scorer: Ranker, catalogue: Catalogue) -> None:
        super().__init__(scorer, catalogue)
        is_own = catalogue is scorer.catalogue
        self.items = scorer.indexed if is_own else scorer.encode_catalogue(catalogue)
        self.sources: list[Source] = [self._identical]
        """Beside the posting lists. Another source of candidates needs only its place here."""
        if scorer.model:
            self.sources.append(self._by_model)

    def item(self, number: int) -> Input:
        return self.scorer.item(self.catalogue, number)

    def rank(self, queries: Sequence[Input], wanted: Wanted, threads: int = 1) -> Ranking:
        groups, parts = np.add(wanted.allowed, ABSENT, dtype=np.int32), []
        sure = wanted.sure or wanted.k
        visits = (
            (VISITS + VISITS_A_HIT * sure)
            * len(groups)
            // max(1, int(np.count_nonzero(wanted.allowed)))
        )
        limits = Limits(wanted.k + SCORED + SCORED_A_HIT * sure, visits, groups, groups[:0])
        characters = sum(map(len, queries))
        step = max(1, min(_QUERIES_A_BATCH, len(queries) * _CHARACTERS_A_BATCH // characters))
        for start in range(0, len(queries), step):
            encoded = self.scorer.encode(queries[start : start + step])
            near = self.neighbours(encoded, threads)
            own = limits._replace(own_groups=np.full(len(encoded), ABSENT, np.int32))
            parts.append(
                self.rank_encoded(encoded, np.arange(len(encoded)), near, wanted, own, threads)
            )
        return Ranking.stacked(parts)

    def neighbours(self, encoded: RankEncoding, threads: int) -> Neighbours:
        links = self.scorer.linker.neighbours(encoded, self.items, threads)
        return neighbours_of(self._postings, links)

    def rank_encoded(
        self, encoded: RankEncoding, chosen: Longs, near: Neighbours, wanted: Wanted,
        limits: Limits, threads: int,
    ) -> Ranking:  # fmt: skip
        """Some inputs of an encoding, given the neighbours of its terms."""
        ranker, sizes = self.scorer, self.catalogue.sizes

        def answer(job: slice) -> Ranking:
            queries = ranker.queries(encoded, chosen[job])
            own = limits._replace(own_groups=limits.own_groups[job])
            offered = _every_item(own) if wanted.exhaustive else self._offered(queries, near, own)
            linked = Linked(queries.asking.terms, near.links)
            scores = ranker.scored(queries, self.items, offered, linked).scores
            if ranker.combine == MUTUAL:
                back = np.flatnonzero((scores > 0) & (scores >= wanted.least))
                left = queries.chosen[owners_of(offered.offsets)[back]]
                pairs = left, offered.values[back].astype(np.int64), scores[back]
                known = near.links if encoded is self.items else None
                scores[back] = ranker.mutual(encoded, self.items, *pairs, known)
            return Ranking.of(offered, scores, sizes, wanted.k, wanted.least)

        if threads > 1 and len(chosen) > 1:  # Or else each thread would make the same tables.
            ranker.queries(encoded, chosen[:1])
        offered = len(sizes) if wanted.exhaustive else min(len(sizes), limits.most)
        size = max(1, min(_QUERIES_A_JOB * (1 + len(sizes) // 200_000), _PAIRS_A_JOB // offered))
        parts, step = [], 4 * threads * size
        for start in tracked(range(0, len(chosen), step)):
            jobs = [
                slice(at, at + size) for at in range(start, min(len(chosen), start + step), size)
            ]
            parts += in_threads(answer, jobs, threads)
        return Ranking.stacked(parts)

    def _offered(self, queries: Queries, near: Neighbours, limits: Limits) -> Ragged:
        offered = self._listed(queries, near, limits)
        for source in self.sources:
            offered = merged(offered, _allowed(source(queries, limits), limits), len(limits.groups))
        return offered

    def _listed(self, queries: Queries, near: Neighbours, limits: Limits) -> Ragged:
        """Of the items whose words do best, those that do best with the evidence on whole texts."""
        ranker, wide = self.scorer, limits._replace(most=_WIDER * limits.most)
        offered, worth = shortlists(self._postings, queries.asking, queries.shares, near, wide)
        owners = owners_of(offered.offsets).astype(np.int64)
        labels = self.items.passages.inputs[offered.values].astype(np.int32)
        vectors = queries.asking.directions, ranker.offer(self.items).directions
        worth += queries.shares[owners, VECTOR] * cosines_of(*vectors, owners, labels)
        for at, whole in enumerate(ranker.wholes, PARTS):
            sides = ranker.directions(whole, queries.encoded), ranker.directions(whole, self.items)
            worth += queries.shares[owners, at] * cosines_of(
                *sides, queries.chosen[owners], offered.values
            )
        return highest_by_row(offered, worth, limits.most)

    def scores(self, query: RankEncoding, items: Longs) -> Floats:
        return self.scorer.score(query, self.items, np.zeros_like(items), items)

    @cached_property
    def _postings(self) -> Postings:
        ranker = self.scorer
        return self.items.table(
            f"postings {ranker.combine}",
            Postings,
            lambda: postings_of(ranker.fit, ranker.offer(self.items), _USUAL_QUERY),
        )

    @cached_property
    def _by_key(self) -> Keyed:
        passages = self.items.passages
        is_name, items = passages.roles <= SYNONYM, np.arange(len(self.items), dtype=np.int32)
        names = offsets_of(is_name)[passages.inputs], passages.keys[is_name]
        return self.items.table("keys", Keyed, lambda: Keyed.of(*names, items))

    def _by_model(self, queries: Queries, limits: Limits) -> Ragged:
        asked, items = map(self.scorer.by_model, (queries.encoded, self.items))
        return closest(asked, queries.chosen, items, limits.groups >= 0, limits.most)

    def _identical(self, queries: Queries, limits: Limits) -> Ragged:
        rows, (offsets, items) = self._by_key.rows(queries.asking.keys), self._by_key.lists
        own, places = spans(
            offsets[rows], np.minimum(offsets[rows + 1], offsets[rows] + limits.most)
        )
        return Ragged(own, items[places])


def _every_item(limits: Limits) -> Ragged:
    every, count = np.flatnonzero(limits.groups >= 0).astype(np.int32), len(limits.own_groups)
    return _allowed(Ragged(np.arange(count + 1) * len(every), np.tile(every, count)), limits)


def _allowed(offered: Ragged, limits: Limits) -> Ragged:
    groups = limits.groups[offered.values]
    return offered.where((groups >= 0) & (groups != limits.own_groups[owners_of(offered.offsets)]))
