"""Search by `blend`'s score for a pair, among the items that the ranking or their vectors offer."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from semkin.engine.arrays.selection import merged
from semkin.engine.arrays.tables import Ragged, owners_of
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.catalogue import Catalogue
from semkin.engine.measures.blend.ranking.encoding import RankEncoding
from semkin.engine.measures.blend.ranking.modelled import closest
from semkin.engine.measures.blend.ranking.ranker import Ranker
from semkin.engine.measures.blend.ranking.vocabulary import Directions
from semkin.engine.measures.blend.ranking.weigher import RELEVANCE
from semkin.engine.measures.blend.scorer import BlendScorer
from semkin.engine.scoring.batches import score_pairs
from semkin.engine.search.blend_index import BlendIndex
from semkin.engine.search.ranking import Index, Ranking, Wanted, tracked

OFFERS, OFFERS_A_HIT = 10, 30
"""From each source: so many items, and so many more for each hit that is wanted."""
_FEW_ITEMS, _RELATED = 2000, 0.4
"""The best of weak hits cannot be foreseen, so where those count, a few items are all tried."""
_CHANCE = 0.1
"""An item with no word like any of the query's is a hit only above this."""
_PAIRS_A_STEP = 200_000


class BestMatchIndex(Index):
    def __init__(self, scorer: BlendScorer, catalogue: Catalogue) -> None:
        super().__init__(scorer, catalogue)
        self._ranker = Ranker(scorer.resources, {**scorer.settings, "combine": RELEVANCE})

    @cached_property
    def _ranking(self) -> BlendIndex:
        return BlendIndex(self._ranker, self.catalogue)

    @cached_property
    def _directions(self) -> Directions:
        return self._of_labels(self._ranking.items)

    def _of_labels(self, encoded: RankEncoding) -> Directions:
        return self._ranker.offer(encoded).directions.take(encoded.passages.inputs[:-1])

    def rank(self, queries: Sequence[Input], wanted: Wanted, threads: int = 1) -> Ranking:
        if wanted.exhaustive:
            return super().rank(queries, wanted, threads)
        is_scanned = wanted.allowed.sum() <= _FEW_ITEMS and wanted.least < _RELATED
        most = _FEW_ITEMS if is_scanned else OFFERS + OFFERS_A_HIT * wanted.k
        offers, step = Wanted(most, 0, wanted.allowed, sure=wanted.k), 1 + _PAIRS_A_STEP // most
        steps = (queries[at : at + step] for at in tracked(range(0, len(queries), step)))
        return Ranking.stacked([self._best(own, offers, wanted, threads) for own in steps])

    def _best(
        self, queries: Sequence[Input], offers: Wanted, wanted: Wanted, threads: int
    ) -> Ranking:
        relevant = Ragged(*self._ranking.rank(queries, offers, threads)[:2])
        asked, each = self._of_labels(self._ranker.encode(queries)), np.arange(len(queries))
        close = closest(asked, each, self._directions, offers.allowed, offers.k)
        close = close.where(asked.scales[owners_of(close.offsets)] > 0)
        offered = merged(relevant, close, len(self.catalogue))
        left = owners_of(offered.offsets).astype(np.int64)
        items, right = np.unique(offered.values, return_inverse=True)
        inputs = [*queries, *self.catalogue.inputs(items.tolist())]
        scores = score_pairs(self.scorer, inputs, left, len(queries) + right, threads)
        is_relevant = np.arange(len(left)) - offered.offsets[left] < np.diff(relevant.offsets)[left]
        scores *= is_relevant | (scores > _CHANCE)
        return Ranking.of(offered, scores, self.catalogue.sizes, wanted.k, wanted.least)
