"""`blend`'s index: cheap look-ups offer a few items for each query, and only those are scored."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from semkin.engine.arrays.tables import (
    ABSENT,
    Floats,
    Ints,
    Longs,
    Ragged,
    offsets_of,
    owners_of,
    spans,
    stacked_offsets,
)
from semkin.engine.arrays.threads import in_threads
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.catalogue import Catalogue
from semkin.engine.measures.blend.ranking.coverage import PARTS, VECTOR
from semkin.engine.measures.blend.ranking.links import Links
from semkin.engine.measures.blend.ranking.modelled import closest
from semkin.engine.measures.blend.ranking.passages import SYNONYM
from semkin.engine.measures.blend.ranking.ranker import (
    MUTUAL,
    RELEVANCE,
    Queries,
    RankEncoding,
    Ranker,
)
from semkin.engine.measures.blend.ranking.vocabulary import CONCEPT
from semkin.engine.measures.blend.ranking.wholes import cosines_of
from semkin.engine.measures.blend.scorer import BlendScorer
from semkin.engine.search.neighbours import Keyed, Lookup, lookup_of, merged, offered_for
from semkin.engine.search.postings import Limits, Postings, highest_by_row, postings_of, shortlists
from semkin.engine.search.ranking import Index, Ranking, Wanted, tracked

LISTED, LISTED_A_HIT = 30, 10
"""Posting lists offer so many items, and so many more for each hit that is wanted."""
SCORED, SCORED_A_HIT = 6, 2.6
"""Those are ranked by the links that are already known, and so many are scored in full."""
VISITS = 10_000
"""The most items that one word of a query leads to."""
BEST_MATCH_OFFERS = 160

_USUAL_QUERY, _WIDER = 8, 4
_WEAKEST_LINK = 0.03
_QUERIES_A_BATCH, _CHARACTERS_A_BATCH = 25_000, 4_000_000
_QUERIES_A_JOB, _PAIRS_A_JOB, _TERMS_A_JOB, _CONCEPT_PAIRS_A_JOB = 256, 100_000, 2000, 1_000_000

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
        groups, parts = np.where(wanted.allowed, 0, ABSENT).astype(np.int32), []
        limits = Limits(
            LISTED + LISTED_A_HIT * wanted.k,
            VISITS * len(groups) // max(1, int(wanted.allowed.sum())),
            groups,
            groups[:0],
        )
        characters = sum(map(len, queries))
        step = max(1, min(_QUERIES_A_BATCH, len(queries) * _CHARACTERS_A_BATCH // characters))
        for start in range(0, len(queries), step):
            encoded = self.scorer.encode(queries[start : start + step])
            near = None if wanted.exhaustive else self.neighbours(encoded, threads)
            own = limits._replace(own_groups=np.full(len(encoded), ABSENT, np.int32))
            parts.append(
                self.rank_encoded(encoded, np.arange(len(encoded)), near, wanted, own, threads)
            )
        return Ranking.stacked(parts)

    def rank_encoded(
        self, encoded: RankEncoding, chosen: Longs, near: Links | None, wanted: Wanted,
        limits: Limits, threads: int, slack: float = 1,
    ) -> Ranking:  # fmt: skip
        """Without the `neighbours` of their terms, every item is scored. An item is passed over if
        the known links leave it more than `slack` short of the least score."""
        ranker, sizes = self.scorer, self.catalogue.sizes

        def answer(job: slice) -> Ranking:
            queries, own = (
                ranker.queries(encoded, chosen[job]),
                limits._replace(own_groups=limits.own_groups[job]),
            )
            if near is None:
                every = np.flatnonzero(limits.groups >= 0).astype(np.int32)
                count = len(queries.chosen)
                offered = _allowed(
                    Ragged(np.arange(count + 1) * len(every), np.tile(every, count)), own
                )
            else:
                offered = self._listed(queries, near, own)
                for source in self.sources:
                    offered = merged(offered, _allowed(source(queries, own), own), len(sizes))
                rough = ranker.scored(queries, self.items, offered, (queries.asking.terms, near))
                most = int(SCORED + SCORED_A_HIT * wanted.k)
                offered = Ragged(
                    *Ranking.of(offered, rough.scores, sizes, most, wanted.least - slack)[:2]
                )
            scores = ranker.scored(queries, self.items, offered).scores
            if ranker.combine == MUTUAL:
                back = np.flatnonzero((scores > 0) & (scores >= wanted.least))
                pairs = (
                    queries.chosen[owners_of(offered.offsets)[back]],
                    offered.values[back].astype(np.int64),
                )
                scores[back] = ranker.mutual(encoded, self.items, *pairs, scores[back])
            return Ranking.of(offered, scores, sizes, wanted.k, wanted.least)

        # Tables are made here, so that threads do not each make them.
        ranker.queries(encoded, chosen[:1])
        offered = len(sizes) if near is None else min(len(sizes), limits.most)
        size = max(1, min(_QUERIES_A_JOB * (1 + len(sizes) // 200_000), _PAIRS_A_JOB // offered))
        parts, step = [], 4 * threads * size
        for start in tracked(range(0, len(chosen), step)):
            jobs = [
                slice(at, at + size) for at in range(start, min(len(chosen), start + step), size)
            ]
            parts += in_threads(answer, jobs, threads)
        return Ranking.stacked(parts)

    def _listed(self, queries: Queries, near: Links, limits: Limits) -> Ragged:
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
        return highest_by_row(offered, worth.astype(np.float32), limits.most)

    def neighbours(self, encoded: RankEncoding, threads: int) -> Links:
        """For each term, its links to the items' terms, the best first."""
        lookup, vocabulary, size = (
            self._lookup,
            encoded.vocabulary,
            len(self.items.vocabulary.flags),
        )

        def find(terms: Ints) -> Links:
            offered = offered_for(lookup, self.scorer.substitutes, size, vocabulary, terms)
            asked = Ragged(np.arange(len(terms) + 1), terms)
            offsets, links = self.scorer.links(encoded, self.items, asked, offered)
            worth = np.maximum(np.maximum(links["forward"], links["backward"]), links["conflict"])
            kept = np.flatnonzero(worth > _WEAKEST_LINK)
            owners = owners_of(offsets)[kept]
            order = kept[np.argsort(2.0 * owners - links["forward"][kept], kind="stable")]
            return Links(offsets_of(np.bincount(owners, minlength=len(terms))), links.take(order))

        costs = np.where(vocabulary.flags & CONCEPT, len(lookup.concepts) / _CONCEPT_PAIRS_A_JOB, 0)
        jobs = np.cumsum(costs + 1 / _TERMS_A_JOB).astype(np.int64)
        terms = np.split(np.arange(len(jobs), dtype=np.int32), np.flatnonzero(np.diff(jobs)) + 1)
        offsets, links = zip(*in_threads(find, terms, threads), strict=True)
        return Links(stacked_offsets(offsets), np.concatenate(links))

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
    def _lookup(self) -> Lookup:
        uses = np.diff(self._postings.items.offsets)
        return self.items.table("lookup", Lookup, lambda: lookup_of(self.items.vocabulary, uses))

    @cached_property
    def _by_key(self) -> Keyed:
        def make() -> Keyed:
            passages = self.items.passages
            is_name = passages.roles <= SYNONYM
            keys, rows = np.unique(passages.keys[is_name], return_inverse=True)
            return Keyed(
                keys, Ragged.from_pairs(rows, owners_of(passages.inputs)[is_name], len(keys))
            )

        return self.items.table("keys", Keyed, make)

    def _by_model(self, queries: Queries, limits: Limits) -> Ragged:
        asked, items = map(self.scorer.by_model, (queries.encoded, self.items))
        return closest(asked, queries.chosen, items, limits.groups >= 0, limits.most)

    def _identical(self, queries: Queries, limits: Limits) -> Ragged:
        keys, (offsets, items) = self._by_key
        starts, ends = (
            offsets[keys.searchsorted(queries.asking.keys, side)] for side in ("left", "right")
        )
        own, places = spans(starts, np.minimum(ends, starts + limits.most))
        return Ragged(own, items[places])


def _allowed(offered: Ragged, limits: Limits) -> Ragged:
    groups = limits.groups[offered.values]
    kept = (groups >= 0) & (groups != limits.own_groups[owners_of(offered.offsets)])
    return Ragged(offsets_of(kept)[offered.offsets], offered.values[kept])


class BestMatchIndex(Index):
    """Scores by `best-match` the items that rank best both ways."""

    def __init__(self, scorer: BlendScorer, catalogue: Catalogue) -> None:
        super().__init__(scorer, catalogue)
        self._ranker = Ranker(scorer.resources, {**scorer.settings, "combine": RELEVANCE})

    @cached_property
    def _offering(self) -> BlendIndex:
        return BlendIndex(self._ranker, self.catalogue)

    def rank(self, queries: Sequence[Input], wanted: Wanted, threads: int = 1) -> Ranking:
        if wanted.exhaustive:
            return super().rank(queries, wanted, threads)
        offers = self._offering.rank(
            queries, Wanted(BEST_MATCH_OFFERS + 4 * wanted.k, 0, wanted.allowed), threads
        )

        def answer(at: int) -> Ranking:
            items = offers.items[offers.offsets[at] : offers.offsets[at + 1]].astype(np.int64)
            return self.best_of(
                items, self.scores(self.scorer.encode([queries[at]]), items), wanted
            )

        return Ranking.stacked(in_threads(answer, range(len(queries)), threads))
